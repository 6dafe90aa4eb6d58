package model

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"kafkamc/explore"
	"kafkamc/fault"
)

// transition is one step of a run, with the states before and after it.
type transition struct {
	Step
	from, to State
}

// randomRun picks an action and then a step of it, so that actions with many variants do not crowd out the others.
// Each run has its own weights for the actions, and so may keep metadata from a broker for a long time.
func randomRun(m *Model, random *rand.Rand) (run []transition) {
	var weights [Actions]float64
	for action := range Actions {
		weights[action] = oneOf(random, 0.03, 1, 1, 4)
		if _, isFault := action.Fault(); isFault {
			weights[action] = 0.15
		}
	}
	slow := BrokerID(1 + random.IntN(4))
	for s := initial(m); len(run) < 70; s = run[len(run)-1].to {
		var best transition
		soonest := -1.0
		m.Next(&s, func(t *State) {
			rate := weights[m.step.Action]
			if m.step.Broker == slow && (m.step.Action == Follow || m.step.Action == LearnISR) {
				rate /= 20
			}
			if at := random.ExpFloat64() / rate; soonest < 0 || at < soonest {
				best, soonest = transition{m.step, s, *t}, at
			}
		})
		if soonest < 0 || best.to.overflowed {
			break
		}
		run = append(run, best)
	}
	return run
}

// slot names a log entry. One leader writes each offset of its epoch once.
type slot struct {
	offset Offset
	epoch  Epoch
}

func (e slot) in(r *Replica) bool {
	return e.offset < r.end && r.log[e.offset].epoch() == e.epoch && r.log[e.offset].record() != EarlierBatch
}

// written returns the entry that the transition is the first to write, if any.
func (v *transition) written() (slot, bool) {
	if v.Action != Append && (v.Action != Kill || v.Count == 0 || v.Peer != 0) {
		return slot{}, false
	}
	r := v.from.Replica(v.Broker)
	return slot{r.end, r.epoch}, true
}

// simulation holds the states of an abstraction that may simulate a concrete run so far.
type simulation struct {
	*Model
	states []State
}

// spread adds all that the allowed steps lead to, and then keeps the wanted states.
func (sim *simulation) spread(allowed func(from, to *State, step Step) bool, wanted func(*State) bool) bool {
	seen := map[State]bool{}
	for i := 0; i < len(sim.states); i++ {
		from := sim.states[i]
		seen[from] = true
		sim.Next(&from, func(to *State) {
			sim.Canonical(to)
			if !seen[*to] && allowed(&from, to, sim.step) {
				seen[*to] = true
				sim.states = append(sim.states, *to)
			}
		})
	}
	sim.states = slices.DeleteFunc(sim.states, func(s State) bool { return !wanted(&s) })
	return len(sim.states) > 0
}

// entryView is all that the abstraction of a tracked entry must agree with the concrete run on.
type entryView struct {
	controller Controller
	up, has    BrokerSet
}

func viewOf(s *State, has func(*Replica) bool) entryView {
	v := entryView{controller: s.controller}
	v.controller.LeaderEpoch = 0
	v.controller.Unassigned &^= v.controller.Outside
	for b := range s.Brokers().All {
		if r := s.Replica(b); r.up {
			v.up |= b.set()
		}
		if has(s.Replica(b)) {
			v.has |= b.set()
		}
	}
	return v
}

// agrees leaves out the logs of dropped replicas, which the abstraction deletes sooner.
func (v entryView) agrees(other entryView) bool {
	v.has, other.has = v.has&^v.controller.Outside, other.has&^v.controller.Outside
	return v == other
}

// epoch returns the epoch that the transition belongs to: its leader's, or else the controller's after it.
func (v *transition) epoch() Epoch {
	switch {
	case slices.Contains([]Action{Append, Deduplicate, Lead, LearnISR, ProposeExpand, LearnConfig}, v.Action):
		return v.to.Replica(v.Broker).epoch
	case slices.Contains([]Action{Fetch, Report, Truncate}, v.Action):
		return v.from.Replica(v.Peer).epoch
	}
	return v.to.controller.LeaderEpoch
}

// promises reports whether the transition acknowledges the entry or, for TrackedRead, leaves it committed.
func (v *transition) promises(a Abstraction, e slot) bool {
	for b := range v.to.Brokers().All {
		if r := v.to.Replica(b); a == TrackedRead && r.Leads() && r.epoch == v.epoch() && e.in(r) && r.highWatermark > e.offset {
			return true
		}
	}
	for i, q := range v.to.producer.requests {
		was := v.from.producer.requests[i]
		if was.status == onItsWay {
			was.offset = v.Offset
		}
		if a == TrackedAck && q.status == answered && q.code == NoError && was.status != answered && was.offset == e.offset &&
			v.Action != Kill && e.in(v.to.Replica(q.to)) {
			return true
		}
	}
	return false
}

