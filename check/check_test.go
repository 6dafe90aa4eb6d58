package check

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"kafkamc/fault"
	"kafkamc/internal/driver"
	"kafkamc/internal/settings"
	"kafkamc/internal/settings/settingstest"
	"kafkamc/invariants"
	"kafkamc/model"
)

// ask builds a question from settings such as "acks=1 rf=2" and faults such as "crash:1 drop".
func ask(t *testing.T, flags string, records, maxFaults int, faults string) Question {
	t.Helper()
	var kinds []string
	if faults != "" {
		kinds = strings.Fields(faults)
	}
	bounds, err := Limits{Records: &records, MaxFaults: &maxFaults, Faults: kinds}.Bounds()
	if err != nil {
		t.Fatal(err)
	}
	return Question{Resolved: settingstest.Resolve(t, flags), Bounds: bounds, Properties: invariants.Defaults()}
}

func run(t *testing.T, question Question, options Options) Result {
	t.Helper()
	results, err := (&Checker{Options: options}).Answer(t.Context(), question)
	if err != nil {
		t.Fatal(err)
	}
	return results[0]
}

// newSearch has one worker, and has searched nothing yet.
func newSearch(t *testing.T, question Question) *questionSearch {
	t.Helper()
	k, err := question.key()
	if err != nil {
		t.Fatal(err)
	}
	r := driver.NewRunner(Options{Workers: 1})
	t.Cleanup(r.Close)
	return newQuestionSearch(r, newProofs(), k, false)
}

// fewerIfShort chooses how many seeds or cases to run.
func fewerIfShort(full, short int) int {
	if testing.Short() {
		return short
	}
	return full
}

// skipIfShort leaves a slow test or case to the full run.
func skipIfShort(t *testing.T, slow bool) {
	t.Helper()
	if slow && testing.Short() {
		t.Skip("too slow for -short")
	}
}

var ignoreStats = cmp.Options{cmpopts.IgnoreFields(Result{}, "Stats", "Resolved.Open"), cmpopts.EquateComparable(settings.Settings{})}

// randomQuestion is small enough for an unreduced search.
func randomQuestion(t *testing.T, seed int) Question {
	t.Helper()
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	size := []struct{ rf, records, faults int }{{1, 2, 2}, {2, 2, 1}, {2, 1, 2}, {3, 1, 1}}[seed%4]
	flags := strings.Join([]string{
		fmt.Sprintf("rf=%d min-isr=%d", size.rf, 1+random.IntN(size.rf)),
		pick("", "", "", "acks=0", "acks=1", "idempotence=false", "retries=1", "retries=2", "retries=2 idempotence=false", "max-in-flight=1", "client=java:2.4 idempotence=true",
			"client=kafkajs idempotence=true retries=2", "client=librdkafka idempotence=true", "client=sarama:1.47 idempotence=true acks=all max-in-flight=1 retries=2"),
		pick("", "", "elr=false", "kafka=4.2", "kafka=4.0.1 elr=true", "kafka=3.6", "kafka=3.2 zookeeper=true", "kafka=2.4", "without=kip-101", "without=kip-903"),
		pick("", "", "", "fresh-producer=true", "unclean-election=true", "fsync=true"),
	}, " ")
	kinds := pick("drop", "expire", "producer-restart") + " " + pick("crash", "restart", "rebalance") + " " +
		pick("partition", "partition power-loss", "power-loss", "disk-loss", "torn-roll")
	question := ask(t, flags, size.records, size.faults, kinds)
	if random.IntN(3) == 0 {
		question.Properties = invariants.All()
	}
	if seed%5 == 0 {
		question.Bounds.Timing = model.Prompt
	}
	t.Logf("%s, %+v", flags, question.Bounds)
	return question
}

func forRandomQuestions(t *testing.T, n int, check func(*testing.T, Question)) {
	t.Helper()
	for seed := range n {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			check(t, randomQuestion(t, seed))
		})
	}
}

