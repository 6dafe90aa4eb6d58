package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/dustin/go-humanize/english"

	"kafkamc/check"
	"kafkamc/fault"
	"kafkamc/internal/chain"
	"kafkamc/internal/saved"
	"kafkamc/internal/settings"
	"kafkamc/internal/text/markup"
	"kafkamc/pipeline"
)

// This file reports pipelines that files describe.

// Chain is the verdict of a pipeline and of each of its stages, for a terminal.
func Chain(v chain.Verdict, palette markup.Palette) string {
	p := &textPage{palette: palette}
	writeChain(p, v)
	return p.String()
}

// writePipelines keeps a brief report short: one table for many pipelines, and no traces for one of several hops.
func writePipelines(p page, d saved.Document, c contents) {
	if len(d.Pipelines) > mostInFull {
		p.heading("Pipelines")
		p.table(pipelinesTable(d.Pipelines))
		if p.paragraph(setsLegend); c.detail == Brief {
			p.paragraph("For settings and traces, pick with --app NAME and the files of one cluster, or add --verbose.")
			return
		}
	}
	for _, v := range d.Pipelines {
		var results []check.Result
		for _, stage := range v.Stages {
			results = append(results, d.Results[stage.Result])
		}
		if len(v.Stages) > 1 {
			writeChain(p, v)
		}
		if v.Hops() > 1 && c.detail == Brief {
			p.paragraph(slices.Concat(logSentences(results...), habitSentences(results...),
				[]string{"Bounds: " + limits(results[len(results)-1], 0) + ". For each stage's fault sets and traces, add --verbose."})...)
			continue
		}
		for _, r := range results {
			writeGroup(p, group{r}, c)
		}
	}
	if args := slices.DeleteFunc(slices.Clone(d.Arguments), func(arg string) bool { return strings.HasPrefix(arg, "-") }); d.Verdict() == check.Violated && len(args) == len(d.Arguments) {
		p.command("For the smallest changes that help, run", shellescape.QuoteCommand(append([]string{"mc", "advise"}, args...)))
	}
}

const setsLegend = "A cell has the most ordinary fault set that breaks the property, and (+N) counts the other minimal sets."

func pipelinesTable(all []chain.Verdict) (t table) {
	var whole []check.Result
	for _, v := range all {
		whole = append(whole, v.Result())
	}
	properties := checked(whole...)[:min(2, len(checked(whole...)))]
	for _, p := range properties {
		t.header = append(t.header, p.String())
	}
	t.header = append(t.header, "pipeline")
	slices.SortStableFunc(whole, func(a, b check.Result) int { return slices.Compare(safety(a, properties), safety(b, properties)) })
	var others []int
	index := map[string]int{}
	for _, r := range whole {
		var row []cell
		for _, p := range properties {
			row = append(row, setsCell(r.Properties[p]))
		}
		consumer, _, _ := strings.Cut(r.Name, " in ") // Clusters on which it does the same share a row.
		if i, known := index[fmt.Sprint(row, consumer)]; known {
			others[i]++
			continue
		}
		index[fmt.Sprint(row, consumer)], t.rows, others = len(t.rows), append(t.rows, append(row, cell{text: r.Name})), append(others, 0)
	}
	for i, n := range others {
		if n > 0 {
			t.rows[i][len(properties)].text += fmt.Sprintf(" and %d more", n)
		}
	}
	return t
}

func setsCell(o check.Outcome) cell {
	c := cell{text: cmp.Or(string(o.Verdict), "-"), tone: map[check.Verdict]tone{check.Holds: good, check.Violated: bad, check.Unknown: caution}[o.Verdict]}
	if len(o.BreaksWith) > 0 && o.BreaksWith[0].Total() > 1 {
		c.tone = lessBad
	}
	if n := len(o.BreaksWith); n > 1 {
		c.text = fmt.Sprintf("%s (+%d)", o.BreaksWith[0], n-1)
	} else if n == 1 {
		c.text = o.BreaksWith[0].String()
	}
	return c
}

