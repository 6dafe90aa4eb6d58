package model

import (
	"math/rand/v2"
	"testing"
)

// One event may strike several brokers. That must be what the same faults give one after the other.
func TestStrikesCompose(t *testing.T) {
	forScenarios(t, 60, []size{{3, 2, 2}}, func(t *testing.T, c scenario, random *rand.Rand) {
		t.Helper()
		kind := oneOf(random, Crash, Partition, PowerLoss, DiskLoss, TornRoll, Restart)
		f, m := &faults[kind], c.model(NoReduction)
		walk(m, initial(m), random, func(s *State) {
			together, inTurn := *s, *s
			for b := range (s.Brokers() &^ BrokerID(3).set()).All {
				ways := f.ways(&m.kafka, &together, Step{Action: f.action, Broker: b}, nil)
				if !s.Replica(b).up || len(ways) == 0 {
					continue
				}
				step := f.strike(&m.kafka, &together, oneOf(random, ways...))
				inTurn.budget[kind]++
				inTurn, _, _ = m.Successor(&inTurn, func(taken Step) bool { return taken == step })
			}
			if together != inTurn {
				t.Fatalf("%s on two brokers gives\n%+v\nand in turn\n%+v", kind, together, inTurn)
			}
		})
	})
}
