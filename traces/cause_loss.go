package traces

import (
	"fmt"
	"slices"
	"strings"

	"kafkamc/model"
)

// lossRules find why a committed record is gone: first how a leader came to lack it, then how every replica did.
var lossRules = []causeRule{
	diagnosis.committedByDeposed, diagnosis.electedUncleanly, diagnosis.wronglyDroppedFromELR, diagnosis.electedLastKnown, diagnosis.committedBehindELR,
	diagnosis.joinedWithout, diagnosis.stayedInISR, diagnosis.neverSynced, diagnosis.committedAlone, diagnosis.lastCopyLost,
}

func (a diagnosis) acked() int {
	return a.first(makes(func(s State) bool { return slices.Contains(s.Acked, a.record) }))
}

// committed finds the step at which a leader's high watermark first passes the record, and that leader.
func (a diagnosis) committed() (int, Broker) {
	for i, s := range a.Steps {
		for _, b := range s.State.Brokers {
			if b.Leads && slices.Contains(b.records(0, b.HighWatermark), a.record) {
				return i + 1, b
			}
		}
	}
	return 0, Broker{}
}

// existed reports that some broker has had the record by this step. No earlier step can be blamed for lacking it.
func (a diagnosis) existed(number int) bool {
	return a.Initial.holders(a.record) != nil || a.lastUpTo(number, func(_ State, s Step) bool { return s.State.holders(a.record) != nil }) > 0
}

// deposed finds the step that has ended a broker's term, if the controller has another leader or none after a step.
func (a diagnosis) deposed(id, number int) int {
	if a.after(number).Controller.Leader == id {
		return 0
	}
	return a.lastUpTo(number, makes(func(s State) bool { return s.Controller.Leader != id }))
}

// lostBy finds the last step that takes the record from a broker.
func (a diagnosis) lostBy(id int) int {
	return a.last(makes(func(s State) bool { return !s.broker(id).has(a.record) }))
}

// elected finds the election of a final leader that lacked the record then, if it was of one of these kinds.
func (a diagnosis) elected(kinds ...model.Election) int {
	id := a.leader().ID
	n := a.last(func(_ State, s Step) bool { return id != 0 && s.Args.Elected == id })
	if a.leader().has(a.record) || a.lostBy(id) > n || !a.existed(n) ||
		!slices.ContainsFunc(kinds, func(kind model.Election) bool { return kind.String() == a.step(n).Args.Election }) {
		return 0
	}
	return n
}

// lack says how the final leader comes to be without the record.
func (a diagnosis) lack() string {
	if lost := a.lostBy(a.leader().ID); lost > 0 {
		return fmt.Sprintf("it lost %s in step %d", a.record, lost)
	}
	return "it never fetched " + a.record
}

// fate says what became of the record: the election of a leader without it, or the loss of its last copy.
func (a diagnosis) fate() string {
	if n := a.elected(model.FromISR, model.FromELR, model.LastKnownLeader, model.Unclean); n > 0 && a.end().holders(a.record) != nil {
		return fmt.Sprintf("%s is elected without it in step %d", a.leader().name(), n)
	}
	if b := a.leader(); b.ID != 0 && !b.has(a.record) && a.lostBy(b.ID) == 0 && a.end().holders(a.record) != nil {
		return b.name() + " leads without it"
	}
	return a.losses()
}

// losses says how each broker that had the record came to lose it.
func (a diagnosis) losses() string {
	var ways []string
	brokers, steps := map[string][]int{}, map[string]int{}
	for _, b := range a.Initial.Brokers {
		n := a.lostBy(b.ID)
		if n == 0 {
			continue
		}
		way := "when a reassignment deletes the log"
		if known, ok := waysToLose[a.step(n).Action]; ok && a.step(n).Args.Broker == b.ID {
			way = known
		}
		if brokers[way] == nil {
			ways = append(ways, way)
		}
		brokers[way], steps[way] = append(brokers[way], b.ID), max(steps[way], n)
	}
	slices.SortStableFunc(ways, func(x, y string) int { return steps[x] - steps[y] })
	for i, way := range ways {
		ways[i] = agreeing(brokers[way], "loses", "lose") + " it " + way
	}
	return strings.Join(ways, ", and ")
}