func writeChain(p page, v chain.Verdict) {
	whole := v.Result()
	verdicts, stages := table{kind: tableOfVerdicts, header: []string{"Property", "Verdict", "Detail"}}, table{header: []string{"stage", "writes"}, chain: &v}
	for _, property := range checked(whole) {
		o, detail := v.Properties[property], property.Promise()
		switch {
		case o.Verdict == check.Violated:
			detail = fmt.Sprintf("at %s, by %s", o.Hop, setsCell(o.Outcome).text)
		case o.Withheld == check.Assumed:
			detail = fmt.Sprintf("at %s: it depends on %s", o.Hop, factNames(o.DependsOn))
		case o.Verdict == check.Unknown:
			detail = fmt.Sprintf("at %s: %s", o.Hop, cmp.Or(withheld[o.Withheld], "the search was cut short"))
		}
		verdicts.rows, stages.header = append(verdicts.rows, []cell{{text: property.String()}, verdictCell(whole, property), {text: detail}}), append(stages.header, property.String())
	}
	for _, stage := range v.Stages {
		row := plainCells(stage.Name, cmp.Or(stage.Out, "?"))
		for _, property := range checked(whole) {
			row = append(row, setsCell(stage.Properties[property]))
		}
		stages.rows = append(stages.rows, row)
	}
	p.heading(strings.TrimSuffix(v.Name+", from end to end: "+chain.Guarantee(v.Properties[pipeline.AtLeastOnce].Verdict, v.Properties[pipeline.AtMostOnce].Verdict), ": "))
	p.table(verdicts)
	p.table(stages)
	if !v.Works {
		p.alert("One of its topics accepts no write, so \"holds\" says nothing.")
	}
	if v.Hops() > 1 {
		for _, sentence := range dependenceSentences(whole) {
			p.alert(sentence)
		}
	}
}

// logSentences say which faults of the brokers make each log lose its tail. Logs that are alike share a sentence.
func logSentences(results ...check.Result) (sentences []string) {
	var endings []string
	topics := map[string][]string{}
	for _, r := range results {
		for _, l := range r.Logs {
			name, ending := logWords(l, len(results) == 1)
			if topics[ending] == nil {
				endings = append(endings, ending)
			}
			if !slices.Contains(topics[ending], name) {
				topics[ending] = append(topics[ending], name)
			}
		}
	}
	for _, ending := range endings {
		if names := english.WordSeries(topics[ending], "and"); ending == "" {
			sentences = append(sentences, "Within the bounds, the brokers lose nothing of "+names+".")
		} else {
			sentences = append(sentences, "The brokers can lose the tail of "+names+" "+ending+".")
		}
	}
	return sentences
}

// logWords has no ending for a log that loses nothing.
func logWords(l check.Log, withFault bool) (name, ending string) {
	if name = l.Topic; l.Assumed {
		name = fmt.Sprintf("an %s like %s", strings.TrimPrefix(l.Fault.String(), "lose-"), l.Topic)
	}
	if len(l.BreaksWith) == 0 {
		return name, ""
	}
	if withFault {
		name += " (" + l.Fault.String() + ")"
	}
	return name, strings.TrimSuffix("with "+setsPhrase(l.BreaksWith)+". Change "+l.Change, ". Change ")
}

func setsPhrase(sets []fault.Set) string {
	const most = 3
	if len(sets) > most {
		return fmt.Sprintf("%s or %s", markup.Join(sets[:most-1], ", "), markup.Count(len(sets)-most+1, "other set"))
	}
	return orSeries(sets)
}

// habitSentences name what only the code can say, and was taken at its likeliest.
func habitSentences(results ...check.Result) []string {
	var clauses []string
	for _, r := range results {
		if r.Setup == nil || r.Unchecked {
			continue
		}
		line := setupLine(r, func(key settings.Key) bool { return r.Origins[key.JSON()] == settings.Assumed })
		if label := (group{r}).labels()[0]; line != "" && len(results) > 1 {
			clauses = append(clauses, line+" for "+label)
		} else if line != "" {
			clauses = append(clauses, line)
		}
	}
	if clauses == nil {
		return nil
	}
	return []string{"The files do not say, so this takes " + strings.Join(clauses, "; ") + ". Declare what is true with flags, or under a hop's settings in a spec."}
}
