package walk

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"kafkamc/check"
	"kafkamc/internal/driver"
	"kafkamc/invariants"
	"kafkamc/pipeline"
	"kafkamc/pipeline/model"
)

// pipelineWalks is the Adjustable Protocol of a pipeline.
type pipelineWalks struct{ pipeline.Walks }

// PipelineHandler is Handler for a pipeline.
func PipelineHandler(walks pipeline.Walks, limits Limits) http.Handler {
	return Handler(pipelineWalks{walks}, walks.Question, walks.Start(), limits)
}

func (p pipelineWalks) Identity() string {
	return fmt.Sprint(p.Question.Setup.Settings(), p.Question.Bounds)
}

func (pipelineWalks) Action(step model.Step) string { return step.Action.String() }

func (p pipelineWalks) Controls() (controls []Control) {
	for _, s := range p.Question.Setup.Settings() {
		if slices.Contains([]string{"commit", "on-error", "transaction-version"}, s.Key) {
			key := pipeline.Keys[slices.IndexFunc(pipeline.Keys[:], func(k pipeline.Key) bool { return k.Name == s.Key })]
			controls = append(controls, Control{s.Key, s.Key, s.Value, key.Values})
		}
	}
	return controls
}

func (p pipelineWalks) With(changes map[string]string) (Protocol[model.State, model.Step], check.Question, pipeline.Walk, error) {
	walks, err := p.Walks.With(changes)
	if err != nil {
		return p, p.Question, pipeline.Walk{}, err
	}
	return pipelineWalks{walks}, walks.Question, walks.Start(), nil
}

func (p pipelineWalks) Search(ctx context.Context, w pipeline.Walk, properties []invariants.Property, limits Limits) (driver.Way[model.State, model.Step], error) {
	return p.Walks.Search(ctx, w, properties, limits.Options, limits.States)
}

func (p pipelineWalks) Choices(w pipeline.Walk) (choices []Choice, _ error) {
	for _, longer := range p.Run(w).Successors() {
		step, described := longer.Steps[len(w.Steps)], longer.Last()
		c := Choice{Text: described.Text, Like: fmt.Sprint(step.Intent()), Party: described.Args.Instance, Rank: int(step.Instance)}
		if c.Party == "" || step.Late {
			c.Party, c.Rank = "Kafka", model.Instances
		}
		choices = append(choices, c)
	}
	return choices, nil
}

func (p pipelineWalks) Describe(w pipeline.Walk) (Position, error) {
	at := Position{Trace: p.Run(w).Harmless().View(), Broken: map[invariants.Property]string{}, Waiting: p.Run(w).Waiting()}
	at.Result, at.Unsaved = p.Result(w)
	// The picture shows the harm and the cause of the first broken property.
	for _, property := range slices.Backward(p.Question.Properties) {
		if t := at.Result.Properties[property].SetupTrace; t != nil {
			at.Trace = t.View()
			at.Broken[property] = at.Trace.Ending
		}
	}
	if w.Now().Overflow {
		at.DeadEnd = "This run has outgrown the model."
	}
	return at, nil
}
