package pipeline

import (
	"context"
	"errors"
	"maps"

	"kafkamc/check"
	"kafkamc/explore"
	"kafkamc/fault"
	"kafkamc/internal/driver"
	"kafkamc/invariants"
	"kafkamc/pipeline/model"
	"kafkamc/pipeline/trace"
)

// A Walk is a run whose steps someone chooses.
type Walk = driver.Walk[model.State, model.Step]

// Walks are the runs of one question. They have a single start, so the group is established unless the settings say that it is new.
type Walks struct {
	Question check.Question
	request  check.Request
	setup    Setup
	stepper
}

// NewWalks applies the defaults of a request.
func NewWalks(request check.Request) (Walks, error) {
	q, err := Protocol.Question(request)
	if err != nil {
		return Walks{}, err
	}
	setup, _ := q.Setup.(Setup) // The protocol has no other.
	return Walks{q, request, setup, stepper{setup.Model(q.Bounds.Records), model.OriginFor(setup.onlyNew, q.Bounds.Faults)}}, nil
}

// With are the walks after some changes to the settings.
func (w Walks) With(changes map[string]string) (Walks, error) {
	all := map[string]string{}
	maps.Copy(all, w.request.Settings)
	maps.Copy(all, changes)
	w.request.Settings = all
	return NewWalks(w.request)
}

// Start is the walk without steps.
func (w Walks) Start() Walk {
	return driver.NewWalk(w.stepper, fault.Bounds{Caps: w.Question.Bounds.Faults, Total: w.Question.Bounds.MaxFaults})
}

// Run is the walk as package trace describes it.
func (w Walks) Run(walk Walk) trace.Run {
	return trace.Run{Config: w.config, Steps: walk.Steps, States: walk.States}
}

// Result has the run as the trace of each property that is broken now, or else as its SetupRun. It claims neither
// that anything holds nor that the faults are minimal.
func (w Walks) Result(walk Walk) (check.Result, error) {
	run, bounds := w.Run(walk), w.Question.Bounds.Narrow(walk.Faults)
	r := check.Result{
		Resolved: w.Question.Resolved, Setup: w.setup, Bounds: bounds, Availability: check.Availability{Writable: w.setup.works(w.config)},
		Properties: map[invariants.Property]check.Outcome{},
		Incomplete: &check.Incomplete{Reason: check.Walked, Finished: []fault.Set{}, Unfinished: bounds.FaultSets()},
	}
	for _, p := range w.Question.Properties {
		if t, err := run.Violation(p); err == nil {
			t.ShorterMayExist = true
			r.Properties[p] = check.Outcome{Verdict: check.Violated, BreaksWith: []fault.Set{walk.Faults}, SetupTrace: t}
		}
	}
	if len(r.Properties) == 0 {
		r.SetupRun = run.Harmless()
		for _, p := range w.Question.Properties {
			r.Properties[p] = check.Outcome{Verdict: check.Unknown}
		}
	}
	switch {
	case len(walk.Steps) == 0:
		return r, errors.New("it has no steps yet")
	case walk.Now().Overflow:
		return r, errors.New("it has outgrown the model")
	}
	return r, nil
}

// Search continues a walk until it breaks one of the properties. It gives up once it has met more than limit states.
func (w Walks) Search(ctx context.Context, walk Walk, properties []invariants.Property, options check.Options, limit int64) (driver.Way[model.State, model.Step], error) {
	r := driver.NewRunner(options)
	defer r.Close()
	in, goal := w.setup.instance(r.NewSearch(driver.Question{}), w.Question.Bounds), explore.Set(0)
	for _, p := range properties {
		goal |= 1 << p
	}
	return walk.Search(in.search, func(start model.State, _ fault.Set) ([]model.Step, bool, error) {
		run, found, err := in.shortest(ctx, trace.Run{Config: w.config, States: []model.State{start}}, goal, limit)
		if err == nil && !found && in.overflowed.Swap(false) {
			err = driver.ErrCapacity
		}
		return run.Steps, found, err
	})
}

// stepper implements driver.Stepper.
type stepper struct {
	config model.Config
	origin model.Origin
}

func (s stepper) Initial() model.State { return s.config.Initial(s.origin, fault.Set{}) }

func (s stepper) SetBudget(state *model.State, left fault.Set) { s.config.SetBudget(state, left) }

func (s stepper) Next(state *model.State) (steps []model.Step) {
	model.New(s.config).Next(state, func(step model.Step, _ *model.State) { steps = append(steps, step) })
	return steps
}

func (s stepper) Take(state *model.State, wanted model.Step) (after model.State, possible bool) {
	model.New(s.config).Next(state, func(step model.Step, next *model.State) {
		if step == wanted {
			after, possible = *next, true
		}
	})
	return after, possible
}
