package trace

import (
	"fmt"
	"slices"

	"kafkamc/invariants"
	"kafkamc/pipeline/model"
)

// A causeRule finds the step at which the harm became certain or possible, or returns 0. why follows "In step N".
type causeRule func(harm) (step int, why string)

// causeRules are tried in order, so a rule need not exclude what the ones before it find.
var causeRules = map[invariants.Property][]causeRule{
	model.AtLeastOnce: {
		harm.openedLate, harm.skipped, harm.resetPast, harm.takenForRetry, harm.endedLate, harm.logLost, harm.notRewound, harm.committedEarly,
	},
	model.AtMostOnce: {
		harm.retriedStored, harm.endedLate, harm.writtenLate, harm.committedByFormerOwner, harm.readUnstable, harm.repeatedAfterAbort,
		harm.rewoundLate, harm.logLost, harm.offsetsExpired, harm.readAgain,
	},
	model.NoAbortedRead:        {harm.seenAtOnce, harm.endedLate, harm.writtenLate, harm.logLost},
	model.Atomic:               {harm.outsideKafka, harm.committedOutside, harm.endedLate, harm.takenForRetry, harm.writtenLate, harm.logLost},
	model.NoHangingTransaction: {harm.openedLate, harm.endedLate, harm.logLost},
}

func (h harm) cause() (int, string) {
	for _, rule := range causeRules[h.property] {
		if step, why := rule(h); step > 0 {
			return step, fmt.Sprintf("In step %d %s.", step, why)
		}
	}
	return len(h.Steps), fmt.Sprintf("In step %d %s.", len(h.Steps), h.at(len(h.Steps)).sentence())
}

// blame words the step with this number, unless that is 0.
func (h harm) blame(number int, why func(moment) string) (int, string) {
	if number == 0 {
		return 0, ""
	}
	return number, why(h.at(number))
}

// passes reports that one of the offsets is past the record, which is in the input.
func (m moment) passes(offsets model.Offsets, r model.Record) bool {
	p, input := m.config.PartitionOf(r), &m.after.Input
	return input.Present.Has(r) && offsets[p] > input.OffsetOf(p, r)
}

func (h harm) openedLate() (int, string) {
	opens := func(m moment) bool {
		id := m.Request.ID
		return h.hangs && m.Late && !m.config.Version2 && h.End().Producers(h.log)[id].Open && !m.before.Transactions[id].Logs.Has(h.log) &&
			m.after.Producers(h.log)[id].Open && !m.before.Producers(h.log)[id].Open
	}
	return h.blame(h.lastWhere(opens), func(m moment) string {
		return fmt.Sprintf("the old %s arrives after its transaction has ended, and opens one that the coordinator does not know, "+
			"because this broker does not verify such a write (KIP-890)", m.request())
	})
}

func (h harm) skipped() (int, string) {
	skips := func(m moment) bool { return m.Skips && !m.Written && m.Records.Has(h.record) }
	return h.blame(h.lastWhere(skips), func(m moment) string {
		return fmt.Sprintf("%s gives up on %s and goes on, so its next commit passes the record", m.Instance, h.record)
	})
}

func (h harm) resetPast() (int, string) {
	resets := func(m moment) bool {
		p := m.config.PartitionOf(h.record)
		return (m.resets() && m.before.Group.Committed[p] == model.NoOffset || m.Action == model.ResetOffset) && m.passes(m.Offsets, h.record)
	}
	return h.blame(h.lastWhere(resets), func(m moment) string {
		return fmt.Sprintf("%s goes past %s, because it has no offset to go on from and auto.offset.reset is latest", m.Instance, h.record)
	})
}

func (h harm) takenForRetry() (int, string) {
	dropped := func(m moment) bool {
		first := func(e model.Entry) bool { return e.Record == m.Request.Record && e.Attempt == m.Request.Attempt }
		return m.deduplicated() && !m.Late && h.records.Has(m.Request.Record) && !slices.ContainsFunc(m.before.Output.All(), first)
	}
	return h.blame(h.lastWhere(dropped), func(m moment) string {
		return fmt.Sprintf("the output acknowledges %s without storing it, because this client has reused the sequence number of a failed send", m.Request.Record)
	})
}

