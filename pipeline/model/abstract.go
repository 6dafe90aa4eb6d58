package model

import (
	"kafkamc/explore"
	"kafkamc/fault"
)

// Whether a transaction can hang, tear, or be read after its abort depends on one transactional id alone. So an
// abstraction has only c1, and stands in for the other instance with anything that it could do to c1: any number of
// rebalances, evictions and errors, and records that never run out. It is far smaller than two instances side by side.

// Abstracted are the properties that hold with these faults if they hold in the abstraction. There are none if instances
// share an id, if the client commits by itself too, or if the output or the state log can go back. The input and the
// offsets only decide which records a transaction has and whether its offsets are taken, and so cannot show an aborted one.
func (c *Config) Abstracted(faults fault.Set) explore.Set {
	switch {
	case !c.Transactional() || c.IDs == PerPartition || c.AutoCommit || faults[fault.LoseOutput]+faults[fault.LoseState] > 0:
		return 0
	case faults[fault.LoseInput]+faults[fault.LoseOffsets] == 0:
		return 1<<NoAbortedRead | 1<<Atomic | 1<<NoHangingTransaction
	case c.External:
		return 0
	}
	return 1 << NoAbortedRead
}

// Abstract is the first state of the abstraction. Every later state knows that it belongs to it.
func (c *Config) Abstract(faults fault.Set) State {
	lenient := faults[fault.LoseOffsets] > 0
	faults[fault.LoseInput], faults[fault.LoseOffsets] = 0, 0
	s := c.Initial(Origin{}, faults)
	s.abstract, s.lenient = true, lenient
	s.replenish()
	return s
}

// takeAnyOffsets stands for a group that has gone back. It may have forgotten the reason to refuse some offsets.
func (m *Model) takeAnyOffsets() {
	if r := m.request(m.now, 0); m.now.lenient && r.Action == SendOffsets {
		s := m.begin()
		m.sent(s, r)
		m.receive(s, r, NoError)
		m.emit(Step{Action: r.Action, Request: r})
	}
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
			if s.Producers(log)[id].Open && !t.Logs.Has(log) || t.Preparing() && t.Logs.Has(log) && m.refusesMarker(s, id, log) {
				return true
			}
		}
	}
	return false
}
