package model

// loose is a set of counters that a state does without. It can then do all that a state with any
// value of them could, so a search of it misses nothing but may find too much.
type loose uint8

const (
	// looseTimeouts: a bad link may time out again and again, unless that unseats a leader.
	looseTimeouts loose = 1 << iota
	// looseRetries: the producer may retry without end, and may give up after any failure.
	looseRetries
)

// afterSequenceError stands in producer.retried while looseRetries leaves that free: giving up
// on this batch would bump the epoch.
const afterSequenceError = 2

func (l loose) has(counter loose) bool { return l&counter != 0 }

// Loosens reports whether KeepViolations would search fewer states than KeepVerdicts.
func (c Config) Loosens(faults FaultSet) bool {
	l := c.loosenable()
	return l.has(looseRetries) || l.has(looseTimeouts) && faults[Partition] > 0
}

func (c *Config) loosenable() loose {
	var l loose
	if !c.refusalsAddCopies() {
		l |= looseTimeouts
	}
	if p := &c.Producer; p.Acks != Acks0 && p.Retries >= 2 && p.Retries <= MaxCountedRetries {
		l |= looseRetries
	}
	return l
}

// refusalsAddCopies reports that each time the ISR shrinks, NOT_ENOUGH_REPLICAS_AFTER_APPEND can
// add a copy of a record. Shrinks must then be counted, or logs would have no end.
func (c *Config) refusalsAddCopies() bool {
	return c.Producer.Acks == AcksAll && !c.Producer.Idempotence && !c.Protocol.MinISRGatesWatermark
}

func (m *Model) countsRetries(s *State) bool {
	return m.config.Producer.Retries <= MaxCountedRetries && !s.loose.has(looseRetries)
}

// loosenRetries makes an outline stop counting retries. It has no timeouts to count.
func (m *Model) loosenRetries(s *State) {
	counted := !s.loose.has(looseRetries)
	if s.loose = m.config.loosenable() & looseRetries; counted && s.loose != 0 {
		for i, n := range s.producer.retried {
			s.producer.retried[i] = min(n, 1)
		}
	}
}

// giveUp fails a record that waits for a retry, as if its last failure had used up its retries.
func (m *Model) giveUp(s *State) {
	for _, r := range s.producer.queue {
		if r == 0 {
			return
		}
		t := m.fork(s)
		m.meet(t, LastRetry)
		if m.fail(t, r); s.producer.retried[r-1] == afterSequenceError {
			m.bumpEpoch(t)
		}
		m.resolveSequences(t)
		m.take(Step{Action: Reply, Record: r})
	}
}
