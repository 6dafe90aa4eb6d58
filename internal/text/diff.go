package text

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Diff is a unified diff for people to read, with so many lines of context.
func Diff(beforeName, afterName, before, after string, context int) string {
	// The library fails only on edits that do not fit, and these are its own.
	diff, _ := udiff.ToUnified(beforeName, afterName, before, udiff.Lines(before, after), context)
	return diff
}

// Patchable reports whether the patch program can edit the file. It takes neither UTF-16 nor lines
// that end in a bare carriage return.
func (f *File) Patchable() bool {
	return f.Path != "" && strings.HasSuffix(f.raw, f.decoded) && strings.Count(f.decoded, "\r") == strings.Count(f.decoded, "\r\n")
}

// Marked reports whether the file starts with a byte order mark, above which no line can go.
func (f *File) Marked() bool { return f.raw != f.decoded }

var (
	plainName = regexp.MustCompile(`^[\w./@+-]+$`)
	// insertion is the header of a hunk that only adds lines, as the library writes it.
	insertion = regexp.MustCompile(`(?m)^@@ -(\d+)( \S+ @@\n\+)`)
)

// Patch is the edits of a Patchable file, as the patch program takes them. It shows no other line,
// since any might hold a password.
func (f *File) Patch(edits []Edit) (string, error) {
	name := f.Name
	if !plainName.MatchString(name) {
		name = strconv.Quote(name)
	}
	patch, err := udiff.ToUnified(name, name, f.raw, f.locate(edits, len(f.raw)-len(f.decoded)), 0)
	// The format names an empty range by the line before it.
	return insertion.ReplaceAllStringFunc(patch, func(header string) string {
		parts := insertion.FindStringSubmatch(header)
		line, _ := strconv.Atoi(parts[1])
		return fmt.Sprintf("@@ -%d,0%s", line-1, parts[2])
	}), err
}
