// Package report writes results for people: as text, Markdown or a Mermaid diagram. What it writes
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

	"kafkamc/check"
	"kafkamc/internal/saved"
	"kafkamc/internal/settings"
	"kafkamc/internal/text/markup"
	"kafkamc/invariants"
)

// Text reports each result in full, for a terminal.
func Text(d saved.Document, palette markup.Palette) string {
	return write(&textPage{palette: palette}, d)
}

// Markdown reports each result in full.
func Markdown(d saved.Document) string { return write(&markdownPage{}, d) }

// Mermaid draws every trace in one sequence diagram, with the verdicts as notes.
func Mermaid(d saved.Document) string { return write(&mermaidPage{}, d) }

func write(p page, d saved.Document) string {
	groups := groupResults(d.Results)
	for _, g := range groups {
		writeGroup(p, g)
	}
	if len(groups) > 1 {
		p.heading("Summary")
		p.table(summaryTable(groups))
	}
	writeShard(p, d)
	if d.Command == "check" && d.Verdict() == check.Violated {
		p.command("To find the smallest changes of settings that would make the properties hold, run",
			shellescape.QuoteCommand(append([]string{"mc", "advise"}, d.Arguments...)))
	}
	return p.String()
}

func writeGroup(p page, g group) {
	r := g[0]
	p.heading(g.title())
	if len(g) > 1 {
		p.paragraph("The same settings apply to " + shortList(g.labels(), maxLabels) + ".")
	}
	if r.Unchecked {
		p.alert("Not checked: " + r.Unread[0].Cause + ".")
		p.table(verdictTable(r))
		return
	}
	p.table(settingsTable(g))
	p.paragraph(append([]string{producerSentence(r.Settings.FreshProducer)}, boundsSentences(r.Bounds, r.Settings)...)...)
	if r.Availability.Writable {
		p.paragraph(availabilitySentences(r)...)
	} else {
		p.alert(neverWritableSentence(r.Availability))
	}
	p.table(verdictTable(r))
	if sentences := slices.Concat(unboundedSentences(r), olderReleaseSentences(r)); sentences != nil {
		p.paragraph(sentences...)
	}
	if r.Incomplete != nil {
		p.alert(incompleteSentence(*r.Incomplete))
		if len(r.Incomplete.Unfinished) > 0 {
			p.paragraph(progressSentences(r)...)
		}
	}
	for _, property := range checked(r) {
		if t := r.Properties[property].Trace; t != nil {
			p.trace(property.String(), t)
		}
	}
	if t := r.Availability.Stuck; t != nil {
		p.trace("writes", t)
	}
	if r.Coverage != nil {
		p.table(coverageTable(r.Coverage))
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
	return slices.DeleteFunc(invariants.All(), func(p invariants.Property) bool {
		return !slices.ContainsFunc(results, func(r check.Result) bool { return r.Properties[p].Verdict != "" })
	})
}

// shownKeys leaves out what a sentence says better, and lists that are empty.
func shownKeys(s settings.Settings) []settings.Key {
	return slices.DeleteFunc(settings.Keys(), func(key settings.Key) bool {
		return key == settings.FreshProducer || s.Text(key) == ""
	})
}

func settingsTable(g group) table {
	s := g[0].Settings
	t := table{header: []string{"Setting", "Value", "From"}, selfEvident: true, summary: settingsLine(s, shownKeys(s))}
	for _, key := range shownKeys(s) {
		t.rows = append(t.rows, append(plainCells(string(key), s.Text(key)), cell{text: g.origin(key), tone: aside}))
	}
	return t
}

// settingsLine reads as "acks=1 rf=3".
func settingsLine(s settings.Settings, keys []settings.Key) string {
	pairs := make([]string, len(keys))
	for i, key := range keys {
		pairs[i] = string(key) + "=" + s.Text(key)
	}
	return strings.Join(pairs, " ")
}

// LabelMarkdown names the release and the main settings, with any other that was given.
func LabelMarkdown(r settings.Resolved) string {
	always := []settings.Key{settings.Acks, settings.Idempotence, settings.RF, settings.MinISR}
	keys := slices.DeleteFunc(settings.Keys(), func(key settings.Key) bool {
		origin := r.Origins[key.JSON()]
		given := origin != "" && origin != settings.Assumed && !strings.HasPrefix(origin, "default of")
		return key == settings.Kafka || !given && !slices.Contains(always, key)
	})
	return fmt.Sprintf("Kafka %s, with %s:", r.Settings.Kafka, markup.CodeCell(settingsLine(r.Settings, keys)))
}

func verdictTable(r check.Result) table {
	t := table{header: []string{"Property", "Verdict", "Detail"}, selfEvident: true}
	for _, property := range checked(r) {
		for i, detail := range details(r, property) {
			row := plainCells("", "", detail)
			if i == 0 {
				row[0].text, row[1] = property.String(), verdictCell(r, property)
			}
			t.rows = append(t.rows, row)
		}
	}
	return t
}

func verdictCell(r check.Result, property invariants.Property) cell {
	c := cell{text: string(r.Properties[property].Verdict), tone: caution}
	switch verdict := r.Properties[property].Verdict; {
	case verdict == "":
		c.tone = neutral
	case verdict == check.Violated:
		c.tone = bad
	case verdict == check.Holds && !verdict.Vacuous(r.Availability):
		c.tone = good
	}
	return c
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
	t.summary = markup.Count(len(groups), "distinct configuration") + ", as shown above"
	for _, g := range groups {
		var row []cell
		for _, property := range properties {
			row = append(row, verdictCell(g[0], property))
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