// matchEntry checks that the abstraction simulates a run with one entry tracked, after sorting the run's steps by
// epoch.
func matchEntry(abstraction *Model, run []transition, e slot) error {
	a, has := abstraction.options.Abstraction, e.in
	if a == TrackedEarlierBatch {
		has = func(r *Replica) bool { return r.end > 0 && r.log[0].record() == EarlierBatch }
	}
	abstractView := func(s *State) entryView { return viewOf(s, func(r *Replica) bool { return r.end > 0 }) }
	sim := simulation{abstraction, []State{initial(abstraction)}}
	now := viewOf(&run[0].from, has)
	for _, v := range slices.SortedStableFunc(slices.Values(run), func(a, b transition) int { return int(a.epoch()) - int(b.epoch()) }) {
		before, after, next := viewOf(&v.from, has), viewOf(&v.to, has), now
		next.has ^= before.has ^ after.has
		if before.controller != after.controller || before.up != after.up {
			next.controller, next.up = after.controller, after.up
		}
		promise := v.promises(a, e)
		allowed := func(_, to *State, step Step) bool {
			// A fetch of other entries only tells the leader where the follower is.
			alike := step.Action == v.Action || step.Action == Report && v.Action == Fetch
			// With any number of partitions the abstraction has links to heal where the run has none.
			return (alike && step.Broker == v.Broker || step.Action == Heal && step.Zone == 0) && abstractView(to).agrees(next)
		}
		if !sim.spread(allowed, func(s *State) bool { return abstractView(s).agrees(next) && (s.promised() || !promise) }) {
			return fmt.Errorf("abstraction %d of %+v has no match for %+v, from %+v to %+v (promise: %t)", a, e, v.Step, now, next, promise)
		}
		now = next
	}
	return nil
}

// uncounting leaves some kinds uncounted, which must only add runs.
func uncounting(set fault.Set, random *rand.Rand) fault.Set {
	for kind, n := range set {
		if n > 0 && random.IntN(3) == 0 {
			set[kind] = fault.AnyNumber
		}
	}
	return set
}

// abstractSetup favours what the abstractions have to get right: deposed leaders, fsync, zones and events.
func abstractSetup(random *rand.Rand, size size) setup {
	c := randomSetup(random, size)
	c.faults[fault.TornRoll] = 0
	if random.IntN(3) == 0 {
		c.faults = oneOf(random, fault.Set{fault.Rebalance: 2, fault.Crash: 1}, fault.Set{fault.Partition: 2, fault.Drop: 1}, fault.Set{fault.Crash: 1, fault.Partition: 1, fault.Drop: 1},
			fault.Set{fault.DiskLoss: 2, fault.Drop: 1}, fault.Set{fault.Crash: 2, fault.PowerLoss: 1, fault.Partition: 1}, fault.Set{fault.Drop: 2, fault.Expire: 1})
	}
	if random.IntN(3) == 0 {
		c.addScenario(random)
	}
	return c
}

// A matcher compares some random runs of one seed with an abstraction, which mutate may break first.
type matcher func(seed int, mutate func(*Model)) error

func matchTracked(seed int, mutate func(*Model)) error {
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	c := abstractSetup(random, oneOf(random, size{2, 2, 4}, size{3, 2, 3}, size{3, 3, 5}, size{4, 2, 4}))
	c.varyBySeed(seed)
	run := randomRun(c.model(NoReduction), random)
	for _, a := range onlyTracked {
		faults := uncounting(c.faults, random)
		if !a.Covers(c.Config, faults) || len(run) == 0 || a == TrackedEarlierBatch && c.Producer.Fresh {
			continue
		}
		m := New(c.Config, Options{Faults: faults, Abstraction: a})
		mutate(m)
		for i, v := range run {
			e, ok := v.written()
			if ok && a == TrackedAck && v.Action == Kill && !c.Producer.Idempotence {
				// The abstraction leaves out such an entry, so it matches only if none is acknowledged.
				ok = slices.ContainsFunc(run, func(v transition) bool { return v.promises(a, e) })
			}
			if ok && a != TrackedEarlierBatch || i == 0 && a == TrackedEarlierBatch {
				if err := matchEntry(m, run, e); err != nil {
					return fmt.Errorf("seed %d, %v: %w", seed, c, err)
				}
			}
		}
	}
	return nil
}

