package replay

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"kafkamc/internal/replay/cluster"
	"kafkamc/internal/replay/producer"
	"kafkamc/internal/replay/segment"
	"kafkamc/internal/text/markup"
	"kafkamc/traces"
)

func (d *driver) log(broker cluster.Node) segment.Log {
	return segment.Log{DataDir: d.cluster.DataDir(broker), Topic: topic}
}

// compare waits until Kafka is in the model's state. A control run (see Control) has no expected state, so it
// does not wait.
func (d *driver) compare(ctx context.Context, want traces.State) error {
	if d.mode == lenient {
		return nil
	}
	var differing []string
	timeout := errors.New("timeout")
	err := d.within(ctx, stepTimeout, func() (bool, error) {
		got, err := d.observe(ctx, want)
		differing = differences(want, got)
		return len(differing) == 0, err
	}, timeout)
	if errors.Is(err, timeout) {
		return mismatchError("Kafka and the model differ in " + strings.Join(differing, ", "))
	}
	return err
}

// observe reads Kafka's state in the form that a trace has. It uses the model's state only to pick the
// brokers to consume from.
func (d *driver) observe(ctx context.Context, want traces.State) (traces.State, error) {
	history, err := d.history()
	if err != nil {
		return traces.State{}, err
	}
	got := traces.State{Controller: history.Latest().Controller}
	if want.Controller.Replicas == nil {
		got.Controller.Replicas = nil
	}
	// Kafka fences a stopping broker some time before it exits. The model fences it when it exits.
	got.Controller.Fenced = slices.DeleteFunc(got.Controller.Fenced, func(id int) bool {
		return d.stopping[cluster.Node(id)] && !slices.Contains(want.Controller.Fenced, id)
	})
	for _, expected := range want.Brokers {
		broker, err := d.observeBroker(ctx, expected)
		if err != nil {
			return got, err
		}
		if !broker.Up && stray(expected, want) {
			broker.Log, broker.EarlierBatch = nil, false // the broker sets this stray log aside when it starts
		}
		got.Brokers = append(got.Brokers, broker)
	}
	d.takeBack(want)
	for _, p := range d.producers {
		got.Failed = nil // a new instance sends again what failed
		for _, report := range checkedReports(p) {
			if report.Exception != "" {
				got.Failed = append(got.Failed, report.Record)
			} else {
				got.Acked = append(got.Acked, report.Record)
			}
		}
	}
	return got, nil
}

// observeBroker takes the high watermark from what a consumer is served.
func (d *driver) observeBroker(ctx context.Context, expected traces.Broker) (traces.Broker, error) {
	id := cluster.Node(expected.ID)
	broker := traces.Broker{ID: expected.ID, Up: d.cluster.Running(id) && !d.unregistered[id]}
	values, err := d.log(id).Values()
	broker.Log, broker.EarlierBatch = withoutEarlierBatch(values)
	if d.starting[id] { // Kafka 4.0 can elect a broker that cannot be asked yet (KAFKA-19522)
		broker.Leads, broker.HighWatermark = expected.Leads, expected.HighWatermark
	} else if expected.Leads && broker.Up {
		if served, err := d.client.consume(ctx, id); err == nil {
			d.reads = append(d.reads, Read{id, served})
			records, _ := withoutEarlierBatch(served)
			broker.Leads, broker.HighWatermark = true, len(records)
		}
	}
	return broker, err
}

func checkedReports(p *producer.Producer) []producer.Report {
	return slices.DeleteFunc(p.Reports(), func(r producer.Report) bool { return r.Record == earlierBatch })
}

func withoutEarlierBatch(values []string) (records []string, found bool) {
	if len(values) > 0 && values[0] == earlierBatch {
		return values[1:], true
	}
	return values, false
}

// fact is one compared property of a state.
type fact struct{ name, value string }

func facts(s traces.State) []fact {
	c := s.Controller
	list := []fact{
		{"leader", brokerName(c.Leader)},
		{"leader epoch", fmt.Sprint(c.LeaderEpoch)},
		{"ISR", idList(c.ISR)},
		{"ELR", idList(c.ELR)},
		{"last known leader", brokerName(c.LastKnownLeader)},
		{"fenced", idList(c.Fenced)},
		{"new disk unreported", idList(c.Unassigned)},
	}
	if c.Replicas != nil {
		list = append(list, fact{"replicas", idList(c.Replicas)}, fact{"adding", idList(c.Adding)}, fact{"removing", idList(c.Removing)})
	}
	for _, broker := range s.Brokers {
		list = append(list, fact{brokerName(broker.ID), describe(broker)})
	}
	return append(list,
		fact{"acknowledged", recordList(slices.Sorted(slices.Values(s.Acked)))},
		fact{"failed", recordList(slices.Sorted(slices.Values(s.Failed)))})
}

// differences names the facts in which two states of one cluster differ.
func differences(a, b traces.State) []string {
	var names []string
	others := facts(b)
	for _, f := range facts(a) {
		if !slices.Contains(others, f) {
			names = append(names, f.name)
		}
	}
	return names
}

func describe(b traces.Broker) string {
	log := b.Log
	if b.EarlierBatch {
		log = append([]string{earlierBatch}, log...)
	}
	switch {
	case !b.Up:
		return recordList(log) + ", down"
	case b.Leads:
		return recordList(log) + ", committed " + recordList(b.Log[:min(b.HighWatermark, len(b.Log))])
	default:
		return recordList(log)
	}
}

func brokerName(id int) string {
	if id == 0 {
		return "none"
	}
	return cluster.Node(id).String()
}

func idList(ids []int) string {
	if len(ids) == 0 {
		return "none"
	}
	return "b" + markup.Join(ids, ",b")
}

func recordList(records []string) string { return "[" + strings.Join(records, " ") + "]" }
