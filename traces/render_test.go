package traces

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"kafkamc/internal/text/markup"
	"kafkamc/model"
	"kafkamc/traces/view"
)

// healthy starts a hand-made trace.
func healthy(rf int) *Trace {
	t := &Trace{Conclusion: "A is gone."}
	for id := 1; id <= rf; id++ {
		t.Initial.Brokers = append(t.Initial.Brokers, Broker{ID: id, Up: true, Leads: id == 1})
		t.Initial.Controller.ISR = append(t.Initial.Controller.ISR, id)
	}
	return t
}

// then adds a step that changes the last state.
func (t *Trace) then(action model.Action, text string, change func(*State)) {
	state := t.Initial
	if len(t.Steps) > 0 {
		state = t.Steps[len(t.Steps)-1].State
	}
	state.Brokers = slices.Clone(state.Brokers)
	change(&state)
	t.Steps = append(t.Steps, Step{Action: action, Text: text, Args: Args{Broker: 1, Peer: 2}, State: state})
	if fault, ok := action.Fault(); ok {
		t.Faults[fault]++
	}
}

func handMadeLoss() *Trace {
	t := healthy(2)
	t.then(model.Send, "producer sends A to b1", func(*State) {})
	t.then(model.Append, "b1 appends A", func(s *State) { s.Brokers[0].Log, s.Brokers[0].HighWatermark = []string{"A"}, 1 })
	t.then(model.Kill, "b1 crashes", func(s *State) { s.Brokers[0].Up = false })
	t.then(model.Fence, "controller fences b1", func(s *State) { s.Controller.ISR, s.Controller.ELR = []int{2}, []int{1} })
	return t
}

func mermaid(t *view.Trace) string {
	var d view.Diagram
	d.Add(t)
	return d.Parts()[0]
}

func TestRenderings(t *testing.T) {
	trace := handMadeLoss()
	for got, want := range map[string]string{
		trace.Text("no-lost-ack", false): `
no-lost-ack: broken by 1 crash, in 4 steps
                                         b1     b2    ISR    ELR
                                         *[]    []    b1,b2  none
  1   producer sends A to b1
  2   b1 appends A                       *[A|]
  3 ! b1 crashes                         down
  4   controller fences b1                            b2     b1
      ([ ] log, * acts as leader, | high watermark, ELR eligible leader replicas, ! fault)
A is gone.
`,
		strings.ReplaceAll(trace.View("no-lost-ack").Markdown(Style{}), "`", "'"): `
**no-lost-ack: broken by 1 crash, in 4 steps**

| Step | What happens | b1 | b2 | ISR | ELR |
|---|---|---|---|---|---|
|  | *at the start* | '*[]' | '[]' | 'b1,b2' | 'none' |
| 1 | producer sends A to b1 |  |  |  |  |
| 2 | b1 appends A | '*[A\|]' |  |  |  |
| 3 | **Fault: b1 crashes** | 'down' |  |  |  |
| 4 | controller fences b1 |  |  | 'b2' | 'b1' |

(\[ \] log, \* acts as leader, \| high watermark, ELR eligible leader replicas)

**A is gone.**
`,
		mermaid(trace.View("no-lost-ack")): `
sequenceDiagram
  participant producer
  participant b1
  participant b2
  participant controller
  Note over producer,controller: no-lost-ack#58; broken by 1 crash, in 4 steps<br/>` +
			`at the start#58; b1 *[], b2 [], ISR b1,b2, ELR none<br/>` +
			`([ ] log, * acts as leader, | high watermark, ELR eligible leader replicas)
  producer->>b1: 1. producer sends A to b1
  Note over b1: 2. b1 appends A<br/>b1 *[A|]
  rect rgba(255, 0, 0, 0.2)
    Note over b1: 3. FAULT#58; b1 crashes<br/>b1 down
  end
  Note over controller: 4. controller fences b1<br/>ISR b2, ELR b1
  Note over producer,controller: A is gone.
`,
	} {
		if diff := cmp.Diff(want[1:], got); diff != "" {
			t.Error(diff)
		}
	}
}

func TestTextKeepsToTheColumns(t *testing.T) {
	const sentence = "b1 rejects the request for A with NOT_ENOUGH_REPLICAS_AFTER_APPEND, since the ISR has shrunk to 1 in the meantime"
	for rf := 1; rf <= model.MaxRF; rf++ {
		trace := healthy(rf)
		trace.Conclusion = sentence
		for length := 1; length <= 12; length++ {
			trace.then(model.CutPower, sentence, func(s *State) {
				for i := range s.Brokers {
					s.Brokers[i].Log, s.Brokers[i].HighWatermark = slices.Repeat([]string{"Q"}, length), 1
				}
				s.Brokers[0].Up, s.Controller.ELR = false, s.Controller.ISR
			})
			text := trace.Text("failed-means-absent", true)
			for line := range strings.Lines(text) {
				if markup.Width(strings.TrimSuffix(line, "\n")) > markup.Columns {
					t.Fatalf("rf %d, logs of %d: this line is too long:\n%s", rf, length, line)
				}
			}
			if got, least := strings.Count(text, "Q"), rf*length*(length+1)/2; got < least {
				t.Fatalf("rf %d, logs of %d: %d of %d records are shown:\n%s", rf, length, got, least, text)
			}
		}
	}
}

func TestTextFromAFileStaysText(t *testing.T) {
	const hostile = "\x1b[2J<script>\nend; | x"
	trace := healthy(1)
	trace.Conclusion = hostile
	trace.then(model.Append, hostile, func(s *State) { s.Brokers[0].Log = []string{"`" + hostile} })
	for got, forbidden := range map[string][]string{
		trace.Text(hostile, false):            {"\x1b", "\nend"},
		trace.View(hostile).Markdown(Style{}): {"\x1b", "\nend", "<script>", " | x"},
		mermaid(trace.View(hostile)):          {"\x1b", "\nend", "<script>", "end;"},
	} {
		for _, text := range forbidden {
			if strings.Contains(got, text) {
				t.Errorf("%q got through:\n%s", text, got)
			}
		}
	}
}
