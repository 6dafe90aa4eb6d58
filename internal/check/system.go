package check

import (
	"sync/atomic"

	"kafkamc/explore"
	"kafkamc/invariants"
	"kafkamc/model"
)

// system is the model with its properties, as the engine wants it. Each worker has one.
type system struct {
	*model.Model
	search *systems
	// lookahead is nil if every state is to be expanded.
	lookahead  *lookahead
	overflowed bool
}

func bit(p invariants.Property) explore.Set { return 1 << p }

// standIn is searched for like a property. It is broken where Java's behaviour has stood in for the client's.
const standIn explore.Set = 1 << 31

func brokenBy(s *model.State, properties []invariants.Property) explore.Set {
	var broken explore.Set
	if s.StoodIn() {
		broken = standIn
	}
	for _, p := range properties {
		if _, found := p.Check(s); found {
			broken |= bit(p)
		}
	}
	return broken
}

// Broken implements explore.Model.
func (y *system) Broken(s *model.State) explore.Set {
	if s.Overflowed() {
		y.overflowed = true
		return 0
	}
	broken := brokenBy(s, y.search.properties)
	if broken&y.search.wanted() != 0 {
		y.search.open.And(^uint32(broken))
	}
	return broken
}

// Canonical implements explore.Canonicalizer. States after which nothing that is still wanted
// can break all become one.
func (y *system) Canonical(s *model.State) {
	if y.lookahead != nil && y.lookahead.rulesOut(s, y.search.wanted()) {
		y.Discard(s)
	} else {
		y.Model.Canonical(s)
	}
}

// systems makes the workers' systems for one search, and keeps them for what they count.
type systems struct {
	config     model.Config
	options    model.Options
	properties []invariants.Property
	// open is the properties that the search looks for. Unless pinned, each leaves when found.
	open   atomic.Uint32
	pinned explore.Set
	// foresight outlives the search. It is nil if every state is to be expanded.
	foresight *foresight
	made      []*system
}

func (f *systems) wanted() explore.Set { return explore.Set(f.open.Load()) | f.pinned }

func (f *systems) new() explore.Model[model.State] {
	y := &system{Model: model.New(f.config, f.options), search: f}
	if f.foresight != nil {
		y.lookahead = f.foresight.newLookahead()
	}
	f.made = append(f.made, y)
	return y
}

func (f *systems) overflowed() bool {
	for _, y := range f.made {
		if y.overflowed {
			return true
		}
	}
	return false
}

// addCoverage adds what the workers counted, by name. What never fired is listed too.
func (f *systems) addCoverage(total map[string]int64) {
	for _, y := range f.made {
		fired := y.Coverage()
		for action, n := range fired.Actions {
			total[model.Action(action).String()] += n
		}
		for code := model.NoError + 1; code < model.ErrorCodes; code++ {
			total[code.String()] += fired.Errors[code]
		}
	}
}

// steps turns the engine's choices into the model's steps.
func (f *systems) steps(choices []int) []model.Step {
	m := model.New(f.config, f.options)
	var s model.State
	m.Initial(&s)
	steps := make([]model.Step, len(choices))
	for i, choice := range choices {
		skip := choice
		s, steps[i], _ = m.Successor(&s, func(model.Step) bool { skip--; return skip < 0 })
	}
	return steps
}
