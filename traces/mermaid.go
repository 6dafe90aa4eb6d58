package traces

import (
	"fmt"
	"strings"

	"kafkamc/internal/text/markup"
	"kafkamc/model"
)

// Mermaid does not wrap labels well by itself, so they are broken at these widths.
const (
	labelWidth  = 36
	bannerWidth = 80
)

// The participants besides the brokers.
const (
	producerLane   = "producer"
	controllerLane = "controller"
)

// Mermaid renders the trace as a sequence diagram. Property names what it breaks.
func (t *Trace) Mermaid(property string) string {
	var d Diagram
	d.Add(property, t)
	return d.String()
}

// Diagram is a Mermaid sequence diagram of notes and traces, one below the other, since a Mermaid
// file holds only one diagram. The zero value is empty.
type Diagram struct {
	brokers int
	body    strings.Builder
}

// Note adds paragraphs of text across the diagram.
func (d *Diagram) Note(paragraphs ...string) {
	d.line("Note over %s,%s: %s", producerLane, controllerLane, label(bannerWidth, paragraphs...))
}

// Add adds a trace. Property names what it breaks.
func (d *Diagram) Add(property string, t *Trace) {
	d.brokers = max(d.brokers, len(t.Initial.Brokers))
	g := newGrid(t, " ")
	d.Note(t.headline(property), "at the start: "+g.describe(g.start), "("+t.legend(g)+")")
	for i, step := range t.Steps {
		sentence, changes := fmt.Sprintf("%d. %s", i+1, step.Text), g.describe(g.changes[i])
		if !step.isFault() {
			d.line("%s: %s", step.shape(), label(labelWidth, sentence, changes))
			continue
		}
		// Translucent, so that it suits light and dark themes.
		d.line("rect rgba(255, 0, 0, 0.2)")
		d.line("  %s: %s", step.shape(), label(labelWidth, fmt.Sprintf("%d. FAULT: %s", i+1, step.Text), changes))
		d.line("end")
	}
	d.Note(t.ending())
}

// String is the diagram's source.
func (d *Diagram) String() string {
	var b strings.Builder
	b.WriteString("sequenceDiagram\n  participant " + producerLane + "\n")
	for i := range d.brokers {
		b.WriteString("  participant " + brokerName(i+1) + "\n")
	}
	b.WriteString("  participant " + controllerLane + "\n")
	return b.String() + d.body.String()
}

func (d *Diagram) line(format string, args ...any) {
	fmt.Fprintf(&d.body, "  "+format+"\n", args...)
}

// shape is how a step is drawn: an arrow for a message, a note for what one party does alone.
func (s Step) shape() string {
	broker, peer := brokerName(s.Args.Broker), brokerName(s.Args.Peer)
	switch s.Action {
	case model.Disconnect, model.ExpireBatch, model.RestartProducer:
		return "Note over " + producerLane
	case model.AcceptISR, model.Fence, model.MoveLeader, model.Elect, model.StopVoters, model.StartVoters,
		model.SetConfig, model.ForceElection, model.Reassign, model.CancelReassign:
		return "Note over " + controllerLane
	case model.Send:
		return producerLane + "->>" + broker
	case model.Reply:
		return broker + "-->>" + producerLane
	case model.DropConnection:
		return producerLane + "-x" + broker
	case model.Fetch:
		return peer + "-->>" + broker
	case model.Report:
		return broker + "->>" + peer
	case model.ProposeExpand, model.ProposeShrink, model.Register, model.Unfence, model.Shutdown, model.AssignDirectory:
		return broker + "->>" + controllerLane
	case model.RefuseISR, model.Lead, model.LearnISR, model.Follow, model.LearnConfig:
		return controllerLane + "-->>" + broker
	default:
		if s.Args.Broker == 0 {
			return "Note over " + brokerName(1) + "," + controllerLane
		}
		return "Note over " + broker
	}
}

// describe lists a row's cells under their headings: "b1 *[A], ISR 2,3".
func (g grid) describe(cells []string) string {
	var parts []string
	for i, cell := range cells {
		if cell != "" {
			parts = append(parts, g.header[i]+" "+cell)
		}
	}
	return strings.Join(parts, ", ")
}

func label(width int, paragraphs ...string) string {
	var lines []string
	for _, paragraph := range paragraphs {
		if paragraph == "" {
			continue
		}
		for _, line := range markup.Wrap(markup.Plain(paragraph), width) {
			lines = append(lines, markup.Mermaid(line))
		}
	}
	return strings.Join(lines, "<br/>")
}
