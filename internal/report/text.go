package report

import (
	"cmp"
	"strings"

	"kafkamc/internal/text/markup"
)

// textPage is a report for a terminal.
type textPage struct {
	blocks
	palette markup.Palette
	detail  Detail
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
	if t.kind == tableOfVerdicts { // It stands right under its heading.
		p.blocks[len(p.blocks)-1] += hanging(cells[1:])
		return
	}
	if t.kind != tableOfData {
		p.add(cells[1:].Text("  "))
		return
	}
	header, rows, _ := strings.Cut(cells.Text(""), "\n")
	p.add(p.palette.Bold(header) + "\n" + rows)
}

// hanging aligns the columns, and wraps the last within what the others leave.
func hanging(rows markup.Table) string {
	var b strings.Builder
	prose := make([]string, len(rows))
	for i, row := range rows {
		// Escaped cells hold no NUL, so one can mark where the last column starts.
		prose[i], row[len(row)-1] = row[len(row)-1], "\x00"
	}
	for i, start := range strings.Split(rows.Text("  "), "\x00\n")[:len(rows)] {
		b.WriteString(markup.Hang(start, prose[i]))
	}
	return b.String()
}

func (p *textPage) paint(c cell) string {
	text := markup.Plain(cmp.Or(c.short, c.text))
	switch c.tone {
	case good:
		return p.palette.Good(text)
	case bad:
		return p.palette.Bad(text)
	case lessBad:
		return p.palette.Milder(text)
	case leastBad:
		return p.palette.Mildest(text)
	case caution:
		return p.palette.Caution(text)
	case aside:
		return p.palette.Faint(text)
	default:
		return text
	}
}

func (p *textPage) trace(f figure) {
	style := p.detail.style()
	style.Color = p.palette.Color
	p.add(f.Text(style))
}

func (p *textPage) command(lead, line string) {
	gap := ": "
	if markup.Width(lead+gap+line) > markup.Columns {
		gap = ":\n  "
	}
	p.add(markup.Plain(lead) + gap + markup.Plain(line) + "\n")
}
