package model

import (
	"cmp"
	"math/bits"
	"slices"

	"kafkamc/explore"
)

// Reductions is a set of ways to merge states that have the same future.
type Reductions uint8

// The reductions.
const (
	// DeadRequests drops the held requests that can never change anything.
	DeadRequests Reductions = 1 << iota
	// SettledAttempts drops the attempts whose parts can no longer change, and counts their effects.
	SettledAttempts
	// UnwantedHistory drops what only serves properties that the search does not ask about.
	UnwantedHistory
	// IdleProducers drops what the brokers know of a producer id, if no request can tell.
	IdleProducers
	// Epochs renumbers each producer id's epochs.
	Epochs
	// Symmetry renames instances and transactional ids.
	Symmetry
	// EagerMarkers leaves out the runs that differ only in how late a transaction is finished.
	EagerMarkers

	// ForVerdicts are all of them. ForTraces are those that keep each step's Outline, and so the shortest run.
	ForVerdicts = EagerMarkers<<1 - 1
	ForTraces   = Symmetry - 1
)

// Outline is the step without what a reduction may rename.
func (s Step) Outline() Step {
	r := s.Request
	if s.Request = (Request{Action: r.Action, Offsets: r.Offsets, ID: r.ID, Record: r.Record}); s.Late {
		s.Instance = 0
	}
	return s
}

// Reduce replaces s with a simpler state that leads to violations of the same properties, among those in
// wanted. What a dropped attempt breaks is remembered only until the next step.
func (m *Model) Reduce(s *State, with Reductions, wanted explore.Set) {
	if s.Overflow {
		*s = State{Overflow: true}
		return
	}
	// A log that goes back brings old requests, epochs and attempts to life again.
	final := true
	for log := OutputLog; log < logCount; log++ {
		final = final && !s.AtRisk[log] && !s.may(Step{Action: LoseTail, Log: log})
	}
	if with&DeadRequests != 0 && final && s.Held[0].Action != 0 {
		m.dropDeadRequests(s)
	}
	if with&Symmetry != 0 {
		m.symmetry(s)
	}
	ids := m.UsedIDs()
	if with&EagerMarkers != 0 && final {
		for id := range ids {
			m.hurry(s, id)
		}
	}
	if with&UnwantedHistory != 0 {
		s.dropUnwantedHistory(wanted)
	}
	if with&SettledAttempts != 0 && s.AtRisk == [logCount]bool{} && (s.Attempts[1].Stage != 0 || s.Output.Entries[0].Status != 0) {
		m.dropSettledAttempts(s, wanted)
	}
	if !final {
		return
	}
	for id := range ids {
		if with&IdleProducers != 0 {
			m.dropIdleProducer(s, id)
		}
		if with&Epochs != 0 {
			m.renumberEpochs(s, id)
		}
	}
}

func (m *Model) dropDeadRequests(s *State) {
	held := slices.DeleteFunc(s.Held[:used(s.Held[:])], func(r Request) bool { return m.dead(s, r) })
	for i := range held {
		if held[i].Action == SendOffsets && !m.GroupMetadata {
			held[i].Accepted = 0
		}
		if held[i].Accepted == 0 {
			held[i].From = 0 // The sender matters only to the group's check.
		}
	}
	slices.SortStableFunc(held, func(a, b Request) int { return cmp.Or(cmp.Compare(a.Action, b.Action), cmp.Compare(a.ID, b.ID)) })
}

// dead relies on this: epochs and sequence numbers only grow, and the group never accepts again what it has refused.
func (m *Model) dead(s *State, r Request) bool {
	refused, fenced := r.Offsets.Partitions()&^r.Accepted != 0, r.Epoch < s.Transactions[r.ID].Epoch
	log := OffsetsLog
	switch r.Action {
	case OffsetCommit:
		return refused
	case Produce:
		log = OutputLog
	case SendOffsets:
	default:
		return fenced
	}
	known := s.Producers(log)[r.ID]
	inOpen := known.Open && known.Epoch == r.Epoch
	useless := log == OffsetsLog && refused && m.GroupMetadata || log == OutputLog && r.Epoch == known.Epoch && r.Sequence < known.Sequence
	// In version 2 even a useless write adds its partition to the transaction.
	return r.Epoch < known.Epoch || fenced && m.verifies(log) && !inOpen || useless && (!m.Version2 || fenced)
}

func (s *State) dropUnwantedHistory(wanted explore.Set) {
	if wanted&(1<<NoAbortedRead|1<<Atomic) != 0 {
		return
	}
	if s.Attempts[0].Stage != 0 || s.Attempts[1].Stage != 0 || s.Group.CommittedBy[0] {
		s.renameAttempts(&[maxAttempts]Attempt{})
	}
	if wanted&(1<<AtLeastOnce|1<<AtMostOnce) == 0 {
		s.Output, s.Safe.Output = Output{Producers: s.Output.Producers}, Output{Producers: s.Safe.Output.Producers}
	}
}

