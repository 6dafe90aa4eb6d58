package model

import "cmp"

// Election is where the controller found a leader.
type Election uint8

// The elections, in the order that PartitionChangeBuilder.electAnyLeader tries them.
const (
	NoElection Election = iota
	FromISR
	FromELR
	LastKnownLeader
	Unclean
)

func (e Election) String() string {
	return [...]string{"", "isr", "elr", "last-known-leader", "unclean"}[e]
}

// reconsider is PartitionChangeBuilder.build: take leaving out of the ISR and unclean out of the
// ELR, then find a leader. Kafka takes the first candidate in assignment order and never compares
// logs, so each candidate is a successor.
func (m *Model) reconsider(s *State, leaving BrokerID, unclean BrokerSet, step Step) {
	c := &s.controller
	isr := c.ISR &^ leaving.set()
	elr := m.nextELR(c, isr) &^ unclean
	if isr.Has(c.Leader) {
		m.commit(m.fork(s), c.Leader, isr, elr, m.config.Protocol.FenceKeepsEpoch)
		m.take(step)
		return
	}
	candidates, election := m.candidates(c, isr, elr)
	if candidates == 0 {
		if isr == 0 && !m.config.ELR {
			// The last member stays listed, and is elected on its return whatever its log holds.
			isr = c.ISR
		}
		m.commit(m.fork(s), 0, isr, elr, true)
		m.take(step)
		return
	}
	for b := range candidates.All {
		m.elect(m.fork(s), b, election, isr, elr)
		step.Elected, step.Election = b, election
		m.take(step)
	}
}

// elect is PartitionChangeBuilder.tryElection.
func (m *Model) elect(s *State, b BrokerID, election Election, isr, elr BrokerSet) {
	switch election {
	case FromISR:
		m.commit(s, b, isr, elr, true)
	case FromELR:
		m.commit(s, b, b.set(), elr&^b.set(), true)
	default:
		m.commit(s, b, b.set(), 0, true)
	}
}

// electIfLeaderless is ReplicationControlManager.maybeBalancePartitionLeaders and
// maybeElectUncleanLeaders.
func (m *Model) electIfLeaderless(s *State) {
	if candidates, _ := m.waitingCandidates(&s.controller); candidates != 0 {
		m.reconsider(s, 0, 0, Step{Action: Elect})
	}
}

// waitingCandidates could lead a partition that has no leader. Only an AssignDirectory leaves any.
func (m *Model) waitingCandidates(c *Controller) (BrokerSet, Election) {
	if c.Leader != 0 {
		return 0, NoElection
	}
	return m.candidates(c, c.ISR, c.ELR)
}

// unelectable is the brokers that ReplicationControlManager.LeaderAcceptor refuses.
func (c *Controller) unelectable() BrokerSet { return c.Fenced | c.Stopping | c.Unassigned }

// candidates is PartitionChangeBuilder.electAnyLeader.
func (m *Model) candidates(c *Controller, isr, elr BrokerSet) (BrokerSet, Election) {
	all := BrokerSet(2<<m.config.RF - 2)
	active := all &^ c.unelectable()
	last := c.LastKnownLeader.set() & all
	if m.config.Protocol.LastKnownLeaderUnfenced {
		last &= active
	}
	switch {
	case isr&active != 0:
		return isr & active, FromISR
	case isr == 0 && elr&active != 0:
		return elr & active, FromELR
	case isr|elr == 0 && last != 0:
		return last, LastKnownLeader
	case m.config.UncleanElection:
		return active, Unclean
	default:
		return 0, NoElection
	}
}

// nextELR is PartitionChangeBuilder.maybePopulateTargetElr: who left the ISR while it is under
// min.isr. They have every committed record, since the high watermark stood still.
func (m *Model) nextELR(c *Controller, isr BrokerSet) BrokerSet {
	if !m.config.ELR || isr.Len() >= m.config.MinISR {
		return 0
	}
	return (c.ELR | c.ISR) &^ isr
}

// commit is PartitionRegistration.merge. Older releases also raise the leader epoch when the ISR
// shrinks, which is what keepsEpoch being false means.
func (m *Model) commit(s *State, leader BrokerID, isr, elr BrokerSet, keepsEpoch bool) {
	c := &s.controller
	old := *c
	c.Leader, c.ISR, c.ELR = leader, isr, elr
	if leader == old.Leader && (isr == old.ISR || leader == 0) {
		if elr != old.ELR {
			m.outdateProposal(s)
		}
		return
	}
	if leader != old.Leader || !keepsEpoch && old.ISR&^isr != 0 {
		if c.LeaderEpoch == maxEpoch {
			s.overflowed = true
			return
		}
		c.LeaderEpoch++
	}
	if old.Leader != leader && old.Leader != 0 {
		s.notify(old.Leader, update{epoch: c.LeaderEpoch, rebalanced: leader != 0 && isr.Has(old.Leader)})
	}
	if leader != 0 {
		s.notify(leader, update{epoch: c.LeaderEpoch, isr: isr})
		s.announce(leader)
	}
	// PartitionChangeBuilder.maybeUpdateLastKnownLeader
	if leader == 0 && m.config.ELR {
		c.LastKnownLeader = cmp.Or(old.LastKnownLeader, old.Leader)
	} else if leader != old.Leader {
		c.LastKnownLeader = 0
	}
}
