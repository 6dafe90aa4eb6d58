package driver

import (
	"context"
	"slices"
	"sync"
)

// Most searches are too small to keep a second core busy, so several questions are searched at once.

// minMemoryEach is the smallest share of the memory with which a question is searched beside others.
const minMemoryEach = 256 << 20

// Pending is a question that is yet to be searched.
type Pending[K comparable] struct {
	Key    K
	Traced bool
	// Question is for Progress.
	Question int
}

// Prefetch searches the questions concurrently, if there are several, and caches the answers for Recall.
// Questions with the same key must agree on Traced. It may overwrite wanted.
func (c *Cache[K, A]) Prefetch(ctx context.Context, r *Runner, wanted []Pending[K]) {
	asked := map[K]bool{}
	wanted = slices.DeleteFunc(wanted, func(p Pending[K]) bool {
		twice := asked[p.Key]
		asked[p.Key] = true
		return twice || c.knows(p.Key, p.Traced)
	})
	runners := min(len(wanted), r.Options.workers())
	if r.Options.Memory > 0 {
		runners = min(runners, int(r.Options.Memory/minMemoryEach))
	}
	// A shard must search one question at a time, because fault sets are dealt out in the order of the questions.
	if runners > 1 && r.Options.Shard.Count <= 1 {
		c.searchConcurrently(ctx, r, wanted, runners)
	}
}

// searchConcurrently caches no answer that failed or outgrew its share of the memory. Recall searches those again, alone.
func (c *Cache[K, A]) searchConcurrently(ctx context.Context, r *Runner, wanted []Pending[K], runners int) {
	options := r.Options
	options.Memory /= int64(runners)
	r.engine.release() // The helpers need its memory.
	queue := make(chan Pending[K], len(wanted))
	for _, p := range wanted {
		queue <- p
	}
	close(queue)
	var (
		group sync.WaitGroup
		lock  sync.Mutex
	)
	progress := &jointProgress{runner: r, latest: make([]*Progress, runners)}
	for i := range runners {
		group.Go(func() {
			own := options
			own.Progress = func(p Progress) { progress.report(i, p) }
			helper := runnerWithHelpers(own, 0) // The other questions keep the cores busy.
			defer helper.Close()
			for p := range queue {
				helper.Progress, helper.outOfMemory = Progress{Question: p.Question}, false
				found, reason, err := c.search(ctx, helper, p.Key, p.Traced)
				progress.finish(i, helper.Progress.States)
				if err == nil && !helper.outOfMemory {
					lock.Lock()
					c.answered[p.Key] = cached[A]{answer: found, reason: reason, traced: p.Traced}
					lock.Unlock()
				}
			}
		})
	}
	group.Wait()
}

// jointProgress reports the first of the running questions, with the states and memory of all.
type jointProgress struct {
	sync.Mutex
	runner *Runner
	// latest is nil for a runner that has not reported on its question.
	latest []*Progress
}

func (j *jointProgress) report(runner int, p Progress) {
	j.Lock()
	defer j.Unlock()
	j.latest[runner] = new(p)
	states, bytes := j.runner.Progress.States, int64(0)
	for _, other := range j.latest {
		if other == nil {
			continue
		}
		states, bytes = states+other.States, bytes+other.Bytes
		if other.Question < p.Question {
			p = *other
		}
	}
	p.States, p.Bytes, p.Alternative = states, bytes, j.runner.Progress.Alternative
	if j.runner.Options.Progress != nil {
		j.runner.Options.Progress(p)
	}
}

func (j *jointProgress) finish(runner int, states int64) {
	j.Lock()
	defer j.Unlock()
	j.latest[runner] = nil
	j.runner.Progress.States += states
}
