package check

import (
	"context"

	"kafkamc/internal/driver"
)

// NewPrefetch implements driver.Prefetcher.
func (qs *questionSearch) NewPrefetch() driver.Prefetch {
	return qs.prefetch(qs.verdictOnly(), func(driver.Job) []*modelSearch { return qs.producers })
}

// prefetch runs the early passes of each model of a job. It keeps only what they leave in the caches. The helpers
// find their counterexamples in no fixed order, so they have a list of their own. With verdictOnly, a violation in
// one model spares the others.
func (qs *questionSearch) prefetch(verdictOnly bool, models func(driver.Job) []*modelSearch) driver.Prefetch {
	if !qs.strategy.heuristics {
		return nil
	}
	shared := *qs
	shared.counterexamples = qs.counterexamples.clone()
	return func(ctx context.Context, helper driver.Helper, job driver.Job) {
		own := shared
		own.Search = helper.Search
		for _, ms := range models(job) {
			ahead := own.newModelSearch(ms.config, searchSetup{scope: helper.Scope, stateLimit: ms.stateLimit})
			ahead.caches = ms.caches
			// An error is that no pass has decided the set, or else the passes will meet it again.
			violated, _ := driver.RunPasses(ctx, ahead.earlyPasses(job.Faults), job.Faults, job.Open)
			if job.Open &^= violated & driver.Unmodelled; verdictOnly {
				job.Open &^= violated
			}
		}
	}
}
