package report

import (
	"fmt"
	"slices"
	"strings"

	"kafkamc/check"
	"kafkamc/internal/advise"
	"kafkamc/internal/settings"
	"kafkamc/internal/settings/clients"
	"kafkamc/internal/text/markup"
	"kafkamc/invariants"
	"kafkamc/model"
	"kafkamc/traces"
)

// Advice reports each option with its price and its edits, for a terminal.
func Advice(r advise.Report, palette markup.Palette) string {
	p := &textPage{palette: palette}
	for _, g := range r.Groups {
		p.heading(g.Name)
		if len(g.Others) > 0 {
			p.paragraph("The same advice applies to " + shortList(g.Others, maxLabels) + ".")
		}
		writeScenario(p, g.Advice)
		maxRF := max(r.MaxRF, g.Settings.RF)
		p.paragraph(slices.Concat([]string{currentSentence(g.Current, g.Settings), outlookSentence(g.Advice, maxRF)}, eventLimits(g.Advice))...)
		if o := g.Obstacle; o != nil && g.Verdict() == check.Violated {
			p.paragraph(otherRemedy(o.Property, g.Settings))
		}
		if len(g.Options) == 0 {
			writeCaveats(p, g.Settings, g.Current.Doubted, g.Current.OnOlderReleases)
		}
		for i, option := range g.Options {
			writeOption(p, fmt.Sprintf("Option %d: ", i+1), option, g.Advice)
		}
		writeZoneAdvice(p, g.Advice, r.Bounds, maxRF)
	}
	for _, a := range r.Pipelines {
		writePipelineAdvice(p, a)
	}
	if len(r.Groups) == 0 {
		return p.String()
	}
	// The bounds are shown for a producer to which all of them apply, if there is one.
	widest := r.Groups[max(slices.IndexFunc(r.Groups, func(g advise.Group) bool { return g.Expires() }), 0)].Resolved
	asked := check.Result{Resolved: widest, Bounds: r.Bounds.For(widest.Expires()), Model: check.Revision}
	p.paragraph(append([]string{"Properties: " + markup.Join(r.Properties, ", ") + "."}, boundsSentences(asked)...)...)
	return p.String()
}

// writeScenario shows the layout and the events, if any, and what they do to writes as things are.
func writeScenario(p *textPage, a advise.Advice) {
	t := table{kind: tableOfSettings, header: []string{"Setting", "Value"}}
	for _, key := range []settings.Key{settings.Zones, settings.Controllers, settings.Events} {
		if text := a.Settings.Text(key); text != "" {
			t.rows = append(t.rows, plainCells(string(key), text))
		}
	}
	if t.rows == nil {
		return
	}
	p.table(t)
	if a.Current.Availability.Writable {
		p.paragraph(availabilitySentences(check.Result{Resolved: a.Resolved, Availability: a.Current.Availability})...)
	}
}

// eventLimits says which candidates the events ruled out.
func eventLimits(a advise.Advice) (sentences []string) {
	if len(a.LeftToEvents) > 0 && a.Refuted+a.Undecided+a.Impossible+len(a.Options) > 0 {
		sentences = append(sentences, "No candidate starts from another value of what the events change: "+markup.Join(a.LeftToEvents, ", ")+".")
	}
	if a.Impossible > 0 {
		sentences = append(sentences, "With "+markup.Count(a.Impossible, "more candidate")+" the events cannot happen, which is no remedy.")
	}
	return sentences
}

func writeOption(p *textPage, title string, o advise.Option, a advise.Advice) {
	p.add(markup.Hang(p.palette.Good(title), markup.Plain(markup.Join(o.Changes, ", "))) +
		markup.Hang("Price: ", markup.Plain(priceSentence(o, a.Current.Availability))))
	p.add(remedyText(o.Remedy, p.palette))
	for _, warning := range o.Warnings {
		p.alert("Warning: " + warning + ".")
	}
	writeCaveats(p, o.Settings, o.Doubted, o.OnOlderReleases)
}

// writeCaveats adds, for settings that hold, the warnings that "mc check" would give: undecided properties and older releases.
func writeCaveats(p page, s settings.Settings, undecided map[invariants.Property]check.Outcome, older []check.OlderRelease) {
	for _, sentence := range Doubts(check.Result{Properties: undecided}) {
		p.alert(sentence)
	}
	if older != nil {
		p.paragraph(olderReleaseSentences(s, older)...)
	}
}

// violationPhrase reads as "in-order is broken by 1 drop".
func violationPhrase(v advise.Violation, s settings.Settings) string {
	return fmt.Sprintf("%s is broken %s", v.Property, traces.By(v.Faults, s.Events != ""))
}

