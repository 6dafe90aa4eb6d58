package docs

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// comment is the start of a marker.
type comment struct {
	// line counts from 0.
	line int
	text string
}

// scanner finds markers with a real parser, since only that can tell what is code.
type scanner struct {
	source   []byte
	lines    []string
	starts   []int
	comments []comment
}

func findComments(source string) []comment {
	s := scanner{source: []byte(source), lines: strings.Split(source, "\n")}
	offset := 0
	for _, line := range s.lines {
		s.starts, offset = append(s.starts, offset), offset+len(line)+1
	}
	s.visit(goldmark.DefaultParser().Parse(text.NewReader(s.source)))
	return s.comments
}

func (s *scanner) visit(node ast.Node) {
	switch node := node.(type) {
	case *ast.HTMLBlock:
		s.visitBlock(node)
	case *ast.RawHTML:
		// A marker inside a paragraph is kept with its whole line, and so is refused.
		if first := node.Segments.At(0); markerStart.Match(first.Value(s.source)) {
			line := s.lineAt(first.Start)
			s.comments = append(s.comments, comment{line, s.lines[line]})
		}
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		s.visit(child)
	}
}

func (s *scanner) visitBlock(block *ast.HTMLBlock) {
	segments := block.Lines().Sliced(0, block.Lines().Len())
	switch block.HTMLBlockType {
	case ast.HTMLBlockType2: // Below its first line, a comment's text is commented out.
		segments = segments[:1]
	case ast.HTMLBlockType6, ast.HTMLBlockType7: // Such as <details>, which may hold markers.
	default: // Such as <pre>, whose text is literal.
		return
	}
	for _, segment := range segments {
		if line := string(segment.Value(s.source)); markerStart.MatchString(line) {
			s.comments = append(s.comments, comment{s.lineAt(segment.Start), line})
		}
	}
}

func (s *scanner) lineAt(offset int) int {
	line, _ := slices.BinarySearch(s.starts, offset+1)
	return line - 1
}

// maxDepth is there because the parser's time grows with the square of the depth.
const maxDepth = 200

var tooDeep = regexp.MustCompile(fmt.Sprintf(`^(?:\s*(?:>|[-*+]\s|\d+[.)]\s)){%d}`, maxDepth))

var errNoEnd = errors.New("this marker has no <!-- mc:end --> below it; is a code fence left open?")

// findBlocks pairs each marker with the end marker below it.
func (p *Page) findBlocks() error {
	if line := slices.IndexFunc(p.lines, tooDeep.MatchString); line >= 0 {
		return p.errorAt(line, fmt.Errorf("quotations and lists nest to the limit of %d levels", maxDepth))
	}
	var open *block
	for _, c := range findComments(p.file.Text) {
		m, err := parseMarker(c.text)
		switch {
		case err != nil:
			return p.errorAt(c.line, err)
		case open == nil && m.rendering == endMarker:
			return p.errorAt(c.line, errors.New("mc:end has no marker above it"))
		case open == nil:
			open = &block{marker: m, line: c.line, margin: marginOf(p.lines[c.line])}
		// An open fence can hide the true end, and the text up to this one would then be overwritten.
		case m.rendering != endMarker, slices.ContainsFunc(p.lines[open.line+1:c.line], markerStart.MatchString):
			return p.errorAt(open.line, errNoEnd)
		default:
			open.end = c.line
			p.blocks, open = append(p.blocks, open), nil
		}
	}
	if open != nil {
		return p.errorAt(open.line, errNoEnd)
	}
	return nil
}

var listMark = regexp.MustCompile(`[^\s>]`)

// marginOf keeps new lines inside the quotation or list item that their marker is in.
func marginOf(markerLine string) string {
	before, _, _ := strings.Cut(markerLine, "<!--")
	return listMark.ReplaceAllString(before, " ")
}
