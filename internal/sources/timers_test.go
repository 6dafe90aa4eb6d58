package sources

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/rogpeppe/go-internal/txtar"

	"kafkamc/internal/settings"
)

func loadFolder(t *testing.T, files []txtar.File, edit func([]byte) []byte) []settings.Resolved {
	t.Helper()
	dir := t.TempDir()
	for _, f := range files {
		if err := os.WriteFile(filepath.Join(dir, filepath.Base(f.Name)), edit(f.Data), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	all, err := Load(Input{Dir: dir, Paths: []string{"."}})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func timersText(all []settings.Resolved) string {
	var b strings.Builder
	for _, r := range all {
		var own []string
		for _, timer := range r.Settings.Timers() {
			if t := r.Timeout(timer); t.Origin != "" || t.Millis == 0 {
				own = append(own, strings.TrimSpace(fmt.Sprintf("%s=%d %s", t.Key, t.Millis, t.Origin)))
			}
		}
		fmt.Fprintf(&b, "[%s]\n", strings.Join(own, "; "))
	}
	return b.String()
}

// Each case is the files before a "want", which lists for each result the timers that are not at a known default.
func TestTimers(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/timers.txtar")
	if err != nil {
		t.Fatal(err)
	}
	timer := regexp.MustCompile(`(?i)timeout|\.lag\.|_lag_`)
	var files []txtar.File
	for _, f := range archive.Files {
		name, isWant := strings.CutPrefix(f.Name, "want ")
		if !isWant {
			files = append(files, f)
			continue
		}
		t.Run(name, func(t *testing.T) {
			got := loadFolder(t, files, func(data []byte) []byte { return data })
			if diff := cmp.Diff(string(f.Data), timersText(got)); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			for _, r := range got {
				if err := r.ValidateTimers(); err != nil {
					t.Error(err)
				}
			}
			// Under another name, a timer is a key that mc has never heard of.
			without := loadFolder(t, files, func(data []byte) []byte {
				return timer.ReplaceAllFunc(data, func(word []byte) []byte { return append(word[:2:2], word[3:]...) })
			})
			if diff := cmp.Diff(without, got, cmpopts.IgnoreFields(settings.Resolved{}, "Timers"), resolvedAlike); diff != "" {
				t.Errorf("the timers change more than themselves (-without +with):\n%s", diff)
			}
		})
		files = nil
	}
}

func TestTimersOfALiveCluster(t *testing.T) {
	configs := func(roles string) map[string]string {
		return map[string]string{"process.roles": roles, "broker.session.timeout.ms": "9000", "replica.lag.time.max.ms": "5000", "request.timeout.ms": "1"}
	}
	for want, brokers := range map[string][]map[string]string{
		"[broker.session.timeout.ms=9000 c; replica.lag.time.max.ms=5000 c]\n":                 {configs("broker"), configs("broker,controller")},
		"[broker.session.timeout.ms=0 c (not a controller); replica.lag.time.max.ms=5000 c]\n": {configs("broker")},
		"[broker.session.timeout.ms=0; replica.lag.time.max.ms=0]\n":                           nil,
	} {
		got, err := Load(Input{Cluster: &settings.Cluster{Origin: "c", Brokers: brokers}})
		if err != nil || timersText(got) != want {
			t.Errorf("got %s, %v; want %s", timersText(got), err, want)
		}
	}
}
