//go:build kafka

package replay

import (
	"slices"
	"testing"
	"time"

	"kafkamc/internal/replay/producer"
	"kafkamc/internal/settings/settingstest"
	"kafkamc/invariants"
	"kafkamc/model"
	"kafkamc/traces"
)

var lastReplicaStanding = question{standardSetup + " kafka=3.9", "partition:1 power-loss:1", 1, invariants.NoLostAck}

func options(t *testing.T) Options {
	return Options{
		Dir:     t.ArtifactDir(),
		Stepped: func(number int, text string) { t.Logf("%3d %s", number, text) },
	}
}

func want(t *testing.T, verdict Verdict, outcome Outcome, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("\n%s", outcome)
	if outcome.Verdict != verdict {
		t.Fatalf("the verdict is %q, want %q", outcome.Verdict, verdict)
	}
}

func TestConformance(t *testing.T) {
	const (
		lostAck    = invariants.NoLostAck
		duplicate  = invariants.NoDuplicate
		librdkafka = standardSetup + " client=librdkafka idempotence=true"
	)
	for _, scenario := range []struct {
		name string
		question
	}{
		{"leader-crash", leaderCrash},
		{"retry-duplicate", question{standardSetup + " idempotence=false", "drop:1", 1, duplicate}},
		{"retry-reorder", question{standardSetup + " idempotence=false", "crash:1", 2, invariants.InOrder}},
		{"fire-and-forget", question{"acks=0 rf=3", "drop:1", 1, lostAck}},
		{"lone-leader", question{"acks=all rf=3 min-isr=1", "partition:1 power-loss:1", 1, lostAck}},
		{"last-replica-standing", lastReplicaStanding},
		{"unclean-election", question{standardSetup + " kafka=3.9 unclean-election=true", "partition:1", 1, lostAck}},
		{"last-known-leader", question{standardSetup, "crash:2 power-loss:1", 1, lostAck}},
		{"fenced-last-known-leader", question{standardSetup + " kafka=4.0.1 elr=true", "crash:2 power-loss:1", 1, lostAck}},
		{"crashes-without-elr", question{standardSetup + " kafka=3.4", "crash:2 power-loss:1", 1, lostAck}},
		{"first-batch-overtaken", question{standardSetup + " fresh-producer=true", "crash:1", 2, invariants.InOrder}},
		{"first-batch-duplicate", question{standardSetup + " fresh-producer=true", "crash:1 drop:1", 2, duplicate}},
		{"recovery-duplicate", question{"acks=all rf=1 fresh-producer=false", "crash:1", 2, duplicate}},
		{"replicated-recovery-duplicate", question{standardSetup + " fresh-producer=false", "crash:2", 2, duplicate}},
		{"moved-first-batch-duplicate", question{standardSetup, "rebalance:2", 2, duplicate}},
		{"stalled-broker", question{standardSetup, "rebalance:1 crash:2", 1, lostAck}},
		{"ephemeral-storage", question{"acks=all rf=1 ephemeral-storage=true", "restart:1", 1, lostAck}},
		{"producer-restart", question{standardSetup, "producer-restart:1", 1, duplicate}},
		{"rebalance", question{"acks=1 rf=3", "rebalance:1", 1, lostAck}},
		{"controlled-shutdown", question{"acks=1 rf=3", "restart:1", 1, lostAck}},
		{"clean-restart-duplicate", question{"acks=all rf=1 fresh-producer=false", "restart:1", 2, duplicate}},
		{"new-disk", question{standardSetup + " kafka=4.2", "partition:1 disk-loss:1", 1, lostAck}},
		{"disk-loss", question{"acks=all rf=1 fsync=true", "disk-loss:1", 1, lostAck}},
		{"lost-read", question{"acks=all rf=1", "power-loss:1", 1, invariants.NoLostRead}},
		{"gap", question{standardSetup + " retries=0", "crash:1", 2, invariants.NoGap}},
		{"kafkajs-loss", question{standardSetup + " client=kafkajs idempotence=true", "drop:1", 2, lostAck}},
		{"librdkafka-implicit-ack", question{librdkafka + " fresh-producer=true", "rebalance:1", 2, lostAck}},
		{"librdkafka-expiry", question{librdkafka, "expire:1", 2, duplicate}},
		{"librdkafka-stops", question{librdkafka, "restart:1 rebalance:1", 2, invariants.ProducerSurvives}},
		{"librdkafka-free-retry", question{standardSetup + " client=librdkafka retries=0", "rebalance:1", 1, duplicate}},
		{"franz-go-old-metadata", question{standardSetup + " client=franz-go", "partition:1 drop:1", 2, duplicate}},
		{"franz-go-forgotten", question{standardSetup + " client=franz-go fresh-producer=true", "rebalance:2", 2, invariants.InOrder}},
		{"quarkus-resend", question{standardSetup + " client=quarkus retries=1", "drop:2", 1, duplicate}},
		{"logstash-resend", question{"rf=1 client=logstash", "expire:1", 1, duplicate}},
		{"filebeat-reorder", question{standardSetup + " client=filebeat", "rebalance:1", 2, invariants.InOrder}},
		{"failed-but-written", question{standardSetup + " retries=0", "drop:1", 1, invariants.FailedMeansAbsent}},
	} {
		t.Run(scenario.name, func(t *testing.T) {
			outcome, err := Run(t.Context(), scenario.search(t), options(t))
			want(t, Reproduced, outcome, err)
		})
	}
}

