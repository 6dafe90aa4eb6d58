package pipeline

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"kafkamc/check"
	"kafkamc/explore"
	"kafkamc/fault"
	"kafkamc/internal/driver"
	"kafkamc/invariants"
	"kafkamc/pipeline/model"
	"kafkamc/pipeline/trace"
)

// searched is the model as the engine takes it.
type searched struct {
	*model.Model
	start      model.State
	reductions model.Reductions
	wanted     explore.Set
	overflowed *atomic.Bool
}

func (m *searched) Initial(s *model.State) { *s = m.start }

func (m *searched) Next(s *model.State, emit func(*model.State)) {
	m.steps(s, func(_ model.Step, next *model.State) { emit(next) })
}

// steps reduces each successor. The engine's canonical form would not do, since two states with the same future need not become equal.
func (m *searched) steps(s *model.State, yield func(model.Step, *model.State)) {
	m.Model.Next(s, func(step model.Step, next *model.State) {
		if next.Overflow {
			m.overflowed.Store(true)
		}
		m.Reduce(next, m.reductions, m.wanted)
		yield(step, next)
	})
}

// outlines are those of the steps that a path of the engine takes.
func (m *searched) outlines(choices []int) (path []model.Step) {
	now := m.start
	for _, choice := range choices {
		before, n := now, 0
		m.steps(&before, func(step model.Step, next *model.State) {
			if n++; n == choice+1 {
				path, now = append(path, step.Outline()), *next
			}
		})
	}
	return path
}

func (*searched) Pack(s *model.State, w *explore.Writer) { s.Pack(w) }

func (*searched) Unpack(r *explore.Reader, s *model.State) { s.Unpack(r) }

// instance implements check.Instance. Its searches share one scope, since a state has all that decides its future.
type instance struct {
	Setup
	config     model.Config
	search     *driver.Search
	scope      *driver.Scope
	reductions model.Reductions
	// onlyIfNew has the properties that each set breaks for a new group alone.
	onlyIfNew map[fault.Set]explore.Set
	// overflowed is set by a search that meets a run too large for a state, and so proves nothing.
	overflowed atomic.Bool
}

// Instance searches one question.
func (s Setup) Instance(search *driver.Search, bounds check.Bounds) check.Instance {
	return s.instance(search, bounds)
}

func (s Setup) instance(search *driver.Search, bounds check.Bounds) *instance {
	in := &instance{
		Setup: s, config: s.Model(bounds.Records), search: search, scope: search.NewScope(), reductions: model.ForVerdicts,
		onlyIfNew: map[fault.Set]explore.Set{},
	}
	if search.Options.NoReduce {
		in.reductions = 0
	}
	return in
}

func (in *instance) model(start model.State, with model.Reductions, wanted explore.Set) *searched {
	return &searched{model.New(in.config), start, in.reductions & with, wanted, &in.overflowed}
}

func (in *instance) models(start model.State, with model.Reductions, wanted explore.Set) func() explore.Model[model.State] {
	return func() explore.Model[model.State] { return in.model(start, with, wanted) }
}

// Passes search an established group, and then a new one if that can behave differently.
func (in *instance) Passes(set fault.Set) []driver.Pass {
	both := !in.onlyNew && !in.onlyEstablished && (in.config.NewGroupMatters() || in.reductions == 0)
	return []driver.Pass{
		driver.NewPass("one instance", driver.Prove, in.reductions != 0 && in.config.Abstracted(set) != 0, in.abstract),
		driver.NewPass("established group", driver.Refute, both, in.exact(false)),
		driver.NewPass("exact model", driver.Prove|driver.Refute, true, func(ctx context.Context, set fault.Set, open explore.Set) (explore.Set, error) {
			broken, err := in.exact(both || in.onlyNew)(ctx, set, open)
			if both {
				in.onlyIfNew[set] = broken
			}
			return broken, err
		}),
	}
}

