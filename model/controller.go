package model

// answerProposals is ReplicationControlManager.alterPartition. A proposal with a stale leader
// or partition epoch needs no step: the leader stays pending until its inbox arrives.
func (m *Model) answerProposals(s *State) {
	for b := range s.Brokers().All {
		r := s.Replica(b)
		if r.proposed == 0 || r.nInbox > 0 {
			continue
		}
		t := m.fork(s)
		if m.eligible(s, r) {
			m.commit(t, b, r.proposed, m.nextELR(&s.controller, r.proposed), m.config.Protocol.ShrinkKeepsEpoch)
			m.take(Step{Action: AcceptISR, Broker: b, ISR: r.proposed})
		} else {
			m.adoptISR(t, b, r.isr)
			m.take(Step{Action: RefuseISR, Broker: b, ISR: r.proposed, Error: IneligibleReplica})
		}
	}
}

// eligible is ReplicationControlManager.ineligibleReplicasForIsr (KIP-841, KIP-903).
func (m *Model) eligible(s *State, leader *Replica) bool {
	p, c := &m.config.Protocol, &s.controller
	if p.RefuseFenced && leader.proposed&(c.Fenced|c.Stopping) != 0 {
		return false
	}
	return !leader.joinerRestarted
}

// trackBrokers is the life of a broker's lease: fence, register, unfence, or a clean stop.
func (m *Model) trackBrokers(s *State) {
	c := &s.controller
	for b := range s.Brokers().All {
		switch r := s.Replica(b); {
		case c.Fenced.Has(b) && r.up:
			m.unfence(s, b)
		case c.Fenced.Has(b):
			m.register(s, b)
		case c.Stopping.Has(b) && r.up:
			m.stop(s, b)
		case !r.up || r.timeouts[0] > 0:
			m.fence(s, b)
		}
	}
}

// fence is ReplicationControlManager.handleBrokerFenced. A running broker is not told to stop leading.
func (m *Model) fence(s *State, b BrokerID) {
	if s.Replica(b).up && m.options.Reduction != NoReduction && m.bystander(s, b) {
		return
	}
	t := m.branch(s)
	if r := t.Replica(b); r.up && (b == s.controller.Leader || !s.loose.has(looseTimeouts)) {
		r.timeouts[0]--
	}
	t.controller.Fenced |= b.set()
	t.controller.Stopping &^= b.set()
	leaving := b
	if s.controller.Stopping.Has(b) {
		// It has left already. Kafka fences it at any time since, and an election then is an Elect here.
		leaving = 0
	}
	m.remove(t, leaving, 0, Step{Action: Fence, Broker: b})
}

// remove takes leaving, if any, out of the ISR, and unclean out of the ELR. The controller looks only
// at the partitions that list them there.
func (m *Model) remove(s *State, leaving BrokerID, unclean BrokerSet, step Step) {
	if c := &s.controller; c.ISR.Has(leaving) || c.ELR&unclean != 0 {
		m.reconsider(s, leaving, unclean, step)
		return
	}
	m.fork(s)
	m.take(step)
}

// register is a broker's start and ClusterControlManager.registerBroker, which waits for the old
// lease to end. Without the clean shutdown marker the broker leaves the ELR (KIP-966).
func (m *Model) register(s *State, b BrokerID) {
	t := m.branch(s)
	var unclean BrokerSet
	if !t.Replica(b).stoppedCleanly {
		unclean = b.set()
	}
	var leaving BrokerID
	if m.config.Protocol.RegisterRevisitsISR {
		leaving = b
	}
	m.start(t, b)
	step := Step{Action: Register, Broker: b, Unassigned: t.controller.Unassigned.Has(b)}
	if step.Unassigned && m.assignmentIsSilent(t, unclean) {
		t.controller.Unassigned &^= b.set()
		m.remove(t, leaving, unclean, Step{Action: Register, Broker: b})
		t.controller.Unassigned |= b.set()
	}
	m.remove(t, leaving, unclean, step)
}

func (m *Model) start(s *State, b BrokerID) {
	r := s.Replica(b)
	r.up, r.starting, r.stoppedCleanly, r.epoch = true, true, false, s.controller.LeaderEpoch
	r.load()
	if r.newDisk {
		r.newDisk = false
		s.controller.Unassigned |= b.set()
	}
	if !m.config.Protocol.BrokerEpochCheck {
		return
	}
	for leader := range s.Brokers().All {
		if l := s.Replica(leader); (l.proposed &^ l.isr).Has(b) {
			l.joinerRestarted = true
		}
	}
}

// unfence is ReplicationControlManager.handleBrokerUnfenced.
func (m *Model) unfence(s *State, b BrokerID) {
	t := m.branch(s)
	m.admit(t, b)
	m.reconsider(t, 0, 0, Step{Action: Unfence, Broker: b})
}

func (m *Model) admit(s *State, b BrokerID) {
	s.controller.Fenced &^= b.set()
	s.Replica(b).starting = false
	for other := range s.Brokers().All {
		if r := s.Replica(other); r.nInbox > 0 && other != b && m.config.Protocol.OneMetadataLog {
			r.inbox[r.nInbox-1].thenUnfenced |= b.set()
		}
	}
}
