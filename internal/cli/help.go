package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"kafkamc/internal/text/markup"
)

const overviewText = `mc finds the faults that lose, duplicate or reorder records under your Kafka settings.
It tries every interleaving within stated bounds and shows the smallest run that goes wrong.

Usage:
%s
Examples:
  mc check --acks 1 --rf 3 --max-faults 1
  mc check producer.properties server.properties
  mc matrix --max-faults 1

"mc COMMAND --help" lists a command's flags, and "mc --version" prints the version.
Exit codes: 0 holds or as expected, 1 violation or mismatch, 2 bad input, 3 unknown.
`

func overview() string {
	var table markup.Table
	for _, c := range commands() {
		table = append(table, []string{"mc " + c.name, c.operands, c.summary})
	}
	return fmt.Sprintf(overviewText, table.Text("  "))
}

func (c command) help(flags *pflag.FlagSet) string {
	var b strings.Builder
	fmt.Fprintf(&b, "Usage: %s\n\n", strings.TrimSpace("mc "+c.name+" [FLAG...] "+c.operands))
	fmt.Fprintf(&b, "%s\n\nExamples:\n", strings.TrimSpace(c.about))
	for line := range strings.Lines(strings.TrimSpace(c.examples)) {
		fmt.Fprintf(&b, "  %s\n", strings.TrimSpace(line))
	}
	var titles []string
	sections := map[string]string{}
	flags.VisitAll(func(flag *pflag.Flag) {
		title := sectionOf(flag)
		if sections[title] == "" {
			titles = append(titles, title)
		}
		sections[title] += flagHelp(flag)
	})
	for _, title := range titles {
		fmt.Fprintf(&b, "\n%s:\n%s", title, sections[title])
	}
	return b.String()
}

func flagHelp(flag *pflag.Flag) string {
	const usageColumn = 30
	placeholder, usage := pflag.UnquoteUsage(flag)
	if isSwitch(flag) {
		placeholder = ""
	}
	return markup.Hang(markup.Pad(fmt.Sprintf("  --%s %s ", flag.Name, placeholder), usageColumn), usage)
}

const sectionAnnotation = "section"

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
