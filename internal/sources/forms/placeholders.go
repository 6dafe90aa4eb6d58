package forms

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"kafkamc/internal/sources/source"
)

// placeholders resolves ${NAME} and its forms with a default.
type placeholders struct {
	// syntax splits the inside of a placeholder into name, operator and default.
	syntax *regexp.Regexp
	// env finds an environment variable, and returns the name it has there.
	env func(name string) (value, variable string, ok bool)
	// property finds a value that the files themselves define. It may be nil.
	property func(name string) (pair, bool)
}

// The two read ${ACKS:-1} differently: the default is 1 to a shell, and -1 to Spring. The first
// also takes Kafka's own ${env:NAME}, and the ${NAME:default} of frameworks.
var (
	shellSyntax  = regexp.MustCompile(`(?s)^(?:env:)?([\w.]+)(?:(:?[-?+]|:)(.*))?$`)
	springSyntax = regexp.MustCompile(`(?s)^([\w.\[\]-]+)(?:(:)(.*))?$`)
	bareVariable = regexp.MustCompile(`^\$(\w+)$`)
)

// maxSubstitutions ends a cycle of properties that refer to each other.
const maxSubstitutions = 100

func (r *reader) shellPlaceholders() *placeholders {
	return &placeholders{syntax: shellSyntax, env: func(name string) (string, string, bool) {
		value, ok := r.LookupEnv(name)
		return value, name, ok
	}}
}

// fill resolves the placeholders in an entry, and adds to its origin where the value came from.
func (p *placeholders) fill(e *source.Entry) {
	text, note := bareVariable.ReplaceAllString(e.Text, "$${$1}"), ""
	for range maxSubstitutions {
		before, inside, after, found := cutPlaceholder(text)
		if !found {
			e.Text, e.Origin = strings.TrimSpace(text), e.Origin+note
			return
		}
		value, from, err := p.resolve(inside, e)
		if err != nil {
			e.Err = err
			return
		}
		text, note = before+value+after, " ("+from+")"
	}
	e.Err = fmt.Errorf("placeholders refer to each other more than %d times", maxSubstitutions)
}

// text resolves a value that is not itself a setting. It is empty if that fails.
func (p *placeholders) text(raw string) string {
	var e source.Entry
	e.Text = strings.TrimSpace(raw)
	if p != nil {
		p.fill(&e)
	}
	if e.Err != nil {
		return ""
	}
	return e.Text
}

func (p *placeholders) resolve(inside string, e *source.Entry) (value, from string, err error) {
	parts := p.syntax.FindStringSubmatch(inside)
	if parts == nil || strings.HasSuffix(parts[2], "+") {
		return "", "", fmt.Errorf("mc cannot resolve this kind of placeholder; set --%s", e.Key)
	}
	name, operator, fallback := parts[1], parts[2], parts[3]
	emptyIsUnset := len(operator) == 2
	if value, variable, ok := p.env(name); ok && (value != "" || !emptyIsUnset) {
		e.Variable = variable
		return value, "$" + variable, nil
	}
	if p.property != nil {
		if defined, ok := p.property(name); ok {
			e.Place, e.Raw = defined.place, strings.TrimSpace(defined.raw)
			return defined.raw, "from " + defined.place.String(), defined.err
		}
	}
	if operator == "" || strings.HasSuffix(operator, "?") {
		_, variable, _ := p.env(name)
		return "", "", fmt.Errorf("${%s} has no value and no default; set the environment variable %s, or --%s",
			name, cmp.Or(variable, name), e.Key)
	}
	e.Default = fallback
	return fallback, "default of ${" + name + "}", nil
}

// cutPlaceholder finds the first ${...}, whose default may hold others.
func cutPlaceholder(text string) (before, inside, after string, found bool) {
	before, rest, found := strings.Cut(text, "${")
	depth := 1
	for i, c := range rest {
		switch c {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return before, rest[:i], rest[i+1:], found
			}
		}
	}
	return text, "", "", false
}
