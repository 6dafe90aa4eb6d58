package traces

import (
	"fmt"
	"slices"

	"kafkamc/model"
)

// appends tests for a step in which a leader writes the record.
func appends(record string) stepTest {
	return func(before State, s Step) bool {
		was, is := before.broker(s.Args.Broker), s.State.broker(s.Args.Broker)
		return was.Leads && len(is.Log) > len(was.Log) && is.Log[len(is.Log)-1] == record && s.Action != model.Fetch
	}
}

// secondCopy finds the step that appends the record to a log that has it.
func (a diagnosis) secondCopy() int {
	return a.last(func(before State, s Step) bool {
		return appends(a.record)(before, s) && before.broker(s.Args.Broker).has(a.record)
	})
}

// separatesCopies reports that one copy of the record was sent before a step: it was written by then, or arrived late.
func (a diagnosis) separatesCopies(number int) bool {
	late := a.lastUpTo(a.secondCopy(), func(before State, s Step) bool { return s.Args.Late && appends(a.record)(before, s) })
	return a.existed(number) || late > 0 && a.first(func(_ State, s Step) bool { return s.sends(a.record) }) < number
}

func (a diagnosis) failed(record string) int {
	return a.first(makes(func(s State) bool { return slices.Contains(s.Failed, record) }))
}

// sequenceErrors name the errors about an idempotent producer's numbering, as a broker's reason.
var sequenceErrors = map[string]string{
	model.OutOfOrderSequenceNumber.String(): "as out of order",
	model.UnknownProducerID.String():        "as from an unknown producer",
	model.InvalidProducerEpoch.String():     "as from an old producer epoch",
}

func getsSequenceError(_ State, s Step) bool {
	return s.Action == model.Reply && sequenceErrors[s.Args.Error] != ""
}

// rejection finds the step at which a broker gave the sequence error that the producer reads in a reply, and says why it did.
func (a diagnosis) rejection(reply int) (int, string) {
	got := a.step(reply).Args
	n := a.lastUpTo(reply, func(_ State, s Step) bool {
		return s.Action == model.Reject && s.Args.Broker == got.Broker && s.Args.Record == got.Record && s.Args.Error == got.Error
	})
	state := a.after(n)
	b := state.broker(got.Broker)
	who, newest := b.name(), ""
	if state.Controller.Leader != b.ID {
		who += ", which has not heard that it no longer leads,"
	}
	if len(b.Log) > 0 {
		newest = b.Log[len(b.Log)-1]
	}
	restart := a.lastUpTo(n, func(_ State, s Step) bool { return s.Action == model.Register && s.Args.Broker == b.ID })
	rejects := fmt.Sprintf("%s rejects %s %s", who, got.Record, sequenceErrors[got.Error])
	switch {
	case got.Error == model.InvalidProducerEpoch.String():
		return n, rejects + ", because it has seen a later one"
	case got.Error == model.UnknownProducerID.String():
		return n, rejects + ", because it holds no batch of it"
	case b.has(got.Record) && restart > 0 && newest != got.Record:
		return n, fmt.Sprintf("%s does not recognise the retry of %s, because since its restart in step %d it remembers only the producer's last batch, %s, and not the usual five",
			who, got.Record, restart, newest)
	case b.has(got.Record) && a.config.Producer.MergesRetries:
		return n, rejects + ", because this client has merged the retry with another batch"
	case a.config.Producer.NumbersEachAttempt:
		return n, rejects + ", because this client takes a new sequence number for each attempt"
	case !b.has(got.Record) && newest > got.Record && newest != Hole:
		return n, rejects + ", because it has already taken the later " + newest
	case !b.has(got.Record):
		return n, rejects + ", because it lacks the batch before it"
	}
	return n, rejects
}

func (a diagnosis) resentAfterRestart() (int, string) {
	second := a.secondCopy()
	n := a.lastUpTo(second, takes(model.RestartProducer))
	if !a.separatesCopies(n) {
		return 0, ""
	}
	cannotTell := "without idempotence the broker cannot tell"
	if a.config.Producer.Idempotence {
		cannotTell = "idempotence does not span producer ids"
	}
	return n, fmt.Sprintf("the application restarts before it has an answer for %s, so it sends it again, and %s", a.record, cannotTell)
}

// resentByProduct: the library has given the record up. With idempotence, any other second copy takes a sequence error.
func (a diagnosis) resentByProduct() (int, string) {
	second := a.secondCopy()
	n := a.lastUpTo(second, func(_ State, s Step) bool { return s.Action == model.ExpireBatch && s.Args.Record == a.record })
	if p := a.config.Producer; !p.Resends || p.Idempotence && a.lastUpTo(second, getsSequenceError) > n {
		return 0, ""
	} else if n == 0 && p.Idempotence {
		n = a.failedAttempt(second)
	}
	return n, fmt.Sprintf("the library gives up on %s, and the product around it sends it anew, which no broker can tell from a new record", a.record)
}

// renumberedForOthers: the epoch is bumped for the sake of another batch, although the record is stored under the old one.
func (a diagnosis) renumberedForOthers() (int, string) {
	second, p := a.secondCopy(), a.config.Producer
	n := a.lastUpTo(second, func(_ State, s Step) bool {
		return s.Action == model.Renumber || s.Action == model.ExpireBatch && p.Idempotence && p.OnExpiry == model.CloseConnection
	})
	why := "an error on another partition"
	if s := a.step(n); s.Action == model.ExpireBatch {
		why = "the expiry of " + s.Args.Record
	}
	if n < a.lastUpTo(second, getsSequenceError) {
		return 0, ""
	}
	return n, fmt.Sprintf("%s makes this client start a new epoch for every open batch, in which %s looks new and is written again", why, a.record)
}

