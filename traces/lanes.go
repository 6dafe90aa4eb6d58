package traces

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"kafkamc/internal/text/markup"
	"kafkamc/model"
	"kafkamc/traces/view"
)

// The lanes besides those of the brokers.
const (
	producerName   = "producer"
	controllerName = "controller"
)

// lanes is what each party holds after the step with this number. No other code lays out a state.
func (t *Trace) lanes(number int, usesELR bool) []view.Lane {
	s := t.after(number)
	lanes := []view.Lane{producerLane(s, t.Steps[:number])}
	for _, b := range s.Brokers {
		lane := brokerLane(b, s.Controller)
		lane.Cut = brokerCut(b, t.step(number).Cuts)
		lanes = append(lanes, lane)
	}
	return append(lanes, controllerLane(s.Controller, usesELR))
}

// producerLane takes the steps so far, since a State does not say what has been sent.
func producerLane(s State, steps []Step) view.Lane {
	acked, pending := "acked", []string{}
	for _, step := range steps {
		switch r := step.Args.Record; {
		case step.Action != model.Send:
		case slices.Contains(step.State.Acked, r): // Only with acks=0 does sending a record settle it.
			acked = "counted as sent"
		case !slices.Contains(slices.Concat(s.Acked, s.Failed, pending), r):
			pending = append(pending, r)
		}
	}
	return view.Lane{Name: producerName, Place: view.Left, Facts: []view.Fact{
		{Name: "pending", Value: orNone(markup.Join(pending, " ")), Rank: view.Detail},
		{Name: acked, Value: orNone(markup.Join(s.Acked, " ")), Rank: rankIf(len(s.Acked) > 0, view.Useful)},
		{Name: "failed", Value: orNone(markup.Join(s.Failed, " ")), Rank: rankIf(len(s.Failed) > 0, view.Useful)},
	}}
}

func controllerLane(c Controller, usesELR bool) view.Lane {
	lane := view.Lane{Name: controllerName, Place: view.Right, Facts: withValues([]view.Fact{
		{Name: "leader", Value: orNone(nameIfAny(c.Leader)), Rank: view.Detail},
		{Name: "epoch", Value: strconv.Itoa(c.LeaderEpoch), Rank: view.Detail},
		{Name: "ISR", Value: orNone(brokerList(c.ISR))},
		{Name: "ELR", Value: orNone(brokerList(c.ELR)), Rank: rankIf(usesELR, view.Essential)},
		{Name: "fenced", Value: brokerList(c.Fenced), Rank: view.Detail},
		{Name: "last known leader", Value: nameIfAny(c.LastKnownLeader), Rank: view.Detail},
		{Name: "replicas", Value: brokerList(c.Replicas)},
		{Name: "adding", Value: brokerList(c.Adding), Rank: view.Detail},
		{Name: "removing", Value: brokerList(c.Removing), Rank: view.Detail},
	})}
	if c.NoQuorum {
		lane.Status, lane.Badges = view.Down, []view.Badge{{Text: "no quorum", Tone: view.Bad}}
	}
	return lane
}

func brokerLane(b Broker, c Controller) view.Lane {
	mark := min(max(b.HighWatermark, 0), len(b.Log))
	lane := view.Lane{
		Name: brokerName(b.ID), Group: zoneTitle(b.Zone), Badges: brokerBadges(b, c),
		Logs: []view.Log{{Earlier: b.EarlierBatch, Below: b.Log[:mark], Above: b.Log[mark:]}},
		Facts: withValues([]view.Fact{
			{Name: "epoch", Value: strconv.Itoa(b.LeaderEpoch), Rank: view.Detail},
			{Name: "its ISR", Value: brokerList(b.ISR), Rank: view.Detail},
			{Name: "its replicas", Value: brokerList(b.Replicas), Rank: view.Detail},
		}),
	}
	if b.MinISR > 0 {
		lane.Facts = append(lane.Facts, view.Fact{Name: "min.isr", Value: strconv.Itoa(b.MinISR), Rank: view.Detail})
	}
	switch {
	case !b.Up:
		lane.Status = view.Down
	case b.Leads:
		lane.Status = view.Leading
	}
	return lane
}

func brokerBadges(b Broker, c Controller) (badges []view.Badge) {
	add := func(applies bool, text string, tone view.Tone) {
		if applies {
			badges = append(badges, view.Badge{Text: text, Tone: tone})
		}
	}
	in := func(ids []int) bool { return slices.Contains(ids, b.ID) }
	elected := c.Leader == b.ID
	add(!b.Up, "down", view.Bad)
	add(b.Leads && elected, "leader", view.Lead)
	add(b.Leads && !elected, "believes it leads", view.Caution)
	add(b.Up && !b.Leads && elected, "elected, not yet told", view.Caution)
	add(in(c.ISR), "in ISR", view.Good)
	add(in(c.ELR), "in ELR", view.Caution)
	add(in(c.Fenced), "fenced", view.Caution)
	add(b.Lagging, "lagging", view.Caution)
	add(in(c.Unassigned), "new disk", view.Caution)
	add(c.Replicas != nil && !in(c.Replicas), "not a replica", view.Aside)
	return badges
}

// rankIf leaves a fact to the page unless it matters.
func rankIf(matters bool, rank view.Rank) view.Rank {
	if matters {
		return rank
	}
	return view.Detail
}

func withValues(facts []view.Fact) []view.Fact {
	return slices.DeleteFunc(facts, func(f view.Fact) bool { return f.Value == "" })
}

func orNone(text string) string { return cmp.Or(text, "none") }

// brokerList reads as "b1,b2", so that "ISR b2" is not taken for a count.
func brokerList(ids []int) string { return strings.Join(namesOf(ids), ",") }

func namesOf(ids []int) []string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = brokerName(id)
	}
	return names
}

func brokerName(id int) string { return "b" + strconv.Itoa(id) }

// nameIfAny is empty for 0, which is no broker.
func nameIfAny(id int) string {
	if id == 0 {
		return ""
	}
	return brokerName(id)
}

// zoneTitle is empty for a broker without a zone.
func zoneTitle(zone string) string {
	if zone == "" {
		return ""
	}
	return "zone " + zone
}
