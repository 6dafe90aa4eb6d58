package products

import (
	"regexp"
	"slices"
	"strings"

	"kafkamc/internal/settings"
	"kafkamc/internal/sources/source"
)

// Consumers finds the products' consumers.
func Consumers(in Input) (found source.Findings) {
	for _, c := range consumers {
		if c.spring == in.Spring && (in.Spring || found.Consumers == nil) {
			found.Join(c.find(in))
		}
	}
	return found
}

// PlainConsumers finds those among keys that are known to be Kafka's, and belong to no product.
func PlainConsumers(in Input) source.Findings { return plainConsumer.find(in) }

func (c consumer) find(in Input) (found source.Findings) {
	lines := in.lines()
	for fill, marker := range matches(c.marker, c.name, lines) {
		if !excluded(fill(c.unless), lines) {
			found.AddConsumer(c.read(in, fill, in.Pairs[marker].Place))
		}
	}
	return found
}

func (c consumer) read(in Input, fill func(string) string, marker source.Place) *source.Section {
	s := &source.Section{Role: source.Consumer, Name: fill(c.name), Product: c.product, Presumed: c.presumed, Marker: marker, Slots: map[settings.Key]source.Slot{}}
	d := source.Dialect{Rank: settings.RankFile, Placeholders: in.Placeholders}
	// Spring also takes a name in any other style, as from an environment variable.
	style := map[bool]func(string) string{false: strings.Clone, true: source.Squeezed}[c.spring]
	byName := map[string]source.Pairs{}
	for _, p := range in.Pairs {
		byName[style(p.Name)] = append(byName[style(p.Name)], p)
	}
	for _, place := range c.places {
		prefix := fill(place.prefix)
		for _, term := range place.Terms {
			for _, p := range byName[style(prefix+term.Name)] {
				s.Entries = append(s.Entries, d.TakeForPipeline(s, term.Key, p))
				s.Presumed = s.Presumed && !source.Pairs{p}.ShowConsumer()
			}
			if _, has := s.Slots[term.Key]; !has || place.prefix == c.home {
				slot := in.Slot(prefix)
				slot.Name, slot.Key = term.Name, prefix+term.Name
				s.Slots[term.Key] = slot
			}
		}
	}
	if !s.Has(source.Topics) && c.topic != "" {
		s.Add(source.Topics, fill(c.topic), settings.RankImplied, marker.String())
	}
	if name, ok := in.Pairs.Last(c.app); ok && c.app != "" {
		s.App = in.Placeholders.Text(name.Raw)
	}
	if c.client != "" {
		s.Add(settings.Client, c.client, settings.RankImplied, marker.String())
	}
	return s
}

// excluded reports whether a line matches the pattern. An empty one matches none.
func excluded(pattern string, lines []string) bool {
	unless, err := regexp.Compile(pattern)
	return pattern != "" && err == nil && slices.ContainsFunc(lines, unless.MatchString)
}
