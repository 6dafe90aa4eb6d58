package check

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"kafkamc/fault"
	"kafkamc/internal/settings/settingstest"
	"kafkamc/invariants"
)

func askAny(t *testing.T, flags, faults string, properties ...invariants.Property) Question {
	t.Helper()
	bounds, err := Limits{AnyFaults: true, Faults: strings.Fields(faults)}.Bounds()
	if err != nil {
		t.Fatal(err)
	}
	return Question{Resolved: settingstest.Resolve(t, flags), Bounds: bounds, Properties: properties, NoTraces: true}
}

// exactSets are the minimal sets within the bounds, by searches of the exact model alone.
func exactSets(t *testing.T, question Question, p invariants.Property) (sets []fault.Set) {
	t.Helper()
	question.Properties = []invariants.Property{p}
	qs := newSearch(t, question)
	for _, set := range question.Bounds.FaultSets() {
		for _, producer := range qs.producers {
			if slices.ContainsFunc(sets, set.Includes) {
				break
			}
			if broken, err := producer.searchExact(t.Context(), set, bit(p)); err != nil {
				t.Fatal(err)
			} else if broken != 0 {
				sets = append(sets, set)
			}
		}
	}
	return sets
}

func TestCompleteListAgreesWithTheExactModel(t *testing.T) {
	for flags, faults := range map[string]string{
		"rf=3 min-isr=2":                               "crash power-loss disk-loss",
		"rf=3 min-isr=2 kafka=4.2":                     "restart crash disk-loss",
		"rf=3 min-isr=2 kafka=3.9":                     "rebalance power-loss",
		"rf=3 min-isr=2 fsync=true":                    "crash power-loss",
		"rf=3 min-isr=3 kafka=3.6 idempotence=false":   "crash power-loss",
		"rf=2 min-isr=2":                               "crash partition power-loss",
		"rf=2 min-isr=2 kafka=4.0.1 elr=true":          "crash partition disk-loss",
		"rf=2 kafka=3.4 zookeeper=true":                "rebalance partition power-loss",
		"rf=2 kafka=2.4 fsync=true":                    "crash partition power-loss",
		"rf=2 min-isr=2 unclean-election=true":         "drop restart partition",
		"rf=2 acks=1":                                  "rebalance restart partition",
		"rf=1 fsync=true":                              "drop crash power-loss",
		"rf=1 fsync=true acks=1":                       "crash power-loss",
		"rf=1 fsync=true idempotence=false":            "crash power-loss",
		"rf=2 min-isr=2 without=kip-903 elr=false":     "crash disk-loss",
		"rf=2 min-isr=2 without=kip-497 kafka=3.9":     "crash partition",
		"rf=2 min-isr=2 kafka=3.6 acks=1 fsync=true":   "crash power-loss",
		"rf=2 min-isr=2 fresh-producer=true kafka=3.2": "expire crash disk-loss",
	} {
		for _, p := range []invariants.Property{invariants.NoLostAck, invariants.NoLostRead} {
			t.Run(flags+" "+p.String(), func(t *testing.T) {
				t.Parallel()
				skipIfShort(t, strings.HasPrefix(flags, "rf=3") || p != invariants.NoLostAck)
				r := run(t, askAny(t, flags, faults, p), Options{Workers: 1})
				if r.Incomplete != nil {
					t.Errorf("the list is incomplete: %+v", r.Incomplete)
				}
				// One record keeps the exact search of three faults quick, and is enough for these losses.
				bounded := ask(t, flags, 1, 3, faults)
				got := slices.DeleteFunc(r.Properties[p].Mildest(), func(set fault.Set) bool { return !bounded.Bounds.Allow(set) })
				if want := exactSets(t, bounded, p); !slices.Equal(got, want) {
					t.Errorf("got %v, but the exact model has %v", got, want)
				}
			})
		}
	}
}

func TestTheListsOfTheStandardSetupAreComplete(t *testing.T) {
	for _, p := range []invariants.Property{invariants.NoDuplicate, invariants.InOrder} {
		t.Run(p.String(), func(t *testing.T) {
			t.Parallel()
			const faults = "rebalance drop expire crash"
			r := run(t, askAny(t, "min-isr=2 kafka=4.4", faults, p), Options{Workers: 1})
			if r.Incomplete != nil {
				t.Errorf("the list is incomplete: %+v", r.Incomplete)
			}
			if got, want := r.Properties[p].Mildest(), exactSets(t, ask(t, "min-isr=2 kafka=4.4", 2, 4, faults), p); !slices.Equal(got, want) {
				t.Errorf("got %v, but the exact model has %v", got, want)
			}
		})
	}
}

