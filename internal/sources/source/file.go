// Package source is what every reader shares: the text of a file, and the sections of settings
// found in it, each with the place to edit.
package source

import (
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes limits any input. Only logs and the output of Kafka's tools come near it.
const MaxBytes = 256 << 20

var errTooLarge = fmt.Errorf("larger than the limit of %d MiB", MaxBytes>>20)

// File is one input.
type File struct {
	// Name is the path as the user wrote it, or "stdin".
	Name string
	// Path is where the file is on disk. It is empty for standard input.
	Path string
	// Raw is the bytes as saved.
	Raw string
	// Text is UTF-8 without a byte order mark, and its lines end in "\n".
	Text string
}

// Open reads the file at path.
func Open(name, path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // nothing was written
	if info, err := file.Stat(); err == nil && info.Size() > MaxBytes {
		return nil, errTooLarge
	}
	return Read(name, path, file)
}

// Read reads a file of at most MaxBytes.
func Read(name, path string, r io.Reader) (*File, error) {
	var raw strings.Builder
	n, err := io.Copy(&raw, io.LimitReader(r, MaxBytes+1))
	if err != nil {
		return nil, err
	}
	if n > MaxBytes {
		return nil, errTooLarge
	}
	return Decode(name, path, raw.String())
}

// Decode makes a file of its bytes: UTF-8, or UTF-16 with a byte order mark.
func Decode(name, path, raw string) (*File, error) {
	text, _, err := transform.String(unicode.BOMOverride(unicode.UTF8.NewDecoder()), raw)
	if err != nil {
		return nil, err
	}
	// Text copied from a web page has no-break spaces. A pass that finds nothing copies nothing.
	for _, fix := range [][2]string{{"\r\n", "\n"}, {"\r", "\n"}, {"\u00a0", " "}} {
		text = strings.ReplaceAll(text, fix[0], fix[1])
	}
	return &File{Name: name, Path: path, Raw: raw, Text: text}, nil
}

// Place is a line of a file, counted from 1.
type Place struct {
	File *File
	Line int
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File.Name, p.Line) }
