package check

import (
	"slices"

	"kafkamc/explore"
	"kafkamc/invariants"
	"kafkamc/model"
)

// findings is what is known of one question, from one run or from several shards.
type findings struct {
	outcomes map[invariants.Property]Outcome
	// finished are the fault sets searched to the end.
	finished []model.FaultSet
	// reason is why a search was cut short, if one was.
	reason Reason
}

func newFindings(properties []invariants.Property) findings {
	f := findings{outcomes: map[invariants.Property]Outcome{}}
	for _, p := range properties {
		f.outcomes[p] = Outcome{}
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
func (f *findings) conclude(r *Result) {
	progress := Incomplete{Reason: f.reason}
	for _, set := range r.Bounds.FaultSets() {
		if f.open(set) == 0 || slices.Contains(f.finished, set) {
			progress.Finished = append(progress.Finished, set)
		} else {
			progress.Unfinished = append(progress.Unfinished, set)
		}
	}
	if progress.Reason == "" && progress.Unfinished != nil {
		progress.Reason = OtherShards
	}
	if r.Incomplete = nil; progress.Reason != "" {
		r.Incomplete = &progress
	}
	r.Properties = f.outcomes
	for p, outcome := range f.outcomes {
		switch {
		case outcome.BreaksWith != nil:
			outcome.Verdict = Violated
		case progress.Unfinished != nil:
			outcome.Verdict = Unknown
		default:
			outcome.Verdict = Holds
		}
		r.Properties[p] = outcome
	}
}