func currentSentence(j advise.Judgement, s settings.Settings) string {
	switch {
	case j.Verdict == check.Violated && j.Broken == nil:
		return "Now no write is ever acknowledged."
	case j.Verdict == check.Unknown && j.Unread:
		return "Some of the input was not read."
	case j.Verdict == check.Unknown && j.Unmodelled:
		return "The search met a failure in which this client's behaviour is not known."
	case j.Verdict == check.Unknown && j.Unproved:
		return "The search " + stops[check.Unproved].cause + "."
	case j.Verdict == check.Unknown && j.Bug != "" && len(j.Doubted) > 0:
		return "The properties hold in the model, but " + j.Bug + "."
	case j.Verdict == check.Unknown && len(j.Doubted) > 0:
		return "The search found no violation of these very settings."
	case j.Verdict == check.Unknown:
		return "The search was cut short."
	case j.Verdict == check.Violated:
		var broken []string
		for _, v := range j.Broken {
			broken = append(broken, violationPhrase(v, s))
		}
		return "Now " + strings.Join(broken, "; ") + "."
	}
	return "The properties hold within the bounds."
}

func outlookSentence(a advise.Advice, maxRF int) string {
	cutShort := "the search gave no answer for " + markup.Count(a.Undecided, "candidate")
	var butFor string
	if a.Verdict() == check.Unknown {
		butFor = ", but for the doubts below"
	}
	limit := fmt.Sprintf("With a replication factor of at most %d, ", maxRF)
	switch {
	case a.Current.Verdict == check.Unknown && a.Refuted+a.Undecided+len(a.Options) == 0:
		return "It is unknown whether anything needs to change."
	case len(a.Options) > 0 && a.Undecided > 0:
		return "Each option makes the properties hold" + butFor + ". There may be better ones: " + cutShort + "."
	case len(a.Options) > 0:
		return limit + "it takes " + markup.Count(len(advise.Choices(a.Options[0].Changes)), "change") + " to make the properties hold" + butFor + "."
	case a.Verdict() == check.Holds:
		return holdingOutlook(a)
	case a.Undecided > 0:
		return "It is unknown whether any change helps: " + cutShort + "."
	}
	sentence := limit + "no change of settings helps (" + markup.Count(a.Refuted, "candidate") + " tried)."
	if o := a.Obstacle; o != nil {
		sentence += fmt.Sprintf(" Even with %s, %s.", markup.Join(o.Changes, ", "), violationPhrase(o.Violation, a.Settings))
	}
	if a.Settings.Events != "" {
		sentence += " Try other events."
	}
	sentence += " Ask for less with --property or --faults"
	if maxRF < model.MaxRF && !slices.Contains(a.LeftToEvents, settings.RF) {
		sentence += ", or allow more replicas with --max-rf"
	}
	return sentence + "."
}

// holdingOutlook says that nothing needs to change only if the rest of the advice agrees.
func holdingOutlook(a advise.Advice) string {
	switch d := a.Dilemma; {
	case d != nil && d.Current.Durability:
		return fmt.Sprintf("But these zones are not safe: %s lose an acknowledged record, as shown below.", d.Faults)
	case writesMayStop(a.Current.Availability):
		return "But writes can stop after the events, which no property checks."
	case a.ZoneOption != nil || a.NoZoneOption:
		return "But writes stop when some zone is down, which no property checks."
	case d != nil || a.ZonesUndecided:
		return "They do not say whether the cluster outlasts a zone; see below."
	case a.Current.OnOlderReleases != nil:
		return fmt.Sprintf("Nothing needs to change on Kafka %s.", a.Settings.Kafka)
	}
	return "Nothing needs to change."
}

// otherRemedies are what an application can do where no setting helps.
var otherRemedies = map[invariants.Property]string{
	invariants.NoLostAck: "keep each record at its source, such as an outbox table, until a copy is known to be safe elsewhere, " +
		"so that it can be sent again",
	invariants.NoLostRead:  "let consumers act on a record in a way that can be checked against its source later",
	invariants.NoDuplicate: "remove duplicates downstream. Give each record a unique id, and let consumers skip an id that they have seen",
	invariants.InOrder: "wait for each acknowledgement before sending the next record with the same key, or number the records " +
		"so that consumers can drop an outdated one",
	invariants.NoGap:             "wait for each acknowledgement before sending the next record with the same key, and stop at the first failure",
	invariants.FailedMeansAbsent: "take a failed send to mean that the outcome is unknown, and let consumers skip a record that they have seen",
	invariants.ProducerSurvives:  "replace the producer with a new one after a fatal error",
}

