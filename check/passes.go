package check

import (
	"cmp"
	"context"
	"errors"

	"kafkamc/explore"
	"kafkamc/fault"
	"kafkamc/internal/driver"
	"kafkamc/model"
)

const prove, refute, prepare = driver.Prove, driver.Refute, driver.Prepare

// passes decide one fault set. The cheapest comes first and the exact search last. Each row has a name, what the
// pass can conclude, when it applies, and its function. docs/internals/search.md explains each.
func (ms *modelSearch) passes(set fault.Set) []driver.Pass {
	pass := driver.NewPass
	return append(ms.earlyPasses(set),
		pass("relaxed model", prove, ms.strategy.heuristics && ms.config.Relaxes(set), ms.searchRelaxed),
		pass("exact model", prove|refute, true, ms.searchExact),
	)
}

// earlyPasses cache what takes time, so helpers can run them ahead.
func (ms *modelSearch) earlyPasses(set fault.Set) []driver.Pass {
	use, pass := ms.strategy, driver.NewPass
	guess := use.heuristics && set.Total()+len(ms.config.Scenario.Events()) > 0
	return []driver.Pass{
		pass("power loss as crash", refute, use.abstractions && set[fault.PowerLoss] > 0 && !ms.config.Fsync, ms.powerLossAsCrash),
		pass("coarse abstractions", prove, use.abstractions, ms.unproved(ms.mayLoseCommitted)),
		pass("replay of earlier counterexamples", refute, use.heuristics, ms.replayCounterexamples),
		pass("best-first search for a loss", refute, guess, ms.findLoss),
		pass("fine abstractions", prove, use.abstractions, ms.unproved(ms.mayLose)),
		pass("need for a forgotten batch", prepare, use.pruning, ms.learnNeedForForgetting),
		pass("short best-first search", refute, guess, ms.findShort),
		pass("small relaxed search", prove, guess, ms.searchSmall),
		pass("long best-first search", refute, guess, ms.findLong),
	}
}

// limits are the states after which the early passes give up. One of a best-first search takes some five times as
// long as one of the engine.
type limits struct{ short, small, long int64 }

// limits are higher where a breadth-first search may take millions of states to get to a violation.
func (ms *modelSearch) limits(set fault.Set) limits {
	switch c := &ms.config; {
	case c.RF <= 3 && !c.HasScenario() && set.Total() <= 2:
		return limits{short: 2_500, small: 12_000, long: 12_000}
	case !c.Producer.Idempotence:
		// Its violations take fewer steps.
		return limits{short: 3_000, small: 32_000, long: 12_000}
	}
	return limits{short: 6_000, small: 50_000, long: 25_000}
}

// powerLossAsCrash returns what is already known to break with a crash in place of one power loss. A power loss
// may lose no data, and is then a crash. That fails with fsync, where a crash can also leave a write unsynced.
func (ms *modelSearch) powerLossAsCrash(_ context.Context, set fault.Set, open explore.Set) (explore.Set, error) {
	set[fault.PowerLoss]--
	set[fault.Crash]++
	return open & ms.properties & ms.violated[set], nil
}

// searchRelaxed searches an over-approximation that does not count retries and some timeouts. It has fewer
// states than the exact model and all of its runs. If it overflows or passes the limit, it proves nothing.
func (ms *modelSearch) searchRelaxed(ctx context.Context, set fault.Set, open explore.Set) (explore.Set, error) {
	return ms.searchRelaxedWithin(ctx, set, open, ms.stateLimit)
}

// searchSmall proves what is quick to prove, before a long search for a run that may not exist.
func (ms *modelSearch) searchSmall(ctx context.Context, set fault.Set, open explore.Set) (explore.Set, error) {
	// What a tracked entry cannot prove is nearly always violated.
	asked := open &^ tracked(set, ms.covers)
	if asked == 0 {
		return open, nil
	}
	unproved, err := ms.smallProofs.recall(limitedSearch{set: set, open: asked}, func() (explore.Set, error) {
		small := *ms
		if ms.stateLimit != 0 {
			// Whether it passes its limit may decide the answer, so it must not depend on what an engine has seen.
			r := driver.NewRunner(driver.Options{Workers: 1})
			defer r.Close()
			small.scope = r.NewScope()
		}
		limit := ms.limits(set).small
		return small.searchRelaxedWithin(ctx, set, asked, min(limit, cmp.Or(ms.stateLimit, limit)))
	})
	return open&^asked | unproved, err
}

func (ms *modelSearch) searchRelaxedWithin(ctx context.Context, set fault.Set, open explore.Set, limit int64) (explore.Set, error) {
	unproved, err := ms.visit(ctx, ms.exactModel(set, members(ms.properties), model.KeepViolations, open), open, limit)
	if errors.Is(err, driver.ErrCapacity) || errors.Is(err, explore.ErrTooFar) {
		return open, nil
	}
	return unproved, err
}

// searchExact monitors all properties of the question, not only the open ones. That makes it the same model
// for every fault set, so that the searches can share their proofs.
func (ms *modelSearch) searchExact(ctx context.Context, set fault.Set, open explore.Set) (explore.Set, error) {
	f := ms.exactModel(set, members(ms.properties), model.KeepVerdicts, open)
	if err := ms.pruneToLosses(ctx, f, open); err != nil {
		return 0, err
	}
	return ms.visit(ctx, f, open, ms.stateLimit)
}
