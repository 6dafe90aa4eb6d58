package report

import (
	"cmp"
	"fmt"
	"html"
	"strings"
	"unicode"

	"kafkamc/internal/text/markup"
)

// The measures of an image, in pixels. Its usual width is that of a README on GitHub.
const (
	imageWidth  = 830
	imageMargin = 20
	lineHeight  = 18
)

// svgStyle gives the image a background of its own, so that it is readable even where the page's theme is
// not the system's. A renderer that knows no media queries draws it light.
const svgStyle = `text{font:13px Helvetica,Arial,"Liberation Sans",sans-serif;fill:#1f2328}
.title{font-size:16px;font-weight:700}.bold{font-weight:700}.small{font-size:11px}.mid{text-anchor:middle}.end{text-anchor:end}
.paper{fill:#fff}.edge{stroke:#c4ccd4}.head{fill:#eef1f4}.faint{fill:#59636e}
.good{fill:#116329}.bad{fill:#b3111e}.less-bad{fill:#8a2b9e}.least-bad{fill:#0758b8}.caution{fill:#7d4e00}
.lane{stroke:#b1bac4}.leads{stroke:#0969da;stroke-width:4}.down{stroke-dasharray:1 4}.lead{fill:#0758b8}
.ink{stroke:#1f2328;stroke-width:1.2}.open{fill:none}.solid{fill:#1f2328}.reverse{fill:#fff}.answer{stroke-dasharray:5 3}
.cross{stroke:#b3111e;stroke-width:2.5}.fault{fill:#ffebe9}.cause{fill:#fff5c9;stroke:#9a6700;stroke-width:1.5}
@media (prefers-color-scheme:dark){
text,.solid{fill:#e6edf3}.paper,.reverse{fill:#0d1117}.edge{stroke:#444c56}.head{fill:#212830}.faint{fill:#9ea7b1}
.good{fill:#56d364}.bad{fill:#ff8e85}.less-bad{fill:#e2a6f2}.least-bad{fill:#79b8ff}.caution{fill:#e3b341}
.lane{stroke:#59636e}.leads{stroke:#4493f8}.lead{fill:#79b8ff}.ink{stroke:#e6edf3}
.cross{stroke:#ff8e85}.fault{fill:#3a1a1d}.cause{fill:#332a0f;stroke:#d29922}}`

// canvas is an SVG image that grows downwards. It has two layers, so that a band or a lifeline can be
// drawn once the height of what lies on it is known.
type canvas struct {
	back, front strings.Builder
	// y is where the next part starts, and right is how far the widest reaches.
	y, right int
}

// xmlText also spells out control characters, most of which XML cannot hold in any form.
func xmlText(s string) string { return html.EscapeString(markup.OrdinarySpaces(markup.Plain(s))) }

// text writes one line, centred on y.
func (c *canvas) text(x, y int, class, s string) {
	if s != "" {
		fmt.Fprintf(&c.front, "<text x=\"%d\" y=\"%d\" class=%q>%s</text>\n", x, y+4, class, xmlText(s))
	}
}

// lines writes s from top downwards within a width, and returns its bottom.
func (c *canvas) lines(x, top, width int, class, s string) int {
	for _, line := range wrapText(s, width, class) {
		c.text(x, top+lineHeight/2, class, line)
		top += lineHeight
	}
	return top
}

// paragraph writes across the image.
func (c *canvas) paragraph(class, s string) {
	c.y = c.lines(imageMargin, c.y, imageWidth-2*imageMargin, class, s)
}

func drawBox(layer *strings.Builder, x, y, width, height int, class string) {
	fmt.Fprintf(layer, "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" rx=\"3\" class=%q/>\n", x, y, width, height, class)
}

func drawPath(layer *strings.Builder, class, format string, coordinates ...any) {
	fmt.Fprintf(layer, "<path d=%q class=%q/>\n", fmt.Sprintf(format, coordinates...), class)
}

// image is the whole file. Title and description are what a screen reader says.
func (c *canvas) image(title, description string) string {
	width, height := max(imageWidth, c.right+imageMargin), c.y+imageMargin/2
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" role="img">
<title>%[3]s</title>
<desc>%[4]s</desc>
<style>%[5]s</style>
<rect x=".5" y=".5" width="%[6]d" height="%[7]d" rx="6" class="paper edge"/>
%[8]s%[9]s</svg>
`, width, height, xmlText(title), xmlText(description), svgStyle, width-1, height-1, &c.back, &c.front)
}

// textWidth is a little more than s takes in Helvetica. SVG wraps nothing, and the viewer's font cannot be measured.
func textWidth(s, class string) int {
	hundredths := 0
	for _, r := range markup.Plain(s) {
		switch {
		case strings.ContainsRune(" .,:;'!|()[]-/Ifijlrt", r):
			hundredths += 32
		case r > unicode.MaxLatin1 || strings.ContainsRune("MW@%", r):
			hundredths += 102
		case unicode.IsUpper(r) || strings.ContainsRune("mw&", r):
			hundredths += 74
		default:
			hundredths += 57
		}
	}
	size := 13
	switch {
	case strings.Contains(class, "title"):
		size = 17
	case strings.Contains(class, "small"):
		size = 11
	}
	if strings.Contains(class, "bold") {
		size++
	}
	return (hundredths*size + 99) / 100
}

// wrapText breaks s at spaces, and within a word that is wider than a line.
func wrapText(s string, width int, class string) []string {
	var lines []string
	line := ""
	for word := range strings.FieldsSeq(markup.Plain(s)) {
		if line != "" && textWidth(line+word, class) > width {
			lines, line = append(lines, strings.TrimSpace(line)), ""
		}
		for _, r := range word {
			for line != "" && textWidth(line+string(r), class) > width {
				cut := cmp.Or(strings.LastIndexAny(line, "_-/")+1, len(line))
				lines, line = append(lines, line[:cut]), line[cut:]
			}
			line += string(r)
		}
		line += " "
	}
	return append(lines, strings.TrimSpace(line))
}
