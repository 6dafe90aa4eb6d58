package invariants

import (
	"context"

	"kafkamc/explore"
	"kafkamc/model"
)

// Availability is how many brokers can be down while a write is still acknowledged.
type Availability struct {
	// Writable is false when not even a healthy cluster acknowledges a write.
	Writable    bool
	BrokersDown int
	// Error is what the producer gets with one more broker down.
	Error string
}

// noLeader is what a client's metadata request returns when every replica is down.
const noLeader = "LEADER_NOT_AVAILABLE"

// Available takes brokers down one by one, and each time searches for a run that stores and
// acknowledges a write.
func Available(config model.Config) Availability {
	config.Records = 1
	engine := explore.NewEngine(explore.Options{Workers: 1})
	defer engine.Close()
	var a Availability
	for down := 0; down <= config.RF; down++ {
		var faults model.FaultSet
		faults[model.Crash] = uint8(down)
		m := model.New(config, model.Options{Faults: faults})
		o := &outage{Model: m, start: afterCrashes(m, config.RF, down), refusal: noLeader}
		// These few states meet neither a deadline nor a limit on memory.
		found, _, _ := explore.Search(context.Background(), engine, func() explore.Model[model.State] { return o }, written)
		if found != written {
			a.Error = o.refusal
			break
		}
		a.Writable, a.BrokersDown = true, down
	}
	return a
}

// afterCrashes is the cluster once the last brokers have crashed and everyone knows.
func afterCrashes(m *model.Model, rf, down int) model.State {
	var s model.State
	m.Initial(&s)
	for b := model.BrokerID(rf); int(b) > rf-down; b-- {
		for _, want := range []func(model.Step) bool{
			func(step model.Step) bool { return step.Action == model.Kill && step.Broker == b },
			func(step model.Step) bool { return step.Action == model.Fence },
			func(step model.Step) bool { return step.Action == model.LearnISR || step.Action == model.Lead },
		} {
			if next, _, ok := m.Successor(&s, want); ok {
				s = next
			}
		}
	}
	return s
}

// outage is the model from start on, with no broker coming back.
type outage struct {
	*model.Model
	start model.State
	// refusal is the last error met.
	refusal string
}

// written is searched for as if it were a violation.
const written explore.Set = 1

func (o *outage) Initial(s *model.State) { *s = o.start }

func (o *outage) Next(s *model.State, emit func(*model.State)) {
	o.Model.Next(s, func(t *model.State) {
		step := o.Step()
		if step.Error != model.NoError {
			o.refusal = step.Error.String()
		}
		if step.Action != model.Register {
			emit(t)
		}
	})
}

func (o *outage) Broken(s *model.State) explore.Set {
	if s.Acked()&^s.Unconfirmed() != 0 {
		return written
	}
	return 0
}
