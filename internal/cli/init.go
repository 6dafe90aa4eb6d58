package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"kafkamc/check"
	"kafkamc/internal/report"
	"kafkamc/internal/settings"
	"kafkamc/internal/spec"
)

func initCommand() command {
	return command{
		name:     "init",
		operands: "PATH...",
		summary:  "print a spec for your files that passes today",
		about: `
Read the files, folders and globs, search each producer with each topic, and print a spec that
expects no worse than what was found. An improvement passes it, and a topic that no case matches
fails. Its paths are the ones given, so save it in the folder where you run this.

Exit codes: 0 the spec is printed, 2 bad input, 3 the search was cut short.`,
		examples: `
mc init services/ deploy/ > kafka-durability.yaml
mc verify kafka-durability.yaml`,
		setup: setupInit,
	}
}

func setupInit(flags *pflag.FlagSet) runFunc {
	source := addSettingsFlags(flags)
	bounds, search := addBoundsFlags(flags, source), addSearchFlags(flags)
	return func(ctx context.Context, con *console, paths []string) (exitCode, error) {
		if len(paths) == 0 || slices.Contains(paths, "-") || source.cluster.BootstrapServer != "" {
			return exitBadInput, errors.New("give the PATH of each file or folder; a spec can read neither standard input nor a live cluster")
		}
		var draft spec.Draft
		var all []settings.Resolved
		err := search.bounded(ctx, func(ctx context.Context) (err error) {
			if draft.Input, err = source.input(ctx, con, paths); err == nil {
				all, err = readForDraft(&draft)
			}
			return errors.Join(err, source.refuseIfStrict(all...))
		})
		if err != nil {
			return exitBadInput, err
		}
		questions, err := bounds.questions(all)
		if err != nil {
			return exitBadInput, err
		}
		for i := range questions {
			questions[i].NoTraces = true
		}
		d, err := search.run(ctx, con, questions)
		if err != nil {
			return exitBadInput, err
		}
		if slices.ContainsFunc(d.Results, func(r check.Result) bool { return r.Limited() || len(r.Unread) > 0 && r.CutShort() }) {
			return exitUnknown, fmt.Errorf("the search %w, so there is no spec", errCutShort)
		}
		con.showWarnings(d.Results)
		for _, u := range draft.Ignored {
			con.warn("the spec ignores " + u.String())
		}
		for _, sentence := range report.Doubts(d.Results...) {
			con.warn("the spec accepts that " + sentence)
		}
		draft.Bounds, draft.Results = questions[0].Bounds, d.Results
		fmt.Fprint(con.stdout, draft.Text())
		return exitOK, nil
	}
}

// readForDraft ignores whatever is in doubt, since the spec would not pass otherwise.
func readForDraft(draft *spec.Draft) ([]settings.Resolved, error) {
	reading, err := draft.Input.Read()
	for err == nil {
		var all []settings.Resolved
		if draft.Configurations, all, err = reading.Resolve(draft.Input); err != nil {
			break
		}
		before := len(draft.Ignored)
		for _, resolved := range all {
			for _, u := range resolved.Unread {
				if !slices.Contains(draft.Input.Ignore, u.Place) {
					draft.Input.Ignore, draft.Ignored = append(draft.Input.Ignore, u.Place), append(draft.Ignored, u)
				}
			}
		}
		if len(draft.Ignored) == before {
			return all, nil
		}
	}
	return nil, err
}
