// Package trace holds a run of a pipeline as data, with its sentences and its cause, and lays it out for drawing.
package trace

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"kafkamc/fault"
	"kafkamc/invariants"
	"kafkamc/pipeline/model"
)

// Trace is a run. Its JSON form is what a saved result has.
type Trace struct {
	Faults fault.Set `json:"faults"`
	// NewGroup: the group has committed nothing when the run starts.
	NewGroup bool   `json:"new_group,omitempty"`
	Initial  State  `json:"initial"`
	Steps    []Step `json:"steps"`
	// Conclusion says what went wrong, and Records to which records.
	Conclusion string   `json:"conclusion"`
	Records    []string `json:"records,omitempty"`
	// Cause is about the step with the number CauseStep, counted from 1.
	Cause     string   `json:"cause,omitempty"`
	CauseStep int      `json:"cause_step,omitempty"`
	Needs     []string `json:"needs,omitempty"`
	// Harmless marks a run that breaks nothing, and ShorterMayExist one that someone chose.
	Harmless        bool `json:"harmless,omitempty"`
	ShorterMayExist bool `json:"shorter_may_exist,omitempty"`

	// Run is the same in the model's terms, and Property what it breaks unless it is Harmless.
	Run      Run                 `json:"-"`
	Property invariants.Property `json:"-"`
}

// Step is one step of a Trace.
type Step struct {
	Action string `json:"action"`
	// Method is the one in Kafka's source that the step stands for.
	Method string `json:"method,omitempty"`
	Text   string `json:"text"`
	Args   Args   `json:"args"`
	State  State  `json:"state"`
}

// Run is steps of the model. Steps[i] leads from States[i] to States[i+1].
type Run struct {
	Config model.Config
	Steps  []model.Step
	States []model.State
}

// Start is the run without steps. Any fault may follow.
func Start(config model.Config, origin model.Origin) Run {
	var plenty fault.Set
	for kind := range plenty {
		plenty[kind] = fault.Max
	}
	return Run{Config: config, States: []model.State{config.Initial(origin, plenty)}}
}

// End is the last state.
func (r Run) End() *model.State { return &r.States[len(r.Steps)] }

// Successors lists the run with each further step.
func (r Run) Successors() (longer []Run) {
	model.New(r.Config).Next(r.End(), func(step model.Step, next *model.State) {
		longer = append(longer, Run{r.Config, append(slices.Clip(r.Steps), step), append(slices.Clip(r.States), *next)})
	})
	return longer
}

// ToRest goes on with the first possible step until the pipeline is at rest. That step is never a fault.
func (r Run) ToRest() Run {
	for m := model.New(r.Config); !m.AtRest(r.End()); {
		r = r.Successors()[0]
	}
	return r
}

// Breaks reports whether the last state breaks the property.
func (r Run) Breaks(p invariants.Property) bool {
	return model.New(r.Config).Broken(r.End())&(1<<p) != 0
}

// Last describes the last step.
func (r Run) Last() Step { return r.describe(len(r.Steps)) }

func (r Run) describe(number int) Step {
	step := r.Steps[number-1]
	return Step{step.Action.String(), step.Action.Method(), r.at(number).sentence(), r.arguments(step), r.Snapshot(number)}
}

// Harmless is the trace of a run that is not about a violation.
func (r Run) Harmless() *Trace {
	t := &Trace{
		NewGroup: r.States[0].Group.Committed == model.Offsets{}, Initial: r.Snapshot(0), Steps: []Step{},
		Conclusion: "This run breaks no property.", Harmless: true, Run: r,
	}
	for i, step := range r.Steps {
		t.Steps = append(t.Steps, r.describe(i+1))
		if kind, spends := step.Spends(); spends {
			t.Faults[kind]++
		}
	}
	return t
}

// Violation is the trace of a run whose last state breaks the property.
func (r Run) Violation(p invariants.Property) (*Trace, error) {
	if !r.Breaks(p) {
		return nil, fmt.Errorf("the trace does not break %s", p)
	}
	t, h := r.Harmless(), r.harm(p)
	t.Harmless, t.Property, t.Conclusion, t.Records, t.Needs = false, p, h.conclusion(), names(h.records), r.needs()
	t.CauseStep, t.Cause = h.cause()
	return t, nil
}

// Restore takes the steps of a saved trace on the model, and refuses one that it does not have.
func Restore(config model.Config, saved *Trace) (Run, error) {
	r := Start(config, model.Origin{NewGroup: saved.NewGroup, Empty: len(slices.Concat(saved.Initial.Input...)) == 0})
	if !sameJSON(r.Snapshot(0), saved.Initial) {
		return r, errors.New("the trace does not start as the model does")
	}
	for i, want := range saved.Steps {
		successors := r.Successors()
		choice := slices.IndexFunc(successors, func(longer Run) bool {
			got := longer.Last()
			return got.Action == want.Action && sameJSON(got.Args, want.Args) && sameJSON(got.State, want.State)
		})
		if choice < 0 {
			return r, fmt.Errorf("step %d (%s) is not possible in the model, or does not lead to its state", i+1, want.Action)
		}
		r = successors[choice]
	}
	if faults := r.Harmless().Faults; faults != saved.Faults {
		return r, fmt.Errorf("the steps have %s, and not %s", faults, saved.Faults)
	}
	return r, nil
}

func sameJSON[T any](a, b T) bool {
	x, _ := json.Marshal(a) // Both are plain data.
	y, _ := json.Marshal(b)
	return slices.Equal(x, y)
}

// FaultSet is the faults of the run.
func (t *Trace) FaultSet() fault.Set { return t.Faults }

// Len is the number of steps.
func (t *Trace) Len() int { return len(t.Steps) }
