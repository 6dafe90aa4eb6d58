package model

import "slices"

// This file holds the abstraction CompleteReplicas. A replica is complete if it surely has every committed entry.
// Nothing is lost while some replica is complete, and only complete ones lead. docs/internals/abstractions.md has
// the argument.

// noteCompleteness marks the replicas that a step may leave without a committed entry.
func (m *Model) noteCompleteness(from, to *State, step Step) {
	switch step.Action {
	case ProposeExpand:
		to.Replica(step.Peer).incomplete = false
	case WipeDisk:
		to.Replica(step.Broker).incomplete = true
	case CutPower:
		r := to.Replica(step.Broker)
		r.incomplete = r.incomplete || !m.kafka.config.Fsync && !r.stoppedCleanly
	default:
	}
	for b := range m.mustHearOfDeposal(from, step).All {
		to.Replica(b).deposed = false
	}
	if old, next := from.controller.Leader, to.controller.Leader; old != next {
		if old != 0 {
			to.Replica(old).deposed = m.keepsOldPositions()
		}
		if next != 0 && to.Replica(next).deposed {
			// Its followers may have truncated since they last told it where they are.
			to.markIncomplete(to.controller.ISR &^ next.set())
		}
	}
	m.commitAtOnce(to)
}

// keepsOldPositions reports that a leader may be elected again without hearing that it was deposed.
func (m *Model) keepsOldPositions() bool {
	p := &m.kafka.config.Protocol
	return p.ReelectionKeepsPositions && p.OneMetadataLog
}

// commitAtOnce lets a leader that can commit do so. The new entry reaches only those that it must wait for.
func (m *Model) commitAtOnce(s *State) {
	c := &s.controller
	s.markIncomplete(c.Outside)
	for b := range s.Brokers().All {
		r := s.Replica(b)
		r.deposed = r.deposed && r.up && c.ISR.Has(b) && b != c.Leader
		if r.Leads() && !m.kafka.gated(s, r) {
			s.markIncomplete(s.Brokers() &^ m.kafka.maximalISR(r))
		}
	}
}

func (s *State) markIncomplete(brokers BrokerSet) {
	for b := range brokers.All {
		s.Replica(b).incomplete = true
	}
}

// MayLose lets a search prune s, a state of the exact model. It is false only if no committed entry is lost in s or
// after it. m must be the abstraction CompleteReplicas. MayLose writes the abstraction of s to out, and asks
// reachesUnsafe whether a state that is Unsafe can follow.
func (m *Model) MayLose(s, out *State, reachesUnsafe func(*State) bool) bool {
	if s.overflowed {
		return true
	}
	m.dropLogs(s, out)
	c, leaders := &s.controller, s.where((*Replica).mayLead)
	for b := range s.Brokers().All {
		r := s.Replica(b)
		if !m.holdsCommitted(s, r) {
			out.markIncomplete(b.set())
		}
		if r.mayLead() {
			out.markIncomplete(m.bypassedBy(s, b))
		}
		out.Replica(b).deposed = r.Leads() && m.keepsOldPositions()
		if out.Replica(b).deposed && b == c.Leader && r.epoch < c.LeaderEpoch && leaders != b.set() {
			out.markIncomplete(c.ISR &^ b.set()) // They may yet truncate under the leader between its two terms.
		}
	}
	m.commitAtOnce(out)
	return reachesUnsafe(out)
}

// holdsCommitted reports that r has the earlier batch, every acknowledged record, and all that a replica knows to
// be committed.
func (m *Model) holdsCommitted(s *State, r *Replica) bool {
	if !m.exact.Producer.Fresh && (r.end == 0 || r.log[0].record() != EarlierBatch) || s.promisedRecords()&^r.RecordsBelow(r.end) != 0 {
		return false
	}
	return s.where(func(other *Replica) bool { return !r.shares(other, other.highWatermark) }) == 0
}

// promisedRecords are those that were exposed or acknowledged. They include those whose ack is still on its way.
func (s *State) promisedRecords() RecordSet {
	promised := s.exposed | s.producer.acked
	for i, q := range s.producer.requests {
		if q.status == answered && q.code == NoError {
			promised |= Record(i + 1).Set()
		}
	}
	return promised
}

// shares reports that r has the entries of the other log below end.
func (r *Replica) shares(other *Replica, end Offset) bool {
	return end <= r.end && slices.Equal(r.log[:end], other.log[:end])
}

// bypassedBy returns the replicas without which b may commit an entry, in a view that it has or is yet to read.
func (m *Model) bypassedBy(s *State, b BrokerID) (bypassed BrokerSet) {
	k, r := &m.kafka, s.Replica(b)
	if r.Leads() && !k.gated(s, r) {
		bypassed = ^k.maximalISR(r)
	}
	for _, u := range r.inbox[:r.nInbox] {
		if gated := k.config.Protocol.MinISRGatesWatermark && s.underMinISR(u.isr); u.isr != 0 && !gated {
			bypassed |= ^u.isr
		}
	}
	for f := range (r.isr | r.proposed).All {
		if at := r.reported[f]; at > 0 && !s.Replica(f).shares(r, at-1) {
			bypassed |= f.set()
		}
	}
	return bypassed & s.Brokers()
}
