package check

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"kafkamc/fault"
	"kafkamc/internal/driver"
	"kafkamc/invariants"
	"kafkamc/model"
)

func TestNeeds(t *testing.T) {
	for _, c := range []struct {
		flags, faults string
		property      invariants.Property
		want          string
	}{
		{"min-isr=2", "crash:2", invariants.NoDuplicate, `
In this run the producer is new to the partition, or has not written to it for a day.
b1 must not read the request of step 8 until step 16.
broker.session.timeout.ms (9 s) must pass without a heartbeat from b1 (steps 1 to 2) and b2 (steps 12 to 14).
delivery.timeout.ms (120 s) must not pass for B in steps 9 to 23, which take about 9 s or more.`},
		{"min-isr=2", "rebalance:1 crash:2", invariants.NoLostAck, `
b1 must stall, as in a long GC pause or a stuck metadata thread: it reads no metadata for the 9 s or more between two elections (steps 5 to 9).
broker.session.timeout.ms (9 s) must pass without a heartbeat from b3 (steps 8 to 9) and b1 (steps 12 to 13).`},
		{"min-isr=2 fresh-producer=false", "crash:2", invariants.NoDuplicate, `
The producer must stall, as in a long GC pause or a blocked send callback: it has not read b1's answer for A when the connection closes (steps 6 to 11), and holds back its retry of A for the seconds that b1 takes to restart (steps 13 to 18).
b1 must not read the request of step 18 until step 22.
broker.session.timeout.ms (9 s) must pass without a heartbeat from b1 (steps 10 to 12) and b2 (steps 19 to 20).
delivery.timeout.ms (120 s) must not pass for A in steps 1 to 24, which take about 18 s or more.`},
		{"acks=1", "crash:1", invariants.NoLostAck, `
b1 must stop between its append of A and its followers' next fetch (steps 2 to 4).
broker.session.timeout.ms (9 s) must pass without a heartbeat from b1 (steps 4 to 5).`},
		{"acks=1", "rebalance:1", invariants.NoLostAck, `
b1 must lose the lead between its append of A and its followers' next fetch (steps 2 to 4).`},
		{"min-isr=1", "partition:1 power-loss:1", invariants.NoLostAck, `
b1's page cache must not reach the disk in steps 2 to 8, which take about 30 s or more. Kafka leaves that to the operating system.
replica.lag.time.max.ms (30 s) must pass without a fetch that catches up from b2 and b3 (steps 3 to 4).`},
		{"idempotence=false kafka=2.8", "crash:1", invariants.InOrder, `
zookeeper.session.timeout.ms (18 s) must pass without a heartbeat from b1 (steps 3 to 5).
delivery.timeout.ms (120 s) must not pass for A in steps 1 to 11, which take about 18 s or more.`},
		{"rf=1 idempotence=false max-in-flight=1 retries=0", "drop:1", invariants.InOrder, `
b1 must still read a request that the producer has given up (steps 2 to 5).
The connection must be reset, or stay silent for request.timeout.ms (30 s) (step 2).`},
		{"rf=1", "expire:1", invariants.FailedMeansAbsent, `
delivery.timeout.ms (120 s) must pass without an ack for A (steps 1 to 3).`},
		{"rf=2 client=librdkafka idempotence=true", "rebalance:1 restart:1", invariants.ProducerSurvives, `
b2 must not hear that it no longer leads (steps 5 to 9). No timer makes a leader step down.`},
	} {
		question := ask(t, c.flags, 2, 3, c.faults)
		question.Properties = []invariants.Property{c.property}
		got := run(t, question, Options{}).Properties[c.property].Trace.Needs
		if diff := cmp.Diff(strings.Split(c.want, "\n")[1:], got); diff != "" {
			t.Errorf("%s with %s (-want +got):\n%s", c.flags, c.faults, diff)
		}
	}
}

func TestAStallSearchThatPassesItsLimitIsUnknown(t *testing.T) {
	qs := newSearch(t, ask(t, "min-isr=2", 2, 2, "crash:2"))
	config := qs.config
	config.Timing = model.Prompt
	for limit, want := range map[int64]Verdict{10: Unknown, stallLimit: Holds} {
		ms := qs.newModelSearch(config, searchSetup{scope: qs.NewScope(), stateLimit: limit})
		if got, err := ms.recheck(t.Context(), driver.Job{Faults: fault.Set{fault.Crash: 2}, Open: bit(invariants.NoDuplicate)}); got != want || err != nil {
			t.Errorf("within %d states: got %s and %v, want %s", limit, got, err, want)
		}
	}
}
