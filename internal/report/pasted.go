package report

import (
	"fmt"
	"slices"

	"kafkamc/check"
	"kafkamc/internal/settings"
	"kafkamc/internal/text/markup"
)

// CasesMarkdown is MatrixReport with a name for each row, if there are names. Of the settings that all rows
// share, it states the release, the client and those that were given.
func CasesMarkdown(results []check.Result, names []string) string {
	m, p := newMatrix(results), &markdownPage{}
	m.shared = slices.DeleteFunc(m.shared, func(key settings.Key) bool {
		return key != settings.Kafka && key != settings.Client && !slices.ContainsFunc(results, func(r check.Result) bool { return r.WasGiven(key) })
	})
	if len(m.shared) == 0 {
		m.shared = nil
	}
	t := m.table(checked(results...))
	if names != nil {
		t.header = slices.Insert(t.header, 1, "case")
		for i, row := range t.rows {
			t.rows[i] = slices.Insert(row, 1, cell{text: names[i]})
		}
	}
	p.table(t)
	m.explain(p, fullCells)
	return p.String()
}

// CaptionMarkdown names the release and the main settings, with any other that was given.
func CaptionMarkdown(r check.Result) string {
	if r.Setup != nil {
		return markup.CodeCell(r.Name) + ":"
	}
	return fmt.Sprintf("Kafka %s, with %s:", r.Settings.Kafka, markup.CodeCell(captionSettings(r.Resolved)))
}

func caption(r check.Result) string {
	if r.Setup != nil {
		return r.Name
	}
	return fmt.Sprintf("Kafka %s, with %s", r.Settings.Kafka, captionSettings(r.Resolved))
}

func captionSettings(r settings.Resolved) string {
	always := append([]settings.Key{settings.Client}, mainKeys...)
	keys := slices.DeleteFunc(settings.Keys(), func(key settings.Key) bool {
		return key == settings.Kafka || !r.WasGiven(key) && !slices.Contains(always, key)
	})
	return settingsLine(r.Settings, keys)
}