func TestResultIsTheSameWithAnyWorkersOrMemory(t *testing.T) {
	question := ask(t, "min-isr=2 kafka=3.9", 2, 2, "crash:1 power-loss:1")
	want := run(t, question, Options{Workers: 1})
	if want.Properties[invariants.NoDuplicate].Trace == nil {
		t.Fatal("the question should have a trace to compare")
	}
	// Little memory makes the engine and the lookahead forget what they know.
	if diff := cmp.Diff(want, run(t, question, Options{Workers: 8, Memory: 20 << 20}), ignoreStats); diff != "" {
		t.Errorf("(-one worker +many):\n%s", diff)
	}
}

// The driver never searches a superset of a set that breaks a property. That is right only if the superset breaks
// it too, so this asks the unreduced model, with none of the passes.
func TestMoreFaultsNeverMendAViolation(t *testing.T) {
	var compared atomic.Int64
	t.Run("seeds", func(t *testing.T) {
		forRandomQuestions(t, fewerIfShort(40, 5), func(t *testing.T, question Question) {
			t.Helper()
			question.NoTraces = true
			plain := plainSearch{Question: question}
			for p, outcome := range run(t, question, Options{}).Properties {
				for i, set := range outcome.BreaksWith {
					set[(int(p)+3*i+question.Settings.RF)%len(set)]++
					if verdict, _ := plain.timed(set, p, plain.producers(), question.Bounds.Timing); verdict != Violated {
						t.Errorf("%s breaks with %s but not with %s", p, outcome.BreaksWith[i], set)
					}
					compared.Add(1)
				}
			}
		})
	})
	if want := int64(fewerIfShort(40, 5)); compared.Load() < want {
		t.Errorf("only %d supersets were searched, want at least %d", compared.Load(), want)
	}
}

func TestMergedShardsEqualOneRun(t *testing.T) {
	forRandomQuestions(t, fewerIfShort(24, 3), func(t *testing.T, question Question) {
		t.Helper()
		want := run(t, question, Options{})
		for _, count := range []int{2, 3, 11} {
			shards := make([]Result, count)
			for i := range shards {
				shards[i] = run(t, question, Options{Shard: Shard{Index: i + 1, Count: count}})
			}
			merged, err := Merge(shards...)
			if diff := cmp.Diff(want, merged, ignoreStats); diff != "" || err != nil {
				t.Errorf("%d shards: %v (-one run +merged):\n%s", count, err, diff)
			}
		}
	})
}

func TestCutShortIsUnknownAndKeepsWhatWasFound(t *testing.T) {
	got := run(t, ask(t, "min-isr=2 idempotence=false", 2, 2, ""), Options{NoReduce: true, Memory: 16 << 20})
	if got.Incomplete == nil || got.Incomplete.Reason != Memory || len(got.Incomplete.Finished) == 0 {
		t.Fatalf("incomplete = %+v, want it to run out of memory after some fault sets", got.Incomplete)
	}
	if verdict := got.Properties[invariants.NoLostAck].Verdict; verdict != Unknown {
		t.Errorf("no-lost-ack is %s, want unknown", verdict)
	}
	if found := got.Properties[invariants.NoDuplicate]; found.Verdict != Violated || found.Trace == nil {
		t.Errorf("no-duplicate is %+v, want the violation with its trace", found)
	}
}

func TestCancelledIsUnknownAndIsNotRemembered(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var checker Checker
	question := ask(t, "min-isr=2", 1, 1, "")
	results, err := checker.Answer(ctx, question)
	if err != nil {
		t.Fatal(err)
	}
	for p, outcome := range results[0].Properties {
		if outcome.Verdict != Unknown || results[0].Incomplete.Reason != Interrupted {
			t.Errorf("%s is %s (%+v), want unknown and interrupted", p, outcome.Verdict, results[0].Incomplete)
		}
	}
	results, err = checker.Answer(t.Context(), question)
	if err != nil || results[0].Verdict() != Holds {
		t.Errorf("asked again: %+v, %v", results, err)
	}
}

