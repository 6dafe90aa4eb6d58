package sources

import (
	"cmp"
	"maps"
	"slices"

	"kafkamc/internal/settings"
	"kafkamc/internal/sources/source"
)

// Kafka's own topics on which a pipeline rests.
const (
	OffsetsTopic  = "__consumer_offsets"
	StateLogTopic = "__transaction_state"
)

// A Cluster has a configuration for each log of a pipeline.
type Cluster struct {
	// Environment is as in a Configuration. Label is empty if the input has only this cluster.
	Environment, Label string

	brokers, common Configuration
	topics          []Configuration
	producers       []part
	inDoubt         []*source.Section
	// doubts are about the settings of Kafka's own topics.
	doubts []source.Doubt
}

// Clusters are those that the input picks. If it describes none, there is one that says nothing.
func (r *Reading) Clusters(in Input) (list []Cluster, _ error) {
	common, sections, inDoubt, err := r.settled(in)
	all := clusters(parts(sections, source.Broker))
	find := func(brokers, topic part) *Cluster {
		base := all.target(brokers, part{})
		base.Environment = cmp.Or(topic.overlay(), base.Environment)
		i := slices.IndexFunc(list, func(c Cluster) bool {
			return c.Environment == base.Environment && slices.Equal(c.brokers.Sections, base.Sections)
		})
		if i < 0 {
			i, list = len(list), append(list, Cluster{Environment: base.Environment, brokers: base, common: common, inDoubt: inDoubt, doubts: r.logDoubts(base, all)})
			list[i].producers = slices.DeleteFunc(parts(sections, source.Producer), func(p part) bool { return len(p.sections) == 0 || !list[i].Has(p.overlay()) })
		}
		return &list[i]
	}
	for _, topic := range all.mergeUnplaced(parts(sections, source.Topic)) {
		homes, guessed := all.homes(topic)
		if len(homes) == 0 {
			homes = clusters{{}}
		}
		for _, home := range homes {
			if c := all.target(home, topic); topic.name != "" && c.creator == nil {
				cluster := find(home, topic)
				c.guessed = guessed
				cluster.topics = append(cluster.topics, c)
			}
		}
	}
	for _, brokers := range all {
		if list == nil || len(brokers.sections) > 0 && !slices.ContainsFunc(list, func(c Cluster) bool { return slices.Equal(c.brokers.Sections, brokers.sections) }) {
			find(brokers, part{})
		}
	}
	for i, c := range list {
		if len(list) > 1 {
			list[i].Label = cmp.Or(c.Environment, c.brokers.Label)
		}
	}
	return slices.DeleteFunc(list, func(c Cluster) bool { return !in.Picks(c) }), err
}

// Picks reports whether a cluster is in one of the input's environments.
func (in Input) Picks(c Cluster) bool {
	return in.Environments == nil || slices.ContainsFunc(in.Environments, func(pattern string) bool { return matchesEnvironment(pattern, c.Environment) })
}

// logDoubts leaves out those in another overlay, or in the file of another cluster.
func (r *Reading) logDoubts(c Configuration, all clusters) (doubts []source.Doubt) {
	for _, d := range r.found.PipelineDoubts {
		has := func(s *source.Section) bool { return s.File == d.Place.File }
		elsewhere := !slices.ContainsFunc(c.Sections, has) && slices.ContainsFunc(all, func(p part) bool { return slices.ContainsFunc(p.sections, has) })
		if d.Keys[0] == source.AboutLogs && (d.Environment == c.Environment || d.Environment == "" && !elsewhere) {
			d.Keys, d.Cause = source.TopicSettings, d.Cause+"; to settle it, pass the brokers' own configuration"
			doubts = append(doubts, d)
		}
	}
	return doubts
}

// Has reports whether something that is in an overlay, or in none, may run on the cluster.
func (c Cluster) Has(overlay string) bool {
	return overlay == "" || overlay == c.Environment || c.brokers.Sections == nil && c.topics == nil
}

// finish makes a configuration ready to resolve. Of what is in doubt, it takes the clusters and topics.
func (c Cluster) finish(one Configuration) Configuration {
	one.share(c.common)
	one.topology = newTopology(one.Sections, "")
	for _, s := range c.inDoubt {
		if s.Role != source.Producer && (!one.describes(s.Role) || one.guessed && s.Role == source.Broker) {
			one.standsFor = append(one.standsFor, s.Doubts[0])
		}
	}
	if one.Producer == "" && !one.describes(source.Producer) { // Its producer is Kafka itself, or does not matter.
		one.doubts = slices.DeleteFunc(slices.Clone(one.doubts), func(d fileDoubt) bool { return source.IsProducerKey(d.Keys[0]) })
	}
	return one
}

