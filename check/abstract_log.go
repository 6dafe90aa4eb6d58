package check

import (
	"context"
	"slices"

	"kafkamc/explore"
	"kafkamc/fault"
	"kafkamc/invariants"
	"kafkamc/model"
)

// This file searches the abstract log, for a proof or for what a violation would need.

// boundTerms returns model.Options.Terms for set. Only with zones or events can it say more than the count of faults.
func (ms *modelSearch) boundTerms(ctx context.Context, set fault.Set) (bound uint8, _ error) {
	if !ms.config.HasScenario() || !ms.config.Producer.Idempotence || !model.Terms.Covers(ms.config, set) {
		return 0, nil
	}
	q := ms.clusterQuestion(model.Terms)
	for q.terms = 1; q.terms <= model.MostTerms; q.terms++ {
		if reaches, err := ms.reaches(ctx, q, set); !reaches {
			return q.terms, err
		}
	}
	return 0, nil
}

// searchLog searches the abstract log. It may lose a kind of entry only if mayLose says so. losses may rule out
// further runs.
func (ms *modelSearch) searchLog(ctx context.Context, set fault.Set, open explore.Set, losses model.Losses, mayLose lossTest) (broken explore.Set, err error) {
	options := model.Options{Faults: set, Abstraction: model.AbstractLog, Losses: losses}
	if ms.config.Producer.Idempotence {
		if options.Losses.Acked, err = mayLose(ctx, model.TrackedAck, set); err != nil {
			return 0, err
		}
	}
	if ms.config.Producer.Idempotence && !ms.config.Producer.Fresh {
		if options.Losses.EarlierBatch, err = mayLose(ctx, model.TrackedEarlierBatch, set); err != nil {
			return 0, err
		}
	}
	if options.Terms, err = ms.boundTerms(ctx, set); err != nil {
		return 0, err
	}
	f := ms.abstraction(options, slices.DeleteFunc(members(ms.properties), func(p invariants.Property) bool {
		return !slices.Contains(p.Proofs(), model.AbstractLog)
	}))
	q := logQuestion{model.AbstractLog.Essentials(ms.config), f.monitored().initial(), setOf(f.properties), open}
	return ms.proofs.logs.recall(q, func() (explore.Set, error) { return ms.searchAbstraction(ctx, f, open) })
}

// learnNeedForForgetting searches the abstract log without the runs in which a leader forgets a batch. A property
// that holds there can break only in such a run, so later searches for it can prune the others. It decides nothing.
func (ms *modelSearch) learnNeedForForgetting(ctx context.Context, set fault.Set, open explore.Set) (explore.Set, error) {
	need := ms.needsForgetting[set]
	asked := open &^ need.properties
	for _, p := range members(asked) {
		if !slices.Contains(p.Proofs(), model.AbstractLog) {
			asked &^= bit(p)
		}
	}
	covered := model.AbstractLog.Covers(ms.config, set) && model.Reloads.Covers(ms.config, set)
	if asked == 0 || !covered || !ms.config.Producer.Idempotence {
		return open, nil
	}
	broken, err := ms.searchLog(ctx, set, asked, model.Losses{NotFromCache: true}, ms.mayLose)
	if err == nil {
		need.properties |= asked &^ broken
		need.terms, err = ms.boundTerms(ctx, set)
		ms.needsForgetting[set] = need
	}
	return open, err
}

// needsLoss is for pruning. It reports that set cannot break p unless a committed entry is lost.
func (ms *modelSearch) needsLoss(ctx context.Context, set fault.Set, p invariants.Property) (bool, error) {
	proofs := p.Proofs()
	uncovered := func(a model.Abstraction) bool { return !ms.onlyCommitted(a, set) }
	if !ms.strategy.pruning || proofs == nil || slices.ContainsFunc(proofs, uncovered) {
		return false, nil
	}
	if !slices.Contains(proofs, model.AbstractLog) {
		return true, nil
	}
	if !ms.config.Producer.Idempotence || !ms.onlyCommitted(model.TrackedAck, set) {
		return false, nil
	}
	neverLoses := func(context.Context, model.Abstraction, fault.Set) (bool, error) { return false, nil }
	broken, err := ms.searchLog(ctx, set, bit(p), model.Losses{}, neverLoses)
	return broken == 0, err
}
