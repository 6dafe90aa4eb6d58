package walk

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"kafkamc/check"
	"kafkamc/internal/driver"
	"kafkamc/internal/settings"
	"kafkamc/invariants"
	"kafkamc/model"
	"kafkamc/traces"
)

// run is a walk along the producer's path.
type run = driver.Walk[model.State, model.Step]

// produce is the Adjustable Protocol of the producer's path.
type produce struct{ start check.Walk }

// ProduceHandler is Handler for the producer's path.
func ProduceHandler(start check.Walk, limits Limits) http.Handler {
	return Handler(produce{start}, start.Question, start.Walk, limits)
}

func (p produce) Identity() string {
	return fmt.Sprintf("%d %#v %#v", check.Revision, p.start.Config, p.start.Question.Bounds)
}

func (produce) Action(step model.Step) string { return step.Action.String() }

func (p produce) Controls() []Control {
	s := p.start.Question.Settings
	var counts []string
	for n := range max(s.RF, s.MinISR) {
		counts = append(counts, strconv.Itoa(n+1))
	}
	control := func(key settings.Key, name string, values ...string) Control {
		return Control{string(key), name, s.Text(key), values}
	}
	return []Control{
		control(settings.Acks, "acks", "0", "1", "all"),
		control(settings.MinISR, "min.insync.replicas", counts...),
		control(settings.Idempotence, "enable.idempotence", "false", "true"),
	}
}

func (p produce) With(changes map[string]string) (Protocol[model.State, model.Step], check.Question, run, error) {
	var values []settings.Value
	for key, text := range changes {
		values = append(values, settings.Value{Key: settings.Key(key), Text: text, Rank: settings.RankOverride, Origin: "the page"})
	}
	start, err := p.start.With(values...)
	return produce{start}, start.Question, start.Walk, err
}

func (p produce) Search(ctx context.Context, w run, properties []invariants.Property, limits Limits) (check.Way, error) {
	return p.start.At(w).Search(ctx, properties, limits.Options, limits.States)
}

func (p produce) Describe(r run) (Position, error) {
	w, at := p.start.At(r), Position{Broken: map[invariants.Property]string{}}
	trace, err := describe(w)
	if err != nil {
		return at, err
	}
	at.Result, at.Unsaved = w.Result()
	// The picture shows the harm and the cause of the first broken property.
	shown := ""
	for _, property := range slices.Backward(w.Broken()) {
		at.Broken[property] = ""
		if t := at.Result.Properties[property].Trace; t != nil {
			at.Broken[property], shown = t.Conclusion, property.String()
			trace.Records, trace.Cause, trace.CauseStep, trace.Needs = t.Records, t.Cause, t.CauseStep, t.Needs
		}
	}
	at.Trace, at.Waiting = trace.View(shown), traces.Waiting(w.Config, w.Now(), w.Next())
	if w.Now().Unmodelled() {
		at.Caveat = "Nobody has seen what this client does after such a failure. Java's behaviour stands in."
	}
	if w.Now().Overflowed() {
		at.DeadEnd = "This run has outgrown the model's logs, requests or epochs, so nothing is known of what follows."
	}
	return at, nil
}

func describe(w check.Walk) (*traces.Trace, error) {
	trace, err := traces.Describe(w.Config, nil)
	for i := 1; i <= len(w.Steps) && err == nil; i++ {
		var step traces.Step
		step, err = traces.DescribeLast(w.Config, w.Steps[:i], w.States[:i+1])
		trace.Steps = append(trace.Steps, step)
	}
	return trace, err
}
