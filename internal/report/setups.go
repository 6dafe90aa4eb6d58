package report

import (
	"slices"
	"strings"

	"kafkamc/check"
	"kafkamc/fault"
	"kafkamc/internal/settings"
	"kafkamc/internal/text/markup"
	"kafkamc/pipeline"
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
	assumptions := r.Setup.Assumptions(r.Bounds)
	if r.Logs != nil {
		assumptions = append(slices.DeleteFunc(assumptions, func(s string) bool { return s == pipeline.IdealLogs }), logSentences(r)...)
	}
	return slices.Concat([]string{"Settings: " + all + "."}, originSentences(r), habitSentences(r), []string{boundsSentence(r.Bounds)}, assumptions, undescribedLogs(r))
}

// originSentences name the line of each setting that a file gives.
func originSentences(r check.Result) []string {
	var places []string
	for _, s := range r.Setup.Settings() {
		if origin := r.Origins[settings.Key(s.Key).JSON()]; strings.Contains(origin, ":") {
			places = append(places, s.Key+" from "+origin)
		}
	}
	if places == nil {
		return nil
	}
	return []string{"It takes " + strings.Join(places, ", ") + "."}
}

// undescribedLogs is for a pipeline of whose logs the input describes only some.
func undescribedLogs(r check.Result) []string {
	can, _ := r.Setup.Can()
	left := slices.DeleteFunc(can.List(), func(kind fault.Kind) bool {
		return kind < fault.LoseInput || r.Bounds.Kinds().Has(kind) || slices.ContainsFunc(r.Logs, func(l check.Log) bool { return l.Fault == kind })
	})
	if r.Logs == nil || len(left) == 0 {
		return nil
	}
	return []string{"No other log was checked, so " + markup.Join(left, " and ") + ` is assumed not to happen; "mc check" tells.`}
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
