package walk

import (
	"maps"
	"net/url"

	"kafkamc/check"
	"kafkamc/internal/driver"
)

// Adjustable is a Protocol with settings that the reader can change on the page.
type Adjustable[S any, T driver.Step] interface {
	Controls() []Control
	// With starts again with other values, by the keys of their controls. Its error is for the reader.
	With(changes map[string]string) (Protocol[S, T], check.Question, driver.Walk[S, T], error)
}

// A Control is a setting that the page can change.
type Control struct {
	// Key names it in an address, and Name on the page.
	Key, Name string
	Value     string
	Values    []string
}

// A control has the address for each of its Values.
type control struct {
	Control
	Addresses []string
}

func (v visit[S, T]) settings() []Control {
	if p, ok := v.protocol.(Adjustable[S, T]); ok {
		return p.Controls()
	}
	return nil
}

// adjusted is the start with the settings that a query changes.
func (v visit[S, T]) adjusted(query url.Values) (visit[S, T], error) {
	changed, changes := v, map[string]string{}
	changed.query = maps.Clone(v.query)
	for _, c := range v.settings() {
		if query.Has(c.Key) {
			changes[c.Key], changed.query[c.Key] = query.Get(c.Key), query[c.Key]
		}
	}
	p, ok := v.protocol.(Adjustable[S, T])
	if !ok || len(changes) == 0 {
		return v, nil
	}
	var err error
	if changed.protocol, changed.question, changed.walk, err = p.With(changes); err != nil {
		return v, v.refuse("These settings are not possible: %v.", err)
	}
	return changed, nil
}

// controls carry over the run that the reader has chosen, so that several changes in a row lose no step for good.
func (v visit[S, T]) controls() (controls []control) {
	chosen := &v
	if v.carried {
		chosen = v.was
	} else if len(v.walk.Steps) == 0 {
		chosen = nil
	}
	for _, c := range v.settings() {
		var addresses []string
		for _, value := range c.Values {
			query := maps.Clone(v.query)
			query.Set(c.Key, value)
			addresses = append(addresses, addressOf(query, chosen))
		}
		controls = append(controls, control{c, addresses})
	}
	return controls
}
