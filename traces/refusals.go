package traces

import (
	"fmt"

	"kafkamc/internal/text/markup"
	"kafkamc/model"
)

// refusal follows the name of an error, and gives the numbers behind it. It is empty if there are none.
func (s *execution) refusal(step model.Step) string {
	switch {
	case step.Action == model.Reject && step.Error == model.NotEnoughReplicas:
		return ": " + tooFewReplicas(&s.config, s.before(), step.Broker)
	case step.Action == model.Reject && step.Error == model.OutOfOrderSequenceNumber:
		got, due := s.before().Sequences(step)
		return fmt.Sprintf(": it has sequence %d, and %d is due", got, due)
	case step.Error == model.NotEnoughReplicasAfterAppend:
		return " (" + tooFewReplicas(&s.config, s.answered(step), step.Broker) + ")"
	}
	return ""
}

// tooFewReplicas reads as "the ISR has 1 replica, and min.isr is 2".
func tooFewReplicas(config *model.Config, s *model.State, leader model.BrokerID) string {
	return fmt.Sprintf("the ISR has %s, and min.isr is %d", markup.Count(s.Replica(leader).ISR().Len(), "replica"), config.MinISROf(s, leader))
}

// answered is the state right after the leader has written the answer that a Reply reads. That is when it last
// held the request back, or else when it took it.
func (s *execution) answered(reply model.Step) *model.State {
	for i := len(s.steps) - 2; ; i-- {
		_, _, held := s.states[i].Held(reply.Record)
		if step := s.steps[i]; held || step.Record == reply.Record && !step.Late && (step.Action == model.Append || step.Action == model.Deduplicate) {
			return &s.states[i+1]
		}
	}
}
