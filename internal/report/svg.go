package report

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"kafkamc/check"
	"kafkamc/internal/saved"
	"kafkamc/traces/view"
)

// SVG draws the report as one image: each result's verdicts, and then its traces. Of a matrix it draws the table.
func SVG(w io.Writer, d saved.Document, detail Detail) error {
	p := &svgPage{canvas: canvas{y: imageMargin}, detail: detail}
	if d.IsMatrix() {
		m := newMatrix(d.Results)
		p.heading(matrixHeading)
		p.table(m.table(checked(d.Results...)))
		m.explain(p, shortCells)
		writeShard(p, d)
	} else {
		write(p, d, contents{detail: detail})
	}
	_, err := io.WriteString(w, p.String())
	return err
}

// TraceSVG draws one trace alone.
func TraceSVG(r check.Result, t *view.Trace) string {
	p := &svgPage{canvas: canvas{y: imageMargin}}
	p.trace(figure{Trace: t, caption: caption(r)})
	return p.String()
}

// svgPage is a report as an image.
type svgPage struct {
	canvas canvas
	detail Detail
	// spoken is the image in words. The first is its title.
	spoken []string
}

const blockGap = 10

var svgTones = map[tone]string{good: "bold good", bad: "bad", lessBad: "less-bad", leastBad: "least-bad", caution: "bold caution", aside: "faint"}

func (p *svgPage) write(class string, sentences ...string) {
	for _, sentence := range sentences {
		p.canvas.paragraph(class, sentence)
	}
	p.canvas.y += blockGap
	p.spoken = append(p.spoken, sentences...)
}

// rule sets a new part off from the one above.
func (p *svgPage) rule() {
	if c := &p.canvas; p.spoken != nil {
		drawPath(&c.back, "edge", "M%d %dH%d", imageMargin, c.y+blockGap/2, imageWidth-imageMargin)
		c.y += 2 * blockGap
	}
}

func (p *svgPage) heading(text string) {
	p.rule()
	p.write("title", text)
}

func (p *svgPage) paragraph(sentences ...string) { p.write("", sentences...) }

func (p *svgPage) alert(text string) { p.write(svgTones[caution], text) }

func (p *svgPage) table(t table) {
	const gap, maxColumn = 14, 520
	rows := t.rows
	if t.kind == tableOfData {
		rows = slices.Insert(slices.Clone(rows), 0, plainCells(t.header...))
	}
	widths := make([]int, len(t.header))
	for _, row := range rows {
		for i, c := range row {
			widths[i] = max(widths[i], min(maxColumn, textWidth(cmp.Or(c.short, c.text), "bold")))
		}
	}
	for n, row := range rows {
		x, top := imageMargin, p.canvas.y
		var words []string
		for i, c := range row {
			class, text := svgTones[c.tone], cmp.Or(c.short, c.text)
			if n == 0 && t.kind == tableOfData {
				class = "bold"
			}
			p.canvas.y = max(p.canvas.y, p.canvas.lines(x, top, widths[i], class, text))
			x, words = x+widths[i]+gap, append(words, text)
		}
		p.canvas.right = max(p.canvas.right, x-gap)
		p.spoken = append(p.spoken, strings.TrimSpace(strings.Join(words, " "))+";")
	}
	p.canvas.y += blockGap
}

func (p *svgPage) trace(f figure) {
	p.rule()
	style := p.detail.style()
	p.canvas.sequence(f, style)
	p.canvas.y += blockGap
	p.spoken = append(p.spoken, f.Headline, f.caption+".")
	for _, line := range f.Lines(style) {
		p.spoken = append(p.spoken, line.Number()+": "+line.Label()+line.Text+".")
	}
	p.spoken = slices.Concat(p.spoken, []string{f.Ending, f.Cause}, f.Needs)
}

// command adds nothing: nobody can copy a line out of a picture.
func (*svgPage) command(_, _ string) {}

func (p *svgPage) String() string {
	if p.spoken == nil {
		return p.canvas.image("No results", "")
	}
	return p.canvas.image(p.spoken[0], strings.Join(p.spoken[1:], " "))
}
