package model

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"

	"kafkamc/explore"
	"kafkamc/fault"
)

func forgetfulSetup(seed int) setup {
	random := rand.New(rand.NewPCG(uint64(seed), 5))
	c := randomSetup(random, oneOf(random, size{1, 2, 0}, size{1, 3, 0}, size{2, 2, 0}, size{2, 2, 0}, size{2, 2, 0}))
	c.Producer = Producer{Acks: AcksAll, Idempotence: true, Retries: 1000, MaxInFlight: 5, Fresh: c.Producer.Fresh}
	c.faults[oneOf(random, fault.Crash, fault.Restart, fault.PowerLoss)]++
	c.faults[oneOf(random, fault.Rebalance, fault.Restart, fault.Crash, fault.Partition, fault.DiskLoss, fault.Drop, fault.Expire)]++
	c.varyBySeed(seed)
	return c
}

// forgetsWherePruned goes on from each state that MayForget prunes, and reports if a leader then refuses a
// batch that it has forgotten. It also counts the states pruned, and such refusals elsewhere.
func forgetsWherePruned(ctx context.Context, c setup, mutate func(*State)) (pruned, refusals int, err error) {
	m := New(c.Config, Options{Faults: c.faults, Reduction: KeepTraces, NeedsForgetting: true})
	untimed := c.Config
	untimed.Timing = AnyTiming
	cluster := New(untimed, Options{Faults: c.faults, Reduction: KeepVerdicts, Abstraction: Reloads})
	ahead := explore.NewLookahead[State](ctx, clusterAhead{cluster}, explore.NewMemo(1<<24))
	mayLead := func(s *State) bool {
		mutate(s)
		return ahead.MayBreak(s, 1)
	}
	type visit struct {
		State
		pruned bool
	}
	var out State
	seen := map[visit]bool{}
	for pending := []visit{{State: initial(m)}}; len(pending) > 0 && err == nil; {
		from := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		m.Next(&from.State, func(to *State) {
			if to.forgetting == 0 {
				refusals++
				if from.pruned {
					err = fmt.Errorf("%v: %+v follows a state that was pruned", c, m.step)
				}
				return
			}
			next := visit{pruned: from.pruned || !cluster.MayForget(to, &out, mayLead)}
			m.Canonical(to)
			next.State = *to
			if !seen[next] {
				seen[next], pending = true, append(pending, next)
				pruned += map[bool]int{true: 1}[next.pruned]
			}
		})
	}
	return pruned, refusals, err
}

const forgetfulSeeds = 40

func TestNoRunToAForgetfulLeaderIsPruned(t *testing.T) {
	t.Parallel()
	both, seeds := 0, forgetfulSeeds
	if testing.Short() {
		seeds = 6
	}
	for seed := range seeds {
		c := forgetfulSetup(seed)
		if !Reloads.Covers(c.Config, c.faults) {
			continue
		}
		pruned, refusals, err := forgetsWherePruned(t.Context(), c, func(*State) {})
		if err != nil {
			t.Fatal(err)
		}
		both += min(pruned, refusals, 1)
	}
	if both < sample(forgetfulSeeds/4) {
		t.Errorf("only %d setups had both a state to prune and a forgetful leader", both)
	}
}

func TestABrokenLookaheadForForgettingIsCaught(t *testing.T) {
	for name, mutate := range map[string]func(*State){
		"no broker has restarted yet": func(s *State) { s.replicas[0].reloaded, s.replicas[1].reloaded = false, false },
		"no fault is left":            func(s *State) { s.budget = fault.Set{} },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for seed := range forgetfulSeeds {
				if _, _, err := forgetsWherePruned(t.Context(), forgetfulSetup(seed), mutate); err != nil {
					return
				}
			}
			t.Error("nothing was pruned wrongly")
		})
	}
}

// Until a leader has forgotten a batch, the producer can be in no state that the abstract log lacks without that hazard.
func TestTheAbstractLogNeedsForgettingOnlyWhereALeaderForgets(t *testing.T) {
	t.Parallel()
	narrowed := 0
	for seed := range sample(forgetfulSeeds) {
		c := forgetfulSetup(seed)
		if !AbstractLog.Covers(c.Config, c.faults) {
			continue
		}
		possible := producerViews(abstractLog(c, func(m *Model) { m.options.Losses.NotFromCache = true }))
		if len(possible) < len(producerViews(abstractLog(c, func(*Model) {}))) {
			narrowed++
		}
		m := New(c.Config, Options{Faults: c.faults, Reduction: KeepVerdicts, NeedsForgetting: true})
		sim := simulation{m, []State{initial(m)}}
		sim.spread(func(_, to *State, _ Step) bool { return to.forgetting != 0 }, func(s *State) bool {
			if v := producerViewOf(s); !possible[v] {
				t.Fatalf("%v: the abstract log cannot reach %+v", c, v)
			}
			return false
		})
	}
	if narrowed < sample(forgetfulSeeds/8) {
		t.Errorf("the hazard made a difference in only %d setups", narrowed)
	}
}
