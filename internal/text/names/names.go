// Package names looks up the words that users type, and suggests the nearest for a typo.
package names

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// Index finds word among known, ignoring case and outer spaces. What names the kind of word
// in the error, such as "fault kind".
func Index(what, word string, known []string) (int, error) {
	if i := slices.Index(known, strings.ToLower(strings.TrimSpace(word))); i >= 0 {
		return i, nil
	}
	if near, ok := Nearest(word, known); ok {
		return 0, fmt.Errorf("unknown %s %q; did you mean %q?", what, word, near)
	}
	return 0, fmt.Errorf("unknown %s %q; choose from %s", what, word, strings.Join(known, ", "))
}

// Nearest returns the known word that word is most likely a misspelling of.
func Nearest(word string, known []string) (string, bool) {
	word = strings.ToLower(strings.TrimSpace(word))
	// Two edits cover a swap of neighbours; longer words get more slack.
	best, limit := "", max(2, len(word)/3)
	for _, candidate := range known {
		if len(word) > len(candidate)+limit {
			continue
		}
		if d := levenshtein.Distance(word, candidate, nil); d <= limit && d < len(word) {
			best, limit = candidate, d-1
		}
	}
	return best, best != ""
}
