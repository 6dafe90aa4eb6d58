package check

import (
	"slices"
	"testing"

	"kafkamc/explore"
	"kafkamc/fault"
	"kafkamc/internal/driver"
	"kafkamc/invariants"
)

// Each pass is asked about every property here, also those that an earlier pass would have decided.
func TestEachPassAgreesWithAPlainSearch(t *testing.T) {
	decided := map[string]bool{}
	for _, c := range [][2]string{
		{"rf=2 acks=1 retries=2", "crash:1 power-loss:1"},
		{"rf=2 min-isr=2 retries=2", "crash:1 drop:1"},
		{"rf=2 retries=1", "crash:1 disk-loss:1"},
	} {
		question := ask(t, c[0]+" fresh-producer=false", 1, 2, c[1])
		qs, plain := newSearch(t, question), plainSearch{question, map[plainKey]plainFinding{}}
		for _, set := range question.Bounds.FaultSets() {
			var want explore.Set
			for p := range plain.search(plainKey{set: set}).steps {
				want |= bit(p)
			}
			runEachPass(t, qs.producers[0], set, want, decided)
			qs.producers[0].violated[set] = want
		}
		if passes := qs.producers[0].passes(fault.Set{}); passes[len(passes)-1].Can != driver.Prove|driver.Refute || !passes[len(passes)-1].Applies {
			t.Error("the last pass must always apply, and both prove and refute")
		}
	}
	for name, some := range decided {
		if !some {
			t.Errorf("%s decided nothing; add a case in which it does", name)
		}
	}
}

// runEachPass checks what each pass claims against the violated properties. It notes which have decided something.
func runEachPass(t *testing.T, ms *modelSearch, set fault.Set, violated explore.Set, decided map[string]bool) {
	t.Helper()
	for _, p := range ms.passes(set) {
		if !p.Applies || p.Can == driver.Prepare {
			continue
		}
		found, err := p.Run(t.Context(), set, ms.properties)
		var refuted, proved explore.Set
		if p.Can&driver.Refute != 0 {
			refuted = found
		}
		if p.Can&driver.Prove != 0 {
			proved = ms.properties &^ found
		}
		if err != nil || refuted&^violated != 0 || proved&violated != 0 {
			t.Errorf("with %s, %s refutes %v and proves %v, but %v are violated (error: %v)", set, p.Name, members(refuted), members(proved), members(violated), err)
		}
		decided[p.Name] = decided[p.Name] || refuted|proved != 0
	}
}

func TestTheEngineKeepsProofsOnlyWithinAScope(t *testing.T) {
	qs := newSearch(t, ask(t, "rf=2 min-isr=2", 1, 1, "crash"))
	first := qs.producers[0]
	searches := func(ms *modelSearch) bool {
		before := qs.Stats.States
		if _, err := ms.searchExact(t.Context(), fault.Set{fault.Crash: 1}, bit(invariants.NoLostAck)); err != nil {
			t.Fatal(err)
		}
		return qs.Stats.States > before
	}
	got := []bool{searches(first), searches(first), searches(first.inNewScope()), searches(first)}
	first.scope.Invalidate()
	got = append(got, searches(first))
	if !slices.Equal(got, []bool{true, false, true, true, true}) {
		t.Errorf("searched: %v; only the second should reuse a proof", got)
	}
}
