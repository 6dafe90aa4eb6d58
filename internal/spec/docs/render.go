package docs

import (
	"regexp"
	"slices"

	"kafkamc/check"
	"kafkamc/internal/report"
	"kafkamc/internal/saved"
	"kafkamc/internal/settings"
	"kafkamc/internal/spec/verify"
	"kafkamc/internal/text/markup"
	"kafkamc/invariants"
	"kafkamc/traces"
)

// render is the Markdown between the block's markers.
func (b *block) render() string {
	if b.rendering == asMatrix {
		return b.matrix()
	}
	property, trace := b.trace()
	var caption string
	var style traces.Style
	if r := b.checks[0].Result.Resolved; b.explains() {
		caption, style = report.CaptionMarkdown(r, settings.Client)+"\n\n", traces.Style{Explain: true, Fold: true}
	} else if b.label != "" {
		caption = report.CaptionMarkdown(r) + "\n\n"
	}
	switch b.rendering {
	case asSVG:
		return imageLink(trace.Headline(property)+". "+trace.Conclusion, b.file)
	case asSteps:
		return caption + trace.StyledMarkdown(property, style)
	case asMermaid:
		if !b.explains() {
			return caption + markup.Fenced("mermaid", trace.Mermaid(property))
		}
		diagram := traces.Diagram{Style: style}
		diagram.Add(property, trace)
		return caption + report.FencedDiagrams(diagram.Parts())
	default:
		return caption + markup.Fenced("text", trace.StyledText(property, style))
	}
}

// trace is the one that the block shows, with the name of what it breaks.
func (b *block) trace() (string, *traces.Trace) {
	property := b.violations(b.checks[0])[0]
	return property.String(), b.checks[0].Result.Properties[property].Trace
}

// settingsAlone matches the name of a case that is named after its settings, which a row shows anyway.
var settingsAlone = regexp.MustCompile(`^([a-z-]+=\S+( |$))*$`)

func (b *block) matrix() string {
	if !b.explains() {
		return report.MatrixMarkdown(saved.Document{Results: b.results()})
	}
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
