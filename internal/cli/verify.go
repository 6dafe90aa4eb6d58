package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kafkamc/check"
	"kafkamc/internal/saved"
	"kafkamc/internal/spec"
	"kafkamc/internal/spec/verify"
	"kafkamc/internal/text"
	"kafkamc/internal/text/markup"
)

func verifyCommand() (*cobra.Command, setupFunc) {
	return &cobra.Command{
		Use:   "verify PATH...",
		Short: "run specs and compare with their expected verdicts",
		Long: `
Search each case of each spec, and show where the result differs from what the spec expects. A
PATH is a spec, or a folder with specs below it. This is a whole spec:

  format: 1
  files: [producer.properties, server.properties]
  bounds: {max-faults: 1}
  expect:
    no-lost-ack: holds

Exit codes: 0 as expected, 1 a mismatch, 2 bad input, 3 unknown.`,
		Example: `
mc verify specs/
mc verify specs/ --junit verify.xml
mc verify --update orders.yaml
mc verify specs/ --shard 1/4 --format json > shard-1.json`,
	}, setupVerify
}

type verifyFlags struct {
	search       *searchFlags
	format       *format
	junit, sarif string
	update       bool
}

func setupVerify(flags *pflag.FlagSet) runFunc {
	f := &verifyFlags{search: addSearchFlags(flags).withShard(flags), format: addFormatFlag(flags, formatText, formatJSON)}
	flags.StringVar(&f.junit, "junit", "", "also write a JUnit XML report to `FILE`")
	flags.StringVar(&f.sarif, "sarif", "", "also write a SARIF report to `FILE`, for annotations on the lines to mend")
	flags.BoolVar(&f.update, "update", false, "rewrite the specs to expect what is found and to renew their pins, keeping their comments")
	return withVerbose(flags, "the search's statistics", f.run)
}

func (f *verifyFlags) run(ctx context.Context, con *console, paths []string) (exitCode, error) {
	var specs []*spec.Spec
	var checks []*verify.Check
	err := f.search.bounded(ctx, func(context.Context) (err error) {
		if specs, err = f.load(paths); err == nil {
			checks, err = verify.Plan(specs...)
		}
		return err
	})
	if err != nil {
		return exitBadInput, err
	}
	if err := f.search.runChecks(ctx, con, checks); err != nil {
		return exitBadInput, err
	}
	// A file that cannot be written must not cost the report of a long search.
	var updateErr error
	if f.update {
		checks, updateErr = updateSpecs(con, specs, checks)
	}
	reportErr := cmp.Or(f.blame(ctx, con, checks), writeReport(f.junit, verify.JUnit, checks), writeReport(f.sarif, verify.SARIF, checks))
	d, err := verify.Document(checks)
	if err != nil {
		return exitBadInput, err
	}
	d.Command = "verify"
	if shard := f.search.options.Shard; shard.Count > 0 {
		d.Shard = &shard
	}
	code, err := presentChecks(con, d, checks, *f.format)
	return code, cmp.Or(err, updateErr, reportErr)
}

func (f *verifyFlags) load(paths []string) ([]*spec.Spec, error) {
	switch {
	case len(paths) == 0:
		return nil, errors.New("give the PATH of a spec, or of a folder of specs")
	case f.update && f.search.options.Shard.Count > 0:
		return nil, errors.New("--update needs whole answers, so it cannot be used with --shard")
	case isYAML(f.sarif):
		return nil, fmt.Errorf("--sarif would write JSON over %s; give it a FILE such as verify.sarif", f.sarif)
	case isYAML(f.junit):
		// This catches "mc verify --junit specs/*.yaml", where the first spec would become the report's name.
		return nil, fmt.Errorf("--junit would write XML over %s; give it a FILE such as verify.xml", f.junit)
	}
	specs, err := spec.LoadAll(paths)
	if err != nil {
		return nil, err
	}
	for _, s := range specs {
		if err := s.RequireExpectations(); err != nil && !f.update {
			return nil, err
		}
	}
	return specs, nil
}

// runChecks gives each check its result, and if verbose says on standard error how much work that took.
func (f *searchFlags) runChecks(ctx context.Context, con *console, checks []*verify.Check) error {
	started := time.Now()
	ctx, options, progress := f.start(ctx, con)
	err := verify.Run(ctx, checks, options)
	progress.finish()
	if err == nil {
		con.showWork(verify.Results(checks), time.Since(started))
	}
	return err
}

// updateSpecs goes on past a spec that cannot be updated, and returns the first such error. It drops the checks of the pins that it has renewed.
func updateSpecs(con *console, specs []*spec.Spec, checks []*verify.Check) (_ []*verify.Check, first error) {
	for _, s := range specs {
		changed, err := verify.Update(s, checks)
		if changed {
			fmt.Fprintln(con.stderr, "updated", markup.Plain(s.Path))
			checks = slices.DeleteFunc(checks, func(c *verify.Check) bool { return c.Stale && c.Spec == s.Path })
		}
		first = cmp.Or(first, err)
	}
	return checks, first
}

func isYAML(path string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(path)))
}

// blame does nothing in a shard, since all shards must save the same checks.
func (f *verifyFlags) blame(ctx context.Context, con *console, checks []*verify.Check) error {
	if f.search.options.Shard.Count > 0 || verify.Worst(checks) == verify.Passed {
		return nil
	}
	ctx, options, progress := f.search.start(ctx, con)
	defer progress.finish()
	options.Decided = nil // These searches are of other settings.
	return verify.Blame(ctx, checks, options)
}

func writeReport(path string, render func([]*verify.Check) (string, error), checks []*verify.Check) error {
	if path == "" {
		return nil
	}
	report, err := render(checks)
	if err != nil {
		return err
	}
	return text.Write(path, report)
}

func presentVerify(con *console, d saved.Document, f format) (exitCode, error) {
	checks, err := verify.FromDocument(d)
	if err != nil {
		return exitBadInput, err
	}
	return presentChecks(con, d, checks, f)
}

func presentChecks(con *console, d saved.Document, checks []*verify.Check, f format) (exitCode, error) {
	var warned []check.Result
	for _, c := range verify.Searched(checks) {
		r := c.Result
		r.Name, r.Warnings = c.Place(), c.OtherWarnings()
		warned = append(warned, r)
	}
	con.showWarnings(warned)
	var err error
	switch f {
	case formatText:
		fmt.Fprint(con.stdout, verify.Text(checks, con.palette))
	case formatMarkdown:
		fmt.Fprint(con.stdout, markup.Fenced("text", verify.Text(checks, markup.Palette{})))
	case formatJSON:
		err = d.Write(con.stdout)
	default:
		err = fmt.Errorf("a comparison with specs has no form in %s; pick one result with \"mc trace --result\"", f)
	}
	return exitFor(verify.Worst(checks)), err
}

func exitFor(status verify.Status) exitCode {
	switch status {
	case verify.Failed:
		return exitViolated
	case verify.Unknown:
		return exitUnknown
	case verify.Passed, verify.Shared:
	}
	return exitOK
}
