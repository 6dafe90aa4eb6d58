package check

import (
	"kafkamc/explore"
	"kafkamc/internal/driver"
	"kafkamc/invariants"
	"kafkamc/model"
)

// monitored is a model with the properties that are checked in each state.
type monitored struct {
	*model.Model
	properties []invariants.Property
}

func monitor(config model.Config, options model.Options, properties []invariants.Property) monitored {
	for _, p := range properties {
		options.Reads |= p.Reads()
	}
	return monitored{model.New(config, options), properties}
}

// Broken implements explore.Model. Anything may follow a state that has overflowed, so it counts as breaking everything.
func (m monitored) Broken(s *model.State) (broken explore.Set) {
	if s.Overflowed() || s.HasNoLogs() && s.Unsafe() {
		return ^explore.Set(0)
	}
	if s.Unmodelled() {
		broken = driver.Unmodelled
	}
	for _, p := range m.properties {
		if _, found := p.Check(s); found {
			broken |= bit(p)
		}
	}
	return broken
}

func (m monitored) initial() (s model.State) {
	m.Initial(&s)
	return s
}

// decode turns the engine's choices into a run from s. Each choice is the index of a successor.
func (m monitored) decode(s model.State, choices []int) []model.Step {
	steps := make([]model.Step, len(choices))
	for i, skip := range choices {
		s, steps[i], _ = m.Successor(&s, func(model.Step) bool { skip--; return skip < 0 })
	}
	return steps
}
