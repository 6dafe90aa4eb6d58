package model

// This file holds the steps that KeepVerdicts takes together with the step before. Each leaves a
// state that can do all that the state before it could, so no violation is missed, and each is
// a step of the model, so none is invented.

func (m *Model) hurry(s *State) {
	m.hurryFailures(s)
	for b := range s.Brokers().All {
		r := s.Replica(b)
		if (!r.up || s.controller.Fenced.Has(b)) && m.bystander(s, b) {
			// Fence, register and unfence change nothing else for a bystander.
			if !r.up {
				m.start(s, b)
			}
			m.admit(s, b)
		}
		if r.Leads() && m.shortcuts.promptWatermarks {
			m.spreadWatermark(s, r)
		}
	}
}

// spreadWatermark answers the fetches that carry no data and tell the leader nothing new.
func (m *Model) spreadWatermark(s *State, leader *Replica) {
	for b := range s.Brokers().All {
		f := s.Replica(b)
		if f.highWatermark >= leader.highWatermark || !f.up || f.Leads() || f.epoch != leader.epoch || m.stoppedFetching(s, leader, b) {
			continue
		}
		known := !(leader.isr | leader.proposed).Has(b) || leader.reported[b] == f.end+1
		if known && f.end == leader.end && divergence(leader, f) == f.end {
			f.highWatermark = leader.highWatermark
		}
	}
}

// retriesFreely reports that a failed attempt costs nothing and that only answers end a batch.
func (m *Model) retriesFreely(s *State) bool {
	c := &m.config.Producer
	return !m.countsRetries(s) && c.Acks != Acks0 && s.budget[Expire]|s.budget[ProducerRestart] == 0 &&
		(!c.Idempotence || c.OnSequenceError != FailBatch) && !c.NumbersEachAttempt && !c.MergesRetries
}

// hurryFailures lets the producer hear at once of failures that only lead to a retry. It need not
// retry until it wants to. That takes nothing away if no record waits to be sent for the first
// time, and if the order of retries does not depend on the order of failures.
func (m *Model) hurryFailures(s *State) {
	p := &s.producer
	open := p.open()
	if !m.retriesFreely(s) || m.unsent(p) != 0 || !m.config.Producer.Idempotence && open&(open-1) != 0 {
		return
	}
	for again := true; again; {
		again = false
		for r := range p.requested().All {
			if q := p.request(r); q.ahead == 0 && q.onlyRetried() {
				// Failing the requests of a dead connection one by one is the same as all at once.
				if q.stage == unanswerable {
					m.disconnect(s, q.to)
				} else {
					m.receive(s, r)
				}
				again = true
			}
		}
	}
}

func (q *request) onlyRetried() bool {
	return q.stage == unanswerable ||
		q.code == NotLeaderOrFollower || q.code == NotEnoughReplicas || q.code == NotEnoughReplicasAfterAppend
}

// handleAtOnce handles the request for r that was just sent, if the producer can do nothing else
// until it is answered: it could then have been sent at whatever later time it is handled. It
// reports false if the attempt came to nothing, and so need not have been made.
func (m *Model) handleAtOnce(s *State, r Record) bool {
	p := &s.producer
	if m.options.Reduction < KeepVerdicts || !m.retriesFreely(s) || s.budget[Drop] > 0 || m.mayDieSyncing(s) ||
		p.requested() != r.Set() || m.unsent(p) != 0 || !m.config.Producer.Idempotence && p.queue[0] != 0 {
		return true
	}
	q := p.request(r)
	step := m.produce(s, q.to, q.batch)
	m.respond(s, step)
	// With looseRetries, a failed attempt is a chance to give up.
	failed := step.Action == Reject && q.onlyRetried() && !s.loose.has(looseRetries)
	return !failed && !m.couldWaitUnread(s, step)
}
