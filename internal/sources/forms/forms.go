// Package forms recognises each kind of file by its content and finds the sections of settings in
// it. It applies a form's own rules, such as Spring's profiles, and none of Kafka's.
package forms

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"kafkamc/internal/sources/source"
)

// maxConfigBytes limits the forms that need a parser. A thousand topics take about 300 KiB.
const maxConfigBytes = 16 << 20

// Options are what reading depends on besides the files.
type Options struct {
	// Profile lists the active Spring profiles, with commas. If empty, each is read in turn.
	Profile   string
	LookupEnv func(name string) (string, bool)
}

// Findings is what a set of files says.
type Findings struct {
	Sections []*source.Section
	// Warnings are about the files as a whole.
	Warnings []string
}

// reader gathers findings. Spring and Terraform files refer to each other, so they wait until
// every file is parsed.
type reader struct {
	Options
	Findings
	spring    []springDocument
	terraform []terraformFile
	// seen holds the lines that a form has accounted for, whether they set something or not.
	seen map[source.Place]bool
	// relevant holds the files that set something.
	relevant map[*source.File]bool
	// parsed holds the text of the files that are configuration, not output.
	parsed []passage
}

// Read finds the settings in files.
func Read(files []*source.File, options Options) (Findings, error) {
	r := reader{Options: options, seen: map[source.Place]bool{}, relevant: map[*source.File]bool{}}
	for _, file := range files {
		if err := r.readFile(file); err != nil {
			return Findings{}, err
		}
	}
	if err := r.finishSpring(); err != nil {
		return Findings{}, err
	}
	if err := r.finishTerraform(); err != nil {
		return Findings{}, err
	}
	for _, text := range r.parsed {
		r.warnOfUnread(text)
	}
	for _, file := range files {
		if !r.relevant[file] {
			r.warn("%s sets none of the settings that mc checks, so for its part the verdict is about defaults", file.Name)
		}
	}
	return r.Findings, nil
}

func (r *reader) readFile(file *source.File) error {
	isOutput, err := r.readOutput(file)
	switch {
	case isOutput || err != nil:
		return err
	case strings.ContainsRune(file.Text, 0):
		return fmt.Errorf("%s is not text: save it as UTF-8, or unpack it if it is compressed", file.Name)
	case len(file.Text) > maxConfigBytes:
		return fmt.Errorf("%s is larger than the limit of %d MiB for a configuration file, "+
			"and holds no \"%s\" as a log would", file.Name, maxConfigBytes>>20, dumpHeader)
	}
	text := passage{file: file, name: filepath.Base(file.Name), body: unpaste(file.Text), firstLine: 1}
	r.parsed = append(r.parsed, text)
	switch {
	case isTerraform(text):
		return r.readTerraform(text)
	case isYAML(text):
		return r.readYAML(text)
	}
	return r.readProperties(text)
}

// readOutput reads what Kafka's tools and clients print. One paste may hold several kinds.
func (r *reader) readOutput(file *source.File) (found bool, err error) {
	before := len(r.Sections)
	r.readDumps(file)
	err = r.readDescriptions(file)
	if found = len(r.Sections) > before; found {
		r.relevant[file] = true
	}
	return found, err
}

func (r *reader) add(s *source.Section) { r.Sections = append(r.Sections, s) }

func (r *reader) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(r.Warnings, warning) {
		r.Warnings = append(r.Warnings, warning)
	}
}

// A passage is text in one form: a whole file, or a string inside one.
type passage struct {
	file *source.File
	// name is the file name that the text goes by, and owner the object that holds it, if any.
	name, owner string
	body        string
	firstLine   int
	// folded: the body's lines are not the file's, so all count as firstLine.
	folded bool
}

// place locates a line of the body, counted from 1.
func (p passage) place(line int) source.Place {
	if p.folded {
		line = 1
	}
	return source.Place{File: p.file, Line: p.firstLine + line - 1}
}

func (p passage) hasExtension(extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(p.name)))
}

var prompt = regexp.MustCompile(`^(\[?[\w.-]+@[^$#%]*[$#%]|PS [^>]*>|[$%❯]) `)

// unpaste blanks what surrounds a pasted file: shell prompts, and all that is outside Markdown
// fences. Lines keep their numbers.
func unpaste(text string) string {
	lines := strings.Split(text, "\n")
	isFence := func(line string) bool { return strings.HasPrefix(line, "```") }
	inside := !slices.ContainsFunc(lines, isFence)
	for i, line := range lines {
		if isFence(line) {
			inside, lines[i] = !inside, ""
		} else if !inside || prompt.MatchString(line+" ") {
			lines[i] = ""
		}
	}
	return strings.Join(lines, "\n")
}
