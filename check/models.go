package check

import (
	"context"
	"slices"

	"kafkamc/explore"
	"kafkamc/invariants"
	"kafkamc/model"
)

// A workerModel is what the engine searches. Each worker has one.
type workerModel struct {
	monitored
	pruners    []pruner
	overflowed bool
}

// Broken implements explore.Model. An overflow is no violation, but the search is then no proof.
func (w *workerModel) Broken(s *model.State) explore.Set {
	if s.Overflowed() {
		w.overflowed = true
		return 0
	}
	return w.monitored.Broken(s)
}

// Prune implements explore.Pruner.
func (w *workerModel) Prune(s *model.State, open explore.Set) bool {
	for _, prune := range w.pruners {
		if prune(s, open) {
			return true
		}
	}
	return false
}

// A modelFactory makes the models of the workers of a search. It keeps them, to read their counters afterwards.
type modelFactory struct {
	config     model.Config
	options    model.Options
	properties []invariants.Property
	pruners    []newPruner
	made       []*workerModel
}

func (f *modelFactory) monitored() monitored { return monitor(f.config, f.options, f.properties) }

func (f *modelFactory) make(ctx context.Context) *workerModel {
	w := &workerModel{monitored: f.monitored()}
	for _, newPruner := range f.pruners {
		w.pruners = append(w.pruners, newPruner(ctx))
	}
	f.made = append(f.made, w)
	return w
}

func (f *modelFactory) models(ctx context.Context) func() explore.Model[model.State] {
	return func() explore.Model[model.State] { return f.make(ctx) }
}

// withoutOldMetadata is a factory whose producer never goes back to older metadata. Its pruners still allow for
// that, because other searches share their memo.
func (f modelFactory) withoutOldMetadata() *modelFactory {
	f.config.Producer.TakesOldMetadata, f.config.Producer.ForgetsEpoch, f.made = false, false, nil
	return &f
}

func (f *modelFactory) overflowed() bool {
	return slices.ContainsFunc(f.made, func(w *workerModel) bool { return w.overflowed })
}

// addCoverage adds what the workers counted, by name. What never fired is listed too.
func (f *modelFactory) addCoverage(total map[string]int64) {
	for _, w := range f.made {
		fired := w.Coverage()
		for action, n := range fired.Actions {
			total[model.Action(action).String()] += n
		}
		for code, n := range fired.Errors {
			total[model.ErrorCode(code).String()] += n
		}
	}
	delete(total, model.NoError.String())
}

// steps are those of the run that the engine's choices make from the initial state.
func (f *modelFactory) steps(choices []int) []model.Step {
	m := f.monitored()
	return m.decode(m.initial(), choices)
}
