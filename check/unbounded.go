package check

import (
	"context"
	"slices"

	"kafkamc/explore"
	"kafkamc/fault"
	"kafkamc/internal/driver"
	"kafkamc/invariants"
)

// MinimalUnproved returns the minimal sets for which the abstractions cannot prove the property. It lists them for
// each producer apart. Otherwise a spurious set of one could hide a larger set that breaks it for the other.
func (qs *questionSearch) MinimalUnproved(ctx context.Context, property explore.Set) (minimal []fault.Set, err error) {
	if err := qs.findLosses(ctx, property); err != nil {
		return nil, err
	}
	for _, producer := range qs.producers {
		sets, err := producer.minimal(ctx, producer.unproved(producer.mayLose), property)
		if err != nil {
			return nil, err
		}
		minimal = append(minimal, sets...)
	}
	if slices.ContainsFunc(minimal, isTooLarge) {
		return nil, driver.ErrCapacity
	}
	return minimal, nil
}

func isTooLarge(set fault.Set) bool { return set.Validate() != nil }

// findLosses looks for a real run with each minimal set that the coarse abstractions cannot prove. Most of these
// sets have one, which spares the fine abstractions every larger set.
func (qs *questionSearch) findLosses(ctx context.Context, property explore.Set) error {
	if !qs.strategy.heuristics || property&(bit(invariants.NoLostAck)|bit(invariants.NoLostRead)) == 0 {
		return nil
	}
	ms := qs.producers[0]
	sets, err := ms.minimal(ctx, ms.unproved(ms.mayLoseCommitted), property)
	var jobs []driver.Job
	for _, set := range slices.SortedFunc(slices.Values(slices.DeleteFunc(sets, isTooLarge)), fault.Set.Compare) {
		jobs = append(jobs, driver.Job{Faults: set, Open: property})
	}
	for i := range qs.Prefetched(ctx, jobs, qs.NewPrefetch()) {
		if err == nil {
			_, err = ms.findLoss(ctx, jobs[i].Faults, property)
		}
	}
	return err
}

// minimal returns the minimal sets for which a pass cannot prove the property.
func (ms *modelSearch) minimal(ctx context.Context, prove driver.PassFunc, property explore.Set) (sets []fault.Set, err error) {
	sets = ms.Bounds.Minimal(func(set fault.Set) bool {
		var unproved explore.Set
		if err == nil {
			unproved, err = prove(ctx, set, property)
		}
		return unproved != 0
	})
	return sets, err
}
