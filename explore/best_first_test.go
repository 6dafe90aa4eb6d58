package explore_test

import (
	"context"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"kafkamc/explore"
)

// rankedGraph is a graph in which the signature of a state is its number divided by width.
type rankedGraph struct {
	digraph
	width int
}

func (g rankedGraph) Rank(s *int) (signature uint64, promise uint8) {
	return uint64(*s / g.width), uint8(*s % 2)
}

func TestBestFirstWithoutALimitFindsARealPathIfThereIsOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, goal := rankedGraph{drawGraph(t), rapid.SampledFrom([]int{1, 7, 1 << 20}).Draw(t, "width")}, drawSet(t)
		choices, found, _ := explore.BestFirst(t.Context(), g, goal, 1<<30)
		if want := plainBroken(g)&goal != 0; found != want {
			t.Fatalf("found a path: %t, want %t", found, want)
		}
		if again, _, _ := explore.BestFirst(t.Context(), g, goal, 1<<30); !slices.Equal(choices, again) {
			t.Fatalf("first %v, then %v", choices, again)
		}
		var s int
		g.Initial(&s)
		for _, choice := range choices {
			s = g.edges[s][choice]
		}
		if found && g.Broken(&s)&goal == 0 {
			t.Fatalf("%v ends in %d, which is no goal", choices, s)
		}
	})
}

func TestBestFirstGoesDeepInFewStates(t *testing.T) {
	// Each state leads to all of the next layer, and the last layer is broken.
	const layers, width = 30, 50
	g := rankedGraph{digraph{edges: make([][]int, layers*width), broken: make([]explore.Set, layers*width)}, width}
	for s := range layers * width {
		next := (s/width + 1) * width
		if next == layers*width {
			g.broken[s] = 1
			continue
		}
		for i := range width {
			g.edges[s] = append(g.edges[s], next+i)
		}
	}
	if _, found, stats := explore.BestFirst(t.Context(), g, 1, 2*layers); !found {
		t.Errorf("found nothing in %d states", stats.States)
	}
	if _, found, stats := explore.BestFirst(t.Context(), g, 1, 10); found || stats.States != 10 {
		t.Errorf("with a limit of 10 states it expanded %d, and found a path: %t", stats.States, found)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, stats := explore.BestFirst(ended, g, 1, 10); stats.States != 0 {
		t.Errorf("a cancelled search expanded %d states", stats.States)
	}
}
