package forms

import (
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
	comment = regexp.MustCompile(`^\s*(#|!|//|;)|\s(#|//) .*`)
)

// warnOfUnread is the net under every form: a line that looks like a setting, and that nothing
// read, may be the one that decides the verdict.
func (r *reader) warnOfUnread(text passage) {
	number, warned := 0, 0
	for line := range strings.Lines(text.body) {
		number++
		line = " " + strings.ToLower(line)
		if r.seen[text.place(number)] || !mayMention(line) {
			continue
		}
		if start := comment.FindStringIndex(line); start != nil {
			line = line[:start[0]]
		}
		if found := mention.FindStringSubmatch(line); found != nil && !notProducer.MatchString(line) {
			name := strings.TrimLeftFunc(found[1], func(c rune) bool { return c < 'a' || c > 'z' })
			r.warn("%s: %s stands where mc does not read it; if it applies, give it as a flag", text.place(number), name)
			if warned++; warned == maxUnread {
				return
			}
		}
	}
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
