package verify

import (
	"cmp"
	"fmt"

	"kafkamc/internal/settings"
	"kafkamc/internal/sources"
	"kafkamc/internal/spec"
)

// uncovered is a failed check for each topic and each producer in a spec's files that none of its checks has.
func (p *Planner) uncovered(s *spec.Spec, checks []*Check) ([]*Check, error) {
	covered := map[string]bool{"topic ": true, "producer ": true}
	for _, c := range checks {
		covered["topic "+c.configuration.Topic], covered["producer "+c.configuration.Producer] = true, true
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
		seen[readingKey(in)], in.Topics, in.Producers = true, nil, nil
		reading, err := p.read(in)
		var all []sources.Configuration
		if err == nil {
			all, err = reading.Configurations(in)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.Path, err)
		}
		for _, c := range all {
			for _, part := range []struct {
				name string
				key  settings.Key
			}{{"topic " + c.Topic, settings.RF}, {"producer " + c.Producer, settings.Acks}} {
				if covered[part.name] || c.Ignores(part.name) {
					continue
				}
				covered[part.name] = true
				lead := Lead{s.Path, 1, "no case matches " + part.name}
				if place, _ := c.PlaceOf(part.key); place.File != nil {
					lead.Path, lead.Line = cmp.Or(place.File.Path, s.Path), place.Line
				}
				missing = append(missing, &Check{Spec: s.Path, Title: s.Title, Case: "cover-all-topics", Line: 1, Configuration: part.name, Uncovered: true, Lead: &lead})
			}
		}
	}
	return missing, nil
}
