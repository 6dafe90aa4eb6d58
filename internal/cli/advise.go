package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kafkamc/check"
	"kafkamc/internal/advise"
	"kafkamc/internal/report"
	"kafkamc/internal/saved"
	"kafkamc/model"
)

const formatPatch format = "patch"

func adviseCommand() (*cobra.Command, setupFunc) {
	return &cobra.Command{
		Use:   "advise [FILE...]",
		Short: "the smallest changes of settings that make the properties hold",
		Long: `Tries changes of acks, idempotence, retries, max in flight, the replication factor,
min.insync.replicas, unclean election, fsync, ELR, releases and zones, fewest first. Each option has
been searched in full, and comes with its price and the lines to change. No file is written.
With zone faults it also says what it takes for writes to go on with a zone down.
For each consumer in the files, or each pipeline of a spec, it finds the fewest changes that keep
records from being skipped, and says which of them are in the code. --property at-least-once or
at-most-once asks only about those.
Exits 0 if the settings hold, as they are or with an option, 1 if nothing helps, 3 if cut short.`,
		Example: `mc advise application.yml kafka.yaml
mc advise --acks 1 --faults crash:1,power-loss:1 --property no-lost-ack
mc advise --zones a,a,b --controllers combined --min-isr 2
mc advise producer.properties server.properties --format patch | patch -p0`,
	}, setupAdvise
}

func setupAdvise(flags *pflag.FlagSet) runFunc {
	source := addSettingsFlags(flags)
	bounds, search := addBoundsFlags(flags, source), addSearchFlags(flags)
	var maxRF *int
	intFlag(flags, &maxRF, "max-rf", fmt.Sprintf("suggest a replication factor of at most `N`; "+
		"each step up makes the search far longer (default %d)", advise.DefaultMaxRF))
	chosen := addFormatFlag(flags, formatText, formatJSON, formatPatch)
	return func(ctx context.Context, con *console, paths []string) (exitCode, error) {
		ofPipelines, err := bounds.takePipelineProperties()
		if err != nil {
			return exitBadInput, err
		}
		// Naming the properties of one kind leaves the other out.
		job := adviceJob{source: source, bounds: bounds, properties: ofPipelines, producers: bounds.properties != nil || ofPipelines == nil, pipelines: bounds.properties == nil || ofPipelines != nil}
		adviser, err := newAdviser(con, bounds, maxRF)
		if err == nil {
			err = search.bounded(ctx, func(ctx context.Context) error { return job.read(ctx, con, paths, adviser.Bounds) })
		}
		if err != nil {
			return exitBadInput, err
		}
		ctx, options, progress := search.start(ctx, con)
		options.Decided = nil // The verdicts of candidates are not the user's.
		adviser.Checker, adviser.Trying = &check.Checker{Options: options}, progress.try
		found, err := job.run(ctx, adviser)
		progress.finish()
		if err != nil {
			return exitBadInput, err
		}
		codes := map[check.Verdict]exitCode{check.Holds: exitOK, check.Violated: exitViolated, check.Unknown: exitUnknown}
		return codes[found.Verdict()], printAdvice(con, found, *chosen)
	}
}

func newAdviser(con *console, bounds *boundsFlags, maxRF *int) (*advise.Adviser, error) {
	question, err := bounds.question()
	if len(question.Properties) == 0 {
		question.Properties = question.Bounds.DefaultProperties()
		for _, warning := range question.Bounds.LeftOut() {
			con.warn(warning)
		}
	}
	adviser := &advise.Adviser{Bounds: question.Bounds, Properties: question.Properties, MaxRF: advise.DefaultMaxRF}
	if maxRF != nil {
		adviser.MaxRF = *maxRF
	}
	if err == nil && (adviser.MaxRF < 1 || adviser.MaxRF > model.MaxRF) {
		err = fmt.Errorf("--max-rf must be 1 to %d, not %d", model.MaxRF, adviser.MaxRF)
	}
	return adviser, err
}

func printAdvice(con *console, found advise.Report, chosen format) error {
	results := make([]check.Result, len(found.Groups))
	for i, group := range found.Groups {
		results[i].Resolved = group.Resolved
	}
	for _, a := range found.Pipelines {
		r := a.Now.Result()
		for _, u := range r.Unread {
			r.Warn(u.String())
		}
		results = append(results, r)
	}
	con.showWarnings(results)
	switch chosen {
	case formatJSON:
		return printJSON(con, struct {
			Format int `json:"format"`
			advise.Report
		}{saved.Format, found})
	case formatPatch:
		remedy, err := found.FirstOptions()
		fmt.Fprint(con.stdout, remedy.Patch)
		for _, step := range remedy.Steps {
			con.warn("not in the patch: " + strings.TrimSpace(step.Text+" "+step.Command))
		}
		for _, group := range found.Groups {
			switch {
			case group.Verdict() == check.Holds:
			case len(group.Options) > 0:
				con.warn("the patch may not be enough for " + group.Name + "; leave out --format to see what that depends on")
			default:
				con.warn("no advice was found for " + group.Name)
			}
		}
		return err
	default:
		fmt.Fprint(con.stdout, report.Advice(found, con.palette))
		return nil
	}
}
