package check

import (
	"flag"
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"kafkamc/fault"
	"kafkamc/internal/settings"
	"kafkamc/invariants"
	"kafkamc/model"
)

var thorough = flag.Bool("thorough", false, "compare reductions on further seeds and slower cases, in place of the usual ones")

// answer is what reductions must keep.
type answer struct {
	Outcome
	Steps int
}

func answers(r Result) map[invariants.Property]answer {
	all := map[invariants.Property]answer{}
	for p, outcome := range r.Properties {
		a := answer{Outcome: outcome}
		if outcome.Trace != nil {
			a.Steps = len(outcome.Trace.Steps)
		}
		a.Trace, a.Withheld = nil, ""
		if outcome.Withheld == Client || outcome.Withheld == Metadata {
			a.Verdict = Holds // A known bug, or the controllers' lost disks, do not come from the search.
		}
		all[p] = a
	}
	return all
}

// plainSearch uses none of the engine, the packing, the reductions or the driver: a map of whole states,
// and every fault set, producer and timing on its own.
type plainSearch struct {
	Question
	known map[plainKey]plainFinding
}

type plainKey struct {
	set    fault.Set
	fresh  bool
	timing model.Timing
}

type plainFinding struct {
	// steps has the length of the shortest run that breaks each property, if one does.
	steps             map[invariants.Property]int
	reachesUnmodelled bool
}

// search stops early once the property only, if given, is broken.
func (s plainSearch) search(k plainKey, only ...invariants.Property) plainFinding {
	found, known := s.known[k]
	if known {
		return found
	}
	config := s.Bounds.model(s.Settings)
	config.Producer.Fresh, config.Timing, found.steps = k.fresh, k.timing, map[invariants.Property]int{}
	visitAll(model.New(config, model.Options{Faults: k.set}), func(state *model.State, depth int) bool {
		found.reachesUnmodelled = found.reachesUnmodelled || state.Unmodelled()
		for _, p := range s.Properties {
			if _, broken := p.Check(state); broken && found.steps[p] == 0 {
				found.steps[p] = depth
			}
		}
		return only == nil || found.steps[only[0]] == 0
	})
	if only == nil {
		s.known[k] = found
	}
	return found
}

// producers are false for an established one, and true for a fresh one.
func (s plainSearch) producers() []bool {
	if s.Settings.FreshProducer == settings.FreshOrEstablished && s.Settings.Idempotence {
		return []bool{false, true}
	}
	return []bool{s.Settings.FreshProducer == settings.Fresh}
}

// timed is the verdict for the producers with a timing, and the steps that the first of them takes to a violation.
func (s plainSearch) timed(set fault.Set, p invariants.Property, producers []bool, timing model.Timing) (Verdict, int) {
	verdict := Holds
	for _, fresh := range producers {
		found := s.search(plainKey{set, fresh, timing}, p)
		if found.steps[p] > 0 {
			return Violated, found.steps[p]
		} else if found.reachesUnmodelled {
			verdict = Unknown
		}
	}
	return verdict, 0
}

// classify records a set that breaks p for the affected producers, and returns the length of its run with the fewest stalls.
func (s plainSearch) classify(o *Outcome, set fault.Set, p invariants.Property, affected []bool) int {
	o.Verdict, o.BreaksWith = Violated, append(o.BreaksWith, set)
	if len(affected) < len(s.producers()) && affected[0] {
		o.OnlyFresh = append(o.OnlyFresh, set)
	} else if len(affected) < len(s.producers()) {
		o.OnlyEstablished = append(o.OnlyEstablished, set)
	}
	verdict, steps := s.timed(set, p, affected, model.Prompt)
	if verdict == Holds {
		verdict, steps = s.timed(set, p, affected, model.PromptBrokers)
		if verdict != Unknown {
			o.NeedsStall = append(o.NeedsStall, set)
		}
	}
	switch verdict {
	case Violated:
		return steps
	case Holds:
		o.NeedsBrokerStall = append(o.NeedsBrokerStall, set)
	case Unknown:
		o.StallUnknown = append(o.StallUnknown, set)
	}
	_, steps = s.timed(set, p, affected, s.Bounds.Timing)
	return steps
}

