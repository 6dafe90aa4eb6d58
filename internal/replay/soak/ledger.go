package soak

import (
	"fmt"
	"slices"
	"strings"

	"kafkamc/internal/replay/cluster"
	"kafkamc/internal/text/markup"
	"kafkamc/model"
)

// state is the controller's record of a partition. Its epoch would outgrow the model's.
type state struct {
	model.Controller
	epoch int
}

func (s state) healthy(rf int) bool {
	return s.Controller == model.Controller{Leader: 1, ISR: 2<<rf - 2}
}

// entry is a record of the controller's log as one partition sees it.
type entry struct {
	offset int64
	// lease is nil for a change of the partition. Its broker is zero if that has no replica.
	lease *model.ControllerEvent
	after state
}

// ledger is a partition's entries. The first has been checked, or is its creation.
type ledger struct {
	*partition
	controller *model.Model
	entries    []entry
}

func newLedger(p *partition) *ledger {
	return &ledger{partition: p, controller: model.New(p.settings.Settings.Model(1), model.Options{})}
}

func (l *ledger) now() state { return l.entries[len(l.entries)-1].after }

// check divides the entries into steps of the model, each a change of a lease, a change of the
// partition, or both. If that cannot be done, it tells where.
func (l *ledger) check() (changes int, account string) {
	// reached has the steps that lead to each entry, for those that the model can end a step at.
	reached, furthest := map[int][]decision{0: {}}, 0
	for from := range l.entries {
		steps, ok := reached[from]
		if !ok {
			continue
		}
		furthest = from
		for to := from + 1; to <= from+2 && to < len(l.entries); to++ {
			before, after := l.entries[from].after, l.entries[to].after
			if event, ok := l.explain(before, l.entries[from+1:to+1]); ok && reached[to] == nil {
				reached[to] = append(slices.Clip(steps), decision{event, before, after})
			}
		}
	}
	for _, e := range l.entries[1 : furthest+1] {
		if e.lease == nil {
			changes++
		}
	}
	if furthest < len(l.entries)-1 {
		return changes, l.account(furthest)
	}
	l.entries = l.entries[furthest:]
	for _, d := range reached[furthest] {
		l.met.count(d)
	}
	return changes, ""
}

// decision is a step of the controller.
type decision struct {
	model.ControllerEvent
	before, after state
}

// explain finds the event on which the model writes these one or two entries.
func (l *ledger) explain(before state, entries []entry) (model.ControllerEvent, bool) {
	first, last := entries[0], entries[len(entries)-1]
	var events []model.ControllerEvent
	switch {
	case len(entries) == 1 && first.lease == nil:
		events = changesWithoutALease(before, last.after)
	case len(entries) == 1 && (first.lease.Broker == 0 || first.lease.Action == model.Fence && last.after == before):
		// It is about another broker, or the session timer of one that was fenced as it stopped.
		return model.ControllerEvent{}, true
	case len(entries) == 1:
		events = []model.ControllerEvent{*first.lease}
	// Kafka writes a broker's leaving after what follows from it, and anything else before.
	case first.lease == nil && last.lease != nil && leaves(last.lease.Action):
		events = []model.ControllerEvent{*last.lease}
	case first.lease != nil && last.lease == nil && !leaves(first.lease.Action):
		events = []model.ControllerEvent{*first.lease}
	}
	for _, event := range events {
		if l.decides(before, event, last.after) {
			return event, true
		}
	}
	return model.ControllerEvent{}, false
}

func leaves(action model.Action) bool { return action == model.Fence || action == model.Register }

func changesWithoutALease(before, after state) []model.ControllerEvent {
	events := []model.ControllerEvent{
		{Action: model.AcceptISR, Broker: before.Leader, ISR: after.ISR},
		{Action: model.MoveLeader, Broker: after.Leader},
		{Action: model.Elect},
	}
	for b := range before.Unassigned.All {
		events = append(events, model.ControllerEvent{Action: model.AssignDirectory, Broker: b})
	}
	return events
}

func (l *ledger) decides(before state, event model.ControllerEvent, after state) bool {
	from := []model.Controller{before.Controller}
	switch {
	case event.Action == model.Unfence && event.Broker == 0:
		// Any broker's return makes the controller look at every partition without a leader.
		event = model.ControllerEvent{Action: model.Elect}
	case event.Action == model.Register && !before.Fenced.Has(event.Broker):
		// A broker can register once its session is over, before the timer that fences it has run.
		from = l.controller.Decide(before.Controller, model.ControllerEvent{Action: model.Fence, Broker: event.Broker})
	}
	want := after.Controller
	want.LeaderEpoch = model.Epoch(after.epoch - before.epoch)
	return slices.ContainsFunc(from, func(c model.Controller) bool { return slices.Contains(l.controller.Decide(c, event), want) })
}

// account shows the entries around the last one that the model can reach.
func (l *ledger) account(reached int) string {
	const context = 4
	var text strings.Builder
	fmt.Fprintf(&text, "%s (%s):\n", l.partition, l.settings.Name)
	for i := max(reached-context, 0); i < min(reached+3, len(l.entries)); i++ {
		e, mark, what := l.entries[i], " ", "change"
		if i == reached+1 {
			mark = "!"
		}
		if e.lease != nil {
			what = fmt.Sprint(e.lease.Action, " ", l.names(1<<e.lease.Broker))
		}
		s := e.after
		fmt.Fprintf(&text, "%s %6d %-14s leader %s in epoch %d, ISR %s, ELR %s, last known leader %s, fenced %s, new disk unreported %s\n",
			mark, e.offset, what, l.names(1<<s.Leader), s.epoch, l.names(s.ISR), l.names(s.ELR),
			l.names(1<<s.LastKnownLeader), l.names(s.Fenced), l.names(s.Unassigned))
	}
	return text.String()
}

// names turns places back into brokers.
func (p *partition) names(set model.BrokerSet) string {
	var nodes []cluster.Node
	for b := range (set &^ 1).All {
		nodes = append(nodes, p.replicas[b-1])
	}
	if slices.Sort(nodes); nodes == nil {
		return "none"
	}
	return markup.Join(nodes, ",")
}
