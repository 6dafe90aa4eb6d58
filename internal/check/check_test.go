package check

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"kafkamc/internal/result"
	"kafkamc/internal/settings"
	"kafkamc/internal/settings/settingstest"
	"kafkamc/invariants"
	"kafkamc/model"
)

// ask builds a request from settings such as "acks=1 rf=2" and faults such as "crash:1 drop".
func ask(t *testing.T, flags string, records, maxFaults int, faults string) Request {
	t.Helper()
	var kinds []string
	if faults != "" {
		kinds = strings.Fields(faults)
	}
	bounds, err := result.NewBounds(&records, &maxFaults, kinds)
	if err != nil {
		t.Fatal(err)
	}
	return Request{Resolved: settingstest.Resolve(t, flags), Bounds: bounds, Properties: invariants.Defaults()}
}

func run(t *testing.T, request Request, options Options) result.Result {
	t.Helper()
	results, err := Run(t.Context(), []Request{request}, options)
	if err != nil {
		t.Fatal(err)
	}
	return results[0]
}

var ignoreStats = cmp.Options{cmpopts.IgnoreFields(result.Result{}, "Stats"), cmpopts.EquateComparable(settings.Settings{})}

// randomRequest is small enough for an unreduced search.
func randomRequest(t *testing.T, seed int) Request {
	t.Helper()
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	size := []struct{ rf, records, faults int }{{1, 2, 2}, {2, 2, 1}, {2, 1, 2}, {3, 1, 1}}[seed%4]
	flags := strings.Join([]string{
		fmt.Sprintf("rf=%d min-isr=%d", size.rf, 1+random.IntN(size.rf)),
		pick("", "", "", "acks=0", "acks=1", "idempotence=false", "retries=1", "retries=2", "retries=2 idempotence=false", "max-in-flight=1", "client=java:2.4 idempotence=true",
			"client=kafkajs idempotence=true retries=2", "client=sarama:1.47 idempotence=true acks=all max-in-flight=1 retries=2"),
		pick("", "", "elr=false", "kafka=4.2", "kafka=4.0.1 elr=true", "kafka=3.6", "kafka=3.2 zookeeper=true", "kafka=2.4", "without=kip-101", "without=kip-903"),
		pick("", "", "", "fresh-producer=true", "unclean-election=true", "fsync=true"),
	}, " ")
	kinds := pick("drop", "expire", "producer-restart") + " " + pick("crash", "restart", "rebalance") + " " +
		pick("partition", "partition power-loss", "power-loss", "disk-loss", "torn-roll")
	request := ask(t, flags, size.records, size.faults, kinds)
	if random.IntN(3) == 0 {
		request.Properties = invariants.All()
	}
	t.Logf("%s, %+v", flags, request.Bounds)
	return request
}

func forRandomRequests(t *testing.T, n int, check func(*testing.T, Request)) {
	t.Helper()
	for seed := range n {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			check(t, randomRequest(t, seed))
		})
	}
}

func TestResultIsTheSameWithAnyWorkersOrMemory(t *testing.T) {
	request := ask(t, "min-isr=2 kafka=3.9", 2, 2, "crash:1 power-loss:1")
	want := run(t, request, Options{Workers: 1})
	if want.Properties[invariants.NoDuplicate].Trace == nil {
		t.Fatal("the request should have a trace to compare")
	}
	// Little memory makes the engine and the lookahead forget what they know.
	if diff := cmp.Diff(want, run(t, request, Options{Workers: 8, Memory: 20 << 20}), ignoreStats); diff != "" {
		t.Errorf("(-one worker +many):\n%s", diff)
	}
}

// The driver never searches a superset of a set that breaks a property, so ask the model directly.
func TestMoreFaultsNeverMendAViolation(t *testing.T) {
	forRandomRequests(t, 40, func(t *testing.T, request Request) {
		t.Helper()
		q, err := newQuestion(request)
		if err != nil {
			t.Fatal(err)
		}
		r := newRunner(Options{Workers: 1})
		defer r.engine.Close()
		in := r.inquire(q)
		for p, outcome := range run(t, request, Options{NoTraces: true}).Properties {
			for i, set := range outcome.BreaksWith {
				set[(int(p)+3*i+request.Settings.RF)%len(set)]++
				if broken, err := in.search(t.Context(), set, bit(p)); err != nil || broken == 0 {
					t.Errorf("%s breaks with %s but not with %s (error: %v)", p, outcome.BreaksWith[i], set, err)
				}
			}
		}
	})
}