func TestTheAbstractLogHidesNoDeposedLeader(t *testing.T) {
	for _, c := range []struct {
		flags, faults string
		want          Verdict
	}{
		{"rf=2", "partition:2", Holds},
		{"min-isr=2", "rebalance:1 partition:1", Holds},
		{"rf=2", "rebalance:1 partition:1 drop:1", Violated},
		{"min-isr=2", "rebalance:2 partition:1", Violated},
		{"min-isr=2 kafka=3.6", "partition:2", Violated},
	} {
		t.Run(c.flags+" "+c.faults, func(t *testing.T) {
			t.Parallel()
			skipIfShort(t, !strings.HasPrefix(c.flags, "rf=2"))
			question := ask(t, c.flags+" max-in-flight=1", 2, 3, c.faults)
			question.Properties, question.NoTraces = []invariants.Property{invariants.NoDuplicate}, true
			if got := run(t, question, Options{Workers: 1}).Verdict(); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
			// A violation is a run of the exact model already.
			if c.want == Holds && exactSets(t, question, invariants.NoDuplicate) != nil {
				t.Error("the exact model has a duplicate")
			}
		})
	}
}

func TestWhatNoAbstractionCoversIsNeverHolds(t *testing.T) {
	for flags, want := range map[string]Verdict{
		"rf=1 acks=0":                          Violated,
		"rf=2 min-isr=2 without=kip-320":       Unknown,
		"rf=2 client=kafkajs idempotence=true": Violated,
		"rf=1 client=sarama:1.47 idempotence=true acks=all max-in-flight=1": Unknown,
	} {
		r := run(t, askAny(t, flags, "drop crash"), Options{})
		if got := r.Properties[invariants.NoLostAck]; got.Verdict != want || got.AnyRecords {
			t.Errorf("%s: got %+v, want %s", flags, got, want)
		}
	}
}

func TestShardsOfAnUnboundedQuestionMerge(t *testing.T) {
	for _, faults := range []string{"crash partition", "crash power-loss"} {
		question := askAny(t, "rf=2 min-isr=2", faults)
		question.OlderReleases = true
		merged, err := Merge(run(t, question, Options{Shard: Shard{Index: 2, Count: 2}}), run(t, question, Options{Shard: Shard{Index: 1, Count: 2}}))
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(run(t, question, Options{}), merged, ignoreStats); diff != "" {
			t.Errorf("%s (-whole +merged):\n%s", faults, diff)
		}
	}
}

func TestOlderReleasesAreWhatTheirOwnChecksSay(t *testing.T) {
	skipIfShort(t, true)
	question := ask(t, "min-isr=2", 1, 2, "partition:1 power-loss:1 disk-loss:1")
	question.Properties, question.OlderReleases = []invariants.Property{invariants.NoLostAck}, true
	whole := run(t, question, Options{})
	older := whole.Properties[invariants.NoLostAck].OnOlderReleases
	for _, line := range []string{"4.3", "4.2", "4.0", "3.6", "2.1"} {
		question := question
		question.Resolved = settingstest.Resolve(t, "min-isr=2 kafka="+line)
		own, got := run(t, question, Options{}).Properties[invariants.NoLostAck], []fault.Set(nil)
		if i := slices.IndexFunc(older, func(o OlderRelease) bool { return o.Kafka == line }); i >= 0 {
			got = older[i].BreaksWith
		}
		if !slices.Equal(got, own.BreaksWith) || own.OnOlderReleases != nil || (got == nil) != (line == "4.3") {
			t.Errorf("%s is listed with %v, and its own check gives %+v", line, got, own)
		}
	}
	merged, err := Merge(run(t, question, Options{Shard: Shard{Index: 2, Count: 2}}), run(t, question, Options{Shard: Shard{Index: 1, Count: 2}}))
	if diff := cmp.Diff(whole, merged, ignoreStats); diff != "" || err != nil {
		t.Errorf("%v (-whole +merged):\n%s", err, diff)
	}
}
