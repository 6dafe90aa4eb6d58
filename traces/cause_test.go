package traces_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"kafkamc/check"
	"kafkamc/internal/settings"
	"kafkamc/internal/settings/settingstest"
	"kafkamc/invariants"
	"kafkamc/traces"
)

// search finds the trace of a property, or the stuck run for "writes". Flags are as in "acks=1 rf=2", and
// anything after " events=" is the events. Each of the faults has its count, as in "crash:2".
func search(t *testing.T, property, flags, faults string) *traces.Trace {
	t.Helper()
	flags, events, hasEvents := strings.Cut(flags, " events=")
	overrides := settingstest.Overrides(flags)
	if hasEvents {
		overrides = append(overrides, settings.Override{Key: "events", Value: events, Origin: "--events"})
	}
	resolved, err := settings.FromOverrides(overrides...)
	if err != nil {
		t.Fatal(err)
	}
	limits := check.Limits{Faults: strings.Fields(faults), Events: hasEvents}
	if hasEvents {
		limits.Faults = nil
	}
	p := invariants.NoLostAck
	if property != "writes" {
		err = p.UnmarshalText([]byte(property))
	}
	if err != nil {
		t.Fatal(err)
	}
	if p == invariants.NoLostAck && !strings.Contains(flags, "client=") {
		limits.Records = new(1)
	}
	bounds, err := limits.Bounds()
	if err != nil {
		t.Fatal(err)
	}
	results, err := (&check.Checker{}).Answer(t.Context(), check.Question{Resolved: resolved, Bounds: bounds, Properties: []invariants.Property{p}})
	if err != nil {
		t.Fatal(err)
	}
	trace := results[0].Properties[p].Trace
	if property == "writes" {
		trace = results[0].Availability.Stuck
	}
	if trace == nil {
		t.Fatal("there is no trace")
	}
	return trace
}

