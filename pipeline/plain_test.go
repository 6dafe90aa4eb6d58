package pipeline_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"kafkamc/check"
	"kafkamc/explore"
	"kafkamc/fault"
	"kafkamc/invariants"
	"kafkamc/pipeline"
	"kafkamc/pipeline/model"
)

var thorough = flag.Bool("thorough", false, "compare many more and larger searches with the plain one")

const everything = ^explore.Set(0)

// randomSetup draws settings until they go together. Most have transactions, which most reductions are about.
func randomSetup(random *rand.Rand) (setup pipeline.Setup, newGroup bool) {
	for transactional := random.IntN(4) > 0; ; {
		given := map[string]string{
			"client": pipeline.Clients()[random.IntN(len(pipeline.Clients()))],
			"kafka":  []string{"2.4", "3.5", "3.6", "3.9", "4.2", "4.4", "4.4"}[random.IntN(7)],
		}
		for _, key := range pipeline.Keys {
			if key.Values != nil && random.IntN(4) == 0 && (transactional || !key.Transactional) {
				given[key.Name] = key.Values[random.IntN(len(key.Values))]
			}
		}
		if newGroup = random.IntN(5) == 0; transactional {
			given["commit"] = "transaction"
		}
		given["new-group"] = fmt.Sprint(newGroup)
		if bound, err := pipeline.Protocol.Bind(given); err == nil {
			return bound.(pipeline.Setup), newGroup
		}
	}
}

// depths has the length of a shortest run for each property that is broken.
type depths map[invariants.Property]int

// breadthFirst searches with a map, and without the engine. It gives up past limit states, or at an overflow.
func breadthFirst(config model.Config, start model.State, with model.Reductions, wanted explore.Set, limit int) (found depths, complete bool) {
	m, seen, found := model.New(config), map[model.State]bool{start: true}, depths{}
	for level, depth := []model.State{start}, 0; len(level) > 0; depth++ {
		var deeper []model.State
		for i := range level {
			if level[i].Overflow || len(seen) > limit {
				return found, false
			}
			broken := m.Broken(&level[i]) & wanted
			for _, p := range config.Properties() {
				if _, known := found[p]; broken&(1<<p) != 0 && !known {
					found[p] = depth
				}
			}
			m.Next(&level[i], func(_ model.Step, next *model.State) {
				if m.Reduce(next, with, wanted); !seen[*next] {
					seen[*next], deeper = true, append(deeper, *next)
				}
			})
		}
		level = deeper
	}
	return found, true
}

// A sample is a random question with the answer of the plain search.
type sample struct {
	setup  pipeline.Setup
	config model.Config
	faults fault.Set
	start  model.State
	plain  depths
	// wanted is some of the properties, since a reduction may depend on which.
	wanted explore.Set
}

func (s sample) String() string {
	return fmt.Sprintf("%s with %s and %d records", s.setup, s.faults, s.config.Records)
}

var samples = sync.OnceValue(func() (all []sample) {
	random, count, limit := rand.New(rand.NewPCG(1, 26)), 120, 6_000
	if *thorough {
		count, limit = 500, 60_000
	}
	for len(all) < count {
		setup, newGroup := randomSetup(random)
		s := sample{setup: setup, config: setup.Model(2 - random.IntN(4)/3), wanted: explore.Set(random.Uint32())}
		kinds, _ := setup.Can()
		for range 1 + random.IntN(3) {
			s.faults[kinds.List()[random.IntN(len(kinds.List()))]]++
		}
		s.start = s.config.Initial(model.OriginFor(newGroup, s.faults), s.faults)
		var complete bool
		if s.plain, complete = breadthFirst(s.config, s.start, 0, everything, limit); complete {
			all = append(all, s)
		}
	}
	return all
})

func TestEachReductionAgreesWithThePlainSearch(t *testing.T) {
	t.Parallel()
	choices := []model.Reductions{model.ForTraces, model.ForVerdicts}
	for one := model.Reductions(1); one&model.ForVerdicts != 0; one <<= 1 {
		choices = append(choices, one)
	}
	for _, s := range samples() {
		want := maps.Clone(s.plain)
		maps.DeleteFunc(want, func(p invariants.Property, _ int) bool { return s.wanted&(1<<p) == 0 })
		for _, with := range choices {
			got, complete := breadthFirst(s.config, s.start, with, s.wanted, 1<<30)
			agree := func(a, b int) bool { return a == b || with&model.EagerMarkers != 0 }
			if !complete || !maps.EqualFunc(got, want, agree) {
				t.Errorf("%s, reductions %#b: got %v, want %v", s, with, got, want)
			}
		}
	}
}

func TestTheAbstractionMissesNoViolation(t *testing.T) {
	t.Parallel()
	proved, refuted := 0, 0
	for _, s := range samples() {
		covered := s.config.Abstracted(s.faults)
		if covered == 0 {
			continue
		}
		unproved, complete := breadthFirst(s.config, s.config.Abstract(s.faults), model.ForVerdicts, covered, 100_000)
		for _, p := range s.config.Properties()[2:] {
			_, broken := s.plain[p]
			if _, suspected := unproved[p]; complete && !suspected && covered&(1<<p) != 0 {
				if proved++; broken {
					t.Errorf("%s: the abstraction proves %s, which is broken", s, p)
				}
			} else if broken {
				refuted++
			}
		}
	}
	if proved == 0 || refuted == 0 {
		t.Errorf("the samples have %d proofs and %d violations", proved, refuted)
	}
}

func TestTheCheckerAgreesWithThePlainSearch(t *testing.T) {
	t.Parallel()
	broken := map[invariants.Property]bool{}
	for i, s := range samples() {
		q := check.Question{Setup: s.setup, Bounds: check.Bounds{Records: s.config.Records}.Narrow(s.faults)}
		results, err := (&check.Checker{Options: check.Options{Workers: 1 + i%3}}).Answer(t.Context(), q)
		if err != nil || !results[0].Availability.Writable {
			t.Fatalf("%s: %v, or it handles no record", s, err)
		}
		for p, outcome := range results[0].Properties {
			depth, violated := s.plain[p]
			broken[p] = broken[p] || violated
			if (outcome.Verdict == check.Violated) != violated || outcome.Verdict == check.Unknown {
				t.Errorf("%s: %s is %s, and the plain search has %v", s, p, outcome.Verdict, s.plain)
			} else if slices.Equal(outcome.BreaksWith, []fault.Set{s.faults}) && outcome.Steps() != depth {
				t.Errorf("%s: the trace of %s has %d steps, want %d", s, p, outcome.Steps(), depth)
			}
		}
	}
	for _, p := range pipeline.Protocol.Properties {
		if !broken[p] {
			t.Errorf("no sample breaks %s", p)
		}
	}
}
