package traces

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"kafkamc/invariants"
	"kafkamc/model"
)

// A causeRule looks for one way in which harm comes about. It returns the number of the step that made the harm
// certain or possible, and what follows "In step N" in the sentence. The number is 0 if the rule does not apply.
type causeRule func(diagnosis) (step int, why string)

// causeRules are tried in order, so a rule need not exclude what the ones before it find.
var causeRules = map[invariants.Property][]causeRule{
	invariants.NoLostAck:         append([]causeRule{diagnosis.ackedWithLater, diagnosis.mistakenForRetry, diagnosis.neverAnswered, diagnosis.ackedByDeposed, diagnosis.ackedEarly}, lossRules...),
	invariants.NoLostRead:        lossRules,
	invariants.LogMatching:       append([]causeRule{diagnosis.torn, diagnosis.keptDivergentTail}, lossRules...),
	invariants.NoDuplicate:       {diagnosis.resentAfterRestart, diagnosis.resentByProduct, diagnosis.renumberedForOthers, diagnosis.renumbered, diagnosis.appendedTwice, diagnosis.torn},
	invariants.InOrder:           {diagnosis.overtaken, diagnosis.torn},
	invariants.FailedMeansAbsent: {diagnosis.failedButWritten},
	invariants.ProducerSurvives:  {diagnosis.fatalRejection},
	invariants.NoGap:             {diagnosis.skipped},
}

// Explain sets Cause and CauseStep from the steps of a trace that Build made or Verify accepts.
func (t *Trace) Explain(config model.Config, property invariants.Property) {
	a := diagnosis{Trace: t, config: config, comparesLogs: property == invariants.LogMatching}
	if len(t.Records) > 0 {
		a.record, a.other = t.Records[0], t.Records[len(t.Records)-1]
	}
	// Of two entries at one offset, the one that was lost is the one that the leader lacks.
	if a.comparesLogs && a.leader().has(a.record) {
		a.record, a.other = a.other, a.record
	}
	a.conclude(append([]causeRule{diagnosis.fetchedLate}, causeRules[property]...))
}

// ExplainStuck is Explain for a trace that Stuck made or VerifyStuck accepts.
func (t *Trace) ExplainStuck(config model.Config) {
	diagnosis{Trace: t, config: config}.conclude(stuckRules)
}

// A diagnosis is a trace with what the cause rules need to know. Steps are numbered from 1, and 0 stands for none.
type diagnosis struct {
	*Trace
	config model.Config
	// record is the one that is harmed, and other the second that the conclusion names, if any.
	record, other string
	// comparesLogs: the harm is in any replica's log, and not only in a leader's.
	comparesLogs bool
}

func (a diagnosis) conclude(rules []causeRule) {
	a.Cause, a.CauseStep = "", 0
	for _, rule := range append(slices.Clip(rules), diagnosis.lastStep) {
		if step, why := rule(a); step > 0 {
			a.Cause, a.CauseStep = fmt.Sprintf("In step %d %s.", step, why), step
			return
		}
	}
}

// lastStep is all that can be said where no rule applies.
func (a diagnosis) lastStep() (int, string) {
	return len(a.Steps), "the harm is done: " + a.step(len(a.Steps)).Text
}

// step is the zero Step, with the initial state, for 0.
func (t *Trace) step(number int) Step {
	if number == 0 {
		return Step{State: t.Initial}
	}
	return t.Steps[number-1]
}

func (a diagnosis) end() State { return a.after(len(a.Steps)) }

// leader is the broker that the controller has as leader after the last step.
func (a diagnosis) leader() Broker { return a.end().broker(a.end().Controller.Leader) }

// A stepTest is given a step with the state before it.
type stepTest func(before State, s Step) bool

// lastUpTo finds the last step that passes the test, among those up to a number.
func (a diagnosis) lastUpTo(number int, test stepTest) int {
	for number > 0 && !test(a.after(number-1), a.step(number)) {
		number--
	}
	return number
}

func (a diagnosis) last(test stepTest) int { return a.lastUpTo(len(a.Steps), test) }

func (a diagnosis) first(test stepTest) int {
	for i, s := range a.Steps {
		if test(a.after(i), s) {
			return i + 1
		}
	}
	return 0
}

// makes tests for a step that makes something true.
func makes(holds func(State) bool) stepTest {
	return func(before State, s Step) bool { return !holds(before) && holds(s.State) }
}

func takes(actions ...model.Action) stepTest {
	return func(_ State, s Step) bool { return slices.Contains(actions, s.Action) }
}

func (b Broker) name() string { return brokerName(b.ID) }

func (b Broker) has(record string) bool {
	return slices.Contains(b.Log, record) || b.EarlierBatch && record == recordName(model.EarlierBatch)
}

// holders are the brokers whose logs have the record.
func (s State) holders(record string) (ids []int) {
	for _, b := range s.Brokers {
		if b.has(record) {
			ids = append(ids, b.ID)
		}
	}
	return ids
}

// named reads as "b1 and b2".
func named(ids []int) string { return andList(namesOf(ids)) }

// agreeing reads as "b1 has" or "b1 and b2 have".
func agreeing(ids []int, singular, plural string) string {
	return named(ids) + " " + english.PluralWord(len(ids), singular, plural)
}

func without(ids, others []int) []int {
	return slices.DeleteFunc(slices.Clone(ids), func(id int) bool { return slices.Contains(others, id) })
}
