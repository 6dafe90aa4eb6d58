package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kafkamc/check"
	"kafkamc/internal/replay"
	"kafkamc/internal/replay/pipelines"
	"kafkamc/internal/saved"
	"kafkamc/internal/text/markup"
	"kafkamc/traces"
	"kafkamc/traces/view"
)

func replayCommand() (*cobra.Command, setupFunc) {
	return &cobra.Command{
		Use:   "replay FILE",
		Short: "run a saved trace on real Kafka brokers",
		Long: `
Start Apache Kafka on this machine, take it through a trace saved with --format json, and compare
it with the model after every step. Then heal the cluster and show what a consumer reads. After a
run in which events stop writes, try to write instead. Of several traces in FILE, the first is
taken. "-" is standard input. The trace of a pipeline runs with real consumers, and ends with what
a reader of the output gets.

It needs a JDK. Kafka comes from --kafka-home or KAFKA_HOME, or else once from Maven. The producer
is the client that the trace names. Any but Java's is installed once, with Python, Node or Go.

Exit codes: 0 reproduced or, for a harmless run from "mc explore", followed; 1 diverged; 2 bad input
or Kafka cannot be run; 3 not replayable or interrupted.`,
		Example: `
mc check --acks 1 --rf 3 --faults crash:1 --format json > loss.json; mc replay loss.json
mc replay loss.json --property no-duplicate --kafka-home /opt/kafka --keep`,
	}, setupReplay
}

func setupReplay(flags *pflag.FlagSet) runFunc {
	var (
		number     *int
		properties []string
	)
	intFlag(flags, &number, "result", "take the trace from result or matrix row `N`, counted from 1")
	listFlag(flags, &properties, "property", "take the trace of the property `NAME`")
	home := flags.String("kafka-home", "", "use the unpacked Kafka distribution in `DIR` (default: KAFKA_HOME)")
	stuck := flags.Bool("stuck", false, "take the run after which writes stop, and confirm that none is acknowledged")
	keep := flags.Bool("keep", false, "leave the folder with every node's data and log")
	return func(ctx context.Context, con *console, paths []string) (exitCode, error) {
		if *stuck && properties != nil {
			return exitBadInput, errors.New("--stuck and --property each choose a trace; give one")
		}
		d, err := loadSelected(con, paths, number, properties)
		if err != nil {
			return exitBadInput, err
		}
		var found []replayable
		for _, r := range d.Results {
			found = append(found, replayables(r)...)
		}
		found = slices.DeleteFunc(found, func(c replayable) bool { return *stuck && !c.stuck || properties != nil && c.stuck })
		if len(found) == 0 && *stuck {
			return exitBadInput, fmt.Errorf("%s: there is no stuck run; only events that stop writes have one", saved.SourceName(paths[0]))
		}
		if len(found) == 0 {
			return exitBadInput, fmt.Errorf("%s: there is no trace to replay; only a violated property has one, or events that stop writes",
				saved.SourceName(paths[0]))
		}
		if len(found) > 1 {
			con.warn(fmt.Sprintf("taking the first of %d traces; --result, --property and --stuck choose another", len(found)))
		}
		return runReplay(ctx, con, found[0], cmp.Or(*home, os.Getenv("KAFKA_HOME")), *keep)
	}
}

// A replayable is a trace of either protocol.
type replayable struct {
	heading string
	shown   *view.Trace
	stuck   bool
	run     func(context.Context, replay.Options) (replayed, error)
}

// replayed is how a replay has ended. step is the one at which Kafka has diverged, or 0.
type replayed struct {
	fmt.Stringer
	verdict replay.Verdict
	step    int
}

func replayables(r check.Result) (all []replayable) {
	for _, c := range replay.Counterexamples(r) {
		all = append(all, replayable{replayHeading(c), c.Trace.View(""), c.Stuck(), func(ctx context.Context, options replay.Options) (replayed, error) {
			outcome, err := replay.Run(ctx, c, options)
			return replayed{outcome, outcome.Verdict, cmp.Or(outcome.Divergence, &replay.Divergence{}).Step}, err
		}})
	}
	for _, c := range pipelines.Counterexamples(r) {
		all = append(all, replayable{c.View().Headline, c.View(), false, func(ctx context.Context, options replay.Options) (replayed, error) {
			outcome, err := pipelines.Run(ctx, c, options)
			return replayed{outcome, outcome.Verdict, outcome.Step}, err
		}})
	}
	return all
}

func replayHeading(c replay.Counterexample) string {
	switch {
	case c.Stuck():
		return "writes stop after the events"
	case c.Trace.Harmless:
		return c.Trace.Headline("run")
	}
	return fmt.Sprintf("%s: broken %s", c.Property, traces.By(c.Trace.Faults, c.Trace.Events > 0))
}

func runReplay(ctx context.Context, con *console, c replayable, home string, keep bool) (exitCode, error) {
	signal.Ignore(syscall.SIGPIPE) // "| head" must not end mc before it has stopped the cluster
	dir, err := os.MkdirTemp("", "mc-replay-")
	if err != nil {
		return exitBadInput, fmt.Errorf("cannot make a folder for the cluster: %w", err)
	}
	defer tidyReplay(con, dir, keep)
	outcome, err := c.run(ctx, replay.Options{
		KafkaHome: home,
		Dir:       dir,
		Notify:    func(message string) { fmt.Fprintln(con.stderr, con.errPalette.Faint(markup.Plain(message))) },
		Stepped: func(number int, _ string) {
			if number == 1 {
				fmt.Fprintln(con.stdout, c.heading)
			}
			fmt.Fprint(con.stdout, replayedStep(c.shown, number))
		},
	})
	if err != nil {
		return exitBadInput, err
	}
	if outcome.step > 0 {
		fmt.Fprint(con.stdout, replayedStep(c.shown, outcome.step))
	}
	fmt.Fprint(con.stdout, outcome)
	switch outcome.verdict {
	case replay.Reproduced:
		fmt.Fprint(con.stdout, markup.Hang("Cause: ", markup.Plain(c.shown.Cause)))
		return exitOK, nil
	case replay.Followed:
		return exitOK, nil
	case replay.NotReplayable:
		return exitUnknown, nil
	default:
		return exitViolated, nil
	}
}

func replayedStep(t *view.Trace, number int) string {
	line := t.Lines(view.Style{Explain: true})[number-1]
	return markup.Hang(fmt.Sprintf("%3d %-2s", number, line.Marks()+" "), markup.Plain(line.Text))
}

func tidyReplay(con *console, dir string, keep bool) {
	if keep {
		fmt.Fprintln(con.stderr, "the nodes' data and logs are in", dir)
	} else if err := os.RemoveAll(dir); err != nil {
		con.warn(err.Error())
	}
}
