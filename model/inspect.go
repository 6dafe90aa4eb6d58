package model

// This file lets a trace explain a state. The search uses none of it.

// Held reports that a leader has taken the request for r, and answers only when its high watermark passes offset.
func (s *State) Held(r Record) (leader BrokerID, offset Offset, held bool) {
	q := s.producer.request(r)
	return q.to, q.offset, q.status == waiting
}

// Queued reports that the request for r has reached a broker, which reads it only after an earlier one is answered.
func (s *State) Queued(r Record) (to BrokerID, queued bool) {
	q := s.producer.request(r)
	return q.to, q.status == onItsWay && !s.producer.readable(q)
}

// InFlight is the records whose requests the producer has yet to see the end of.
func (s *State) InFlight() RecordSet { return s.producer.requested() }

// Awaited is the followers for which the high watermark of the leader b waits before it passes offset.
func (c *Config) Awaited(s *State, b BrokerID, offset Offset) (followers BrokerSet) {
	r, k := s.Replica(b), kafka{config: *c}
	for f := range (k.maximalISR(r) &^ b.set()).All {
		if r.reported[f] <= offset+1 {
			followers |= f.set()
		}
	}
	return followers
}

// MinISROf is the min.insync.replicas that the leader b applies.
func (c *Config) MinISROf(s *State, b BrokerID) int {
	r := s.Replica(b)
	return c.effectiveMinISR(c.MinISRs()[r.version], (s.Brokers() &^ r.outside).Len())
}

// Sequences is the sequence number of the batch that a step from s rejects as out of order, and the one that was due.
func (s *State) Sequences(reject Step) (got, due int) {
	incoming := s.producer.request(reject.Record).batch
	if reject.Late {
		incoming = s.orphans[reject.variant].batch
	}
	r := s.Replica(reject.Broker)
	if last := s.lastOfProducer(r, incoming); last >= 0 && r.log[last].session() == incoming.session() {
		due = int(r.log[last].sequence()) + 1
	}
	return int(incoming.sequence()), due
}

// Cuts yields the zones between which nothing passes. other is zero if zone is cut off from everything.
func (s *State) Cuts(yield func(zone, other Zone) bool) {
	for _, c := range s.cuts[:s.nCuts] {
		if !yield(c.zone, c.other) {
			return
		}
	}
}

// Unreliable reports that the broker is in a partition, so that its links may still time out.
func (r *Replica) Unreliable() bool { return r.flakyUntil != 0 || r.timeouts != [MaxRF + 1]uint8{} }
