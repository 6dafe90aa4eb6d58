package walk

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kafkamc/internal/text/markup"
	"kafkamc/model"
	"kafkamc/traces"
)

// A choice is a Choice with the step that it stands for.
type choice struct {
	*Choice
	traces.Step
	step model.Step
}

func (p produce) Choices(w run) ([]Choice, error) {
	next := w.Next()
	choices, alike := make([]Choice, len(next)), map[string][]*choice{}
	for i, step := range next {
		after, _ := w.Take(step)
		described, err := traces.DescribeLast(p.start.Config, after.Steps, after.States)
		if err != nil {
			return nil, err
		}
		choices[i].Text, choices[i].Like = described.Text, likeOf(step)
		choices[i].Party, choices[i].Rank = partyOf(step)
		alike[described.Text] = append(alike[described.Text], &choice{&choices[i], described, step})
	}
	for _, same := range alike {
		tellApart(same)
	}
	return choices, nil
}

// likeOf says who does what to whom. To append a request, to refuse it and to find it a duplicate are all to handle it.
func likeOf(step model.Step) string {
	if step.Action == model.Reject || step.Action == model.Deduplicate {
		step.Action = model.Append
	}
	return fmt.Sprint(step.Action, step.Broker, step.Peer, step.Record, step.Late, step.Event, step.Zone, step.OtherZone)
}

// partyOf goes by the subject of the step's sentence.
func partyOf(step model.Step) (name string, rank int) {
	const producer, controller, cluster, events = 0, model.MaxRF + 1, model.MaxRF + 2, model.MaxRF + 3
	switch {
	case step.Event != 0:
		return "next event", events
	case slices.Contains([]model.Action{model.Send, model.Reply, model.Disconnect, model.CloseFenced, model.Renumber}, step.Action):
		return "producer", producer
	case slices.Contains([]model.Action{model.Fence, model.Unfence, model.AcceptISR, model.RefuseISR, model.Elect}, step.Action):
		return "controller", controller
	case step.Broker == 0:
		return "cluster", cluster
	}
	return step.Broker.String(), int(step.Broker)
}

// details say what a sentence leaves out, for the steps of some actions, or of all.
var details = []struct {
	of  []model.Action
	say func(*choice) string
}{
	{[]model.Action{model.DropConnection, model.RestartProducer}, func(c *choice) string {
		return markup.Count(c.Args.Count, "unread request") + " may still arrive"
	}},
	{[]model.Action{model.Kill}, func(c *choice) string {
		return map[bool]string{true: "from an old connection", false: "from the open connection"}[c.Args.Late]
	}},
	{[]model.Action{model.CutPower, model.TearRoll}, func(c *choice) string {
		log := c.broker().Log
		if c.broker().EarlierBatch {
			log = append([]string{"…"}, log...)
		}
		return "its log is [" + strings.Join(log, " ") + "]"
	}},
	{[]model.Action{model.Kill, model.CutPower, model.TearRoll}, func(c *choice) string {
		return fmt.Sprint("it will restart with high watermark ", c.broker().HighWatermark)
	}},
	{[]model.Action{model.Lead}, func(c *choice) string { return "with ISR " + markup.Join(c.Args.ISR, ",") }},
	{[]model.Action{model.Lead, model.LearnISR, model.Follow}, func(c *choice) string {
		return "it reads " + markup.Count(int(c.step.Count), "metadata change")
	}},
	{nil, func(c *choice) string { return "active controller: " + cmp.Or(c.Args.Active, "elsewhere") }},
}

func (c *choice) broker() traces.Broker { return c.State.Brokers[c.Args.Broker-1] }

// tellApart gives choices the details in which they differ.
func tellApart(same []*choice) {
	for _, d := range details {
		applies := func(c *choice) bool { return d.of == nil || slices.Contains(d.of, c.Action) }
		if slices.ContainsFunc(same, func(c *choice) bool { return !applies(c) }) ||
			!slices.ContainsFunc(same, func(c *choice) bool { return d.say(c) != d.say(same[0]) }) {
			continue
		}
		for _, c := range same {
			c.Details = append(c.Details, d.say(c))
		}
	}
}