func otherRemedy(p invariants.Property, s settings.Settings) string {
	remedy, known := otherRemedies[p]
	if !known {
		return "No application can make up for that: " + p.String() + " is a matter of the brokers alone."
	}
	if p == invariants.NoDuplicate && s.Client.Profile().Idempotence == clients.Unsupported {
		remedy += ". Or use a client that has an idempotent producer"
	}
	return "What helps instead is in the application: " + remedy + "."
}

func writesMayStop(a check.Availability) bool {
	return a.AfterEvents != "" && a.AfterEvents != invariants.AlwaysResumes
}

// downPhrase says how many brokers or zones can be down. before is nil if there is nothing to compare with.
func downPhrase(what string, down int, before *int) string {
	phrase := "writes go on with " + markup.Count(down, what) + " down"
	switch {
	case down == 0 && what == "zone":
		phrase = "writes stop when some zone is down"
	case down == 0:
		phrase = "writes stop with any broker down"
	}
	switch {
	case before == nil:
		return phrase
	case down == *before:
		return phrase + ", as now"
	}
	return fmt.Sprintf("%s (now they go on with %d)", phrase, *before)
}

var resumePrices = map[invariants.Resumption]string{
	invariants.AlwaysResumes:    "after the events writes go on",
	invariants.SometimesResumes: "after the events writes stop in some runs",
	invariants.NeverResumes:     "after the events writes stop",
}

func priceSentence(o advise.Option, before check.Availability) string {
	prices := availabilityPrices(o.Availability, before)
	if len(o.NewZones) > 0 {
		prices = append(prices, "it takes "+markup.Count(len(o.NewZones), "more zone")+", here called "+strings.Join(o.NewZones, " and "))
	}
	for _, change := range advise.Choices(o.Changes) {
		if other, ok := otherPrices[change.Key]; ok && (change.Key != settings.MaxInFlight || change.To == "1") {
			prices = append(prices, other)
		}
	}
	if o.OneZoneSuffices {
		prices = append(prices, "an acknowledged record may still be in one zone only")
	}
	if o.CanStop {
		prices = append(prices, "some sequence errors stop the producer until the application restarts, as --property producer-survives shows")
	}
	return strings.Join(prices, "; ") + "."
}

func availabilityPrices(after, before check.Availability) []string {
	brokersBefore := &before.BrokersDown
	if !before.Writable {
		brokersBefore = nil
	}
	prices := []string{downPhrase("broker", after.BrokersDown, brokersBefore)}
	if after.ZonesDown != nil {
		price := downPhrase("zone", *after.ZonesDown, before.ZonesDown)
		if *after.ZonesDown == 0 && after.ZoneOutage.NoQuorum {
			price += ", because the controller has no quorum"
		}
		prices = append(prices, price)
	}
	if price, ok := resumePrices[after.AfterEvents]; ok {
		prices[0] = "before the events " + prices[0]
		prices = append(prices, price)
	}
	return prices
}

// otherPrices are the costs that the model does not measure.
var otherPrices = map[settings.Key]string{
	settings.Acks:            "each write waits longer for its acknowledgement",
	settings.MaxInFlight:     "one request at a time lowers throughput",
	settings.RF:              "there are more copies to store, and a topic that exists needs a reassignment",
	settings.Zones:           "a topic that exists needs a reassignment",
	settings.Controllers:     "voters must move",
	settings.UncleanElection: "a partition stays offline until an eligible replica returns",
	settings.Kafka:           "every node needs an upgrade and a restart",
	settings.Fsync:           "each batch waits for the disk",
}

// A file's own tabs and line ends would show as escapes.
var tidyPatchLine = strings.NewReplacer("\t", "    ", "\r", "", "\n", "", "\ufeff", "")

func remedyText(r advise.Remedy, palette markup.Palette) string {
	var b strings.Builder
	for line := range strings.Lines(r.Patch) {
		line = markup.Plain(tidyPatchLine.Replace(line))
		switch {
		case slices.Contains([]string{"---", "+++", "@@ "}, line[:min(3, len(line))]):
			line = palette.Faint(line)
		case strings.HasPrefix(line, "-"):
			line = palette.Bad(line)
		case strings.HasPrefix(line, "+"):
			line = palette.Good(line)
		}
		b.WriteString("  " + line + "\n")
	}
	for _, step := range r.Steps {
		b.WriteString(markup.Hang("  ", markup.Plain(step.Text)))
		if step.Command != "" {
			b.WriteString("    " + markup.Plain(step.Command) + "\n")
		}
	}
	if len(r.Flags) > 0 {
		b.WriteString("  To check it first, add: " + markup.Plain(strings.Join(r.Flags, " ")) + "\n")
	}
	return b.String()
}
