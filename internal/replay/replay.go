// Package replay runs a counterexample on real Apache Kafka, step by step. It reports whether Kafka does what
// the model said, and what a consumer reads in the end.
//
// Every connection goes through a proxy, called a link, that holds requests until a step lets them pass.
package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"kafkamc/check"
	"kafkamc/internal/replay/install"
	"kafkamc/internal/settings"
	"kafkamc/internal/settings/clients"
	"kafkamc/internal/settings/release"
	"kafkamc/invariants"
	"kafkamc/traces"
)

// Counterexample is a trace that the model has validated, with what it was found for.
type Counterexample struct {
	Settings settings.Settings
	// Property is not read if the trace is Stuck or Harmless.
	Property invariants.Property
	Trace    traces.Trace
}

// Stuck reports whether the trace is one after which no write is acknowledged.
func (c Counterexample) Stuck() bool { return c.Trace.AwayFrom > 0 }

// Subject is what the trace is about.
func (c Counterexample) Subject() string {
	if c.Stuck() {
		return "writes"
	}
	return c.Property.String()
}

// Counterexamples lists the traces of a result: those of its properties, and then the stuck or the chosen one.
func Counterexamples(r check.Result) []Counterexample {
	var found []Counterexample
	for _, property := range invariants.All() {
		if trace := r.Properties[property].Trace; trace != nil {
			c := Counterexample{Settings: r.Settings, Property: property, Trace: *trace}
			if r.ConfigOf(trace).Producer.Fresh {
				c.Settings.FreshProducer = settings.Fresh
			}
			found = append(found, c)
		}
	}
	for _, trace := range []*traces.Trace{r.Availability.Stuck, r.Run} {
		if trace != nil {
			found = append(found, Counterexample{Settings: r.Settings, Trace: *trace})
		}
	}
	return found
}

// Options say where to run.
type Options struct {
	// KafkaHome is an unpacked Kafka distribution. Without one, Maven gets the trace's release.
	KafkaHome string
	// Dir is an empty folder for the nodes' data and logs.
	Dir string
	// Notify is called before anything slow. Stepped is called after each step that Kafka has taken, counted
	// from 1. Either may be nil.
	Notify  func(message string)
	Stepped func(number int, text string)
}

// WithDefaults has no nil function.
func (o Options) WithDefaults() Options {
	if o.Notify == nil {
		o.Notify = func(string) {}
	}
	if o.Stepped == nil {
		o.Stepped = func(int, string) {}
	}
	return o
}

// Verdict is how a replay ended.
type Verdict string

// The verdicts.
const (
	Reproduced    Verdict = "reproduced"
	Diverged      Verdict = "diverged"
	NotReplayable Verdict = "not replayable"
	// Survived is only for a Control run: the faults violated nothing.
	Survived Verdict = "survived"
	// Followed is for a run without a violation: Kafka took every step as the model did.
	Followed Verdict = "followed"
)

// Outcome is a verdict with the evidence for it.
type Outcome struct {
	Verdict Verdict
	// Reason is one sentence: what went wrong on Kafka, how Kafka differed, or what cannot be forced.
	Reason string
	// Kafka is the release that ran.
	Kafka release.Version
	// Client is the library that ran, with its release.
	Client clients.Client
	// Divergence is set if a step did not go as in the model, and Evidence if all did.
	Divergence *Divergence
	Evidence   *Evidence
	// Notes list the places where a proxy did more than hold a request or cut a connection.
	Notes []string
}

// Divergence is the first step after which Kafka and the model differ.
type Divergence struct {
	// Step counts from 1. It is 0 for the initial state.
	Step         int
	Model, Kafka traces.State
}

// overallTimeout ends a replay that hangs where no shorter limit applies.
const overallTimeout = 20 * time.Minute

// Run replays a counterexample. An error means that Kafka could not be run, or that ctx ended.
// No process outlives the call.
func Run(ctx context.Context, c Counterexample, options Options) (Outcome, error) {
	if c.Trace.Harmless {
		return Follow(ctx, c.Settings, c.Trace, options)
	}
	return replay(ctx, c, options, strict)
}

// Follow takes Kafka through any run of the model, and compares the two after each step.
func Follow(ctx context.Context, s settings.Settings, run traces.Trace, options Options) (Outcome, error) {
	return replay(ctx, Counterexample{Settings: s, Trace: run}, options, stepsOnly)
}

// Control is the control experiment for a counterexample. It runs the same steps under other settings, and
// checks only what the clients saw. It skips a step that Kafka does not take under those settings, such as an
// early acknowledgement.
func Control(ctx context.Context, c Counterexample, other settings.Settings, options Options) (Outcome, error) {
	if other.RF != c.Settings.RF {
		return Outcome{}, fmt.Errorf("a control needs the trace's %d replicas, not %d", c.Settings.RF, other.RF)
	}
	c.Settings = other
	return replay(ctx, c, options, lenient)
}

func replay(ctx context.Context, c Counterexample, options Options, mode mode) (Outcome, error) {
	if reason := Obstacle(c); reason != "" {
		return Outcome{Verdict: NotReplayable, Reason: reason}, nil
	}
	options = options.WithDefaults()
	kafka, err := findKafka(ctx, c.Settings.Kafka, options)
	if err != nil {
		return Outcome{}, err
	}
	running, stop := context.WithTimeout(ctx, overallTimeout)
	defer stop()
	d := newDriver(c, kafka, options, mode)
	defer d.close()
	outcome, err := d.run(running)
	if errors.Is(running.Err(), context.DeadlineExceeded) {
		err = fmt.Errorf("the replay did not end within %s", overallTimeout)
	}
	outcome.Kafka, outcome.Client, outcome.Notes = kafka.Version, d.library.Client, d.notes
	// Ctrl-C also reaches the JVMs, so it explains whatever else has just gone wrong.
	return outcome, cmp.Or(ctx.Err(), err)
}

// findKafka accepts a distribution of any release that the model treats like the one wanted.
func findKafka(ctx context.Context, wanted release.Version, options Options) (install.Kafka, error) {
	kafka, err := install.Find(ctx, wanted, install.Options{Home: options.KafkaHome, Notify: options.Notify})
	if err == nil && release.Of(kafka.Version, false) != release.Of(wanted, false) {
		err = fmt.Errorf("%s holds Kafka %s, but the trace is for %s, which behaves differently; check again with --kafka %[2]s",
			options.KafkaHome, kafka.Version, wanted)
	}
	return kafka, err
}
