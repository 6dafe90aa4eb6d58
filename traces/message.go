package traces

import (
	"cmp"
	"strings"

	"kafkamc/model"
)

// Party is one end of a message: the producer, the controller, or a broker by its name, such as "b1".
type Party string

// The parties besides the brokers.
const (
	NoParty         Party = ""
	ProducerParty   Party = "producer"
	ControllerParty Party = "controller"
)

// Party is the broker as the end of a message.
func (b Broker) Party() Party { return brokerParty(b.ID) }

func brokerParty(id int) Party { return Party(brokerName(id)) }

// Message is who sends what to whom in a step. Where nothing is sent, From is the party at which the step
// happens, or NoParty if it strikes a zone or the whole cluster, and the rest is empty.
type Message struct {
	From Party `json:"from,omitempty"`
	To   Party `json:"to,omitempty"`
	// Label is short enough to stand on an arrow: "produce A", "ack A".
	Label string `json:"label,omitempty"`
	// Answer marks a response, or metadata from the controller. Broken marks a connection that ends.
	Answer bool `json:"answer,omitempty"`
	Broken bool `json:"broken,omitempty"`
}

// Message is what a picture draws for the step.
func (s Step) Message() Message {
	broker, peer := brokerParty(s.Args.Broker), brokerParty(s.Args.Peer)
	request := func(from, to Party, label string) Message { return Message{From: from, To: to, Label: label} }
	answer := func(from, to Party, label string) Message {
		return Message{From: from, To: to, Label: label, Answer: true}
	}
	switch s.Action {
	case model.Disconnect, model.ExpireBatch, model.RestartProducer, model.Renumber:
		return Message{From: ProducerParty}
	case model.AcceptISR, model.Fence, model.MoveLeader, model.Elect, model.StopVoters, model.StartVoters,
		model.SetConfig, model.ForceElection, model.Reassign, model.CancelReassign:
		return Message{From: ControllerParty}
	case model.Send:
		return request(ProducerParty, broker, "produce "+s.Args.Record)
	case model.Reply:
		return answer(broker, ProducerParty, cmp.Or(s.Args.Error, "ack "+s.Args.Record))
	case model.DropConnection:
		return Message{From: ProducerParty, To: broker, Label: "connection lost", Broken: true}
	case model.CloseFenced:
		return Message{From: ProducerParty, To: broker, Label: "connection closed", Broken: true}
	case model.Fetch:
		return answer(peer, broker, s.fetched())
	case model.Report:
		return request(broker, peer, "fetch")
	case model.ProposeExpand, model.ProposeShrink:
		return request(broker, ControllerParty, "ISR "+brokerList(s.Args.ISR)+"?")
	case model.Register:
		return request(broker, ControllerParty, "register")
	case model.Unfence:
		return request(broker, ControllerParty, "heartbeat")
	case model.Shutdown:
		return request(broker, ControllerParty, "shut down")
	case model.AssignDirectory, model.AssignEarly:
		return request(broker, ControllerParty, "new disk")
	case model.RefuseISR:
		return answer(ControllerParty, broker, s.Args.Error)
	case model.Lead:
		return answer(ControllerParty, broker, "lead")
	case model.LearnISR:
		return answer(ControllerParty, broker, "ISR "+brokerList(s.Args.ISR))
	case model.Follow:
		return answer(ControllerParty, broker, "follow")
	case model.LearnConfig:
		return answer(ControllerParty, broker, "min.isr")
	default:
		if s.Args.Broker == 0 {
			return Message{}
		}
		return Message{From: broker}
	}
}

// fetched names what a Fetch has brought the follower.
func (s Step) fetched() string {
	log := s.State.broker(s.Args.Broker).Log
	switch {
	case s.Args.Count <= 0:
		return "watermark"
	case len(log) == 0:
		return "earlier batch"
	}
	return strings.Join(log[max(len(log)-s.Args.Count, 0):], " ")
}
