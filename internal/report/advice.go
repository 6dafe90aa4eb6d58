package report

import (
	"fmt"
	"slices"
	"strings"

	"kafkamc/check"
	"kafkamc/internal/advise"
	"kafkamc/internal/settings"
	"kafkamc/internal/text/markup"
	"kafkamc/model"
)

// Advice reports each option with its price and its edits, for a terminal.
func Advice(r advise.Report, palette markup.Palette) string {
	p := &textPage{palette: palette}
	for _, g := range r.Groups {
		p.heading(g.Name)
		if len(g.Others) > 0 {
			p.paragraph("The same advice applies to " + shortList(g.Others, maxLabels) + ".")
		}
		p.paragraph(currentSentence(g.Current), outlookSentence(g.Advice, max(r.MaxRF, g.Settings.RF)))
		if w := g.Withheld; w != nil && len(g.Options) == 0 {
			p.alert(fmt.Sprintf("With %s they would hold in the model. That is not advised, since %s.", markup.Join(w.Changes, ", "), w.Bug))
		}
		for i, option := range g.Options {
			p.add(markup.Hang(palette.Good(fmt.Sprintf("Option %d: ", i+1)), markup.Join(option.Changes, ", ")) +
				markup.Hang("Price: ", priceSentence(option, g.Current.Availability)))
			p.add(remedyText(option.Remedy, palette))
			for _, warning := range option.Warnings {
				p.alert("Warning: " + warning + ".")
			}
		}
	}
	p.paragraph(append([]string{"Properties: " + markup.Join(r.Properties, ", ") + "."}, boundsSentences(r.Bounds, r.Groups[0].Settings)...)...)
	return p.String()
}

func currentSentence(j advise.Judgement) string {
	switch {
	case j.Verdict == check.Unknown && j.Unread:
		return "Some of the input was not read."
	case j.Verdict == check.Unknown && j.StoodIn:
		return "The search met a failure in which this client's behaviour is not known."
	case j.Verdict == check.Unknown && j.Unproved:
		return "The search " + stops[check.Unproved].cause + "."
	case j.Verdict == check.Unknown:
		return "The search was cut short."
	case j.Verdict == check.Violated:
		return "Now " + markup.Join(j.Broken, "; ") + "."
	case j.Verdict.Vacuous(j.Availability):
		return "Now no write is ever acknowledged."
	case j.Bug != "":
		return "The properties hold in the model, but " + j.Bug + "."
	}
	return "The properties hold within the bounds."
}

func outlookSentence(a advise.Advice, maxRF int) string {
	cutShort := "the search gave no answer for " + markup.Count(a.Undecided, "candidate")
	limit := fmt.Sprintf("With a replication factor of at most %d, ", maxRF)
	switch {
	case a.Current.Verdict == check.Unknown:
		return "It is unknown whether anything needs to change."
	case len(a.Options) > 0 && a.Undecided > 0:
		return "Each option makes the properties hold. There may be better ones: " + cutShort + "."
	case len(a.Options) > 0:
		return limit + "it takes " + markup.Count(len(a.Options[0].Changes), "change") + " to make the properties hold."
	case a.Verdict() == check.Holds:
		return "Nothing needs to change."
	case a.Undecided > 0:
		return "It is unknown whether any change helps: " + cutShort + "."
	}
	sentence := limit + "no change of settings helps (" + markup.Count(a.Refuted, "candidate") + " tried)."
	if o := a.Obstacle; o != nil {
		sentence += fmt.Sprintf(" Even with %s, %s.", markup.Join(o.Changes, ", "), o.Violation)
	}
	if maxRF < model.MaxRF {
		return sentence + " Ask for less with --property or --faults, or allow more replicas with --max-rf."
	}
	return sentence + " Ask for less with --property or --faults."
}

func priceSentence(o advise.Option, before check.Availability) string {
	price := "writes go on with " + markup.Count(o.Availability.BrokersDown, "broker") + " down"
	if o.Availability.BrokersDown == 0 {
		price = "writes stop with any broker down"
	}
	switch {
	case !before.Writable:
	case o.Availability.BrokersDown == before.BrokersDown:
		price += ", as now"
	default:
		price += fmt.Sprintf(" (now they go on with %d)", before.BrokersDown)
	}
	for _, change := range o.Changes {
		if other, ok := otherPrices[change.Key]; ok && (change.Key != settings.MaxInFlight || change.To == "1") {
			price += "; " + other
		}
	}
	if o.CanStop {
		price += "; some sequence errors stop the producer until the application restarts, as --property producer-survives shows"
	}
	return price + "."
}

// otherPrices are the costs that the model does not measure.
var otherPrices = map[settings.Key]string{
	settings.Acks:            "each write waits longer for its acknowledgement",
	settings.MaxInFlight:     "one request at a time lowers throughput",
	settings.RF:              "there are more copies to store, and a topic that exists needs a reassignment",
	settings.UncleanElection: "a partition stays offline until an eligible replica returns",
	settings.Kafka:           "every node needs an upgrade and a restart",
	settings.Fsync:           "each batch waits for the disk",
}

// A file's own tabs and line ends would show as escapes.
var tidyPatchLine = strings.NewReplacer("\t", "    ", "\r", "", "\n", "", "\ufeff", "")

func remedyText(r advise.Remedy, palette markup.Palette) string {
	var b strings.Builder
	for line := range strings.Lines(r.Patch) {
		switch line = markup.Plain(tidyPatchLine.Replace(line)); {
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
		b.WriteString("  To check it first, add: " + strings.Join(r.Flags, " ") + "\n")
	}
	return b.String()
}
