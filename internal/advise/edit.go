package advise

import (
	"regexp"
	"slices"
	"strings"

	"kafkamc/internal/sources/source"
)

// An editor gathers changes to lines of files.
type editor struct {
	files []*editedFile
}

type editedFile struct {
	*source.File
	// lines are the bytes as saved, ends included.
	lines    []string
	replaced map[int]string
	added    map[gap][]addition
}

// A gap is above or below a line.
type gap struct {
	line  int
	below bool
}

// An addition is the keys that go into the same new mappings, if any.
type addition struct {
	header, footer string
	lines          []string
}

// file returns nil for a line that no patch can change.
func (e *editor) file(place source.Place) *editedFile {
	// UTF-16 has zero bytes, and no patch program takes it.
	if place.File == nil || place.File.Path == "" || strings.ContainsRune(place.File.Raw, 0) {
		return nil
	}
	i := slices.IndexFunc(e.files, func(f *editedFile) bool { return f.File == place.File })
	if i < 0 {
		i = len(e.files)
		lines := slices.Collect(strings.Lines(place.File.Raw))
		e.files = append(e.files, &editedFile{place.File, lines, map[int]string{}, map[gap][]addition{}})
	}
	if place.Line > len(e.files[i].lines) {
		return nil
	}
	return e.files[i]
}

// A line is shown only if it holds one key, its value and perhaps a comment. Any more could be a password.
var (
	beforeValue = regexp.MustCompile(`^\x{FEFF}?\s*(- +)?["']?[\w.\[\]-]+["']?\s*[:= ]\s*["']?$`)
	afterValue  = regexp.MustCompile(`^["']?,?\s*((#|//).*\n?)?$`)
)

// replace gives an entry a new value, or its placeholder a new default.
func (e *editor) replace(entry source.Entry, value string) bool {
	f := e.file(entry.Place)
	if f == nil || entry.Raw == "" {
		return false
	}
	line := f.lines[entry.Place.Line-1]
	if head, ok := strings.CutSuffix(entry.Raw, entry.Default+"}"); ok && entry.Default != "" {
		value = head + value + "}"
	}
	for start := range len(line) {
		before := line[:start]
		after, ok := strings.CutPrefix(line[start:], entry.Raw)
		if !ok || !beforeValue.MatchString(before) || !afterValue.MatchString(after) {
			continue
		}
		if value == "all" && strings.HasSuffix(strings.TrimSpace(before), `":`) {
			value = "-1" // JSON has no bare words
		}
		f.replaced[entry.Place.Line] = before + value + after
		return true
	}
	return false
}

// add puts a key where a slot says.
func (e *editor) add(slot source.Slot, value string) bool {
	f := e.file(slot.Place)
	if f == nil {
		return false
	}
	line := f.lines[slot.Place.Line-1]
	complete := strings.HasSuffix(line, "\n") && !strings.HasSuffix(strings.TrimSpace(line), `\`)
	at := gap{slot.Place.Line, slot.Below && complete}
	additions := f.added[at]
	i := slices.IndexFunc(additions, func(a addition) bool { return a.header == slot.Header })
	if i < 0 {
		i, additions = len(additions), append(additions, addition{header: slot.Header, footer: slot.Footer})
	}
	if added := slot.Before + slot.Name + slot.Between + value + slot.After + "\n"; !slices.Contains(additions[i].lines, added) {
		additions[i].lines = append(additions[i].lines, added)
	}
	f.added[at] = additions
	return true
}

// addedAt returns the new lines of a gap, indented and ended like the line beside it.
func (f *editedFile) addedAt(at gap) []string {
	beside := f.lines[at.line-1]
	indent, end := beside[:len(beside)-len(strings.TrimLeft(beside, " \t"))], "\n"
	if strings.HasSuffix(f.lines[0], "\r\n") {
		end = "\r\n"
	}
	var lines []string
	for _, a := range f.added[at] {
		for line := range strings.Lines(a.header + strings.Join(a.lines, "") + a.footer) {
			lines = append(lines, indent+strings.TrimSuffix(line, "\n")+end)
		}
	}
	return lines
}

// text returns the file with its edits.
func (f *editedFile) text() string {
	var lines []string
	next := 0
	for _, h := range f.hunks() {
		lines, next = append(append(lines, f.lines[next:h.start]...), h.added...), h.start+len(h.removed)
	}
	return strings.Join(append(lines, f.lines[next:]...), "")
}

// apply returns the files as they would be after the patch.
func (e *editor) apply(files []*source.File) ([]*source.File, error) {
	edited := slices.Clone(files)
	for _, f := range e.files {
		var err error
		if edited[slices.Index(files, f.File)], err = source.Decode(f.Name, f.Path, f.text()); err != nil {
			return nil, err
		}
	}
	return edited, nil
}
