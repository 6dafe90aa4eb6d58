package model

import (
	"cmp"

	"kafkamc/fault"
)

// drops lists the ways to drop a connection. They differ in how many unread requests may still reach the broker, at
// any later time. Only acks=0 needs steps in which some never do, because there a record counts as lost once
// nothing is on its way.
func (k *kafka) drops(s *State, like Step, steps []Step) []Step {
	p, b := &s.producer, like.Broker
	if p.connection(b).n == 0 || p.broken(b) || !s.Replica(b).up {
		return steps
	}
	unread := p.unread(b)
	if k.config.Producer.Acks != Acks0 {
		like.Count = unread
	}
	for ; like.Count <= unread; like.Count++ {
		steps = append(steps, like)
	}
	return steps
}

// dropConnection fails the producer's requests to the step's broker.
func (k *kafka) dropConnection(s *State, step Step) Step {
	s.abandon(step.Broker, step.Count)
	k.touchLink(s)
	step.Unanswered = k.disconnect(s, step.Broker)
	return step
}

// expiries lists the expiry of the oldest batch. A client that awaits every answer can expire only a batch that
// waits to be sent.
func (k *kafka) expiries(s *State, like Step, steps []Step) []Step {
	p, how := &s.producer, k.config.Producer.OnExpiry
	due := p.open().first().Set()
	if how == AwaitAnswer {
		due = cmp.Or(due, k.unsent(p).first().Set()) &^ p.requested() &^ p.inDoubt
	}
	for like.Record = range due.All {
		if how == CloseConnection && p.requested().Has(like.Record) {
			like.Broker = p.request(like.Record).to
			like.Count = p.unread(like.Broker)
		}
		steps = append(steps, like)
	}
	return steps
}

// expire is Sender.failExpiredBatches, and its like in other clients.
func (k *kafka) expire(s *State, step Step) Step {
	p, c, r := &s.producer, &k.config.Producer, step.Record
	retried := c.Idempotence && p.retried[r-1] > 0
	k.noteUnmodelled(s, Expiry)
	switch {
	case !p.started.Has(r):
		if c.OnSequenceError == FailOnly && !c.NumbersEachAttempt {
			k.takeSequence(s) // aiokafka numbers a batch as it takes it from the queue, even to fail it.
		}
		k.giveBack(p, r)
		return step
	case c.OnExpiry == KeepRequest && retried:
		p.unresolved = max(p.unresolved, p.batches[r-1].sequence()+1)
	case c.OnExpiry == IgnoreRequest && retried:
		s.newProducerID()
	case c.OnExpiry == CloseConnection:
		p.draining = c.Idempotence
	}
	k.fail(s, r)
	if step.Broker != 0 {
		return k.dropConnection(s, step)
	}
	k.resolveSequences(s)
	return step
}

// splits lets a leader refuse a batch as too large when it reads it. The batch stands for one with further records,
// which are not checked.
func (k *kafka) splits(s *State, like Step, steps []Step) []Step {
	p := &s.producer
	if s.fireAndForget || k.config.Producer.NeverSplits {
		return steps
	}
	for like.Record = range p.requested().All {
		q := p.request(like.Record)
		if q.to != like.Broker || !p.readable(q) {
			continue
		}
		if code := k.validate(s, q.to, q.batch).Error; code != NotLeaderOrFollower && code != NotEnoughReplicas {
			like.Error = MessageTooLarge
			steps = append(steps, like)
		}
	}
	return steps
}

func (k *kafka) split(s *State, step Step) Step {
	k.respond(s, step)
	return step
}

// producerRestarts lists a restart that leaves the unread requests on their way. With acks=0 it also lists one that
// loses them.
func (k *kafka) producerRestarts(s *State, like Step, steps []Step) []Step {
	p := &s.producer
	if p.started|p.returned|p.failed == 0 {
		return steps
	}
	if s.fireAndForget && p.requested()&p.acked != 0 {
		steps = append(steps, like)
	}
	for b := range s.Brokers().All {
		like.Count += p.unread(b)
	}
	return append(steps, like)
}

// restartProducer starts a new instance, which sends again whatever was not acknowledged.
func (k *kafka) restartProducer(s *State, step Step) Step {
	old := s.producer
	// The loop goes by record, so that the order of orphans does not depend on broker numbers, which symmetry
	// reduction needs.
	for _, q := range old.requests {
		if q.status != noRequest && q.ahead == 0 && step.Count > 0 {
			s.abandon(q.to, old.unread(q.to))
		}
	}
	s.producer = producer{leaders: old.leaders, acked: old.acked, session: old.session, newIDs: old.newIDs, touched: old.touched}
	if k.config.Producer.Idempotence {
		s.newProducerID()
	}
	return step
}

// MostExpiries is how many one run can have, or zero if there is no limit. Each fails a record, and only a framework
// or a new producer sends that record again.
func (c *Config) MostExpiries(others fault.Kinds) uint8 {
	if c.Producer.Resends || others.Has(fault.ProducerRestart) || c.HasScenario() {
		return 0
	}
	return uint8(c.Records)
}
