package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kafkamc/internal/settings"
	"kafkamc/internal/sources"
)

func checkCommand() (*cobra.Command, setupFunc) {
	return &cobra.Command{
		Use:   "check [FILE...]",
		Short: "verdicts, minimal fault sets and traces for your settings",
		Long: `
Search every run within the bounds. For each property, print whether it holds, or else every
minimal set of faults that breaks it, and the shortest trace with its cause.

Each FILE holds Kafka settings: properties, Spring Boot, docker-compose, Strimzi, Terraform, or the
output of Kafka's own tools, and more. It may be a folder or a glob, and "-" is standard input. Each
topic and producer gets a result. Input that may matter and was not read makes "holds" unknown,
and so does a release or a client that the files leave open, if the answer depends on it.

Exit codes: 0 everything holds, 1 a violation or no write succeeds, 2 bad input, 3 unknown.`,
		Example: `
mc check --acks 1 --rf 3 --faults crash:1
mc check producer.properties server.properties
mc check --min-isr 2 --kafka 3.9 --faults partition:1,power-loss:1
mc check --acks 1 --faults crash:1 --format json > loss.json`,
	}, setupCheck
}

func setupCheck(flags *pflag.FlagSet) runFunc {
	source := addSettingsFlags(flags)
	bounds := addBoundsFlags(flags, source)
	search := addSearchFlags(flags).withShard(flags)
	format := addFormatFlag(flags, allFormats...)
	flags.BoolVar(&search.options.Coverage, "coverage", false, "count how often each action and error fired")
	return withVerbose(flags, everything, func(ctx context.Context, con *console, paths []string) (exitCode, error) {
		if search.options.Coverage && search.options.Shard.Count > 0 {
			return exitBadInput, errors.New("--coverage counts over a whole search, so it cannot be used with --shard")
		}
		var configurations []settings.Resolved
		var reading *sources.Reading
		err := search.bounded(ctx, func(ctx context.Context) (err error) {
			reading, configurations, err = source.read(ctx, con, paths)
			return err
		})
		if err != nil {
			return exitBadInput, err
		}
		questions, err := bounds.questions(configurations)
		if err != nil {
			return exitBadInput, err
		}
		d, err := search.run(ctx, con, questions)
		if err != nil {
			return exitBadInput, err
		}
		d.Command, d.Arguments = "check", slices.Concat(source.arguments(), bounds.arguments(), operands(paths))
		if reading.HasPipelines() {
			d.NotCovered = reading.PipelineCommand(append(source.sourceArguments(), operands(paths)...))
		}
		return search.presentResults(ctx, con, d, *format)
	})
}

// operands puts "--" before the paths if one of them could be taken for a flag.
func operands(paths []string) []string {
	if slices.ContainsFunc(paths, func(path string) bool { return path != "-" && strings.HasPrefix(path, "-") }) {
		return append([]string{"--"}, paths...)
	}
	return paths
}
