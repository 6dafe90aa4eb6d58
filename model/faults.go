package model

// injectFaults tries each kind of fault that the budget has left.
func (m *Model) injectFaults(s *State) {
	if s.budget[Expire] > 0 {
		m.expire(s)
	}
	if s.budget[ProducerRestart] > 0 {
		m.restartProducer(s)
	}
	for b := range s.Brokers().All {
		if s.budget[Drop] > 0 {
			m.dropConnection(s, b)
		}
		// A fault on a broker that is down does no more than the same fault just before it stopped.
		if s.Replica(b).up {
			m.injectBrokerFaults(s, b)
		}
	}
}

func (m *Model) injectBrokerFaults(s *State, b BrokerID) {
	c, r := &s.controller, s.Replica(b)
	if s.budget[Rebalance] > 0 && !c.unelectable().Has(b) && c.ISR.Has(b) && c.Leader != b && c.Leader != 0 {
		m.commit(m.strike(s, Rebalance), b, c.ISR, c.ELR, true)
		m.take(Step{Action: MoveLeader, Broker: b, Elected: b, Election: FromISR})
	}
	if s.budget[Restart] > 0 && !(c.Fenced | c.Stopping).Has(b) {
		m.shutDown(s, b)
	}
	if s.budget[Crash] > 0 {
		m.crash(s, Step{Action: Kill, Broker: b, Offset: r.end})
	}
	if m.mayDieSyncing(s) {
		m.killWhileSyncing(s, b)
	}
	if s.budget[Partition] > 0 {
		m.isolate(s, b)
	}
	if s.budget[PowerLoss] > 0 {
		// Recovery stops at the first damaged batch, so what is lost is a suffix.
		for end := r.synced; end <= r.end; end++ {
			m.crash(s, Step{Action: CutPower, Broker: b, Offset: end})
		}
	}
	if s.budget[DiskLoss] > 0 {
		t := m.branch(s)
		t.Replica(b).newDisk = m.config.Protocol.DirectoryAssignment
		m.crash(t, Step{Action: WipeDisk, Broker: b})
	}
	if s.budget[TornRoll] > 0 {
		m.tearRoll(s, b)
	}
}

// shutDown is ReplicationControlManager.handleBrokerInControlledShutdown, which waits for no follower.
func (m *Model) shutDown(s *State, b BrokerID) {
	t := m.branch(s)
	t.budget[Restart]--
	t.controller.Stopping |= b.set()
	if m.config.Protocol.ShutdownStopsFetching {
		t.Replica(b).unfollowed = s.firstUnfollowed(b)
		t.overflowed = s.controller.LeaderEpoch == maxEpoch
	}
	m.remove(t, b, 0, Step{Action: Shutdown, Broker: b})
}

// tearRoll cuts the power after the log has rolled at some offset, and before the old segment is
// synced. That loses its end, the new one keeps any part of what followed, and LogLoader.recoverLog
// does not check that the two adjoin.
func (m *Model) tearRoll(s *State, b BrokerID) {
	r := s.Replica(b)
	for from := r.synced; from < r.end; from++ {
		for roll := from + 1; roll <= r.end && !r.Hole(from); roll++ {
			t := m.branch(s)
			t.torn = true
			for o := from; o < roll; o++ {
				t.Replica(b).log[o] = hole.inEpoch(r.log[o].epoch())
			}
			for end := roll; end <= r.end; end++ {
				m.crashAt(t, end, Step{Action: TearRoll, Broker: b, Offset: from, Count: uint8(roll - from), variant: uint8(end)})
			}
		}
	}
}

// strike forks s with one fault spent.
func (m *Model) strike(s *State, kind Fault) *State {
	t := m.fork(s)
	t.budget[kind]--
	return t
}

// crash is crashAt the step's offset.
func (m *Model) crash(s *State, step Step) { m.crashAt(s, step.Offset, step) }

// crashAt ends the process of the step's broker and leaves its log up to end. The high watermark
// is checkpointed only every few seconds, so a lower one may be what the restart reads.
func (m *Model) crashAt(s *State, end Offset, step Step) {
	b := step.Broker
	kind, _ := step.Action.Fault()
	r := s.Replica(b)
	newest := min(r.highWatermark, end)
	if m.shortcuts.highestWatermark {
		step.Checkpoint = newest
	} else if end > 0 && r.log[0].record() == EarlierBatch && !r.Hole(0) {
		step.Checkpoint = min(newest, 1)
	}
	for ; step.Checkpoint <= newest; step.Checkpoint++ {
		t := m.strike(s, kind)
		m.exit(t, b)
		t.Replica(b).cut(end)
		t.Replica(b).highWatermark = step.Checkpoint
		m.take(step)
	}
}

