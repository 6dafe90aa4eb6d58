package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kafkamc/check"
	"kafkamc/internal/advise"
	"kafkamc/internal/chain"
	"kafkamc/internal/text/markup"
	"kafkamc/pipeline"
)

func writePipelineAdvice(p *textPage, a advise.PipelineAdvice) {
	p.heading(a.Now.Name)
	if a.Now.Unchecked {
		p.alert("Not checked: " + a.Now.Unread[0].String() + ".")
		return
	}
	p.paragraph("Now " + standing(a.Now) + ".")
	if len(a.Changes) > 0 {
		var prices []string
		for _, f := range a.Changes {
			if f.Price != "none" && !slices.Contains(prices, f.Price) {
				prices = append(prices, f.Price)
			}
		}
		p.add(markup.Hang(p.palette.Good(markup.Count(len(a.Changes), "change")+": "), markup.Plain(markup.Join(a.Changes, ", "))) +
			markup.Hang("Price: ", cmp.Or(strings.Join(prices, "; "), "none")+"."))
		p.add(remedyText(a.Remedy, p.palette))
		p.paragraph("Then " + standing(a.After) + ".")
	} else if a.Verdict() == check.Violated && a.Now.Limit == "" {
		p.paragraph("No change of settings makes that take more faults.")
	}
	for _, sentence := range dependenceSentences(a.After.Result()) {
		p.alert(sentence)
	}
	if o := a.After.Properties[pipeline.AtMostOnce]; o.Verdict == check.Violated {
		p.paragraph(repeatRemedy(a, o))
	}
}

// standing reads as "at-least-once holds, and at-most-once is broken at payments by 1 app-crash".
func standing(v chain.Verdict) string {
	var clauses []string
	for _, property := range checked(v.Result()) {
		switch o := v.Properties[property]; o.Verdict {
		case check.Violated:
			clauses = append(clauses, fmt.Sprintf("%s is broken at %s by %s", property, o.Hop, o.BreaksWith[0]))
		case check.Holds:
			clauses = append(clauses, property.String()+" holds")
		default:
			clauses = append(clauses, property.String()+" is unknown")
		}
	}
	return strings.Join(clauses, ", and ")
}

// repeatRemedy says what helps against repeats where no setting does.
func repeatRemedy(a advise.PipelineAdvice, o chain.Outcome) string {
	const idempotent = "The remedy is in the code: make that write idempotent, for example as an upsert on an id that the record carries."
	if i := slices.IndexFunc(a.After.Stages, func(s chain.Stage) bool { return s.Out == chain.External }); i >= 0 {
		return "No setting makes " + a.After.Stages[i].Name + " write to an external system exactly once. " + idempotent
	} else if !slices.Contains(a.Aims, pipeline.AtMostOnce) {
		return "If its only effect is a write to Kafka, transactions can stop the repeats; add --property at-least-once,at-most-once. If it writes elsewhere, no setting does. " + idempotent
	}
	return "No setting stops the repeats at " + o.Hop + ", so the last write must bear them. " + idempotent
}
