package report

import (
	"fmt"
	"strings"

	"kafkamc/internal/chain"
	"kafkamc/internal/text/markup"
	"kafkamc/invariants"
	"kafkamc/model"
	"kafkamc/traces/view"
)

// page is a report being written in one format. Its methods take plain text, and escape it.
type page interface {
	heading(text string)
	// paragraph keeps its sentences together.
	paragraph(sentences ...string)
	alert(text string)
	table(t table)
	trace(f figure)
	// command introduces a line for the reader to run.
	command(lead, line string)
}

// A figure is a trace in a report.
type figure struct {
	*view.Trace
	// name is what it breaks, or what else it shows. Links to it are made of that.
	name string
	// caption has the settings, so that an image of the trace still says what it is about when it is cut out.
	caption string
	// more is what only a web page has room for. It may be nil.
	more *supplement
}

// runName names the run for one of a property's fault sets, by its index.
func runName(property invariants.Property, set int) string {
	if set == 0 {
		return property.String()
	}
	return fmt.Sprintf("%s-%d", property, set+1)
}

type tableKind uint8

const (
	// tableOfData needs its header. The other kinds show one only where the format demands it.
	tableOfData tableKind = iota
	// tableOfVerdicts has rows for each property. The first has its name and its verdict, and each has a phrase.
	tableOfVerdicts
	// tableOfSettings has a row for each setting: its name, its value, and perhaps its origin.
	tableOfSettings
)

type table struct {
	kind   tableKind
	header []string
	rows   [][]cell
	// summary replaces the table in a diagram, if set.
	summary string
	// events go before the verdicts on a web page. Other formats have them among the settings.
	events []model.Event
	// chain is drawn above the table on a web page.
	chain *chain.Verdict
}

type cell struct {
	text string
	// short replaces text in a terminal, if set.
	short string
	tone  tone
	// link names the run that shows what the cell says, if the report has one.
	link string
	// brief replaces short on a phone, if set.
	brief string
}

type tone uint8

const (
	neutral tone = iota
	good
	bad
	// lessBad and leastBad are the milder grades of a violation.
	lessBad
	leastBad
	caution
	aside
)

// blocks are the parts of a page, which blank lines separate. Each ends in a newline.
type blocks []string

func (b *blocks) add(block string) { *b = append(*b, block) }

func (b *blocks) String() string { return strings.Join(*b, "\n") }

func plainCells(texts ...string) []cell {
	cells := make([]cell, len(texts))
	for i, text := range texts {
		cells[i].text = text
	}
	return cells
}

// escaped turns a table into cells of one format, the header first.
func (t table) escaped(escape func(cell) string) markup.Table {
	var out markup.Table
	for _, row := range append([][]cell{plainCells(t.header...)}, t.rows...) {
		line := make([]string, len(row))
		for i, c := range row {
			line[i] = escape(c)
		}
		out = append(out, line)
	}
	return out
}
