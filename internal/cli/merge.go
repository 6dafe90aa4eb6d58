package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kafkamc/internal/saved"
)

func mergeCommand() (*cobra.Command, setupFunc) {
	return &cobra.Command{
		Use:   "merge FILE...",
		Short: "join the JSON results of shards",
		Long: `
Join the results of every shard of one "mc check", "mc matrix" or "mc verify", each saved with
--format json, and print what a single run would have. Missing, repeated or mismatched shards are
refused.

Exit codes: those of the single run, or 2 if the files do not fit together.`,
		Example: `
mc check --min-isr 2 --shard 1/2 --format json > shard-1.json
mc check --min-isr 2 --shard 2/2 --format json > shard-2.json
mc merge shard-*.json`,
	}, setupMerge
}

func setupMerge(flags *pflag.FlagSet) runFunc {
	format, search := addFormatFlag(flags, allFormats...), addPageFlags(flags)
	return withVerbose(flags, everything, func(ctx context.Context, con *console, paths []string) (exitCode, error) {
		if len(paths) == 0 {
			return exitBadInput, errors.New("give the FILE of each shard, saved with --shard I/N --format json")
		}
		var files []saved.File
		for _, path := range paths {
			d, err := loadValidated(con, path)
			if err != nil {
				return exitBadInput, err
			}
			files = append(files, saved.File{Name: saved.SourceName(path), Document: d})
		}
		d, err := saved.Merge(files)
		if err != nil {
			return exitBadInput, err
		}
		return search.presentSaved(ctx, con, d, *format)
	})
}
