package traces

import (
	"fmt"
	"slices"
	"strings"

	"kafkamc/fault"
	"kafkamc/internal/text/markup"
	"kafkamc/model"
	"kafkamc/traces/view"
)

// Style says how a trace is rendered.
type Style = view.Style

var glossary = []view.Abbreviation{
	{Short: "ISR", Long: "the in-sync replicas. With acks=all the leader waits for each of them, and the next leader is elected from them"},
	{Short: "ELR", Long: "the eligible leader replicas. They left the ISR while it was below min.insync.replicas, so they lack no committed record and may still be elected"},
	{Short: "fenced", Long: "the controller has had no heartbeat from the broker, or has let it shut down, and so does not let it lead or join the ISR"},
	{Short: "epoch", Long: "the number of the election that a party last heard of"},
}

// Text renders the trace for a terminal, in at most 100 columns. Property names what it breaks.
func (t *Trace) Text(property string, color bool) string {
	return t.StyledText(property, Style{Color: color})
}

// StyledText is Text in a style.
func (t *Trace) StyledText(property string, style Style) string { return t.View(property).Text(style) }

// View is the trace in the form that every renderer draws. Property names what it breaks.
func (t *Trace) View(property string) *view.Trace {
	usesELR := len(t.Initial.Controller.ELR) > 0 || slices.ContainsFunc(t.Steps, func(s Step) bool { return len(s.State.Controller.ELR) > 0 })
	v := &view.Trace{
		Headline: t.Headline(property), Ending: t.Ending(), Harmless: t.Harmless, Cause: t.Cause, CauseStep: t.CauseStep, Needs: t.Needs,
		Start: view.Step{Text: "the cluster is healthy, and b1 leads", Lanes: t.lanes(0, usesELR), Surroundings: t.zoneLanes(nil)},
		Folds: t.folds(),
		Terms: view.Terms{Leader: "leader", Leads: "acts as leader", Mark: "high watermark", Glossary: glossary},
	}
	if usesELR {
		v.Terms.Abbreviations = []view.Abbreviation{{Short: "ELR", Long: "eligible leader replicas"}}
	}
	for i, s := range t.Steps {
		step := view.Step{
			Text: s.Text, Lanes: t.lanes(i+1, usesELR), Surroundings: t.zoneLanes(s.Cuts), Fault: s.isFault(),
			DiskFault: s.Action == model.CutPower || s.Action == model.WipeDisk || s.Action == model.TearRoll,
		}
		if m, sends := s.message(); sends {
			step.Messages = []view.Message{m}
		} else {
			step.At, step.Groups = s.place()
		}
		v.Steps = append(v.Steps, step)
	}
	if len(v.Steps) > 0 {
		t.markHarm(property, v.Steps[len(v.Steps)-1].Lanes)
	}
	return v
}

// Headline reads as "no-lost-ack: broken by 1 crash, in 6 steps".
func (t *Trace) Headline(property string) string {
	if t.AwayFrom > 0 {
		return fmt.Sprintf("%s: stuck after the events, in %s", property, markup.Count(len(t.Steps), "step"))
	}
	length := markup.Count(len(t.Steps), "step")
	if t.Harmless {
		return fmt.Sprintf("%s: %s, with %s", property, length, t.Faults)
	}
	if t.ShorterMayExist {
		length += " (a shorter run may exist)"
	}
	return fmt.Sprintf("%s: broken %s, in %s", property, By(t.Faults, t.Events > 0), length)
}

// By says what breaks a property: "by 1 crash", "by the events + 1 crash" or "without any fault".
func By(faults fault.Set, events bool) string {
	switch {
	case events && faults.Total() == 0:
		return "by the events"
	case events:
		return "by the events + " + faults.String()
	case faults.Total() == 0:
		return "without any fault"
	}
	return "by " + faults.String()
}

func (s Step) isFault() bool {
	_, fault := s.Action.Fault()
	return fault || s.Action == model.StopVoters
}

// Ending is the conclusion, and which events it takes.
func (t *Trace) Ending() string {
	switch {
	case t.EventsNeeded == nil:
		return t.Conclusion
	case len(t.EventsNeeded) == 0:
		return t.Conclusion + " That needs none of the events."
	}
	return t.Conclusion + " The events that this needs: " + strings.Join(t.EventsNeeded, "; ") + "."
}
