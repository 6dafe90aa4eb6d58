package sources

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"kafkamc/internal/sources/source"
	"kafkamc/internal/text/names"
)

// maxConfigurations limits producers times topics.
const maxConfigurations = 100_000

// No application's producer writes to these.
var internalTopics = []string{"__consumer_offsets", "__transaction_state", "__share_group_state"}

func combine(sections []*source.Section, targets []Configuration) ([]Configuration, error) {
	producers := parts(sections, source.Producer)
	if len(producers)*len(targets) > maxConfigurations {
		return nil, fmt.Errorf("%d producers and %d topics make more than the limit of %d configurations; "+
			"pick with --topic or --profile", len(producers), len(targets), maxConfigurations)
	}
	var configurations []Configuration
	for _, target := range targets {
		for _, producer := range producers {
			c := target
			if c.creator != nil && !slices.Contains(producer.sections, c.creator) {
				continue
			}
			if c.Producer = producer.title(); c.Producer == "" && len(producers) > 1 {
				c.Producer = producer.sections[0].Scope
			}
			c.Label = joinLabels(c.Label, c.Producer)
			c.Sections = slices.Concat(producer.sections, c.Sections)
			configurations = append(configurations, c)
		}
	}
	return configurations, nil
}

func joinLabels(labels ...string) string {
	return strings.Join(slices.DeleteFunc(labels, func(label string) bool { return label == "" }), ", ")
}

// targets lists what a producer can write to: each topic on its cluster, and the defaults of each
// cluster that has no topic.
func targets(sections []*source.Section, picked []string) ([]Configuration, error) {
	clusters := parts(sections, source.Broker)
	topics, err := pickTopics(parts(sections, source.Topic), picked)
	if err != nil {
		return nil, err
	}
	label := func(cluster part) string {
		if cluster.title() == "" || len(clusters) == 1 {
			return ""
		}
		return "cluster " + cluster.title()
	}
	var list []Configuration
	// A producer that creates no topic of its own needs one to write to: at least the cluster's defaults.
	onlyCreators := !slices.ContainsFunc(sections, func(s *source.Section) bool {
		return s.Role == source.Producer && !slices.ContainsFunc(topics, func(t part) bool { return t.sections[0].Creator == s })
	})
	hasTopic := map[string]bool{}
	for _, topic := range topics {
		homes := slices.DeleteFunc(slices.Clone(clusters), func(c part) bool { return !sameCluster(c.name, topic.cluster) })
		// Where a cluster is described beside the topic, those of other folders are not meant.
		elsewhere := func(c part) bool {
			return !slices.ContainsFunc(c.sections, func(s *source.Section) bool { return s.Scope == topic.sections[0].Scope })
		}
		if len(homes) > 1 && slices.ContainsFunc(homes, func(c part) bool { return !elsewhere(c) }) {
			homes = slices.DeleteFunc(homes, elsewhere)
		}
		for _, cluster := range homes {
			creator := topic.sections[0].Creator
			hasTopic[cluster.title()] = hasTopic[cluster.title()] || creator == nil || onlyCreators
			list = append(list, Configuration{
				Label: joinLabels(topic.title(), label(cluster)), Topic: topic.name, Sections: slices.Concat(cluster.sections, topic.sections), creator: creator,
			})
		}
		if len(homes) == 0 {
			list = append(list, Configuration{Label: topic.title(), Topic: topic.name, Sections: topic.sections, warnings: []string{
				fmt.Sprintf("topic %s belongs to cluster %s, which is not among the files, so Kafka's defaults stand in",
					topic.name, topic.cluster),
			}})
		}
	}
	for _, cluster := range clusters {
		if !hasTopic[cluster.title()] && (picked == nil || slices.Contains(picked, Unnamed)) && (len(clusters) > 1 || !slices.ContainsFunc(topics, func(t part) bool { return t.cluster != "" })) {
			list = append(list, Configuration{Label: label(cluster), Sections: cluster.sections})
		}
	}
	return list, nil
}

// sameCluster compares names that may be empty, and may or may not be led by a namespace.
func sameCluster(a, b string) bool {
	return a == "" || b == "" || a == b || a == path.Base(b) || path.Base(a) == b
}

func pickTopics(topics []part, patterns []string) ([]part, error) {
	topics = slices.DeleteFunc(mergeUnplaced(topics), func(t part) bool { return t.name == "" })
	known := make([]string, len(topics))
	for i, t := range topics {
		known[i] = t.name
	}
	for _, pattern := range patterns {
		if pattern == Unnamed || slices.ContainsFunc(known, func(name string) bool { return Matches(pattern, name) }) {
			continue
		}
		if near, ok := names.Nearest(pattern, known); ok {
			return nil, fmt.Errorf("--topic: the input has no topic %q; did you mean %q?", pattern, near)
		} else if len(known) == 0 {
			return nil, fmt.Errorf("--topic: the input describes no topic, so it has no %q", pattern)
		}
		return nil, fmt.Errorf("--topic: the input has no topic %q; \"mc settings\" lists those it has", pattern)
	}
	return slices.DeleteFunc(topics, func(t part) bool {
		if slices.Contains(internalTopics, t.name) && len(known) > 1 {
			return !slices.Contains(patterns, t.name)
		}
		return patterns != nil && !matchesAny(patterns, t.name)
	}), nil
}

// mergeUnplaced joins a topic whose file names no cluster with the topics of that name that do.
func mergeUnplaced(topics []part) []part {
	unplaced, placed := map[string]part{}, map[string]bool{}
	for _, t := range topics {
		if t.cluster == "" {
			unplaced[t.name] = t
		} else {
			placed[t.name] = true
		}
	}
	for i, t := range topics {
		if t.cluster != "" {
			topics[i].sections = slices.Concat(unplaced[t.name].sections, t.sections)
		}
	}
	return slices.DeleteFunc(topics, func(t part) bool { return t.cluster == "" && placed[t.name] })
}
