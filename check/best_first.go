package check

import (
	"cmp"
	"context"
	"math"
	"slices"

	"kafkamc/explore"
	"kafkamc/fault"
	"kafkamc/model"
)

// bytesPerExpansion is what a best-first search keeps on the heap for the successors of one state.
const bytesPerExpansion = 2 << 10

// mostExpanded keeps a best-first search within an eighth of the memory.
func mostExpanded(options Options) int64 {
	return cmp.Or(options.Memory/8/bytesPerExpansion, math.MaxInt64)
}

// findLoss searches with one record, which is all that most losses need. The application need not send
// every record, so what it finds is also a run with more.
func (ms *modelSearch) findLoss(ctx context.Context, set fault.Set, open explore.Set) (explore.Set, error) {
	open &= tracked(set, ms.onlyCommitted)
	return ms.findRuns(ctx, limitedSearch{set: set, open: open, limit: ms.limits(set).short, oneRecord: !ms.config.HasScenario()})
}

func (ms *modelSearch) findShort(ctx context.Context, set fault.Set, open explore.Set) (explore.Set, error) {
	return ms.findRuns(ctx, limitedSearch{set: set, open: open, limit: ms.limits(set).short})
}

// findLong ranks states in another way than findShort, so that it does not repeat a search that has failed.
func (ms *modelSearch) findLong(ctx context.Context, set fault.Set, open explore.Set) (explore.Set, error) {
	return ms.findRuns(ctx, limitedSearch{set: set, open: open, limit: ms.limits(set).long, inDetail: true})
}

// findRuns returns the properties for which it has found a counterexample, and keeps each for replay.
func (ms *modelSearch) findRuns(ctx context.Context, search limitedSearch) (violated explore.Set, _ error) {
	for _, p := range members(search.open) {
		search.open = bit(p)
		steps, err := ms.runs.recall(search, func() ([]model.Step, error) { return ms.findRun(ctx, search) })
		if err != nil {
			return violated, err
		}
		if steps != nil {
			violated |= bit(p)
			ms.counterexamples.keep(p, steps)
			ms.noteLosses(search.set, violated)
		}
	}
	return violated, nil
}

// findRun returns a run of the unreduced model that breaks the one open property, or nil if it finds none.
func (ms *modelSearch) findRun(ctx context.Context, search limitedSearch) ([]model.Step, error) {
	set := search.set
	f, err := ms.modelForTrace(ctx, set, members(search.open)[0])
	if err != nil {
		return nil, err
	}
	if search.oneRecord {
		f.config.Records = 1
	}
	m := guided{f.make(ctx), search.inDetail}
	choices, found, stats := explore.BestFirst(ctx, m, search.open, min(search.limit, ms.mostExpanded))
	if ms.Count(stats); !found {
		return nil, ctx.Err()
	}
	steps, _ := monitor(ms.config, model.Options{Faults: set}, f.properties).replay(m.steps(choices))
	return steps, nil
}

// guided is a model that may also take several routine steps as one, and that ranks its states.
type guided struct {
	*workerModel
	inDetail bool
}

// Next implements explore.Model.
func (m guided) Next(s *model.State, emit func(*model.State)) {
	m.NextInBursts(s, func(next *model.State, _ []model.Step) { emit(next) })
}

// Rank implements explore.Ranker.
func (m guided) Rank(s *model.State) (signature uint64, promise uint8) {
	if m.inDetail {
		return m.RankInDetail(s)
	}
	return m.workerModel.Rank(s)
}

// steps are those of the run that the choices make from the initial state.
func (m guided) steps(choices []int) (run []model.Step) {
	s := m.initial()
	for _, skip := range choices {
		from := s
		m.NextInBursts(&from, func(next *model.State, steps []model.Step) {
			if skip--; skip == -1 {
				s, run = *next, slices.Concat(run, steps)
			}
		})
	}
	return run
}