func (m *Model) dropSettledAttempts(s *State, wanted explore.Set) {
	var renamed [maxAttempts]Attempt
	live, count, kept := m.liveAttempts(s), Attempt(used(s.Attempts[1:])), Attempt(0)
	for a := Attempt(1); a <= count; a++ {
		if live[a] {
			kept++
			renamed[a] = kept
			continue
		}
		s.forgotten.abortedRead = s.forgotten.abortedRead || wanted&(1<<NoAbortedRead) != 0 && m.AbortedButVisible(s, a) != 0
		s.forgotten.torn = s.forgotten.torn || wanted&(1<<Atomic) != 0 && s.partial(a)
	}
	most, entries, stable := uint8(1), s.Output.All(), len(s.Output.stable())
	if wanted&(1<<AtMostOnce) != 0 {
		most = 2
	}
	left := entries[:0]
	for i, e := range entries {
		if n := &s.Output.forgotten[e.Record]; live[e.Attempt] || i >= stable && e.Status != Aborted {
			left = append(left, e)
		} else if e.Status == Committed || m.ReadUncommitted {
			*n = min(*n+1, most)
		}
	}
	if clear(entries[len(left):]); kept < count {
		s.renameAttempts(&renamed)
	}
}

// liveAttempts are those that can still change, or whose verdict or visibility is still to come.
func (m *Model) liveAttempts(s *State) (live [maxAttempts]bool) {
	for c := range s.Apps {
		live[s.Apps[c].Attempt] = true
	}
	for i := range s.Held {
		live[s.Held[i].Attempt] = true
	}
	for i := range s.Group.Pending {
		live[s.Group.Pending[i].Attempt] = true
	}
	for _, e := range s.Output.All()[len(s.Output.stable()):] {
		live[e.Attempt] = live[e.Attempt] || e.Status != Aborted
	}
	for a := Attempt(1); a < maxAttempts && s.Attempts[a].Stage != 0; a++ {
		live[a] = live[a] || !m.settled(s, a) && s.partial(a)
	}
	live[NoAttempt] = false
	return live
}

// renameAttempts drops those whose new name is NoAttempt. It keeps their order.
func (s *State) renameAttempts(renamed *[maxAttempts]Attempt) {
	attempts, committedBy := s.Attempts, s.Group.CommittedBy
	clear(s.Attempts[:])
	clear(s.Group.CommittedBy[:])
	for old, a := range renamed {
		if a != NoAttempt {
			s.Attempts[a], s.Group.CommittedBy[a] = attempts[old], committedBy[old]
		}
	}
	for c := range s.Apps {
		s.Apps[c].Attempt = renamed[s.Apps[c].Attempt]
	}
	for i := range s.Held {
		s.Held[i].Attempt = renamed[s.Held[i].Attempt]
	}
	for i := range s.Group.Pending {
		s.Group.Pending[i].Attempt = renamed[s.Group.Pending[i].Attempt]
	}
	for i, e := range s.Output.All() {
		s.Output.Entries[i].Attempt = renamed[e.Attempt]
	}
}

// heldFor reports whether a request of the id is held, and returns the logs for which a write is.
func (s *State) heldFor(id ID) (held bool, writes Set[Log]) {
	for i := 0; i < maxHeld && s.Held[i].Action != 0; i++ {
		if r := &s.Held[i]; r.ID == id {
			if held = true; r.Action == Produce {
				writes |= only(OutputLog)
			} else if r.Action == SendOffsets {
				writes |= only(OffsetsLog)
			}
		}
	}
	return held, writes
}

// dropIdleProducer needs an id whose only producer, if any, has the coordinator's epoch. A partition with nothing
// open and no held write then takes that producer's next write, whatever it remembers.
func (m *Model) dropIdleProducer(s *State, id ID) {
	t, holder := &s.Transactions[id], &Producer{}
	_, contested := s.heldFor(id)
	for c := range Instance(Instances) {
		if p := &s.Apps[c].Producer; p.Epoch != NoEpoch && m.IDOf(s, c) == id {
			if p.Epoch != t.Epoch || holder.Epoch != NoEpoch {
				return
			}
			holder = p
		}
	}
	if t.State > PrepareAbort && !holder.Started {
		t.State = Empty
	}
	if known := &s.Group.Producers[id]; !known.Open && known.Epoch <= t.Epoch && !contested.Has(OffsetsLog) {
		*known = ProducerState{}
	}
	known := &s.Output.Producers[id]
	inStep := holder.Epoch == NoEpoch || holder.Sequence == known.Sequence && holder.Epoch == known.Epoch || holder.Sequence == 0 && holder.Epoch > known.Epoch
	if !known.Open && known.Epoch <= t.Epoch && inStep && !contested.Has(OutputLog) {
		*known, holder.Sequence = ProducerState{}, 0
	}
}

// renumberEpochs keeps their order, the distance of those above the coordinator's, and in version 2 which is one below.
func (m *Model) renumberEpochs(s *State, id ID) {
	current := s.Transactions[id].Epoch
	if current == 1 {
		return
	}
	all := append(make([]*Epoch, 0, 3+Instances+maxHeld), &s.Transactions[id].Epoch, &s.Output.Producers[id].Epoch, &s.Group.Producers[id].Epoch)
	for c := range Instance(Instances) {
		if m.IDOf(s, c) == id {
			all = append(all, &s.Apps[c].Producer.Epoch)
		}
	}
	for i := range s.Held {
		if s.Held[i].ID == id {
			all = append(all, &s.Held[i].Epoch)
		}
	}
	var below uint16
	for _, e := range all {
		if *e != NoEpoch && *e < current {
			below |= 1 << *e
		}
	}
	if below != 0 && m.Version2 {
		below |= 1 << (current - 1)
	}
	for _, e := range all {
		if *e != NoEpoch {
			*e = 1 + Epoch(bits.OnesCount16(below&(1<<*e-1))) + max(*e, current) - current
		}
	}
}
