package traces

import (
	"errors"
	"fmt"
	"strings"

	"kafkamc/invariants"
	"kafkamc/model"
)

// Stuck describes the run after which no write is acknowledged.
func Stuck(config model.Config, after invariants.Recovery) (*Trace, error) {
	config.Scenario = config.Scenario.StayingAway(after.AwayFrom)
	trace, run, err := execute(config, after.Stuck)
	if err != nil {
		return nil, err
	}
	trace.AwayFrom, trace.Records = after.AwayFrom+1, []string{}
	trace.Conclusion = "Nothing more happens, and no write is acknowledged: " + run.standstill(after.Outage) + "."
	trace.ExplainStuck(config)
	return trace, nil
}

// Config is the configuration in which the trace runs, given that of its result. They differ if AwayFrom is set.
func (t *Trace) Config(config model.Config) model.Config {
	if t.AwayFrom > 0 {
		config.Scenario = config.Scenario.StayingAway(t.AwayFrom - 1)
	}
	return config
}

// VerifyStuck is Verify for a trace that Stuck made. Its steps must get to the last event.
func (t *Trace) VerifyStuck(config model.Config) error {
	states, err := t.rerun(t.Config(config))
	if err == nil && states[0].EventsOver() < len(config.Scenario.Events()) {
		return errors.New("it ends before the last event")
	}
	return err
}

func (s *execution) standstill(stop invariants.Outage) (cause string) {
	switch c := s.now().Controller(); {
	case s.now().NoQuorum() && c.Leader != 0 && !s.now().Replica(c.Leader).Up():
		return "the leader is down, and the controller has no quorum to elect another"
	case s.now().NoQuorum() && (stop.NoQuorum || !s.config.Layout.HasVoters()):
		cause = "the controller has no quorum to change the leader or the ISR"
	case c.Leader == 0:
		return "the controller has no replica that it may elect"
	default:
		cause = "the ISR is " + isrMembers(c.ISR)
	}
	if stop.Error != "" {
		cause += ", and the producer gets " + stop.Error
	}
	return cause
}

// eventNote opens what a sentence says of events.
const eventNote = " (event "

// events says which events the last step is part of, or ends.
func (s *execution) events(step model.Step) string {
	var notes []string
	first := s.before().EventsOver()
	if step.Event != 0 && step.Action != model.Heal {
		notes, first = append(notes, fmt.Sprint("event ", step.Event)), first+1
	}
	for i := first; i < s.now().EventsOver(); i++ {
		if e := s.config.Scenario[i]; e.Waits() {
			notes = append(notes, fmt.Sprintf("event %d: %s", i+1, e.Text))
		}
	}
	if notes == nil {
		return ""
	}
	return eventNote + strings.TrimPrefix(strings.Join(notes, "; "), "event ") + ")"
}

func (s *execution) zoneName(z model.Zone) string { return s.config.Layout.Names[z] }

func (s *execution) healSentence(step model.Step) string {
	switch {
	case step.Zone == 0:
		return "the unreliable links are sound again"
	case step.OtherZone != 0:
		return fmt.Sprintf("the link between zones %s and %s is back", s.zoneName(step.Zone), s.zoneName(step.OtherZone))
	}
	return "zone " + s.zoneName(step.Zone) + " is reachable again"
}

func (s *execution) votersSentence(step model.Step) string {
	switch {
	case step.Action == model.StopVoters:
		return "all controllers stop"
	case step.Broker != 0:
		return step.Broker.String() + "'s process starts, and its controller votes again"
	case step.Zone != 0:
		return "the controllers in zone " + s.zoneName(step.Zone) + " start again"
	}
	return "the controllers start again"
}

// setting is the key and the value of an event that sets one.
func setting(e model.Event) (key, value string) {
	key, value, _ = strings.Cut(strings.ToLower(strings.Join(strings.Fields(e.Text)[1:], "")), "=")
	return key, value
}

func (s *execution) configSentence(step model.Step) string {
	if step.Action == model.LearnConfig {
		return fmt.Sprintf("%s learns that min.isr is %d", step.Broker, s.config.MinISRs()[step.Count])
	}
	key, value := setting(s.config.Scenario[step.Event-1])
	text := fmt.Sprintf("an operator sets %s to %s", strings.Replace(key, "min-isr", "min.isr", 1), value)
	if left := s.leftELR(); left != 0 {
		text += fmt.Sprintf(", and the controller drops %s from the ELR", andList(brokerNames(left)))
	}
	return text
}

func (s *execution) operatorSentence(step model.Step) string {
	switch step.Action {
	case model.Reassign:
		return "controller starts the reassignment to " + brokerList(targetList(s.config.Scenario[step.Event-1]))
	case model.CancelReassign:
		return "controller cancels the reassignment"
	default:
		return "controller holds the election that an operator forces"
	}
}

func targetList(e model.Event) (list []int) {
	for _, b := range e.Replicas[:e.Targets().Len()] {
		list = append(list, int(b))
	}
	return list
}

// completion says that the step has ended a reassignment.
func (s *execution) completion(step model.Step) string {
	was, is := s.before().Controller(), s.now().Controller()
	switch dropped := is.Outside &^ was.Outside; {
	case step.Action == model.CancelReassign || is.Adding|is.Removing != 0:
		return ""
	case dropped != 0:
		return ", completes the reassignment by dropping " + andList(brokerNames(dropped))
	case was.Adding != 0:
		return ", completes the reassignment"
	}
	return ""
}

// consequences says if the step has deleted the log of a removed replica, or cost the controller its quorum.
func (s *execution) consequences(step model.Step) (text string) {
	var deleted model.BrokerSet
	for b := range s.now().Controller().Outside.All {
		if s.now().Replica(b).LogEnd() < s.before().Replica(b).LogEnd() && (b != step.Broker || step.Action != model.WipeDisk) {
			deleted |= 1 << b
		}
	}
	if deleted != 0 {
		text = "; the log on " + andList(brokerNames(deleted)) + " is deleted"
	}
	if was, is := s.before().NoQuorum(), s.now().NoQuorum(); is && !was && step.Action != model.StopVoters {
		text += ", which leaves the controller without a quorum"
	}
	return text
}
