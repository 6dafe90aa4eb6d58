package sources

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"kafkamc/internal/settings"
	"kafkamc/internal/sources/source"
	"kafkamc/internal/text"
)

// fromCluster turns what a live cluster reports into sections.
func fromCluster(cluster settings.Cluster) []*source.Section {
	brokers := &source.Section{Role: source.Broker, Live: true, Hosted: true}
	brokers.Add(settings.ZooKeeper, fmt.Sprint(cluster.ZooKeeper), settings.RankBroker, cluster.Origin)
	if len(cluster.Releases) > 0 {
		brokers.Add(settings.Kafka, cluster.Releases[0], settings.RankBroker, cluster.Origin)
	}
	if len(cluster.Releases) > 1 {
		brokers.Open = []settings.Fact{{Key: settings.Kafka, Values: cluster.Releases}}
	}
	if cluster.ELR != nil {
		brokers.Add(settings.ELR, fmt.Sprint(*cluster.ELR), settings.RankBroker, cluster.Origin)
	}
	brokers.Voters = cluster.Voters
	for _, id := range slices.Sorted(maps.Keys(cluster.Racks)) {
		brokers.Servers = append(brokers.Servers, source.Server{ID: id, Rack: cluster.Racks[id], Origin: cluster.Origin, Broker: true})
	}
	place := source.Place{File: &text.File{Name: cluster.Origin}}
	for _, configs := range cluster.Brokers {
		var one source.Section
		for name, value := range configs {
			source.Dialect{Vocabulary: source.BrokerKeys, Rank: settings.RankBroker, Open: true}.Replace(&one, source.Pair{Name: name, Raw: value, Place: place})
		}
		one.KeepTimersOf(configs["process.roles"])
		brokers.Timers, brokers.Internal = append(brokers.Timers, one.Timers...), append(brokers.Internal, one.Internal...)
	}
	if v := cluster.TransactionVersion; v > 0 {
		brokers.Internal = append(brokers.Internal, source.Entry{Value: settings.Value{Key: source.TransactionVersion, Text: fmt.Sprint(v), Origin: cluster.Origin}})
	}
	sections := []*source.Section{brokers}
	for _, topic := range cluster.Topics {
		s := &source.Section{Role: source.Topic, Name: topic.Name, Live: true, Health: topic.Health, Slots: map[settings.Key]source.Slot{}}
		for _, p := range topic.Partitions {
			s.Partitions = append(s.Partitions, source.Partition{Partition: p, Place: place})
		}
		if topic.Doubt != "" {
			s.Doubts = []source.Doubt{{Place: place, Keys: source.TopicSettings, Cause: "topic " + topic.Name + ": " + topic.Doubt}}
		}
		s.Add(settings.RF, fmt.Sprint(topic.RF), settings.RankTopic, cluster.Origin)
		if topic.RF == 0 {
			s.Entries[0].Err = errors.New(topic.Doubt)
		}
		for _, t := range source.TopicKeys.Terms {
			s.Slots[t.Key] = source.Slot{Name: t.Name}
			addConfig(s, topic, t, cluster.Origin)
		}
		sections = append(sections, s)
	}
	return sections
}

// addConfig takes the weakest value where the brokers disagree, and leaves the others open. Any of them may lead.
func addConfig(s *source.Section, topic settings.ClusterTopic, t source.Term, origin string) {
	texts := topic.Disputed[t.Name]
	if text, ok := topic.Configs[t.Name]; ok && texts == nil {
		texts = []string{text}
	}
	var values []settings.Value
	fact := settings.Fact{Key: t.Key}
	for _, text := range texts {
		v := settings.Value{Key: t.Key, Text: text, Rank: settings.RankTopic, Origin: origin, Name: t.Name}
		if t.Key == settings.Fsync {
			v.Text, v.Err = source.FlushesEachRecord(text)
		}
		values, fact.Values = append(values, v), append(fact.Values, v.Text)
	}
	if len(values) == 0 {
		return
	}
	// As text, a small number comes first, and false before true.
	weakest := slices.MinFunc(values, func(a, b settings.Value) int { return strings.Compare(a.Text, b.Text) })
	if t.Key == settings.UncleanElection {
		weakest = values[len(values)-1]
	}
	if len(values) > 1 {
		weakest.Origin, s.Open = origin+" (the brokers disagree)", append(s.Open, fact)
	}
	s.Entries = append(s.Entries, source.Entry{Value: weakest})
}
