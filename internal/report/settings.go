package report

import (
	"slices"
	"strings"

	"kafkamc/internal/settings"
)

// shownKeys leaves out what a sentence says better, lists that are empty, and a disk that is as usual.
func shownKeys(s settings.Settings) []settings.Key {
	return slices.DeleteFunc(settings.Keys(), func(key settings.Key) bool {
		return key == settings.FreshProducer || key == settings.Ephemeral && !s.Ephemeral || s.Text(key) == ""
	})
}

func settingsTable(g group) table {
	s := g[0].Settings
	t := table{kind: tableOfSettings, header: []string{"Setting", "Value", "From"}, summary: settingsLine(s, shownKeys(s))}
	for _, key := range shownKeys(s) {
		t.rows = append(t.rows, append(plainCells(string(key), s.Text(key)), cell{text: g.origin(key), tone: aside}))
	}
	return t
}

// settingsLine reads as "acks=1 rf=3".
func settingsLine(s settings.Settings, keys []settings.Key) string {
	pairs := make([]string, len(keys))
	for i, key := range keys {
		pairs[i] = string(key) + "=" + s.Text(key)
	}
	return strings.Join(pairs, " ")
}

// mainKeys are the settings that always matter. Another default matters where it is not the usual one.
var mainKeys = []settings.Key{settings.Acks, settings.Idempotence, settings.RF, settings.MinISR}

// writeSettings writes the settings that are worth a row with their origin, and returns sentences on the others.
func writeSettings(p page, g group, detail Detail) []string {
	s, t := g[0].Settings, settingsTable(g)
	if detail == Verbose {
		p.table(t)
		return append(openSentences(g[0].Resolved), producerSentence(s))
	}
	var tabled, named, assumed []settings.Key
	var rows [][]cell
	usual, _ := settings.FromOverrides() // Only an override can be refused.
	for i, key := range shownKeys(s) {
		switch origin := g.origin(key); {
		case slices.Contains(g[0].OpenKeys, key) && !g[0].WasGiven(key):
		case origin == settings.Assumed:
			assumed = append(assumed, key)
		case origin == "--"+string(key) && !strings.Contains(s.Text(key), " "):
			named = append(named, key)
		case !strings.HasPrefix(origin, "default of") || strings.Contains(origin, " other place"):
			tabled, rows = append(tabled, key), append(rows, t.rows[i])
		case slices.Contains(mainKeys, key) || s.Text(key) != usual.Settings.Text(key):
			named = append(named, key)
		}
	}
	t.rows, t.summary = rows, settingsLine(s, tabled)
	if rows != nil {
		p.table(t)
	}
	var sentences []string
	if named != nil {
		sentences = append(sentences, "Settings: "+settingsLine(s, named)+" (--verbose shows all).")
	}
	if assumed != nil {
		sentences = append(sentences, "Assumed: "+settingsLine(s, assumed)+".")
	}
	sentences = append(sentences, openSentences(g[0].Resolved)...)
	if s.FreshProducer != settings.FreshOrEstablished || s.Idempotence {
		sentences = append(sentences, producerSentence(s))
	}
	return sentences
}

func openSentences(r settings.Resolved) []string {
	if len(r.OpenKeys) == 0 {
		return nil
	}
	return []string{"Left open by the input, and likeliest: " + settingsLine(r.Settings, r.OpenKeys) + `. "Holds" is for every value that fits.`}
}
