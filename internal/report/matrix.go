package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"kafkamc/check"
	"kafkamc/fault"
	"kafkamc/internal/saved"
	"kafkamc/internal/settings"
	"kafkamc/internal/text/markup"
	"kafkamc/invariants"
	"kafkamc/model"
)

const matrixHeading = "Which faults break which settings"

// The first sentence of the legend, for formats that shorten a cell and for those that do not.
const (
	shortCells = "A fault set is the most ordinary that breaks the property, and (+N) counts the other minimal sets."
	fullCells  = "A cell has every minimal set of faults that breaks the property, with a semicolon between the alternatives."
)

// MatrixText reports the results as a table with a row for each, for a terminal.
func MatrixText(d saved.Document, palette markup.Palette, detail Detail) string {
	m, p := newMatrix(d.Results), &textPage{palette: palette, detail: detail}
	for _, properties := range m.pages() {
		p.table(m.table(properties))
	}
	m.explain(p, shortCells)
	m.finish(p, d, detail)
	return p.String()
}

// MatrixReport is MatrixText in Markdown.
func MatrixReport(d saved.Document, detail Detail) string {
	m, p := newMatrix(d.Results), &markdownPage{detail: detail}
	p.table(m.table(checked(d.Results...)))
	m.explain(p, fullCells)
	m.finish(p, d, detail)
	return p.String()
}

// finish adds each row's own report, if verbose.
func (m matrix) finish(p page, d saved.Document, detail Detail) {
	if detail == Verbose {
		for i, r := range m.rows {
			r.Name = fmt.Sprintf("Row %d: %s", i+1, r.Name)
			writeGroup(p, group{r}, contents{detail: detail})
		}
	}
	writeShard(p, d)
}

// matrix is results, with their settings split into those that get a column and those they share. Their
// settings and bounds may differ in any way.
type matrix struct {
	rows            []check.Result
	columns, shared []settings.Key
	boundsVary      bool
	// marks are those that some set has.
	marks []condition
	// words has no names for kinds of fault if the bounds vary.
	words vocabulary
}

func newMatrix(rows []check.Result) matrix {
	m := matrix{rows: rows}
	if rows[0].Setup != nil {
		m.splitSetups()
	} else {
		m.splitSettings()
	}
	m.boundsVary = slices.ContainsFunc(rows, func(r check.Result) bool { return r.Bounds != rows[0].Bounds })
	if !m.boundsVary {
		m.words = vocabularyOf(rows[0].Bounds)
	}
	for _, s := range conditions {
		if slices.ContainsFunc(rows, func(r check.Result) bool {
			return slices.ContainsFunc(checked(r), func(p invariants.Property) bool { return len(s.sets(r.Properties[p])) > 0 })
		}) {
			m.marks = append(m.marks, s)
		}
	}
	return m
}

func (m *matrix) splitSettings() {
	m.columns = []settings.Key{settings.RF, settings.MinISR, settings.Acks, settings.Idempotence}
	for _, key := range settings.Keys() {
		switch {
		case slices.Contains(m.columns, key):
		case m.varies(key):
			m.columns = append(m.columns, key)
		case slices.Contains(shownKeys(m.rows[0].Settings), key):
			m.shared = append(m.shared, key)
		}
	}
}

func (m matrix) varies(key settings.Key) bool {
	return slices.ContainsFunc(m.rows, func(r check.Result) bool { return settingText(r, key) != settingText(m.rows[0], key) })
}

// pages splits the properties over as few tables as fit a terminal.
func (m matrix) pages() [][]invariants.Property {
	var pages [][]invariants.Property
	for _, property := range checked(m.rows...) {
		if last := len(pages) - 1; last >= 0 && m.fits(append(slices.Clip(pages[last]), property)) {
			pages[last] = append(pages[last], property)
		} else {
			pages = append(pages, []invariants.Property{property})
		}
	}
	return pages
}

func (m matrix) fits(properties []invariants.Property) bool {
	var p textPage
	p.table(m.table(properties))
	return !slices.ContainsFunc(strings.Split(p.String(), "\n"), func(line string) bool {
		return markup.Width(line) > markup.Columns
	})
}

func (m matrix) table(properties []invariants.Property) table {
	t := table{header: []string{"#"}}
	for _, key := range m.columns {
		t.header = append(t.header, columnTitle(key))
	}
	if m.boundsVary {
		t.header = append(t.header, "bounds")
	}
	counts := m.availability()
	for _, column := range counts {
		t.header = append(t.header, column.title)
	}
	for _, property := range properties {
		t.header = append(t.header, property.String())
	}
	for i, r := range m.rows {
		row := []cell{{text: strconv.Itoa(i + 1), tone: aside}}
		for _, key := range m.columns {
			row = append(row, cell{text: cmp.Or(columnValue(settingText(r, key)), "-")})
		}
		if m.boundsVary {
			bounds := boundsPhrase(r.Bounds)
			if r.Bounds.Timing == model.Prompt {
				bounds += ", if " + noStall(r)
			}
			row = append(row, cell{text: bounds})
		}
		for _, column := range counts {
			row = append(row, cell{text: cmp.Or(column.text(r.Availability), "-")})
		}
		for _, property := range properties {
			row = append(row, m.outcomeCell(r, property))
		}
		t.rows = append(t.rows, row)
	}
	return t
}

func columnTitle(key settings.Key) string {
	switch key {
	case settings.MinISR:
		return "min.isr"
	case settings.Idempotence:
		return "idem."
	default:
		return string(key)
	}
}

func columnValue(text string) string {
	switch text {
	case "true":
		return "on"
	case "false":
		return "off"
	default:
		return text
	}
}

