package chain

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"kafkamc/check"
	"kafkamc/fault"
	"kafkamc/invariants"
	"kafkamc/pipeline"
	"kafkamc/pipeline/model"
)

// twoHops is the plain model of a chain: two pipelines side by side, of which the second reads what the first has made visible.
type twoHops struct{ first, second *model.Model }

type pair struct {
	first, second model.State
	// read has, for each record of the second hop, the first hop's record of which it is a copy.
	read [model.MaxRecords]model.Record
	left fault.Set
}

// unread is the next record that the second hop's reader would get.
func (m twoHops) unread(s *pair) (model.Record, bool) {
	visible := slices.Collect(m.first.Visible(&s.first.Output))
	if n := int(s.second.Input.Arrived); n < len(visible) {
		return visible[n].Record, true
	}
	return 0, false
}

func (m twoHops) successors(s pair) (all []pair) {
	add := func(next pair, step model.Step) {
		if kind, spends := step.Spends(); spends {
			next.left[kind]--
		}
		m.first.SetBudget(&next.first, next.left)
		m.second.SetBudget(&next.second, next.left)
		all = append(all, next)
	}
	m.first.Next(&s.first, func(step model.Step, first *model.State) { add(pair{*first, s.second, s.read, s.left}, step) })
	record, waits := m.unread(&s)
	m.second.Next(&s.second, func(step model.Step, second *model.State) {
		next := pair{s.first, *second, s.read, s.left}
		if step.Action == model.Arrive {
			next.read[s.second.Input.Arrived] = record
		}
		if step.Action != model.Arrive || waits {
			add(next, step)
		}
	})
	return all
}

// broken looks only at the end of the chain.
func (m twoHops) broken(t *testing.T, faults fault.Set) map[invariants.Property]bool {
	t.Helper()
	start := pair{first: m.first.Initial(model.Origin{}, faults), second: m.second.Initial(model.Origin{Empty: true}, faults), left: faults}
	broken, seen := map[invariants.Property]bool{}, map[pair]bool{start: true}
	for stack := []pair{start}; len(stack) > 0; {
		s := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; s.first.Overflow || s.second.Overflow {
			t.Fatal("a run has outgrown the model")
		}
		copies := make([]int, m.first.Records)
		for e := range m.second.Visible(&s.second.Output) {
			copies[s.read[e.Record]]++
		}
		_, waits := m.unread(&s)
		broken[pipeline.AtMostOnce] = broken[pipeline.AtMostOnce] || slices.Max(copies) > 1
		broken[pipeline.AtLeastOnce] = broken[pipeline.AtLeastOnce] || slices.Min(copies) == 0 && !waits && m.first.AtRest(&s.first) && m.second.AtRest(&s.second)
		for _, next := range m.successors(s) {
			if !seen[next] {
				seen[next], stack = true, append(stack, next)
			}
		}
	}
	return broken
}

func TestAChainBreaksJustAsThePlainModelOfTwoHopsDoes(t *testing.T) {
	t.Parallel()
	seen := map[string]bool{}
	for _, hops := range [][2]string{
		{"commit=transaction", "commit=transaction"},
		{"commit=transaction reader=read_uncommitted", "commit=transaction"},
		{"commit=transaction rewind=none", "commit=transaction effect=external"},
		{"commit=after", "commit=transaction"},
		{"commit=before", "commit=after"},
		{"commit=after on-error=skip", "commit=before"},
		{"commit=transaction", "client=librdkafka"},
	} {
		v, results, models := Verdict{}, []check.Result(nil), []*model.Model(nil)
		for i, words := range hops {
			request := check.Request{Settings: map[string]string{"new-group": "false"}, Properties: []invariants.Property{pipeline.AtLeastOnce, pipeline.AtMostOnce}}
			for word := range strings.FieldsSeq(words) {
				key, value, _ := strings.Cut(word, "=")
				request.Settings[key] = value
			}
			request.Limits = check.Limits{Records: new(1), MaxFaults: new(1), Faults: []string{"group-rebalance", "handler-error", "app-crash", "app-stall", "drop"}}
			r, err := pipeline.Run(t.Context(), request, check.Options{})
			if err != nil {
				t.Fatal(err)
			}
			// The second hop has room for a copy.
			v.Stages, results, models = append(v.Stages, Stage{Result: i}), append(results, r), append(models, model.New(r.Setup.(pipeline.Setup).Model(1+i)))
		}
		v.Conclude(results)
		for _, set := range results[0].Bounds.FaultSets() {
			plain := twoHops{models[0], models[1]}.broken(t, set)
			for p, o := range v.Properties {
				if seen[fmt.Sprint(p, plain[p])] = true; plain[p] != slices.ContainsFunc(o.BreaksWith, set.Includes) {
					t.Errorf("%q with %s: the plain search says that %s is broken: %t, and the chain lists %v", hops, set, p, plain[p], o.BreaksWith)
				}
			}
		}
	}
	if len(seen) != 4 {
		t.Errorf("the cases show only %v", slices.Collect(maps.Keys(seen)))
	}
}

func TestOneFaultOfTheBrokersMayCutSeveralLogs(t *testing.T) {
	t.Parallel()
	power, disk := fault.Set{fault.PowerLoss: 1}, fault.Set{fault.Partition: 1, fault.DiskLoss: 1}
	r := check.Result{
		Bounds: check.Bounds{MaxFaults: 2, Faults: fault.Set{fault.AppCrash: 2, fault.LoseOffsets: 1, fault.LoseState: 1}, Costs: fault.Set{fault.LoseOffsets: 1, fault.LoseState: 1}},
		Logs:   []check.Log{{Fault: fault.LoseOffsets, BreaksWith: []fault.Set{power, disk}}, {Fault: fault.LoseState, BreaksWith: []fault.Set{power}}},
	}
	set, want := fault.Set{fault.AppCrash: 1, fault.LoseOffsets: 1, fault.LoseState: 1}, []fault.Set{{fault.AppCrash: 1, fault.PowerLoss: 1}}
	if got := AsBrokerFaults(r, []fault.Set{set}); !slices.Contains(r.Bounds.FaultSets(), set) || !slices.Equal(got, want) {
		t.Errorf("%s stands for %v, want %v, within two faults", set, got, want)
	}
	if r.Bounds.Costs[fault.LoseState] = 2; r.Bounds.Allow(set) || slices.Contains(r.Bounds.FaultSets(), set) {
		t.Errorf("%s takes three faults, and is within two", set)
	}
}

func TestARecordThatIsReadAndLostMayComeAgain(t *testing.T) {
	t.Parallel()
	r := check.Result{Properties: map[invariants.Property]check.Outcome{invariants.NoDuplicate: {Verdict: check.Holds}, invariants.NoLostRead: {Verdict: check.Violated}}}
	for retries, want := range []check.Verdict{check.Holds, check.Unknown} {
		if r.Settings.Retries = retries; partOf(r)[pipeline.AtMostOnce].Verdict != want {
			t.Errorf("with %d retries at-most-once is not %s", retries, want)
		}
	}
}