// endedLate finds an EndTxn that ends another transaction than the one it was sent for.
func (h harm) endedLate() (int, string) {
	ends := func(m moment) bool {
		retry := func(earlier moment) bool { return earlier.Request == m.Request && earlier.Action == m.Action }
		return m.Late && m.Action >= model.CommitTransaction && !m.config.Version2 && h.lastBefore(m.number, retry) > h.HeldAt(m.number)
	}
	return h.blame(h.lastWhere(ends), func(m moment) string {
		return fmt.Sprintf("the %s of an earlier transaction ends a later one, because transaction version 1 gives both the same epoch (KAFKA-17754)", m.request())
	})
}

// writtenLate finds a write that becomes part of another transaction than its own.
func (h harm) writtenLate() (int, string) {
	strays := func(m moment) bool {
		writes := m.Action == model.Produce && !m.deduplicated() || m.Action == model.SendOffsets
		return m.Late && writes && m.Error == model.NoError && !m.config.Version2 && m.before.Attempts[m.Request.Attempt].Stage != model.Running
	}
	return h.blame(h.lastWhere(strays), func(m moment) string {
		return fmt.Sprintf("the %s of an earlier transaction becomes part of a later one, because transaction version 1 cannot tell them apart", m.request())
	})
}

var logLosses = [...]string{
	model.InputLog:   "the input is cut back below the consumer's position",
	model.OutputLog:  "the output loses records or markers that were acknowledged",
	model.OffsetsLog: "__consumer_offsets loses offsets or markers that were acknowledged",
	model.StateLog:   "__transaction_state goes back, so the coordinator forgets what it has done for a transaction",
}

func (h harm) logLost() (int, string) {
	loses := func(m moment) bool {
		return m.Action == model.LoseTail && (m.Log != model.InputLog || !m.config.LeaderEpochs)
	}
	return h.blame(h.lastWhere(loses), func(m moment) string {
		if m.Log == model.InputLog {
			return logLosses[m.Log] + ", and this client does not check leader epochs to find out where"
		}
		return logLosses[m.Log]
	})
}

// givesUp reports that the step ends an attempt with the record, without a commit that has succeeded.
func (m moment) givesUp(r model.Record) bool {
	a := m.before.Apps[m.Instance].Attempt
	succeeds := m.Action == model.CommitTransaction && m.Error == model.NoError
	return a != model.NoAttempt && m.after.Apps[m.Instance].Attempt != a && !succeeds && m.before.Attempts[a].Records.Has(r)
}

func (h harm) notRewound() (int, string) {
	stays := func(m moment) bool {
		fenced := m.config.GoesOnIfFenced && m.config.Rewind == model.ToBatch && m.Error == model.Fenced && m.Action != model.Produce
		return (m.config.Rewind == model.Nowhere || fenced) && m.givesUp(h.record) && m.after.Apps[m.Instance].Phase != model.Off
	}
	return h.blame(h.lastWhere(stays), func(m moment) string {
		return fmt.Sprintf("%s gives up the transaction with %s, and an abort does not move the consumer's position back (KAFKA-17582)", m.Instance, h.record)
	})
}

func (h harm) committedEarly() (int, string) {
	commits := func(m moment) bool {
		return m.passes(m.after.Group.Committed, h.record) && !m.passes(m.before.Group.Committed, h.record)
	}
	return h.blame(h.lastWhere(commits), func(m moment) string {
		because := "the application has dropped its batch and goes on"
		switch c := m.config; {
		case c.Commit == model.Before && c.OneAtATime:
			because = "this client commits a record before it returns it"
		case c.Commit == model.Before:
			because = "the application commits first"
		case c.Commit == model.OnTimer || c.AutoCommit && c.Timer == model.OnTimer:
			because = "this client commits whatever it has handed over, from another thread"
		case c.Async:
			because = "the record only waits for the worker thread"
		case m.after.Apps[m.Instance].Phase == model.Off && !m.Late:
			because = "closing the consumer commits everything that it has polled"
		}
		return fmt.Sprintf("the committed offset passes %s before it is handled, because %s", h.record, because)
	})
}

// copies are the steps that give the record its last two effects.
func (h harm) copies() (first, second int) {
	gives := func(m moment) bool { return m.gives(h.record) && !m.deduplicated() }
	second = h.lastWhere(gives)
	return h.lastBefore(second, gives), second
}

// restart is the step from whose position the record is polled for the last time. It is 0 if that is the first position.
func (h harm) restart() int {
	poll := h.lastWhere(func(m moment) bool { return m.Action == model.Poll && m.Records.Has(h.record) })
	return h.lastBefore(poll, func(m moment) bool {
		positions := takes(model.FetchOffsets, model.Seek, model.ResetOffset)(m)
		return positions && m.Instance == h.at(poll).Instance && m.Offsets[m.config.PartitionOf(h.record)] != model.NoOffset
	})
}