// Brokers is the configuration that tells most about the cluster itself.
func (c Cluster) Brokers() Configuration {
	if c.brokers.Sections == nil && c.topics != nil {
		return c.finish(c.topics[0])
	}
	return c.finish(c.brokers)
}

// Internal is the least value that any broker has for one of source.InternalKeys.
func (c Cluster) Internal(key settings.Key) (least source.Entry, found bool) {
	for _, s := range c.brokers.Sections {
		for _, e := range s.Internal {
			// As text, a small number comes first, and false before true. Only -1, for all, is out of place.
			if e.Key == key && (!found || least.Text == "-1" || e.Text < least.Text && e.Text != "-1") {
				least, found = e, true
			}
		}
	}
	return least, found
}

// ownTopics has, for each of Kafka's own topics, the key of the brokers that gives a setting, or else its default.
var ownTopics = map[string][]struct {
	setting, key settings.Key
	fallback     string
}{
	// GroupCoordinatorService sets nothing else, so the brokers' min.insync.replicas and election apply.
	OffsetsTopic:  {{settings.RF, source.OffsetsRF, "3"}, {settings.Acks, source.OffsetsAcks, "all"}},
	StateLogTopic: {{settings.RF, source.StateLogRF, "3"}, {settings.MinISR, source.StateLogMinISR, "2"}, {settings.UncleanElection, "", "false"}},
}

// OwnTopic is empty if the input says nothing of the brokers. Their keys count only if it does not describe the topic as it is.
func (c Cluster) OwnTopic(name string) []Configuration {
	one := c.brokers
	if i := slices.IndexFunc(c.topics, func(t Configuration) bool { return t.Topic == name }); i >= 0 {
		one = c.topics[i]
	} else if one.Sections == nil && c.doubts == nil && !slices.ContainsFunc(c.inDoubt, func(s *source.Section) bool { return s.Role == source.Broker }) {
		return nil
	}
	s := &source.Section{Role: source.Topic, Name: name, Slots: map[settings.Key]source.Slot{}, Doubts: c.doubts}
	sure := slices.ContainsFunc(one.Sections, func(s *source.Section) bool { return s.Hosted && !s.Live || s.Node != nil && !s.Node.Packaged })
	for _, row := range ownTopics[name] {
		e, found := c.Internal(row.key)
		if !found {
			e.Text, e.Origin, e.Name = row.fallback, settings.KafkaDefault, string(row.key)
		}
		if slices.ContainsFunc(one.Sections, func(s *source.Section) bool { return s.Role == source.Topic && s.Has(row.setting) }) {
			continue
		}
		e.Key, e.Rank = row.setting, settings.RankTopic
		if s.Entries = append(s.Entries, e); !found && !sure && row.setting == settings.RF {
			s.Open = []settings.Fact{{Key: settings.RF, Values: []string{"1"}}}
		}
	}
	if one.Topic == "" && name == OffsetsTopic && slices.ContainsFunc(one.Sections, func(s *source.Section) bool { return s.Live && s.Hosted }) {
		s.Open = append(s.Open, settings.OnOrOff(settings.UncleanElection)) // A cluster tells that only of a topic.
	}
	// Coordinators write to their own log, so the sequence numbers and retries of a producer play no part.
	s.Add(settings.Idempotence, "false", settings.RankTopic, settings.KafkaDefault)
	s.Add(settings.Retries, "0", settings.RankTopic, settings.KafkaDefault)
	one.Topic, one.Label, one.Sections = name, name, append(slices.Clip(one.Sections), s)
	one = c.finish(one)
	one.Overrides = slices.DeleteFunc(slices.Clone(one.Overrides), func(v settings.Value) bool {
		return !slices.Contains([]settings.Key{settings.Kafka, settings.ELR, settings.ZooKeeper, settings.Ephemeral, settings.Without}, v.Key)
	})
	return []Configuration{one}
}

// targets has each topic by its name, or all that are described if there are no names. The brokers' defaults stand in for the rest.
func (c Cluster) targets(names []string) (list []Configuration) {
	for _, t := range c.topics {
		if matchesAny(names, t.Topic) || names == nil && !slices.Contains(internalTopics, t.Topic) {
			list = append(list, t)
		}
	}
	for _, name := range names {
		if one := c.brokers; !slices.ContainsFunc(list, func(t Configuration) bool { return Matches(name, t.Topic) }) {
			one.Topic, one.Label = name, name
			list = append(list, one)
		}
	}
	if list == nil {
		return []Configuration{c.brokers}
	}
	return list
}

