package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"kafkamc/check"
	"kafkamc/internal/report"
	"kafkamc/internal/saved"
	"kafkamc/internal/text/markup"
)

// maxWarnings keeps a thousand topics with the same slip from burying the results.
const maxWarnings = 20

// run answers the questions, and if verbose says on standard error how much work that took. The caller
// names the command in the document.
func (f *searchFlags) run(ctx context.Context, con *console, questions []check.Question) (saved.Document, error) {
	started := time.Now()
	ctx, options, progress := f.start(ctx, con)
	progress.name(questions)
	results, err := (&check.Checker{Options: options}).Answer(ctx, questions...)
	progress.finish()
	if err != nil {
		return saved.Document{}, err
	}
	d := saved.Document{Results: results}
	if options.Shard.Count > 0 {
		d.Shard = &options.Shard
	}
	con.showWork(results, time.Since(started))
	return d, nil
}

// showWork prints the statistics, if verbose. Without an elapsed time it adds up the results' own.
func (c *console) showWork(results []check.Result, elapsed time.Duration) {
	if c.detail != report.Verbose {
		return
	}
	var total check.Stats
	for _, r := range results {
		total.Add(r.Stats)
	}
	line := fmt.Sprintf("%s, %s in %.1f s", markup.Count(int(total.States), "state"),
		markup.Count(int(total.Transitions), "transition"), cmp.Or(elapsed.Seconds(), total.Seconds))
	if total.CollisionChance > 0 {
		line += fmt.Sprintf("; chance that a hash collision hid a state: %.0e", total.CollisionChance)
	}
	fmt.Fprintln(c.stderr, c.errPalette.Faint(line))
}

// showWarnings prints each distinct warning once, with the results that it is about.
func (c *console) showWarnings(results []check.Result) {
	var warnings []string
	about := map[string][]string{}
	for _, r := range results {
		for _, warning := range r.Warnings {
			if about[warning] == nil {
				warnings = append(warnings, warning)
			}
			about[warning] = append(about[warning], r.Name)
		}
	}
	for _, warning := range warnings[:min(len(warnings), maxWarnings)] {
		switch names := about[warning]; {
		case len(names) >= len(results):
			c.warn(warning)
		case len(names) == 1:
			c.warn(fmt.Sprintf("%s [%s]", warning, names[0]))
		default:
			c.warn(fmt.Sprintf("%s [%s and %d more]", warning, names[0], len(names)-1))
		}
	}
	if rest := len(warnings) - maxWarnings; rest > 0 {
		c.warn(markup.Count(rest, "more warning") + "; --format json lists them all")
	}
}

// presentSaved prints a document as the command that made it does, and returns that command's exit code.
func (f *searchFlags) presentSaved(ctx context.Context, con *console, d saved.Document, as format) (exitCode, error) {
	con.showWork(d.Results, 0)
	switch {
	case d.IsMatrix():
		return f.presentMatrix(ctx, con, d, as)
	case d.Command == "verify":
		return presentVerify(con, d, as)
	}
	return f.presentResults(ctx, con, d, as)
}

// presentResults prints each result.
func (f *searchFlags) presentResults(ctx context.Context, con *console, d saved.Document, as format) (exitCode, error) {
	con.showWarnings(d.Results)
	var err error
	switch as {
	case formatJSON:
		err = d.Write(con.stdout)
	case formatMarkdown:
		_, err = io.WriteString(con.stdout, report.Markdown(d, con.detail))
	case formatMermaid:
		err = writeMermaid(con, d)
	case formatHTML:
		err = f.writePage(ctx, con, d)
	case formatSVG:
		err = report.SVG(con.stdout, d, con.detail)
	default:
		_, err = io.WriteString(con.stdout, report.Text(d, con.palette, con.detail))
	}
	switch {
	case slices.ContainsFunc(d.Answers(), leftUnknown):
		return exitUnknown, err
	case d.Verdict() == check.Violated:
		return exitViolated, err
	}
	return completeness(d), err
}

// writePage first searches for what only a web page shows.
func (f *searchFlags) writePage(ctx context.Context, con *console, d saved.Document) error {
	ctx, options, progress := f.start(ctx, con)
	options.Decided = nil // These searches are of other settings and bounds.
	supplements, err := report.Supplement(ctx, d, options)
	progress.finish()
	if err != nil {
		return err
	}
	return report.HTML(con.stdout, d, supplements)
}

// leftUnknown reports whether a limit, Ctrl-C or unresolved input left a property undecided.
func leftUnknown(r check.Result) bool { return r.CutShort() && r.HasUnknown() }

// completeness is the exit code that a run would have if it had found no violation.
func completeness(d saved.Document) exitCode {
	if d.CutShort() || d.Shard == nil && d.Verdict() == check.Unknown {
		return exitUnknown
	}
	return exitOK
}
