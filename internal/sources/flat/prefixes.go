package flat

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"kafkamc/internal/sources/source"
)

// A group is the pairs under one prefix, such as "orders.producer".
type group struct {
	prefix        string
	pairs, timers source.Pairs
}

var (
	// These parts of a prefix only arrange one producer's keys.
	arrangement = regexp.MustCompile(
		`(?i)^(default|topic|global|override|properties|props|kafka|producer|(topic|global|producer|kafka)?[_-]?conf(ig)?)$`)
	aboutKafka = regexp.MustCompile(`(?i)kafka|producer`)
)

// groupByPrefix finds the producers among keys such as "topic.request.required.acks".
func groupByPrefix(all source.Pairs) []group {
	known := slices.Concat(clientMarkers, javaMarkers, consumerMarkers, librdkafkaMarkers, []string{"transactional.id"})
	for _, t := range source.JavaKeys.Terms {
		known = append(known, t.Name)
	}
	// Longest first, so that request.required.acks is not taken for acks.
	slices.SortStableFunc(known, func(a, b string) int { return len(b) - len(a) })
	groups, index := []group{{}}, map[string]int{"": 0}
	for _, p := range all {
		prefix := ""
		if i := slices.IndexFunc(known, func(name string) bool { return endsIn(p.Name, name) }); i >= 0 {
			prefix, p.Spelled, p.Name = strings.TrimSuffix(p.Name, known[i]), cmp.Or(p.Spelled, p.Name), known[i]
		}
		// Anything may be retried, so this key needs more evidence than its name.
		if p.Name == "retries" && prefix != "" && !aboutKafka.MatchString(prefix) && !all.Has(prefix+"acks") {
			continue
		}
		prefix = owner(prefix)
		if _, ok := index[prefix]; !ok {
			index[prefix], groups = len(groups), append(groups, group{prefix: prefix})
		}
		groups[index[prefix]].pairs = append(groups[index[prefix]].pairs, p)
	}
	// A timer joins a group that other keys have shown, and makes none.
	for _, p := range all {
		for _, t := range source.JavaKeys.Timers {
			if !endsIn(p.Name, t.Name) {
				continue
			}
			if i, ok := index[owner(strings.TrimSuffix(p.Name, t.Name))]; ok {
				p.Name = t.Name
				groups[i].timers = append(groups[i].timers, p)
			}
		}
	}
	return groups
}

// owner is the parts of a prefix that name a producer.
func owner(prefix string) string {
	parts := strings.FieldsFunc(prefix, func(c rune) bool { return c == '.' })
	return strings.Join(slices.DeleteFunc(parts, arrangement.MatchString), ".")
}

// endsIn reports whether name is the last dotted parts of path.
func endsIn(path, name string) bool {
	prefix, ok := strings.CutSuffix(path, name)
	return ok && (prefix == "" || strings.HasSuffix(prefix, "."))
}

// topicLevel ends the prefix of librdkafka's per-topic keys, among which the others do nothing.
var topicLevel = regexp.MustCompile(`(?i)(default[._]?)?topic[._-]?(conf(ig)?)?\.$`)

// outermostPrefix is the shortest prefix, final dot included, that a known key of the pairs has.
func outermostPrefix(ps source.Pairs) string {
	var prefixes []string
	for _, p := range ps {
		if _, known := source.Recognisable.Key(p.Name); known || slices.Contains(clientMarkers, p.Name) {
			prefixes = append(prefixes, topicLevel.ReplaceAllString(strings.TrimSuffix(p.Spelled, p.Name), ""))
		}
	}
	if len(prefixes) == 0 {
		return ""
	}
	return slices.MinFunc(prefixes, func(a, b string) int { return len(a) - len(b) })
}

// unprefixed has each key that groupByPrefix knows by its own name.
func unprefixed(all source.Pairs) (ps source.Pairs) {
	for _, g := range groupByPrefix(all) {
		ps = append(ps, g.pairs...)
	}
	return ps
}
