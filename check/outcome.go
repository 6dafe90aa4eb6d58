package check

import (
	"cmp"
	"slices"

	"kafkamc/fault"
	"kafkamc/invariants"
	"kafkamc/traces"
	"kafkamc/traces/view"
)

// Outcome is a property's verdict with its evidence.
type Outcome struct {
	Verdict Verdict `json:"verdict"`
	// BreaksWith lists the minimal fault sets found: the fewest first, then those that need no stall and no new group, then the mildest.
	BreaksWith []fault.Set `json:"breaks_with,omitempty"`
	// NeedsStall are those of them that break nothing if the producer and the brokers are prompt. For those also
	// in NeedsBrokerStall a broker must stall; for the rest a stalled producer is enough. StallUnknown are
	// those for which that was not settled.
	NeedsStall       []fault.Set `json:"needs_stall,omitempty"`
	NeedsBrokerStall []fault.Set `json:"needs_broker_stall,omitempty"`
	StallUnknown     []fault.Set `json:"stall_unknown,omitempty"`
	// OnlyFresh and OnlyEstablished are those that break it for just one of the two producers, where both were searched.
	OnlyFresh       []fault.Set `json:"only_fresh,omitempty"`
	OnlyEstablished []fault.Set `json:"only_established,omitempty"`
	// OnlyNewGroup are those that break a pipeline only if its group is new, where both kinds of group were searched.
	OnlyNewGroup []fault.Set `json:"only_new_group,omitempty"`
	// Trace is for the first set. It is missing if its search was cut short or not wanted.
	Trace *traces.Trace `json:"trace,omitempty"`
	// AnyRecords: with uncounted faults, it holds for any number of records too.
	AnyRecords bool `json:"any_records,omitempty"`
	// Withheld says why the verdict is unknown, if the search itself ran to its end and found no violation.
	Withheld Reason `json:"withheld,omitempty"`
	// DependsOn has the facts that the input leaves open, and for some of whose values the property does not hold.
	DependsOn []Dependence `json:"depends_on,omitempty"`
	// OnOlderReleases lists the lines of Kafka on which no-lost-ack is violated, newest first, if it
	// holds on a release that was only assumed.
	OnOlderReleases []OlderRelease `json:"on_older_releases,omitempty"`
	// SetupTrace stands for Trace in the result of a Setup.
	SetupTrace SetupTrace `json:"-"`
}

// View is the trace of any protocol in the form that renderers draw, or nil if there is none.
func (o Outcome) View(p invariants.Property) *view.Trace {
	switch {
	case o.Trace != nil:
		return o.Trace.View(p.String())
	case o.SetupTrace != nil:
		return o.SetupTrace.View()
	}
	return nil
}

// Steps is the length of that trace, or 0 if there is none.
func (o Outcome) Steps() int {
	switch {
	case o.Trace != nil:
		return len(o.Trace.Steps)
	case o.SetupTrace != nil:
		return o.SetupTrace.Len()
	}
	return 0
}

// Subsets are the lists that classify the sets of BreaksWith, by their JSON keys.
func (o *Outcome) Subsets() map[string]*[]fault.Set {
	return map[string]*[]fault.Set{
		"needs_stall": &o.NeedsStall, "needs_broker_stall": &o.NeedsBrokerStall, "stall_unknown": &o.StallUnknown,
		"only_fresh": &o.OnlyFresh, "only_established": &o.OnlyEstablished, "only_new_group": &o.OnlyNewGroup,
	}
}

// Mildest is BreaksWith with the fewest and mildest first, whether or not they need a stall.
func (o Outcome) Mildest() []fault.Set {
	return slices.SortedFunc(slices.Values(o.BreaksWith), fault.Set.Compare)
}

func (o Outcome) stall(set fault.Set) traces.Stall {
	switch {
	case slices.Contains(o.NeedsStall, set):
		return traces.StallNeeded
	case slices.Contains(o.StallUnknown, set):
		return traces.StallUnsettled
	}
	return traces.StallNeedless
}

// where is the sets of BreaksWith that are wanted, or nil if none is.
func (o Outcome) where(wanted func(fault.Set) bool) (sets []fault.Set) {
	for _, set := range o.BreaksWith {
		if wanted(set) {
			sets = append(sets, set)
		}
	}
	return sets
}

// order sorts BreaksWith as its comment says. It sorts each of Subsets alike, and drops the sets that are not in BreaksWith.
func (o *Outcome) order() {
	slices.SortFunc(o.BreaksWith, func(a, b fault.Set) int {
		needsNew := func(set fault.Set) int { return min(slices.Index(o.OnlyNewGroup, set), 0) }
		return cmp.Or(cmp.Compare(a.Total(), b.Total()), cmp.Compare(o.stall(a), o.stall(b)), cmp.Compare(needsNew(a), needsNew(b)), a.Compare(b))
	})
	for _, subset := range o.Subsets() {
		*subset = o.where(func(set fault.Set) bool { return slices.Contains(*subset, set) })
	}
}
