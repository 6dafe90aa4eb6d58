package model

// hurry takes at once the coordinator's steps for an id, if no other step can depend on their coming later. Such a
// step is sure to happen, and only enables others. What it makes visible stays visible, so no violation is missed.
func (m *Model) hurry(s *State, id ID) {
	t := &s.Transactions[id]
	if t.Logs == 0 {
		return
	}
	// A held request can change an ongoing transaction. Once its end is logged, only a write that beats its marker can.
	held, contested := s.heldFor(id)
	if held && t.State == Ongoing {
		return
	}
	for c := range Instance(Instances) {
		// A producer that is between transactions waits for the markers anyway.
		if p := &s.Apps[c].Producer; p.Epoch != NoEpoch && m.IDOf(s, c) == id {
			if p.Started || p.Epoch != t.Epoch || t.State == Ongoing {
				return
			}
		}
	}
	if t.State == Ongoing {
		t.fence(s)
	}
	for log := range (t.Logs &^ contested).All {
		// A consumer that does not wait for stable offsets can tell when they are committed.
		if (log == OutputLog || t.State == PrepareAbort || m.StableOffsets) && m.writeMarker(s, id, log) {
			t.Logs &^= only(log)
		}
	}
	t.prepare(t.State)
}