func (h harm) retriedStored() (int, string) {
	stored := func(m moment) bool { return m.Written && m.Records.Has(h.record) }
	return h.blame(h.lastWhere(stored), func(moment) string {
		return fmt.Sprintf("the write of %s fails although it is stored, and the application cannot tell", h.record)
	})
}

func (h harm) committedByFormerOwner() (int, string) {
	former := func(m moment) bool {
		p := m.config.PartitionOf(h.record)
		commits := (m.Action == model.SendOffsets || m.Action == model.OffsetCommit && m.config.Commit == model.Before) && m.Error == model.NoError
		owns := m.before.Group.Members[m.Instance].Active && m.before.Apps[m.Instance].Consumer.Assigned.Has(p)
		return commits && !owns && m.passes(m.Request.Offsets, h.record)
	}
	return h.blame(h.lastWhere(former), func(m moment) string {
		if m.config.Transactional() && !m.config.GroupMetadata {
			return fmt.Sprintf("the group takes an offset from %s, which has lost the partition, because the request has no group metadata (KIP-447)", m.Instance)
		}
		return fmt.Sprintf("the group takes an offset from %s, which has lost the partition, because the client has rejoined in the background "+
			"and the group checks only the generation", m.Instance)
	})
}

func (h harm) readUnstable() (int, string) {
	if n := h.restart(); n > 0 && h.at(n).readsUnstable() {
		return n, fmt.Sprintf("%s takes the committed offset while a newer one is pending, because it does not wait for stable offsets (KIP-447)", h.at(n).Instance)
	}
	return 0, ""
}

func (h harm) repeatedAfterAbort() (int, string) {
	n := h.restart()
	if n > 0 && h.at(n).Action == model.Seek && h.Config.Rewind == model.ToBatch && !h.Config.External && !h.Config.ReadUncommitted {
		return n, fmt.Sprintf("%s seeks back to the start of its batch, although the commit that timed out may have succeeded", h.at(n).Instance)
	}
	return h.seenAtOnce()
}

// seenAtOnce is for an effect that no abort can hide.
func (h harm) seenAtOnce() (int, string) {
	first, second := h.copies()
	if h.property != model.AtMostOnce || first == 0 {
		first = second
	}
	if h.Config.Transactional() && h.Config.ReadUncommitted && !h.Config.External {
		return first, fmt.Sprintf("a read_uncommitted reader gets %s at once, whatever becomes of its transaction", h.record)
	}
	if h.Config.Transactional() && h.Config.External {
		return first, fmt.Sprintf("%s has its effect outside Kafka, where no abort can undo it", h.record)
	}
	return 0, ""
}

func (h harm) outsideKafka() (int, string) {
	if !h.Config.External {
		return 0, ""
	}
	return h.seenAtOnce()
}

func (h harm) committedOutside() (int, string) {
	outside := func(m moment) bool {
		return m.Action != model.WriteMarker && m.after.Group.CommittedBy[h.attempt] && !m.before.Group.CommittedBy[h.attempt]
	}
	return h.blame(h.lastWhere(outside), func(moment) string {
		return "the consumer commits the offset outside the transaction, because enable.auto.commit is on"
	})
}

func (h harm) rewoundLate() (int, string) {
	rewinds := func(m moment) bool {
		return m.Late && m.passes(m.before.Group.Committed, h.record) && !m.passes(m.after.Group.Committed, h.record)
	}
	return h.blame(h.lastBefore(h.restart(), rewinds), func(moment) string {
		return "an old OffsetCommit moves the committed offset back, because the group takes the last one that arrives"
	})
}

func (h harm) offsetsExpired() (int, string) {
	return h.blame(h.lastBefore(h.restart(), takes(model.ExpireOffsets)), func(moment) string {
		return "the group's offsets expire, and auto.offset.reset sends the next consumer back"
	})
}

func (h harm) readAgain() (int, string) {
	first, _ := h.copies()
	return h.blame(h.restart(), func(m moment) string {
		handler, state := h.at(first).Instance, "has handled"
		if first > m.number {
			state = "is still going to handle"
		}
		return fmt.Sprintf("%s goes back to %s, which %s %s, because no offset past it is committed", m.Instance, h.record, handler, state)
	})
}
