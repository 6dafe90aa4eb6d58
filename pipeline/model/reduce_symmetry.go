package model

// symmetry renames the instances so that c1 owns the first partition, and random ids so that each instance has its first.
func (m *Model) symmetry(s *State) {
	if s.Group.Owners[0] != 0 {
		s.swapInstances(m.Partitions)
		if m.IDs != PerPartition {
			s.swapIDs(0, 1)
			s.swapIDs(Instances, Instances+1)
		}
	}
	for c := range ID(Instances) {
		if p := &s.Apps[c].Producer; p.Second {
			p.Second = false
			s.swapIDs(c, c+Instances)
		}
	}
}

func swap[T any](list []T, a, b int) { list[a], list[b] = list[b], list[a] }

func (s *State) swapInstances(partitions int) {
	swap(s.Apps[:], 0, 1)
	groups := []*Group{&s.Group, &s.Safe.Group}
	if !s.AtRisk[OffsetsLog] {
		groups = groups[:1]
	}
	for _, g := range groups {
		swap(g.Members[:], 0, 1)
		for p := range partitions {
			g.Owners[p] = 1 - g.Owners[p]
		}
	}
	for i := range used(s.Held[:]) {
		s.Held[i].From = 1 - s.Held[i].From
	}
}

func (s *State) swapIDs(a, b ID) {
	rename := func(id *ID, inUse bool) {
		if inUse && (*id == a || *id == b) {
			*id = a + b - *id
		}
	}
	for _, l := range [...]*Logs{&s.Logs, &s.Safe} {
		swap(l.Transactions[:], int(a), int(b))
		swap(l.Output.Producers[:], int(a), int(b))
		swap(l.Group.Producers[:], int(a), int(b))
		for i, e := range l.Output.All() {
			rename(&l.Output.Entries[i].ID, e.Status == Open)
		}
		for i, p := range l.Group.Pending {
			rename(&l.Group.Pending[i].ID, p != Pending{})
		}
	}
	for i, r := range s.Held {
		rename(&s.Held[i].ID, r.Epoch != NoEpoch)
	}
	for i, attempt := range s.Attempts[1:] {
		rename(&s.Attempts[1+i].ID, attempt.Stage != 0)
	}
}