func (s plainSearch) answer(p invariants.Property) answer {
	o, steps := Outcome{Verdict: Holds}, map[fault.Set]int{}
	for _, set := range s.Bounds.FaultSets() {
		if slices.ContainsFunc(o.BreaksWith, set.Includes) {
			continue
		}
		affected := slices.DeleteFunc(s.producers(), func(fresh bool) bool {
			found := s.search(plainKey{set, fresh, s.Bounds.Timing})
			if found.reachesUnmodelled && o.Verdict == Holds {
				o.Verdict = Unknown
			}
			return found.steps[p] == 0
		})
		if len(affected) > 0 {
			steps[set] = s.classify(&o, set, p, affected)
		}
	}
	o.order()
	if o.Verdict != Violated {
		return answer{Outcome: o}
	}
	return answer{o, steps[o.BreaksWith[0]]}
}

func plainAnswers(question Question) map[invariants.Property]answer {
	all, search := map[invariants.Property]answer{}, plainSearch{question, map[plainKey]plainFinding{}}
	for _, p := range question.Properties {
		all[p] = search.answer(p)
	}
	return all
}

// visitAll stops when visit returns false.
func visitAll(m *model.Model, visit func(s *model.State, depth int) bool) {
	level := make([]model.State, 1)
	m.Initial(&level[0])
	seen := map[model.State]bool{level[0]: true}
	for depth := 0; len(level) > 0; depth++ {
		var next []model.State
		for i := range level {
			if !visit(&level[i], depth) {
				return
			}
			m.Next(&level[i], func(s *model.State) {
				if !seen[*s] {
					seen[*s] = true
					next = append(next, *s)
				}
			})
		}
		level = next
	}
}

func TestAgreesWithAPlainSearch(t *testing.T) {
	forRandomQuestions(t, fewerIfShort(48, 4), func(t *testing.T, question Question) {
		t.Helper()
		want := plainAnswers(question)
		for _, options := range []Options{{Workers: 3}, {Workers: 1, NoReduce: true}} {
			if diff := cmp.Diff(want, answers(run(t, question, options))); diff != "" {
				t.Errorf("with %+v (-plain +got):\n%s", options, diff)
			}
		}
	})
}

// The post-election abstraction has no followers to compare, so a lookahead would miss this violation.
func TestLogMatchingGetsNoLookahead(t *testing.T) {
	question := ask(t, "rf=2", 2, 2, "power-loss:2")
	question.Properties = []invariants.Property{invariants.LogMatching}
	if got := run(t, question, Options{}).Verdict(); got != Violated {
		t.Errorf("log-matching is %s, want violated", got)
	}
}

// These are too large for a map of whole states, and large enough for every reduction to apply.
func TestReductionsAgreeOnThreeBrokers(t *testing.T) {
	type large struct {
		flags   string
		records int
		faults  string
	}
	cases := []large{
		{"min-isr=2", 2, "drop:1 crash:1"},
		{"min-isr=2 fresh-producer=true", 2, "drop:1 crash:1"},
		{"min-isr=2 kafka=3.9", 1, "partition:1 power-loss:1"},
		{"min-isr=2", 1, "restart:1 torn-roll:1"},
		{"min-isr=2 idempotence=false", 2, "partition:1"},
		{"min-isr=2 kafka=3.6", 2, "partition:1"},
	}
	switch {
	case *thorough:
		cases = []large{
			{"min-isr=2", 1, "partition:1 disk-loss:1"},
			{"min-isr=2 kafka=4.2", 1, "partition:1 disk-loss:1"},
			{"min-isr=2", 1, "rebalance:2 crash:1"},
			{"min-isr=2", 1, "crash:2 power-loss:1"},
		}
	case testing.Short():
		cases = cases[3:4]
	}
	for _, c := range cases {
		t.Run(c.flags+" "+c.faults, func(t *testing.T) {
			t.Parallel()
			question := ask(t, c.flags, c.records, 3, c.faults)
			want := answers(run(t, question, Options{NoReduce: true}))
			if diff := cmp.Diff(want, answers(run(t, question, Options{}))); diff != "" {
				t.Errorf("(-unreduced +reduced):\n%s", diff)
			}
		})
	}
}

