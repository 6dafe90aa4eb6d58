// Package pipelines runs a pipeline's trace on real Apache Kafka, with a real consumer and producer for each
// instance. It compares Kafka with the model after each step, and reports what a reader of the output sees.
package pipelines

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"kafkamc/check"
	"kafkamc/internal/replay"
	"kafkamc/internal/replay/consumer"
	"kafkamc/internal/replay/install"
	"kafkamc/internal/settings/clients"
	"kafkamc/internal/settings/release"
	"kafkamc/pipeline"
	"kafkamc/pipeline/model"
	"kafkamc/pipeline/trace"
)

// Counterexample is a trace that the model has validated, with its settings.
type Counterexample struct {
	Setup pipeline.Setup
	*trace.Trace
}

// Counterexamples lists the traces of a pipeline's result.
func Counterexamples(r check.Result) (found []Counterexample) {
	setup, _ := r.Setup.(pipeline.Setup)
	add := func(of check.SetupTrace) {
		if t, ok := of.(*trace.Trace); ok {
			found = append(found, Counterexample{setup, t})
		}
	}
	for _, p := range pipeline.Protocol.Properties {
		add(r.Properties[p].SetupTrace)
	}
	add(r.SetupRun)
	return found
}

// Outcome is a verdict with the evidence for it.
type Outcome struct {
	Verdict replay.Verdict
	// Reason is one sentence: what went wrong on Kafka, how Kafka differed, or what cannot be forced.
	Reason string
	// Step is the one at which Kafka has diverged, or 0.
	Step   int
	Kafka  release.Version
	Client clients.Client
	// Evidence has a line for each thing that was read from Kafka in the end.
	Evidence []string
}

// String gives the evidence, and then the verdict on a line of its own.
func (o Outcome) String() string {
	verdict := string(o.Verdict)
	if o.Step > 0 {
		verdict += fmt.Sprintf(" at step %d", o.Step)
	}
	if !o.Kafka.IsZero() {
		verdict += " on Kafka " + o.Kafka.String()
	}
	if o.Client.Library != clients.Java {
		verdict += fmt.Sprintf(" with %s %s", o.Client.Library, o.Client.Version)
	}
	return strings.Join(append(slices.Clip(o.Evidence), verdict+": "+o.Reason+"\n"), "\n")
}

// obstacles are what replay cannot force, by the steps that need it.
var obstacles = []struct {
	reason string
	has    func(c Counterexample, step model.Step, before *model.State) bool
}{
	{"replay cannot cut the input", func(_ Counterexample, step model.Step, _ *model.State) bool {
		return step.Action == model.LoseTail && step.Log == model.InputLog
	}},
	{"the only broker skips a marker that is due while it restarts", func(_ Counterexample, step model.Step, before *model.State) bool {
		all := map[bool][]model.Transaction{false: before.Transactions[:], true: before.Safe.Transactions[:]}[step.Log == model.StateLog]
		return step.Action == model.LoseTail && slices.ContainsFunc(all, func(t model.Transaction) bool { return t.Preparing() })
	}},
	{"a request in the network does not outlive the broker", func(_ Counterexample, step model.Step, before *model.State) bool {
		return step.Action == model.LoseTail && before.Held[0].Action != 0
	}},
	{"replay cannot make a write fail outside a transaction", func(_ Counterexample, step model.Step, _ *model.State) bool {
		return step.Action == model.Expire && step.Request.Action == 0
	}},
	{"the driver of this client cannot rejoin while it handles a record", func(c Counterexample, step model.Step, before *model.State) bool {
		background := c.Setup.Client.Library == clients.KafkaGo && !c.Run.Config.OneAtATime
		return (step.Action == model.Join || step.Action == model.FetchOffsets) && before.Apps[step.Instance].Phase != model.Polling && !background
	}},
	{"replay cannot make a consumer fetch a record before its commit fails, and return it afterwards", func(_ Counterexample, s model.Step, before *model.State) bool {
		return s.Action == model.Poll && before.Apps[s.Instance].Consumer.Refused
	}},
}