var waysToLose = map[model.Action]string{
	model.CutPower: "in a power loss, before it is synced to disk",
	model.TearRoll: "in a power loss, before it is synced to disk",
	model.WipeDisk: "with the disk",
	model.Truncate: "by truncating",
}

func (a diagnosis) mistakenForRetry() (int, string) {
	n := a.last(func(_ State, s Step) bool {
		return s.Action == model.Deduplicate && s.Args.Record == a.record && !s.State.broker(s.Args.Broker).has(a.record)
	})
	return n, fmt.Sprintf("%s takes %s for a retry, because the producer gave it the sequence number of another batch, so it is "+
		"acknowledged and never written", brokerName(a.step(n).Args.Broker), a.record)
}

func (a diagnosis) neverAnswered() (int, string) {
	if a.config.Producer.Acks != model.Acks0 {
		return 0, ""
	}
	return a.acked(), "the producer counts " + a.record + " as sent, because acks=0 waits for no answer, so it never learns of the loss and never retries"
}

// answeredAlone finds the append that acks=1 has answered, and the broker that made it.
func (a diagnosis) answeredAlone() (int, Broker) {
	ack := a.acked()
	if a.config.Producer.Acks != model.Acks1 {
		return 0, Broker{}
	}
	n := a.lastUpTo(ack, func(before State, s Step) bool {
		return s.Args.Broker == a.step(ack).Args.Broker && !s.Args.Late && appends(a.record)(before, s)
	})
	return n, a.after(n).broker(a.step(n).Args.Broker)
}

func (a diagnosis) ackedByDeposed() (int, string) {
	n, b := a.answeredAlone()
	if n == 0 || a.deposed(b.ID, n) == 0 {
		return 0, ""
	}
	return n, fmt.Sprintf("%s appends %s and answers at once, although it was deposed in step %d, because acks=1 lets it acknowledge alone; %s",
		b.name(), a.record, a.deposed(b.ID, n), a.fate())
}

func (a diagnosis) ackedEarly() (int, string) {
	const because = "because acks=1 does not wait for the followers"
	appended, b := a.answeredAlone()
	lacks := func(n int) bool {
		return len(without(append([]int{a.leader().ID}, a.after(n).Controller.ISR...), append(a.after(n).holders(a.record), 0))) > 0
	}
	switch n := a.acked(); {
	case appended == 0 || !lacks(appended) || !lacks(n):
		return 0, ""
	case a.after(n).broker(b.ID).has(a.record):
		return n, fmt.Sprintf("%s is acknowledged while only %s it, %s; %s", a.record, agreeing(a.after(n).holders(a.record), "has", "have"), because, a.fate())
	case len(a.after(appended).Controller.ISR) == 1:
		return 0, ""
	}
	return appended, fmt.Sprintf("%s appends %s and answers at once, %s; %s", b.name(), a.record, because, a.fate())
}

// committedByDeposed: the record is younger than the election that has replaced its leader.
func (a diagnosis) committedByDeposed() (int, string) {
	n, by := a.committed()
	election := a.lastUpTo(n, func(_ State, s Step) bool { return s.Args.Elected != 0 })
	if election == 0 || a.deposed(by.ID, n) == 0 || a.existed(election) {
		return 0, ""
	}
	return n, fmt.Sprintf("%s commits %s although it was deposed in step %d, because it has not heard of that, and counts only %s as the ISR; %s",
		by.name(), a.record, a.deposed(by.ID, n), named(by.ISR), a.fate())
}

func (a diagnosis) electedUncleanly() (int, string) {
	n, what := a.elected(model.Unclean), "an unclean election"
	if a.step(n).Action == model.ForceElection {
		what = "the operator's unclean election"
	}
	return n, fmt.Sprintf("%s makes %s the leader from outside the ISR, although %s", what, a.leader().name(), a.lack())
}

// leftELR finds the last step before an election that takes a broker with the record out of the ELR, and those brokers.
func (a diagnosis) leftELR(election int) (int, []int) {
	left := func(before State, s Step) []int {
		gone := without(before.Controller.ELR, slices.Concat(s.State.Controller.ELR, s.State.Controller.ISR))
		return slices.DeleteFunc(gone, func(id int) bool { return !a.end().broker(id).has(a.record) })
	}
	n := a.lastUpTo(election, func(before State, s Step) bool { return len(left(before, s)) > 0 })
	return n, left(a.after(max(n-1, 0)), a.step(n))
}

