package model

// Consumer is what the client library of one instance believes.
type Consumer struct {
	Assigned Set[Partition]
	// Position is the next offset to return, for the partitions whose committed offset it has fetched.
	Position Offsets
	// Stored is what an automatic commit would send, for the rules that do not send the position.
	Stored Offsets
	// Refused: the group has refused its offsets, so it rejoins before it polls again. For the offsets of a
	// transaction that takes a heartbeat, which the model puts first so that no run goes on for ever.
	Refused bool
}

func (m *Model) consumer(c Instance) {
	inPoll := m.now.Apps[c].Phase == Polling
	if inPoll && (!m.now.Apps[c].Consumer.Refused || m.FailsOnDrop && m.Background) {
		m.poll(c)
	}
	if inPoll || m.Background {
		m.fetchOffsets(c)
		m.resetOutOfRange(c)
		m.join(c)
		m.sync(c)
	}
}

// poll returns any number of the records that have arrived. The position moves before they are handled.
func (m *Model) poll(c Instance) {
	from, input := m.now.Apps[c].Consumer.Position, &m.now.Input
	var last Offsets
	for p := range from.Partitions().All {
		last[p] = max(from[p], input.End(p))
	}
	to := from
	for to[1] = from[1]; to[1] <= last[1]; to[1]++ {
		for to[0] = from[0]; to[0] <= last[0]; to[0]++ {
			if records := input.between(from, to); records != 0 && (!m.OneAtATime || records == only(records.First())) {
				m.deliver(c, records, to)
			}
		}
	}
}

func (m *Model) deliver(c Instance, records Set[Record], to Offsets) {
	s := m.begin()
	consumer := &s.Apps[c].Consumer
	from, idle := consumer.Position, everyPartition
	for r := range records.All {
		idle &^= only(m.PartitionOf(r))
	}
	switch consumer.Position = to; m.rule() {
	case OnTimer:
		consumer.Stored = consumer.Stored.with(to.without(idle))
	case AtNextPoll:
		consumer.Stored = from
	default:
	}
	m.takeBatch(s, c, records, from.without(idle), to.without(idle))
	m.emit(Step{Action: Poll, Instance: c, Records: records, Offsets: to})
}

// fetchOffsets gives a position to each new partition. Nothing checks that the consumer is still a member.
func (m *Model) fetchOffsets(c Instance) {
	app := &m.now.Apps[c]
	wanted := app.Consumer.Assigned &^ app.Consumer.Position.Partitions()
	if wanted == 0 || m.awaitsProducer(app) || wanted&m.unstable(m.now) != 0 {
		return
	}
	s := m.begin()
	var found Offsets
	for p := range wanted.All {
		if found[p] = s.Group.Committed[p]; found[p] != NoOffset {
			continue
		}
		if found[p] = m.resetOffset(s, p); m.CommitsStart && m.ResetToLatest {
			s.Group.commit(s.Group.Members[c].Accepted, found.without(everyPartition&^only(p)))
		}
	}
	s.Apps[c].Consumer.Position = app.Consumer.Position.with(found)
	m.emit(Step{Action: FetchOffsets, Instance: c, Offsets: found})
}

// unstable are the partitions for which OffsetFetch fails retriably. A client then retries the whole request.
func (m *Model) unstable(s *State) Set[Partition] {
	if !m.StableOffsets {
		return 0
	}
	return s.Group.PendingOffsets().Partitions()
}

func (m *Model) resetOffset(s *State, p Partition) Offset {
	if m.ResetToLatest {
		return s.Input.End(p)
	}
	return FirstOffset
}

func (m *Model) resetOutOfRange(c Instance) {
	for p, position := range m.now.Apps[c].Consumer.Position {
		if p := Partition(p); position > m.now.Input.End(p) && !m.WaitsPastEnd {
			s := m.begin()
			step := Step{Action: ResetOffset, Instance: c}
			step.Offsets[p] = m.resetOffset(s, p)
			s.Apps[c].Consumer.Position[p] = step.Offsets[p]
			m.emit(step)
		}
	}
}

// join is the consumer's answer to a rebalance, or to the news that it is no longer a member.
func (m *Model) join(c Instance) {
	member := m.now.Group.Members[c]
	lost := !member.Active || member.Accepted == 0
	if member.Joined || member.Unsynced || !lost && (!m.now.Group.Rebalancing || m.Protocol == Incremental) {
		return
	}
	s, step := m.begin(), Step{Action: Join, Instance: c}
	if lost {
		step.Error = NotInGroup
		s.retireMemberID(c)
	} else if m.CommitsOnRevoke {
		step.Offsets = m.commitAutomatically(s, c)
	}
	if lost || m.Protocol == Eager {
		m.revoke(s, c, everyPartition)
	}
	s.Group.join(c)
	m.emit(step)
}

