package check

import (
	"context"
	"maps"
	"slices"
	"sync"

	"kafkamc/explore"
	"kafkamc/fault"
	"kafkamc/internal/driver"
	"kafkamc/invariants"
	"kafkamc/model"
)

// A counterexample often still works with other faults in place of its own, or with stricter timing. Replaying
// it costs almost nothing. A replay takes only steps of the unreduced model, so what it finds is real.

// maxCounterexamples is how many are kept for each property.
const maxCounterexamples = 32

// counterexamples are kept for replay, newest first.
type counterexamples struct {
	sync.Mutex
	runs map[invariants.Property][][]model.Step
}

func (c *counterexamples) of(p invariants.Property) [][]model.Step {
	c.Lock()
	defer c.Unlock()
	return c.runs[p]
}

func (c *counterexamples) keep(p invariants.Property, steps []model.Step) {
	c.Lock()
	defer c.Unlock()
	if kept := c.runs[p]; len(steps) > 0 && (kept == nil || &kept[0][0] != &steps[0]) {
		c.runs[p] = append([][]model.Step{steps}, kept[:min(len(kept), maxCounterexamples-1)]...)
	}
}

func (c *counterexamples) clone() *counterexamples { return &counterexamples{runs: maps.Clone(c.runs)} }

// replayed is a counterexample, by the address of its first step, and the faults that it was tried with.
type replayed struct {
	run *model.Step
	set fault.Set
}

// replayCounterexamples returns the properties of open that an earlier counterexample breaks with the faults of set.
func (ms *modelSearch) replayCounterexamples(_ context.Context, set fault.Set, open explore.Set) (violated explore.Set, _ error) {
	for _, p := range members(open) {
		m := monitor(ms.config, model.Options{Faults: set}, []invariants.Property{p})
		s := m.initial()
		if slices.ContainsFunc(ms.counterexamples.of(p), func(steps []model.Step) bool {
			breaks, _ := ms.replays.recall(replayed{&steps[0], set}, func() (bool, error) { return m.breaksAlong(s, steps), nil })
			return breaks
		}) {
			violated |= bit(p)
		}
	}
	ms.noteLosses(set, violated)
	return violated, nil
}

// breaksAlong replays steps from s. In place of each fault it tries every kind that the state still allows.
func (m monitored) breaksAlong(s model.State, steps []model.Step) bool {
	for i, want := range steps {
		if want.Action.Slow() {
			m.catchUp(&s)
		}
		if _, spends := want.Spends(); spends {
			return slices.ContainsFunc(m.faultsLike(&s, want), func(next model.State) bool {
				return m.breaks(&next) || m.breaksAlong(next, steps[i+1:])
			})
		}
		if next, _, ok := m.like(&s, want); ok {
			s = next
			if m.breaks(&s) {
				return true
			}
		}
	}
	return false
}

// catchUp lets the brokers read their metadata and the producer its replies, until prompt timing allows a slow step.
func (m monitored) catchUp(s *model.State) {
	reading := []model.Action{model.Lead, model.Follow, model.LearnISR, model.LearnConfig, model.Reply, model.Disconnect}
	for m.TooSoon(s) {
		next, _, ok := m.Successor(s, func(step model.Step) bool { return slices.Contains(reading, step.Action) })
		if !ok {
			return
		}
		*s = next
	}
}

// faultsLike injects each kind of fault into want's broker or zone. Where a kind has several outcomes, such as
// how much of a log is lost, it returns the first and the last.
func (m monitored) faultsLike(s *model.State, want model.Step) []model.State {
	var ends [model.FaultKinds][]model.State
	m.Next(s, func(next *model.State) {
		step := m.Step()
		if kind, spends := step.Spends(); spends && step.Broker == want.Broker && step.Zone == want.Zone && !next.Overflowed() {
			ends[kind] = append(ends[kind][:min(len(ends[kind]), 1)], *next)
		}
	})
	return slices.Concat(ends[:]...)
}

// replay takes each step, or one like it, and skips those that are not enabled. It stops when a property breaks.
func (m monitored) replay(steps []model.Step) (taken []model.Step, broken bool) {
	s := m.initial()
	for _, want := range steps {
		if next, step, ok := m.like(&s, want); ok {
			s, taken = next, append(taken, step)
			if m.breaks(&s) {
				return taken, true
			}
		}
	}
	return nil, false
}

// like takes want, or else a step with the same action, brokers and zone.
func (m monitored) like(s *model.State, want model.Step) (next model.State, step model.Step, ok bool) {
	next, step, ok = m.Successor(s, func(step model.Step) bool { return step == want })
	if !ok {
		next, step, ok = m.Successor(s, func(step model.Step) bool {
			return step.Action == want.Action && step.Broker == want.Broker && step.Peer == want.Peer && step.Zone == want.Zone
		})
	}
	return next, step, ok && !next.Overflowed()
}

func (m monitored) breaks(s *model.State) bool { return m.Broken(s)&^driver.Unmodelled != 0 }
