package explore

import (
	"context"
	"math"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// Options configures an [Engine].
type Options struct {
	// Workers is the most goroutines that a search runs on. Zero means GOMAXPROCS.
	Workers int
	// Memory limits the bytes in visited sets and frontiers. Zero means no limit.
	Memory int64
	// Progress, if set, is called a few times a second on the goroutine that called the search.
	Progress func(Stats)
	// Exhaustive makes Search expand every reachable state: it neither stops early nor skips
	// what earlier searches proved.
	Exhaustive bool
}

// Stats describes one search.
type Stats struct {
	States      int64 // distinct states found, less those skipped thanks to earlier searches
	Transitions int64 // successors emitted
	Bytes       int64 // the most memory that the engine held, as counted against the limit
	Depth       int   // steps from the initial state to the deepest level reached
	// CollisionChance bounds the chance that a hash collision hid a state from this search or
	// from one that it relies on, taking the hash to be uniform.
	CollisionChance float64
}

// Engine holds the memory of searches and what they have proved. It runs one search at a time.
type Engine struct {
	options      Options
	memory       memory
	shared       table
	batches      []*batch // one for each worker, kept so that a small search allocates little
	lastProgress time.Time
}

// NewEngine returns an empty engine. Call [Engine.Close] when done with it.
func NewEngine(options Options) *Engine {
	if options.Workers <= 0 {
		options.Workers = runtime.GOMAXPROCS(0)
	}
	e := &Engine{options: options, lastProgress: time.Now()}
	e.memory.limit = options.Memory
	if options.Memory <= 0 {
		e.memory.limit = math.MaxInt64 / 4 // leaves room for sums
	}
	return e
}

// Reset forgets every state and gives the memory back. Call it before searching another model.
func (e *Engine) Reset() {
	e.forget(&e.shared)
	e.shared = table{}
	e.memory.reclaim(0)
}

// Close gives back the engine's memory, which the garbage collector does not manage.
func (e *Engine) Close() {
	e.Reset()
}

// newGeneration gives t a tag that no entry has.
func (e *Engine) newGeneration(ctx context.Context, t *table) error {
	t.lost = nil
	t.own.Store(0)
	if t.tag == tagMask {
		to := t.mergeGenerations()
		if t.width > 0 {
			if err := e.rebuild(ctx, t, t.width, to, roomyLoad); err != nil {
				return err
			}
		}
	}
	t.tag++
	return nil
}

// ProgressInterval is the least time between two calls of Options.Progress.
const ProgressInterval = 200 * time.Millisecond

// progressDue reports whether to call Options.Progress now.
func (e *Engine) progressDue() bool {
	if e.options.Progress == nil || time.Since(e.lastProgress) < ProgressInterval {
		return false
	}
	e.lastProgress = time.Now()
	return true
}

// spread calls do for every job below jobs, on up to workers goroutines. Worker 0 is the caller's.
func spread(workers, jobs int, do func(worker, job int)) {
	var next atomic.Int64
	work := func(worker int) {
		for job := int(next.Add(1)) - 1; job < jobs; job = int(next.Add(1)) - 1 {
			do(worker, job)
		}
	}
	var group sync.WaitGroup
	for worker := 1; worker < min(workers, jobs); worker++ {
		group.Go(func() { work(worker) })
	}
	work(0)
	group.Wait()
}
