package markup

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/mitchellh/go-wordwrap"
)

// Columns is the width that text output keeps to.
const Columns = 100

var colorCode = regexp.MustCompile("\x1b\\[[0-9;]*m")

// Width is the number of characters that s shows, colour aside.
func Width(s string) int { return utf8.RuneCountInString(colorCode.ReplaceAllString(s, "")) }

// Pad fills s with spaces up to width.
func Pad(s string, width int) string { return s + strings.Repeat(" ", max(0, width-Width(s))) }

const noBreakSpace = "\u00a0"

// Unbroken keeps s on one line. Whatever writes it out gives it its ordinary spaces back, so that it can be searched for.
func Unbroken(s string) string { return strings.ReplaceAll(s, " ", noBreakSpace) }

// OrdinarySpaces undoes Unbroken.
func OrdinarySpaces(s string) string { return strings.ReplaceAll(s, noBreakSpace, " ") }

// Wrap breaks s at spaces into lines of at most width. A longer word gets a line to itself.
func Wrap(s string, width int) []string {
	return strings.Split(OrdinarySpaces(wordwrap.WrapString(s, uint(max(width, 1)))), "\n")
}

// Hang wraps s to Columns after prefix, and indents the further lines to match.
func Hang(prefix, s string) string {
	indent := Width(prefix)
	return prefix + strings.Join(Wrap(s, Columns-indent), "\n"+strings.Repeat(" ", indent)) + "\n"
}

// Count reads as "1 step" or "2,000 steps".
func Count(n int, noun string) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(n, noun, "")
}

// Join lists values with a separator between them.
func Join[T any](values []T, separator string) string {
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = fmt.Sprint(value)
	}
	return strings.Join(words, separator)
}

// Table is rows of cells, already escaped for where they go. All rows have the same length.
type Table [][]string

// Text aligns the columns two spaces apart, after indent.
func (t Table) Text(indent string) string {
	widths := t.widths()
	var b strings.Builder
	for _, row := range t {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = Pad(cell, widths[i])
		}
		b.WriteString(strings.TrimRight(indent+strings.Join(cells, "  "), " ") + "\n")
	}
	return OrdinarySpaces(b.String())
}

// Markdown writes a table whose header is the first row.
func (t Table) Markdown() string {
	var b strings.Builder
	for i, row := range t {
		b.WriteString("| " + strings.Join(row, " | ") + " |\n")
		if i == 0 {
			b.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	return b.String()
}

func (t Table) widths() map[int]int {
	widths := map[int]int{}
	for _, row := range t {
		for i, cell := range row {
			widths[i] = max(widths[i], Width(cell))
		}
	}
	return widths
}
