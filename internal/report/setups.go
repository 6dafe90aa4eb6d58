package report

import (
	"slices"
	"strings"

	"kafkamc/check"
	"kafkamc/internal/settings"
)

// This file words the settings of a result with a Setup, which is of another protocol than the producer's path.

// settingText is the value of a setting in a result of any protocol.
func settingText(r check.Result, key settings.Key) string {
	if r.Setup == nil {
		return r.Settings.Text(key)
	}
	for _, s := range r.Setup.Settings() {
		if s.Key == string(key) {
			return s.Value
		}
	}
	return ""
}

// setupLine reads as "commit=auto effect=topic".
func setupLine(r check.Result, wanted func(settings.Key) bool) string {
	var words []string
	for _, s := range r.Setup.Settings() {
		if wanted(settings.Key(s.Key)) {
			words = append(words, s.Key+"="+s.Value)
		}
	}
	return strings.Join(words, " ")
}

func setupSentences(r check.Result) []string {
	all := setupLine(r, func(settings.Key) bool { return true })
	return slices.Concat([]string{"Settings: " + all + ".", boundsSentence(r.Bounds)}, r.Setup.Assumptions(r.Bounds))
}

// splitSetups gives a column to each setting that was given for some row, unless all rows share its value.
func (m *matrix) splitSetups() {
	for _, name := range m.rows[0].Setup.Protocol().Settings {
		key := settings.Key(name)
		given := slices.ContainsFunc(m.rows, func(r check.Result) bool { return r.Origins[key.JSON()] == check.Given })
		if given && m.varies(key) {
			m.columns = append(m.columns, key)
		} else if !m.varies(key) && (given || key == settings.Kafka || key == settings.Client) {
			m.shared = append(m.shared, key)
		}
	}
}

// setupAssumptions are those that all rows have in common.
func (m matrix) setupAssumptions() []string {
	first, sentences := m.rows[0], []string{"The other settings have the defaults of each row's client and release."}
	if line := setupLine(first, func(key settings.Key) bool { return slices.Contains(m.shared, key) }); line != "" {
		sentences[0] = "In every row: " + line + ". " + sentences[0]
	}
	if !m.boundsVary {
		sentences = append(sentences, boundsSentence(first.Bounds))
	}
	return append(sentences, slices.DeleteFunc(first.Setup.Assumptions(first.Bounds), func(sentence string) bool {
		return slices.ContainsFunc(m.rows, func(r check.Result) bool { return !slices.Contains(r.Setup.Assumptions(r.Bounds), sentence) })
	})...)
}
