package check

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"kafkamc/explore"
	"kafkamc/fault"
	"kafkamc/internal/driver"
	"kafkamc/invariants"
	"kafkamc/model"
)

// stallLimit bounds the states of the searches that ask whether a known violation needs a stall. It does not apply to
// a question that is itself asked with prompt timing.
const stallLimit = 300_000

// A violation is a set of faults with a property that it breaks.
type violation struct {
	set      fault.Set
	property invariants.Property
}

// classifyStalls asks of each violation whether it still happens when nothing stalls. If not, it asks whether
// it happens when only the producer may stall. The verdicts stand even if these searches are cut short.
func (qs *questionSearch) classifyStalls(ctx context.Context) error {
	if qs.config.Timing == model.Prompt || qs.alternative {
		return nil
	}
	var violations []violation
	for _, p := range members(qs.properties) {
		for _, set := range qs.outcomes[p].BreaksWith {
			if qs.config.MayStall(set) {
				violations = append(violations, violation{set, p})
			}
		}
	}
	prompt, stalled, undecided, err := qs.searchTimed(ctx, model.Prompt, violations)
	if err != nil {
		return err
	}
	byProducer, byBroker, undecidedBrokers, err := qs.searchTimed(ctx, model.PromptBrokers, stalled)
	if err != nil {
		return err
	}
	for _, p := range members(qs.properties) {
		outcome := qs.outcomes[p]
		among := func(violations ...[]violation) []fault.Set {
			return outcome.where(func(set fault.Set) bool { return slices.Contains(slices.Concat(violations...), violation{set, p}) })
		}
		outcome.NeedsStall = slices.DeleteFunc(among(stalled), func(set fault.Set) bool { return slices.Contains(undecidedBrokers, violation{set, p}) })
		outcome.NeedsBrokerStall, outcome.StallUnknown = among(byBroker), among(undecided, undecidedBrokers)
		outcome.order()
		qs.outcomes[p] = outcome
	}
	return qs.retrace(ctx, prompt, byProducer)
}

// searchTimed searches each violation again with a stricter timing. It returns those that remain, each with the
// search that found it, then those that are gone, and those that it could not decide.
func (qs *questionSearch) searchTimed(
	ctx context.Context, timing model.Timing, violations []violation,
) (remain map[violation]*modelSearch, gone, undecided []violation, err error) {
	// Another timing is another model, so it needs its own scope. Its steps do not count as coverage.
	setup := searchSetup{scope: qs.NewScope()}
	if qs.strategy.limits {
		setup.stateLimit = stallLimit
	}
	timed := map[*modelSearch]*modelSearch{}
	for _, producer := range qs.producers {
		config := producer.config
		config.Timing = timing
		timed[producer] = qs.newModelSearch(config, setup)
	}
	remain = map[violation]*modelSearch{}
	jobs, affected := make([]driver.Job, len(violations)), map[driver.Job][]*modelSearch{}
	for i, v := range violations {
		jobs[i] = driver.Job{Faults: v.set, Open: bit(v.property)}
		if qs.HasUnmodelled {
			jobs[i].Open |= driver.Unmodelled
		}
		for _, producer := range qs.affectedProducers(v.set, v.property) {
			affected[jobs[i]] = append(affected[jobs[i]], timed[producer])
		}
	}
	var prefetch driver.Prefetch
	if !qs.firstViolation {
		prefetch = qs.prefetch(true, func(job driver.Job) []*modelSearch { return affected[job] })
	}
	for i := range qs.Prefetched(ctx, jobs, prefetch) {
		v, verdict := violations[i], Holds
		for _, producer := range affected[jobs[i]] {
			own, err := producer.recheck(ctx, jobs[i])
			if err != nil {
				return nil, nil, nil, err
			}
			verdict = verdict.And(own)
			if own == Violated {
				remain[v] = producer
				break
			}
		}
		switch verdict {
		case Holds:
			gone = append(gone, v)
		case Unknown:
			undecided = append(undecided, v)
		case Violated:
		}
	}
	return remain, gone, undecided, nil
}

// recheck is the verdict with this search's timing, for a violation that was found with any timing.
func (ms *modelSearch) recheck(ctx context.Context, job driver.Job) (Verdict, error) {
	if ms.firstViolation {
		return Unknown, nil
	}
	broken, err := ms.runPasses(ctx, job.Faults, job.Open)
	_, cutShort := ms.CutShort(err)
	switch {
	case broken&^driver.Unmodelled != 0:
		return Violated, nil
	case broken != 0 || cutShort || errors.Is(err, explore.ErrTooFar):
		return Unknown, nil
	}
	return Holds, err
}

// retrace replaces a trace if a likelier one is now known. The trace must be for the first set of BreaksWith,
// which classifyStalls may have reordered, and must have no more stalls than that set needs.
func (qs *questionSearch) retrace(ctx context.Context, strictest ...map[violation]*modelSearch) error {
	for _, p := range members(qs.properties) {
		outcome := qs.outcomes[p]
		if outcome.Trace == nil {
			continue
		}
		set := outcome.BreaksWith[0]
		by := qs.affectedProducers(set, p)[0]
		for _, remain := range slices.Backward(strictest) {
			by = cmp.Or(remain[violation{set, p}], by)
		}
		if outcome.Trace.Faults == set && outcome.Trace.Keeps(by.config, by.config.Timing) {
			continue
		}
		// With an empty engine, the work for one trace does not depend on which search ran before it.
		trace, err := by.inNewScope().trace(ctx, set, p, shortestLimit)
		if err != nil {
			return err
		}
		outcome.Trace = trace
		qs.outcomes[p] = outcome
	}
	return nil
}
