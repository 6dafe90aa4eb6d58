package check

import (
	"maps"
	"slices"
	"strings"

	"kafkamc/explore"
	"kafkamc/internal/result"
	"kafkamc/invariants"
	"kafkamc/model"
)

// findings is what is known of one question, from one run or from several shards.
type findings struct {
	outcomes map[invariants.Property]result.Outcome
	// finished are the fault sets searched to the end.
	finished []model.FaultSet
	// reason is why a search was cut short, if one was.
	reason result.Reason
}

func newFindings(properties []invariants.Property) findings {
	f := findings{outcomes: map[invariants.Property]result.Outcome{}}
	for _, p := range properties {
		f.outcomes[p] = result.Outcome{}
	}
	return f
}

// open is the properties that no subset of set is known to break.
func (f *findings) open(set model.FaultSet) explore.Set {
	var open explore.Set
	for p, outcome := range f.outcomes {
		if !slices.ContainsFunc(outcome.BreaksWith, set.Includes) {
			open |= bit(p)
		}
	}
	return open
}

// breaks records a set unless it has a subset that breaks p. Sets must come in order.
func (f *findings) breaks(p invariants.Property, set model.FaultSet) {
	if f.open(set)&bit(p) != 0 {
		outcome := f.outcomes[p]
		outcome.BreaksWith = append(outcome.BreaksWith, set)
		f.outcomes[p] = outcome
	}
}

// conclude writes the verdicts. A property holds only if every fault set was searched to the end.
func (f *findings) conclude(r *result.Result) {
	progress := result.Incomplete{Reason: f.reason}
	for _, set := range r.Bounds.FaultSets() {
		if f.open(set) == 0 || slices.Contains(f.finished, set) {
			progress.Finished = append(progress.Finished, set)
		} else {
			progress.Unfinished = append(progress.Unfinished, set)
		}
	}
	if progress.Reason == "" && progress.Unfinished != nil {
		progress.Reason = result.OtherShards
	}
	if r.Incomplete = nil; progress.Reason != "" {
		r.Incomplete = &progress
	}
	r.Properties = f.outcomes
	for p, outcome := range f.outcomes {
		switch {
		case outcome.BreaksWith != nil:
			outcome.Verdict = result.Violated
		case progress.Unfinished != nil:
			outcome.Verdict = result.Unknown
		default:
			outcome.Verdict = result.Holds
		}
		r.Properties[p] = outcome
	}
}

// Merge joins the shards' results for one configuration into what one run would have given.
func Merge(shards []result.Result) result.Result {
	merged := shards[0]
	merged.Stats, merged.Coverage = result.Stats{}, nil
	f := newFindings(slices.Collect(maps.Keys(merged.Properties)))
	for _, shard := range shards {
		merged.Stats.Add(shard.Stats)
		merged.Warn(slices.DeleteFunc(slices.Clone(shard.Warnings), func(w string) bool { return !strings.HasSuffix(w, again) })...)
		if shard.Incomplete == nil {
			f.finished = append(f.finished, shard.Bounds.FaultSets()...)
			continue
		}
		f.finished = append(f.finished, shard.Incomplete.Finished...)
		if shard.Incomplete.Reason != result.OtherShards {
			f.reason = shard.Incomplete.Reason
		}
	}
	for p := range merged.Properties {
		f.mergeOutcomes(p, shards)
	}
	f.conclude(&merged)
	warnOfHollowVerdicts(&merged)
	return merged
}

func (f *findings) mergeOutcomes(p invariants.Property, shards []result.Result) {
	var sets []model.FaultSet
	for _, shard := range shards {
		sets = append(sets, shard.Properties[p].BreaksWith...)
	}
	slices.SortFunc(sets, model.FaultSet.Compare)
	for _, set := range sets {
		f.breaks(p, set)
	}
	outcome := f.outcomes[p]
	for _, shard := range shards {
		if trace := shard.Properties[p].Trace; trace != nil && len(sets) > 0 && trace.Faults == sets[0] {
			outcome.Trace = trace
		}
	}
	f.outcomes[p] = outcome
}
