package markup

import "strings"

// Palette colours text for a terminal. The zero value leaves text as it is.
type Palette struct {
	Color bool
}

// Bold marks a heading.
func (p Palette) Bold(s string) string { return p.paint("1", s) }

// Faint marks an aside.
func (p Palette) Faint(s string) string { return p.paint("2", s) }

// Bad marks a fault or a violation.
func (p Palette) Bad(s string) string { return p.paint("1;31", s) }

// Milder marks a violation that takes more than a Bad one.
func (p Palette) Milder(s string) string { return p.paint("35", s) }

// Mildest marks a violation that takes more still.
func (p Palette) Mildest(s string) string { return p.paint("34", s) }

// Good marks a pass.
func (p Palette) Good(s string) string { return p.paint("32", s) }

// Caution marks a warning or an unknown verdict.
func (p Palette) Caution(s string) string { return p.paint("1;33", s) }

func (p Palette) paint(code, s string) string {
	if !p.Color || s == "" {
		return s
	}
	return "\x1b[" + code + "m" + s + "\x1b[0m"
}

// PaintLines colours each line by itself, so that a pager or grep can show any of them alone.
func PaintLines(text string, paint func(string) string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		b.WriteString(paint(strings.TrimSuffix(line, "\n")) + "\n")
	}
	return b.String()
}
