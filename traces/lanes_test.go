package traces

import (
	"slices"
	"testing"

	"kafkamc/model"
	"kafkamc/traces/view"
)

func TestABrokersStateIsInWords(t *testing.T) {
	one := []int{1}
	for _, c := range []struct {
		broker     Broker
		controller Controller
		want       []string
	}{
		{Broker{Up: true, Leads: true}, Controller{Leader: 1, ISR: one}, []string{"leader", "in ISR"}},
		{Broker{Up: true, Leads: true}, Controller{Leader: 2, Fenced: one}, []string{"believes it leads", "fenced"}},
		{Broker{Up: true}, Controller{Leader: 1}, []string{"elected, not yet told"}},
		{Broker{}, Controller{ELR: one, Unassigned: one}, []string{"down", "in ELR", "new disk"}},
		{Broker{Up: true, Lagging: true}, Controller{Replicas: []int{2}}, []string{"lagging", "not a replica"}},
	} {
		c.broker.ID = 1
		var got []string
		for _, b := range brokerBadges(c.broker, c.controller) {
			got = append(got, b.Text)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestMessages(t *testing.T) {
	fetched := State{Brokers: []Broker{{ID: 1}, {ID: 2, Log: []string{"A", "B"}}}}
	for _, test := range []struct {
		step Step
		want view.Message
	}{
		{Step{Action: model.Send, Args: Args{Broker: 2, Record: "A"}}, view.Message{From: "producer", To: "b2", Label: "produce A"}},
		{Step{Action: model.Reply, Args: Args{Broker: 2, Record: "A"}}, view.Message{From: "b2", To: "producer", Label: "ack A", Answer: true}},
		{Step{Action: model.Reply, Args: Args{Broker: 2, Record: "A", Error: "E"}}, view.Message{From: "b2", To: "producer", Label: "E", Answer: true}},
		{Step{Action: model.Fetch, Args: Args{Broker: 2, Peer: 1, Count: 1}, State: fetched}, view.Message{From: "b1", To: "b2", Label: "B", Answer: true}},
		{Step{Action: model.Fetch, Args: Args{Broker: 2, Peer: 1, Count: 3}, State: fetched}, view.Message{From: "b1", To: "b2", Label: "A B", Answer: true}},
		{Step{Action: model.Kill, Args: Args{Broker: 2}}, view.Message{}},
	} {
		if got, _ := test.step.message(); got != test.want {
			t.Errorf("%s %+v: got %+v, want %+v", test.step.Action, test.step.Args, got, test.want)
		}
	}
}

func TestAStepWithoutAMessageHasAPlace(t *testing.T) {
	if lane, _ := (Step{Action: model.Kill, Args: Args{Broker: 2}}).place(); lane != "b2" {
		t.Errorf("a crash of b2 is at %q", lane)
	}
	if lane, groups := (Step{Action: model.CrashZone, Args: Args{Zone: "a"}}).place(); lane != "" || !slices.Equal(groups, []string{"zone a"}) {
		t.Errorf("a crash of zone a is at %q and %q", lane, groups)
	}
}
