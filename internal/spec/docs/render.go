package docs

import (
	"regexp"
	"slices"

	"kafkamc/check"
	"kafkamc/internal/report"
	"kafkamc/internal/spec/verify"
	"kafkamc/internal/text/markup"
	"kafkamc/invariants"
	"kafkamc/traces/view"
)

// render is the Markdown between the block's markers.
func (b *block) render() string {
	if b.rendering == asMatrix {
		return b.matrix()
	}
	caption, style := report.CaptionMarkdown(b.checks[0].Result)+"\n\n", view.Style{Explain: true, Fold: true}
	switch shown := b.trace(); b.rendering {
	case asSVG:
		return imageLink(shown.Headline+". "+shown.Ending, b.file)
	case asSteps:
		return caption + shown.Markdown(style)
	case asMermaid:
		diagram := view.Diagram{Style: style}
		diagram.Add(shown)
		return caption + report.FencedDiagrams(diagram.Parts())
	default:
		return caption + markup.Fenced("text", shown.Text(style))
	}
}

// trace is the one that the block shows.
func (b *block) trace() *view.Trace {
	property := b.violations(b.checks[0])[0]
	return b.checks[0].Result.Properties[property].View(property)
}

// settingsAlone matches the name of a case that is named after its settings, which a row shows anyway.
var settingsAlone = regexp.MustCompile(`^([a-z-]+=\S+( |$))*$`)

func (b *block) matrix() string {
	var names []string
	for _, c := range verify.Searched(b.checks) {
		names = append(names, c.Name())
	}
	if !slices.ContainsFunc(names, func(name string) bool { return !settingsAlone.MatchString(name) }) {
		names = nil
	}
	return report.CasesMarkdown(b.results(), names)
}

// results keeps only the properties that the marker is about.
func (b *block) results() []check.Result {
	results := verify.Results(b.checks)
	for i, c := range b.checks {
		results[i].Properties = map[invariants.Property]check.Outcome{}
		for _, property := range b.properties(c) {
			results[i].Properties[property] = c.Result.Properties[property]
		}
	}
	return results
}
