package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kafkamc/check"
	"kafkamc/internal/saved"
	"kafkamc/invariants"
)

func traceCommand() (*cobra.Command, setupFunc) {
	return &cobra.Command{
		Use:   "trace FILE",
		Short: "validate a saved JSON result and show it in another format",
		Long: `
Read a result saved with --format json, re-run each of its traces on the model, and print it as the
command that made it would. "-" is standard input. No verdict is searched for again, but
--format html searches for the page's remedies and further runs.

Exit codes: those of the command that made the file, or 2 if it is damaged or a trace is not true.`,
		Example: `
mc trace loss.json
mc trace loss.json --property no-lost-ack --format mermaid > loss.mmd
mc trace matrix.json --result 7`,
	}, setupTrace
}

func setupTrace(flags *pflag.FlagSet) runFunc {
	var (
		number     *int
		properties []string
	)
	format, search := addFormatFlag(flags, allFormats...), addPageFlags(flags)
	intFlag(flags, &number, "result", "show only result or matrix row `N`, counted from 1, in full")
	listFlag(flags, &properties, "property", "show only the properties `NAME,...`")
	return withVerbose(flags, everything, func(ctx context.Context, con *console, paths []string) (exitCode, error) {
		d, err := loadSelected(con, paths, number, properties)
		if err != nil {
			return exitBadInput, err
		}
		return search.presentSaved(ctx, con, d, *format)
	})
}

// loadSelected reads the one saved document of paths, and keeps the part that was asked for.
func loadSelected(con *console, paths []string, number *int, properties []string) (saved.Document, error) {
	if len(paths) != 1 {
		return saved.Document{}, errors.New("give one FILE, a result saved with --format json")
	}
	d, err := loadValidated(con, paths[0])
	if err != nil {
		return d, err
	}
	if d, err = selectResults(d, number, properties); err != nil {
		return d, fmt.Errorf("%s: %w", saved.SourceName(paths[0]), err)
	}
	return d, nil
}

// loadValidated reads a saved document, and re-runs its traces on the model.
func loadValidated(con *console, path string) (saved.Document, error) {
	d, err := saved.Load(path, con.stdin)
	if err != nil {
		return d, err
	}
	if d.Command != "" && !slices.Contains(commandNames(), d.Command) {
		return d, fmt.Errorf("%s: made by %q, which is no command of this mc", saved.SourceName(path), d.Command)
	}
	for i, r := range d.Results {
		if r.Setup != nil {
			continue // Its traces were re-run as it was read.
		}
		warnings, err := saved.Validate(r)
		if err != nil {
			return d, fmt.Errorf("%s: %s: %w", saved.SourceName(path), r.Name, err)
		}
		d.Results[i].Warn(warnings...)
		explain(r)
	}
	return d, nil
}

// explain derives each cause from the steps again. A file may have no cause, and validation does not check its wording.
func explain(r check.Result) {
	for property, outcome := range r.Properties {
		if outcome.Trace != nil {
			outcome.Trace.Explain(r.ConfigOf(outcome.Trace), property)
		}
	}
	if stuck := r.Availability.Stuck; stuck != nil {
		stuck.ExplainStuck(r.ConfigOf(stuck))
	}
}

// selectResults keeps one result, or some properties, or all if neither is named.
func selectResults(d saved.Document, number *int, names []string) (saved.Document, error) {
	if number != nil {
		if *number < 1 || *number > len(d.Results) {
			return d, fmt.Errorf("--result must be 1 to %d, not %d", len(d.Results), *number)
		}
		// A selection is no longer the output of the command that made the file.
		d = saved.Document{Shard: d.Shard, Results: d.Results[*number-1 : *number]}
	}
	if names == nil {
		return d, nil
	}
	properties, err := parseProperties(names)
	if err != nil {
		return d, err
	}
	if d.Expectations != nil {
		d.Command, d.Expectations = "", nil
	}
	d.Pipelines = nil
	for i, r := range d.Results {
		kept := map[invariants.Property]check.Outcome{}
		for _, property := range properties {
			outcome, ok := r.Properties[property]
			if !ok {
				return d, fmt.Errorf("%s was not checked for %s", property, r.Name)
			}
			kept[property] = outcome
		}
		d.Results[i].Properties = kept
	}
	return d, nil
}