// producerView is all that the abstract log must agree with the real run on.
type producerView struct {
	started, acked, failed, requested, current RecordSet
	queue                                      [MaxRecords]Record
	sequences                                  [MaxRecords]sequence
	stoppedBy                                  Record
	draining                                   bool
}

func producerViewOf(s *State) producerView {
	p := &s.producer
	v := producerView{started: p.started, acked: p.acked, failed: p.failed, requested: p.requested(), queue: p.queue, stoppedBy: p.stoppedBy, draining: p.draining}
	for r := range p.open().All {
		v.sequences[r-1] = p.batches[r-1].sequence()
		if p.batches[r-1].session() == p.session {
			v.current |= r.Set()
		}
	}
	return v
}

// committedLogOf is the longest log that a leader commits in the run, if the abstract log has room for it.
func committedLogOf(run []transition) (committed Replica, fits bool) {
	for _, v := range run {
		for b := range v.to.Brokers().All {
			if r := v.to.Replica(b); r.Leads() && r.highWatermark >= committed.end {
				committed = *r
				committed.cut(r.highWatermark)
			}
		}
	}
	s := State{}
	for o, b := range committed.log[:committed.end] {
		s.replicas[0].log[o] = b.inEpoch(0)
	}
	return committed, endLogStep(&s, &s)
}

// matchCommittedLog checks that the abstraction simulates the producer through a run, and each append that ends up
// committed.
func matchCommittedLog(abstraction *Model, run []transition, committed Replica) error {
	sim := simulation{abstraction, []State{initial(abstraction)}}
	end := Offset(0)
	if committed.end > 0 && committed.log[0].record() == EarlierBatch || committed.end == 0 && !abstraction.kafka.config.Producer.Fresh {
		end++
	}
	for _, v := range run {
		actions, want := []Action{DropConnection, WipeDisk}, producerViewOf(&v.to)
		e, writes := v.written()
		switch {
		case writes && e.in(&committed):
			actions, end = append(actions, Append, Reply), end+1 // With acks=0 the request ends there.
		case v.Action == Send:
			actions = append(actions, Send)
		case want == producerViewOf(&v.from) && v.Action != Renumber:
			continue
		default:
			actions = append(actions, Reply, Disconnect, v.Action)
		}
		allowed := func(_, _ *State, step Step) bool { return slices.Contains(actions, step.Action) }
		if !sim.spread(allowed, func(s *State) bool {
			r := s.Replica(1)
			return producerViewOf(s) == want && r.end == end && (s.unmodelled || !v.to.unmodelled) &&
				(end == 0 || r.log[end-1].record() == committed.log[end-1].record())
		}) {
			return fmt.Errorf("the abstract log has no match for %+v, to %+v", v.Step, want)
		}
	}
	return nil
}

func entryLost(s *State) bool {
	if s.HasNoLogs() {
		return s.Unsafe()
	}
	v := viewOf(s, func(r *Replica) bool { return r.end > 0 })
	leader := v.controller.Leader
	return s.promised() && (v.has == 0 || leader != 0 && s.Replica(leader).Leads() && !v.has.Has(leader))
}

// loses searches the abstraction exhaustively, and reports whether it can lose its tracked entry, or else be Unsafe.
func loses(c setup, a Abstraction, reduction Reduction) bool {
	m := New(c.Config, Options{Faults: c.faults, Abstraction: a, Reduction: reduction, Terms: 2})
	sim, lost := simulation{m, []State{initial(m)}}, false
	sim.spread(func(_, to *State, _ Step) bool {
		lost = lost || entryLost(to)
		return !lost
	}, func(*State) bool { return false })
	return lost
}

func abstractLog(c setup, mutate func(*Model)) *Model {
	m := New(c.Config, Options{Faults: c.faults, Abstraction: AbstractLog, Reduction: KeepTraces, Losses: Losses{
		Acked: loses(c, TrackedAck, KeepVerdicts), EarlierBatch: loses(c, TrackedEarlierBatch, KeepVerdicts),
	}})
	mutate(m)
	return m
}

func producerViews(m *Model) map[producerView]bool {
	views, sim := map[producerView]bool{}, simulation{m, []State{initial(m)}}
	// No log can tell the producer anything, and none is looked at.
	sim.spread(func(_, to *State, step Step) bool {
		return to.abstraction == Exact || step.Action != Append && step.Action != DropConnection
	}, func(s *State) bool { views[producerViewOf(s)] = true; return false })
	return views
}

