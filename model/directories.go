package model

// This file holds what follows from a new disk. A partition names the directory of each replica,
// and a broker that finds its replica in another one reports that (KIP-858).

// assignDirectories is ReplicationControlManager.handleAssignReplicasToDirs. It elects nobody: the
// change is judged by the directories from before it and, up to 4.2, as if ELR were off.
func (m *Model) assignDirectories(s *State) {
	for b := range s.controller.Unassigned.All {
		if !s.Replica(b).up {
			continue
		}
		t := m.fork(s)
		t.controller.Unassigned &^= b.set()
		if !m.config.Protocol.AssignmentKeepsELR {
			t.controller.ELR = 0
		}
		m.outdateProposal(t)
		m.take(Step{Action: AssignDirectory, Broker: b})
	}
}

// assignmentIsSilent reports that the assignment of b, which is registering, would change nothing
// else. A trace then reads better without a step for it.
func (m *Model) assignmentIsSilent(s *State, b BrokerID) bool {
	c := &s.controller
	return (m.config.Protocol.AssignmentKeepsELR || c.ELR&^b.set() == 0) && !s.awaitsAnswer()
}
