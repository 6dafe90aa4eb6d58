package model

// receiveReplies lets the oldest request of each connection end: by its answer, or by the
// producer noticing that the broker is gone.
func (m *Model) receiveReplies(s *State) {
	for r := range s.producer.requested().All {
		q := s.producer.request(r)
		if q.ahead > 0 {
			continue
		}
		if q.stage == answered {
			t := m.fork(s)
			m.receive(t, r)
			renumbered := t.producer.session != s.producer.session
			m.take(Step{Action: Reply, Record: r, Broker: q.to, Error: q.code, Renumbered: renumbered})
		}
		if q.broken {
			m.take(Step{Action: Disconnect, Broker: q.to, Unanswered: m.disconnect(m.fork(s), q.to)})
		}
	}
}

// receive is Sender.completeBatch.
func (m *Model) receive(s *State, r Record) {
	p := &s.producer
	q := p.release(r)
	switch {
	case q.code == NoError:
		if m.config.Producer.Idempotence {
			p.ackedSequences = max(p.ackedSequences, p.batches[r-1].sequence()+1)
		}
		if p.open().Has(r) {
			p.finish(r, &p.acked)
		}
	case !p.open().Has(r):
		// The batch has expired, and the application has been told.
	case q.code == OutOfOrderSequenceNumber || q.code == UnknownProducerID || q.code == InvalidProducerEpoch:
		m.meet(s, SequenceError)
		m.sequenceError(s, q)
	default:
		m.retry(s, r)
	}
	m.resolveSequences(s)
}

// disconnect is NetworkClient.cancelInFlightRequests: every request on the connection fails,
// oldest first.
func (m *Model) disconnect(s *State, b BrokerID) (unanswered RecordSet) {
	p := &s.producer
	c := p.connection(b)
	for _, r := range c.records[:c.n] {
		p.release(r)
		unanswered |= r.Set()
		if !p.open().Has(r) {
			continue
		}
		if m.meet(s, LostReply); p.batches[r-1].session() != p.session {
			m.meet(s, LostReplyInOldEpoch)
		}
		p.mayMerge = m.retry(s, r) && m.config.Producer.MergesRetries
	}
	m.resolveSequences(s)
	return unanswered
}

// meet notes a mishap, if what this client does then is only assumed.
func (m *Model) meet(s *State, mishap Mishaps) {
	s.stoodIn = s.stoodIn || m.config.Producer.Untried&mishap != 0
}

// retry is Sender.canRetry for a retriable error. It reports whether r is still open.
func (m *Model) retry(s *State, r Record) bool {
	p, c := &s.producer, &m.config.Producer
	counted := m.countsRetries(s)
	m.returnSequence(p)
	if counted && int(p.retried[r-1]) >= c.Retries {
		m.meet(s, LastRetry)
		m.fail(s, r)
		return false
	}
	// Clients that take a new producer id do not retry batches of the old one.
	if c.OnSequenceError == FailBatch && p.batches[r-1].session() != p.session {
		m.fail(s, r)
		return false
	}
	if counted {
		p.retried[r-1]++
	} else {
		p.retried[r-1] = 1
	}
	m.enqueue(p, r)
	return true
}

// returnSequence is the catch in KafkaJS's sendMessages, whichever attempt has failed.
func (m *Model) returnSequence(p *producer) {
	if m.config.Producer.NumbersEachAttempt {
		p.nextSequence--
	}
}

// fail tells the application that r will not be delivered.
func (m *Model) fail(s *State, r Record) {
	if s.producer.finish(r, &s.producer.failed); m.config.Producer.OnSequenceError == FailAndBump {
		s.newSession()
	}
}

// sequenceError is TransactionManager.canRetry, and its like in other clients.
func (m *Model) sequenceError(s *State, q request) {
	p, r := &s.producer, q.batch.record()
	reaction := m.config.Producer.OnSequenceError
	switch gap := p.provesGap(q, reaction); {
	case reaction == FailAndBump || reaction == FailOnly:
		m.returnSequence(p)
		for m.fail(s, r); q.merged && p.queue[0] != 0; {
			m.fail(s, p.queue[0])
		}
	case q.code == InvalidProducerEpoch:
		p.finish(r, &p.failed)
		m.bumpEpoch(s)
	case gap && reaction == FailBatch:
		p.finish(r, &p.failed)
		s.newProducerID()
	case gap && reaction == FailProducer && q.code == OutOfOrderSequenceNumber:
		for open := range (p.open() | m.unsent(p)).All {
			p.finish(open, &p.failed)
		}
	default:
		// Running out of retries on a sequence error bumps the epoch too (handleFailedBatch).
		retried := m.retry(s, r)
		if retried && s.loose.has(looseRetries) {
			p.retried[r-1] = afterSequenceError
		}
		if !retried && p.batches[r-1].session() == p.session || gap {
			m.bumpEpoch(s)
		} else if m.config.Producer.Drains && q.batch.session() == p.session {
			p.draining = true
		}
	}
}

// provesGap reports whether a sequence error cannot be explained by an earlier batch that is
// still open, or by a renumbering since q was sent.
func (p *producer) provesGap(q request, reaction Reaction) bool {
	switch {
	case q.batch.session() != p.session:
		return false
	case q.code == UnknownProducerID:
		// With nothing acknowledged, old clients assume that retention removed their state.
		return reaction != FailBatch || p.ackedSequences > 0
	case p.unresolved != 0:
		return q.batch.sequence() == p.unresolved
	default:
		return q.batch.sequence() == p.ackedSequences
	}
}

// resolveSequences is TransactionManager.maybeResolveSequences.
func (m *Model) resolveSequences(s *State) {
	p := &s.producer
	if p.draining && p.requested() == 0 {
		m.bumpEpoch(s)
	}
	if p.unresolved == 0 || p.open() != 0 {
		return
	}
	p.unresolved = 0
	if p.ackedSequences != p.nextSequence {
		m.bumpEpoch(s)
	}
}

// bumpEpoch is TransactionManager.bumpIdempotentProducerEpoch (KIP-360). Requests already on
// their way keep their old numbers. Clients from before it take a new producer id instead.
func (m *Model) bumpEpoch(s *State) {
	if m.config.Producer.OnSequenceError == FailBatch {
		s.newProducerID()
		return
	}
	s.newSession()
	p := &s.producer
	for r := range p.open().All {
		p.batches[r-1] = newBatch(r, p.session, p.nextSequence)
		p.nextSequence++
	}
}

func (s *State) newProducerID() {
	s.newSession()
	s.producer.newIDs |= 1 << s.producer.session
}

func (s *State) newSession() {
	p := &s.producer
	if p.session == maxSession {
		s.overflowed = true
		return
	}
	p.session++
	p.nextSequence, p.ackedSequences, p.unresolved, p.draining = 0, 0, 0, false
}

// sameID reports whether two sessions are epochs of one producer id.
func (p *producer) sameID(a, b session) bool {
	older, newer := min(a, b), max(a, b)
	return p.newIDs>>(older+1)&(1<<(newer-older)-1) == 0
}
