package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"kafkamc/internal/text/markup"
)

const overviewText = `mc finds the faults that lose, duplicate or reorder records under your Kafka settings.
It tries every interleaving within stated bounds and shows the smallest run that goes wrong.

Usage:
%s
Examples:
  mc check --acks 1 --rf 3 --faults crash:1
  mc pipeline application.yml kafka.yaml

"mc COMMAND --help" lists a command's flags, and "mc --version" prints the version.
Exit codes: 0 holds or as expected, 1 violation or mismatch, 2 bad input, 3 unknown.
`

func overview() string {
	var table markup.Table
	for _, declare := range commands() {
		cmd, _ := declare()
		name, operands, _ := strings.Cut(cmd.Use, " ")
		table = append(table, []string{"mc " + name, operands, cmd.Short})
	}
	return fmt.Sprintf(overviewText, table.Text("  "))
}

// Common flags move to the first screen of a long help text. Expert flags move to the end of every one.
var (
	commonFlags = []string{"acks", "idempotence", "rf", "min-isr", "commit", "matrix", "pipeline", "kafka", "max-faults", "format", "verbose", "port"}
	expertFlags = []string{"fresh-producer", "without", "workers", "memory", "no-reduce", "shard", "coverage"}
)

const (
	commonSection = "Common flags"
	expertSection = "For experts"
	// fewFlags is the most flags that a command can have without a section of common ones.
	fewFlags = 12
)

func help(cmd *cobra.Command) string {
	if !cmd.HasParent() {
		return overview()
	}
	titles, sections := flagSections(cmd.Flags())
	about, more := strings.TrimSpace(cmd.Long), ""
	if sections[commonSection] != "" {
		about, more, _ = strings.Cut(about, "\n\n")
	}
	var b strings.Builder
	fmt.Fprintf(&b, "Usage: mc %s [FLAG...]%s\n\n", cmd.Name(), strings.TrimPrefix(cmd.Use, cmd.Name()))
	fmt.Fprintf(&b, "%s\n\nExamples:\n", about)
	for line := range strings.Lines(strings.TrimSpace(cmd.Example)) {
		fmt.Fprintf(&b, "  %s\n", strings.TrimSpace(line))
	}
	for _, title := range titles {
		if sections[title] != "" {
			fmt.Fprintf(&b, "\n%s:\n%s", title, sections[title])
		}
		if title == commonSection && more != "" {
			fmt.Fprintf(&b, "\n%s\n", more)
		}
	}
	return b.String()
}

// flagSections returns the titles in their order, and the lines under each.
func flagSections(flags *pflag.FlagSet) (titles []string, sections map[string]string) {
	all := ownFlags(flags)
	titles, sections = []string{commonSection}, map[string]string{}
	for _, flag := range all {
		title := sectionOf(flag)
		switch {
		case slices.Contains(expertFlags, flag.Name):
			title = expertSection
		case slices.Contains(commonFlags, flag.Name) && len(all) > fewFlags:
			title = commonSection
		case !slices.Contains(titles, title):
			titles = append(titles, title)
		}
		sections[title] += flagHelp(flag)
	}
	return append(titles, expertSection), sections
}

// ownFlags leaves out the --help that cobra adds.
func ownFlags(flags *pflag.FlagSet) (all []*pflag.Flag) {
	flags.VisitAll(func(flag *pflag.Flag) { all = append(all, flag) })
	return slices.DeleteFunc(all, func(flag *pflag.Flag) bool { return flag.Name == "help" })
}

func flagHelp(flag *pflag.Flag) string {
	const usageColumn = 30
	placeholder := flag.Annotations[placeholderAnnotation][0]
	if isSwitch(flag) {
		placeholder = ""
	}
	return markup.Hang(markup.Pad(fmt.Sprintf("  --%s %s ", flag.Name, placeholder), usageColumn), flag.Usage)
}

const sectionAnnotation, placeholderAnnotation = "section", "placeholder"

// section lists the flags that declare adds under a title of their own in the help.
func section(flags *pflag.FlagSet, title string, declare func(*pflag.FlagSet)) {
	group := pflag.NewFlagSet(title, pflag.ContinueOnError)
	group.SortFlags = false
	declare(group)
	group.VisitAll(func(flag *pflag.Flag) {
		flag.Annotations = map[string][]string{sectionAnnotation: {title}}
		flags.AddFlag(flag)
	})
}

func sectionOf(flag *pflag.Flag) string {
	if title, ok := flag.Annotations[sectionAnnotation]; ok {
		return title[0]
	}
	return "Options"
}
