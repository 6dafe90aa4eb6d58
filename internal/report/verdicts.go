package report

import (
	"kafkamc/check"
	"kafkamc/fault"
	"kafkamc/internal/chain"
	"kafkamc/internal/text/markup"
	"kafkamc/invariants"
	"kafkamc/model"
)

// verdictTable has a row for each property, so that all are read at a glance. A violated one has a further row for
// each further family of fault sets.
func verdictTable(r check.Result, supplements Supplements) table {
	t := table{kind: tableOfVerdicts, header: []string{"Property", "Verdict", "Detail"}}
	if r.Settings.Events != "" {
		scenario := r.Settings.Model(1).Scenario
		t.events = scenario.Events()
	}
	for _, property := range checked(r) {
		start := []cell{{text: property.String()}, verdictCell(r, property)}
		if r.Properties[property].Verdict != check.Violated {
			t.rows = append(t.rows, append(start, cell{text: detail(r, property)}))
			continue
		}
		start[1].link = supplements.link(r, property, 0)
		for _, f := range familiesOf(r.Properties[property]) {
			t.rows = append(t.rows, append(start, cell{text: by(r, f) + suchAs(r, r.Properties[property].BreaksWith[f.own[0]]), link: supplements.link(r, property, f.own[0])}))
			start = plainCells("", "")
		}
		if !r.Settled(property) {
			t.rows = append(t.rows, plainCells("", "", "and perhaps by an unfinished fault set"))
		}
	}
	return t
}

// suchAs has the brokers' faults behind the loss of a log, if the set has one.
func suchAs(r check.Result, set fault.Set) string {
	if cause := chain.AsBrokerFaults(r, []fault.Set{set})[0]; cause != set {
		return ", such as " + cause.String()
	}
	return ""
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

// detail follows a verdict other than a violation.
func detail(r check.Result, property invariants.Property) string {
	outcome := r.Properties[property]
	switch {
	case outcome.Verdict.Vacuous(r.Availability):
		return "only because no write is ever acknowledged"
	case outcome.Verdict == check.Holds && property == invariants.InOrder && r.Bounds.Records == 1:
		return "only because a single record cannot be out of order"
	case outcome.Verdict == check.Holds:
		return property.Promise() + " (" + limits(r, property) + ")"
	case outcome.Verdict == check.Unknown && r.Incomplete != nil && r.Incomplete.Reason == check.OtherShards:
		return "other shards have fault sets that may break it"
	case outcome.Verdict == check.Unknown && (r.Unchecked || r.Run != nil):
		return "it was not checked"
	case outcome.Withheld == check.Assumed:
		return "it depends on " + factNames(outcome.DependsOn) + ", which the input does not give"
	case outcome.Withheld != "":
		return withheld[outcome.Withheld]
	case outcome.Verdict == check.Unknown && r.Incomplete != nil && r.Incomplete.Reason == check.Input:
		return withheld[check.Input]
	}
	return "an unfinished fault set may break it"
}

// limits are the bounds within which a property holds, in short: "2 records, up to 2 faults".
func limits(r check.Result, property invariants.Property) string {
	b := r.Bounds
	records, faults := markup.Count(b.Records, "record"), "up to "+markup.Count(b.MaxFaults, "fault")
	if r.Properties[property].AnyRecords {
		records = "any number of records"
	}
	switch {
	case b.Any != 0:
		faults = "faults as below"
	case b.Faults.Total() == 0 && r.Settings.Events != "":
		faults = "the events alone"
	case b.Faults.Total() == 0:
		faults = "no faults"
	}
	if b.Timing == model.Prompt {
		faults += ", no stall"
	}
	return markup.Unbroken(records) + ", " + markup.Unbroken(faults)
}