// Inputs are the topics of these names, or all that a consumer may read. It leaves out those of which the input says nothing.
func (c Cluster) Inputs(names []string) (list []Configuration) {
	for _, t := range c.targets(names) {
		if t = c.finish(t); t.Sections != nil || t.standsFor != nil {
			list = append(list, t)
		}
	}
	return list
}

// Outputs are as Inputs, each with a producer of the consumer's application that may write to it. With no names, they are those
// that such a producer names, and certain says whether that leaves only one.
func (c Cluster) Outputs(consumer Consumer, names []string) (list []Configuration, certain bool) {
	own := c.producersOf(consumer)
	if naming := slices.DeleteFunc(slices.Clone(own), func(p part) bool { return !overlap(p.writes(), names) }); len(naming) > 0 {
		own = naming
	}
	topics := map[string]bool{}
	for _, p := range own {
		written := names
		if written == nil {
			written = p.writes()
		}
		for _, t := range c.targets(written) {
			list, topics[t.Topic] = append(list, c.written(t, p)), true
		}
	}
	if len(own) == 0 && names != nil {
		list = c.Inputs(names)
	}
	for _, s := range c.inDoubt {
		if s.Role == source.Producer && consumer.Section != nil && consumer.beside(s) {
			unread := c.written(c.targets(names)[0], part{})
			unread.standsFor = append(unread.standsFor, s.Doubts[0])
			list = append(list, unread)
		}
	}
	return list, names != nil || len(topics) == 1
}

// written pairs a topic with a producer. A topic of which the input says nothing is a what-if, with the standard settings.
func (c Cluster) written(t Configuration, p part) Configuration {
	if t.Sections == nil {
		standard := &source.Section{Role: source.Consumer}
		standard.Add(settings.MinISR, "2", settings.RankImplied, settings.Assumed)
		t.Sections = []*source.Section{standard}
	}
	return c.finish(t.with(p, 1))
}

func (c Cluster) producersOf(consumer Consumer) []part {
	return slices.DeleteFunc(slices.Clone(c.producers), func(p part) bool {
		return consumer.Section == nil || !slices.ContainsFunc(p.sections, consumer.beside)
	})
}

// Writes has the topics that the producers of a consumer's application name, and whether it has any producer.
func (c Cluster) Writes(consumer Consumer) (topics []string, produces bool) {
	named := map[string]bool{}
	for _, p := range c.producersOf(consumer) {
		for _, topic := range p.writes() {
			named[topic] = true
		}
		produces = true
	}
	return slices.Sorted(maps.Keys(named)), produces
}

// TransactionalID is that of a producer of the consumer's application, or nil.
func (c Cluster) TransactionalID(consumer Consumer) *source.Entry {
	for _, p := range c.producersOf(consumer) {
		if id := p.transactionalID(); id != nil {
			return id
		}
	}
	return nil
}

// HasAborts reports whether the files have a producer of another application write to the topics in transactions.
func (c Cluster) HasAborts(consumer Consumer, topics []string) bool {
	return slices.ContainsFunc(c.producers, func(p part) bool {
		own := consumer.Section != nil && slices.ContainsFunc(p.sections, consumer.beside)
		return !own && p.transactionalID() != nil && overlap(p.writes(), topics)
	})
}

// Writers pairs the topics with the producers that the patterns pick, or else with those whose files name them.
func (c Cluster) Writers(topics, patterns []string) (list []Configuration) {
	for _, p := range c.producers {
		for _, t := range c.targets(topics) {
			if patterns == nil && matchesAny(p.writes(), t.Topic) || matchesAny(patterns, p.title()) {
				list = append(list, c.written(t, p))
			}
		}
	}
	return list
}

// Again is the configuration that has the same topic and producer as one of an earlier reading.
func (c Cluster) Again(earlier Configuration) Configuration {
	if own := c.OwnTopic(earlier.Topic); ownTopics[earlier.Topic] != nil && own != nil {
		return own[0]
	}
	target, producer := c.brokers, part{}
	if earlier.Topic != "" {
		target = c.targets([]string{earlier.Topic})[0]
	}
	if i := slices.IndexFunc(c.producers, func(p part) bool { return p.title() == earlier.Producer }); i >= 0 && earlier.describes(source.Producer) {
		producer = c.producers[i]
	}
	return c.written(target, producer)
}

func overlap(patterns, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return matchesAny(patterns, name) })
}

func (p part) transactionalID() *source.Entry {
	for _, s := range p.sections {
		if s.TransactionalID != nil {
			return s.TransactionalID
		}
	}
	return nil
}
