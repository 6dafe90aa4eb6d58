package model

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"kafkamc/explore"
	"kafkamc/fault"
)

// clusterAhead is an abstraction without logs, which breaks in a state that is Unsafe.
type clusterAhead struct{ *Model }

func (clusterAhead) Broken(s *State) explore.Set {
	if s.Unsafe() {
		return 1
	}
	return 0
}

// A history is what an exact run has done so far, of all that the marks stand for.
type history struct {
	committed  []slot
	endedTerms uint8
}

func (h *history) add(v *transition) {
	for b := range v.to.where((*Replica).Leads).All {
		r := v.to.Replica(b)
		for o := range r.highWatermark {
			if e := (slot{o, r.log[o].epoch()}); e.in(r) && !slices.Contains(h.committed, e) {
				h.committed = append(h.committed, e)
			}
		}
	}
	if b := v.from.controller.Leader; b != 0 && v.from.Replica(b).up && (v.to.controller.Leader != b || !v.to.Replica(b).up) {
		h.endedTerms++
	}
}

// agrees reports that the marks of the abstract state are true of the exact one.
func (h *history) agrees(abstract, exact *State, fresh bool) bool {
	switch abstract.abstraction {
	case CompleteReplicas:
		lacking := exact.where(func(r *Replica) bool {
			return !fresh && (r.end == 0 || r.log[0].record() != EarlierBatch) || slices.ContainsFunc(h.committed, func(e slot) bool { return !e.in(r) })
		})
		return lacking&abstract.where(func(r *Replica) bool { return !r.incomplete }) == 0
	case Terms:
		return abstract.termsLeft+h.endedTerms <= MostTerms
	default:
		return true
	}
}

// matchMarks checks that the abstraction follows the controller and the faults of a run, with marks that stay true,
// until it is in a state that is Unsafe.
func matchMarks(abstraction *Model, run []transition) error {
	cluster := func(s *State) entryView { return viewOf(s, func(*Replica) bool { return false }) }
	sim, past := simulation{abstraction, []State{initial(abstraction)}}, history{}
	for i, v := range run {
		past.add(&v)
		want, unsafe := cluster(&v.to), false
		allowed := func(from, to *State, step Step) bool {
			_, isFault := step.Action.Fault()
			same := step.Action == v.Action && step.Broker == v.Broker && cluster(to) == want
			silent := !isFault && cluster(to) == cluster(from)
			unsafe = unsafe || (same || silent) && to.Unsafe()
			return same || silent
		}
		matched := sim.spread(allowed, func(s *State) bool {
			return cluster(s) == want && past.agrees(s, &v.to, abstraction.exact.Producer.Fresh)
		})
		if unsafe {
			return nil
		} else if !matched {
			return fmt.Errorf("abstraction %d has no match for step %d, %+v, to %+v after %+v", abstraction.options.Abstraction, i, v.Step, want, past)
		}
	}
	return nil
}

func matchCluster(seed int, mutate func(*Model)) error {
	random := rand.New(rand.NewPCG(uint64(seed), 6))
	c := abstractSetup(random, oneOf(random, size{2, 2, 3}, size{3, 2, 3}, size{3, 2, 4}, size{4, 2, 3}))
	c.varyBySeed(seed)
	for _, a := range withoutLogs {
		faults := uncounting(c.faults, random)
		if !a.Covers(c.Config, faults) {
			continue
		}
		m := New(c.Config, Options{Faults: faults, Abstraction: a, Terms: MostTerms})
		mutate(m)
		if err := matchMarks(m, randomRun(c.model(NoReduction), random)); err != nil {
			return fmt.Errorf("seed %d, %v: %w", seed, c, err)
		}
	}
	return nil
}

const clusterSeeds = 900

func TestTheClusterWithoutLogsMatchesEveryStep(t *testing.T) {
	wantMatch(t, matchCluster, clusterSeeds)
}

// Random runs seldom elect a deposed leader again, so these sets are searched whole.
func TestTheCompleteReplicasLoseWhateverATrackedEntryDoes(t *testing.T) {
	t.Parallel()
	for _, timing := range []Timing{AnyTiming, PromptBrokers} {
		for _, faults := range []fault.Set{
			{fault.Rebalance: 2}, {fault.Rebalance: 3}, {fault.Rebalance: 2, fault.Partition: 1}, {fault.Crash: 2, fault.PowerLoss: 1}, {fault.Partition: 1, fault.DiskLoss: 1},
		} {
			c := setup{standard(), faults}
			c.Timing = timing
			if coarse, fine := loses(c, CompleteReplicas, KeepVerdicts), loses(c, TrackedAck, KeepVerdicts); coarse != fine {
				t.Errorf("with %s and timing %d the complete replicas lose: %t, and the tracked entry: %t", faults, timing, coarse, fine)
			}
		}
	}
}

