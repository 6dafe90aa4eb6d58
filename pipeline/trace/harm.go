package trace

import (
	"fmt"
	"slices"

	"kafkamc/invariants"
	"kafkamc/pipeline/model"
)

// A harm is what is wrong in the last state of a run.
type harm struct {
	Run
	property invariants.Property
	// records are those that it is about, and record is the first of them.
	records model.Set[model.Record]
	record  model.Record
	// attempt is the one that is torn, or read although it was aborted.
	attempt model.Attempt
	// log is the one on which a transaction hangs, if hangs.
	log   model.Log
	hangs bool
}

func (r Run) harm(p invariants.Property) harm {
	h, s := harm{Run: r, property: p}, r.End()
	h.log, h.hangs = s.OpenTransaction()
	switch never, twice := r.Config.Effects(s); p {
	case model.AtLeastOnce:
		h.records = never
	case model.AtMostOnce:
		h.records = twice
	case model.NoAbortedRead:
		for h.records == 0 {
			h.attempt++
			h.records = r.Config.AbortedButVisible(s, h.attempt)
		}
	case model.Atomic:
		for h.attempt = 1; !r.Config.Torn(s, h.attempt); {
			h.attempt++
		}
		h.records = s.Attempts[h.attempt].Records
	default: // A hanging transaction is about no record.
	}
	h.record = h.records.First()
	return h
}

func (h harm) conclusion() string {
	records, s := series(h.records), h.End()
	are := map[bool]string{false: "is", true: "are"}[h.records.Len() > 1]
	switch h.property {
	case model.AtLeastOnce:
		if h.lastWhere(func(m moment) bool { return m.gives(h.record) }) > 0 {
			return fmt.Sprintf("The pipeline is at rest, and no reader of the output will ever get %s.", h.record)
		}
		return fmt.Sprintf("The pipeline is at rest, and %s is never handled.", h.record)
	case model.AtMostOnce:
		if h.Config.External {
			return fmt.Sprintf("The external system gets %s twice.", records)
		}
		return fmt.Sprintf("A reader of the output gets %s twice.", records)
	case model.NoAbortedRead:
		return fmt.Sprintf("%s %s seen downstream, although the transaction was given up.", records, are)
	case model.Atomic:
		done, offsets := s.CommittedParts(h.attempt)
		if missing := h.records &^ done; offsets {
			return fmt.Sprintf("The offset is committed, but the output of its transaction lacks %s.", series(missing))
		}
		return fmt.Sprintf("The effect of %s stands, but the offset of its transaction is not committed.", series(done))
	default:
	}
	if h.log == model.OutputLog {
		return "A transaction stays open on the output, so read_committed readers stop there."
	}
	return "A transaction stays open on __consumer_offsets, so a consumer that waits for stable offsets cannot start."
}

// gives reports that the step appends an effect of the record, or believes that it does.
func (m moment) gives(r model.Record) bool {
	entries := m.after.Output.All()
	return len(entries) > len(m.before.Output.All()) && entries[len(entries)-1].Record == r || m.deduplicated() && !m.Late && m.Request.Record == r
}

// lastWhere is the number of the last such step, or 0.
func (r Run) lastWhere(is func(moment) bool) int { return r.lastBefore(len(r.Steps)+1, is) }

func (r Run) lastBefore(number int, is func(moment) bool) int {
	for number--; number > 0 && !is(r.at(number)); {
		number--
	}
	return max(number, 0)
}

func takes(actions ...model.Action) func(moment) bool {
	return func(m moment) bool { return slices.Contains(actions, m.Action) }
}

// HeldAt is the number of the fault that has left in the network the request which arrives in a late step.
func (r Run) HeldAt(late int) int {
	place := slices.Index(r.States[late-1].Held[:], r.Steps[late-1].Request)
	for number := late - 1; ; number-- {
		// A request keeps its place in the list, but for those before it that arrive.
		switch m := r.at(number); {
		case m.before.Held[place] == model.Request{} && !m.Late:
			return number
		case m.Late && slices.Index(m.before.Held[:], m.Request) <= place:
			place++
		}
	}
}

// needs says what must line up in time.
func (r Run) needs() (needs []string) {
	for number := range len(r.Steps) {
		var need string
		switch m := r.at(number + 1); {
		case m.Late:
			need = fmt.Sprintf("The %s must be delayed from step %d to step %d.", m.request(), r.HeldAt(m.number), m.number)
		case m.Action == model.AutoCommit:
			need = fmt.Sprintf("The timer of the automatic commit must fire at step %d.", m.number)
		case m.Action == model.Stall:
			need = fmt.Sprintf("%s must outlast max.poll.interval.ms or its session (step %d).", m.Instance, m.number)
		case m.Action == model.TimeOutAbandoned || m.Action == model.TimeOutTransaction:
			need = fmt.Sprintf("transaction.timeout.ms must pass, or a new producer must take the id (step %d).", m.number)
		case m.readsUnstable():
			need = fmt.Sprintf("The marker for __consumer_offsets must come later than step %d.", m.number)
		default:
			continue
		}
		needs = append(needs, need)
	}
	return needs
}

// readsUnstable reports a step that takes a committed offset while another is pending.
func (m moment) readsUnstable() bool {
	fetches := m.Action == model.FetchOffsets || m.Action == model.Seek && m.config.Rewind == model.ToCommitted
	return fetches && m.Offsets.Partitions()&m.before.Group.PendingOffsets().Partitions() != 0
}
