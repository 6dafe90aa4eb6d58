package model

import "slices"

// This file tells a best-first search which states to expand first. It affects only how soon a run is found.

// Rank implements explore.Ranker.
func (m *Model) Rank(s *State) (signature uint64, promise uint8) {
	return m.signature(s, false), s.promise()
}

// RankInDetail is Rank with more signatures. A search with it takes longer to get deep, but is better at the runs in
// which a request reaches a deposed leader late.
func (m *Model) RankInDetail(s *State) (signature uint64, promise uint8) {
	return m.signature(s, true), s.promise()
}

// signature hashes what counterexamples tend to differ in: what the producer has been told, how the ISR stands,
// how many faults are left, and which kinds of broker there are. It ignores how many there are of a kind, so more
// replicas add few signatures.
func (m *Model) signature(s *State, inDetail bool) uint64 {
	p, c := &s.producer, &s.controller
	f := and(fields{}, p.acked, recordSetBits)
	f = and(f, p.failed, recordSetBits)
	f = and(f, p.session, sessionBits)
	f = and(f, uint8(p.leaders.len()), countBits).flag(p.leaders.rest().has(p.leaders.first()))
	for i := range p.requests {
		f = f.flag(p.requests[i].code.ofSequence()).flag(inDetail && p.requests[i].status == onItsWay)
	}
	f = f.flag(c.ELR != 0).flag(s.underMinISR(c.ISR))
	if !s.idempotent {
		// Any request that is still on its way may yet be appended.
		f = and(f, p.requested(), recordSetBits).flag(s.nOrphans > 0)
	}
	sum := mix(f.v, uint64(s.budget.Total()+int(s.event)<<countBits)<<f.n)
	var kinds [MaxRF]uint64
	for b := range s.Brokers().All {
		r := s.Replica(b)
		kind := fields{}.flag(true).flag(r.up).flag(b == c.Leader).flag(r.Leads()).flag((c.ISR | c.ELR).Has(b)).
			flag(r.reloadedRecords()).flag(m.kafka.config.Fsync && r.synced < r.end).
			flag(r.timeouts[0] > 0).flag(inDetail && m.kafka.connected(s, b.set()) == 0).v
		for _, entry := range r.log[:r.end] {
			kind = mix(kind, uint64(entry.inEpoch(0))<<8+1<<7)
		}
		if kinds[b-1] = mix(mix(kind, 1), 1); !slices.Contains(kinds[:b-1], kinds[b-1]) {
			sum += kinds[b-1]
		}
	}
	return sum
}

// reloadedRecords reports that r has started from a snapshot that may hide a record from its cache.
func (r *Replica) reloadedRecords() bool { return r.loadedFrom > 2 }

// These are the stages on the way to a duplicate by an idempotent producer, whose runs are the longest.
const (
	mayBeRefused = 1 + iota
	storedAndRefused
	storedAndRenumbered
	storedTwice
)

// promise is the furthest of those stages that some log has reached.
func (s *State) promise() (stage uint8) {
	if !s.idempotent {
		return 0
	}
	p := &s.producer
	open := p.open()
	for i := range s.rf {
		r := &s.replicas[i]
		if r.reloadedRecords() && open.Has(1) {
			stage = max(stage, mayBeRefused)
		}
		var earlier RecordSet
		for _, entry := range r.log[:r.end] {
			switch record := entry.record(); {
			case record == EarlierBatch:
			case earlier.Has(record):
				return storedTwice
			case !open.Has(record):
			case p.batches[record-1].session() != entry.session():
				stage = max(stage, storedAndRenumbered)
			case record == open.first() && p.request(record).code.ofSequence() && p.request(record).batch == entry.inEpoch(0):
				stage = max(stage, storedAndRefused)
			case record > 1 && !earlier.Has(record-1) && open.Has(record-1):
				stage = max(stage, mayBeRefused)
			}
			earlier |= entry.record().Set()
		}
	}
	return stage
}
