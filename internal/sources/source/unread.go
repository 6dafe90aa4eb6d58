package source

import (
	"fmt"
	"regexp"
	"strings"
)

// maxUnread keeps a file full of prose, such as a schema, from burying the other warnings.
const maxUnread = 5

var (
	// A mention is a setting's name in any style, with something assigned to it.
	mention = regexp.MustCompile(strings.ReplaceAll(`(min~in~sync~replicas|unclean~leader~election(?:~enabled?)?|`+
		`enable~idempotence|max~in~flight(?:~requests)?(?:~per~connection)?|flush~(?:interval~)?messages|`+
		`default~replication~factor|required~acks|[^a-z]acks|--replication-factor|[\s"']replication~factor)`+
		`["'\]]*(?:\s*[=:]\s*\S|\s+-?\d)`, "~", "[._-]?"))
	// Comment matches from where a comment starts.
	Comment = regexp.MustCompile(`^\s*(#|!|//|;)|\s(#|//) .*`)
)

// Unread is the net under every form. It warns of each line of the passages that looks like a setting
// and that nothing read, since that may be the one that decides the verdict.
func (a Account) Unread(passages []Passage) (warnings []string) {
	seen := map[Place]bool{}
	for _, place := range a.Seen {
		seen[place] = true
	}
	for _, text := range passages {
		warnings = append(warnings, unread(text, seen)...)
	}
	return warnings
}

func unread(text Passage, seen map[Place]bool) (warnings []string) {
	number := 0
	for line := range strings.Lines(text.Body) {
		number++
		line = " " + strings.ToLower(line)
		if seen[text.Place(number)] || !mayMention(line) {
			continue
		}
		if start := Comment.FindStringIndex(line); start != nil {
			line = line[:start[0]]
		}
		if found := mention.FindStringSubmatch(line); found != nil && !NotProducer.MatchString(line) {
			name := strings.TrimLeftFunc(found[1], func(c rune) bool { return c < 'a' || c > 'z' })
			warning := fmt.Sprintf("%s: %s stands where mc does not read it; if it applies, give it as a flag", text.Place(number), name)
			if warnings = append(warnings, warning); len(warnings) == maxUnread {
				break
			}
		}
	}
	return warnings
}

// mayMention spares most lines the pattern, which is slow.
func mayMention(line string) bool {
	for _, word := range []string{"replica", "unclean", "idempotence", "flight", "flush", "acks"} {
		if strings.Contains(line, word) {
			return true
		}
	}
	return false
}
