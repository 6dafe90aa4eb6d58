package sources

import (
	"slices"

	"kafkamc/internal/settings"
	"kafkamc/internal/sources/source"
)

// Kafka's own topics on which a pipeline rests.
const (
	OffsetsTopic  = "__consumer_offsets"
	StateLogTopic = "__transaction_state"
)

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
