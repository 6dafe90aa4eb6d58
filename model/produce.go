package model

import "slices"

// handleRequests lets a broker take the next request from any connection, live or abandoned.
func (m *Model) handleRequests(s *State) {
	for r := range s.producer.requested().All {
		switch q := s.producer.request(r); {
		case !s.producer.readable(q):
		case q.merged:
			m.refuseMerged(s, q)
		default:
			t := m.fork(s)
			step := m.produce(t, q.to, q.batch)
			if m.respond(t, step); !m.couldWaitUnread(t, step) {
				m.take(step)
			}
		}
	}
	for i, o := range s.orphans[:s.nOrphans] {
		if !o.behind {
			t := m.fork(s)
			t.removeOrphan(uint8(i))
			step := m.produce(t, o.to, o.batch)
			step.Late, step.variant = true, uint8(i)
			m.take(step)
		}
	}
}

// refuseMerged handles a batch of several records, which matches none in the cache. Where a broker
// would append it, the run in which the records are sent one by one stands for that.
func (m *Model) refuseMerged(s *State, q *request) {
	step := m.validate(s, q.to, q.batch)
	if step.Action == Deduplicate {
		step.Action, step.Offset, step.Error = Reject, 0, OutOfOrderSequenceNumber
		step.Merged = step.Record.Set() | s.producer.queued()
	}
	if step.Action == Reject {
		m.respond(m.fork(s), step)
		m.take(step)
	}
}

// produce is Partition.appendRecordsToLeader. A request carries no leader epoch, so any broker
// that believes it leads appends.
func (m *Model) produce(s *State, b BrokerID, incoming batch) Step {
	step := m.validate(s, b, incoming)
	switch r := s.Replica(b); {
	case step.Action != Append:
	case r.end == maxLog:
		s.overflowed = true
	default:
		m.write(r, incoming.inEpoch(r.epoch))
		m.advanceWatermark(s, b)
	}
	return step
}

// validate decides what b does with a batch: Append, Deduplicate or Reject.
func (m *Model) validate(s *State, b BrokerID, incoming batch) Step {
	r := s.Replica(b)
	step := Step{Action: Append, Broker: b, Record: incoming.record(), Offset: r.end}
	switch {
	case !r.Leads():
		step.Error = NotLeaderOrFollower
	case m.config.Producer.Acks == AcksAll && r.isr.Len() < m.config.MinISR:
		step.Error = NotEnoughReplicas
	case m.config.Producer.Idempotence:
		step.Offset, step.Error = m.checkSequence(s, r, incoming)
	}
	switch {
	case step.Error != NoError:
		step.Action, step.Offset = Reject, 0
		step.Forgotten = step.Error == OutOfOrderSequenceNumber &&
			slices.ContainsFunc(r.log[:r.end], func(b batch) bool { return b.inEpoch(0) == incoming })
	case step.Offset < r.end:
		step.Action = Deduplicate
	}
	return step
}

// checkSequence is UnifiedLog.analyzeAndValidateProducerState. It returns the offset that the
// batch has already or will get. The producer's state is read from the log, as a rebuild would.
func (m *Model) checkSequence(s *State, r *Replica, incoming batch) (Offset, ErrorCode) {
	last := int(r.end) - 1
	for last >= 0 && (r.log[last].isHole() || !s.producer.sameID(r.log[last].session(), incoming.session())) {
		last--
	}
	if last < 0 {
		if incoming.sequence() != 0 && !m.config.Protocol.AnyFirstSequence {
			return 0, UnknownProducerID
		}
		return r.end, NoError
	}
	var expected sequence
	switch stored := r.log[last]; {
	case incoming.session() < stored.session():
		return 0, InvalidProducerEpoch
	case incoming.session() == stored.session():
		if offset, ok := r.cached(incoming); ok {
			return offset, NoError
		}
		expected = stored.sequence() + 1
	}
	if incoming.sequence() != expected {
		return 0, OutOfOrderSequenceNumber
	}
	return r.end, NoError
}

// cached is ProducerStateEntry.findDuplicateBatch. The cache holds five batches, more than a
// session has here, but a snapshot keeps only the last one before it.
func (r *Replica) cached(incoming batch) (Offset, bool) {
	for o := r.end; o > 0; o-- {
		stored := r.log[o-1]
		if stored.session() != incoming.session() || stored.isHole() {
			continue
		}
		if stored.sequence() == incoming.sequence() {
			return o - 1, true
		}
		if o <= r.loadedFrom {
			break
		}
	}
	return 0, false
}

// respond ends KafkaApis.handleProduceRequest for a request on a live connection.
func (m *Model) respond(s *State, handled Step) {
	p := &s.producer
	q := p.request(handled.Record)
	switch acks := m.config.Producer.Acks; {
	case acks == Acks0 && handled.Error != NoError:
		// There is no reply to put an error in, so the broker closes the connection.
		m.disconnect(s, handled.Broker)
	case acks == Acks0:
		p.release(handled.Record)
	case acks == Acks1 || handled.Error != NoError:
		q.stage, q.code = answered, handled.Error
	default:
		q.stage, q.offset = waiting, handled.Offset
		m.completeWaiting(s, handled.Broker)
	}
}

// completeWaiting is DelayedProduce.tryComplete, with Partition.checkEnoughReplicasReachOffset.
func (m *Model) completeWaiting(s *State, b BrokerID) {
	r := s.Replica(b)
	for i := range s.producer.requests {
		q := &s.producer.requests[i]
		if q.to != b || q.stage != waiting || r.Leads() && r.highWatermark <= q.offset {
			continue
		}
		q.stage, q.offset = answered, 0
		if !r.Leads() {
			q.code = NotLeaderOrFollower
		} else if s.outline == exact && m.maximalISR(r).Len() < m.config.MinISR {
			q.code = NotEnoughReplicasAfterAppend
		}
	}
}
