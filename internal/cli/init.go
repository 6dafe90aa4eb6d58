package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kafkamc/internal/spec"
)

func initCommand() (*cobra.Command, setupFunc) {
	return &cobra.Command{
		Use:   "init PATH...",
		Short: "print a spec for your files that passes today",
		Long: `
Read the files, folders and globs, and print a spec that holds each topic to a policy: durable
where it meets that today, and best-effort elsewhere. With --property no-duplicate it tries
idempotent too. It holds each consumer to what it guarantees today. What could not be read is
listed and pinned, with the lines to fill in. The spec's paths are the ones given, so save it in
the folder where you run this.

Exit codes: 0 the spec is printed, 2 bad input or nothing was read, 3 the search was cut short.`,
		Example: `
mc init services/ deploy/ > kafka-durability.yaml
mc verify kafka-durability.yaml`,
	}, setupInit
}

func setupInit(flags *pflag.FlagSet) runFunc {
	source := addSettingsFlags(flags)
	bounds, search := addBoundsFlags(flags, source), addSearchFlags(flags)
	return func(ctx context.Context, con *console, paths []string) (exitCode, error) {
		if len(paths) == 0 || slices.Contains(paths, "-") || source.cluster.BootstrapServer != "" {
			return exitBadInput, errors.New("give the PATH of each file or folder; a spec can read neither standard input nor a live cluster")
		}
		question, err := bounds.question()
		if err != nil {
			return exitBadInput, err
		}
		var d *spec.Draft
		err = search.bounded(ctx, func(ctx context.Context) error {
			input, err := source.input(ctx, con, paths)
			if err == nil {
				d, err = spec.NewDraft(input, question.Bounds)
			}
			if err != nil {
				return err
			}
			return source.refuseIfStrict(d.Resolved...)
		})
		if err != nil {
			return exitBadInput, err
		}
		ctx, options, progress := search.start(ctx, con)
		err = d.Decide(ctx, options, question.Properties)
		progress.finish()
		if errors.Is(err, spec.ErrCutShort) {
			return exitUnknown, fmt.Errorf("the search %w, so there is no spec", errCutShort)
		} else if err != nil {
			return exitBadInput, err
		}
		con.showWarnings(unsearched(d.Resolved))
		for _, note := range d.Notes() {
			con.warn(note)
		}
		fmt.Fprint(con.stdout, d.Text())
		return exitOK, nil
	}
}
