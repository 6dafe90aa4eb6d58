// Package report writes results for people: as text, Markdown, Mermaid, SVG or HTML. What it writes
// is the same on every run, so it leaves out the statistics.
package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"kafkamc/check"
	"kafkamc/internal/saved"
	"kafkamc/internal/text/markup"
	"kafkamc/invariants"
	"kafkamc/traces"
	"kafkamc/traces/view"
)

// Detail is how much a report says.
type Detail bool

// The amounts of detail.
const (
	// Brief folds routine steps, and names only the settings that matter or were assumed.
	Brief Detail = false
	// Verbose shows every step, and every setting with its origin.
	Verbose Detail = true
)

func (d Detail) style() view.Style { return view.Style{Explain: true, Fold: d == Brief} }

// contents say what a report has.
type contents struct {
	detail Detail
	// fewTraces leaves out a trace that takes more faults than another, unless it loses a record.
	fewTraces   bool
	supplements Supplements
}

// Text reports each result, for a terminal.
func Text(d saved.Document, palette markup.Palette, detail Detail) string {
	p := &textPage{palette: palette, detail: detail}
	writeReadable(p, d, contents{detail: detail, fewTraces: detail == Brief && d.Command == "check" && !slices.Contains(d.Arguments, "--property")})
	return p.String()
}

// Markdown reports each result.
func Markdown(d saved.Document, detail Detail) string {
	p := &markdownPage{detail: detail}
	writeReadable(p, d, contents{detail: detail})
	return p.String()
}

// writeReadable has an overview in place of many results, unless the user has picked them or asked for all.
func writeReadable(p page, d saved.Document, c contents) {
	groups := groupResults(d.Results)
	if len(groups) <= mostInFull || d.Command != "check" || c.detail == Verbose || slices.Contains(d.Arguments, "--topic") {
		write(p, d, c)
		return
	}
	writeOverview(p, d.Results)
	finish(p, d)
}

func write(p page, d saved.Document, c contents) {
	if d.Pipelines != nil {
		writePipelines(p, d, c)
		return
	}
	groups := groupResults(d.Results)
	if len(groups) > 1 {
		p.heading("Summary")
		p.table(summaryTable(groups))
	}
	for _, g := range groups {
		writeGroup(p, g, c)
	}
	finish(p, d)
}

func finish(p page, d saved.Document) {
	writeShard(p, d)
	if d.Command == "check" && d.Verdict() == check.Violated {
		p.command("For the smallest changes of settings that help, run", shellescape.QuoteCommand(append([]string{"mc", "advise"}, d.Arguments...)))
	}
	if d.NotCovered != "" {
		p.command("These verdicts cover neither the consumers nor the transactions in the files. For those, run", d.NotCovered)
	}
}

// writeGroup has the verdicts first, then what is left undecided, then the settings and bounds, and last the traces.
func writeGroup(p page, g group, c contents) {
	r := g[0]
	p.heading(g.title())
	p.table(verdictTable(r, c.supplements))
	writeUndecided(p, r)
	if sentences := slices.Concat(vocabularyOf(r.Bounds).legend(r), unboundedSentences(r), olderReleaseSentences(r.Settings, olderReleases(r))); sentences != nil {
		p.paragraph(sentences...)
	}
	if len(g) > 1 {
		p.paragraph("The same settings apply to " + shortList(g.labels(), maxLabels) + ".")
	}
	if r.Unchecked {
		return
	}
	under := caption(r)
	if r.Setup != nil {
		p.paragraph(setupSentences(r)...)
	} else {
		writeCluster(p, g, c.detail)
	}
	writeViolations(p, r, under, c)
	draw := func(name string, t *traces.Trace) {
		if t != nil {
			p.trace(figure{Trace: t.View(name), name: name, caption: under})
		}
	}
	draw("writes", r.Availability.Stuck)
	draw("run", r.Run)
	if r.SetupRun != nil {
		p.trace(figure{Trace: r.SetupRun.View(), name: "run", caption: under})
	}
	if r.Coverage != nil {
		p.table(coverageTable(r.Coverage))
	}
}

