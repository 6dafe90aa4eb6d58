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

// A questionSearch answers one question about the producer's path. It implements driver.Prover.
type questionSearch struct {
	*driver.Search
	key
	strategy strategy
	traced   bool
	// mostExpanded is the highest limit of a best-first search.
	mostExpanded int64
	outcomes     outcomes
	proofs       *proofs
	memo         *explore.Memo
	// producers has a search with the question's timing for each producer: an established one, a fresh one, or both in that order.
	producers []*modelSearch
	// Questions do not share counterexamples: what a search with a state limit decides must not depend on which
	// other questions were asked, or when.
	counterexamples *counterexamples
}

func newQuestionSearch(r *driver.Runner, proofs *proofs, q key, traced bool) *questionSearch {
	qs := &questionSearch{
		Search: r.NewSearch(q.question()), key: q, strategy: strategyFor(r.Options, q.bounds), traced: traced, mostExpanded: mostExpanded(r.Options),
		outcomes: outcomes{}, proofs: proofs, memo: r.NewMemo(), counterexamples: &counterexamples{runs: map[invariants.Property][][]model.Step{}},
	}
	// The two producers share a scope: a fresh one starts from logs that lack an earlier batch.
	setup := searchSetup{scope: r.NewScope()}
	if r.Options.Coverage {
		setup.coverage = map[string]int64{}
	}
	qs.producers = []*modelSearch{qs.newModelSearch(q.config, setup)}
	if q.alsoFresh {
		q.config.Producer.Fresh = true
		qs.producers = append(qs.producers, qs.newModelSearch(q.config, setup))
	}
	return qs
}

func (qs *questionSearch) answer(ctx context.Context) (Result, error) {
	answer := Result{Bounds: qs.bounds, Coverage: qs.producers[0].coverage}
	if qs.alternative {
		answer.Availability.Writable = invariants.Writable(qs.config)
	} else {
		answer.Availability = availability(qs.config)
	}
	err := qs.checkScenario(ctx, &answer.Availability)
	if err == nil {
		err = qs.Run(ctx, qs)
	}
	qs.outcomes.addSets(&qs.Findings)
	if err == nil {
		err = qs.classifyStalls(ctx)
	}
	if err == nil {
		err = qs.minimiseEvents(ctx)
	}
	if err := qs.End(err); err != nil {
		return Result{}, err
	}
	answer.Stats = qs.Stats
	qs.outcomes.conclude(&qs.Findings, &answer)
	return answer, nil
}

// Decide finds the properties of open that set breaks with some producer.
func (qs *questionSearch) Decide(ctx context.Context, set fault.Set, open explore.Set) (broken explore.Set, err error) {
	for _, producer := range qs.producers {
		more, err := producer.runPasses(ctx, set, open)
		broken |= more
		if err != nil {
			return broken, err
		}
		open &^= broken & driver.Unmodelled
		if qs.verdictOnly() {
			open &^= broken
		}
	}
	if qs.alsoFresh && !qs.verdictOnly() {
		qs.noteProducers(set, broken)
	}
	return broken, nil
}

// verdictOnly reports that the caller need not know which producers are affected.
func (qs *questionSearch) verdictOnly() bool { return qs.firstViolation || qs.alternative }

// noteProducers records the properties that set breaks for only one of the two producers.
func (qs *questionSearch) noteProducers(set fault.Set, broken explore.Set) {
	established, fresh := qs.producers[0].violated[set], qs.producers[1].violated[set]
	for _, p := range members(broken & (established ^ fresh)) {
		outcome := qs.outcomes[p]
		if fresh&bit(p) != 0 {
			outcome.OnlyFresh = append(outcome.OnlyFresh, set)
		} else {
			outcome.OnlyEstablished = append(outcome.OnlyEstablished, set)
		}
		qs.outcomes[p] = outcome
	}
}

// affectedProducers lists the producers for which set is known to break p.
func (qs *questionSearch) affectedProducers(set fault.Set, p invariants.Property) []*modelSearch {
	return slices.DeleteFunc(slices.Clone(qs.producers), func(producer *modelSearch) bool { return producer.violated[set]&bit(p) == 0 })
}
