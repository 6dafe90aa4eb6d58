package walk

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/dustin/go-humanize/english"

	"kafkamc/check"
	"kafkamc/fault"
	"kafkamc/internal/driver"
	"kafkamc/internal/report"
	"kafkamc/internal/text/markup"
	"kafkamc/invariants"
	"kafkamc/traces/view"
)

// handover is long enough for a search to end after its page has given it up.
const handover = time.Second

// stopCauses end the sentence "The search ..." where the explorer says it otherwise than a report.
var stopCauses = map[check.Reason]string{
	check.Timeout: report.StopCause(check.Timeout) + " (--timeout allows more)",
	check.TooFar:  "reached its limit of states",
	check.Client:  "met a failure in which this client's behaviour is not known",
	check.Input:   "found nothing, but input that was not read may change the settings",
}

// answer is how a search has ended. A way that it found has Steps, from the number First on.
type answer struct {
	Verdict                   check.Verdict
	StopCause, States, Target string
	Further                   fault.Set
	First                     int
	Steps                     []view.Step
	Length, Address           string
}

// A searcher runs one search at a time.
type searcher[S any, T driver.Step] struct {
	limits Limits
	// searching holds a token while a search runs.
	searching chan struct{}
}

func (s searcher[S, T]) search(v visit[S, T], w http.ResponseWriter, r *http.Request) error {
	walk, properties := v.walk, v.question.Properties
	if name := r.URL.Query().Get("property"); name != "" {
		i := slices.IndexFunc(properties, func(p invariants.Property) bool { return p.String() == name })
		if i < 0 {
			return &refusalError{Status: http.StatusBadRequest, Text: "The properties are " + markup.Join(properties, ", ") + "."}
		}
		properties = properties[i : i+1]
	}
	select {
	case s.searching <- struct{}{}:
		defer func() { <-s.searching }()
	case <-time.After(handover):
		return &refusalError{Status: http.StatusTooManyRequests, Text: "Another search is running. Try again when it has ended."}
	}
	ctx, cancel := context.WithTimeout(r.Context(), s.limits.Time)
	defer cancel()
	way, err := v.protocol.Search(ctx, walk, properties, s.limits)
	if err != nil {
		return err
	}
	end, err := v.protocol.Describe(way.Walk)
	if err != nil {
		return err
	}
	a := answer{
		Verdict: way.Verdict, StopCause: cmp.Or(stopCauses[way.Reason], report.StopCause(way.Reason)),
		States: markup.Count(int(way.States), "state"), Target: series(properties, "or"),
		First: len(walk.Steps) + 1, Steps: end.Trace.Steps[len(walk.Steps):], Address: v.address(v.tokens(way.Walk)),
	}
	if way.Verdict == check.Violated {
		broken := slices.DeleteFunc(end.broken(), func(p invariants.Property) bool { return !slices.Contains(properties, p) })
		a.Target, a.Length = series(broken, "and"), markup.Count(len(a.Steps), "more step")
	}
	for kind, n := range way.Walk.Faults {
		a.Further[kind] = n - walk.Faults[kind]
	}
	return templates.ExecuteTemplate(w, "answer", a)
}

func series(properties []invariants.Property, conjunction string) string {
	var names []string
	for _, p := range properties {
		names = append(names, p.String())
	}
	return english.WordSeries(names, conjunction)
}
