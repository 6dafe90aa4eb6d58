package report

import (
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"

	"kafkamc/check"
	"kafkamc/internal/saved"
	"kafkamc/invariants"
)

// drawnTexts returns the lines of an image. It fails unless that is XML of harmless elements, whose lines start within it.
func drawnTexts(t *testing.T, d saved.Document) (texts []string) {
	t.Helper()
	var image strings.Builder
	if err := SVG(&image, d, Brief); err != nil {
		t.Fatal(err)
	}
	size := map[string]int{}
	for decoder := xml.NewDecoder(strings.NewReader(image.String())); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return texts
		} else if err != nil {
			t.Fatal(err)
		}
		element, ok := token.(xml.StartElement)
		if !ok {
			continue
		}
		at := map[string]int{}
		for _, attribute := range element.Attr {
			at[attribute.Name.Local], _ = strconv.Atoi(attribute.Value)
		}
		switch element.Name.Local {
		case "svg":
			size = at
		case "text":
			var text string
			if err := decoder.DecodeElement(&text, &element); err != nil || at["x"] >= size["width"] || at["y"] >= size["height"] {
				t.Errorf("%q is at %v in an image of %v: %v", text, at, size, err)
			}
			texts = append(texts, text)
		case "title", "desc", "style", "rect", "path":
		default:
			t.Errorf("the image has a <%s>", element.Name.Local)
		}
	}
}

func TestSVG(t *testing.T) {
	r, err := check.Run(t.Context(), check.Request{
		Settings:   map[string]string{"acks": "1", "zones": "a,a,b,b,c,c", "kafka": "4.2"},
		Limits:     check.Limits{Records: new(1), Faults: []string{"crash:1"}},
		Properties: []invariants.Property{invariants.NoLostAck},
	}, check.Options{})
	if err != nil {
		t.Fatal(err)
	}
	const hostile, spelledOut = "<script>]]>&\x00\x1b\ufffe", `<script>]]>&\x00\x1b\ufffe`
	trace := r.Properties[invariants.NoLostAck].Trace
	r.Name, trace.Cause, trace.CauseStep, trace.Needs = hostile, "Because.", 3, []string{"A stall."}
	trace.Steps[0].Text = hostile

	texts := drawnTexts(t, saved.Document{Results: []check.Result{r}})
	for _, want := range []string{
		spelledOut, "violated", "no-lost-ack: broken by 1 crash, in 6 steps", "Kafka 4.2, with acks=1 idempotence=false client=java rf=6 min-isr=1 zones=a,a,b,b,c,c",
		"b6", "zone c", "produce A", "Cause: producer gets the ack for A", "Fault: b1 crashes", "down", "ISR b2,b3,b4,b5,b6",
		trace.Conclusion, "Because.", "A stall.",
	} {
		if !slices.Contains(texts, want) {
			t.Errorf("the image lacks %q: %q", want, texts)
		}
	}
	texts = drawnTexts(t, saved.Document{Command: "matrix", Results: []check.Result{r}})
	if !slices.Contains(texts, "!!! 1 crash") || slices.Contains(texts, "producer") {
		t.Errorf("a matrix should be its table alone: %q", texts)
	}
}

func TestLongWordsStayWithinTheirColumn(t *testing.T) {
	for _, word := range []string{"NOT_ENOUGH_REPLICAS_AFTER_APPEND", strings.Repeat("主题", 99), "_" + strings.Repeat("W", 99)} {
		lines := wrapText("a "+word, sentenceWidth, "bold")
		if strings.Join(lines, "") != "a"+word {
			t.Errorf("%q became %q", word, lines)
		}
		for _, line := range lines {
			if textWidth(line, "bold") > sentenceWidth {
				t.Errorf("%q is too wide", line)
			}
		}
	}
}
