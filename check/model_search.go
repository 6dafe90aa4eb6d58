package check

import (
	"context"
	"slices"

	"kafkamc/explore"
	"kafkamc/fault"
	"kafkamc/internal/driver"
	"kafkamc/invariants"
	"kafkamc/model"
)

// A modelSearch decides fault sets on one model: that of a question, for one producer and one timing.
type modelSearch struct {
	*questionSearch
	config model.Config
	searchSetup
	// violated has the properties that each set is known to break.
	violated map[fault.Set]explore.Set
	// needsForgetting has the properties that each set can break only if a leader forgets a batch: it refuses
	// the retry of a batch that is in its log but no longer in its cache.
	needsForgetting map[fault.Set]forgetting
	// caches are shared with the helpers.
	*caches
}

// forgetting is the properties that need a forgotten batch, with the model.Options.Terms of their fault set.
type forgetting struct {
	properties explore.Set
	terms      uint8
}

// A searchSetup is how a modelSearch uses the engine.
type searchSetup struct {
	scope *driver.Scope
	// stateLimit is the most that one search of the exact or the relaxed model may visit. Zero is no limit.
	stateLimit int64
	// coverage, unless nil, counts the steps that the searches take.
	coverage map[string]int64
}

func (qs *questionSearch) newModelSearch(config model.Config, setup searchSetup) *modelSearch {
	return &modelSearch{
		questionSearch: qs, config: config, searchSetup: setup,
		violated: map[fault.Set]explore.Set{}, needsForgetting: map[fault.Set]forgetting{},
		caches: &caches{},
	}
}

// inNewScope is a search of the same model that starts with an empty engine. The two share all else that they learn.
func (ms modelSearch) inNewScope() *modelSearch {
	ms.scope = ms.NewScope()
	return &ms
}

// runPasses returns the properties of open that set breaks. Unless it fails, the others hold.
func (ms *modelSearch) runPasses(ctx context.Context, set fault.Set, open explore.Set) (explore.Set, error) {
	violated, err := driver.RunPasses(ctx, ms.passes(set), set, open)
	ms.violated[set] |= violated
	ms.noteLosses(set, violated)
	return violated, err
}

// visit searches every state of a model, and returns the properties of open that it breaks. A limit of zero is none.
func (ms *modelSearch) visit(ctx context.Context, f *modelFactory, open explore.Set, limit int64) (explore.Set, error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	ms.Progress.Faults, ms.Progress.Tracing = f.options.Faults, false
	broken, stats, err := explore.Search(ctx, ms.scope.Engine(), f.models(ctx), open, limit)
	ms.Count(stats)
	if ms.coverage != nil {
		f.addCoverage(ms.coverage)
	}
	if f.overflowed() {
		// The engine has recorded a proof, but the search did not see what follows the overflow.
		ms.scope.Invalidate()
		if err == nil && broken != open {
			err = driver.ErrCapacity
		}
	}
	return broken, err
}

// shortest returns the choices of a shortest run that breaks p, if there is one. A limit of zero is none.
func (ms *modelSearch) shortest(ctx context.Context, f *modelFactory, p invariants.Property, limit int64) (choices []int, found bool, err error) {
	choices, found, stats, err := explore.Shortest(ctx, ms.scope.Engine(), f.models(ctx), bit(p), limit)
	ms.Count(stats)
	return choices, found, err
}

// exactModel is the model without an abstraction, for a search for the properties of open. It is reduced and
// pruned as far as the strategy allows.
func (ms *modelSearch) exactModel(set fault.Set, properties []invariants.Property, reduction model.Reduction, open explore.Set) *modelFactory {
	options := model.Options{Faults: set, Reduction: min(reduction, ms.strategy.maxReduction)}
	f := &modelFactory{config: ms.config, properties: properties, options: options}
	if !ms.strategy.pruning {
		return f
	}
	ahead := lookaheads{config: ms.config, faults: set, memo: ms.memo}
	if need := ms.needsForgetting[set]; open&^need.properties == 0 {
		f.options.NeedsForgetting, f.options.Terms = true, need.terms
		f.pruners = append(f.pruners, ahead.cannotForget())
	}
	// The memo outlives this search, so its answers must cover all properties of the question.
	if preserved := ahead.preservedAfterElection(members(ms.properties)); preserved != 0 {
		f.pruners = append(f.pruners, ahead.safeAfterElection(preserved))
	}
	return f
}

// modelForTrace is the exact model with the reductions that keep each step of a run that breaks p.
func (ms *modelSearch) modelForTrace(ctx context.Context, set fault.Set, p invariants.Property) (*modelFactory, error) {
	if ms.strategy.pruning {
		if _, err := ms.learnNeedForForgetting(ctx, set, bit(p)); err != nil {
			return nil, err
		}
	}
	f := ms.exactModel(set, []invariants.Property{p}, model.KeepTraces, bit(p))
	return f, ms.pruneToLosses(ctx, f, bit(p))
}

// pruneToLosses leaves out the runs that lose no committed entry, if no property of open can break in one of those.
func (ms *modelSearch) pruneToLosses(ctx context.Context, f *modelFactory, open explore.Set) error {
	if open == 0 || open&driver.Unmodelled != 0 {
		return nil
	}
	for _, p := range members(open) {
		if needs, err := ms.needsLoss(ctx, f.options.Faults, p); !needs || err != nil {
			return err
		}
	}
	f.pruners = slices.Insert(f.pruners, 0, lookaheads{config: ms.config, faults: f.options.Faults, memo: ms.memo}.cannotLose())
	return nil
}
