package model

import (
	"cmp"
	"math/bits"
	"slices"

	"kafkamc/explore"
)

// Reductions is a set of ways to merge states that have the same future. None changes the length of a run.
type Reductions uint8

// The reductions.
const (
	// DeadRequests drops the held requests that can never change anything.
	DeadRequests Reductions = 1 << iota
	// SettledAttempts drops the attempts whose parts can no longer change, and counts their effects.
	SettledAttempts
	// IdleProducers drops what the brokers know of a producer id, if no request can tell.
	IdleProducers
	// Epochs renumbers each producer id's epochs.
	Epochs
	// AllReductions is what a search normally uses.
	AllReductions = Epochs<<1 - 1
)

// Reduce replaces s with the representative of its class. Of what the dropped attempts break, it keeps the
// properties in wanted, until the next step.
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
	if with&SettledAttempts != 0 && s.AtRisk == [logCount]bool{} {
		m.dropSettledAttempts(s, wanted)
	}
	if !final || !m.Transactional() {
		return
	}
	for id := range ID(MaxIDs) {
		if s.Transactions[id] == (Transaction{Epoch: 1}) && s.Output.Producers[id].Epoch == NoEpoch && s.Group.Producers[id].Epoch == NoEpoch {
			continue
		}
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
	if kept == count && (m.Transactional() || s.Output.Entries[0].Status == 0) {
		return
	}
	_ = slices.DeleteFunc(s.Output.All(), func(e Entry) bool {
		if n := &s.Output.forgotten[e.Record]; !live[e.Attempt] && (e.Status == Committed || m.ReadUncommitted) {
			*n = min(*n+1, 2)
		}
		return !live[e.Attempt]
	})
	s.renameAttempts(&renamed)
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

// dropIdleProducer needs an id without held requests, whose only producer, if any, has the coordinator's epoch.
// A partition on which nothing is open then takes that producer's next write, whatever it remembers.
func (m *Model) dropIdleProducer(s *State, id ID) {
	t, holder := &s.Transactions[id], &Producer{}
	if slices.ContainsFunc(s.Held[:], func(r Request) bool { return r.Epoch != NoEpoch && r.ID == id }) {
		return
	}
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
	if known := &s.Group.Producers[id]; !known.Open && known.Epoch <= t.Epoch {
		*known = ProducerState{}
	}
	known := &s.Output.Producers[id]
	inStep := holder.Epoch == NoEpoch || holder.Sequence == known.Sequence && holder.Epoch == known.Epoch || holder.Sequence == 0 && holder.Epoch > known.Epoch
	if !known.Open && known.Epoch <= t.Epoch && inStep {
		*known, holder.Sequence = ProducerState{}, 0
	}
}

// renumberEpochs keeps their order, the distance of those above the coordinator's, and in version 2 which is one below.
func (m *Model) renumberEpochs(s *State, id ID) {
	current := s.Transactions[id].Epoch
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
