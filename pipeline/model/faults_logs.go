package model

// A log that is not replicated safely can lose its tail. All that the brokers derive from it then goes back to an
// earlier point, while the other logs and the clients' memory stay.

// loseTail takes two steps, so that no state needs a history. The first marks the point that the log will go back to.
func (m *Model) loseTail(log Log) {
	step := Step{Action: LoseTail, Log: log}
	if !m.now.may(step) {
		return
	}
	s := m.begin()
	if s.AtRisk[log] = !s.AtRisk[log]; s.AtRisk[log] {
		s.Safe.copy(log, &s.Logs)
		m.emit(Step{Action: FallBehind, Log: log})
		return
	}
	s.copy(log, &s.Safe)
	s.Safe.copy(log, &Logs{})
	if log == OffsetsLog {
		s.findCoordinator(&m.now.Group)
	}
	if s.Logs != m.now.Logs {
		m.inject(step)
	}
}

func (l *Logs) copy(log Log, from *Logs) {
	switch log {
	case OutputLog:
		l.Output = from.Output
	case OffsetsLog:
		l.Group = from.Group
	default:
		l.Transactions = from.Transactions
	}
}

// findCoordinator is the consumers' first contact with a group that has gone back. Those that were joining go on with it.
func (s *State) findCoordinator(before *Group) {
	for c := range Instance(Instances) {
		member := &s.Group.Members[c]
		if member.Joined = false; before.Members[c].Joined {
			member.Unsynced = false
			s.Group.join(c)
		}
		s.refuseHeld(c, everyPartition&^member.Accepted)
		if member.Accepted != 0 {
			s.Apps[c].Consumer.Refused = false
		}
	}
}

// loseInput cuts a partition back to any record. Later records reuse the offsets.
func (m *Model) loseInput() {
	step := Step{Action: LoseTail, Log: InputLog}
	if !m.now.may(step) {
		return
	}
	for r := range m.now.Input.Present.All {
		s, p := m.begin(), m.PartitionOf(r)
		step.Records = s.Input.Of(p) &^ (only(r) - 1)
		if s.Input.Present &^= step.Records; m.LeaderEpochs {
			s.validateOffsets(p)
		}
		m.inject(step)
	}
}

// validateOffsets is SubscriptionState.maybeCompleteValidation. An offset carries its leader epoch wherever it is
// kept, and whoever uses it seeks to the truncation first. So the model moves every offset there at once.
func (s *State) validateOffsets(p Partition) {
	validate := func(all ...*Offsets) {
		for _, offsets := range all {
			offsets[p] = min(offsets[p], s.Input.End(p))
		}
	}
	for c := range s.Apps {
		app := &s.Apps[c]
		validate(&app.From, &app.To, &app.Consumer.Position, &app.Consumer.Stored)
	}
	for _, g := range []*Group{&s.Group, &s.Safe.Group} {
		validate(&g.Committed)
		for i := range g.Pending {
			validate(&g.Pending[i].Offsets)
		}
	}
	for i := range s.Held {
		validate(&s.Held[i].Offsets)
	}
}