var controls = []struct {
	name string
	question
	safer string
}{
	{"acks-all", leaderCrash, standardSetup},
	{"idempotence", question{standardSetup + " idempotence=false", "drop:1", 1, invariants.NoDuplicate}, standardSetup},
	{"elr", lastReplicaStanding, standardSetup},
}

func TestControl(t *testing.T) {
	for _, control := range controls {
		t.Run(control.name, func(t *testing.T) {
			outcome, err := Control(t.Context(), control.search(t), settingstest.Resolve(t, control.safer).Settings, options(t))
			want(t, Survived, outcome, err)
			// Losing nothing means little if nothing was written.
			acked := func(r producer.Report) bool { return r.Record == "A" && r.Exception == "" }
			if e := outcome.Evidence; !slices.ContainsFunc(e.Reports, acked) || !slices.Contains(e.Final.Values, "A") {
				t.Error("A was not both acknowledged and read")
			}
		})
	}
}

// The settings must be what saves the record. Under the original settings, a control run has to lose it.
func TestControlFailsUnderTheOriginalSettings(t *testing.T) {
	for _, control := range controls {
		t.Run(control.name, func(t *testing.T) {
			c := control.search(t)
			outcome, err := Control(t.Context(), c, c.Settings, options(t))
			want(t, Reproduced, outcome, err)
		})
	}
}

// A model that acknowledged acks=all at the append would give this trace.
func TestWrongModelDiverges(t *testing.T) {
	c := leaderCrash.search(t)
	c.Settings = settingstest.Resolve(t, "acks=all rf=3").Settings
	outcome, err := Run(t.Context(), c, options(t))
	want(t, Diverged, outcome, err)
	if d := outcome.Divergence; d == nil || d.Step == 0 || c.Trace.Steps[d.Step-1].Action != model.Reply {
		t.Errorf("diverged at %+v, want at the reply", d)
	}
}

// A long pause gives the session of a dead broker, and the lag timer of every follower, time to run out.
func TestNoTimeoutFiresUnasked(t *testing.T) {
	slow := options(t)
	c := lastReplicaStanding.search(t)
	slow.Stepped = func(number int, _ string) {
		if action := c.Trace.Steps[number-1].Action; action == model.Append || action == model.CutPower {
			time.Sleep(2 * sessionTimeout)
		}
	}
	// The next comparison could not tell an early fencing from the one that the step causes, so check before it.
	cut := slices.IndexFunc(c.Trace.Steps, func(s traces.Step) bool { return s.Action == model.CutPower })
	idle := traces.Step{Action: model.Isolate, State: c.Trace.Steps[cut].State}
	c.Trace.Steps = slices.Insert(c.Trace.Steps, cut+1, idle)
	outcome, err := Run(t.Context(), c, slow)
	want(t, Reproduced, outcome, err)
}