func TestARunThatOutgrowsTheStateIsUnknown(t *testing.T) {
	q, err := ask(t, "rf=1", 1, 1, "drop").key()
	if err != nil {
		t.Fatal(err)
	}
	// Within the limits on faults only a huge search overflows. Seven drops abandon more requests than a state holds.
	q.bounds.MaxFaults, q.bounds.Faults[fault.Drop] = 7, 7
	r := driver.NewRunner(Options{Coverage: true}) // Coverage keeps the abstractions from deciding it first.
	defer r.Close()
	got, err := newQuestionSearch(r, newProofs(), q, true).answer(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if got.Properties[invariants.NoLostAck].Verdict != Unknown || got.Incomplete.Reason != Capacity {
		t.Errorf("got %+v, %+v; want unknown for capacity", got.Properties, got.Incomplete)
	}
}

func TestIdenticalQuestionsAreSearchedOnce(t *testing.T) {
	first := ask(t, "acks=1", 1, 1, "crash")
	second := first
	second.Name = "another topic"
	results, err := new(Checker).Answer(t.Context(), first, second)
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

func TestALaterQuestionGetsTheTracesThatAnEarlierDidWithout(t *testing.T) {
	var checker Checker
	question := ask(t, "acks=1", 1, 1, "crash")
	for i, want := range []struct{ noTraces, searched, traced bool }{{true, true, false}, {false, true, true}, {true, false, true}} {
		question.NoTraces = want.noTraces
		results, err := checker.Answer(t.Context(), question)
		if err != nil {
			t.Fatal(err)
		}
		if r := results[0]; r.Stats.States > 0 != want.searched || r.Properties[invariants.NoLostAck].Trace != nil != want.traced {
			t.Errorf("question %d: got %+v, want %+v", i, r, want)
		}
	}
}

func TestBadRequestsAreRefused(t *testing.T) {
	for want, c := range map[string]struct {
		request Request
		options Options
	}{
		`Settings["min_isr"]: unknown setting "min_isr"; did you mean "min-isr"?`: {request: Request{Settings: map[string]string{"min_isr": "2"}}},
		`Settings["rf"]: the replication factor must be 1 to 6, not 9`:            {request: Request{Settings: map[string]string{"rf": "9"}}},
		"records must be 1 to 3, not 0":                                           {request: Request{Limits: Limits{Records: new(0)}}},
		`the cap of crash must be 0 to 6 or any, not "8"`:                         {request: Request{Limits: Limits{Faults: []string{"crash:8"}}}},
		"the producer's path has no property 99":                                  {request: Request{Properties: []invariants.Property{99}}},
		"there is no shard 0/2":                                                   {options: Options{Shard: Shard{Count: 2}}},
	} {
		if _, err := Run(t.Context(), c.request, c.options); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := new(Checker).Answer(t.Context(), Question{Bounds: Bounds{Records: 1}}); err == nil {
		t.Error("a question without settings was answered")
	}
}

func TestMergeRefusesWhatIsNotOneRun(t *testing.T) {
	half := func(flags string, index int) Result {
		return run(t, ask(t, flags, 1, 1, "drop crash"), Options{Shard: Shard{Index: index, Count: 2}})
	}
	for want, shards := range map[string][]Result{
		"no shards":         nil,
		"no shard searched": {half("", 1)},
		`rf is "3" in one`:  {half("", 1), half("rf=2", 2)},
	} {
		if _, err := Merge(shards...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q in it", err, want)
		}
	}
}

func TestVerdictsTogether(t *testing.T) {
	for _, c := range [][3]Verdict{
		{Holds, Holds, Holds}, {Holds, Unknown, Unknown}, {Holds, "", Unknown}, {Holds, Violated, Violated}, {Unknown, Violated, Violated},
	} {
		if c[0].And(c[1]) != c[2] || c[1].And(c[0]) != c[2] {
			t.Errorf("%q and %q are not %q", c[0], c[1], c[2])
		}
	}
	if got := (Result{}).Verdict(); got != Unknown {
		t.Errorf("a result without properties is %s", got)
	}
}

// Up to Kafka 2.4, librdkafka stops on UNKNOWN_PRODUCER_ID, if the batch was retried.
func TestAStopForAnUnknownProducer(t *testing.T) {
	question := ask(t, "kafka=2.4 rf=1 client=librdkafka idempotence=true", 1, 1, "disk-loss")
	for p, want := range map[invariants.Property]Verdict{invariants.ProducerSurvives: Violated, invariants.InOrder: Holds} {
		question.Properties = []invariants.Property{p}
		if got := run(t, question, Options{}).Verdict(); got != want {
			t.Errorf("%s is %s, want %s", p, got, want)
		}
	}
}
