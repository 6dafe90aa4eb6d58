package driver

import (
	"context"
	"iter"
	"sync"
	"sync/atomic"
	"time"

	"kafkamc/explore"
	"kafkamc/fault"
)

// Most passes are too small to keep a second core busy. So while one goroutine settles the fault sets in order,
// helpers work ahead on the later ones. They decide nothing: they only fill caches, with what the passes would
// have found anyway. An answer therefore does not depend on the number of helpers, or on their speed.

// minHelperMemory is the least memory with which a helper runs.
const minHelperMemory = 64 << 20

// A Job is a fault set, with the properties that are open for it.
type Job struct {
	Faults fault.Set
	Open   explore.Set
}

// A Prefetcher is an instance with caches that helpers can fill.
type Prefetcher interface {
	// NewPrefetch returns the helpers' work for one series of jobs.
	NewPrefetch() Prefetch
}

// A Prefetch works ahead on one job. It is called concurrently.
type Prefetch func(ctx context.Context, helper Helper, job Job)

// A Helper has a search that counts the work for one job, and a scope that lasts for the series.
type Helper struct {
	Search *Search
	Scope  *Scope
}

// Prefetched yields the index of each job, as soon as a helper has prefetched it. The helpers end with the loop.
func (s *Search) Prefetched(ctx context.Context, jobs []Job, prefetch Prefetch) iter.Seq[int] {
	return func(yield func(int) bool) {
		if s.helpers < 2 || len(jobs) < 2 || prefetch == nil {
			for i := range jobs {
				if !yield(i) {
					break
				}
			}
			return
		}
		ctx, cancel := context.WithCancel(ctx)
		done, group := s.startHelpers(ctx, jobs, prefetch)
		defer group.Wait()
		defer cancel()
		ticks := time.Tick(explore.ProgressInterval)
		for i := range jobs {
			s.Progress.Faults, s.Progress.Tracing = jobs[i].Faults, false
			if s.await(done[i], ticks); !yield(i) {
				return
			}
		}
	}
}

// await counts a helper's work once it is done. No search of the engine runs until then, so it reports the progress.
func (s *Search) await(done <-chan Stats, ticks <-chan time.Time) {
	for {
		select {
		case stats := <-done:
			s.add(stats)
			return
		case <-ticks:
			s.report(explore.Stats{})
		}
	}
}

func (s *Search) startHelpers(ctx context.Context, jobs []Job, prefetch Prefetch) ([]chan Stats, *sync.WaitGroup) {
	var (
		group sync.WaitGroup
		next  atomic.Int64
	)
	done := make([]chan Stats, len(jobs))
	for i := range done {
		done[i] = make(chan Stats, 1)
	}
	for range min(s.helpers, len(jobs)) {
		group.Go(func() {
			r := newRunner(Options{Workers: s.Options.Workers}, &resources{}, s.helperMemory)
			defer r.Close()
			scope := r.NewScope()
			for i := int(next.Add(1)) - 1; i < len(jobs); i = int(next.Add(1)) - 1 {
				helper := Helper{r.NewSearch(s.Question), scope}
				if ctx.Err() == nil && jobs[i].Open != 0 {
					prefetch(ctx, helper, jobs[i])
				}
				done[i] <- helper.Search.Stats
			}
		})
	}
	return done, &group
}

// prefetchOf is nil for an instance that cannot work ahead.
func prefetchOf(instance Instance) Prefetch {
	if prefetcher, ok := instance.(Prefetcher); ok {
		return prefetcher.NewPrefetch()
	}
	return nil
}
