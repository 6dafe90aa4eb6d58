package report

import (
	"cmp"
	"context"
	"slices"

	"kafkamc/check"
	"kafkamc/internal/advise"
	"kafkamc/internal/saved"
	"kafkamc/internal/settings"
	"kafkamc/invariants"
	"kafkamc/traces/view"
)

// maxFurtherRuns keeps a page to a few megabytes, and its search to seconds.
const maxFurtherRuns = 100

// Supplements are what a web page adds to each violation: runs for its other fault sets, and a remedy. The nil map adds nothing.
type Supplements map[subject]*supplement

// A subject is one property of a result.
type subject struct {
	name     string
	settings settings.Settings
	bounds   check.Bounds
	property invariants.Property
}

func subjectOf(r check.Result, p invariants.Property) subject {
	return subject{r.Name, r.Settings, r.Bounds, p}
}

type supplement struct {
	result   check.Result
	property invariants.Property
	// runs are by the index in BreaksWith.
	runs map[int]*view.Trace
	// advice is nil for another protocol.
	advice *advise.Advice
}

func (s *supplement) outcome() check.Outcome { return s.result.Properties[s.property] }

// link names the run for one of the property's fault sets. It is empty if the report has none.
func (s Supplements) link(r check.Result, p invariants.Property, set int) string {
	if more := s[subjectOf(r, p)]; r.Properties[p].Steps() == 0 || set > 0 && (more == nil || more.runs[set] == nil) {
		return ""
	}
	return runName(p, set)
}

// Supplement searches for what HTML adds to the document's violations. What ctx cuts short is missing from the page, which says so.
func Supplement(ctx context.Context, d saved.Document, options check.Options) (Supplements, error) {
	options.Shard, options.Coverage = check.Shard{}, false
	supplements, checker := Supplements{}, &check.Checker{Options: options}
	var all []*supplement
	for _, r := range shownInFull(d) {
		for _, p := range checked(r) {
			// An earlier model's fault sets may have no run in this one.
			if r.Properties[p].Steps() > 0 && (r.Model == check.Revision || r.Setup != nil) && supplements[subjectOf(r, p)] == nil {
				all = append(all, &supplement{result: r, property: p, runs: map[int]*view.Trace{}})
				supplements[subjectOf(r, p)] = all[len(all)-1]
			}
		}
	}
	for _, s := range all {
		if s.result.Setup != nil {
			continue
		}
		adviser := advise.Adviser{Bounds: s.result.Bounds, Properties: []invariants.Property{s.property}, MaxRF: advise.DefaultMaxRF, Checker: checker}
		advice, err := adviser.ForSettings(ctx, s.result.Resolved)
		if err != nil {
			return nil, err
		}
		s.advice = &advice
	}
	return supplements, findRuns(ctx, checker, all)
}

func shownInFull(d saved.Document) (results []check.Result) {
	if d.IsMatrix() {
		return d.Results
	}
	for _, g := range groupResults(d.Results) {
		results = append(results, g[0])
	}
	return results
}

// findRuns gives every family a run before any gets a second.
func findRuns(ctx context.Context, checker *check.Checker, all []*supplement) error {
	type wish struct {
		*supplement
		set, rank int
	}
	var wishes []wish
	for _, s := range all {
		for _, f := range familiesOf(s.outcome()) {
			for rank, set := range f.own {
				if set > 0 {
					wishes = append(wishes, wish{s, set, rank})
				}
			}
		}
	}
	slices.SortStableFunc(wishes, func(a, b wish) int { return cmp.Compare(a.rank, b.rank) })
	wishes = wishes[:min(len(wishes), maxFurtherRuns)]
	questions := make([]check.Question, len(wishes))
	for i, w := range wishes {
		questions[i] = check.Question{
			Resolved: w.result.Resolved, Setup: w.result.Setup, Bounds: w.result.Bounds.Narrow(w.outcome().BreaksWith[w.set]),
			Properties: []invariants.Property{w.property}, QuickTraces: true,
		}
		questions[i].Open = nil
	}
	results, err := checker.Answer(ctx, questions...)
	for i, r := range results {
		// An unfinished search may have listed a set that is not minimal, whose subset has the run.
		if w, found := wishes[i], r.Properties[wishes[i].property]; found.Steps() > 0 && found.BreaksWith[0] == w.outcome().BreaksWith[w.set] {
			w.runs[w.set] = found.View(w.property)
		}
	}
	return err
}
