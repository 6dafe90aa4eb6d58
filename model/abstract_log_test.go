package model

import (
	"math/rand/v2"
	"testing"

	"kafkamc/fault"
)

// overtakenEarly searches the exact model. It reports whether a leader meets a batch ahead of the one before it, in a
// state in which the abstract log with these faults takes arrivesInOrder to be true.
func overtakenEarly(c setup, abstracted fault.Set) (overtaken bool) {
	hazards := New(c.Config, Options{Faults: abstracted, Abstraction: AbstractLog}).hazards()
	m := c.model(KeepTraces)
	sim := simulation{m, []State{initial(m)}}
	sim.spread(func(from, to *State, step Step) bool {
		skips := step.Action == Append && step.Offset == 0 && to.Replica(step.Broker).log[0].sequence() > 0
		abstract := *from
		abstract.hazards = hazards
		overtaken = overtaken || abstract.arrivesInOrder() && (skips || step.Action == Reject && step.Error.ofSequence())
		return !overtaken
	}, func(*State) bool { return false })
	return overtaken
}

func TestBatchesArriveInOrderWhileNoBrokerOrRecordFails(t *testing.T) {
	checked := wantAtLeast(t, 100, "idempotent producers")
	forSetups(t, 450, []size{{1, 2, 0}, {1, 3, 0}}, func(t *testing.T, c setup, random *rand.Rand) {
		t.Helper()
		c.Layout, c.Scenario, c.Producer.Fresh = Layout{}, Scenario{}, random.IntN(4) > 0
		c.faults = oneOf(random, fault.Set{fault.Drop: 5 - uint8(c.Records)}, fault.Set{fault.Drop: 1, fault.Expire: 1}, fault.Set{fault.Drop: 1, fault.ProducerRestart: 1})
		if c.Producer.Idempotence && AbstractLog.Covers(c.Config, c.faults) {
			if checked.Add(1); overtakenEarly(c, c.faults) {
				t.Errorf("with %s a batch overtakes another", c.faults)
			}
		}
	})
}

func TestABatchMayOvertakeOnceTheLeaderMoves(t *testing.T) {
	c := setup{standard(), fault.Set{fault.Rebalance: 1}}
	c.Producer.Fresh = true
	if !overtakenEarly(c, fault.Set{}) || overtakenEarly(c, c.faults) {
		t.Error("a batch must overtake another with a rebalance, and the hazard must allow for that")
	}
}

func TestNoRunHasMoreThanMostExpiries(t *testing.T) {
	reached := wantAtLeast(t, 100, "setups that reach the limit")
	forSetups(t, 300, []size{{1, 2, 1}, {1, 1, 2}}, func(t *testing.T, c setup, _ *rand.Rand) {
		t.Helper()
		most := c.MostExpiries(fault.Bounds{Caps: c.faults}.Kinds())
		if most == 0 || c.Layout != (Layout{}) {
			return
		}
		c.faults[fault.Expire] = most + 1
		m, fewestLeft := c.model(KeepTraces), most+1
		sim := simulation{m, []State{initial(m)}}
		sim.spread(func(_, to *State, step Step) bool {
			if kind, spends := step.Spends(); spends && kind == fault.Expire {
				fewestLeft = min(fewestLeft, to.budget[kind])
			}
			return true
		}, func(*State) bool { return false })
		if reached.Add(int64(min(fewestLeft, 2) % 2)); fewestLeft == 0 {
			t.Errorf("a run has more than %d expiries", most)
		}
	})
}
