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

// reconsider takes leaving out of the ISR and unclean out of the ELR, and finds a leader if need be.
// Kafka takes the first candidate in assignment order and never compares logs, so each candidate is
// a successor.
func (k *kafka) reconsider(s *State, leaving BrokerID, unclean BrokerSet, step Step) {
	candidates, election := k.successors(s, leaving, unclean)
	if candidates == 0 {
		k.rebuild(k.fork(s), leaving, unclean, step)
		k.take(step)
	}
	for step.Elected = range candidates.All {
		step.Election = election
		k.rebuild(k.fork(s), leaving, unclean, step)
		k.take(step)
	}
}

// successors are the candidates for leader then. There are none while the leader stays.
func (k *kafka) successors(s *State, leaving BrokerID, unclean BrokerSet) (BrokerSet, Election) {
	isr := s.controller.ISR &^ leaving.set()
	if isr.Has(s.controller.Leader) {
		return 0, NoElection
	}
	return k.candidates(s, isr, k.nextELR(s, isr)&^unclean)
}

// rebuild is PartitionChangeBuilder.build, with the step's choice among the successors.
func (k *kafka) rebuild(s *State, leaving BrokerID, unclean BrokerSet, step Step) {
	c := &s.controller
	isr := c.ISR &^ leaving.set()
	switch elr := k.nextELR(s, isr) &^ unclean; {
	case isr.Has(c.Leader):
		k.commit(s, c.Leader, isr, elr, k.config.Protocol.FenceKeepsEpoch)
	case step.Elected != 0:
		k.elect(s, step.Elected, step.Election, isr, elr)
	case isr == 0 && !k.config.ELR:
		// The last member stays listed, and is elected on its return whatever its log holds.
		k.commit(s, 0, c.ISR, elr, true)
	default:
		k.commit(s, 0, isr, elr, true)
	}
}

// elect is PartitionChangeBuilder.tryElection.
func (k *kafka) elect(s *State, b BrokerID, election Election, isr, elr BrokerSet) {
	switch election {
	case FromISR:
		k.commit(s, b, isr, elr, true)
	case FromELR:
		k.commit(s, b, b.set(), elr&^b.set(), true)
	case LastKnownLeader, Unclean:
		k.commit(s, b, b.set(), 0, true)
	case NoElection:
	}
}

// electIfLeaderless is ReplicationControlManager.maybeBalancePartitionLeaders and
// maybeElectUncleanLeaders.
func (k *kafka) electIfLeaderless(s *State) {
	if candidates, _ := k.waitingCandidates(s); candidates != 0 {
		k.reconsider(s, 0, 0, Step{Action: Elect})
	}
}

// waitingCandidates could lead a partition that has no leader. Only an AssignDirectory leaves any.
func (k *kafka) waitingCandidates(s *State) (BrokerSet, Election) {
	c := &s.controller
	if c.Leader != 0 {
		return 0, NoElection
	}
	return k.candidates(s, c.ISR, c.ELR)
}

// unelectable is the brokers that ReplicationControlManager.LeaderAcceptor refuses.
func (c *Controller) unelectable() BrokerSet { return c.Fenced | c.Stopping | c.Unassigned }

// candidates is PartitionChangeBuilder.electAnyLeader.
func (k *kafka) candidates(s *State, isr, elr BrokerSet) (BrokerSet, Election) {
	c, all := &s.controller, s.Brokers()
	active := all &^ c.unelectable()
	last := c.LastKnownLeader.set() & all
	if k.config.Protocol.LastKnownLeaderUnfenced {
		last &= active
	}
	switch {
	case isr&active != 0:
		return isr & active, FromISR
	case isr == 0 && elr&active != 0:
		return elr & active, FromELR
	case isr|elr == 0 && last != 0:
		return last, LastKnownLeader
	case k.config.UncleanElection:
		return active, Unclean
	default:
		return 0, NoElection
	}
}

// nextELR is PartitionChangeBuilder.maybePopulateTargetElr: who left the ISR while it is under
// min.isr. They have every committed record, since the high watermark stood still.
func (k *kafka) nextELR(s *State, isr BrokerSet) BrokerSet {
	if !k.config.ELR || !s.underMinISR(isr) {
		return 0
	}
	return (s.controller.ELR | s.controller.ISR) &^ isr
}

// commit is PartitionRegistration.merge. Older releases also raise the leader epoch when the ISR
// shrinks, which is what keepsEpoch being false means.
func (k *kafka) commit(s *State, leader BrokerID, isr, elr BrokerSet, keepsEpoch bool) {
	c := &s.controller
	old := *c
	c.Leader, c.ISR, c.ELR = leader, isr, elr
	if leader == old.Leader && (isr == old.ISR || leader == 0) {
		if elr != old.ELR {
			k.outdateProposal(s)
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
	if leader == 0 && k.config.ELR {
		c.LastKnownLeader = cmp.Or(old.LastKnownLeader, old.Leader)
	} else if leader != old.Leader {
		c.LastKnownLeader = 0
	}
}
