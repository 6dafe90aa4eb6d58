package report

import (
	"strings"

	"kafkamc/internal/saved"
	"kafkamc/internal/text/markup"
	"kafkamc/traces/view"
)

// Mermaid draws every trace, with the verdicts as notes, in as few diagrams as Mermaid's limit allows.
func Mermaid(d saved.Document, detail Detail) []string {
	p := &mermaidPage{diagram: view.Diagram{Style: detail.style()}}
	write(p, d, contents{detail: detail})
	p.flush()
	return p.diagram.Parts()
}

// FencedDiagrams is Markdown with a code block for each diagram.
func FencedDiagrams(diagrams []string) string {
	var page blocks
	for _, diagram := range diagrams {
		page.add(markup.Fenced("mermaid", diagram))
	}
	return page.String()
}

// mermaidPage is a report as one sequence diagram. The text between traces becomes notes.
type mermaidPage struct {
	diagram view.Diagram
	note    []string
}

func (p *mermaidPage) heading(text string) {
	p.flush()
	p.paragraph(text)
}

func (p *mermaidPage) paragraph(sentences ...string) { p.note = append(p.note, sentences...) }

func (p *mermaidPage) alert(text string) { p.paragraph(text) }

func (p *mermaidPage) table(t table) {
	if t.summary != "" {
		p.paragraph(t.summary)
		return
	}
	for _, row := range t.escaped(func(c cell) string { return c.text })[1:] {
		p.paragraph(strings.TrimSpace(strings.Join(row, " ")))
	}
}

func (p *mermaidPage) trace(f figure) {
	p.flush()
	p.diagram.Add(f.Trace)
}

// command adds nothing: nobody can copy a line out of a picture.
func (*mermaidPage) command(_, _ string) {}

func (p *mermaidPage) flush() {
	if p.note != nil {
		p.diagram.Note(p.note...)
		p.note = nil
	}
}
