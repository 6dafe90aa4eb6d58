package traces

import (
	"fmt"
	"slices"
	"strings"

	"kafkamc/model"
	"kafkamc/traces/view"
)

// A foldRule sums up as many of the first steps as it can in one sentence, and returns how many.
// before is the state ahead of them.
type foldRule func(before State, steps []Step) (n int, text string)

// folds finds the stretches of routine steps. A short trace has only its replication folded.
func (t *Trace) folds() (folds []view.Fold) {
	rules := []foldRule{replication}
	if len(t.Steps) > view.LongTrace {
		rules = append(rules, delivery, takeover, comeback)
	}
	for i := 0; i < len(t.Steps); {
		end := i
		for end < len(t.Steps) && t.routine(end) {
			end++
		}
		length, text := 1, ""
		for _, rule := range rules {
			if n, sentence := rule(t.after(i), t.Steps[i:end]); n > length {
				length, text = n, sentence
			}
		}
		if length > 1 {
			folds = append(folds, view.Fold{First: i + 1, Last: i + length, Text: text})
		}
		i += length
	}
	return folds
}

// after is the state after the step with this number, and the initial one for 0.
func (t *Trace) after(number int) State { return t.step(number).State }

// routine reports that the step at this index may be folded: it is neither a fault nor the cause, and has
// no part in an event or a reassignment.
func (t *Trace) routine(i int) bool {
	step, was := t.Steps[i], t.after(i).Controller
	is := step.State.Controller
	return !step.isFault() && i+1 != t.CauseStep && !strings.Contains(step.Text, eventNote) &&
		slices.Equal(was.Replicas, is.Replicas) && slices.Equal(was.Adding, is.Adding)
}

// stretch counts the steps at the start that pass the test.
func stretch(steps []Step, test func(Step) bool) int {
	if n := slices.IndexFunc(steps, func(s Step) bool { return !test(s) }); n >= 0 {
		return n
	}
	return len(steps)
}

// fetches reports a fetch within one leader epoch.
func (s Step) fetches() bool {
	return (s.Action == model.Fetch || s.Action == model.Report) &&
		s.State.broker(s.Args.Broker).LeaderEpoch == s.State.broker(s.Args.Peer).LeaderEpoch
}

// replication reads as "b2 and b3 fetch A; b1 commits A".
func replication(before State, steps []Step) (int, string) {
	n := stretch(steps, func(s Step) bool { return s.fetches() && s.Args.Peer == steps[0].Args.Peer })
	if n == 0 {
		return 0, ""
	}
	after, leader := steps[n-1].State, steps[0].Args.Peer
	var gains, clauses []string
	followers := map[string][]string{}
	for _, b := range after.Brokers {
		if !slices.ContainsFunc(steps[:n], func(s Step) bool { return s.Args.Broker == b.ID }) {
			continue
		}
		gain := recordList(b.records(len(before.broker(b.ID).Log), len(b.Log)))
		if followers[gain] == nil {
			gains = append(gains, gain)
		}
		followers[gain] = append(followers[gain], brokerName(b.ID))
	}
	for _, gain := range gains {
		verb := " fetch "
		if len(followers[gain]) == 1 {
			verb = " fetches "
		}
		what := gain
		if gain == "" {
			what = "from " + brokerName(leader)
		}
		clauses = append(clauses, andList(followers[gain])+verb+what)
	}
	return n, strings.Join(clauses, "; ") + committed(before, after, leader)
}

// committed says what the leader's high watermark has passed between two states.
func committed(before, after State, leader int) string {
	is := after.broker(leader)
	if names := is.records(before.broker(leader).HighWatermark, is.HighWatermark); len(names) > 0 {
		return fmt.Sprintf("; %s commits %s", brokerName(leader), recordList(names))
	}
	return ""
}

// delivery reads as "producer sends A to b1, which appends it".
func delivery(before State, steps []Step) (int, string) {
	if len(steps) < 2 || steps[0].Action != model.Send || steps[1].Action != model.Append {
		return 0, ""
	}
	sent, got := steps[0].Args, steps[1].Args
	if sent.Record != got.Record || sent.Broker != got.Broker || got.Late || before.Controller.Leader != got.Broker {
		return 0, ""
	}
	text := steps[0].Text + "; " + brokerName(got.Broker) + " appends it"
	if slices.Contains(before.broker(got.Broker).Log, got.Record) {
		text += " again"
	}
	return 2, text + committed(before, steps[1].State, got.Broker)
}

// takeover reads as "controller fences b1 and elects b2; b2 leads".
func takeover(before State, steps []Step) (int, string) {
	if len(steps) < 2 || steps[1].Action != model.Lead || steps[0].Args.Elected != steps[1].Args.Broker {
		return 0, ""
	}
	leader := steps[1].Args.Broker
	return 2, steps[0].Text + "; " + brokerName(leader) + " leads" + committed(before, steps[1].State, leader)
}

// comeback reads as "b1 restarts, catches up and rejoins the ISR".
func comeback(before State, steps []Step) (int, string) {
	if len(steps) == 0 || steps[0].Action != model.Register && steps[0].Action != model.Unfence {
		return 0, ""
	}
	b := steps[0].Args.Broker
	n := stretch(steps, func(s Step) bool {
		own := s.Args.Broker == b && (s.Action == model.Register || s.Action == model.Unfence || s.fetches())
		joins := s.Action == model.ProposeExpand && s.Args.Peer == b || s.Action == model.AcceptISR || s.Action == model.LearnISR
		return (own || joins) && s.State.Controller.Leader == before.Controller.Leader
	})
	if n == 0 || slices.Contains(before.Controller.ELR, b) {
		return 0, ""
	}
	after := steps[n-1].State
	if joined := slices.Sorted(slices.Values(append([]int{b}, before.Controller.ISR...))); !slices.Equal(joined, after.Controller.ISR) {
		return 0, ""
	}
	text := brokerName(b) + " restarts"
	if steps[0].Action == model.Unfence {
		text = brokerName(b) + " is unfenced"
	}
	if gain := after.broker(b).records(len(before.broker(b).Log), len(after.broker(b).Log)); len(gain) > 0 {
		text += ", fetches " + recordList(gain)
	}
	return n, text + " and rejoins the ISR" + committed(before, after, before.Controller.Leader)
}

// broker is the zero Broker if there is none with this number.
func (s State) broker(id int) Broker {
	if id < 1 || id > len(s.Brokers) {
		return Broker{}
	}
	return s.Brokers[id-1]
}

// records is the log from one offset up to another, as far as it goes.
func (b Broker) records(from, end int) []string {
	end = min(end, len(b.Log))
	return b.Log[min(from, end):end]
}
