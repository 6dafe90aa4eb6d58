package driver

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"kafkamc/explore"
	"kafkamc/fault"
)

// maxEnlarged is the size of the largest sets that are searched because the abstract counterexample of a subset
// was spurious. There is always a larger set to try, and each further fault multiplies the time.
const maxEnlarged = 2

// A Prover is an instance with abstractions that cover any number of faults.
type Prover interface {
	Instance
	// MinimalUnproved returns the minimal sets for which the abstractions cannot prove one property.
	MinimalUnproved(ctx context.Context, property explore.Set) ([]fault.Set, error)
}

// unbounded finds the minimal sets for which the abstractions cannot prove a property, and then decides each
// on the exact model. Every set that breaks a property includes one of them.
func (s *Search) unbounded(ctx context.Context, prover Prover) error {
	if len(s.share([]fault.Set{{}})) == 0 {
		return nil
	}
	pending := map[fault.Set]explore.Set{}
	for p := range each(s.Properties) {
		sets, err := prover.MinimalUnproved(ctx, p)
		if err != nil {
			return err
		}
		for _, set := range sets {
			pending[set] |= p
		}
	}
	s.undecided = maps.Clone(pending)
	if err := s.findUnmodelled(ctx, prover); err != nil {
		return err
	}
	for len(pending) > 0 {
		jobs := s.takeSmallest(pending)
		for i := range s.Prefetched(ctx, jobs, prefetchOf(prover)) {
			if err := s.settleOrEnlarge(ctx, prover, jobs[i], pending); err != nil {
				return err
			}
			if s.FirstViolation && s.open(jobs[i].Faults) != s.Properties {
				return context.Canceled
			}
		}
	}
	for _, set := range s.unmodelled {
		s.undecided[set] = s.Properties
	}
	if _, undecided := s.progress(); undecided != 0 {
		s.Reason = cmp.Or(s.Reason, Unproved)
	} else {
		s.Reason = ""
	}
	return nil
}

// findUnmodelled records the minimal sets that may reach unmodelled client behaviour.
func (s *Search) findUnmodelled(ctx context.Context, prover Prover) (err error) {
	if !s.HasUnmodelled {
		return nil
	}
	if s.unmodelled, err = prover.MinimalUnproved(ctx, Unmodelled); err != nil {
		s.undecided[fault.Set{}] = s.Properties
	} else if s.unmodelled != nil {
		s.Reason = Client
	}
	return err
}

// takeSmallest removes the sets of the least size from pending, and returns those that may be minimal.
func (s *Search) takeSmallest(pending map[fault.Set]explore.Set) (jobs []Job) {
	sets := slices.SortedFunc(maps.Keys(pending), fault.Set.Compare)
	for _, set := range sets {
		if set.Total() > sets[0].Total() {
			break
		}
		open := pending[set] & s.open(set)
		for subset, properties := range s.undecided {
			if subset != set && set.Includes(subset) {
				open &^= properties
			}
		}
		if delete(pending, set); open != 0 {
			jobs = append(jobs, Job{set, open})
		}
	}
	return jobs
}

// settleOrEnlarge decides a job. If its set does not break a property, a set with one more fault still may, so
// those sets become undecided.
func (s *Search) settleOrEnlarge(ctx context.Context, prover Prover, job Job, pending map[fault.Set]explore.Set) error {
	set, open := job.Faults, job.Open
	broken, err := prover.Decide(ctx, set, open)
	s.breaks(broken, set)
	if errors.Is(err, ErrCapacity) {
		s.Reason = Capacity
		return s.traceFirst(ctx, prover, set, broken)
	} else if err != nil {
		return err
	}
	s.undecided[set] &^= open
	s.finished = append(s.finished, set)
	for kind := range fault.Count {
		larger := set
		larger[kind]++
		if open != broken && s.Bounds.Allow(larger) && larger.Validate() == nil && (s.Most[kind] == 0 || larger[kind] <= s.Most[kind]) {
			s.undecided[larger] |= open &^ broken
			if s.worthSearching(larger) {
				pending[larger] |= open &^ broken
			}
		}
	}
	return s.traceFirst(ctx, prover, set, broken)
}

// worthSearching reports that an enlarged set is small, or has just one fault of a kind that never runs out.
func (s *Search) worthSearching(set fault.Set) bool {
	endless := set
	for kind, most := range s.Most {
		endless[kind] -= min(set[kind], most)
	}
	return set.Total() <= maxEnlarged || endless.Total() <= 1
}