// Each property declares what it reads. A search for it alone reduces away all else, so a wrong declaration shows.
func TestEachPropertyAloneAgreesWithAnUnreducedSearch(t *testing.T) {
	for _, p := range invariants.All() {
		t.Run(p.String(), func(t *testing.T) {
			t.Parallel()
			skipIfShort(t, !slices.Contains(invariants.Defaults(), p))
			verdicts := map[Verdict]bool{}
			for flags, faults := range map[string]string{
				"rf=2 min-isr=2 fresh-producer=false":     "crash:1",
				"rf=2 retries=1 idempotence=false":        "drop:1 rebalance:1",
				"rf=2 acks=1":                             "power-loss:2",
				"rf=1 client=librdkafka idempotence=true": "crash:1 disk-loss:1",
			} {
				question := ask(t, flags, 2, 2, faults)
				question.Properties = []invariants.Property{p}
				want := answers(run(t, question, Options{NoReduce: true}))
				if diff := cmp.Diff(want, answers(run(t, question, Options{}))); diff != "" {
					t.Errorf("%s (-unreduced +reduced):\n%s", flags, diff)
				}
				verdicts[want[p].Verdict] = true
			}
			if !verdicts[Holds] || !verdicts[Violated] {
				t.Errorf("the cases give only %v; add one with the other verdict", verdicts)
			}
		})
	}
}

// Without idempotence the driver searches only an established producer, so a fresh one must behave the same.
func TestOnlyAnIdempotentProducerIsFresh(t *testing.T) {
	for flags, same := range map[string]bool{"idempotence=false": true, "acks=1": true, "idempotence=true": false} {
		question := ask(t, "rf=2 "+flags, 2, 2, "rebalance:1 crash:1 drop:1")
		search, set := plainSearch{question, map[plainKey]plainFinding{}}, fault.Set{fault.Rebalance: 1, fault.Drop: 1}
		established, fresh := search.search(plainKey{set: set}), search.search(plainKey{set: set, fresh: true})
		if maps.Equal(established.steps, fresh.steps) != same {
			t.Errorf("%s: the violations of an established producer take %v steps, and those of a fresh one %v", flags, established.steps, fresh.steps)
		}
	}
}

// Here the search is pruned to the runs in which a leader forgets a batch.
func TestPruningForAForgottenBatchAgreesWithAPlainSearch(t *testing.T) {
	verdicts := map[Verdict]int{}
	cases := []string{"restart:2", "restart:1 rebalance:1", "crash:2", "crash:1 drop:1", "crash:1 partition:1"}
	for _, faults := range cases[:fewerIfShort(len(cases), 2)] {
		for _, timing := range []model.Timing{model.AnyTiming, model.Prompt} {
			question := ask(t, "rf=2 fresh-producer=false", 2, 2, faults)
			question.Bounds.Timing = timing
			ms, set := newSearch(t, question).producers[0], question.Bounds.Faults
			broken, err := ms.runPasses(t.Context(), set, bit(invariants.NoDuplicate))
			if err != nil {
				t.Fatal(err)
			}
			if ms.needsForgetting[set].properties == 0 {
				continue
			}
			want, _ := plainSearch{question, nil}.timed(set, invariants.NoDuplicate, []bool{false}, timing)
			verdicts[want]++
			if (broken != 0) != (want == Violated) {
				t.Errorf("%s with %s timing: the plain search says %s, and the other disagrees", faults, timing, want)
			}
		}
	}
	if verdicts[Holds] == 0 || verdicts[Violated] == 0 {
		t.Errorf("the pruned searches gave only %v", verdicts)
	}
}
