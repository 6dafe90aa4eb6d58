package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kafkamc/internal/text/markup"
)

// Mermaid does not wrap labels well by itself, so they are broken at these widths.
const (
	labelWidth  = 36
	bannerWidth = 80
)

const (
	// maxDiagram is Mermaid's default maxTextSize. It counts UTF-16 units, which are never more than bytes.
	maxDiagram = 50_000
	// maxLabel lets any one statement fit a diagram. Only an absurdly long name gets there.
	maxLabel = 40_000
)

// Diagram is a Mermaid sequence diagram of notes and traces, one below the other, since a Mermaid
// file holds only one diagram. The zero value is empty.
type Diagram struct {
	// Style applies to what is added from then on. Color has no effect.
	Style Style
	// lanes are those of all the traces.
	lanes    []Lane
	sections []section
}

// A section is a note, or a trace between two notes. Notes span all lanes, which are known only when all is added.
type section struct {
	opening, closing string
	statements       []string
}

// Note adds paragraphs of text across the diagram.
func (d *Diagram) Note(paragraphs ...string) {
	d.sections = append(d.sections, section{opening: label(bannerWidth, paragraphs...)})
}

// Add adds a trace.
func (d *Diagram) Add(t *Trace) {
	for _, lane := range t.Start.Lanes {
		if (Step{Lanes: d.lanes}).Lane(lane.Name).Name == "" {
			d.lanes = append(d.lanes, lane)
		}
	}
	slices.SortStableFunc(d.lanes, func(a, b Lane) int { return cmp.Compare(a.Place, b.Place) })
	g, ending := t.newGrid(d.Style, " "), []string{t.Ending}
	for _, r := range t.Remarks(d.Style) {
		ending = append(ending, r.Label+" "+r.Text)
	}
	s := section{
		opening: label(bannerWidth, t.Headline, "at the start: "+g.describe(g.start), t.legend(g)),
		closing: label(bannerWidth, ending...),
	}
	for i, line := range t.Lines(d.Style) {
		s.statements = append(s.statements, t.statement(line, g.describe(g.changes[i])))
	}
	d.sections = append(d.sections, s)
}

// Parts is the source as one or more diagrams, none of them larger than Mermaid draws by default. A trace
// is divided only if it is too large by itself.
func (d *Diagram) Parts() []string {
	parts, head := []string{d.head()}, d.head()+d.banner("(continued)")
	for _, s := range d.sections {
		pieces := slices.Concat([]string{d.banner(s.opening)}, s.statements, []string{d.banner(s.closing)})
		if whole := strings.Join(pieces, ""); len(head)+len(whole) <= maxDiagram {
			pieces = []string{whole}
		}
		for _, piece := range pieces {
			if len(parts[len(parts)-1])+len(piece) > maxDiagram {
				parts = append(parts, head)
			}
			parts[len(parts)-1] += piece
		}
	}
	return parts
}

// participants has one even without a trace, since a note must stand over something.
func (d *Diagram) participants() []string {
	if d.lanes == nil {
		return []string{"mc"}
	}
	return namesOf(d.lanes, func(Lane) bool { return true })
}

func (d *Diagram) head() string {
	return "sequenceDiagram\n  participant " + strings.Join(d.participants(), "\n  participant ") + "\n"
}

func (d *Diagram) banner(label string) string {
	if label == "" {
		return ""
	}
	return fmt.Sprintf("  %s: %s\n", noteOver(d.participants()), label)
}

// statement draws a line of a trace. The bands are translucent, so that they suit light and dark themes.
func (t *Trace) statement(line Line, changes string) string {
	shape, width, further := t.shape(line), labelWidth, line.Messages[min(1, len(line.Messages)):]
	if line.Folded() {
		width, further = labelWidth*3/2, nil
	}
	rows := []string{shape + ": " + label(width, line.Number()+". "+strings.ToUpper(line.Label())+line.Text, changes)}
	for _, m := range further {
		rows = append(rows, m.arrow()+": "+label(width, m.Label))
	}
	statement := "  " + strings.Join(rows, "\n  ") + "\n"
	switch {
	case line.Cause:
		return "  rect rgba(255, 170, 0, 0.35)\n  " + statement + "  end\n"
	case line.Fault:
		return "  rect rgba(255, 0, 0, 0.2)\n  " + statement + "  end\n"
	}
	return statement
}

// shape carries a line's sentence: the arrow of its message, or else a note over the lanes that take part.
func (t *Trace) shape(line Line) string {
	if len(line.Messages) == 1 || len(line.Messages) > 1 && !line.Folded() {
		return line.Messages[0].arrow()
	}
	var involved []string
	for _, step := range t.Steps[line.First-1 : line.Last] {
		involved = append(involved, step.At)
		for _, m := range step.Messages {
			involved = append(involved, m.From, m.To)
		}
	}
	// The first choice that has any lane wins. Leaving out the outer lanes keeps a note narrow.
	for _, choice := range []func(Lane) bool{
		func(l Lane) bool { return slices.Contains(involved, l.Name) && l.Place == Middle },
		func(l Lane) bool { return slices.Contains(involved, l.Name) },
		func(l Lane) bool { return l.Place != Left },
	} {
		if names := namesOf(line.Lanes, choice); names != nil {
			return noteOver(names)
		}
	}
	return noteOver([]string{line.Lanes[0].Name})
}

func namesOf(lanes []Lane, test func(Lane) bool) (names []string) {
	for _, lane := range lanes {
		if test(lane) {
			names = append(names, lane.Name)
		}
	}
	return names
}

func noteOver(names []string) string {
	return "Note over " + strings.Join(slices.Compact([]string{names[0], names[len(names)-1]}), ",")
}

func (m Message) arrow() string {
	switch {
	case m.Broken:
		return m.From + "-x" + m.To
	case m.Answer:
		return m.From + "-->>" + m.To
	}
	return m.From + "->>" + m.To
}

// describe lists a row's cells under their headings: "b1 *[A], ISR b2,b3".
func (g grid) describe(cells []string) string {
	var parts []string
	for i, cell := range cells {
		if cell != "" {
			parts = append(parts, g.header[i]+" "+cell)
		}
	}
	return strings.Join(parts, ", ")
}

func label(width int, paragraphs ...string) string {
	var lines []string
	for _, paragraph := range paragraphs {
		if paragraph == "" {
			continue
		}
		for _, line := range markup.Wrap(markup.Plain(paragraph), width) {
			lines = append(lines, markup.Mermaid(line))
		}
	}
	label := strings.Join(lines, "<br/>")
	if len(label) > maxLabel {
		// The cut may fall within a character, an entity or a line break.
		return strings.TrimRight(strings.ToValidUTF8(label[:maxLabel], ""), "#0123456789<br/") + " ..."
	}
	return label
}
