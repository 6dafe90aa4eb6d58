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

// A part is one producer, cluster or topic, with every section that applies to it.
type part struct {
	name, cluster string
	sections      []*source.Section
}

func combine(sections []*source.Section, topic string) ([]Configuration, error) {
	targets, err := targets(sections, topic)
	if err != nil {
		return nil, err
	}
	producers := parts(sections, source.Producer)
	if len(producers)*len(targets) > maxConfigurations {
		return nil, fmt.Errorf("%d producers and %d topics make more than the limit of %d configurations; "+
			"pick with --topic or --profile", len(producers), len(targets), maxConfigurations)
	}
	var configurations []Configuration
	for _, target := range targets {
		for _, producer := range producers {
			c := target
			c.Label = joinLabels(c.Label, producer.name)
			c.Sections = slices.Concat(producer.sections, c.Sections)
			configurations = append(configurations, c)
		}
	}
	return configurations, nil
}

func joinLabels(labels ...string) string {
	return strings.Join(slices.DeleteFunc(labels, func(label string) bool { return label == "" }), ", ")
}

// parts groups the sections of a role by name. There is always at least one part.
func parts(sections []*source.Section, role source.Role) []part {
	var shared []*source.Section
	var named []part
	index := map[[2]string]int{}
	for _, s := range sections {
		key := [2]string{s.Name, s.Cluster}
		i, known := index[key]
		switch {
		case s.Role != role:
		case s.Name == "":
			shared = append(shared, s)
		case known:
			named[i].sections = append(named[i].sections, s)
		default:
			index[key], named = len(named), append(named, part{s.Name, s.Cluster, []*source.Section{s}})
		}
	}
	if len(named) == 0 {
		return []part{{sections: shared}}
	}
	for i := range named {
		named[i].sections = slices.Concat(shared, named[i].sections)
	}
	return named
}

// targets lists what a producer can write to: each topic on its cluster, and the defaults of each
// cluster that has no topic.
func targets(sections []*source.Section, picked string) ([]Configuration, error) {
	clusters := parts(sections, source.Broker)
	topics, err := pickTopics(parts(sections, source.Topic), picked)
	if err != nil {
		return nil, err
	}
	label := func(cluster string) string {
		if cluster == "" || len(clusters) == 1 {
			return ""
		}
		return "cluster " + cluster
	}
	var list []Configuration
	hasTopic := map[string]bool{}
	for _, topic := range topics {
		homes := slices.DeleteFunc(slices.Clone(clusters), func(c part) bool { return !sameCluster(c.name, topic.cluster) })
		for _, cluster := range homes {
			hasTopic[cluster.name] = true
			list = append(list, Configuration{
				Label: joinLabels(topic.name, label(cluster.name)), Sections: slices.Concat(cluster.sections, topic.sections),
			})
		}
		if len(homes) == 0 {
			list = append(list, Configuration{Label: topic.name, Sections: topic.sections, warnings: []string{
				fmt.Sprintf("topic %s belongs to cluster %s, which is not among the files, so Kafka's defaults stand in",
					topic.name, topic.cluster),
			}})
		}
	}
	for _, cluster := range clusters {
		if !hasTopic[cluster.name] && picked == "" && (len(clusters) > 1 || len(list) == 0) {
			list = append(list, Configuration{Label: label(cluster.name), Sections: cluster.sections})
		}
	}
	return list, nil
}

// sameCluster compares names that may be empty, and may or may not be led by a namespace.
func sameCluster(a, b string) bool {
	return a == "" || b == "" || a == b || a == path.Base(b) || path.Base(a) == b
}

func pickTopics(topics []part, picked string) ([]part, error) {
	topics = mergeUnplaced(topics)
	if picked == "" {
		return slices.DeleteFunc(topics, func(t part) bool {
			return t.name == "" || len(topics) > 1 && slices.Contains(internalTopics, t.name)
		}), nil
	}
	known := make([]string, len(topics))
	for i, t := range topics {
		known[i] = t.name
	}
	near, isNear := names.Nearest(picked, known)
	switch {
	case slices.Contains(known, picked):
		return slices.DeleteFunc(topics, func(t part) bool { return t.name != picked }), nil
	case known[0] == "":
		return nil, fmt.Errorf("--topic: the input describes no topic, so it has no %q", picked)
	case isNear:
		return nil, fmt.Errorf("--topic: the input has no topic %q; did you mean %q?", picked, near)
	}
	return nil, fmt.Errorf("--topic: the input has no topic %q; \"mc settings\" lists those it has", picked)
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
