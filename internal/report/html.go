package report

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"

	"kafkamc/check"
	"kafkamc/internal/saved"
	"kafkamc/internal/settings"
	"kafkamc/internal/web"
	"kafkamc/model"
)

//go:embed html.tmpl
var htmlText string

var htmlTemplates = web.Templates(htmlText)

// HTML writes one page that needs no other file, with each trace to step through. For a matrix it is
// the table, whose cells open their rows.
func HTML(w io.Writer, d saved.Document, supplements Supplements) error {
	p, title := &htmlPage{numbered: d.IsMatrix() || len(groupResults(d.Results)) > 1 || len(d.Pipelines) > 1}, "mc "+d.Command
	if d.IsMatrix() {
		p.matrix(d, supplements)
	} else {
		write(p, d, contents{detail: Verbose, supplements: supplements})
		p.warnings(d.Results...)
	}
	if len(d.Results) == 1 {
		title = "mc: " + d.Results[0].Name
	}
	return web.Page{Title: title, Body: p.body()}.Write(w)
}

// AssumptionsHTML is the settings, bounds and warnings of a question, for a page that has no result yet.
func AssumptionsHTML(q check.Question) template.HTML {
	p, r := &htmlPage{}, check.Result{Resolved: q.Resolved, Setup: q.Setup, Bounds: q.Bounds, Model: check.Revision}
	if q.Setup != nil {
		p.paragraph(setupSentences(r)...)
	} else {
		p.paragraph(slices.Concat(writeSettings(p, group{r}, Verbose), boundsSentences(r))...)
	}
	p.warnings(r)
	return p.body()
}

// htmlPage is a report as the body of a web page.
type htmlPage struct {
	blocks
	// result counts the tables of verdicts so far. The ids of traces have it if the page has several.
	result   int
	numbered bool
}

func (p *htmlPage) traceID(result int, property string) string {
	if p.numbered {
		return rowID(result) + "-" + property
	}
	return property
}

func rowID(number int) string { return fmt.Sprint("row-", number) }

func (p *htmlPage) body() template.HTML { return template.HTML(p.String()) }

func addHTML[T any](p *htmlPage, name string, data T) {
	p.add(string(web.Fill(htmlTemplates, name, data)))
}

func (p *htmlPage) heading(text string)           { addHTML(p, "heading", text) }
func (p *htmlPage) paragraph(sentences ...string) { addHTML(p, "paragraph", sentences) }
func (p *htmlPage) alert(text string)             { addHTML(p, "alert", text) }

// table links each violation to its trace, and folds the settings away.
func (p *htmlPage) table(t table) {
	out := newHTMLTable(t)
	if t.chain != nil {
		addHTML(p, "chain", drawChain(*t.chain))
	}
	if t.kind == tableOfVerdicts {
		p.result++
		out.Class, out.Events = "verdicts", t.events
	}
	for i, row := range t.rows {
		for column, c := range row {
			if c.link != "" { // The summary comes before all results, and has a row for each.
				out.Rows[i][column].Link = p.traceID(cmp.Or(p.result, i+1), c.link)
			}
		}
	}
	if t.kind == tableOfSettings {
		out.Summary = "Settings:"
		for _, row := range t.rows {
			out.Summary += " " + row[0].text + "=" + row[1].text
			if row[2].text == settings.Assumed {
				out.Summary += " (assumed)"
			}
		}
	}
	addHTML(p, "table", out)
}

func (p *htmlPage) command(lead, line string) {
	p.paragraph(lead)
	addHTML(p, "command", line)
}

func (p *htmlPage) trace(f figure) {
	player := web.Player{ID: p.traceID(p.result, f.name), Trace: f.Trace}
	if f.more != nil && f.more.advice != nil {
		player.Remedy = f.more.remedyHTML()
	}
	if p.add(string(player.HTML())); f.more != nil {
		p.furtherRuns(f.more)
	}
}

// warnings follow the heading and the verdicts, because whoever is sent the page does not see standard error.
func (p *htmlPage) warnings(results ...check.Result) {
	var lines []string
	about := map[string][]string{}
	for _, r := range results {
		for _, warning := range r.Warnings {
			about[warning] = append(about[warning], r.Name)
			if len(about[warning]) == 1 {
				lines = append(lines, warning)
			}
		}
	}
	for i, warning := range lines {
		if names := about[warning]; len(names) < len(results) {
			lines[i] += " [" + shortList(names, maxLabels) + "]"
		}
	}
	p.blocks = slices.Insert(p.blocks, min(2, len(p.blocks)), string(web.Fill(htmlTemplates, "warnings", lines)))
}

type htmlTable struct {
	Header []string
	Rows   [][]htmlCell
	// Summary replaces the table until it is opened, if set.
	Summary string
	Class   string
	Events  []model.Event
}

type htmlCell struct{ Text, Brief, Class, Link string }

var toneClasses = map[tone]string{good: "good", bad: "bad", lessBad: "bad less", leastBad: "bad least", caution: "caution", aside: "aside"}

func newHTMLTable(t table) (out htmlTable) {
	if t.kind == tableOfData {
		out.Header = t.header
	}
	for _, row := range t.rows {
		cells := make([]htmlCell, len(row))
		for i, c := range row {
			cells[i] = htmlCell{Text: cmp.Or(c.short, c.text), Brief: c.brief, Class: toneClasses[c.tone]}
		}
		out.Rows = append(out.Rows, cells)
	}
	return out
}

// htmlRow is the full report of one row of a matrix, folded away.
type htmlRow struct {
	ID, Title string
	Body      template.HTML
}

func (p *htmlPage) matrix(d saved.Document, supplements Supplements) {
	m, properties := newMatrix(d.Results), checked(d.Results...)
	t := newHTMLTable(m.table(properties))
	t.Class = "matrix"
	rows := make([]htmlRow, len(d.Results))
	for i, r := range d.Results {
		full := &htmlPage{result: i, numbered: true}
		writeGroup(full, group{r}, contents{detail: Verbose, supplements: supplements})
		full.warnings(r)
		rows[i] = htmlRow{rowID(i + 1), fmt.Sprintf("Row %d: %s", i+1, r.Name), full.body()}
		for _, property := range properties {
			c := &t.Rows[i][slices.Index(t.Header, property.String())]
			c.Link = rowID(i + 1)
			if run := supplements.link(r, property, 0); run != "" {
				c.Link = p.traceID(i+1, run)
			}
		}
	}
	p.heading(matrixHeading)
	addHTML(p, "table", t)
	addHTML(p, "narrow", "A cell has the fewest faults that break the property, and * if they also need a stall. ✓ is holds, and ? is unknown.")
	m.explain(p, shortCells+" Each cell opens its trace or its row.")
	writeShard(p, d)
	addHTML(p, "rows", rows)
}
