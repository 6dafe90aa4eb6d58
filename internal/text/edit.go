package text

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

var lineEnd = regexp.MustCompile(`\r\n|\r|\n`)

// Lines lists the lines as they are saved, without their ends.
func (f *File) Lines() []string {
	lines := lineEnd.Split(f.decoded, -1)
	if last := len(lines) - 1; lines[last] == "" {
		return lines[:last]
	}
	return lines
}

// Edit replaces Lines()[From:To] of a file.
type Edit struct {
	From, To int
	Lines    []string
}

// Apply returns a copy with the edits made, and no other byte changed. They must be in order and
// must not overlap.
func (f *File) Apply(edits []Edit) (*File, error) {
	edited, err := udiff.Apply(f.decoded, f.locate(edits, 0))
	if err != nil {
		return nil, named(f.Name, err)
	}
	return f.with(edited), nil
}

// locate turns lines into offsets, counted from shift. New lines end as their neighbours do.
func (f *File) locate(edits []Edit, shift int) []udiff.Edit {
	ends, size := lineEnd.FindAllStringIndex(f.decoded, -1), len(f.decoded)
	start := func(line int) int {
		switch {
		case line == 0:
			return 0
		case line > len(ends):
			return size
		}
		return ends[line-1][1]
	}
	located := make([]udiff.Edit, len(edits))
	for i, e := range edits {
		var end string
		if len(ends) > 0 {
			near := ends[min(max(e.To-1, 0), len(ends)-1)]
			end = f.decoded[near[0]:near[1]]
		}
		end = cmp.Or(end, "\n")
		text := strings.Join(e.Lines, end)
		// The last line may lack its end. It needs one only if more is to follow.
		if e.From > len(ends) {
			text = end + text + end
		} else if e.To <= len(ends) && len(e.Lines) > 0 {
			text += end
		}
		located[i] = udiff.Edit{Start: shift + start(e.From), End: shift + start(e.To), New: text}
	}
	return located
}