// stop ends a controlled shutdown: LogManager.shutdown syncs the log and writes the marker.
func (m *Model) stop(s *State, b BrokerID) {
	t := m.fork(s)
	m.exit(t, b)
	r := t.Replica(b)
	r.synced, r.stoppedCleanly = r.end, true
	t.controller.Stopping &^= b.set()
	t.controller.Fenced |= b.set()
	m.take(Step{Action: Stop, Broker: b})
}

// exit forgets what b held in memory. A proposal that the controller would still accept could
// as well have been accepted just before.
func (m *Model) exit(s *State, b BrokerID) {
	m.closeSockets(s, b)
	r := s.Replica(b)
	r.resign()
	r.dropUpdates(r.nInbox)
	r.up, r.starting, r.snapshots, r.loadedFrom, r.unfollowed = false, false, 0, 0, 0
}

// isolate lets each of b's links time out once more.
func (m *Model) isolate(s *State, b BrokerID) {
	t := m.strike(s, Partition)
	r := t.Replica(b)
	r.timeouts[0]++
	for other := range (s.Brokers() &^ b.set()).All {
		if r.timeouts[other] == 0 || !s.loose.has(looseTimeouts) {
			r.timeouts[other]++
		}
	}
	if m.options.Reduction != NoReduction {
		t.justIsolated = b
	}
	if m.options.Reduction >= KeepVerdicts {
		m.isolated = *t
		m.firstTimeouts(&m.isolated)
		return
	}
	m.take(Step{Action: Isolate, Broker: b})
}

// dropConnection fails the producer's requests to b. Those that b has not read may reach it at
// any later time, or never. Only with acks=0 does "never" need saying: there a record counts as
// lost once nothing is on its way.
func (m *Model) dropConnection(s *State, b BrokerID) {
	p := &s.producer
	if p.connection(b).n == 0 || p.broken(b) {
		return
	}
	unread := p.unread(b)
	survivors := unread
	if m.config.Producer.Acks == Acks0 {
		survivors = 0
	}
	for ; survivors <= unread; survivors++ {
		t := m.strike(s, Drop)
		t.abandon(b, survivors)
		m.take(Step{Action: DropConnection, Broker: b, Count: survivors, Unanswered: m.disconnect(t, b)})
	}
}

// expire is Sender.failExpiredBatches for the oldest open batch, even if it is in flight.
func (m *Model) expire(s *State) {
	if s.producer.open() == 0 {
		return
	}
	t := m.strike(s, Expire)
	p := &t.producer
	r := p.open().first()
	if m.config.Producer.Idempotence && p.retried[r-1] > 0 {
		p.unresolved = max(p.unresolved, p.batches[r-1].sequence()+1)
	}
	m.meet(t, Expiry)
	p.finish(r, &p.failed)
	m.resolveSequences(t)
	m.take(Step{Action: ExpireBatch, Record: r})
}

// restartProducer starts a new instance, which sends again whatever was not acknowledged. With
// acks=0 that is nothing, but what was still in the old socket may be lost.
func (m *Model) restartProducer(s *State) {
	if s.producer.started == 0 {
		return
	}
	for keep := range 2 {
		if keep == 0 && (m.config.Producer.Acks != Acks0 || s.producer.requested() == 0) {
			continue
		}
		t := m.strike(s, ProducerRestart)
		// Going by record keeps the order of orphans free of brokers' names.
		for _, q := range s.producer.requests {
			if q.stage != noRequest && q.ahead == 0 {
				t.abandon(q.to, uint8(keep)*t.producer.unread(q.to))
			}
		}
		old := &s.producer
		t.producer = producer{leaders: old.leaders, acked: old.acked, session: old.session, newIDs: old.newIDs}
		if m.config.Producer.Idempotence {
			t.newProducerID()
		}
		m.take(Step{Action: RestartProducer, Count: t.nOrphans - s.nOrphans})
	}
}
