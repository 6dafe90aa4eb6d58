package check

import (
	"context"
	"slices"

	"kafkamc/fault"
	"kafkamc/invariants"
	"kafkamc/model"
	"kafkamc/traces"
)

// ImpossibleError is what Answer and Run return, wrapped, for events that no run has in their order.
type ImpossibleError = invariants.ImpossibleError

// checkScenario refuses events that cannot happen in their order. If they can, it finds whether writes resume after them.
func (qs *questionSearch) checkScenario(ctx context.Context, a *Availability) error {
	if qs.config.Scenario == (model.Scenario{}) {
		return nil
	}
	faults, err := invariants.Possible(ctx, qs.FreshEngine, qs.config, qs.bounds.feasibilitySets())
	if err != nil || qs.alternative {
		return err
	}
	after, err := invariants.After(ctx, qs.FreshEngine, qs.config, faults)
	if err != nil {
		return err
	}
	a.AfterEvents = after.Resumes
	if after.Stuck != nil {
		a.Stuck, err = traces.Stuck(qs.config, after)
	}
	return err
}

// feasibilitySets are the fault sets with which the events are tried. An uncounted kind occurs in each at most twice.
func (b Bounds) feasibilitySets() []fault.Set {
	for _, kind := range b.Any.List() {
		b.Faults[kind], b.MaxFaults = defaultMaxFaults, max(b.MaxFaults, defaultMaxFaults)
	}
	return b.FaultSets()
}

// minimiseEvents finds which events each trace needs. It removes them one at a time, and puts one back only if
// the same faults no longer break the property without it. Events that only wait are never needed.
func (qs *questionSearch) minimiseEvents(ctx context.Context) error {
	for _, p := range members(qs.properties) {
		t := qs.outcomes[p].Trace
		if t == nil || t.Events == 0 {
			continue
		}
		needed := slices.DeleteFunc(slices.Clone(qs.config.Scenario[:t.Events]), func(e model.Event) bool { return e.Waits() })
		for i := range slices.Backward(slices.Clone(needed)) {
			fewer := slices.Delete(slices.Clone(needed), i, i+1)
			if broken, err := qs.breaksWithin(ctx, fewer, t.Faults, p); err != nil {
				return err
			} else if broken {
				needed = fewer
			}
		}
		t.EventsNeeded = []string{}
		for _, e := range needed {
			t.EventsNeeded = append(t.EventsNeeded, e.Text)
		}
	}
	return nil
}

// breaksWithin reports whether set breaks p with these events in place of the question's.
func (qs *questionSearch) breaksWithin(ctx context.Context, events []model.Event, set fault.Set, p invariants.Property) (bool, error) {
	k := key{config: qs.config, bounds: qs.bounds.Narrow(set), properties: bit(p), alsoFresh: qs.alsoFresh, firstViolation: true}
	k.config.Scenario = model.Scenario{}
	copy(k.config.Scenario[:], events)
	if k.config.Validate() != nil {
		return false, nil // It names a broker that only the missing event adds.
	}
	other := newQuestionSearch(qs.Runner, qs.proofs, k, false)
	defer func() { qs.Stats.Add(other.Stats) }()
	broken, err := other.Decide(ctx, set, bit(p))
	return broken != 0, err
}
