package model

import "slices"

// handleRequests lets a broker take the next request from any connection, live or abandoned.
func (k *kafka) handleRequests(s *State) {
	for r := range s.producer.requested().All {
		switch q := s.producer.request(r); {
		case !s.producer.readable(q):
		case q.merged:
			k.refuseMerged(s, q)
		default:
			t := k.fork(s)
			step := k.produce(t, q.to, q.batch)
			k.respond(t, step)
			k.take(step)
		}
	}
	for i, o := range s.orphans[:s.nOrphans] {
		if !o.behind {
			t := k.fork(s)
			t.removeOrphan(uint8(i))
			step := k.produce(t, o.to, o.batch)
			step.Late, step.variant = true, uint8(i)
			k.take(step)
		}
	}
}

// refuseMerged handles a batch of several records, which matches none in the broker's cache. It takes no step if
// the broker would append the batch, since the run that sends the records one by one covers that.
func (k *kafka) refuseMerged(s *State, q *request) {
	step := k.validate(s, q.to, q.batch)
	if step.Action == Deduplicate {
		step.Action, step.Offset, step.Error = Reject, 0, OutOfOrderSequenceNumber
		step.Merged = step.Record.Set() | s.producer.queued()
	}
	if step.Action == Reject {
		k.respond(k.fork(s), step)
		k.take(step)
	}
}

// produce is Partition.appendRecordsToLeader. A request carries no leader epoch, so any broker
// that believes it leads appends.
func (k *kafka) produce(s *State, b BrokerID, incoming batch) Step {
	step := k.validate(s, b, incoming)
	switch r := s.Replica(b); {
	case step.Action == Deduplicate && r.version > 0:
		k.advanceWatermark(s, b) // A lower min.isr has not moved it yet.
	case step.Action != Append:
	case r.end == maxLog:
		s.overflowed = true
	default:
		k.write(r, incoming.inEpoch(r.epoch))
		k.advanceWatermark(s, b)
	}
	return step
}

// validate decides what b does with a batch: Append, Deduplicate or Reject.
func (k *kafka) validate(s *State, b BrokerID, incoming batch) Step {
	r := s.Replica(b)
	step := Step{Action: Append, Broker: b, Record: incoming.record(), Offset: r.end}
	switch {
	case !r.Leads():
		step.Error = NotLeaderOrFollower
	case k.config.Producer.Acks == AcksAll && k.underMinISR(s, r.view, r.isr):
		step.Error = NotEnoughReplicas
	case k.config.Producer.Idempotence:
		step.Offset, step.Error = k.checkSequence(s, r, incoming)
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
func (k *kafka) checkSequence(s *State, r *Replica, incoming batch) (Offset, ErrorCode) {
	last := s.lastOfProducer(r, incoming)
	if last < 0 {
		if incoming.sequence() != 0 && !k.config.Protocol.AnyFirstSequence {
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

// lastOfProducer is the offset of the last batch with the producer id of incoming, or -1.
func (s *State) lastOfProducer(r *Replica, incoming batch) int {
	last := int(r.end) - 1
	for last >= 0 && (r.log[last].isHole() || !s.producer.sameID(r.log[last].session(), incoming.session())) {
		last--
	}
	return last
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
func (k *kafka) respond(s *State, handled Step) {
	p := &s.producer
	q := p.request(handled.Record)
	switch acks := k.config.Producer.Acks; {
	case acks == Acks0 && handled.Error != NoError:
		// There is no reply to put an error in, so the broker closes the connection.
		k.disconnect(s, handled.Broker)
	case acks == Acks0:
		p.release(handled.Record)
	case acks == Acks1 || handled.Error != NoError:
		q.status, q.code = answered, handled.Error
	default:
		q.status, q.offset = waiting, handled.Offset
		k.completeWaiting(s, handled.Broker)
	}
}

// completeWaiting is DelayedProduce.tryComplete, with Partition.checkEnoughReplicasReachOffset.
func (k *kafka) completeWaiting(s *State, b BrokerID) {
	r := s.Replica(b)
	for i := range s.producer.requests {
		q := &s.producer.requests[i]
		if q.to != b || q.status != waiting || r.Leads() && r.highWatermark <= q.offset {
			continue
		}
		q.status, q.offset = answered, 0
		if !r.Leads() {
			q.code = NotLeaderOrFollower
		} else if k.underMinISR(s, r.view, k.maximalISR(r)) {
			q.code = NotEnoughReplicasAfterAppend
		}
	}
}
