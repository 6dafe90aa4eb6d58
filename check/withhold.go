package check

import (
	"slices"

	"kafkamc/fault"
	"kafkamc/internal/settings"
	"kafkamc/internal/settings/clients"
	"kafkamc/invariants"
	"kafkamc/model"
)

// The reasons why a search that ran to its end is no proof for the user's system.
const (
	// Input: something that may change the settings was not read. Resolved.Unread lists it.
	Input Reason = "input"
	// Assumed: the verdict depends on a fact that the input leaves open. Outcome.DependsOn says which.
	Assumed Reason = "assumed"
	// Records: the events take every record that a state has room for, so none is left to test after them.
	Records Reason = "records"
	// Metadata: the faults can destroy half of the controller's voters, and the model never loses their metadata.
	Metadata Reason = "metadata"
	// Reread: a topic in a chain can lose a record that the next hop has read, and its producer may then send that again.
	Reread Reason = "reread"
)

// withholdReasons are why a search that finds no violation may be no proof for the user's system. The first that applies is given.
var withholdReasons = []struct {
	reason Reason
	// setting is the one that causes it. It is empty if none does, or if Outcome.DependsOn lists them.
	setting settings.Key
	applies func(Result, invariants.Property) bool
}{
	{Input, "", func(r Result, _ invariants.Property) bool { return len(r.Unread) > 0 }},
	{Client, settings.Client, func(r Result, p invariants.Property) bool { return len(r.ReachableBugs(p)) > 0 }},
	{Records, settings.Events, func(r Result, p invariants.Property) bool {
		return r.Settings.Events.Writes() >= model.MaxRecords && !r.Properties[p].AnyRecords
	}},
	{Metadata, settings.Controllers, func(r Result, _ invariants.Property) bool { return r.losesVoters() }},
	{Assumed, "", func(r Result, p invariants.Property) bool { return r.Properties[p].DependsOn != nil }},
}

func (r Result) reasonToWithhold(p invariants.Property) Reason {
	for _, d := range withholdReasons {
		if d.applies(r, p) {
			return d.reason
		}
	}
	return ""
}

// Withhold turns Holds into Unknown for each property to which one of withholdReasons applies. A Checker has done
// that. It is for a caller that has since added to Unread or DependsOn.
func (r *Result) Withhold() {
	for _, p := range invariants.Catalogue() {
		outcome, asked := r.Properties[p]
		if !asked || outcome.Verdict != Holds && !r.Unchecked {
			continue
		}
		reason := r.reasonToWithhold(p)
		if reason == "" {
			continue
		}
		r.Properties[p] = Outcome{Verdict: Unknown, Withheld: reason, DependsOn: outcome.DependsOn, OnOlderReleases: outcome.OnOlderReleases}
		if r.Incomplete != nil {
			continue
		}
		r.Incomplete = &Incomplete{Reason: reason, Finished: r.Bounds.FaultSets()}
		if reason == Input {
			r.Incomplete.Place = r.Unread[0].Place
		}
	}
}

// UnknownFor lists the settings that leave p unknown however long the search may take. It is empty if p is
// decided, or if a limit or unread input is to blame.
func (r Result) UnknownFor(p invariants.Property) (keys []settings.Key) {
	outcome := r.Properties[p]
	if outcome.Verdict != Unknown || len(r.Unread) > 0 || r.Limited() {
		return nil
	}
	for _, d := range withholdReasons {
		if d.setting != "" && (d.reason == outcome.Withheld || outcome.Withheld == "" && d.reason == r.Incomplete.Reason) {
			keys = append(keys, d.setting)
		}
	}
	for _, d := range outcome.DependsOn {
		keys = append(keys, d.Setting)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Limited reports that the search is unfinished for a reason other than what is unknown of the user's system.
func (r Result) Limited() bool {
	return r.Incomplete != nil && !slices.Contains([]Reason{Input, Client, Records, Metadata, Reread, Assumed}, r.Incomplete.Reason)
}

// ReachableBugs are the known bugs of the client that can break p within the bounds.
func (r Result) ReachableBugs(p invariants.Property) []clients.Bug {
	b := r.Bounds
	faultless := b.Faults.Total() == 0 && b.Any == 0 && r.Settings.Events == ""
	return slices.DeleteFunc(r.Settings.Bugs(), func(bug clients.Bug) bool {
		return bug.Breaks != p || faultless || b.Records < bug.Records && b.Any == 0
	})
}

// losesVoters reports that the faults or the events can destroy the disks of half of the controller's voters.
func (r Result) losesVoters() bool {
	if r.Settings.Zones == "" || r.Settings.Controllers == "" {
		return false
	}
	config := r.Settings.Model(1)
	voters := config.Layout.VotersByZone()
	anywhere, total, lost := int(r.Bounds.Faults[fault.ZoneLoss]), 0, 0
	if r.Bounds.Any.Has(fault.ZoneLoss) {
		anywhere = model.MaxZones
	}
	for _, n := range voters {
		total += int(n)
	}
	for _, e := range config.Scenario.Events() {
		// Voters that never return cannot come back empty.
		switch z := e.Target.Zones[0]; {
		case e.Fault != fault.ZoneLoss || e.Lost:
		case z == 0:
			anywhere++
		default:
			lost, voters[z] = lost+int(voters[z]), 0
		}
	}
	slices.Sort(voters[:])
	for _, n := range voters[max(len(voters)-anywhere, 0):] {
		lost += int(n)
	}
	return 2*lost >= total
}
