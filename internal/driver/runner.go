package driver

import (
	"cmp"
	"context"
	"errors"
	"runtime"

	"kafkamc/explore"
	"kafkamc/fault"
)

const maxMemoMemory = 512 << 20

// Options say how to search. The zero value uses every core, every reduction and no memory limit.
type Options struct {
	Workers int
	// Memory is the most that the search's own tables may take, in bytes.
	Memory   int64
	NoReduce bool
	Coverage bool
	// Shard is the share of the work to do. The zero value is the whole.
	Shard Shard
	// Progress is called a few times a second, never concurrently.
	Progress func(Progress)
	// Decided is called when a verdict is known, perhaps concurrently. A search may repeat one.
	Decided func(Decision)
}

// A Decision is a verdict that the rest of the search cannot change.
type Decision struct {
	// Question is as in Progress.
	Question int
	Property string
	Verdict  Verdict
	// Faults is the first set that breaks a violated property.
	Faults fault.Set
}

// Announce tells Options.Decided of a verdict of the running question.
func (r *Runner) Announce(property string, verdict Verdict, faults fault.Set) {
	if r.Options.Decided != nil {
		r.Options.Decided(Decision{r.Progress.Question, property, verdict, faults})
	}
}

func (o Options) workers() int { return cmp.Or(o.Workers, runtime.GOMAXPROCS(0)) }

// Progress is a running search.
type Progress struct {
	// Question is this question's index among those that were asked together.
	Question int
	// Alternative is set while the question is searched with another release, or other values of its open facts.
	Alternative bool
	Faults      fault.Set
	// Set is the number, from 1, of the fault set among Sets. Both are 0 while the search does not go through a list.
	Set, Sets int
	// Tracing is set while the search is for a shortest trace.
	Tracing bool
	// States is the total over those questions so far.
	States int64
	Bytes  int64
}

// A Runner searches questions with one set of options, one question at a time.
type Runner struct {
	Options Options
	*resources
}

// resources are what the questions that are asked together share.
type resources struct {
	engine engineOwner
	// Progress is the running search, with the states of all earlier ones.
	Progress Progress
	// jobs counts the pairs of a question and a fault set so far, to deal them out to shards.
	jobs int
	// memoMemory is the part of Options.Memory that goes to a memo, not to the engine.
	memoMemory int64
	// helpers is how many goroutines may work ahead. Each has an engine with helperMemory, which is part of
	// Options.Memory too.
	helpers      int
	helperMemory int64
	// outOfMemory is set when any search runs out of memory, even one whose failure no result shows.
	outOfMemory bool
}

// NewRunner starts an engine, which Close must stop.
func NewRunner(options Options) *Runner { return runnerWithHelpers(options, options.workers()) }

func runnerWithHelpers(options Options, helpers int) *Runner {
	shared, memory := &resources{memoMemory: maxMemoMemory, helpers: helpers}, options.Memory
	if memory > 0 {
		shared.memoMemory = min(shared.memoMemory, memory/8)
		if shared.helpers = min(shared.helpers, int(memory/8/minHelperMemory)); shared.helpers > 1 {
			shared.helperMemory = memory / 8 / int64(shared.helpers)
		}
		memory -= shared.memoMemory + shared.helperMemory*int64(shared.helpers)
	}
	return newRunner(options, shared, memory)
}

func newRunner(options Options, shared *resources, engineMemory int64) *Runner {
	r := &Runner{options, shared}
	r.engine.engine = explore.NewEngine(explore.Options{
		Workers: options.Workers, Memory: engineMemory, Exhaustive: options.Coverage, Progress: r.report,
	})
	return r
}

// Whole is a runner on the same engine that ignores Shard, NoReduce, Coverage and Decided.
func (r *Runner) Whole() *Runner {
	return &Runner{Options{Workers: r.Options.Workers, Memory: r.Options.Memory, Progress: r.Options.Progress}, r.resources}
}

// NewMemo makes the cache for one question's lookaheads, which are small searches that let the main one skip a state.
func (r *Runner) NewMemo() *explore.Memo { return explore.NewMemo(r.memoMemory) }

// Close frees the engine.
func (r *Runner) Close() { r.engine.engine.Close() }

// CutShort reports whether err means that a limit or an interrupt has ended a search, and which.
func (r *Runner) CutShort(err error) (Reason, bool) {
	switch {
	case errors.Is(err, explore.ErrMemory):
		r.outOfMemory = true
		return Memory, true
	case errors.Is(err, ErrCapacity):
		return Capacity, true
	case errors.Is(err, context.DeadlineExceeded):
		return Timeout, true
	default:
		return Interrupted, errors.Is(err, context.Canceled)
	}
}

func (r *Runner) report(stats explore.Stats) {
	if r.Options.Progress != nil {
		p := r.Progress
		p.States += stats.States
		p.Bytes = stats.Bytes
		r.Options.Progress(p)
	}
}
