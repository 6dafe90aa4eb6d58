package verify

import (
	"context"

	"kafkamc/check"
	"kafkamc/internal/spec/policy"
)

// Run gives each check its result.
func Run(ctx context.Context, checks []*Check, options check.Options) error {
	checker := &check.Checker{Options: options}
	// Each shard must expect the same, so each decides the policies and the pipelines whole.
	judge := policy.Judge{Checker: checker}
	if options.Shard.Count > 0 {
		options.Shard = check.Shard{}
		judge.Checker = &check.Checker{Options: options}
	}
	if err := runChains(ctx, checks, options); err != nil {
		return err
	}
	checks = withQuestion(checks)
	questions := make([]check.Question, len(checks))
	for i, c := range checks {
		questions[i] = c.question
		if p := c.Expect.Policy; p != "" {
			if err := c.decide(ctx, &judge); err != nil {
				return err
			}
			questions[i] = p.Question(c.question.Resolved, c.question.Bounds)
		}
		questions[i].NoTraces = !c.Traced
	}
	results, err := checker.Answer(ctx, questions...)
	for i, r := range results {
		checks[i].Result = r
	}
	return err
}

// decide turns the check's policy into what it allows.
func (c *Check) decide(ctx context.Context, judge *policy.Judge) error {
	if c.question.Unchecked {
		return nil
	}
	ruling, err := judge.Decide(ctx, c.Expect.Policy, c.question.Resolved, c.question.Bounds)
	c.Expect, c.Doubt = c.Expect.Allowing(ruling.Allowed), ruling.Doubt
	return err
}
