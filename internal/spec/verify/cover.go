package verify

import (
	"cmp"
	"fmt"
	"strings"

	"kafkamc/internal/settings"
	"kafkamc/internal/sources"
	"kafkamc/internal/sources/source"
	"kafkamc/internal/spec"
)

// A part is something that needs a case. Its key is what it is, and the environment that has it.
type part struct {
	key     [2]string
	name    string
	setting settings.Key
}

func partsOf(c sources.Configuration) (parts []part) {
	if c.Topic != "" {
		topic := part{[2]string{"topic " + c.Topic, c.Environment}, "topic " + c.Topic, settings.RF}
		if strings.Contains(c.Label, " in "+c.Environment) {
			topic.name += " in " + c.Environment
		}
		parts = append(parts, topic)
	}
	if c.Producer != "" {
		parts = append(parts, part{[2]string{"producer " + c.Producer}, "producer " + c.Producer, settings.Acks})
	}
	return parts
}

// uncovered is a failed check for each topic and each producer in a spec's files that none of its checks has.
func (p *Planner) uncovered(s *spec.Spec, checks []*Check) ([]*Check, error) {
	covered := map[[2]string]bool{}
	for _, c := range checks {
		for _, part := range partsOf(c.configuration) {
			covered[part.key] = true
		}
	}
	inputs := []sources.Input{s.Shared}
	for _, c := range s.Cases {
		inputs = append(inputs, c.Input)
	}
	var missing []*Check
	seen := map[string]bool{}
	for _, in := range inputs {
		if seen[readingKey(in)] {
			continue
		}
		seen[readingKey(in)], in.Topics, in.Producers, in.Environments = true, nil, nil, nil
		reading, err := p.read(in)
		var all []sources.Configuration
		if err == nil && !reading.OnlyConsumers {
			all, err = reading.Configurations(in)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.Path, err)
		}
		missing = append(missing, uncoveredConsumers(s, reading, in, covered)...)
		for _, c := range all {
			for _, part := range partsOf(c) {
				if covered[part.key] || c.Ignores(part.key[0]) {
					continue
				}
				covered[part.key] = true
				place, _ := c.PlaceOf(part.setting)
				missing = append(missing, uncoveredAt(s, place, part.name, "no case matches "))
			}
		}
	}
	return missing, nil
}

// uncoveredAt leads to the spec if the place has no file.
func uncoveredAt(s *spec.Spec, place source.Place, name, lack string) *Check {
	lead := Lead{s.Path, 1, lack + name}
	if place.File != nil {
		lead.Path, lead.Line = cmp.Or(place.File.Path, s.Path), place.Line
	}
	return &Check{Spec: s.Path, Title: s.Title, Case: "cover-all-topics", Line: 1, Configuration: name, Uncovered: true, Lead: &lead}
}
