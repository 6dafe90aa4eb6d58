package model

// receiveReplies lets the oldest request of each connection end: by its answer, or by the
// producer noticing that the broker is gone.
func (k *kafka) receiveReplies(s *State) {
	for r := range s.producer.requested().All {
		q := s.producer.request(r)
		if q.ahead > 0 {
			continue
		}
		if q.stage == answered {
			t := k.fork(s)
			k.receive(t, r)
			renumbered := t.producer.session != s.producer.session
			k.take(Step{Action: Reply, Record: r, Broker: q.to, Error: q.code, Renumbered: renumbered})
		}
		if q.broken {
			k.take(Step{Action: Disconnect, Broker: q.to, Unanswered: k.disconnect(k.fork(s), q.to)})
		}
	}
}

// receive is Sender.completeBatch.
func (k *kafka) receive(s *State, r Record) {
	p := &s.producer
	q := p.release(r)
	switch {
	case q.code == NoError:
		if k.config.Producer.Idempotence {
			p.ackedSequences = max(p.ackedSequences, p.batches[r-1].sequence()+1)
		}
		if p.open().Has(r) {
			p.finish(r, &p.acked)
		}
	case !p.open().Has(r):
		// The batch has expired, and the application has been told.
	case q.code.ofSequence():
		if k.meet(s, SequenceError); q.code == UnknownProducerID {
			k.meet(s, UnknownProducer)
		}
		k.sequenceError(s, q)
	default:
		k.retry(s, r)
	}
	k.resolveSequences(s)
}

// disconnect is NetworkClient.cancelInFlightRequests: every request on the connection fails,
// oldest first.
func (k *kafka) disconnect(s *State, b BrokerID) (unanswered RecordSet) {
	p := &s.producer
	c := p.connection(b)
	for _, r := range c.records[:c.n] {
		p.release(r)
		unanswered |= r.Set()
		if !p.open().Has(r) {
			continue
		}
		if k.meet(s, LostReply); p.batches[r-1].session() != p.session {
			k.meet(s, LostReplyInOldEpoch)
		}
		p.mayMerge = k.retry(s, r) && k.config.Producer.MergesRetries
	}
	k.resolveSequences(s)
	return unanswered
}

// meet notes a mishap, if what this client does then is only assumed.
func (k *kafka) meet(s *State, mishap Mishaps) {
	s.stoodIn = s.stoodIn || k.config.Producer.Untried&mishap != 0
}

// retry is Sender.canRetry for a retriable error. It reports whether r is still open.
func (k *kafka) retry(s *State, r Record) bool {
	p, c := &s.producer, &k.config.Producer
	counted := s.countsRetries()
	k.returnSequence(p)
	if counted && p.retried[r-1] >= s.retries {
		k.meet(s, LastRetry)
		k.fail(s, r)
		return false
	}
	// Clients that take a new producer id do not retry batches of the old one.
	if c.OnSequenceError == FailBatch && p.batches[r-1].session() != p.session {
		k.fail(s, r)
		return false
	}
	if counted {
		p.retried[r-1]++
	} else {
		p.retried[r-1] = 1
	}
	k.enqueue(p, r)
	return true
}

// returnSequence is the catch in KafkaJS's sendMessages, whichever attempt has failed.
func (k *kafka) returnSequence(p *producer) {
	if k.config.Producer.NumbersEachAttempt {
		p.nextSequence--
	}
}

// fail tells the application that r will not be delivered.
func (k *kafka) fail(s *State, r Record) {
	if s.producer.finish(r, &s.producer.failed); k.config.Producer.OnSequenceError == FailAndBump {
		s.newSession()
	}
}

// sequenceError is TransactionManager.canRetry, and its like in other clients.
func (k *kafka) sequenceError(s *State, q request) {
	p, r := &s.producer, q.batch.record()
	reaction := k.config.Producer.OnSequenceError
	switch gap := p.provesGap(q, reaction); {
	case reaction == FailAndBump || reaction == FailOnly:
		k.returnSequence(p)
		for k.fail(s, r); q.merged && p.queue[0] != 0; {
			k.fail(s, p.queue[0])
		}
	case q.code == InvalidProducerEpoch:
		p.finish(r, &p.failed)
		k.bumpEpoch(s)
	case gap && reaction == FailBatch:
		p.finish(r, &p.failed)
		s.newProducerID()
	case gap && reaction == FailProducer && q.code == OutOfOrderSequenceNumber:
		p.stoppedBy = r
		for open := range (p.open() | k.unsent(p)).All {
			p.finish(open, &p.failed)
		}
	default:
		// Running out of retries on a sequence error bumps the epoch too (handleFailedBatch).
		retried := k.retry(s, r)
		if !retried && p.batches[r-1].session() == p.session || gap {
			k.bumpEpoch(s)
		} else if k.config.Producer.Drains && q.batch.session() == p.session {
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
func (k *kafka) resolveSequences(s *State) {
	p := &s.producer
	if p.draining && p.requested() == 0 {
		k.bumpEpoch(s)
	}
	if p.unresolved == 0 || p.open() != 0 {
		return
	}
	p.unresolved = 0
	if p.ackedSequences != p.nextSequence {
		k.bumpEpoch(s)
	}
}

// bumpEpoch is TransactionManager.bumpIdempotentProducerEpoch (KIP-360). Requests already on
// their way keep their old numbers. Clients from before it take a new producer id instead.
func (k *kafka) bumpEpoch(s *State) {
	if k.config.Producer.OnSequenceError == FailBatch {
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
