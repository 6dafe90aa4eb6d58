package consumers

import (
	"context"
	"errors"
	"fmt"

	"kafkamc/check"
	"kafkamc/fault"
	"kafkamc/invariants"
	"kafkamc/pipeline/model"
)

// ErrUnexplained is harm that no run of the model has, with the faults that were injected.
var ErrUnexplained = errors.New("the model has no such run")

// Explain returns, for each property that a round has broken, a minimal fault set that breaks it in the model and
// that the round had.
func Explain(ctx context.Context, checker *check.Checker, setup check.Setup, round Round) (map[invariants.Property]fault.Set, error) {
	causes := map[invariants.Property]fault.Set{}
	for p, records := range round.Harmed {
		q := check.Question{
			Setup: setup, Bounds: check.Bounds{Records: model.MaxRecords}.Narrow(round.Faults), Properties: []invariants.Property{p}, NoTraces: true,
		}
		result, err := checker.AnswerOne(ctx, q)
		if err != nil {
			return nil, err
		}
		outcome := result.Properties[p]
		if outcome.Verdict != check.Violated {
			return nil, fmt.Errorf("with %s, %s broke %s, whose verdict for %s is %s: %w", round.Faults, records, p, setup, outcome.Verdict, ErrUnexplained)
		}
		causes[p] = outcome.BreaksWith[0]
	}
	return causes, nil
}
