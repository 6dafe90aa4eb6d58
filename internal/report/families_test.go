package report

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"kafkamc/check"
	"kafkamc/fault"
	"kafkamc/internal/saved"
	"kafkamc/internal/text/markup"
)

// A family that had a set too many, or one with other conditions, would claim a violation that no search found.
func TestFamiliesHaveExactlyTheSetsOfAnOutcome(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pairs := fault.Family{{Kinds: moveKinds &^ (1 << fault.ZoneSplit), Count: 2}}.Sets()
	for range 100 {
		some := func(sets []fault.Set, keep float64) []fault.Set {
			return slices.DeleteFunc(slices.Clone(sets), func(fault.Set) bool { return random.Float64() > keep })
		}
		o := check.Outcome{BreaksWith: some(pairs, random.Float64())}
		o.NeedsStall, o.OnlyFresh = some(o.BreaksWith, .1), some(o.BreaksWith, .1)
		var own, firsts []int
		for _, f := range familiesOf(o) {
			own, firsts = append(own, f.own...), append(firsts, f.own[0])
			for _, set := range f.Sets() {
				if !slices.Contains(o.BreaksWith, set) || conditionsOf(o, set).words != f.words {
					t.Fatalf("%v%s has %s, unlike %+v", f.Family, f.words, set, o)
				}
			}
		}
		if slices.Sort(own); len(own) != len(o.BreaksWith) || len(slices.Compact(own)) != len(o.BreaksWith) || !slices.IsSorted(firsts) {
			t.Fatalf("the families of %+v own %v, and start with %v", o, own, firsts)
		}
	}
}

func TestAGradeCountsFaultsAndAStall(t *testing.T) {
	one, two, three := fault.Set{fault.Crash: 1}, fault.Set{fault.Crash: 2}, fault.Set{fault.Crash: 3}
	for _, c := range []struct {
		set   fault.Set
		stall []fault.Set
		want  string
	}{
		{fault.Set{}, nil, "!!!"},
		{one, nil, "!!!"},
		{one, []fault.Set{one}, "!!"},
		{two, nil, "!!"},
		{two, []fault.Set{two}, "!"},
		{three, []fault.Set{three}, "!"},
	} {
		if got := gradeOf(check.Outcome{BreaksWith: []fault.Set{c.set}, NeedsStall: c.stall}).sign; got != c.want {
			t.Errorf("%s with the stalls %v has the grade %s, want %s", c.set, c.stall, got, c.want)
		}
	}
}

// A search of the output for "1 crash" must find it.
func TestNoFormatKeepsANoBreakSpace(t *testing.T) {
	r := answered(t, "crash:1,disk-loss:1", map[string]string{"acks": "1"})
	for _, command := range []string{"check", "matrix"} {
		d := saved.Document{Command: command, Results: []check.Result{r}}
		outputs := slices.Concat(drawnTexts(t, d), []string{
			Text(d, markup.Palette{}, Verbose), MatrixText(d, markup.Palette{}, Verbose), MatrixReport(d, Verbose), htmlOf(t, command, r),
		})
		for _, output := range outputs {
			if before, _, found := strings.Cut(output, markup.Unbroken(" ")); found {
				t.Errorf("%s has one after %q", command, before[max(len(before)-80, 0):])
			}
		}
	}
}