func writeViolations(p page, r check.Result, caption string, c contents) {
	traced := slices.DeleteFunc(checked(r), func(property invariants.Property) bool { return r.Properties[property].Steps() == 0 })
	faults := func(property invariants.Property) int { return r.Properties[property].BreaksWith[0].Total() }
	var leftOut []string
	for _, property := range traced {
		loses := property == invariants.NoLostAck || property == invariants.NoLostRead
		if c.fewTraces && !loses && slices.ContainsFunc(traced, func(other invariants.Property) bool { return faults(other) < faults(property) }) {
			leftOut = append(leftOut, property.String())
			continue
		}
		p.trace(figure{Trace: r.Properties[property].View(property), name: runName(property, 0), caption: caption, more: c.supplements[subjectOf(r, property)]})
	}
	if leftOut != nil {
		p.paragraph(fmt.Sprintf("For a trace of %s, add --verbose or --property %s.", english.WordSeries(leftOut, "and"), strings.Join(leftOut, ",")))
	}
}

// writeCluster has the settings, the bounds and the availability of the producer's path.
func writeCluster(p page, g group, detail Detail) {
	r := g[0]
	sentences := slices.Concat(writeSettings(p, g, detail), boundsSentences(r), glossSentences(r.Bounds))
	if r.Availability.Writable {
		sentences = append(sentences, availabilitySentences(r)...)
	}
	p.paragraph(sentences...)
}

func writeUndecided(p page, r check.Result) {
	if r.Unchecked {
		p.alert("Not checked: " + r.Unread[0].Cause + ".")
		return
	}
	if !r.Availability.Writable {
		p.alert(neverWritableSentence(r.Availability))
	}
	if i := r.Incomplete; i != nil {
		if sentence := incompleteSentence(r); sentence != "" {
			p.alert(sentence)
		}
		if len(i.Unfinished) > 0 && i.Reason != check.Walked {
			p.paragraph(progressSentences(r)...)
		}
	}
	for _, sentence := range dependenceSentences(r) {
		p.alert(sentence)
	}
}

func writeShard(p page, d saved.Document) {
	if d.Shard == nil {
		return
	}
	state := "finished its share"
	if d.CutShort() {
		state = "did not finish its share"
	}
	p.paragraph(fmt.Sprintf(`Shard %s %s. For the verdicts, save each shard with --format json and join them with "mc merge".`,
		d.Shard, state))
}

// checked lists the properties that any of the results has a verdict for.
func checked(results ...check.Result) []invariants.Property {
	return slices.DeleteFunc(invariants.Catalogue(), func(p invariants.Property) bool {
		return !slices.ContainsFunc(results, func(r check.Result) bool { return r.Properties[p].Verdict != "" })
	})
}

func summaryTable(groups []group) table {
	var firsts []check.Result
	for _, g := range groups {
		firsts = append(firsts, g[0])
	}
	properties := checked(firsts...)
	var t table
	for _, property := range properties {
		t.header = append(t.header, property.String())
	}
	t.header = append(t.header, "configuration")
	t.summary = markup.Count(len(groups), "distinct configuration") + ", as shown below"
	for _, g := range groups {
		var row []cell
		for _, property := range properties {
			row = append(row, verdictCell(g[0], property))
			row[len(row)-1].link = Supplements{}.link(g[0], property, 0)
		}
		name := g.title()
		if !g[0].Availability.Writable {
			name += " (accepts no write)"
		}
		t.rows = append(t.rows, append(row, cell{text: name}))
	}
	return t
}

func coverageTable(coverage map[string]int64) table {
	t := table{header: []string{"action or error", "times fired"}}
	names := slices.SortedFunc(maps.Keys(coverage), func(a, b string) int {
		return cmp.Or(cmp.Compare(coverage[b], coverage[a]), cmp.Compare(a, b))
	})
	for _, name := range names {
		t.rows = append(t.rows, plainCells(name, humanize.Comma(coverage[name])))
	}
	return t
}
