package driver_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"kafkamc/check"
	"kafkamc/explore"
	"kafkamc/fault"
	"kafkamc/internal/driver"
	"kafkamc/internal/twophase"
	"kafkamc/internal/walk"
	"kafkamc/invariants"
	"kafkamc/traces/view"
)

// This file is all that a second protocol must write. It takes the engine's two-phase commit, and adds two faults.
// A drop loses a vote, which does no harm. A crash makes a manager forget its vote, unless it has logged that.

var agreement = invariants.Define("agreement", "no manager commits while another aborts")

var commitProtocol = &check.Protocol{
	Name: "two-phase-commit", Faults: fault.Kinds(0).With(fault.Drop).With(fault.Crash),
	Properties: []invariants.Property{agreement}, Settings: []string{"managers", "logged"},
}

func init() { commitProtocol.Bind = bind }

// setup implements check.Setup, driver.Stepper and walk.Protocol.
type setup struct {
	managers uint
	logged   bool
}

func bind(settings map[string]string) (check.Setup, error) {
	managers, err := strconv.ParseUint(cmp.Or(settings["managers"], "2"), 10, 3)
	if err != nil {
		return nil, errors.New("managers must be 0 to 7")
	}
	return setup{uint(managers), settings["logged"] == "true"}, nil
}

func (setup) Protocol() *check.Protocol { return commitProtocol }

func (s setup) String() string {
	return fmt.Sprintf("two-phase-commit: managers=%d logged=%t", s.managers, s.logged)
}

func (s setup) Settings() []check.Setting {
	return []check.Setting{{Key: "managers", Value: fmt.Sprint(s.managers)}, {Key: "logged", Value: strconv.FormatBool(s.logged)}}
}

func (setup) Can() (fault.Kinds, []invariants.Property) {
	return commitProtocol.Faults, commitProtocol.Properties
}

func (setup) Assumptions(check.Bounds) []string { return nil }

func (setup) Restore([]byte, check.Bounds, *invariants.Property) (check.SetupTrace, error) {
	return nil, errors.New("the protocol has no saved form")
}

type state struct {
	twophase.State
	drops, crashes uint8
}

type step struct {
	from, to twophase.State
	action   string
	// manager is counted from 1. It is 0 for the transaction manager.
	manager uint
}

func (t step) Spends() (kind fault.Kind, spends bool) {
	return kind, kind.UnmarshalText([]byte(t.action)) == nil
}

func (t step) party() string {
	if t.manager == 0 {
		return "tm"
	}
	return fmt.Sprint("rm", t.manager)
}

func (t step) text() string { return t.party() + " " + verbs[t.action] }

var verbs = map[string]string{
	"prepare": "votes to commit", "count": "has its vote counted", "commit": "commits", "abort": "aborts",
	"drop": "has its vote lost", "crash": "crashes",
}

func (setup) Initial() state { return state{} }

func (setup) SetBudget(now *state, left fault.Set) {
	now.drops, now.crashes = left[fault.Drop], left[fault.Crash]
}

func (s setup) Next(now *state) (steps []step) {
	(&twophase.Model{Managers: s.managers}).Next(&now.State, func(next *twophase.State) {
		if *next != now.State {
			steps = append(steps, s.name(now.State, *next))
		}
	})
	for rm := range s.managers {
		if vote := twophase.MsgPrepared << rm; now.drops > 0 && now.State&vote != 0 {
			steps = append(steps, step{now.State, now.State &^ vote, "drop", rm + 1})
		}
		after := now.State
		if !s.logged {
			after &^= twophase.Prepared << rm
		}
		if now.crashes > 0 {
			steps = append(steps, step{now.State, after, "crash", rm + 1})
		}
	}
	return steps
}

// name tells a step of the engine's model by the bit that it sets.
func (s setup) name(from, to twophase.State) step {
	set := to &^ from
	for rm := range s.managers {
		for action, bit := range map[string]twophase.State{
			"prepare": twophase.Prepared, "count": twophase.TMPrepared, "commit": twophase.Committed, "abort": twophase.Aborted,
		} {
			if set&(bit<<rm) != 0 {
				return step{from, to, action, rm + 1}
			}
		}
	}
	if set&twophase.TMCommitted != 0 {
		return step{from, to, "commit", 0}
	}
	return step{from, to, "abort", 0}
}

func (s setup) Take(now *state, t step) (state, bool) {
	return now.after(t), slices.Contains(s.Next(now), t)
}

func (now state) after(t step) state {
	now.State = t.to
	switch t.action {
	case "drop":
		now.drops--
	case "crash":
		now.crashes--
	}
	return now
}

// searched is the model as the engine takes it.
type searched struct {
	setup
	start state
}

func (m searched) Initial(s *state) { *s = m.start }

func (m searched) Next(s *state, emit func(*state)) {
	for _, t := range m.setup.Next(s) {
		emit(new(s.after(t)))
	}
}

func (searched) Pack(s *state, w *explore.Writer) {
	explore.Put(w, s.State, 64)
	explore.Put(w, s.drops, 8)
	explore.Put(w, s.crashes, 8)
}

