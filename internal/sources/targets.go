package sources

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"kafkamc/internal/sources/source"
	"kafkamc/internal/text"
	"kafkamc/internal/text/names"
)

// No application's producer writes to these.
var internalTopics = []string{OffsetsTopic, StateLogTopic, "__share_group_state"}

// clusters is never empty: where nothing describes one, it has a part without sections.
type clusters []part

// target is a topic on a cluster. Without sections of its own it has the cluster's defaults.
func (all clusters) target(cluster, topic part) Configuration {
	c := Configuration{Topic: topic.name, Sections: slices.Concat(cluster.sections, topic.sections), Environment: cmp.Or(cluster.environment(), topic.environment())}
	if len(topic.sections) > 0 {
		c.creator = topic.sections[0].Creator
	}
	overlay, rivals := cmp.Or(topic.overlay(), cluster.overlay()), 0
	for _, other := range all {
		if cluster.overlay() == "" || other.overlay() == overlay {
			rivals++
		}
	}
	c.Label = topic.title()
	if overlay != "" {
		c.Label, c.Environment = strings.TrimPrefix(topic.name+" in "+overlay, " in "), overlay
	}
	if cluster.title() != "" && (rivals > 1 || cluster.overlay() != "" && cluster.overlay() != overlay) {
		title := cluster.title()
		if title == "." {
			title = "in " + cluster.environment()
		}
		c.Label = joinLabels(c.Label, "cluster "+title)
	}
	return c
}

// homes are the clusters that a topic may be on. Where one is described beside it, those elsewhere are not meant.
// They are guessed if nothing ties the topic to them.
func (all clusters) homes(topic part) (homes clusters, guessed bool) {
	homes = slices.DeleteFunc(slices.Clone(all), func(c part) bool { return !sameCluster(c.name, topic.cluster) })
	for _, beside := range []func(a, b *source.Section) bool{
		func(a, b *source.Section) bool { return a.File == b.File && a.Scope == b.Scope },
		func(a, b *source.Section) bool { return a.File == b.File },
		func(a, b *source.Section) bool { return a.Scope == b.Scope },
		func(a, b *source.Section) bool {
			return a.File != nil && b.File != nil && filepath.Dir(a.File.Name) == filepath.Dir(b.File.Name)
		},
	} {
		elsewhere := func(c part) bool {
			return !slices.ContainsFunc(c.sections, func(a *source.Section) bool {
				return slices.ContainsFunc(topic.sections, func(b *source.Section) bool { return beside(a, b) })
			})
		}
		if near := slices.DeleteFunc(slices.Clone(homes), elsewhere); len(near) > 0 {
			return near, false
		}
	}
	return homes, topic.cluster == ""
}

// targets lists what a producer can write to: each topic on its cluster, the defaults of each cluster
// that has no topic, and those defaults again for each topic that only a producer names.
func targets(sections []*source.Section, picked []string) (list []Configuration, _ error) {
	all, named := clusters(parts(sections, source.Broker)), part{sections: sections}.writes()
	slices.Sort(named)
	named = slices.DeleteFunc(slices.Compact(named), IsGlob)
	topics, err := pickTopics(all.mergeUnplaced(parts(sections, source.Topic)), named, picked)
	if err != nil {
		return nil, err
	}
	// A producer that creates no topic of its own needs one to write to: at least the cluster's defaults.
	onlyCreators := !slices.ContainsFunc(sections, func(s *source.Section) bool {
		return s.Role == source.Producer && !slices.ContainsFunc(topics, func(t part) bool { return t.sections[0].Creator == s })
	})
	hasTopic, has := map[string]bool{}, map[[2]string]bool{}
	for _, topic := range topics {
		homes, guessed := all.homes(topic)
		for _, cluster := range homes {
			c := all.target(cluster, topic)
			c.guessed = guessed
			hasTopic[cluster.title()], has[[2]string{cluster.title(), topic.name}] = hasTopic[cluster.title()] || c.creator == nil || onlyCreators, true
			list = append(list, c)
		}
		if len(homes) == 0 {
			c := all.target(part{}, topic)
			c.warnings = []string{fmt.Sprintf("topic %s belongs to cluster %s, which is not among the files, so Kafka's defaults stand in", topic.name, topic.cluster)}
			list = append(list, c)
		}
	}
	for _, cluster := range all {
		if !hasTopic[cluster.title()] && (picked == nil || slices.Contains(picked, Unnamed)) && (len(all) > 1 || !slices.ContainsFunc(topics, func(t part) bool { return t.cluster != "" })) {
			list = append(list, all.target(cluster, part{}))
		}
		for _, name := range named {
			if !has[[2]string{cluster.title(), name}] && (picked == nil || matchesAny(picked, name)) {
				c := all.target(cluster, part{name: name})
				c.onlyNamed = true
				list = append(list, c)
			}
		}
	}
	return list, nil
}

// sameCluster compares names that may be empty, and may or may not be led by a namespace.
func sameCluster(a, b string) bool {
	return a == "" || b == "" || a == b || a == path.Base(b) || path.Base(a) == b
}

// pickTopics also knows the topics that only producers name.
func pickTopics(topics []part, named, patterns []string) ([]part, error) {
	topics = slices.DeleteFunc(topics, func(t part) bool { return t.name == "" })
	known := make([]string, len(topics))
	for i, t := range topics {
		known[i] = t.name
	}
	for _, pattern := range patterns {
		if pattern == Unnamed || slices.ContainsFunc(slices.Concat(known, named), func(name string) bool { return Matches(pattern, name) }) {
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

// mergeUnplaced joins a topic whose file names no cluster with the topics of that name that do. One that
// is in an overlay, or in the file of a cluster, is whole.
func (all clusters) mergeUnplaced(topics []part) []part {
	hasCluster := map[*text.File]bool{}
	for _, cluster := range all {
		for _, s := range cluster.sections {
			hasCluster[s.File] = s.Node != nil || hasCluster[s.File]
		}
	}
	isUnplaced := func(t part) bool {
		return t.cluster == "" && t.overlay() == "" && (t.name == "" || !hasCluster[t.sections[0].File])
	}
	isPlaced := func(t part) bool { return t.cluster != "" && t.overlay() == "" }
	unplaced, placed := map[string]part{}, map[string]bool{}
	for _, t := range topics {
		placed[t.name] = placed[t.name] || isPlaced(t)
		if isUnplaced(t) {
			unplaced[t.name] = t
		}
	}
	for i, t := range topics {
		if isPlaced(t) {
			topics[i].sections = slices.Concat(unplaced[t.name].sections, t.sections)
		}
	}
	return slices.DeleteFunc(topics, func(t part) bool { return isUnplaced(t) && placed[t.name] })
}
