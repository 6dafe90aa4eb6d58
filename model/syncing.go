package model

// This file holds the one gap in flush.messages=1. UnifiedLog.append writes a batch and then
// syncs it, and a kill in between leaves it in the page cache. Recovery keeps it without a sync,
// and so does the duplicate check, so it can be reported and acknowledged as if it were on disk.

// mayDieSyncing reports whether the gap can matter: only a later power loss shows it.
func (m *Model) mayDieSyncing(s *State) bool {
	return m.config.Fsync && s.budget[Crash] > 0 && s.mayLoseUnsynced()
}

func (s *State) mayLoseUnsynced() bool { return s.budget[PowerLoss]|s.budget[TornRoll] != 0 }

// killWhileSyncing kills b between each write that it could make now and the sync.
func (m *Model) killWhileSyncing(s *State, b BrokerID) {
	for record := range s.producer.requested().All {
		if q := s.producer.request(record); q.to == b && s.producer.readable(q) {
			m.killWhileAppending(s, q.batch, Step{Broker: b})
		}
	}
	for i, o := range s.orphans[:s.nOrphans] {
		if o.to == b && !o.behind {
			m.killWhileAppending(s, o.batch, Step{Broker: b, Late: true, variant: uint8(i)})
		}
	}
	f := s.Replica(b)
	for leader := range s.Brokers().All {
		l := s.Replica(leader)
		for end := l.end; end > f.end && m.serves(s, leader, b); end-- {
			if l.Hole(end - 1) {
				continue
			}
			t := m.branch(m.following(s, leader, b))
			m.recordFetch(t, leader, b)
			m.killAfterWriting(t, l.log[f.end:end], Step{Broker: b, Peer: leader})
		}
	}
}

func (m *Model) killWhileAppending(s *State, incoming batch, step Step) {
	r := s.Replica(step.Broker)
	if m.validate(s, step.Broker, incoming).Action == Append && r.end < maxLog {
		step.Record = incoming.record()
		m.killAfterWriting(m.branch(s), []batch{incoming.inEpoch(r.epoch)}, step)
	}
}

func (m *Model) killAfterWriting(s *State, batches []batch, step Step) {
	r := s.Replica(step.Broker)
	r.end += Offset(copy(r.log[r.end:], batches))
	step.Action, step.Offset, step.Count = Kill, r.end, uint8(len(batches))
	m.crash(s, step)
}
