package model

// forget clears what can no longer influence any step or property.
func (m *Model) forget(s *State) {
	m.forgetProducer(s)
	asked := m.asked(s)
	if !m.options.Watermarks {
		s.exposed = 0
	}
	for i := range s.rf {
		r := &s.replicas[i]
		if !s.mayLoseUnsynced() {
			r.synced = 0
		}
		if !m.config.ELR {
			r.stoppedCleanly = false
		}
		if m.shortcuts.noDoomedProposals || s.outline != exact {
			for j := range r.nInbox {
				r.inbox[j].thenUnfenced = 0
			}
		}
		if r.snapshots != 0 {
			r.forgetSnapshots(asked)
		}
		if m.roughWatermarks(s) {
			r.forgetWatermark(asked, asked|^s.producer.acked)
		}
	}
}

// asked is the records that a retry may find in a log, so that a broker's memory of them matters.
func (m *Model) asked(s *State) RecordSet {
	switch {
	case !s.idempotent:
		return 0
	case m.config.Producer.NumbersEachAttempt:
		return ^RecordSet(0)
	default:
		return ^s.producer.acked
	}
}

func (m *Model) forgetProducer(s *State) {
	p, c := &s.producer, &m.config.Producer
	if !m.countsRetries(s) && (s.budget[Expire] == 0 || !c.Idempotence) {
		for i, n := range p.retried {
			if n != afterSequenceError {
				p.retried[i] = 0
			}
		}
	}
	for r := range (p.started &^ p.open()).All {
		if p.request(r).stage == noRequest {
			p.batches[r-1] = 0
		}
	}
	if m.unsent(p)|p.open() == 0 && (p.failed == 0 || s.budget[ProducerRestart] == 0) {
		p.leaders, p.nextSequence, p.ackedSequences, p.unresolved = 0, 0, 0, 0
	}
}

// forgetSnapshots drops those that hide no batch still asked about. A snapshot hides all but the
// last batch of a producer before it.
func (r *Replica) forgetSnapshots(asked RecordSet) {
	var o Offset
	for o < r.end && !asked.Has(r.log[o].record()) {
		o++
	}
	r.snapshots &^= 4<<o - 1
	if r.loadedFrom <= o+1 {
		r.loadedFrom = 0
	}
}

// roughWatermarks is off in runs with a hole, which changes which commits show, in one log only.
func (m *Model) roughWatermarks(s *State) bool {
	return m.shortcuts.roughWatermarks && s.budget[TornRoll] == 0 && !s.torn
}

// forgetWatermark lowers the high watermark, and the follower positions that feed it, to the last
// offset where passing shows. The watermark also sets the bar for joining the ISR, which
// epochStart takes over.
func (r *Replica) forgetWatermark(asked, unacked RecordSet) {
	if r.Leads() {
		r.epochStart = max(r.epochStart, r.highWatermark)
		for f := range (r.isr | r.proposed).All {
			// A position at the log's end also shows that the follower does not lag.
			if end := r.reported[f] - 1; r.reported[f] != 0 && end <= r.epochStart && end < r.end {
				end = r.lastShowing(end, unacked)
				r.reported[f] = end + min(end, 1)
			}
		}
	}
	r.highWatermark = r.lastShowing(r.highWatermark, asked)
}

// lastShowing is the end of the last batch below end whose commit shows: one that a request may
// wait for, or one that is not the next in order, which is all that the default properties look for.
func (r *Replica) lastShowing(end Offset, awaited RecordSet) Offset {
	var last Offset
	var newest Record
	for o, b := range r.log[:end] {
		record := b.record()
		if awaited.Has(record) || record != EarlierBatch && record != newest+1 {
			last = Offset(o + 1)
		}
		newest = max(newest, record)
	}
	return last
}

// sameWatermark reports whether r could not tell the high watermark other from its own.
func (m *Model) sameWatermark(s *State, r *Replica, other Offset) bool {
	if !m.roughWatermarks(s) {
		return other == r.highWatermark
	}
	return r.lastShowing(other, m.asked(s)) == r.lastShowing(r.highWatermark, m.asked(s))
}
