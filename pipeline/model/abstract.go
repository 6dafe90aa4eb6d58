package model

import (
	"kafkamc/explore"
	"kafkamc/fault"
)

// Whether a transaction can hang, tear, or be read after its abort depends on one transactional id alone. So an
// abstraction has only c1, and stands in for the other instance with anything that it could do to c1: any number of
// rebalances, evictions and errors, and records that never run out. It is far smaller than two instances side by side.

// AbstractProperties are those that hold if they hold in the abstraction.
var AbstractProperties explore.Set = 1<<NoAbortedRead | 1<<Atomic | 1<<NoHangingTransaction

// CanAbstract reports whether the abstraction covers these faults. It does not if instances share an id, a log
// can go back, or the client commits by itself too.
func (c *Config) CanAbstract(faults fault.Set) bool {
	return c.Transactional() && c.IDs != PerPartition && !c.AutoCommit &&
		faults[fault.LoseInput]+faults[fault.LoseOutput]+faults[fault.LoseOffsets]+faults[fault.LoseState] == 0
}

// Abstract is the first state of the abstraction. Every later state knows that it belongs to it.
func (c *Config) Abstract(faults fault.Set) State {
	s := c.Initial(Origin{}, faults)
	s.abstract = true
	s.replenish()
	return s
}

// replenish follows each step of the abstraction.
func (s *State) replenish() {
	for _, action := range [...]Action{Rebalance, Throw, Stall} {
		s.budget[Step{Action: action}.budgetIndex()] = 1
	}
	app := &s.Apps[0]
	for p := range s.Input.Partitions.All {
		if s.Group.Committed[p] = FirstOffset; app.Phase == Polling {
			app.Consumer.Position[p] = min(app.Consumer.Position[p], FirstOffset)
		}
	}
}

// stranded reports an open transaction that the coordinator will not end. Every hanging one is stranded.
func (m *Model) stranded(s *State) bool {
	for id := range m.UsedIDs() {
		for _, log := range [...]Log{OutputLog, OffsetsLog} {
			t := &s.Transactions[id]
			if s.Producers(log)[id].Open && !t.Logs.Has(log) || t.preparing() && t.Logs.Has(log) && m.refusesMarker(s, id, log) {
				return true
			}
		}
	}
	return false
}
