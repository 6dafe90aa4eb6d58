package docs

import (
	"kafkamc/check"
	"kafkamc/internal/report"
	"kafkamc/internal/saved"
	"kafkamc/internal/spec/verify"
	"kafkamc/internal/text/markup"
	"kafkamc/invariants"
)

func (b *block) render() string {
	if b.rendering == asMatrix {
		return report.MatrixMarkdown(saved.Document{Results: b.results()})
	}
	if b.label != "" {
		return report.LabelMarkdown(b.checks[0].Result.Resolved) + "\n\n" + b.trace()
	}
	return b.trace()
}

func (b *block) trace() string {
	property := b.violations(b.checks[0])[0]
	trace := b.checks[0].Result.Properties[property].Trace
	switch b.rendering {
	case asSteps:
		return trace.Markdown(property.String())
	case asMermaid:
		return markup.Fenced("mermaid", trace.Mermaid(property.String()))
	default:
		return markup.Fenced("text", trace.Text(property.String(), false))
	}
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
