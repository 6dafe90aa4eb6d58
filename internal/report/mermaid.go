package report

import (
	"strings"

	"kafkamc/traces"
)

// mermaidPage is a report as one sequence diagram. The text between traces becomes notes.
type mermaidPage struct {
	diagram traces.Diagram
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

func (p *mermaidPage) trace(property string, t *traces.Trace) {
	p.flush()
	p.diagram.Add(property, t)
}

// command adds nothing: nobody can copy a line out of a picture.
func (*mermaidPage) command(_, _ string) {}

func (p *mermaidPage) String() string {
	p.flush()
	return p.diagram.String()
}

func (p *mermaidPage) flush() {
	if p.note != nil {
		p.diagram.Note(p.note...)
		p.note = nil
	}
}
