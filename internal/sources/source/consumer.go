package source

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"kafkamc/internal/settings"
)

// The keys of a consumer, each by the name that Kafka or its framework gives it.
const (
	AutoCommit      settings.Key = "enable.auto.commit"
	AutoStore       settings.Key = "enable.auto.offset.store"
	OffsetReset     settings.Key = "auto.offset.reset"
	Isolation       settings.Key = "isolation.level"
	GroupID         settings.Key = "group.id"
	GroupProtocol   settings.Key = "group.protocol"
	Assignors       settings.Key = "partition.assignment.strategy"
	TransactionalID settings.Key = "transactional.id"
	AckMode         settings.Key = "ack-mode"
	Guarantee       settings.Key = "processing.guarantee"
	CommitStrategy  settings.Key = "commit-strategy"
	FailureStrategy settings.Key = "failure-strategy"
	ErrorTolerance  settings.Key = "errors.tolerance"
	ReadHandler     settings.Key = "deserialization.exception.handler"
	ProcessHandler  settings.Key = "processing.exception.handler"
	WriteHandler    settings.Key = "production.exception.handler"
	Topics          settings.Key = "topics"
)

// The keys of a broker on which only pipelines depend.
const (
	OffsetsRF          settings.Key = "offsets.topic.replication.factor"
	OffsetsAcks        settings.Key = "offsets.commit.required.acks"
	StateLogRF         settings.Key = "transaction.state.log.replication.factor"
	StateLogMinISR     settings.Key = "transaction.state.log.min.isr"
	Verification       settings.Key = "transaction.partition.verification.enable"
	TransactionVersion settings.Key = "transaction.version"
)

// InternalKeys are those of them that a broker's configuration has.
var InternalKeys = []settings.Key{OffsetsRF, OffsetsAcks, StateLogRF, StateLogMinISR, Verification}

// What a doubt about a consumer concerns, as a hop's settings name it. No such setting settles a doubt AboutLogs.
const (
	AboutCommit    settings.Key = "commit"
	AboutReset     settings.Key = "offset-reset"
	AboutIsolation settings.Key = "isolation"
	AboutErrors    settings.Key = "on-error"
	AboutProtocol  settings.Key = "group-protocol"
	AboutLogs      settings.Key = "logs"
)

// ConsumerSettings are what decides most about a consumer of which nothing was read.
var ConsumerSettings = []settings.Key{AboutCommit, AboutReset}

// Last is the entry that counts for a key of a consumer.
func (s *Section) Last(key settings.Key) (Entry, bool) {
	for _, e := range slices.Backward(s.Entries) {
		if e.Key == key {
			return e, true
		}
	}
	return Entry{}, false
}

// TakeForPipeline returns p as a value of key, which must be one of this file's, and accounts for its line.
func (d Dialect) TakeForPipeline(s *Section, key settings.Key, p Pair) Entry {
	e := d.entry(key, p)
	s.ExplainForPipeline(p, Pair{Place: e.Place})
	return e
}

// ExplainForPipeline records that any key of this file's in the pairs was applied or outranked.
func (a *Account) ExplainForPipeline(ps ...Pair) {
	for _, p := range ps {
		a.forPipeline = append(a.forPipeline, p.Place, p.KeyPlace)
	}
}

// pipelineSpellings have "~" for any separator or none.
var pipelineSpellings = []struct {
	pattern string
	about   settings.Key
}{
	{`offsets~topic~replication~factor|offsets~commit~required~acks|transaction~state~log~(?:replication~factor|min~isr)|partition~verification~enable`, AboutLogs},
	{`enable~auto~commit|auto~commit~(?:offset|enabled?)|auto~offset~store|ack~mode|commit~strategy|offset~strategy|processing~guarantee|transaction(?:al)?~id`, AboutCommit},
	{`auto~offset~reset|start~offset`, AboutReset},
	{`isolation~level`, AboutIsolation},
	{`failure~strategy|errors~tolerance|(?:deserialization|processing|production)~exception~handler|behavior~on~(?:malformed|error)|drop~invalid~message`, AboutErrors},
	{`group~protocol|partition~assignment~strategy`, AboutProtocol},
}

var (
	pipelineMention = func() *regexp.Regexp {
		var names []string
		for _, s := range pipelineSpellings {
			names = append(names, "("+strings.ReplaceAll(s.pattern, "~", "[._-]?")+")")
		}
		return regexp.MustCompile(`(?i)` + strings.Join(names, "|"))
	}()
	// PipelineWords are in lower case, and every mention has one.
	PipelineWords = []string{"offset", "commit", "transaction", "mode", "guarantee", "isolation", "strategy", "tolerance", "handler", "protocol", "verification", "behavior", "invalid"}
	otherProfile  = regexp.MustCompile(`^\s*"?%(dev|test)\.`)
)

// PipelineMention finds the name of a key on which a pipeline depends. The doubt has no place yet.
func PipelineMention(line string) (d Doubt, name string) {
	lower := strings.ToLower(line)
	if !slices.ContainsFunc(PipelineWords, func(word string) bool { return strings.Contains(lower, word) }) {
		return d, ""
	}
	groups := pipelineMention.FindStringSubmatch(lower)
	if groups == nil {
		return d, ""
	}
	return Doubt{Keys: []settings.Key{pipelineSpellings[slices.Index(groups[1:], groups[0])].about}}, groups[0]
}

// PipelineExplainer is Explainer for those keys.
func (a *Account) PipelineExplainer() func(Passage) []Doubt {
	explained := map[Place]bool{}
	for _, place := range a.forPipeline {
		explained[place] = true
	}
	return func(text Passage) (doubts []Doubt) {
		lines := strings.Split(text.Body, "\n")
		for i, line := range lines {
			d, name := PipelineMention(line)
			// In a list of names and values, the value is what was read.
			read := explained[text.Place(i+1)] || name != "" && named.MatchString(line) && explained[text.Place(i+2)]
			if name == "" || read || otherProfile.MatchString(line) || !strings.Contains(strings.ToLower(Comment.Split(line, 2)[0]), name) {
				continue
			}
			d.Place, d.Environment, d.Cause = text.Place(i+1), text.Environment, name+" stands where mc does not read it"
			doubts = append(doubts, d)
		}
		return doubts
	}
}

// NoteTransactionalID is for a producer, so that the consumer beside it can be taken to commit in its transactions.
func (s *Section) NoteTransactionalID(id Pair) {
	s.ExplainForPipeline(id)
	if value := strings.TrimSpace(id.Raw); value != "" && value != "null" {
		s.TransactionalID = &Entry{Value: settings.Value{Key: TransactionalID, Text: value, Origin: id.Place.String(), Name: cmp.Or(id.Spelled, id.Name)}, Place: id.Place}
	}
}
