package sources

import (
	"maps"
	"slices"

	"kafkamc/internal/settings"
	"kafkamc/internal/sources/source"
)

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
