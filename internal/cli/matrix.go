package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kafkamc/internal/report"
	"kafkamc/internal/saved"
	"kafkamc/internal/settings/matrix"
)

func matrixCommand() (*cobra.Command, setupFunc) {
	return &cobra.Command{
		Use:   "matrix",
		Short: "every combination of acks, idempotence, RF and min.isr, as one table",
		Long: `
Check every combination of acks, idempotence, replication factor and min.isr, and print one table.

--acks, --rf, --min-isr and --kafka take lists. The default is 24 rows: RF 1 to 3, min.isr 1 to RF,
and acks 0, 1 and all without idempotence, and all with it. Each row's traces are in JSON, HTML
and Mermaid, and in text and Markdown with --verbose.

Exit codes: 0 the table is complete, 2 bad input, 3 it is not.`,
		Example: `
mc matrix --max-faults 1
mc matrix --rf 3 --acks 1,all --kafka 3.9 --format markdown`,
	}, setupMatrix
}

func setupMatrix(flags *pflag.FlagSet) runFunc {
	source := &settingsFlags{}
	section(flags, "Settings", func(flags *pflag.FlagSet) { source.declare(flags, matrix.Lists()...) })
	bounds := addBoundsFlags(flags, source)
	search := addSearchFlags(flags).withShard(flags)
	format := addFormatFlag(flags, allFormats...)
	return withVerbose(flags, "each row in full after the table, and the search's statistics", func(ctx context.Context, con *console, args []string) (exitCode, error) {
		if len(args) > 0 {
			return exitBadInput, fmt.Errorf(`unexpected argument %q: write a list with commas, and give files to "mc check"`, args[0])
		}
		rows, err := matrix.Rows(source.overrides...)
		if err != nil {
			return exitBadInput, err
		}
		questions, err := bounds.questions(rows)
		if err != nil {
			return exitBadInput, err
		}
		for i := range questions {
			questions[i].NoTraces = tableOnly(con, *format)
		}
		d, err := search.run(ctx, con, questions)
		if err != nil {
			return exitBadInput, err
		}
		d.Command, d.Arguments = "matrix", append(source.arguments(), bounds.arguments()...)
		return search.presentMatrix(ctx, con, d, *format)
	})
}

// tableOnly reports that a matrix in this format shows no traces.
func tableOnly(con *console, as format) bool {
	return as == formatSVG || con.detail == report.Brief && (as == formatText || as == formatMarkdown)
}

func (f *searchFlags) presentMatrix(ctx context.Context, con *console, d saved.Document, as format) (exitCode, error) {
	var err error
	switch as {
	case formatText:
		con.showWarnings(d.Results)
		fmt.Fprint(con.stdout, report.MatrixText(d, con.palette, con.detail))
	case formatMarkdown:
		con.showWarnings(d.Results)
		fmt.Fprint(con.stdout, report.MatrixReport(d, con.detail))
	default:
		_, err = f.presentResults(ctx, con, d, as)
	}
	return completeness(d), err
}