func TestCauses(t *testing.T) {
	if testing.Short() {
		t.Skip("each case is a search")
	}
	for _, c := range []struct{ property, flags, faults, step, why string }{
		{"no-lost-ack", "acks=0", "drop:1", "counts it as sent", "acks=0 waits for no answer"},
		{"no-lost-ack", "acks=1", "crash:1", "gets the ack for A", "only b1 has it, because acks=1 does not wait for the followers; b2 is elected without it in step 5"},
		{"no-lost-ack", "rf=1", "disk-loss:1", "loses its disk", "the last copy of A is gone: b1 loses it with the disk"},
		{"no-lost-ack", "rf=1 fsync=true", "crash:1 power-loss:1", "recognises A", "its crash in step 2 came before the sync"},
		{"no-lost-ack", "rf=2", "crash:1 power-loss:1", "commits A", "shrunk to b1 alone and min.isr=1 allows that; b1 loses it in a power loss"},
		{"no-lost-ack", "rf=2 unclean-election=true", "partition:1", "from outside the ISR", "unclean election makes b2 the leader"},
		{"no-lost-ack", "rf=2 min-isr=2", "crash:1 power-loss:1", "last known leader", "b1 still has A, but left the ELR in step 9 because of its unclean stop"},
		{"no-lost-ack", "rf=2 min-isr=2", "restart:1 torn-roll:1", "accepts ISR b1,b2", "not at the hole from step 6"},
		{"no-lost-ack", "min-isr=2 kafka=3.9 events=lag b2; crash b1; disk-loss b3", "", "last in the ISR", "it lost A in step 11: without ELR"},
		{"no-lost-ack", "min-isr=2 kafka=4.2 events=lag b3; restart b2; disk-loss b1; return b1", "", "wrongly drops b2", "a bug of this release drops b2 from the ELR"},
		{"no-lost-ack", "min-isr=1 events=set min-isr=2; partition b1; return b1", "", "commits A", "under the old min.isr=1"},
		{"no-lost-ack", "min-isr=2 zones=a,a,b events=lag b3; zone-power-loss a", "", "b2 loses power", "never left zone a"},
		{"no-lost-ack", "min-isr=2 kafka=2.1 without=kafka-7128", "rebalance:1 power-loss:1", "adds it to the ISR", "its own high watermark, which is still behind"},
		{"no-lost-ack", "min-isr=2 kafka=2.1 without=kip-101", "crash:2", "truncates", "b2 truncates the committed A but stays in the ISR"},
		{"no-lost-ack", "min-isr=2 kafka=2.7 without=kip-497", "partition:1", "accepts ISR b1,b2,b3", "does not wait for it when it commits A"},
		{"no-lost-ack", "rf=1 client=kafkajs idempotence=true", "drop:1", "takes B for a retry", "acknowledged and never written"},
		{"no-lost-read", "rf=1", "power-loss:1", "loses power", "b1 loses it in a power loss, before it is synced"},
		{"log-matching", "rf=2 acks=1", "torn-roll:1", "segment roll", "leaves a hole in b1's log"},
		{"log-matching", "rf=2 idempotence=false kafka=2.1 without=kip-279", "rebalance:2", "truncates nothing", "keeps B, which b1 does not have"},
		{"no-duplicate", "rf=1 acks=1", "drop:1", "appends A again", "retried after losing its connection in step 3, and without idempotence"},
		{"no-duplicate", "rf=1", "producer-restart:1", "application restarts", "idempotence does not span producer ids"},
		{"no-duplicate", "rf=1", "crash:1", "rejects it as out of order", "since its restart in step 8 it remembers only the producer's last batch, B, and not the usual five; the producer starts a new epoch"},
		{"no-duplicate", "rf=1", "drop:1 expire:1", "rejects B", "an earlier attempt of B is still under way"},
		{"in-order", "rf=1 acks=1", "drop:1", "appends B", "still unread on the old connection"},
		{"in-order", "rf=2 acks=1", "crash:1", "appends B", "A, which has to be sent again"},
		{"in-order", "rf=2 fresh-producer=true", "crash:1", "appends B", "holds no batch of this producer yet"},
		{"in-order", "rf=1", "disk-loss:1", "appends B", "lost the producer's earlier batches in step 1"},
		{"failed-means-absent", "rf=1", "expire:1", "delivery.timeout.ms", "does not undo the append of step 2"},
		{"no-gap", "rf=1 acks=1 retries=0", "drop:1", "reports A as failed", "no retry left after losing its connection, and nothing holds back the later B"},
		{"no-lost-ack", "rf=2 client=librdkafka idempotence=true fresh-producer=true", "rebalance:1", "for an ack of A too", "b2 never stored it"},
		{"no-duplicate", "rf=1 client=librdkafka idempotence=true", "drop:1", "another partition", "start a new epoch for every open batch"},
		{"no-duplicate", "rf=1 client=librdkafka idempotence=true", "expire:1", "closes its connection", "the expiry of A makes this client start a new epoch"},
		{"no-duplicate", "rf=1 client=logstash", "expire:1", "gives A back", "the product around it sends it anew"},
		{"no-duplicate", "rf=1 client=quarkus acks=all retries=1", "drop:2", "gives A back", "the product around it sends it anew"},
		{"no-duplicate", "rf=2 client=franz-go", "partition:1 drop:1", "rejects", "has not heard that it no longer leads"},
		{"in-order", "rf=2 acks=0", "crash:1", "appends B", "only partly written"},
		{"in-order", "rf=1 acks=1 retries=0", "batch-split:1", "appends B", "A, which has to be sent again"},
		{"log-matching", "acks=1 kafka=3.8", "rebalance:1 drop:1", "slow answer", "KAFKA-18723"},
		{"producer-survives", "rf=1 client=librdkafka idempotence=true", "power-loss:1", "rejects B", "lacks the batch before it, and this client treats that error as fatal"},
		{"writes", "rf=2 min-isr=2 events=restart", "", "lets b1 shut down", "the ISR, only b2, falls below min.isr=2, and b1 stays out of it"},
		{"writes", "rf=1 events=crash b1", "", "leaves no leader", "only from the ISR and the ELR, where b1 stays away"},
		{"writes", "min-isr=2 events=crash controllers; crash b2", "", "controllers stop", "nobody can drop b2 from the ISR"},
		{"writes", "min-isr=2 kafka=4.2 events=restart b3; restart b2; restart b1; set min-isr=1; return", "", "sets min.isr to 1", "empties the ELR"},
	} {
		t.Run(c.property+" "+c.flags+" "+c.faults, func(t *testing.T) {
			trace := search(t, c.property, c.flags, c.faults)
			if !strings.HasPrefix(trace.Cause, fmt.Sprintf("In step %d ", trace.CauseStep)) || !strings.Contains(trace.Cause, c.why) ||
				!strings.Contains(trace.Steps[trace.CauseStep-1].Text, c.step) {
				t.Errorf("want %q at the step with %q:\n%s", c.why, c.step, trace.StyledText(c.property, traces.Style{Explain: true}))
			}
			next := 1
			for _, line := range trace.View("").Lines(traces.Style{Explain: true, Fold: true}) {
				if folded := line.Last > line.First; line.First != next || folded && line.First <= trace.CauseStep && trace.CauseStep <= line.Last {
					t.Errorf("line %s skips a step or hides the cause", line.Number())
				}
				next = line.Last + 1
			}
			if next != len(trace.Steps)+1 {
				t.Errorf("the lines end before step %d of %d", next, len(trace.Steps))
			}
		})
	}
}

func TestFolding(t *testing.T) {
	var got strings.Builder
	for _, line := range search(t, "no-duplicate", "min-isr=3 idempotence=false", "crash:1").View("").Lines(traces.Style{Explain: true, Fold: true}) {
		fmt.Fprintln(&got, line.Number(), line.Text)
	}
	const want = `1-2 producer sends A to b1; b1 appends it
3 b2 fetches A from b1
4 b1 crashes
5 producer loses its connection to b1 with no answer for A
6-7 controller fences b1 and elects b2; b2 leads
8 b1 restarts; after its unclean stop the controller drops it from the ELR
9-12 b1 is unfenced and rejoins the ISR
13 producer sends A to b2 again
14 b2 appends A again, at offset 1
15-18 b1 fetches A; b3 fetches both copies of A; b2 commits both copies of A
`
	if diff := cmp.Diff(want, got.String()); diff != "" {
		t.Error(diff)
	}
}
