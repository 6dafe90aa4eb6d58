package model

// Calm ends the faults that s still allows, so that the cluster can come to rest.
func (s *State) Calm() {
	s.budget = FaultSet{}
	for i := range s.rf {
		s.replicas[i].timeouts = [MaxRF + 1]uint8{}
	}
}

// Adopt writes to out the cluster of s with m's producer, which has sent nothing and knows the leader.
// The configurations must differ in nothing else, and that producer must not be idempotent.
func (m *Model) Adopt(s, out *State) {
	m.kafka.blank(out)
	out.replicas, out.controller, out.plot = s.replicas, s.controller, s.plot
	out.producer.leaders = leaderList(s.controller.Leader)
}