func (in *instance) abstract(ctx context.Context, set fault.Set, open explore.Set) (explore.Set, error) {
	// Any other property needs the exact search. That then decides these at little cost, unless a log can go back.
	covered := open & in.config.Abstracted(set)
	if covered == 0 || covered != open && set[fault.LoseOffsets] == 0 {
		return open, nil
	}
	unproved, err := in.run(ctx, in.config.Abstract(set), set, covered)
	if errors.Is(err, driver.ErrCapacity) {
		return open, nil
	}
	return open&^covered | unproved, err
}

func (in *instance) exact(newGroup bool) driver.PassFunc {
	return func(ctx context.Context, set fault.Set, open explore.Set) (explore.Set, error) {
		return in.run(ctx, in.config.Initial(model.OriginFor(newGroup, set), set), set, open)
	}
}

func (in *instance) run(ctx context.Context, start model.State, set fault.Set, open explore.Set) (explore.Set, error) {
	in.search.Progress.Faults, in.search.Progress.Tracing = set, false
	broken, stats, err := explore.Search(ctx, in.scope.Engine(), in.models(start, model.ForVerdicts, open), open, 0)
	in.search.Count(stats)
	if in.overflowed.Swap(false) {
		if in.scope.Invalidate(); err == nil && broken != open {
			err = driver.ErrCapacity
		}
	}
	return broken, err
}

// Qualify says which of a property's fault sets need a new group.
func (in *instance) Qualify(p invariants.Property, o *check.Outcome) {
	for _, set := range o.BreaksWith {
		if in.onlyIfNew[set]&(1<<p) != 0 {
			o.OnlyNewGroup = append(o.OnlyNewGroup, set)
		}
	}
}

// Counterexample is for an established group, if the faults harm one.
func (in *instance) Counterexample(ctx context.Context, set fault.Set, p invariants.Property) (check.SetupTrace, error) {
	in.search.Progress.Tracing = true
	run := trace.Run{Config: in.config}
	run.States = []model.State{in.config.Initial(model.OriginFor(in.onlyNew || in.onlyIfNew[set]&(1<<p) != 0, set), set)}
	run, found, err := in.shortest(ctx, run, 1<<p, 0)
	if err != nil {
		return nil, err
	} else if !found {
		return nil, errors.New("the search for a trace found no violation")
	}
	return run.Violation(p)
}

// shortest continues a run until it breaks one of the properties.
func (in *instance) shortest(ctx context.Context, run trace.Run, goal explore.Set, limit int64) (_ trace.Run, found bool, _ error) {
	choices, found, stats, err := explore.Shortest(ctx, in.scope.Engine(), in.models(*run.End(), model.ForTraces, goal), goal, limit)
	in.search.Count(stats)
	if !found {
		return run, false, err
	}
	if run, found = follow(run, in.model(*run.End(), model.ForTraces, goal).outlines(choices), goal); !found {
		err = errors.New("the reduced model has a run that the plain one lacks")
	}
	return run, found, err
}

// follow takes steps with these outlines on the plain model, so that they end in a violation.
func follow(run trace.Run, outlines []model.Step, goal explore.Set) (trace.Run, bool) {
	if len(outlines) == 0 {
		return run, model.New(run.Config).Broken(run.End())&goal != 0
	}
	for _, longer := range run.Successors() {
		if longer.Steps[len(run.Steps)].Outline() != outlines[0] {
			continue
		}
		if whole, found := follow(longer, outlines[1:], goal); found {
			return whole, true
		}
	}
	return run, false
}

func (in *instance) Works() bool { return in.works(in.config) }

// works takes one run without faults until it is at rest, and reports whether each record has then had its effect once.
func (s Setup) works(config model.Config) bool {
	run := trace.Run{Config: config, States: []model.State{config.Initial(model.Origin{NewGroup: s.onlyNew}, fault.Set{})}}.ToRest()
	return !slices.ContainsFunc(config.Properties(), run.Breaks) && len(run.End().Output.All()) == config.Records
}