func (a diagnosis) wronglyDroppedFromELR() (int, string) {
	election := a.elected(model.LastKnownLeader)
	n, dropped := a.leftELR(election)
	if !takes(model.AssignDirectory, model.AssignEarly)(State{}, a.step(n)) {
		return 0, ""
	}
	return n, fmt.Sprintf("a bug of this release drops %s from the ELR when %s reports its new disk, so in step %d %s is elected as the last known leader, although %s",
		named(dropped), brokerName(a.step(n).Args.Broker), election, a.leader().name(), a.lack())
}

func (a diagnosis) electedLastKnown() (int, string) {
	n := a.elected(model.LastKnownLeader)
	why := fmt.Sprintf("the controller falls back on the last known leader, %s, although %s", a.leader().name(), a.lack())
	left, dropped := a.leftELR(n)
	if left == 0 {
		return n, why + ": no other replica is in the ISR or the ELR"
	}
	why += fmt.Sprintf(": %s %s, but left the ELR in step %d", agreeing(dropped, "still has", "still have"), a.record, left)
	if a.step(left).Action == model.Register {
		why += " because of its unclean stop"
	}
	return n, why
}

func (a diagnosis) committedBehindELR() (int, string) {
	n, by := a.committed()
	election := a.elected(model.FromELR)
	if election == 0 || by.MinISR == 0 || by.MinISR >= a.minISR(n) {
		return 0, ""
	}
	return n, fmt.Sprintf("%s commits %s under the old min.isr=%d, while the controller keeps the ELR by the new one, so in step %d it elects %s, although %s",
		by.name(), a.record, by.MinISR, election, a.leader().name(), a.lack())
}

// joinedWithout: the final leader was let into the ISR without the record.
func (a diagnosis) joinedWithout() (int, string) {
	b, election := a.leader(), a.elected(model.FromISR, model.FromELR)
	n := a.lastUpTo(election, makes(func(s State) bool { return slices.Contains(s.Controller.ISR, b.ID) }))
	lost := a.lostBy(b.ID)
	if n == 0 || n == election || lost > n {
		return 0, ""
	}
	asked := a.lastUpTo(n, func(_ State, s Step) bool { return s.Action == model.ProposeExpand && s.Args.Peer == b.ID })
	var because string
	switch commit, by := a.committed(); {
	case !a.existed(n):
		return commit, fmt.Sprintf("%s commits %s without waiting for %s, which has joined the ISR in step %d; that lets it be elected in step %d",
			by.name(), a.record, b.name(), n, election)
	case lost > asked:
		because = fmt.Sprintf("the controller accepts a request from before %s lost it in step %d", b.name(), lost)
	case lost > 0 && slices.Contains(a.after(n).broker(b.ID).Log, Hole):
		because = fmt.Sprintf("the leader looks only at the end of its log, and not at the hole from step %d", lost)
	case commit > asked:
		because = fmt.Sprintf("%s has asked for that, yet does not wait for it when it commits %s in step %d", by.name(), a.record, commit)
	case !a.after(asked).broker(a.step(asked).Args.Broker).has(a.record):
		return 0, "" // The leader lacked it too.
	default:
		because = "the leader compares it only with its own high watermark, which is still behind"
	}
	return n, fmt.Sprintf("%s joins the ISR without %s, because %s; that lets it be elected in step %d", b.name(), a.record, because, election)
}

// stayedInISR: the final leader remained eligible without the record.
func (a diagnosis) stayedInISR() (int, string) {
	b, election := a.leader(), a.elected(model.FromISR, model.FromELR)
	lost := a.lostBy(b.ID)
	commit, by := a.committed()
	switch truncates := a.step(lost).Action == model.Truncate; {
	case election == 0:
		return 0, ""
	case truncates && commit > lost:
		return lost, fmt.Sprintf("%s truncates %s but stays in the ISR, and %s still counts its earlier fetch when it commits %s in step %d, so %s is elected without it in step %d",
			b.name(), a.record, by.name(), a.record, commit, b.name(), election)
	case truncates:
		return lost, fmt.Sprintf("%s truncates the committed %s but stays in the ISR, so it is elected without it in step %d", b.name(), a.record, election)
	case a.after(election-1).Controller.Leader == 0 && !a.config.ELR:
		return election, fmt.Sprintf("the controller elects %s as the last member of the ISR, although %s: without ELR, no other replica is eligible",
			b.name(), a.lack())
	}
	return election, fmt.Sprintf("the controller elects %s, which it still counts as eligible, although %s", b.name(), a.lack())
}

