package check

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"kafkamc/explore"
	"kafkamc/fault"
	"kafkamc/internal/driver"
	"kafkamc/internal/settings"
	"kafkamc/invariants"
)

// Merge joins the results of every shard for one question into what one run would have given.
func Merge(shards ...Result) (Result, error) {
	if len(shards) == 0 {
		return Result{}, errors.New("there are no shards to merge")
	}
	merged := shards[0]
	merged.Stats, merged.Coverage = Stats{}, nil
	for _, shard := range shards {
		if err := SameQuestion(merged, shard); err != nil {
			return Result{}, err
		}
		merged.Stats.Add(shard.Stats)
	}
	if merged.Bounds.Any != 0 {
		return mergeWhole(merged, shards)
	}
	shares := make([]driver.Share, len(shards))
	for i, shard := range shards {
		shares[i] = shard.share()
	}
	f, joined := driver.Merge(driver.Question{Bounds: merged.Bounds.faults(), Properties: setOf(slices.Collect(maps.Keys(merged.Properties)))}, shares), outcomes{}
	joined.addSets(f)
	for p, outcome := range joined {
		joined[p] = outcome.withDetails(p, shards)
	}
	joined.conclude(f, &merged)
	if merged.Incomplete != nil && !merged.CutShort() {
		return Result{}, fmt.Errorf("no shard searched %s for %s", merged.Incomplete.Unfinished[0], merged.Name)
	}
	merged.mergeVariations(shards)
	merged.Withhold()
	if merged.Setup == nil {
		merged.warnOfWeakVerdicts()
	}
	return merged, nil
}

// share is the result of one shard, as the driver knows it.
func (r Result) share() driver.Share {
	share := driver.Share{BreaksWith: map[explore.Set][]fault.Set{}}
	for p, outcome := range r.Properties {
		share.BreaksWith[bit(p)] = outcome.BreaksWith
	}
	if r.Incomplete == nil {
		share.Finished = r.Bounds.FaultSets()
		return share
	}
	share.Finished = r.Incomplete.Finished
	if r.CutShort() && (r.Limited() || len(r.Incomplete.Unfinished) > 0) {
		share.Reason = r.Incomplete.Reason
	}
	return share
}

// mergeWhole takes the answer of the one shard that had the question. Uncounted faults cannot be dealt out.
func mergeWhole(merged Result, shards []Result) (Result, error) {
	for _, shard := range shards {
		if shard.Incomplete == nil || shard.CutShort() {
			shard.Stats, shard.Properties = merged.Stats, maps.Clone(shard.Properties)
			shard.mergeVariations(shards)
			shard.Withhold()
			return shard, nil
		}
	}
	return Result{}, fmt.Errorf("no shard searched %s", merged.Name)
}

// withDetails adds what the shards know about the merged fault sets, and the trace of the first.
func (o Outcome) withDetails(p invariants.Property, shards []Result) Outcome {
	for _, shard := range shards {
		own := shard.Properties[p]
		for key, subset := range o.Subsets() {
			*subset = append(*subset, *own.Subsets()[key]...)
		}
	}
	o.order()
	for _, set := range slices.Backward(o.BreaksWith) {
		for _, shard := range shards {
			if own := shard.Properties[p]; own.Trace != nil && own.Trace.Faults == set || own.SetupTrace != nil && own.SetupTrace.FaultSet() == set {
				o.Trace, o.SetupTrace = own.Trace, own.SetupTrace
			}
		}
	}
	return o
}

// SameQuestion says how the questions behind two results differ, if they do. It leaves out the
// origins: shards may run in different folders.
func SameQuestion(a, b Result) error {
	if a.Model != b.Model {
		return errors.New("they were made by releases of mc whose models differ")
	}
	for _, key := range settings.Keys() {
		if x, y := a.Settings.Text(key), b.Settings.Text(key); x != y {
			return fmt.Errorf("%s is %q in one and %q in the other", key, x, y)
		}
	}
	switch {
	case a.Name != b.Name:
		return fmt.Errorf("one has %q where the other has %q", a.Name, b.Name)
	case a.Bounds != b.Bounds:
		return fmt.Errorf("the bounds of %s differ", a.Name)
	case !slices.Equal(slices.Sorted(maps.Keys(a.Properties)), slices.Sorted(maps.Keys(b.Properties))):
		return fmt.Errorf("the properties checked for %s differ", a.Name)
	}
	return nil
}
