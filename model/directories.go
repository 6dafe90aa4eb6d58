package model

// This file holds what follows from a new disk. A partition names the directory of each replica,
// and a broker that finds its replica in another one reports that (KIP-858).

func (k *kafka) assignDirectories(s *State) {
	for b := range s.controller.Unassigned.All {
		if s.Replica(b).up && k.served(s, b) {
			k.assignDirectory(s, b)
		}
	}
}

// assignDirectory is ReplicationControlManager.handleAssignReplicasToDirs. Like any change of a
// partition it may elect a leader, but cleanly, and by the directories from before it: never b. Up
// to 4.2 it is built as if ELR were off, which empties the ELR and leaves the last known leader as it is.
func (k *kafka) assignDirectory(s *State, b BrokerID) {
	c, knowsELR := &s.controller, k.config.Protocol.AssignmentKeepsELR
	take := func(t *State, step Step) {
		if t.controller.Unassigned &^= b.set(); !knowsELR {
			t.controller.ELR, t.controller.LastKnownLeader = 0, c.LastKnownLeader
		}
		k.outdateProposal(t)
		k.take(step)
	}
	candidates, election := k.waitingCandidates(s)
	if candidates == 0 || election == Unclean || election == LastKnownLeader && !knowsELR {
		take(k.fork(s), Step{Action: AssignDirectory, Broker: b})
		return
	}
	for elected := range candidates.All {
		t := k.fork(s)
		step := Step{Action: AssignDirectory, Broker: b, Elected: elected, Election: election}
		k.elect(t, step, k.unchanged(s))
		take(t, step)
	}
}

// assignmentIsSilent reports that the assignment of a broker that is registering would change nothing
// else, once unclean has left the ELR. A trace then reads better without a step for it.
func (k *kafka) assignmentIsSilent(s *State, unclean BrokerSet) bool {
	c := &s.controller
	candidates, _ := k.waitingCandidates(s)
	return (k.config.Protocol.AssignmentKeepsELR || c.ELR&^unclean == 0) && candidates == 0 && !s.awaitsAnswer()
}
