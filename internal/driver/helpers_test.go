package driver

import (
	"context"
	"sync/atomic"
	"testing"

	"kafkamc/explore"
)

func TestAJobIsYieldedInOrderAndOnlyOnceItIsPrefetched(t *testing.T) {
	jobs := make([]Job, 50)
	for i := range jobs {
		jobs[i].Open = explore.Set(i + 1)
	}
	for options, wantHelp := range map[[2]int64]bool{{4, 0}: true, {4, 1 << 30}: true, {1, 0}: false, {4, 512 << 20}: false} {
		r := NewRunner(Options{Workers: int(options[0]), Memory: options[1]})
		defer r.Close()
		s, done, yielded := r.NewSearch(Question{}), make([]atomic.Bool, len(jobs)), 0
		for i := range s.Prefetched(t.Context(), jobs, func(_ context.Context, helper Helper, job Job) {
			helper.Search.Count(explore.Stats{States: 1})
			done[job.Open-1].Store(true)
		}) {
			if i != yielded || done[i].Load() != wantHelp {
				t.Fatalf("workers and memory %v: job %d came as number %d, prefetched: %t", options, i, yielded, done[i].Load())
			}
			yielded++
		}
		if yielded != len(jobs) || (s.Stats.States == int64(len(jobs))) != wantHelp {
			t.Errorf("workers and memory %v: %d jobs, %d states", options, yielded, s.Stats.States)
		}
	}
}

func TestHelpersEndWithTheLoop(t *testing.T) {
	r := NewRunner(Options{Workers: 2})
	defer r.Close()
	var running atomic.Int64
	for range r.NewSearch(Question{}).Prefetched(t.Context(), []Job{{Open: 1}, {Open: 2}, {Open: 2}}, func(ctx context.Context, _ Helper, job Job) {
		running.Add(1)
		defer running.Add(-1)
		if job.Open == 2 {
			<-ctx.Done()
		}
	}) {
		break
	}
	if running.Load() != 0 {
		t.Errorf("%d helpers still run", running.Load())
	}
}
