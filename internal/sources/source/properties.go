package source

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/magiconair/properties"
)

// librdkafka's examples divide a file into sections.
var iniSection = regexp.MustCompile(`^\[([\w.-]+)\]\s*$`)

// ParseProperties returns the pairs of each of Spring's "#---" documents. The library knows no line
// numbers, so it is handed one logical line at a time.
func ParseProperties(text Passage) []Pairs {
	documents, prefix := []Pairs{nil}, ""
	lines := strings.Split(text.Body, "\n")
	for i := 0; i < len(lines); i++ {
		line := strings.TrimLeft(lines[i], " \t\f")
		switch {
		case lines[i] == "#---" || lines[i] == "!---":
			documents = append(documents, nil)
		case line == "" || line[0] == '#' || line[0] == '!':
		case iniSection.MatchString(line):
			prefix = iniSection.FindStringSubmatch(line)[1] + "."
		default:
			p := Pair{Place: text.Place(i + 1)}
			line, i = continueLine(line, lines, i)
			p.Spelled, p.Raw, p.Err = parseProperty(line)
			p.Name = prefix + p.Spelled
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
		line = ""
		if i+1 < len(lines) {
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

// PropertiesSlot puts new keys above the last setting of the pairs, or else above their last line.
func PropertiesSlot(ps Pairs) Slot {
	if len(ps) == 0 {
		return Slot{}
	}
	anchor := ps[len(ps)-1]
	for _, p := range ps {
		if _, ok := Meant(p.Name); ok {
			anchor = p
		}
	}
	return Slot{Place: anchor.Place, Below: true, Between: "="}
}

// PropertiesSlots puts a key with some prefix beside the pairs that have it too.
func PropertiesSlots(ps Pairs) func(prefix string) Slot {
	return func(prefix string) Slot {
		slot := PropertiesSlot(ps)
		if own := slices.DeleteFunc(slices.Clone(ps), func(p Pair) bool { return !strings.HasPrefix(p.Name, prefix) }); len(own) > 0 {
			slot = PropertiesSlot(own)
		}
		slot.Before = prefix
		return slot
	}
}
