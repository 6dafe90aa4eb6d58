package report

import (
	"cmp"
	"strings"

	"kafkamc/internal/text/markup"
	"kafkamc/traces"
)

// textPage is a report for a terminal.
type textPage struct {
	blocks
	palette markup.Palette
}

func (p *textPage) heading(text string) {
	text = markup.Plain(text)
	p.add(p.palette.Bold(text) + "\n" + strings.Repeat("=", min(markup.Width(text), markup.Columns)) + "\n")
}

func (p *textPage) paragraph(sentences ...string) {
	var b strings.Builder
	for _, sentence := range sentences {
		b.WriteString(markup.Hang("", markup.Plain(sentence)))
	}
	p.add(b.String())
}

func (p *textPage) alert(text string) {
	p.add(markup.PaintLines(markup.Hang("", markup.Plain(text)), p.palette.Caution))
}

func (p *textPage) table(t table) {
	cells := t.escaped(p.paint)
	if t.selfEvident {
		p.add(cells[1:].Text("  "))
		return
	}
	header, rows, _ := strings.Cut(cells.Text(""), "\n")
	p.add(p.palette.Bold(header) + "\n" + rows)
}

func (p *textPage) paint(c cell) string {
	text := markup.Plain(cmp.Or(c.short, c.text))
	switch c.tone {
	case good:
		return p.palette.Good(text)
	case bad:
		return p.palette.Bad(text)
	case caution:
		return p.palette.Caution(text)
	case aside:
		return p.palette.Faint(text)
	default:
		return text
	}
}

func (p *textPage) trace(property string, t *traces.Trace) {
	p.add(t.Text(property, p.palette.Color))
}

func (p *textPage) command(lead, line string) {
	p.add(markup.Hang("", markup.Plain(lead)) + "  " + markup.Plain(line) + "\n")
}
