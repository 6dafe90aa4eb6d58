package check

import (
	"context"

	"kafkamc/explore"
	"kafkamc/fault"
	"kafkamc/internal/driver"
	"kafkamc/invariants"
	"kafkamc/model"
)

// Way is what a search from the end of a walk has found.
type Way = driver.Way[model.State, model.Step]

// Search looks for a continuation of the walk that breaks one of the properties. It takes the fewest further
// faults, and among those the fewest steps. It gives up once it has met more than limit states.
func (w Walk) Search(ctx context.Context, properties []invariants.Property, options Options, limit int64) (Way, error) {
	q := w.Question
	q.Properties = properties
	k, err := q.key()
	if err != nil {
		return Way{}, err
	}
	r := driver.NewRunner(options)
	defer r.Close()
	ms := newQuestionSearch(r, newProofs(), k, false).producers[0]
	way, err := w.Walk.Search(ms.Search, func(start model.State, further fault.Set) ([]model.Step, bool, error) {
		all := w.Faults
		for kind, n := range further {
			all[kind] += n
		}
		return ms.wayFrom(ctx, start, all, limit)
	})
	for _, p := range members(k.properties) {
		if reason := (Result{Resolved: q.Resolved, Bounds: q.Bounds}).reasonToWithhold(p); way.Verdict == Holds && reason != "" {
			way.Verdict, way.Reason = Unknown, reason
		}
	}
	return way, err
}

// resumed is a model that starts in the middle of a run.
type resumed struct {
	*workerModel
	start model.State
}

func (r resumed) Initial(s *model.State) { *s = r.start }

// wayFrom searches from the end of a walk. all is the faults that the walk has spent and those that it may still
// spend. If the search is no proof, it sets ms.Reason.
func (ms *modelSearch) wayFrom(ctx context.Context, start model.State, all fault.Set, limit int64) (_ []model.Step, found bool, err error) {
	open := ms.properties
	if ms.config.Producer.Unmodelled != 0 && ms.Reason == "" {
		open |= driver.Unmodelled
	}
	// The walk began at the healthy cluster, so what the abstractions prove from there also holds from here.
	if ms.strategy.abstractions {
		if open, err = ms.unproved(ms.mayLose)(ctx, all, open); err != nil {
			return nil, false, err
		}
	}
	for _, goal := range []explore.Set{open &^ driver.Unmodelled, open & driver.Unmodelled} {
		if goal == 0 {
			continue
		}
		if ms.Stats.States >= limit {
			return nil, false, explore.ErrTooFar
		}
		f := ms.exactModel(all, members(ms.properties), model.KeepTraces, goal)
		if properties := members(goal); len(properties) == 1 {
			if f, err = ms.modelForTrace(ctx, all, properties[0]); err != nil {
				return nil, false, err
			}
		}
		choices, found, stats, err := explore.Shortest(ctx, ms.scope.Engine(),
			func() explore.Model[model.State] { return resumed{f.make(ctx), start} }, goal, max(1, limit-ms.Stats.States))
		ms.Count(stats)
		if f.overflowed() {
			ms.Reason = Capacity
		}
		switch {
		case err != nil:
			return nil, false, err
		case found && goal == driver.Unmodelled:
			ms.Reason = Client
		case found:
			steps := f.monitored().decode(start, choices)
			return steps, true, nil
		}
	}
	return nil, false, nil
}
