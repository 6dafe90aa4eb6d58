package traces

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"kafkamc/fault"
	"kafkamc/invariants"
	"kafkamc/model"
)

// Build runs steps on the unreduced model and describes the run. It fails if a step cannot be
// taken or the last state does not break the property.
func Build(config model.Config, property invariants.Property, steps []model.Step) (*Trace, error) {
	trace, run, err := execute(config, steps)
	if err != nil {
		return nil, err
	}
	violation, broken := property.Check(run.now())
	if !broken {
		return nil, fmt.Errorf("the last step does not break %s", property)
	}
	trace.Records = []string{}
	for _, record := range property.Records(violation) {
		trace.Records = append(trace.Records, recordName(record))
	}
	trace.Explain(config, property)
	trace.Conclusion, err = narrate(property.Conclusion(), violationContext{run, violation})
	return trace, err
}

// Describe is Build for a run that need not break anything. Its trace has no conclusion.
func Describe(config model.Config, steps []model.Step) (*Trace, error) {
	trace, _, err := execute(config, steps)
	return trace, err
}

// execute takes the steps on the unreduced model, and describes each.
func execute(config model.Config, steps []model.Step) (*Trace, *execution, error) {
	var faults fault.Set
	for _, step := range steps {
		if kind, ok := step.Spends(); ok {
			faults[kind]++
		}
	}
	m := model.New(config, model.Options{Faults: faults})
	run := &execution{config: config, states: make([]model.State, 1, len(steps)+1)}
	m.Initial(&run.states[0])
	trace := &Trace{Faults: faults, FreshProducer: config.Producer.Fresh, Initial: snapshot(&config, run.now()), Zones: zones(&config.Layout)}
	for i, step := range steps {
		next, _, ok := m.Successor(run.now(), func(s model.Step) bool { return s == step })
		if !ok {
			return nil, nil, fmt.Errorf("step %d (%s) is not possible in the model", i+1, step.Action)
		}
		run.steps, run.states = append(run.steps, step), append(run.states, next)
		described, err := run.describeLast()
		if err != nil {
			return nil, nil, err
		}
		trace.Steps = append(trace.Steps, described)
		if _, old := trace.EpochBehind(i + 1); old && step.Action == model.Send {
			trace.Steps[i].Text = "misled by old metadata, " + described.Text
		}
		trace.Events = max(trace.Events, next.EventsOver(), int(step.Event))
	}
	return trace, run, nil
}

// Verify checks a saved trace: the unreduced model takes its steps with its faults, passes
// through its states, and ends with the property broken. The wording is not compared.
func (t *Trace) Verify(config model.Config, property invariants.Property) error {
	states, err := t.rerun(config)
	if err != nil {
		return err
	}
	for i := range states {
		if _, broken := property.Check(&states[i]); broken {
			return nil
		}
	}
	return fmt.Errorf("its last step does not break %s", property)
}

// rerun returns the states in which the trace may end.
func (t *Trace) rerun(config model.Config) ([]model.State, error) {
	if t.Faults.Total() > fault.Max {
		return nil, fmt.Errorf("it has more than %d faults", fault.Max)
	}
	m := model.New(config, model.Options{Faults: t.Faults})
	// A saved state leaves out detail, so several of the model's may match it.
	states := make([]model.State, 1)
	m.Initial(&states[0])
	if !reflect.DeepEqual(snapshot(&config, &states[0]), t.Initial) {
		return nil, errors.New("it does not start from the healthy cluster of these settings")
	}
	for i, saved := range t.Steps {
		states = matching(&config, m, states, saved)
		if len(states) == 0 {
			return nil, fmt.Errorf("step %d (%s) is not possible with these settings", i+1, saved.Action)
		}
	}
	if unused := states[0].Budget(); unused.Total() > 0 {
		return nil, fmt.Errorf("it claims %s more than its steps have", unused)
	}
	return states, nil
}

func matching(config *model.Config, m *model.Model, states []model.State, saved Step) []model.State {
	var matches []model.State
	for i := range states {
		m.Next(&states[i], func(next *model.State) {
			if step := m.Step(); step.Action == saved.Action && !slices.Contains(matches, *next) &&
				reflect.DeepEqual(arguments(config, step, &states[i], next), saved.Args) &&
				reflect.DeepEqual(snapshot(config, next), saved.State) {
				matches = append(matches, *next)
			}
		})
	}
	return matches
}

// An execution is a run of the model so far: steps[i] leads from states[i] to states[i+1].
type execution struct {
	config model.Config
	steps  []model.Step
	states []model.State
}

func (s *execution) now() *model.State    { return &s.states[len(s.states)-1] }
func (s *execution) before() *model.State { return &s.states[len(s.states)-2] }

func (s *execution) describeLast() (Step, error) {
	last := s.steps[len(s.steps)-1]
	text, err := s.sentence()
	return Step{
		Action: last.Action, Text: text, Args: arguments(&s.config, last, s.before(), s.now()),
		State: snapshot(&s.config, s.now()), Cuts: cuts(&s.config, s.now()),
	}, err
}
