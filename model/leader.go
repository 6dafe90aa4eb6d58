package model

// maximalISR is who the high watermark waits for: also a replica whose joining is pending.
func (m *Model) maximalISR(r *Replica) BrokerSet {
	if m.config.Protocol.MaximalISR {
		return r.isr | r.proposed
	}
	return r.isr
}

// advanceWatermark is Partition.maybeIncrementLeaderHW. Kafka also waits for caught-up replicas
// outside the ISR, which only delays it.
func (m *Model) advanceWatermark(s *State, b BrokerID) {
	r := s.Replica(b)
	if m.gated(r) || s.outline != exact {
		return
	}
	lowest := r.end + 1
	for f := range (m.maximalISR(r) &^ b.set()).All {
		lowest = min(lowest, r.reported[f])
	}
	if lowest > r.highWatermark+1 {
		m.moveWatermark(s, b, lowest-1)
	}
}

// gated reports whether the leader's high watermark stands still for want of replicas.
func (m *Model) gated(r *Replica) bool {
	return m.config.Protocol.MinISRGatesWatermark && r.isr.Len() < m.config.MinISR
}

func (m *Model) moveWatermark(s *State, b BrokerID, to Offset) {
	r := s.Replica(b)
	r.highWatermark = to
	s.exposed |= r.RecordsBelow(to)
	m.completeWaiting(s, b)
}

// recordFetch is Partition.updateFollowerFetchState. The position of a replica outside the ISR
// matters only in the fetch that starts its joining, so it is not kept.
func (m *Model) recordFetch(s *State, leader, follower BrokerID) {
	if r := s.Replica(leader); (r.isr | r.proposed).Has(follower) {
		r.reported[follower] = s.Replica(follower).end + 1
		m.advanceWatermark(s, leader)
	}
}

// mayJoin is Partition.isFollowerInSync and isReplicaIsrEligible.
func (m *Model) mayJoin(s *State, leader, follower BrokerID) bool {
	r, end, c := s.Replica(leader), s.Replica(follower).end, &s.controller
	switch p := &m.config.Protocol; {
	case s.outline != exact || r.isr.Has(follower) || !m.mayPropose(r) || end < r.highWatermark:
		return false
	case p.RefuseFenced && (c.Fenced | c.Stopping | r.stillFenced()).Has(follower):
		return false
	default:
		return !p.JoinAtEpochStart || end >= r.epochStart
	}
}

// mayPropose allows one proposal at a time. With metadata in its inbox the leader's partition
// epoch is stale: a write to ZooKeeper then fails at once, and a proposal is doomed.
func (m *Model) mayPropose(r *Replica) bool {
	return r.proposed == 0 && (r.nInbox == 0 || m.config.Protocol.AlterPartition && !m.shortcuts.noDoomedProposals)
}

// shrinkISRs is Partition.maybeShrinkIsr: drop followers that lag, if a fault explains the lag.
func (m *Model) shrinkISRs(s *State) {
	for b := range s.Brokers().All {
		if r := s.Replica(b); r.Leads() && m.mayPropose(r) {
			m.shrinkISR(s, b, s.Brokers())
		}
	}
}

// shrinkISR proposes to drop each set of lagging followers that has one of among in it.
func (m *Model) shrinkISR(s *State, b BrokerID, among BrokerSet) {
	r := s.Replica(b)
	var lagging BrokerSet
	for f := range (r.isr &^ b.set()).All {
		if other := s.Replica(f); r.reported[f] != r.end+1 && (!other.up || r.timeouts[f]+other.timeouts[b] > 0) {
			lagging |= f.set()
		}
	}
	for dropped := lagging; dropped != 0; dropped = (dropped - 1) & lagging {
		if dropped&among == 0 || m.fenceDoesTheSame(s, r, dropped) {
			continue
		}
		t := m.fork(s)
		for f := range dropped.All {
			t.timeOutLink(b, f)
		}
		m.propose(t, b, r.isr&^dropped)
		m.take(Step{Action: ProposeShrink, Broker: b, ISR: r.isr &^ dropped})
	}
}

// timeOutLink spends a timeout of the link between two brokers. A dead follower needs none.
func (s *State) timeOutLink(leader, follower BrokerID) {
	switch f := s.Replica(follower); {
	case !f.up || s.loose.has(looseTimeouts):
	case f.timeouts[leader] > 0:
		f.timeouts[leader]--
	default:
		s.Replica(leader).timeouts[follower]--
	}
}

// propose is Partition.submitAlterPartition or, before KIP-497, the leader's own conditional
// write to ZooKeeper.
func (m *Model) propose(s *State, b BrokerID, isr BrokerSet) {
	r := s.Replica(b)
	if m.config.Protocol.AlterPartition {
		r.proposed = isr
		return
	}
	s.controller.ISR = isr
	m.adoptISR(s, b, isr)
}

// adoptISR makes isr the leader's committed ISR, which ends any proposal.
func (m *Model) adoptISR(s *State, b BrokerID, isr BrokerSet) {
	r := s.Replica(b)
	r.isr, r.proposed, r.joinerRestarted = isr, 0, false
	for f := range (s.Brokers() &^ isr).All {
		r.reported[f] = 0
	}
	m.advanceWatermark(s, b)
}