// neverSynced: with fsync, only a write that a crash has interrupted is left in the page cache.
func (a diagnosis) neverSynced() (int, string) {
	n := a.last(func(_ State, s Step) bool { return s.Action == model.Deduplicate && s.Args.Record == a.record })
	id := a.step(n).Args.Broker
	written := a.lastUpTo(n, makes(func(s State) bool { return s.broker(id).has(a.record) }))
	if written == 0 || a.step(written).Action != model.Kill || a.step(a.lostBy(id)).Action != model.CutPower {
		return 0, ""
	}
	return n, fmt.Sprintf("%s accepts the retry of %s as already written, although its crash in step %d came before the sync and nothing syncs it now; %s",
		brokerName(id), a.record, written, a.losses())
}

func (a diagnosis) committedAlone() (int, string) {
	n, by := a.committed()
	if n == 0 || len(by.ISR) != 1 || len(a.replicas(n)) == 1 || len(a.after(n).holders(a.record)) != 1 {
		return 0, ""
	}
	because := "in this release min.isr does not hold back the high watermark"
	if a.minISR(n) == 1 || by.MinISR == 1 {
		because = "min.isr=1 allows that"
	}
	return n, fmt.Sprintf("%s commits %s with no other copy, because the ISR has shrunk to %s alone and %s; %s",
		by.name(), a.record, by.name(), because, a.fate())
}

func (a diagnosis) lastCopyLost() (int, string) {
	if a.end().holders(a.record) != nil {
		return 0, ""
	}
	n := a.last(makes(func(s State) bool { return s.holders(a.record) == nil }))
	var zones []string
	for _, b := range a.Initial.Brokers {
		if a.lostBy(b.ID) > 0 {
			zones = append(zones, b.Zone)
		}
	}
	where := ""
	if len(zones) > 1 && zones[0] != "" && len(slices.Compact(zones)) == 1 {
		where = ", which never left zone " + zones[0] + ","
	}
	return n, fmt.Sprintf("the last copy of %s%s is gone: %s", a.record, where, a.losses())
}

// fetchedLate: the follower's log ends as the leader's does, so nothing shows that they differ further down.
func (a diagnosis) fetchedLate() (int, string) {
	n := a.last(func(_ State, s Step) bool {
		return s.Action == model.Fetch && s.Args.Late && (a.comparesLogs || a.end().broker(s.Args.Broker).Leads)
	})
	return n, fmt.Sprintf("a bug of this release (KAFKA-18723) lets %s append a batch of the new epoch behind one that it should have truncated, "+
		"so it counts as in sync with a log that differs", brokerName(a.step(n).Args.Broker))
}

func (a diagnosis) torn() (int, string) {
	n := a.last(takes(model.TearRoll))
	if !slices.ContainsFunc(a.end().Brokers, func(b Broker) bool { return slices.Contains(b.Log, Hole) }) {
		return 0, ""
	}
	return n, fmt.Sprintf("a power loss leaves a hole in %s's log, because the new segment is on disk before the end of the old one is",
		brokerName(a.step(n).Args.Broker))
}

func (a diagnosis) keptDivergentTail() (int, string) {
	n := a.last(func(_ State, s Step) bool {
		return (s.Action == model.Follow || s.Action == model.Truncate) && s.Args.Peer != 0 &&
			s.State.broker(s.Args.Broker).has(a.record) && !s.State.broker(s.Args.Peer).has(a.record)
	})
	args := a.step(n).Args
	return n, fmt.Sprintf("%s starts to follow %s but keeps %s, which %s does not have: it misses the point at which their logs diverge",
		brokerName(args.Broker), brokerName(args.Peer), a.record, brokerName(args.Peer))
}
