package explore_test

import (
	"context"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"kafkamc/explore"
)

func TestLookaheadFindsWhatAPlainSearchFinds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := drawGraph(t)
		// With no room, the memo forgets all the time.
		l := explore.NewLookahead[int](t.Context(), g, explore.NewMemo(rapid.SampledFrom([]int64{0, 1 << 20}).Draw(t, "memory")))
		for range 5 {
			start := rapid.IntRange(0, len(g.edges)-1).Draw(t, "start")
			goal := drawSet(t)
			want := plainBroken(g.from(start)())&goal != 0
			// The lookahead gives up only on a large graph.
			if got := l.MayBreak(&start, goal); got != want && (len(g.edges) < 10 || !got) {
				t.Fatalf("may break %b: %t, want %t", goal, got, want)
			}
		}
	})
}

func TestLookaheadThatGivesUpRulesNothingOut(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for name, l := range map[string]*explore.Lookahead[int]{
		"too deep":  explore.NewLookahead[int](t.Context(), chain(1000), explore.NewMemo(1<<20)),
		"too wide":  explore.NewLookahead(t.Context(), tree{size: 100_000, fan: 10}.model(), explore.NewMemo(1<<20)),
		"cancelled": explore.NewLookahead[int](ended, chain(3), explore.NewMemo(1<<20)),
	} {
		if !l.MayBreak(new(0), 1<<20) {
			t.Errorf("%s: it has ruled the goal out", name)
		}
	}
}

// pruned is a graph that prunes with a lookahead over the same graph.
type pruned struct {
	explore.Model[int]
	*explore.Lookahead[int]
}

func (p pruned) Prune(s *int, open explore.Set) bool { return !p.MayBreak(s, open) }

func pruning(ctx context.Context, g digraph) func() explore.Model[int] {
	memo := explore.NewMemo(1 << 20)
	return func() explore.Model[int] { return pruned{g, explore.NewLookahead[int](ctx, g, memo)} }
}

func TestPruningNeverChangesAnAnswer(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, open := drawGraph(t), drawSet(t)
		e := newEngine(t, explore.Options{Workers: drawWorkers(t)})
		if got, _ := mustSearch(t, e, pruning(t.Context(), g), open); got != plainBroken(g)&open {
			t.Fatalf("broken %b, want %b", got, plainBroken(g)&open)
		}
		want, _ := plainShortest(g, open)
		if got, _, _, err := explore.Shortest(t.Context(), e, pruning(t.Context(), g), open, 0); err != nil || !slices.Equal(got, want) {
			t.Fatalf("path %v (%v), want %v", got, err, want)
		}
	})
}

func TestOnlyAnExhaustiveSearchVisitsPrunedStates(t *testing.T) {
	for exhaustive, want := range map[bool]int64{false: 1, true: 10} {
		if _, stats := mustSearch(t, newEngine(t, explore.Options{Exhaustive: exhaustive}), pruning(t.Context(), chain(10)), 1); stats.States != want {
			t.Errorf("exhaustive %t: %d states, want %d", exhaustive, stats.States, want)
		}
	}
}
