// Package text changes some lines of a file that a person maintains, and no other byte of it.
package text

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/natefinch/atomic"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

const byteOrderMark = "\ufeff"

var lineEnd = regexp.MustCompile(`\r\n|\r|\n`)

// File is a text file as it was read, or an edited copy that is not saved yet.
type File struct {
	Path string
	// Lines have neither line ends nor a byte order mark.
	Lines []string

	// ends holds the end of each line. Only the last can be empty.
	ends     []string
	mark     string
	encoding encoding.Encoding
	// onDisk is the bytes that were read.
	onDisk string
}

// Read reads a file of at most limit bytes: UTF-8, or UTF-16 with a byte order mark.
func Read(path string, limit int64) (*File, error) {
	raw, err := readBytes(path, limit)
	if err != nil {
		return nil, named(path, err)
	}
	f := &File{Path: path, encoding: encodingOf(raw), onDisk: raw}
	text, err := f.encoding.NewDecoder().String(raw)
	if err != nil {
		return nil, named(path, err)
	}
	if strings.ContainsRune(text, 0) {
		return nil, named(path, errors.New("not text in UTF-8, or in UTF-16 with a byte order mark"))
	}
	if rest, marked := strings.CutPrefix(text, byteOrderMark); marked {
		f.mark, text = byteOrderMark, rest
	}
	f.Lines, f.ends = lineEnd.Split(text, -1), append(lineEnd.FindAllString(text, -1), "")
	if last := len(f.Lines) - 1; f.Lines[last] == "" {
		f.Lines, f.ends = f.Lines[:last], f.ends[:last]
	}
	return f, nil
}

func readBytes(path string, limit int64) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close() //nolint:errcheck // It is only read.
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(data)) > limit {
		return "", fmt.Errorf("larger than the limit of %s", humanize.IBytes(uint64(limit)))
	}
	return string(data), err
}

// encodingOf passes anything but UTF-16 through, so that bytes in a legacy code page survive too.
func encodingOf(raw string) encoding.Encoding {
	switch {
	case strings.HasPrefix(raw, "\xff\xfe"):
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case strings.HasPrefix(raw, "\xfe\xff"):
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return encoding.Nop
}

// named words a file error with the path as the user gave it.
func named(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}

// Text is the lines, each ending in "\n".
func (f *File) Text() string { return strings.Join(f.Lines, "\n") + "\n" }

// Edit replaces Lines[From:To] of a file.
type Edit struct {
	From, To int
	Lines    []string
}

// Apply returns a copy with the edits made. They must be in order and must not overlap. New lines
// end as the line above them does.
func (f *File) Apply(edits []Edit) *File {
	edited := *f
	edited.Lines, edited.ends = nil, nil
	next := 0
	keep := func(to int) {
		edited.Lines, edited.ends = append(edited.Lines, f.Lines[next:to]...), append(edited.ends, f.ends[next:to]...)
	}
	for _, e := range edits {
		keep(e.From)
		end := f.endAbove(e.From)
		if n := len(edited.ends); n > 0 {
			edited.ends[n-1] = cmp.Or(edited.ends[n-1], end)
		}
		edited.Lines = append(edited.Lines, e.Lines...)
		edited.ends = append(edited.ends, slices.Repeat([]string{end}, len(e.Lines))...)
		next = e.To
	}
	keep(len(f.Lines))
	return &edited
}

func (f *File) endAbove(line int) string {
	if len(f.ends) == 0 {
		return "\n"
	}
	return cmp.Or(f.ends[max(line-1, 0)], f.ends[0], "\n")
}

// Save replaces the file in one step, unless someone else has changed it since it was read.
func (f *File) Save() error {
	var text strings.Builder
	text.WriteString(f.mark)
	for i, line := range f.Lines {
		text.WriteString(line + f.ends[i])
	}
	raw, err := f.encoding.NewEncoder().String(text.String())
	if err != nil {
		return named(f.Path, err)
	}
	if now, err := readBytes(f.Path, int64(len(f.onDisk))); err != nil || now != f.onDisk {
		return named(f.Path, errors.New("changed during the search, so it was not written"))
	}
	return Write(f.Path, raw)
}

// Write creates or replaces a file in one step: if it fails, what was there is still there.
func Write(path, content string) error {
	if err := write(path, content); err != nil {
		return named("cannot write "+path, err)
	}
	return nil
}

func write(path, content string) error {
	// Opening honours a read-only file, which a rename would not, and gives a new one the usual mode.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	if info, err := file.Stat(); err == nil && !info.Mode().IsRegular() {
		// A pipe or a device such as /dev/stdout must not be renamed over.
		_, err := file.WriteString(content)
		return errors.Join(err, file.Close())
	}
	if err := file.Close(); err != nil {
		return err
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	return atomic.WriteFile(target, strings.NewReader(content))
}
