// Package markup lays out text for terminals, Markdown and Mermaid, and keeps text that came from
// users from turning into markup there.
package markup

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// Plain makes s one line that a terminal only displays: control and invisible characters are
// spelled out as Go escapes.
func Plain(s string) string {
	var b strings.Builder
	for _, r := range s {
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

var (
	// An underscore between letters, as in NOT_ENOUGH_REPLICAS, is never emphasis.
	markdownInline = regexp.MustCompile("[\\\\`*\\[\\]<>|&~#$]|\\b_+|_+\\b")
	markdownList   = regexp.MustCompile(`^(\d*)([-+=.)])( |[-= ]*$)`)
	backticks      = regexp.MustCompile("`+")
)

// Markdown makes s literal text in a Markdown paragraph, heading or table cell.
func Markdown(s string) string {
	s = markdownInline.ReplaceAllStringFunc(strings.TrimSpace(OrdinarySpaces(Plain(s))), func(special string) string {
		return `\` + strings.Join(strings.Split(special, ""), `\`)
	})
	return markdownList.ReplaceAllString(s, `$1\$2$3`)
}

// CodeCell sets s in monospace in a Markdown table.
func CodeCell(s string) string {
	s = Plain(s)
	// A code span has no escapes, except for the bar that separates table cells.
	if s == "" || strings.ContainsAny(s, "`\\") {
		return Markdown(s)
	}
	return "`" + strings.ReplaceAll(s, "|", `\|`) + "`"
}

// Fenced is a Markdown code block that nothing in body can close. Body ends in a newline.
func Fenced(language, body string) string {
	fence := "```"
	for _, run := range backticks.FindAllString(body, -1) {
		if len(run) >= len(fence) {
			fence = run + "`"
		}
	}
	return fence + language + "\n" + body + fence + "\n"
}

// Mermaid makes s literal text in a message or note of a sequence diagram.
func Mermaid(s string) string {
	var b strings.Builder
	for _, r := range Plain(s) {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" ,.'()[]=+-_/*|!?", r) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "#%d;", r)
		}
	}
	return b.String()
}