// An availabilityColumn's text is empty where it does not apply.
type availabilityColumn struct {
	title, legend string
	text          func(check.Availability) string
}

var availabilityColumns = []availabilityColumn{
	{"down", `"idem." is idempotence, and "down" is how many brokers can be down while writes go on.`, func(a check.Availability) string {
		if !a.Writable {
			return "-"
		}
		return strconv.Itoa(a.BrokersDown)
	}},
	{"zones down", `"zones down" is how many zones can, whichever they are; "(quorum)" means that the controller's quorum sets that limit.`,
		func(a check.Availability) string {
			if a.ZonesDown == nil {
				return ""
			} else if a.ZoneOutage.NoQuorum {
				return strconv.Itoa(*a.ZonesDown) + " (quorum)"
			}
			return strconv.Itoa(*a.ZonesDown)
		}},
	{"writes resume", `"writes resume" is in how many runs they do after the events, while what those took down stays away.`,
		func(a check.Availability) string { return string(a.AfterEvents) }},
}

// availability is the columns that apply to some row.
func (m matrix) availability() []availabilityColumn {
	return slices.DeleteFunc(slices.Clone(availabilityColumns), func(column availabilityColumn) bool {
		return !slices.ContainsFunc(m.rows, func(r check.Result) bool { return r.Setup == nil && column.text(r.Availability) != "" })
	})
}

func (m matrix) outcomeCell(r check.Result, property invariants.Property) cell {
	c, outcome := verdictCell(r, property), r.Properties[property]
	c.brief = map[check.Verdict]string{check.Holds: "✓", check.Unknown: "?"}[outcome.Verdict]
	if outcome.Verdict.Vacuous(r.Availability) {
		c.text, c.brief = "NO WRITES", ""
	}
	if outcome.Verdict != check.Violated {
		return c
	}
	phrase := func(f fault.Family, mark string) string {
		switch {
		case len(f) > 0 && mark != "":
			return m.words.term(f) + mark
		case len(f) > 0:
			return m.words.faults(f)
		case r.Settings.Events != "":
			return "by the events" + mark
		}
		return "even without faults" + mark
	}
	var all []string
	for _, f := range familiesOf(outcome) {
		all = append(all, phrase(f.Family, f.mark))
	}
	grade, first := gradeOf(outcome), outcome.BreaksWith[0]
	c.tone, c.text = grade.tone, grade.sign+" "+strings.Join(all, "; ")
	c.short = markup.Pad(grade.sign, len(grades)+1) + phrase(fault.FamilyOf(first), conditionsOf(outcome, first).mark)
	c.brief = strconv.Itoa(first.Total())
	if slices.Contains(outcome.NeedsStall, first) {
		c.brief += "*"
	}
	if more := len(outcome.BreaksWith) - 1; more > 0 {
		c.short += fmt.Sprintf(" (+%d)", more)
	}
	return c
}

// explain writes what the table leaves unsaid.
func (m matrix) explain(p page, cells string) {
	legend := []string{cells}
	if slices.ContainsFunc(m.rows, func(r check.Result) bool { return r.Verdict() == check.Violated }) {
		legend = append(legend, gradeLegend())
	}
	if cells == fullCells {
		legend = append(legend, m.words.legend(m.rows...)...)
	}
	for _, s := range m.marks {
		legend = append(legend, s.legend)
	}
	for _, column := range m.availability() {
		legend = append(legend, column.legend)
	}
	if slices.ContainsFunc(m.rows, func(r check.Result) bool { return r.Availability.AssumesQuorum }) {
		legend = append(legend, "With a zone or several brokers down, that also depends on where the controllers are; say so with --controllers.")
	}
	p.paragraph(legend...)
	if assumptions := m.assumptions(); assumptions != nil {
		p.paragraph(assumptions...)
	}
	if slices.ContainsFunc(m.rows, func(r check.Result) bool { return !r.Availability.Writable }) {
		p.alert(`WARNING: in rows marked NO WRITES, no write is ever acknowledged, even with every broker up.`)
	}
	m.explainIncomplete(p)
	m.explainUndecided(p)
	m.explainOlderReleases(p)
}

func (m matrix) assumptions() (sentences []string) {
	first := m.rows[0]
	if first.Setup != nil {
		return m.setupAssumptions()
	}
	if m.shared != nil {
		sentences = append(sentences, "In every row: "+settingsLine(first.Settings, m.shared)+".")
	}
	if !slices.Contains(m.columns, settings.FreshProducer) {
		sentences = append(sentences, producerSentence(first.Settings))
	}
	if !m.boundsVary {
		sentences = append(sentences, boundsSentences(first)...)
	}
	return sentences
}

// explainIncomplete says how far each unfinished row got. Rows that got equally far share a note.
func (m matrix) explainIncomplete(p page) {
	var causes, notes []string
	rows := map[string][]int{}
	for i, r := range m.rows {
		if r.Incomplete == nil || len(r.Incomplete.Unfinished) == 0 {
			continue
		}
		if cause := incompleteSentence(r); !slices.Contains(causes, cause) {
			causes = append(causes, cause)
			p.alert(cause)
		}
		note := progressSentences(r)[0]
		if rows[note] == nil {
			notes = append(notes, note)
		}
		rows[note] = append(rows[note], i+1)
	}
	for i, note := range notes {
		notes[i] = fmt.Sprintf("%s %s. %s", english.PluralWord(len(rows[note]), "Row", ""), markup.Join(rows[note], ", "), note)
	}
	if notes != nil {
		p.paragraph(append([]string{"In these rows, an unfinished fault set may break a property too."}, notes...)...)
	}
}
