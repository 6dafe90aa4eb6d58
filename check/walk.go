package check

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"kafkamc/fault"
	"kafkamc/internal/driver"
	"kafkamc/internal/settings"
	"kafkamc/invariants"
	"kafkamc/model"
	"kafkamc/traces"
)

// Walked is the reason in the result of a [Walk]: someone chose the run, and nothing was searched.
const Walked Reason = "walked"

// Walk is a run of the unreduced model whose steps someone chooses. It never changes, so goroutines may share it.
type Walk struct {
	driver.Walk[model.State, model.Step]
	// Question has every fault counted, and its properties named.
	Question Question
	Config   model.Config

	asked        Question
	availability Availability
}

// NewWalk starts at the healthy cluster. Any number of faults becomes as many as a state has room for.
func NewWalk(q Question) (Walk, error) {
	if q.Setup != nil {
		return Walk{}, errors.New("the walks of another protocol start at driver.NewWalk")
	}
	asked := q
	for _, kind := range q.Bounds.Any.List() {
		q.Bounds.Faults[kind], q.Bounds.MaxFaults = fault.Max, fault.Max
	}
	if q.Bounds.Any != 0 {
		q.Bounds.Any = 0
		q.Warnings = append(slices.Clip(q.Warnings), fmt.Sprintf("a walk counts its faults, so any number means up to %d in all", fault.Max))
	}
	if err := q.Settings.Validate(); err != nil {
		return Walk{}, err
	}
	if q.Settings.Idempotence { // A walk is one run, so it cannot cover both kinds of producer.
		q.Settings.FreshProducer = cmp.Or(q.Settings.FreshProducer, settings.Established)
	}
	q.Bounds = q.Bounds.For(q.Expires())
	k, err := q.key()
	if err != nil {
		return Walk{}, err
	}
	// A search from the walk may find no violation, and that needs the same warnings as a verdict of Holds.
	r := Result{Resolved: q.Resolved, Bounds: q.Bounds, Availability: availability(k.config), Properties: map[invariants.Property]Outcome{}}
	for _, p := range members(k.properties) {
		r.Properties[p] = Outcome{Verdict: Holds}
	}
	r.warnOfWeakVerdicts()
	r.warnOfLayout(&k.config)
	q.Resolved, q.Properties = r.Resolved, members(k.properties)
	start := driver.NewWalk(stepper{k.config, q.Bounds.Faults}, q.Bounds.faults())
	return Walk{Walk: start, Question: q, Config: k.config, asked: asked, availability: r.Availability}, nil
}

// With starts again, after some changes to the settings.
func (w Walk) With(changes ...settings.Value) (_ Walk, err error) {
	if w.asked.Resolved, err = w.asked.With(changes...); err != nil {
		return Walk{}, err
	}
	return NewWalk(w.asked)
}

// At is another run of the same question.
func (w Walk) At(run driver.Walk[model.State, model.Step]) Walk {
	w.Walk = run
	return w
}

// Take is the walk with one more step, if that is possible now.
func (w Walk) Take(step model.Step) (Walk, bool) {
	run, ok := w.Walk.Take(step)
	return w.At(run), ok
}

// Upto is the walk after its first n steps.
func (w Walk) Upto(n int) Walk { return w.At(w.Walk.Upto(n)) }

// stepper implements driver.Stepper. It makes a model for each call, since goroutines cannot share one.
type stepper struct {
	config model.Config
	faults fault.Set
}

func (s stepper) model() *model.Model { return model.New(s.config, model.Options{Faults: s.faults}) }

func (s stepper) Initial() (state model.State) {
	s.model().Initial(&state)
	return state
}

func (s stepper) Next(state *model.State) (steps []model.Step) {
	m := s.model()
	m.Next(state, func(*model.State) { steps = append(steps, m.Step()) })
	return steps
}

func (s stepper) Take(state *model.State, step model.Step) (model.State, bool) {
	next, _, ok := s.model().Successor(state, func(other model.Step) bool { return other == step })
	return next, ok
}

func (stepper) SetBudget(state *model.State, left fault.Set) { state.SetBudget(left) }

// Broken is the properties of the question that the last state breaks.
func (w Walk) Broken() []invariants.Property {
	return slices.DeleteFunc(slices.Clone(w.Question.Properties), func(p invariants.Property) bool {
		_, broken := p.Check(w.Now())
		return !broken || w.Now().Overflowed()
	})
}

// Result has the run as the trace of each property that is broken now, or else as its Run. It leaves every
// fault set unfinished, and so claims neither that anything holds nor that the faults are minimal.
func (w Walk) Result() (r Result, err error) {
	switch {
	case len(w.Steps) == 0:
		return r, errors.New("it has no steps yet")
	case w.Now().Overflowed():
		return r, errors.New("it has outgrown the model")
	}
	bounds := w.Question.Bounds
	bounds.Faults, bounds.MaxFaults = w.Faults, w.Faults.Total()
	r = Result{
		Resolved: w.Question.Resolved, Model: Revision, Bounds: bounds, Availability: w.availability,
		Properties: map[invariants.Property]Outcome{},
		Incomplete: &Incomplete{Reason: Walked, Finished: []fault.Set{}, Unfinished: bounds.FaultSets()},
	}
	if r.Run, err = traces.Harmless(w.Config, w.Steps); err != nil {
		return Result{}, fmt.Errorf("%w, unless a further fault follows", err)
	}
	if len(w.Broken()) == 0 {
		for _, p := range w.Question.Properties {
			r.Properties[p] = Outcome{Verdict: Unknown}
		}
		return r, nil
	}
	r.Run = nil
	for _, p := range w.Broken() {
		trace, err := traces.Build(w.Config, p, w.Steps)
		if err != nil {
			return Result{}, err
		}
		trace.ShorterMayExist = true
		outcome := Outcome{Verdict: Violated, BreaksWith: []fault.Set{w.Faults}, Trace: trace}
		if bounds.Timing == model.AnyTiming {
			outcome.StallUnknown = outcome.BreaksWith
		}
		r.Properties[p] = outcome
	}
	err = r.addNeeds(map[timedTrace]*traces.Trace{})
	return r, err
}
