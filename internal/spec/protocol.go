package spec

import (
	"slices"

	"kafkamc/check"
	"kafkamc/internal/settings"
	"kafkamc/internal/sources"
)

// sharedKeys are the keys that do not belong to the producer's path alone.
var sharedKeys = []string{"format", "title", "name", "settings", "bounds", "expect", "cases"}

// readProtocol comes before the other keys, since it decides which of them there may be.
func (s *Spec) readProtocol(root field) (*check.Protocol, error) {
	i := slices.IndexFunc(root.Value.Fields, func(f field) bool { return keyName(f) == "protocol" })
	if i < 0 {
		return nil, nil
	}
	var known []string
	for _, p := range s.protocols {
		known = append(known, p.Name)
	}
	name, err := choice(root.Value.Fields[i], known...)
	if err != nil {
		return nil, err
	}
	return s.protocols[slices.Index(known, name)], nil
}

// keys are all for the producer's path. For another protocol they are the shared ones among all, and its own.
func (q *question) keys(all []string, own ...string) []string {
	if q.protocol == nil {
		return all
	}
	return append(slices.DeleteFunc(slices.Clone(all), func(key string) bool { return !slices.Contains(sharedKeys, key) }), own...)
}

func (q *question) settingKeys() []string {
	if q.protocol == nil {
		return settings.KeyNames()
	}
	return q.protocol.Settings
}

// addProtocolCase completes a case about another protocol. Such a case can expect only properties.
func (s *Spec) addProtocolCase(c Case, item field, q question, expect field) error {
	given := map[string]string{}
	for _, o := range c.Input.Overrides {
		given[o.Key] = o.Value
	}
	asked, err := q.protocol.Question(check.Request{Settings: given, Limits: q.limits})
	if err != nil {
		return at(item, err)
	}
	c.Question, c.Bounds, c.Input = &asked, asked.Bounds, sources.Input{}
	var keys []string
	for _, property := range asked.Properties {
		keys = append(keys, property.String())
	}
	if c.Expect, err = readExpectation(expect, keys, c.Bounds); err != nil {
		return err
	}
	if c.Expect.isEmpty() {
		for _, property := range asked.Properties {
			c.Expect.Properties[property] = Outcome{}
		}
	}
	s.Cases = append(s.Cases, c)
	return nil
}
