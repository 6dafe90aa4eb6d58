package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kafkamc/check"
	"kafkamc/fault"
	"kafkamc/invariants"
	"kafkamc/pipeline"
	"kafkamc/pipeline/model"
)

func pipelineCommand() (*cobra.Command, setupFunc) {
	return &cobra.Command{
		Use:   "pipeline [FILE...]",
		Short: "whether a consumer skips records or handles them twice",
		Long: `
Check one hop: a consumer group reads a topic, handles each record, and commits, with or without
transactions. For each property, print whether it holds, or else every minimal set of faults that
breaks it, and the shortest trace with its cause.

Each FILE is read as "mc check" reads it, and each consumer in them gets a result. The brokers'
faults that make one of its logs lose records count too. What only the code can say is left open,
until a flag says it. A FILE may instead be a spec, whose pipelines each get one verdict.

With --matrix, print one table of clients and ways to commit. --client, --commit and --kafka then
take lists. To choose each step yourself, give the same flags to "mc explore --pipeline".

Exit codes: 0 everything holds or the table is complete, 1 a violation, 2 bad input, 3 unknown.`,
		Example: `
mc pipeline --client librdkafka --new-group=false --faults app-crash:1
mc pipeline services/payments deploy/prod --async=false --on-error retry
mc pipeline orders.yaml --format html > orders.html
mc pipeline --commit transaction --offset-reset earliest --kafka 3.9
mc pipeline --matrix --new-group=false`,
	}, setupPipeline
}

func setupPipeline(flags *pflag.FlagSet) runFunc {
	source := addPipelineFlags(flags)
	matrix := flags.Bool("matrix", false, "compare clients and ways to commit in one table")
	files, bounds := addPipelineFileFlags(flags), &boundsFlags{}
	section(flags, "Bounds and properties", bounds.declareForPipeline)
	search := addSearchFlags(flags).withShard(flags)
	format := addFormatFlag(flags, allFormats...)
	return withVerbose(flags, everything, func(ctx context.Context, con *console, args []string) (exitCode, error) {
		request, err := source.request(bounds, *matrix)
		switch fromFiles := len(args) > 0; {
		case err != nil:
			return exitBadInput, err
		case fromFiles && (*matrix || search.options.Shard.Count > 0):
			return exitBadInput, errors.New("--matrix and --shard are for a pipeline that flags alone describe")
		case fromFiles:
			d, err := files.answer(ctx, con, search, args, request)
			if err != nil {
				return exitBadInput, err
			}
			d.Command, d.Arguments = "pipeline", slices.Concat(source.arguments(), files.arguments(), bounds.arguments(), operands(args))
			return search.presentResults(ctx, con, d, *format)
		case files.arguments() != nil:
			return exitBadInput, fmt.Errorf("%s needs a FILE with the consumer", strings.SplitN(files.arguments()[0], "=", 2)[0])
		}
		questions, err := pipelineQuestions(request, *matrix)
		if err != nil {
			return exitBadInput, err
		}
		for i := range questions {
			questions[i].NoTraces = *matrix && tableOnly(con, *format)
		}
		d, err := search.run(ctx, con, questions)
		if err != nil {
			return exitBadInput, err
		}
		if d.Command, d.Arguments = "pipeline", append(source.arguments(), bounds.arguments()...); *matrix {
			d.Arguments = append(d.Arguments, "--matrix")
			return search.presentMatrix(ctx, con, d, *format)
		}
		return search.presentResults(ctx, con, d, *format)
	})
}

func pipelineQuestions(request check.Request, matrix bool) ([]check.Question, error) {
	if matrix {
		return pipeline.Matrix(request)
	}
	q, err := pipeline.Protocol.Question(request)
	return []check.Question{q}, err
}

// pipelineFlags has every value that was given for each setting.
type pipelineFlags map[string][]string

// addPipelineFlags declares a flag for each setting that the command does not have yet.
func addPipelineFlags(all *pflag.FlagSet) pipelineFlags {
	f := pipelineFlags{}
	for _, key := range pipeline.Keys {
		if all.Lookup(key.Name) != nil {
			continue
		}
		section(all, map[bool]string{false: "The pipeline", true: "Its transactions"}[key.Transactional], func(flags *pflag.FlagSet) {
			if !key.IsSwitch() {
				flags.Func(key.Name, key.Usage, func(text string) error {
					f[key.Name] = append(f[key.Name], text)
					return nil
				})
				return
			}
			flags.BoolFunc(key.Name, key.Usage, func(text string) error {
				on, err := strconv.ParseBool(text)
				f[key.Name] = append(f[key.Name], strconv.FormatBool(on))
				return err
			})
		})
	}
	return f
}

// request joins the values of a repeated flag in a matrix, where it may be a list. Otherwise the last one wins.
func (f pipelineFlags) request(bounds *boundsFlags, matrix bool) (check.Request, error) {
	request := check.Request{Settings: map[string]string{}, Limits: bounds.limits}
	for key, values := range f {
		if request.Settings[key] = values[len(values)-1]; matrix && pipeline.TakesList(key) {
			request.Settings[key] = strings.Join(values, ",")
		}
	}
	properties, err := parseProperties(bounds.properties)
	if len(properties) > 0 {
		request.Properties = properties
	}
	return request, err
}

// arguments returns these flags as a command line.
func (f pipelineFlags) arguments() (args []string) {
	for _, key := range slices.Sorted(maps.Keys(f)) {
		for _, value := range f[key] {
			args = append(args, "--"+key+"="+value)
		}
	}
	return args
}

func (f *boundsFlags) declareForPipeline(flags *pflag.FlagSet) {
	p := pipeline.Protocol
	intFlag(flags, &f.limits.Records, "records", fmt.Sprintf("the input has `N` records, 1 to %d (default 2)", model.MaxRecords))
	flags.Func("max-faults", fmt.Sprintf("at most `N` faults in a run, 0 to %d (default 2; with caps in --faults their sum, "+
		"and one more if some kind has no cap)", fault.Max), f.setMaxFaults)
	listFlag(flags, &f.limits.Faults, "faults", "the faults to try, as `KIND[:MAX],...`: "+
		choices(p.Faults.List(), func(kind fault.Kind) bool { return !p.RareFaults.Has(kind) }))
	listFlag(flags, &f.properties, "property", "the properties to check, as `NAME,...`: "+
		choices(slices.Clone(p.Properties), func(p invariants.Property) bool { return p == pipeline.AtLeastOnce || p == pipeline.AtMostOnce })+
		"; with transactions the default is all")
}