// sync takes the generation and the partitions that are due. It stands for both rounds of a cooperative rebalance.
func (m *Model) sync(c Instance) {
	member, due := m.now.Group.Members[c], m.now.due(c)
	if !member.Active || member.Joined || !member.Unsynced && (member.Accepted == 0 || due == m.now.Apps[c].Consumer.Assigned) {
		return
	}
	s := m.begin()
	m.emit(Step{Action: Sync, Instance: c, Offsets: m.takeAssignment(s, c)})
}

// takeAssignment returns what the consumer commits before it gives up a partition.
func (m *Model) takeAssignment(s *State, c Instance) (committed Offsets) {
	member, consumer, due := &s.Group.Members[c], &s.Apps[c].Consumer, s.due(c)
	member.Accepted, member.Unsynced, consumer.Refused = everyPartition, false, false
	s.Safe.Group.Members[c].Accepted, s.Safe.Group.Members[c].Unsynced = 0, false
	if revoked := consumer.Assigned &^ due; revoked != 0 {
		// Java's cooperative consumer has committed when it joined, and does not do so again.
		if m.CommitsOnRevoke && (m.rule() != InPoll || m.Protocol != Cooperative) {
			committed = m.commitAutomatically(s, c)
		}
		m.revoke(s, c, revoked)
		if m.Protocol == Incremental {
			m.outdateHeld(s, c, revoked)
		}
	}
	consumer.Assigned = due
	return committed
}

func (m *Model) revoke(s *State, c Instance, partitions Set[Partition]) {
	app := &s.Apps[c]
	consumer := &app.Consumer
	if consumer.Assigned&partitions == 0 {
		return
	}
	consumer.Assigned &^= partitions
	consumer.Position, consumer.Stored = consumer.Position.without(partitions), consumer.Stored.without(partitions)
	switch {
	case app.Phase == Polling && m.IDs == PerPartition:
		app.Producer = Producer{}
	case m.AbortsOnRevoke && (app.Phase == Handling || app.Phase == SendingOffsets):
		app.Producer.Doomed = true
	}
}

// Committable is what an automatic commit of the instance would send now.
func (c *Config) Committable(app *Application) Offsets {
	if c.rule() == InPoll {
		return app.Consumer.Position
	}
	return app.Consumer.Stored
}

// commitAutomatically returns the offsets that have changed in the group.
func (m *Model) commitAutomatically(s *State, c Instance) Offsets {
	return s.commitByItself(c, m.Committable(&s.Apps[c]))
}

func (s *State) commitByItself(c Instance, offsets Offsets) Offsets {
	app, before := &s.Apps[c], s.Group.Committed
	if s.Group.commit(s.Group.Members[c].Accepted, offsets); s.Group.Committed == before {
		return Offsets{}
	}
	if app.Attempt != NoAttempt && s.Group.Committed.with(app.To) == s.Group.Committed {
		s.Group.CommittedBy[app.Attempt] = true
	}
	return offsets
}

// timerCommit is the request that the client's timer would send now, if that changes anything.
func (m *Model) timerCommit(c Instance) Request {
	app, g := &m.now.Apps[c], &m.now.Group
	offsets := m.Committable(app)
	if m.rule() == InPoll && app.Phase != Polling || g.Members[c].Accepted == 0 || g.Committed.with(offsets) == g.Committed {
		return Request{}
	}
	for p := range offsets {
		if m.rule() != InPoll && offsets[p] == g.Committed[p] {
			offsets[p] = NoOffset // These clients send only what has changed.
		}
	}
	return Request{Action: OffsetCommit, From: c, Accepted: g.Members[c].Accepted, Offsets: offsets}
}

func (m *Model) autoCommit(c Instance) {
	if request := m.timerCommit(c); request.Action != 0 {
		m.begin().commitByItself(c, request.Offsets)
		m.emit(Step{Action: AutoCommit, Instance: c, Offsets: request.Offsets})
	}
	if app := &m.now.Apps[c]; m.rule() == AtNextPoll && app.Phase == Polling && app.Consumer.Stored != app.Consumer.Position {
		m.begin().Apps[c].Consumer.Stored = app.Consumer.Position
		m.emit(Step{Action: PollAgain, Instance: c})
	}
}