// Obstacle says why a trace cannot be replayed. It is empty if it can.
func Obstacle(c Counterexample) string {
	config, client := &c.Run.Config, c.Setup.Client
	switch {
	case c.Setup.Kafka.Before(release.V(3, 3, 0)):
		return "replay runs Kafka 3.3 or later"
	case !consumer.HasDriver(client.Library) || client.Name != client.Library.String():
		return "replay has the consumers of java, librdkafka and kafka-go"
	case client.Library == clients.Java && config.AfterFailedSend == model.Stop:
		return "replay runs the Java client that comes with the brokers"
	case config.AutoCommit:
		return "replay cannot steer automatic commits beside the application's own"
	case config.Protocol != model.Eager:
		return "replay can steer only an eager rebalance"
	case client.Library == clients.Librdkafka && config.Transactional() && !config.GroupMetadata:
		return "librdkafka always sends group metadata"
	}
	for i, step := range c.Run.Steps {
		for _, o := range obstacles {
			if o.has(c, step, &c.Run.States[i]) {
				return fmt.Sprintf("%s (step %d)", o.reason, i+1)
			}
		}
	}
	return ""
}

// overallTimeout ends a replay that hangs where no shorter limit applies.
const overallTimeout = 10 * time.Minute

// Run replays a counterexample. An error means that Kafka could not be run, or that ctx ended. No process outlives the call.
func Run(ctx context.Context, c Counterexample, options replay.Options) (Outcome, error) {
	return run(ctx, c, nil, options)
}

// Control takes the steps of a counterexample under other settings, as far as those have them, and then lets
// the pipeline come to rest. A delayed request arrives even if the model expects nothing of it.
func Control(ctx context.Context, c Counterexample, other pipeline.Setup, options replay.Options) (Outcome, error) {
	config := other.Model(c.Run.Config.Records)
	carried := trace.Start(config, model.Origin{NewGroup: c.NewGroup, Empty: c.Run.States[0].Input.Arrived == 0})
	heldAt, futile := map[int]int{}, map[int][]int{}
	for i, step := range c.Run.Steps {
		next := carried.Successors()
		if like := slices.IndexFunc(next, func(r trace.Run) bool { return r.Steps[len(carried.Steps)].Intent() == step.Intent() }); like >= 0 {
			carried = next[like]
			heldAt[i+1] = len(carried.Steps)
		} else if step.Late && heldAt[c.Run.HeldAt(i+1)] > 0 {
			futile[len(carried.Steps)] = append(futile[len(carried.Steps)], heldAt[c.Run.HeldAt(i+1)])
		}
	}
	carried = carried.ToRest()
	t, err := carried.Violation(c.Property)
	if err != nil {
		t = carried.Harmless()
	}
	outcome, err := run(ctx, Counterexample{other, t}, futile, options)
	if outcome.Verdict == replay.Followed {
		outcome.Verdict = replay.Survived
	}
	return outcome, err
}

// run also delivers, after some steps, the requests that earlier ones have left in the network.
func run(ctx context.Context, c Counterexample, futile map[int][]int, options replay.Options) (Outcome, error) {
	if reason := Obstacle(c); reason != "" {
		return Outcome{Verdict: replay.NotReplayable, Reason: reason}, nil
	}
	options = options.WithDefaults()
	kafka, err := install.Find(ctx, c.Setup.Kafka, install.Options{Home: options.KafkaHome, Notify: options.Notify})
	if err != nil {
		return Outcome{}, err
	} else if !c.Setup.RunsOn(kafka.Version) {
		return Outcome{}, fmt.Errorf("%s holds Kafka %s, but the trace is for %s, which behaves differently; check again with --kafka %[2]s",
			options.KafkaHome, kafka.Version, c.Setup.Kafka)
	}
	running, stop := context.WithTimeout(ctx, overallTimeout)
	defer stop()
	d := &driver{Counterexample: c, options: options, kafka: kafka, futile: futile}
	defer d.close()
	outcome, err := d.run(running)
	if mismatch, diverged := errors.AsType[mismatchError](err); diverged {
		outcome.Verdict, outcome.Reason, err = replay.Diverged, string(mismatch), nil
	}
	outcome.Kafka, outcome.Client = kafka.Version, d.library.Client
	// Ctrl-C also reaches the JVMs, so it explains whatever else has just gone wrong.
	return outcome, cmp.Or(ctx.Err(), err)
}