func TestMergedShardsEqualOneRun(t *testing.T) {
	forRandomRequests(t, 24, func(t *testing.T, request Request) {
		t.Helper()
		want := run(t, request, Options{})
		for _, count := range []int{2, 3, 11} {
			shards := make([]result.Result, count)
			for i := range shards {
				shards[i] = run(t, request, Options{Shard: result.Shard{Index: i + 1, Count: count}})
			}
			if diff := cmp.Diff(want, Merge(shards), ignoreStats); diff != "" {
				t.Errorf("%d shards (-one run +merged):\n%s", count, diff)
			}
		}
	})
}

func TestCutShortIsUnknownAndKeepsWhatWasFound(t *testing.T) {
	got := run(t, ask(t, "min-isr=2 idempotence=false", 2, 2, ""), Options{NoReduce: true, Memory: 16 << 20})
	if got.Incomplete == nil || got.Incomplete.Reason != result.Memory || len(got.Incomplete.Finished) == 0 {
		t.Fatalf("incomplete = %+v, want it to run out of memory after some fault sets", got.Incomplete)
	}
	if verdict := got.Properties[invariants.NoLostAck].Verdict; verdict != result.Unknown {
		t.Errorf("no-lost-ack is %s, want unknown", verdict)
	}
	if found := got.Properties[invariants.NoDuplicate]; found.Verdict != result.Violated || found.Trace == nil {
		t.Errorf("no-duplicate is %+v, want the violation with its trace", found)
	}
}

func TestCancelledIsUnknown(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	results, err := Run(ctx, []Request{ask(t, "min-isr=2", 1, 1, "")}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	for p, outcome := range results[0].Properties {
		if outcome.Verdict != result.Unknown || results[0].Incomplete.Reason != result.Interrupted {
			t.Errorf("%s is %s (%+v), want unknown and interrupted", p, outcome.Verdict, results[0].Incomplete)
		}
	}
}

func TestARunThatOutgrowsTheStateIsUnknown(t *testing.T) {
	q, err := newQuestion(ask(t, "rf=1", 1, 1, "drop"))
	if err != nil {
		t.Fatal(err)
	}
	// Within the limits this takes a huge search. Past them, it takes one abandoned request too many.
	q.bounds.MaxFaults, q.bounds.Faults[model.Drop] = 7, 7
	r := newRunner(Options{})
	defer r.engine.Close()
	got, err := r.answer(t.Context(), q)
	if err != nil {
		t.Fatal(err)
	}
	if got.Properties[invariants.NoLostAck].Verdict != result.Unknown || got.Incomplete.Reason != result.Capacity {
		t.Errorf("got %+v, %+v; want unknown for capacity", got.Properties, got.Incomplete)
	}
}

func TestIdenticalRequestsAreSearchedOnce(t *testing.T) {
	first := ask(t, "acks=1", 1, 1, "crash")
	second := first
	second.Name = "another topic"
	results, err := Run(t.Context(), []Request{first, second}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	if results[0].Stats.States == 0 || results[1].Stats.States != 0 || results[1].Name != second.Name {
		t.Errorf("searched %d and %d states for %q and %q", results[0].Stats.States, results[1].Stats.States, results[0].Name, results[1].Name)
	}
	if diff := cmp.Diff(results[0].Properties, results[1].Properties); diff != "" {
		t.Error(diff)
	}
}

func TestValidateRefusesATraceThatTheModelCannotRun(t *testing.T) {
	for name, c := range map[string]struct {
		tamper func(*result.Result)
		want   string
	}{
		"other settings": {func(r *result.Result) { r.Settings.Acks = model.AcksAll }, "step 3 (reply) is not possible"},
		"another RF":     {func(r *result.Result) { r.Settings.RF = 2 }, "does not start from"},
		"a changed log": {func(r *result.Result) {
			r.Properties[invariants.NoLostAck].Trace.Steps[1].State.Brokers[1].Log = []string{"A"}
		}, "step 2"},
		"a spare fault": {func(r *result.Result) { r.Properties[invariants.NoLostAck].Trace.Faults[model.Drop]++ }, "claims 1 drop more"},
		"no last step": {func(r *result.Result) {
			trace := r.Properties[invariants.NoLostAck].Trace
			trace.Steps = trace.Steps[:len(trace.Steps)-1]
		}, "does not break no-lost-ack"},
	} {
		t.Run(name, func(t *testing.T) {
			saved := run(t, ask(t, "acks=1", 1, 1, "crash"), Options{})
			if _, err := Validate(saved); err != nil {
				t.Fatal(err)
			}
			c.tamper(&saved)
			if _, err := Validate(saved); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("error = %v, want %q in it", err, c.want)
			}
		})
	}
}
