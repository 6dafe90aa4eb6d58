package output

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"kafkamc/internal/sources/source"
)

// A logicalLine is one that a tool printed, and that a terminal may have broken into several.
type logicalLine struct {
	text  string
	first source.Place
	// breaks are the offsets at which the further lines start.
	breaks []int
}

// place is the line of the file that has this offset.
func (l logicalLine) place(offset int) source.Place {
	further, _ := slices.BinarySearch(l.breaks, offset+1)
	return source.Place{File: l.first.File, Line: l.first.Line + further}
}

var (
	startsTopic = regexp.MustCompile(`^\s*Topic:`)
	// restOfConfigs is more of a list of KEY=VALUE, which has no spaces.
	restOfConfigs = regexp.MustCompile(`^ ?[\w.,=*:-]+$`)
	// moves are the lists of a reassignment, which follow the ISR.
	moves = regexp.MustCompile(`(Adding|Removing) ?Replicas`)
)

// continues reports whether next is the rest of a line of kafka-topics.
func (l logicalLine) continues(next string) bool {
	switch {
	case !strings.Contains(l.text, "Topic:") || !startsTopic.MatchString(l.text) || startsTopic.MatchString(next):
		return false
	case strings.Contains(l.text, "Isr:"):
		_, tail, _ := strings.Cut(l.text, "Isr:")
		return next != "" && strings.Trim(next, " :,0123456789") == "" || len(moves.FindAllString(tail+next, -1)) > len(moves.FindAllString(tail, -1))
	case strings.Contains(l.text, "Configs:"):
		// The next topic's line may be broken within its first word.
		return restOfConfigs.MatchString(next) && !strings.HasPrefix("Topic:", strings.TrimSpace(next)) //nolint:gocritic // next is the prefix.
	}
	return len(l.breaks) < 100
}

func unwrapped(text source.Passage) iter.Seq[logicalLine] {
	return func(yield func(logicalLine) bool) {
		line, number := logicalLine{first: text.Place(1)}, 0
		for next := range strings.Lines(text.Body) {
			next, number = strings.TrimSuffix(next, "\n"), number+1
			if line.continues(next) {
				line.breaks = append(line.breaks, len(line.text))
				line.text += next
				continue
			}
			if !yield(line) {
				return
			}
			line = logicalLine{text: next, first: text.Place(number)}
		}
		yield(line)
	}
}
