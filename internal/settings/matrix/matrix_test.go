package matrix

import (
	"fmt"
	"strings"
	"testing"

	"kafkamc/internal/settings/settingstest"
)

func TestRows(t *testing.T) {
	// A row is written RF/min.isr/acks, with a plus for idempotence.
	for given, want := range map[string]string{
		"rf=2":                                "2/1/0 2/1/1 2/1/all 2/1/all+ 2/2/0 2/2/1 2/2/all 2/2/all+",
		"acks=1":                              "1/1/1 2/1/1 2/2/1 3/1/1 3/2/1 3/3/1",
		"rf=1 acks=-1,0,all":                  "1/1/0 1/1/all 1/1/all+",
		"min-isr=2 idempotence=true":          "2/2/all+ 3/2/all+",
		"rf=1 idempotence=false":              "1/1/0 1/1/1 1/1/all",
		"rf=2,1 min-isr=2 acks=1":             "1/2/1 2/2/1",
		"rf=1 retries=0":                      "1/1/0 1/1/1 1/1/all",
		"rf=1 acks=all client=librdkafka":     "1/1/all 1/1/all+",
		"rf=5 acks=all min-isr=5 fsync=false": "5/5/all 5/5/all+",
	} {
		rows, err := Rows(settingstest.Overrides(given)...)
		if err != nil {
			t.Errorf("%s: %v", given, err)
		}
		var got []string
		for _, row := range rows {
			s := row.Settings
			got = append(got, fmt.Sprintf("%d/%d/%s%s", s.RF, s.MinISR, s.Acks, map[bool]string{true: "+"}[s.Idempotence]))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %s, want %s", given, got, want)
		}
	}
}

func TestRowsRefusesBadLists(t *testing.T) {
	for given, want := range map[string]string{
		"rf=3,x":                  `--rf: rf must be a whole number, at least 1, not "x"`,
		"rf=7":                    "1 to 6",
		"kafka=3.9,x":             `--kafka: kafka `,
		"min-isr=4":               "list rf too",
		"acks=1 idempotence=true": "idempotence needs acks=all",
	} {
		if _, err := Rows(settingstest.Overrides(given)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", given, err, want)
		}
	}
}

func TestRowsListReleasesOldestFirst(t *testing.T) {
	rows, err := Rows(settingstest.Overrides("rf=1 acks=1 kafka=4.1,3.9,4.1,2.8")...)
	var got []string
	for _, row := range rows {
		got = append(got, fmt.Sprint(strings.TrimPrefix(row.Name, "acks=1 rf=1 min.isr=1, "), " ", row.Settings.ELR))
	}
	const want = "Kafka 2.8, Java client false, Kafka 3.9, Java client false, Kafka 4.1, Java client true"
	if err != nil || strings.Join(got, ", ") != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestRowsSaysWhatItLeavesOut(t *testing.T) {
	rows, err := Rows(settingstest.Overrides("rf=1 acks=all retries=0")...)
	if err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(rows[0].Warnings, "\n"); !strings.Contains(got, "rows with idempotence are left out") {
		t.Errorf("warnings: %q", got)
	}
}
