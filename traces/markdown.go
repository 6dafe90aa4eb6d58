package traces

import (
	"strconv"
	"strings"

	"kafkamc/internal/text/markup"
)

// Markdown renders the trace as a table between its headline and its conclusion. Property names
// what it breaks.
func (t *Trace) Markdown(property string) string {
	g := newGrid(t, " ")
	table := markup.Table{
		append([]string{"Step", "What happens"}, g.header...),
		markdownRow("", "*at the start*", g.start),
	}
	for i, step := range t.Steps {
		sentence := markup.Markdown(step.Text)
		if step.isFault() {
			sentence = "**Fault: " + sentence + "**"
		}
		table = append(table, markdownRow(strconv.Itoa(i+1), sentence, g.changes[i]))
	}
	if len(t.Steps) > longTrace {
		table = append(table, markdownRow("", "*in the end*", g.end))
	}
	return strings.Join([]string{
		"**" + markup.Markdown(t.headline(property)) + "**\n",
		table.Markdown(),
		"(" + markup.Markdown(t.legend(g)) + ")\n",
		"**" + markup.Markdown(t.ending()) + "**\n",
	}, "\n")
}

func markdownRow(number, sentence string, cells []string) []string {
	row := []string{number, sentence}
	for _, cell := range cells {
		row = append(row, markup.CodeCell(cell))
	}
	return row
}
