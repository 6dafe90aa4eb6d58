package verify

import (
	"context"

	"kafkamc/check"
)

// Run gives each check its result.
func Run(ctx context.Context, checks []*Check, options check.Options) error {
	checks = Searched(checks)
	questions := make([]check.Question, len(checks))
	for i, c := range checks {
		questions[i] = c.question
		questions[i].NoTraces = !c.Traced
	}
	results, err := (&check.Checker{Options: options}).Answer(ctx, questions...)
	for i, r := range results {
		checks[i].Result = r
	}
	return err
}
