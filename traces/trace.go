// Package traces holds a counterexample as data, and describes it for people who run Kafka. Package view draws it.
package traces

import (
	"kafkamc/fault"
	"kafkamc/model"
	"kafkamc/traces/view"
)

// Trace is one run of the model. It is a counterexample to a property, a run after which writes are stuck,
// or a run that a user has chosen step by step.
//
// Brokers are numbered from 1 and records are named A, B, C. Offsets and logs leave out the
// earlier batch of an established producer.
type Trace struct {
	Faults fault.Set `json:"faults"`
	// FreshProducer: the run starts with a producer that is new to the partition.
	FreshProducer bool   `json:"fresh_producer,omitempty"`
	Initial       State  `json:"initial"`
	Steps         []Step `json:"steps"`
	// Zones lists every zone, also one that has only a voter of the controller.
	Zones []Zone `json:"zones,omitempty"`
	// Conclusion says what went wrong, in one sentence.
	Conclusion string `json:"conclusion"`
	// Records are the ones that the conclusion is about.
	Records []string `json:"records"`
	// Cause says in one sentence, with a step's number, where the harm became certain or possible. CauseStep
	// is that number, from 1.
	Cause     string `json:"cause,omitempty"`
	CauseStep int    `json:"cause_step,omitempty"`
	// Needs are sentences on what must line up in time, by Kafka's timers. Stalls come first.
	Needs []string `json:"needs,omitempty"`
	// ShorterMayExist marks a run that a best-first search found, because an exact search for the shortest was too large.
	ShorterMayExist bool `json:"shorter_may_exist,omitempty"`
	// Events is how many of the scenario's events have begun by the last step.
	Events int `json:"events,omitempty"`
	// EventsNeeded are those without which the same faults do not break the property.
	EventsNeeded []string `json:"events_needed,omitzero"`
	// AwayFrom is set for a run after which writes are stuck. It is the number of an event: brokers and links
	// that this event and later ones take down never come back.
	AwayFrom int `json:"away_from,omitempty"`
	// Harmless marks a chosen run whose last state breaks nothing.
	Harmless bool `json:"harmless,omitempty"`
}

// Hole stands in a log for an offset that it skips.
const Hole = view.Hole

// Step is one action and the state after it.
type Step struct {
	Action model.Action `json:"action"`
	// Text is one sentence without a full stop. Renderings wrap it.
	Text  string `json:"text"`
	Args  Args   `json:"args"`
	State State  `json:"state"`
	// Cuts are the failures of the network that last after the step.
	Cuts []Cut `json:"cuts,omitempty"`
}

// Zone is one zone of the cluster.
type Zone struct {
	Name   string `json:"name"`
	Voters int    `json:"voters,omitempty"`
}

// Cut is the partition of a Broker, the failed link between Zone and OtherZone, or Zone cut off from all others.
type Cut struct {
	Broker    int    `json:"broker,omitempty"`
	Zone      string `json:"zone,omitempty"`
	OtherZone string `json:"other_zone,omitempty"`
}

// Args are a step's arguments. The comment on each model.Action says which it has.
type Args struct {
	Broker int    `json:"broker,omitempty"`
	Peer   int    `json:"peer,omitempty"`
	Record string `json:"record,omitempty"`
	Offset *int   `json:"offset,omitempty"`
	Count  int    `json:"count,omitempty"`
	ISR    []int  `json:"isr,omitempty"`
	// Error is Kafka's name for it, such as NOT_ENOUGH_REPLICAS.
	Error string `json:"error,omitempty"`
	// Late marks a request from a connection that the producer has given up, or the answer to a fetch from a past epoch.
	Late bool `json:"late,omitempty"`
	// Partial marks a request of which the socket takes only a part.
	Partial bool `json:"partial,omitempty"`
	// Elected is the broker that the controller made leader in this step.
	Elected int `json:"elected,omitempty"`
	// Election says where it was found: "isr", "elr", "last-known-leader" or "unclean".
	Election string `json:"election,omitempty"`
	// Event is the number, from 1, of the event that asks for the step.
	Event int `json:"event,omitempty"`
	// Zone is also set where a broker goes down with its zone. Active is that of the active controller after a cut.
	Zone      string `json:"zone,omitempty"`
	OtherZone string `json:"other_zone,omitempty"`
	Active    string `json:"active,omitempty"`
	// Setting is named as its flag is.
	Setting string `json:"setting,omitempty"`
	Value   string `json:"value,omitempty"`
	// Replicas is the target of a reassignment.
	Replicas []int `json:"replicas,omitempty"`
	// Unapproved marks a restart that no controller answers.
	Unapproved bool `json:"unapproved,omitempty"`
	// Ephemeral marks a disk loss that is part of a restart.
	Ephemeral bool `json:"ephemeral,omitempty"`
}

// State is the cluster between two steps.
type State struct {
	Controller Controller `json:"controller"`
	Brokers    []Broker   `json:"brokers"`
	// Acked and Failed are what the application has been told.
	Acked  []string `json:"acked"`
	Failed []string `json:"failed"`
}

// Controller is the controller's view of the partition.
type Controller struct {
	// Leader is 0 when there is none.
	Leader          int   `json:"leader"`
	LeaderEpoch     int   `json:"leader_epoch"`
	ISR             []int `json:"isr"`
	ELR             []int `json:"elr"`
	LastKnownLeader int   `json:"last_known_leader,omitempty"`
	Fenced          []int `json:"fenced"`
	// Unassigned brokers have registered with a new disk, and have yet to report it.
	Unassigned []int `json:"unassigned,omitempty"`
	// Replicas is set only if the scenario has a reassignment.
	Replicas []int `json:"replicas,omitempty"`
	Adding   []int `json:"adding,omitempty"`
	Removing []int `json:"removing,omitempty"`
	NoQuorum bool  `json:"no_quorum,omitempty"`
}

// Broker is one replica and its own, possibly stale, view.
type Broker struct {
	ID   int    `json:"id"`
	Zone string `json:"zone,omitempty"`
	Up   bool   `json:"up"`
	// Leads is whether the broker believes that it leads.
	Leads       bool     `json:"leads"`
	LeaderEpoch int      `json:"leader_epoch"`
	Log         []string `json:"log"`
	// EarlierBatch is whether the log starts with the established producer's earlier batch.
	EarlierBatch  bool `json:"earlier_batch"`
	HighWatermark int  `json:"high_watermark"`
	// ISR is the committed ISR as a leader knows it.
	ISR []int `json:"isr,omitempty"`
	// Replicas and MinISR are a leader's too, if the scenario changes them.
	Replicas []int `json:"replicas,omitempty"`
	MinISR   int   `json:"min_isr,omitempty"`
	// Lagging is whether an event keeps it out of the ISR, and CutOff whether one has partitioned it for good.
	Lagging bool `json:"lagging,omitempty"`
	CutOff  bool `json:"cut_off,omitempty"`
}
