package traces

import (
	"fmt"
	"slices"
	"strings"

	"kafkamc/internal/text/markup"
)

// The widths of a text trace.
const (
	// marginWidth holds a step's number and the fault mark: "  4 ! ".
	marginWidth = 6
	// minSentenceWidth holds Kafka's longest error name with a comma after it.
	minSentenceWidth = 33
	// easySentenceWidth is worth dropping the spaces in logs for.
	easySentenceWidth = 42
	// maxSentenceWidth keeps the cells within the eye's reach of a short sentence.
	maxSentenceWidth = 60
	minCellWidth     = 4
	gapWidth         = 2
)

// Text renders the trace for a terminal, in at most 100 columns. Property names what it breaks.
func (t *Trace) Text(property string, color bool) string {
	palette := markup.Palette{Color: color}
	g := newGrid(t, " ")
	if sentenceRoom(g.widths()) < easySentenceWidth {
		g = newGrid(t, "")
	}
	l := newLayout(t, g)
	legend := g.legend()
	if slices.ContainsFunc(t.Steps, Step.isFault) {
		legend = append(legend, "! fault")
	}

	var b strings.Builder
	b.WriteString(markup.PaintLines(markup.Hang("", markup.Plain(t.headline(property))), palette.Bold))
	b.WriteString(markup.PaintLines(l.row("", "", g.header), palette.Bold))
	b.WriteString(l.row("", "", g.start))
	for i, step := range t.Steps {
		if step.isFault() {
			b.WriteString(markup.PaintLines(l.row(fmt.Sprintf("%3d !", i+1), step.Text, g.changes[i]), palette.Bad))
		} else {
			b.WriteString(l.row(fmt.Sprintf("%3d", i+1), step.Text, g.changes[i]))
		}
	}
	if len(t.Steps) > longTrace {
		b.WriteString(l.row("", "in the end:", g.end))
	}
	b.WriteString(palette.Faint(markup.Pad("", marginWidth)+"("+strings.Join(legend, ", ")+")") + "\n")
	if zones := t.zones(); zones != "" {
		b.WriteString(markup.PaintLines(markup.Hang(markup.Pad("", marginWidth), markup.Plain("("+zones+")")), palette.Faint))
	}
	b.WriteString(markup.PaintLines(markup.Hang("", markup.Plain(t.ending())), palette.Bold))
	return b.String()
}

// layout is the width of each column of a text trace.
type layout struct {
	sentence int
	cells    []int
}

// newLayout gives the cells what they need, unless that leaves too little for the sentences.
func newLayout(t *Trace, g grid) layout {
	l := layout{cells: g.widths()}
	for sentenceRoom(l.cells) < minSentenceWidth && slices.Max(l.cells) > minCellWidth {
		l.cells[slices.Index(l.cells, slices.Max(l.cells))]--
	}
	room := min(sentenceRoom(l.cells), maxSentenceWidth)
	l.sentence = minSentenceWidth
	for _, step := range t.Steps {
		for _, line := range markup.Wrap(markup.Plain(step.Text), room) {
			l.sentence = max(l.sentence, min(markup.Width(line), room))
		}
	}
	return l
}

func sentenceRoom(cellWidths []int) int {
	room := markup.Columns - marginWidth
	for _, width := range cellWidths {
		room -= gapWidth + width
	}
	return room
}

// widths is what each column needs to show its cells unbroken.
func (g grid) widths() []int {
	rows := append([][]string{g.header, g.start}, g.changes...)
	if len(g.changes) > longTrace {
		rows = append(rows, g.end)
	}
	widths := slices.Repeat([]int{minCellWidth}, len(g.header))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], markup.Width(cell))
		}
	}
	return widths
}

// row wraps the sentence and each cell within its column, over as many lines as that takes.
func (l layout) row(margin, sentence string, cells []string) string {
	columns := [][]string{{margin}, markup.Wrap(markup.Plain(sentence), l.sentence)}
	widths := []int{marginWidth, l.sentence + gapWidth}
	height := len(columns[1])
	for i, cell := range cells {
		var pieces []string
		for piece := range slices.Chunk([]rune(cell), l.cells[i]) {
			pieces = append(pieces, string(piece))
		}
		columns, widths = append(columns, pieces), append(widths, l.cells[i]+gapWidth)
		height = max(height, len(pieces))
	}
	var b strings.Builder
	for n := range height {
		var line strings.Builder
		for i, column := range columns {
			piece := ""
			if n < len(column) {
				piece = column[n]
			}
			line.WriteString(markup.Pad(piece, widths[i]))
		}
		b.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
	return b.String()
}
