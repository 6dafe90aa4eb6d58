package check

import (
	"context"
	"fmt"
	"slices"

	"kafkamc/explore"
	"kafkamc/internal/result"
	"kafkamc/invariants"
	"kafkamc/model"
)

const (
	neverWritable = "no write is ever acknowledged with these settings, so \"holds\" says nothing"
	noExpiry      = "failed-means-absent holds only while no batch outlives the delivery timeout, as one does in any long " +
		"outage; add the fault kind expire for that, and partition and drop for a broker that pauses"
)

const maxMemoMemory = 512 << 20

// question is what decides a result. Requests that share one are searched once.
type question struct {
	config     model.Config
	bounds     result.Bounds
	properties explore.Set
}

// runner carries what the searches of one Run share.
type runner struct {
	options Options
	engine  *explore.Engine
	// progress is the running search, with the states of all earlier ones.
	progress Progress
	// jobs counts the pairs of a question and a fault set so far, to deal them out to shards.
	jobs int
	// memoMemory is the part of Options.Memory that the engine does not get.
	memoMemory int64
}

func newRunner(options Options) *runner {
	r := &runner{options: options, memoMemory: maxMemoMemory}
	if options.Memory > 0 {
		r.memoMemory = min(r.memoMemory, options.Memory/8)
		options.Memory -= r.memoMemory
	}
	r.engine = explore.NewEngine(explore.Options{
		Workers: options.Workers, Memory: options.Memory, Exhaustive: options.Coverage, Progress: r.report,
	})
	return r
}

// Run answers each request. A search that is cut short is no error: its verdicts are unknown.
func Run(ctx context.Context, requests []Request, options Options) ([]result.Result, error) {
	r := newRunner(options)
	defer r.engine.Close()
	answered := map[question]result.Result{}
	results := make([]result.Result, len(requests))
	for i, request := range requests {
		q, err := newQuestion(request)
		if err != nil {
			return nil, err
		}
		answer, known := answered[q]
		if known {
			answer.Stats = result.Stats{}
		} else {
			r.progress.Request = i
			if answer, err = r.answer(ctx, q); err != nil {
				return nil, fmt.Errorf("internal error on %s, please report it: %w", request.Name, err)
			}
			answered[q] = answer
		}
		answer.Resolved, answer.Model = request.Resolved, revision
		warnOfHollowVerdicts(&answer)
		results[i] = answer
	}
	return results, nil
}

// warnOfHollowVerdicts says where "holds" promises less than it seems to.
func warnOfHollowVerdicts(r *result.Result) {
	if !r.Availability.Writable {
		r.Warn(neverWritable)
	}
	if r.Properties[invariants.FailedMeansAbsent].Verdict == result.Holds && r.Bounds.Faults[model.Expire] == 0 && r.Settings.Acks != model.Acks0 {
		r.Warn(noExpiry)
	}
}

func newQuestion(request Request) (question, error) {
	if err := request.Bounds.Validate(); err != nil {
		return question{}, err
	}
	if err := request.Settings.Validate(); err != nil {
		return question{}, err
	}
	q := question{config: request.Settings.Model(request.Bounds.Records), bounds: request.Bounds}
	properties := request.Properties
	if len(properties) == 0 {
		properties = invariants.Defaults()
	}
	for _, p := range properties {
		q.properties |= bit(p)
	}
	return q, nil
}

func (r *runner) report(stats explore.Stats) {
	if r.options.Progress != nil {
		p := r.progress
		p.States += stats.States
		p.Bytes = stats.Bytes
		r.options.Progress(p)
	}
}

// share deals out one question's fault sets and returns this shard's. Each brings its subsets,
// which cost little and are needed to tell whether it is minimal.
func (r *runner) share(sets []model.FaultSet) []model.FaultSet {
	shard := r.options.Shard
	if shard.Count <= 1 {
		return sets
	}
	var owned []model.FaultSet
	for _, set := range sets {
		if r.jobs%shard.Count == shard.Index-1 {
			owned = append(owned, set)
		}
		r.jobs++
	}
	return slices.DeleteFunc(slices.Clone(sets), func(set model.FaultSet) bool {
		return !slices.ContainsFunc(owned, func(o model.FaultSet) bool { return o.Includes(set) })
	})
}