// ackedWithLater: the ack of a later batch has counted for the record.
func (a diagnosis) ackedWithLater() (int, string) {
	n := a.acked()
	got := a.step(n).Args
	if !a.config.Producer.AcksEarlier || got.Record == a.record || a.after(n).holders(a.record) != nil {
		return 0, ""
	}
	return n, fmt.Sprintf("this client takes the ack of %s for one of the earlier %s too, although %s never stored it: a leader that holds no "+
		"batch of the producer takes any sequence number as the first", got.Record, a.record, brokerName(got.Broker))
}

// renumbered: a sequence error made the producer number its open batches anew, so that a retry looks like a new batch.
func (a diagnosis) renumbered() (int, string) {
	reply := a.lastUpTo(a.secondCopy(), getsSequenceError)
	if reply == 0 || a.config.Producer.NumbersEachAttempt {
		return 0, ""
	}
	n, why := a.rejection(reply)
	if a.after(n).holders(a.record) == nil {
		return n, fmt.Sprintf("%s; the producer starts a new epoch while an earlier attempt of %s is still under way, and both are written", why, a.record)
	}
	return n, fmt.Sprintf("%s; the producer starts a new epoch, in which %s looks new and is written again", why, a.record)
}

func (a diagnosis) appendedTwice() (int, string) {
	n := a.secondCopy()
	why := fmt.Sprintf("%s appends %s a second time", brokerName(a.step(n).Args.Broker), a.record)
	switch p := a.config.Producer; {
	case p.Idempotence && p.NumbersEachAttempt:
		return n, why + ", because this client gave the retry a new sequence number"
	case p.Idempotence:
		return n, why + ", because the producer has started a new epoch since its first attempt"
	}
	setback := a.failedAttempt(n)
	after := "losing its connection"
	if s := a.step(setback); s.Action == model.Reply {
		after = "getting " + s.Args.Error
	}
	return n, fmt.Sprintf("%s: the producer retried after %s in step %d, and without idempotence a retry looks like a new record", why, after, setback)
}

func (s Step) dropsConnection() bool {
	return s.Action == model.DropConnection || s.Action == model.CloseFenced || s.Action == model.ExpireBatch && s.Args.Broker != 0
}

// failedAttempt finds the last step, up to a number, in which an attempt to send the record fails.
func (a diagnosis) failedAttempt(number int) int {
	return a.lastUpTo(number, func(_ State, s Step) bool {
		return s.Action == model.Disconnect || s.dropsConnection() || s.Action == model.Reply && s.Args.Record == a.record && s.Args.Error != ""
	})
}

// overtaken: record was sent first, and other is appended ahead of it.
func (a diagnosis) overtaken() (int, string) {
	n := a.last(func(before State, s Step) bool {
		return appends(a.other)(before, s) && !before.broker(s.Args.Broker).has(a.record)
	})
	if n == 0 {
		return 0, ""
	}
	b := a.after(n - 1).broker(a.step(n).Args.Broker)
	why := fmt.Sprintf("%s appends %s ahead of %s", b.name(), a.other, a.record)
	switch p := a.config.Producer; {
	case !p.Idempotence && a.step(a.last(appends(a.record))).Args.Late:
		return n, why + ", which is still unread on the old connection, and without idempotence nothing keeps order between connections"
	case a.last(func(_ State, s Step) bool { return s.Args.Partial && s.Args.Record == a.record }) > 0:
		return n, why + ", which was only partly written to its socket, and so is sent again even with acks=0"
	case !p.Idempotence:
		return n, why + ", which has to be sent again, and without idempotence nothing makes " + a.other + " wait for it"
	case p.NumbersEachAttempt:
		return n, why + ", because this client gave " + a.other + " the sequence number that was due"
	case !b.EarlierBatch && len(b.Log) == 0:
		if lost := a.lastUpTo(n, makes(func(s State) bool { return !s.broker(b.ID).EarlierBatch })); lost > 0 {
			return n, fmt.Sprintf("%s, because it lost the producer's earlier batches in step %d, and so takes any sequence number as the first", why, lost)
		}
		return n, why + ", because it holds no batch of this producer yet, and so takes any sequence number as the first"
	}
	return n, why + ", because " + a.other + " has a new producer id or epoch, whose sequence does not wait for " + a.record
}

// givesUp finds the step that decides that the record is reported as failed, and says why.
func (a diagnosis) givesUp() (int, string) {
	n := a.failed(a.record)
	s := a.step(n)
	switch {
	case getsSequenceError(State{}, s):
		n, why := a.rejection(n)
		return n, why + ", so the producer gives up on " + a.record
	case s.Action == model.ExpireBatch:
		return n, "the producer gives up on " + a.record + " because delivery.timeout.ms has passed"
	case s.Action == model.Reply:
		return n, "the producer gives up on " + a.record + " because it has no retry left after " + s.Args.Error
	}
	return n, "the producer gives up on " + a.record + " because it has no retry left after losing its connection"
}

func (a diagnosis) failedButWritten() (int, string) {
	n, why := a.givesUp()
	written := a.last(appends(a.record))
	if written > n {
		return n, fmt.Sprintf("%s, but a request with it is still under way, and is appended in step %d", why, written)
	}
	return n, fmt.Sprintf("%s, but that does not undo the append of step %d", why, written)
}

func (a diagnosis) skipped() (int, string) {
	n, why := a.givesUp()
	return n, fmt.Sprintf("%s, and nothing holds back the later %s, which is appended in step %d", why, a.other, a.last(appends(a.other)))
}

func (a diagnosis) fatalRejection() (int, string) {
	reply := a.last(getsSequenceError)
	if reply == 0 {
		return 0, ""
	}
	n, why := a.rejection(reply)
	return n, why + ", and this client treats that error as fatal"
}