// lostIn reports whether the exact state has lost an entry of the kind that a tracks: from every log, or from the
// current leader's.
func lostIn(s *State, a Abstraction) bool {
	var anywhere RecordSet
	promised := s.producer.acked
	if a == TrackedRead {
		promised = s.exposed
	}
	for b := range s.Brokers().All {
		var own RecordSet
		r := s.Replica(b)
		for _, entry := range r.log[:r.end] {
			own |= entry.record().Set()
		}
		lacks := promised&^own != 0
		if a == TrackedEarlierBatch {
			lacks = r.end == 0 || r.log[0].record() != EarlierBatch
		}
		anywhere |= own
		if lacks && r.Leads() && r.epoch == s.controller.LeaderEpoch {
			return true
		}
	}
	return a != TrackedEarlierBatch && promised&^anywhere != 0
}

// lossesAndPrunings counts the random runs that lose a record, and the others that MayLose prunes. It fails if a
// loss follows a state that was pruned. mutate may break each abstract state.
func lossesAndPrunings(ctx context.Context, seeds int, mutate func(*State)) (losses, pruned map[Abstraction]int, _ error) {
	losses, pruned = map[Abstraction]int{}, map[Abstraction]int{}
	for seed := range seeds {
		random := rand.New(rand.NewPCG(uint64(seed), 4))
		c, a := abstractSetup(random, oneOf(random, size{2, 2, 2}, size{2, 2, 3}, size{3, 2, 2})), oneOf(random, onlyTracked...)
		committed := a != TrackedAck || c.Producer.Acks == AcksAll
		if !committed || !a.Covers(c.Config, c.faults) || !CompleteReplicas.Covers(c.Config, c.faults) || a == TrackedEarlierBatch && c.Producer.Fresh {
			continue
		}
		m := New(c.Config, Options{Faults: c.faults, Reduction: KeepVerdicts, Abstraction: CompleteReplicas})
		ahead := explore.NewLookahead[State](ctx, clusterAhead{m}, explore.NewMemo(1<<24))
		mayBreak := func(s *State) bool {
			mutate(s)
			return ahead.MayBreak(s, 1)
		}
		for range 8 {
			var out State
			run := randomRun(c.model(NoReduction), random)
			lostAt := slices.IndexFunc(run, func(v transition) bool { return lostIn(&v.to, a) })
			prunedAt := slices.IndexFunc(run, func(v transition) bool { return !m.MayLose(&v.to, &out, mayBreak) })
			switch {
			case lostAt >= 0 && prunedAt >= 0 && prunedAt <= lostAt:
				return nil, nil, fmt.Errorf("seed %d, %v: step %d is pruned, and step %d loses what abstraction %d tracks", seed, c, prunedAt, lostAt, a)
			case lostAt >= 0:
				losses[a]++
			case prunedAt >= 0:
				pruned[a]++
			}
		}
	}
	return losses, pruned, nil
}

const lossSeeds = 1500

func TestNoRunToALossIsPruned(t *testing.T) {
	t.Parallel()
	losses, pruned, err := lossesAndPrunings(t.Context(), max(sample(lossSeeds), 300), func(*State) {})
	if err != nil {
		t.Fatal(err)
	}
	for _, a := range onlyTracked {
		if losses[a] < sample(10) || pruned[a] < sample(10) {
			t.Errorf("abstraction %d met only %d losses, and pruned %d runs", a, losses[a], pruned[a])
		}
	}
}

func TestABrokenLookaheadForALossIsCaught(t *testing.T) {
	for name, mutate := range map[string]func(*State){
		"the first broker is complete": func(s *State) { s.replicas[0].incomplete = false },
		"no fault is left":             func(s *State) { s.budget = fault.Set{} },
	} {
		if _, _, err := lossesAndPrunings(t.Context(), lossSeeds, mutate); err == nil {
			t.Errorf("%s: nothing was pruned wrongly", name)
		}
	}
}
