package sources

import (
	"cmp"
	"slices"

	"kafkamc/internal/sources/source"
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

// Qualify adds the label to a name, as in "enricher in deploy/prod".
func (c Cluster) Qualify(name string) string {
	if c.Label == "" {
		return name
	}
	return name + " in " + c.Label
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
