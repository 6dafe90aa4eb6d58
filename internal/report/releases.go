package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"kafkamc/check"
	"kafkamc/fault"
	"kafkamc/internal/settings"
	"kafkamc/internal/settings/release"
	"kafkamc/internal/text/markup"
	"kafkamc/invariants"
)

// maxOlderFamilies keeps the line of a release short. The search of that release lists them all.
const maxOlderFamilies = 3

func olderReleases(r check.Result) []check.OlderRelease {
	if outcome := r.Properties[invariants.NoLostAck]; outcome.Verdict == check.Holds {
		return outcome.OnOlderReleases
	}
	return nil
}

// olderReleaseSentences warn of the releases on which no-lost-ack does not hold.
func olderReleaseSentences(s settings.Settings, older []check.OlderRelease) []string {
	if older == nil {
		return nil
	}
	lead := fmt.Sprintf("Kafka %s is only assumed; name yours with --kafka. On some older ones no-lost-ack is violated:", s.Kafka)
	return append([]string{lead}, olderReleaseLines(older)...)
}

// olderReleaseLines has a sentence for each stretch of releases that the same faults break.
func olderReleaseLines(rest []check.OlderRelease) (sentences []string) {
	for len(rest) > 0 {
		n, sets := 1, rest[0].BreaksWith
		for n < len(rest) && slices.Equal(rest[n].BreaksWith, sets) && adjacent(rest[n-1], rest[n]) {
			n++
		}
		lines, families := rest[0].Kafka, fault.Families(sets)
		if n > 1 {
			lines = rest[n-1].Kafka + " to " + lines
		}
		var ways []string
		for _, f := range families[:min(len(families), maxOlderFamilies)] {
			ways = append(ways, cmp.Or(vocabulary{}.faults(f), fault.Set{}.String()))
		}
		if len(families) > maxOlderFamilies {
			ways = append(ways, "other sets")
		}
		sentences, rest = append(sentences, fmt.Sprintf("On %s, by %s.", lines, strings.Join(ways, ", or "))), rest[n:]
	}
	return sentences
}

func adjacent(newer, older check.OlderRelease) bool {
	v, _ := release.Parse(newer.Kafka) // A saved result has been validated.
	before := release.LinesBefore(v)
	return before != nil && before[0].String() == older.Kafka
}

func (m matrix) explainOlderReleases(p page) {
	var rows []int
	for i, r := range m.rows {
		if olderReleases(r) != nil {
			rows = append(rows, i+1)
		}
	}
	if rows != nil {
		p.paragraph(fmt.Sprintf("The release is only assumed, and in %s %s no-lost-ack is violated on some older one. List yours with --kafka.",
			english.PluralWord(len(rows), "row", ""), markup.Join(rows, ", ")))
	}
}
