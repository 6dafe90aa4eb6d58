// Package driver finds the minimal fault sets that break the properties of a protocol, and the verdicts that follow
// from them. It also has the cache, the shards and walks. It knows no protocol: an Instance decides each fault set.
//
// A property is one bit of an explore.Set.
package driver

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"kafkamc/explore"
	"kafkamc/fault"
)

// Unmodelled is searched for like a property. A run breaks it when it reaches client behaviour that is not
// modelled, so that the search proves nothing about the real client.
const Unmodelled explore.Set = 1 << 31

// Question has the bounds and the properties to search.
type Question struct {
	Bounds     fault.Bounds
	Properties explore.Set
	// FirstViolation ends the search at the first broken property, as if it had been interrupted.
	FirstViolation bool
	// HasUnmodelled says that some run may break Unmodelled.
	HasUnmodelled bool
	// Most has the kinds of fault that no run can have more of than so many, whatever the bounds allow.
	Most fault.Set
}

// An Instance is a protocol with its settings, for the search of one question.
type Instance interface {
	// Decide returns the properties of open that set breaks. Unless it fails, the others hold.
	Decide(ctx context.Context, set fault.Set, open explore.Set) (explore.Set, error)
	// Trace is called as soon as set is the first to break a property, so that the trace survives if a later
	// search is cut short.
	Trace(ctx context.Context, set fault.Set, property explore.Set) error
}

// A Search answers one question, a fault set at a time.
type Search struct {
	*Runner
	Findings
	Stats Stats
	// unmodelled are the fault sets that break Unmodelled.
	unmodelled []fault.Set
}

// NewSearch has found nothing yet.
func (r *Runner) NewSearch(q Question) *Search { return &Search{Runner: r, Findings: newFindings(q)} }

// Run goes through the fault sets. For uncounted faults, the instance must be a Prover.
func (s *Search) Run(ctx context.Context, instance Instance) error {
	if s.Bounds.Any == 0 {
		return s.bounded(ctx, instance)
	}
	prover, ok := instance.(Prover)
	if !ok {
		return errors.New("this protocol cannot be checked for any number of faults")
	}
	return s.unbounded(ctx, prover)
}

// End records a limit or an interrupt as the reason why the search has ended early. It returns any other error.
func (s *Search) End(err error) error {
	reason, cutShort := s.CutShort(err)
	if !cutShort {
		return err
	}
	s.Reason = reason
	return nil
}

// Count adds the work of one search of the engine.
func (s *Search) Count(stats explore.Stats) {
	s.add(Stats{States: stats.States, Transitions: stats.Transitions, CollisionChance: stats.CollisionChance})
}

func (s *Search) add(stats Stats) {
	s.Progress.States += stats.States
	s.Stats.Add(stats)
}

// bounded goes through the fault sets from the fewest and mildest up. A set that breaks a
// property is then minimal, and its supersets need no search for that property.
func (s *Search) bounded(ctx context.Context, instance Instance) error {
	sets := s.share(s.Bounds.Sets())
	s.Progress.Set, s.Progress.Sets = 1, len(sets)
	defer func() { s.Progress.Set, s.Progress.Sets = 0, 0 }()
	for len(sets) > 0 {
		// No set includes another of its size, so what is open for each is known before the first is settled.
		var jobs []Job
		for size := sets[0].Total(); len(sets) > 0 && sets[0].Total() == size; sets = sets[1:] {
			jobs = append(jobs, Job{sets[0], s.toDecide(sets[0])})
		}
		for i := range s.Prefetched(ctx, jobs, prefetchOf(instance)) {
			if err := s.settle(ctx, instance, jobs[i]); errors.Is(err, ErrCapacity) {
				s.Reason = Capacity
			} else if err != nil {
				return err
			}
			if s.FirstViolation && s.open(jobs[i].Faults) != s.Properties {
				return context.Canceled
			}
			s.Progress.Set++
		}
	}
	return nil
}

// toDecide is the properties that no subset of set breaks. While there is one, Unmodelled counts as another.
func (s *Search) toDecide(set fault.Set) explore.Set {
	open := s.open(set)
	if (open != 0 || s.Options.Coverage) && s.HasUnmodelled && !slices.ContainsFunc(s.unmodelled, set.Includes) {
		open |= Unmodelled
	}
	return open
}

// settle decides a job, and records the result.
func (s *Search) settle(ctx context.Context, instance Instance, job Job) error {
	if job.Open == 0 && !s.Options.Coverage {
		return nil
	}
	set, reachesUnmodelled := job.Faults, slices.ContainsFunc(s.unmodelled, job.Faults.Includes)
	broken, err := instance.Decide(ctx, set, job.Open)
	s.breaks(broken, set)
	if errors.Is(err, ErrCapacity) {
		// The violations stand and the search goes on, so they need their traces.
		return cmp.Or(s.traceFirst(ctx, instance, set, broken), err)
	} else if err != nil {
		return err
	}
	if (reachesUnmodelled || broken&Unmodelled != 0) && s.open(set) != 0 {
		s.unmodelled, s.Reason = append(s.unmodelled, set), cmp.Or(s.Reason, Client)
	} else {
		s.finished = append(s.finished, set)
	}
	return s.traceFirst(ctx, instance, set, broken)
}

func (s *Search) traceFirst(ctx context.Context, instance Instance, set fault.Set, broken explore.Set) error {
	for p := range each(broken) {
		if len(s.breaksWith[p]) != 1 {
			continue
		}
		if err := instance.Trace(ctx, set, p); err != nil {
			return err
		}
	}
	return nil
}