func (searched) Unpack(r *explore.Reader, s *state) {
	*s = state{explore.Get[twophase.State](r, 64), explore.Get[uint8](r, 8), explore.Get[uint8](r, 8)}
}

func (m searched) Broken(s *state) explore.Set {
	if (&twophase.Model{Managers: m.managers}).Broken(&s.State)&twophase.Consistent != 0 {
		return 1 << agreement
	}
	return 0
}

// instance implements check.Instance.
type instance struct {
	setup
	search *driver.Search
	scope  *driver.Scope
}

func (s setup) Instance(search *driver.Search, _ check.Bounds) check.Instance {
	return instance{s, search, search.NewScope()}
}

func (in instance) models(start state) func() explore.Model[state] {
	return func() explore.Model[state] { return searched{in.setup, start} }
}

func (in instance) healthy(set fault.Set) (start state) {
	in.SetBudget(&start, set)
	return start
}

func (in instance) Passes(fault.Set) []driver.Pass {
	exact := func(ctx context.Context, set fault.Set, open explore.Set) (explore.Set, error) {
		broken, stats, err := explore.Search(ctx, in.scope.Engine(), in.models(in.healthy(set)), open, 0)
		in.search.Count(stats)
		return broken, err
	}
	return []driver.Pass{driver.NewPass("exact model", driver.Prove|driver.Refute, true, exact)}
}

func (instance) Works() bool { return true }

func (instance) Qualify(invariants.Property, *check.Outcome) {}

func (in instance) Counterexample(ctx context.Context, set fault.Set, _ invariants.Property) (check.SetupTrace, error) {
	steps, _, err := in.shortest(ctx, in.healthy(set), 0)
	drawn := in.draw(steps)
	drawn.Headline = fmt.Sprintf("agreement: broken by %s, in %d steps", set, len(steps))
	return counterexample{drawn, set}, err
}

// counterexample implements check.SetupTrace.
type counterexample struct {
	drawn  *view.Trace
	faults fault.Set
}

func (c counterexample) View() *view.Trace   { return c.drawn }
func (c counterexample) FaultSet() fault.Set { return c.faults }
func (c counterexample) Len() int            { return len(c.drawn.Steps) }

func (in instance) shortest(ctx context.Context, now state, limit int64) (steps []step, found bool, _ error) {
	choices, found, stats, err := explore.Shortest(ctx, in.scope.Engine(), in.models(now), 1<<agreement, limit)
	in.search.Count(stats)
	for _, choice := range choices {
		t := in.Next(&now)[choice]
		steps, now = append(steps, t), now.after(t)
	}
	return steps, found, err
}

func (s setup) draw(steps []step) *view.Trace {
	trace := &view.Trace{Start: view.Step{Text: "all are working", Lanes: s.lanes(0)}}
	for _, t := range steps {
		_, isFault := t.Spends()
		drawn := view.Step{Text: t.text(), Lanes: s.lanes(t.to), At: t.party(), Fault: isFault}
		if t.action == "count" {
			drawn.Messages = []view.Message{{From: t.party(), To: "tm", Label: "vote"}}
		}
		trace.Steps = append(trace.Steps, drawn)
		if (searched{setup: s}).Broken(&state{State: t.to}) != 0 {
			trace.Ending = "One manager has committed, and another has aborted."
		}
	}
	return trace
}

func (s setup) lanes(now twophase.State) []view.Lane {
	lane := func(name string, place view.Place, bits ...twophase.State) view.Lane {
		i := slices.IndexFunc(bits, func(bit twophase.State) bool { return now&bit != 0 })
		return view.Lane{Name: name, Place: place, Facts: []view.Fact{{Name: "state", Value: []string{"working", "committed", "aborted", "prepared"}[i+1]}}}
	}
	lanes := []view.Lane{lane("tm", view.Left, twophase.TMCommitted, twophase.TMAborted)}
	for rm := range s.managers {
		lanes = append(lanes, lane(fmt.Sprint("rm", rm+1), view.Middle, twophase.Committed<<rm, twophase.Aborted<<rm, twophase.Prepared<<rm))
	}
	return lanes
}

type run = driver.Walk[state, step]

func (s setup) Identity() string { return s.String() }

func (setup) Action(t step) string { return t.action }

func (setup) Choices(w run) (choices []walk.Choice, _ error) {
	for _, t := range w.Next() {
		choices = append(choices, walk.Choice{Text: t.text(), Party: t.party(), Rank: int(t.manager)})
	}
	return choices, nil
}

func (s setup) Describe(w run) (walk.Position, error) {
	at := walk.Position{Trace: s.draw(w.Steps), Unsaved: errors.New("the protocol has no saved form")}
	if (searched{setup: s}).Broken(w.Now()) != 0 {
		at.Broken = map[invariants.Property]string{agreement: at.Trace.Ending}
	}
	return at, nil
}

func (s setup) Search(ctx context.Context, w run, _ []invariants.Property, limits walk.Limits) (driver.Way[state, step], error) {
	r := driver.NewRunner(limits.Options)
	defer r.Close()
	in := instance{s, r.NewSearch(driver.Question{}), r.NewScope()}
	return w.Search(in.search, func(start state, _ fault.Set) ([]step, bool, error) { return in.shortest(ctx, start, limits.States) })
}
