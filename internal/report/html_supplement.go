package report

import (
	"fmt"
	"html/template"

	"kafkamc/check"
	"kafkamc/internal/advise"
	"kafkamc/internal/text/markup"
	"kafkamc/internal/web"
)

// htmlFamily is the further runs of one family. Missing are its fault sets that have none.
type htmlFamily struct {
	Title   string
	Runs    []htmlRun
	Missing []string
}

type htmlRun struct {
	Faults string
	Player template.HTML
}

// furtherRuns folds away a run for each fault set after the first.
func (p *htmlPage) furtherRuns(s *supplement) {
	sets := s.outcome().BreaksWith
	var families []htmlFamily
	for _, f := range familiesOf(s.outcome()) {
		out := htmlFamily{Title: by(s.result, f)}
		for _, i := range f.own {
			if run := s.runs[i]; run != nil {
				out.Runs = append(out.Runs, htmlRun{sets[i].String(), web.Player{ID: p.traceID(p.result, runName(s.property, i)), Trace: run}.HTML()})
			} else if i > 0 {
				out.Missing = append(out.Missing, sets[i].String())
			}
		}
		if out.Runs != nil || out.Missing != nil {
			families = append(families, out)
		}
	}
	if families == nil {
		return
	}
	addHTML(p, "further", struct {
		Title    string
		Families []htmlFamily
		Most     int
	}{fmt.Sprintf("%s to break %s", markup.Count(len(sets)-1, "other way"), s.property), families, maxFurtherRuns})
}

// htmlOption is one remedy, or the lack of any.
type htmlOption struct {
	Steps   []advise.Step
	Effect  string
	Price   string
	Caveats template.HTML
}

// remedyHTML names Kafka's own keys and no flag, since the reader of a page may not have mc.
func (s *supplement) remedyHTML() template.HTML {
	a, r := s.advice, s.result
	var options []htmlOption
	for _, o := range a.Options {
		caveats := &htmlPage{}
		for _, warning := range o.Warnings {
			caveats.alert("Warning: " + warning + ".")
		}
		effect := fmt.Sprintf("Then %s holds within the same bounds.", s.property)
		if len(o.Doubted)+len(r.OpenKeys)+len(r.Unread) > 0 {
			effect = fmt.Sprintf("Then %s may hold: the search finds no violation with the settings shown.", s.property)
		}
		if len(r.OpenKeys)+len(r.Unread) > 0 {
			caveats.alert("The input leaves some settings open or was not all read, and other values may break it. mc advise checks those too.")
		}
		writeCaveats(caveats, o.Settings, o.Doubted, nil)
		if o.OnOlderReleases != nil {
			lead := fmt.Sprintf("That is for Kafka %s, which is only assumed. On some older releases no-lost-ack is violated even then:", o.Settings.Kafka)
			caveats.paragraph(append([]string{lead}, olderReleaseLines(o.OnOlderReleases)...)...)
		}
		options = append(options, htmlOption{o.Remedy.Steps, effect, priceSentence(o, a.Current.Availability), caveats.body()})
	}
	switch {
	case options != nil:
	case a.Verdict() == check.Violated:
		options = []htmlOption{{Effect: fmt.Sprintf("No change of settings helps, with a replication factor of up to %d. %s",
			max(advise.DefaultMaxRF, r.Settings.RF), otherRemedy(s.property, r.Settings))}}
	default:
		options = []htmlOption{{Effect: "The search for one gave no answer."}}
	}
	return web.Fill(htmlTemplates, "remedy", struct {
		First  htmlOption
		Others []htmlOption
	}{options[0], options[1:]})
}
