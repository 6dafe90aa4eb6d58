package source

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"kafkamc/internal/settings"
	"kafkamc/internal/text"
)

// Role is what a section configures.
type Role uint8

// The roles.
const (
	Producer Role = iota
	Broker
	Topic
	Consumer
)

// Section is the settings of one producer, broker, topic or consumer, as one file gives them.
type Section struct {
	Role Role
	// Name tells producers, clusters or topics apart. A section without one applies to them all.
	Name string
	// Cluster is the cluster of a topic, if the file says.
	Cluster string
	Entries []Entry
	Timers  []settings.Value
	// Internal has a broker's values of InternalKeys, and its TransactionVersion.
	Internal []Entry
	// TransactionalID is set for a producer with transactions.
	TransactionalID *Entry
	// Product is the framework of a consumer, if any. App is its application's own name, and Profile the Spring
	// profiles and the container for which the section was read.
	Product, App, Profile string
	// Marker is the first line that shows a consumer. Unread: nothing else of it was read.
	Marker Place
	Unread bool
	// Open has the other values of settings in which the brokers of a live cluster disagree.
	Open []settings.Fact
	// Hosted is as in settings.Resolved.
	Hosted bool
	// Slots say where a setting that is missing would go.
	Slots map[settings.Key]Slot
	// Caveats are warnings that apply only while nothing sets their key.
	Caveats  map[settings.Key]string
	Warnings []string
	// Live: the section reports on something that runs, so an edit of it would change nothing.
	Live bool
	// Node is set for the static configuration of a server.
	Node *Node
	// File is where the section is from. Sections of one name are separate things if their Scope differs:
	// a folder, with any namespace or project in it.
	File  *text.File
	Scope string
	// Environment is the Kustomize overlay that it is a part of, if any.
	Environment string
	// Writes are the topics that a producer's files name. If there are none, it may write to any.
	Writes []string
	// WritesByDefault: the code may name other topics in their place.
	WritesByDefault bool
	// Presumed: the files show a client, and nothing that only a producer has. Consumes: they show a consumer.
	Presumed, Consumes bool
	// Creator is the producer that creates these topics, and is the only one to write to them.
	Creator *Section
	Health  *settings.Health
	Placement
	Doubts []Doubt
	Account
}

// Node is one Kafka server.
type Node struct {
	// Origin names the file or the container.
	Origin string
	// ID is empty if the configuration is shared, or only a part of a server's.
	ID                 string
	Broker, Controller bool
	// OffsetsRF is offsets.topic.replication.factor, or 0.
	OffsetsRF int
	// Packaged: its image may bring a configuration of its own, as many do with one replica for Kafka's own topics.
	Packaged bool
}

// Entry is a value with the text that gave it.
type Entry struct {
	settings.Value
	// Place has no file if the value is implied, or stands where no edit can reach it.
	Place Place
	// Raw is the value as written, placeholders included.
	Raw string
	// Default is the default of the placeholder in Raw, if that gave the value.
	Default string
	// Variable is the environment variable that gave the value, if one did.
	Variable string
}

// Slot is how to add a setting: as Before + Name + Between + value + After, above the line of
// Place and indented like it. Place has no file if there is no such line.
type Slot struct {
	Place Place
	// Below: the line is complete in itself, so the setting may follow it, which reads better.
	Below bool
	// Header and Footer are the lines of the mappings that do not exist yet. Slots at one place
	// share them.
	Header, Footer               string
	Before, Name, Between, After string
	// Key is the whole name of a consumer's key.
	Key string
}

// Has reports whether the section sets key.
func (s *Section) Has(key settings.Key) bool {
	for _, e := range s.Entries {
		if e.Key == key {
			return true
		}
	}
	return false
}

// Add adds a value that no line of a file spells out.
func (s *Section) Add(key settings.Key, text string, rank settings.Rank, origin string) {
	s.Entries = append(s.Entries, Entry{Value: settings.Value{Key: key, Text: text, Rank: rank, Origin: origin}})
}

// NoteTransactions records that a transactional producer is idempotent.
func (s *Section) NoteTransactions(id Pair) {
	if s.NoteTransactionalID(id); s.TransactionalID == nil {
		return
	}
	s.Evaluate(id.Place)
	s.Add(settings.Idempotence, "true", settings.RankFile, id.Place.String()+" (transactions)")
	// librdkafka then takes its default from transaction.timeout.ms.
	s.Timers = append(s.Timers, settings.Value{Key: MessageTimeout, Origin: id.Place.String() + " (transactions)"})
	s.Warnings = append(s.Warnings,
		id.Place.String()+`: transactions are not modelled, so the producer is checked as only idempotent; its transactions are not checked, except by "mc pipeline"`)
}

// DescribeNode adds what a server's static configuration says about the server itself.
func (s *Section) DescribeNode(all Pairs, p *Placeholders, origin string) {
	s.Node = &Node{Origin: origin, Broker: true, Controller: true}
	s.DescribeServer(all, p, "")
	if offsets, ok := all.Last("offsets.topic.replication.factor"); ok {
		s.Node.OffsetsRF, _ = strconv.Atoi(p.Text(offsets.Raw))
	}
	if id, ok := all.Last("node.id", "broker.id"); ok {
		s.Node.ID = p.Text(id.Raw)
	}
	if roles, ok := all.Last("process.roles"); ok && p.Text(roles.Raw) != "" {
		list := p.Text(roles.Raw)
		s.KeepTimersOf(list)
		s.Node.Broker, s.Node.Controller = strings.Contains(list, "broker"), strings.Contains(list, "controller")
		s.Add(settings.ZooKeeper, "false", settings.RankFile, roles.Place.String())
	} else if connect, ok := all.Last("zookeeper.connect"); ok {
		s.Add(settings.ZooKeeper, "true", settings.RankFile, connect.Place.String())
	}
}

var (
	topicName   = regexp.MustCompile(`^[\w.-]+$`)
	consumerKey = regexp.MustCompile(`(?i)consumer|listener\.|incoming\.|in-?0\.|group[._-]?id$|\.group$`)
)

// NoteTopics records the topics that a producer's keys name. A placeholder may stand for any.
func (s *Section) NoteTopics(names Pairs) {
	var raw []string
	for _, p := range names {
		raw = append(raw, p.Raw)
	}
	s.Writes = TopicNames(raw)
}

// TopicNames is nil unless each value is plainly a name.
func TopicNames(values []string) (names []string) {
	for _, value := range values {
		if names = append(names, strings.Trim(value, ` "'`)); !topicName.MatchString(names[len(names)-1]) {
			return nil
		}
	}
	return names
}

// ShowConsumer reports whether one of the keys is a consumer's.
func (ps Pairs) ShowConsumer() bool {
	return slices.ContainsFunc(ps, func(p Pair) bool { return consumerKey.MatchString(p.Name) })
}