// reachLog compares the reachable states of the producer exhaustively, for the sequence errors that a random run
// would hardly ever meet.
func reachLog(seed int, mutate func(*Model)) error {
	random := rand.New(rand.NewPCG(uint64(seed), 3))
	c := randomSetup(random, oneOf(random, size{1, 2, 3}, size{1, 3, 2}, size{2, 2, 2}, size{2, 2, 1}))
	c.Producer = Producer{Acks: AcksAll, Idempotence: true, Retries: 1000, MaxInFlight: oneOf(random, 1, 1, 5), Fresh: c.Producer.Fresh}
	if c.RF == 2 && random.IntN(3) == 0 {
		c.faults = oneOf(random, fault.Set{fault.Partition: 2}, fault.Set{fault.Rebalance: 1, fault.Crash: 1}, fault.Set{fault.Crash: 2})
		c.MinISR, c.Producer.MaxInFlight, c.Producer.Fresh = 1, 1, false
	}
	if !AbstractLog.Covers(c.Config, c.faults) {
		return nil
	}
	possible := producerViews(abstractLog(c, mutate))
	for v := range producerViews(c.model(KeepVerdicts)) {
		if !possible[v] {
			return fmt.Errorf("seed %d, %v: the abstract log cannot reach %+v", seed, c, v)
		}
	}
	return nil
}

func matchLog(seed int, mutate func(*Model)) error {
	random := rand.New(rand.NewPCG(uint64(seed), 2))
	c := abstractSetup(random, oneOf(random, size{1, 2, 3}, size{2, 2, 1}, size{2, 2, 2}, size{2, 2, 3}))
	if !AbstractLog.Covers(c.Config, c.faults) {
		return nil
	}
	m := abstractLog(c, mutate)
	for range 6 {
		run := randomRun(c.model(NoReduction), random)
		if committed, fits := committedLogOf(run); fits {
			if err := matchCommittedLog(m, run, committed); err != nil {
				return fmt.Errorf("seed %d, %v: %w", seed, c, err)
			}
		}
	}
	return nil
}

const (
	trackedSeeds = 900
	logSeeds     = 300
	reachSeeds   = 100
)

func wantMatch(t *testing.T, match matcher, seeds int) {
	t.Helper()
	t.Parallel()
	for seed := range sample(seeds) {
		if err := match(seed, func(*Model) {}); err != nil {
			t.Fatal(err)
		}
	}
}

func TestTrackedEntryMatchesEveryStep(t *testing.T) { wantMatch(t, matchTracked, trackedSeeds) }
func TestAbstractLogMatchesEveryStep(t *testing.T)  { wantMatch(t, matchLog, logSeeds) }

func TestAbstractLogGivesEveryError(t *testing.T) { wantMatch(t, reachLog, reachSeeds) }

func TestABrokenAbstractionIsCaught(t *testing.T) {
	// Few seeds catch these mutations, so they take seconds.
	slow := []string{"no retry is answered from the log", "a closed epoch forgets positions", "no ack is lost", "no broker restarts"}
	for name, c := range map[string]struct {
		match  matcher
		seeds  int
		mutate func(*Model)
	}{
		"followers never lag behind others": {matchTracked, trackedSeeds, func(m *Model) { m.kafka.backgroundWrites = false }},
		"no retry is answered from the log": {matchTracked, trackedSeeds, func(m *Model) { m.kafka.config.Producer.Idempotence = false }},
		"a closed epoch forgets positions":  {matchTracked, trackedSeeds, func(m *Model) { m.kafka.config.Protocol.ReelectionKeepsPositions = false }},
		"no follower of a cluster lags":     {matchCluster, clusterSeeds, func(m *Model) { m.kafka.backgroundWrites = false }},
		"a power loss takes no entry":       {matchCluster, clusterSeeds, func(m *Model) { m.kafka.config.Fsync = true }},
		"min.isr always holds commits back": {matchCluster, clusterSeeds, func(m *Model) {
			m.kafka.config.Protocol.MinISRGatesWatermark, m.kafka.config.MinISR = true, m.exact.MinISR
		}},
		"one more term may end":              {matchCluster, clusterSeeds, func(m *Model) { m.options.Terms++ }},
		"no acknowledged batch is ever lost": {reachLog, reachSeeds, func(m *Model) { m.options.Losses.Acked = false }},
		"the earlier batch is never lost":    {matchLog, logSeeds, func(m *Model) { m.options.Losses.EarlierBatch = false }},
		"no request is read late":            {matchLog, logSeeds, func(m *Model) { m.options.Faults[fault.Drop] = 0 }},
		"no ack is lost":                     {matchLog, logSeeds, func(m *Model) { m.options.Faults[fault.Crash] = 0 }},
		"no broker restarts":                 {reachLog, reachSeeds, func(m *Model) { m.options.Faults[fault.Crash] = 0 }},
		"no deposed leader runs":             {reachLog, reachSeeds, func(m *Model) { m.options.Faults[fault.Partition] = 0 }},
	} {
		t.Run(name, func(t *testing.T) {
			if testing.Short() && slices.Contains(slow, name) {
				t.Skip("too slow for -short")
			}
			t.Parallel()
			for seed := range c.seeds {
				if c.match(seed, c.mutate) != nil {
					return
				}
			}
			t.Error("every run was matched")
		})
	}
}

