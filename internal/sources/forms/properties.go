package forms

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/magiconair/properties"

	"kafkamc/internal/sources/source"
)

func (r *reader) readProperties(text passage) error {
	documents := parseProperties(text)
	all := slices.Concat(documents...)
	if slices.ContainsFunc(all, isSpring) {
		for _, ps := range documents {
			r.addSpring(text, ps, propertiesSlot(ps))
		}
		return nil
	}
	if slices.ContainsFunc(all, isVariable) {
		r.readDotEnv(text, all)
	}
	r.readFlat(text, all, prefixedSlot)
	return nil
}

// librdkafka's examples divide a file into sections.
var iniSection = regexp.MustCompile(`^\[([\w.-]+)\]\s*$`)

// parseProperties returns the pairs of each of Spring's "#---" documents. The library knows no line
// numbers, so it is handed one logical line at a time.
func parseProperties(text passage) []pairs {
	documents, prefix := []pairs{nil}, ""
	lines := strings.Split(text.body, "\n")
	for i := 0; i < len(lines); i++ {
		line := strings.TrimLeft(lines[i], " \t\f")
		switch {
		case lines[i] == "#---" || lines[i] == "!---":
			documents = append(documents, nil)
		case line == "" || line[0] == '#' || line[0] == '!':
		case iniSection.MatchString(line):
			prefix = iniSection.FindStringSubmatch(line)[1] + "."
		default:
			p := pair{place: text.place(i + 1)}
			line, i = continueLine(line, lines, i)
			p.spelled, p.raw, p.err = parseProperty(line)
			p.name = prefix + p.spelled
			documents[len(documents)-1] = append(documents[len(documents)-1], p)
		}
	}
	return documents
}

// continueLine joins the lines after lines[i] while an odd number of backslashes ends one.
func continueLine(line string, lines []string, i int) (joined string, last int) {
	var b strings.Builder
	for (len(line)-len(strings.TrimRight(line, `\`)))%2 == 1 {
		b.WriteString(line[:len(line)-1])
		if line = ""; i+1 < len(lines) {
			i++
			line = strings.TrimLeft(lines[i], " \t\f")
		}
	}
	return b.String() + line, i
}

func parseProperty(line string) (name, value string, err error) {
	loader := properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}
	// Without an end of line, the library refuses a key that has no value.
	if parsed, err := loader.LoadBytes([]byte(line + "\n")); err == nil {
		for name, value := range parsed.Map() {
			return name, value, nil
		}
	}
	// The library's own error would quote the line.
	if end := strings.IndexAny(line, "=: \t"); end >= 0 {
		line = line[:end]
	}
	return line, "", errors.New("the line has a malformed escape")
}

// propertiesSlot puts new keys above the last setting of the pairs, or else above their last line.
func propertiesSlot(ps pairs) source.Slot {
	if len(ps) == 0 {
		return source.Slot{}
	}
	anchor := ps[len(ps)-1]
	for _, p := range ps {
		if _, ok := meant(p.name); ok {
			anchor = p
		}
	}
	return source.Slot{Place: anchor.place, Below: true, Between: "="}
}

// prefixedSlot is propertiesSlot for keys that may share a prefix.
func prefixedSlot(ps pairs) source.Slot {
	slot := propertiesSlot(ps)
	slot.Before = outermostPrefix(ps)
	return slot
}