func TestReductionsKeepWhatAnAbstractionOfTheClusterReaches(t *testing.T) {
	lost, kept := wantAtLeast(t, 30, "setups that lose the entry"), wantAtLeast(t, 100, "setups that keep it")
	forSetups(t, 450, []size{{2, 1, 2}, {2, 1, 3}, {3, 1, 1}, {1, 1, 2}, {2, 1, 2}}, func(t *testing.T, c setup, random *rand.Rand) {
		t.Helper()
		if c.RF < 3 {
			c.faults = uncounting(c.faults, random)
		}
		if a := oneOf(random, slices.Concat(onlyTracked, withoutLogs)...); a.Covers(c.Config, c.faults) {
			plain, reduced := loses(c, a, NoReduction), loses(c, a, KeepVerdicts)
			if plain != reduced {
				t.Errorf("abstraction %d with %s: lost is %t, but %t when reduced", a, c.faults, plain, reduced)
			}
			if plain {
				lost.Add(1)
			} else {
				kept.Add(1)
			}
		}
	})
}

// Random runs seldom elect a deposed leader again, so these sets are searched whole.
func TestAPromptTrackedEntryIsLostWhereARecordIs(t *testing.T) {
	t.Parallel()
	verdicts := map[bool]int{}
	sets := []fault.Set{
		{fault.Rebalance: 3}, {fault.Rebalance: 1, fault.Crash: 2}, {fault.Rebalance: 2, fault.Restart: 1}, {fault.Rebalance: 2, fault.Partition: 1}, {fault.Rebalance: 1, fault.Crash: 1, fault.Partition: 1},
	}
	if testing.Short() {
		sets = []fault.Set{sets[0], sets[3]}
	}
	for _, faults := range sets {
		c := setup{standard(), faults}
		c.Records, c.Timing = 1, PromptBrokers
		m := c.model(KeepVerdicts)
		sim, lost := simulation{m, []State{initial(m)}}, false
		sim.spread(func(_, to *State, _ Step) bool {
			lost = lost || lostIn(to, TrackedAck)
			return !lost
		}, func(*State) bool { return false })
		verdicts[lost]++
		if loses(c, TrackedAck, KeepVerdicts) != lost {
			t.Errorf("with %s the exact model loses a record: %t, and the tracked entry disagrees", faults, lost)
		}
	}
	if len(verdicts) < 2 {
		t.Errorf("the cases give only %v", verdicts)
	}
}

func TestAbstractStatesPackAndRename(t *testing.T) {
	checked := wantAtLeast(t, 6000, "abstract states")
	forSetups(t, 300, walkSizes, func(t *testing.T, c setup, random *rand.Rand) {
		t.Helper()
		options := Options{Faults: uncounting(c.faults, random), Abstraction: oneOf(random, AbstractLog, TrackedAck, TrackedRead, CompleteReplicas, Reloads, Terms), Reduction: KeepTraces, Terms: MostTerms}
		if !options.Abstraction.Covers(c.Config, options.Faults) {
			return
		}
		m := New(c.Config, options)
		for _, v := range randomRun(m, random) {
			checked.Add(1)
			var w explore.Writer
			got, renamed := initial(m), v.to
			m.Pack(&v.to, &w)
			m.Unpack(explore.NewReader(w.Words()), &got)
			if got != v.to {
				t.Fatalf("packed %+v\nunpacked %+v", v.to, got)
			}
			if renamed.rf > 1 {
				renamed.rename(&renaming{0, 2, 1, 3, 4, 5, 6})
			}
			m.Canonical(&renamed)
			m.Canonical(&got)
			if got != renamed {
				t.Fatalf("%+v has two canonical forms", v.to)
			}
		}
	})
}
