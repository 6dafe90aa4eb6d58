package install

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"kafkamc/internal/settings/release"
)

func TestLastPatch(t *testing.T) {
	for given, want := range map[release.Version]release.Version{
		release.Line(3, 9): release.V(3, 9, 2),
		release.V(4, 0, 1): release.V(4, 0, 1),
		release.Line(9, 1): release.V(9, 1, 0),
	} {
		if got := lastPatch(given); got != want {
			t.Errorf("%s gives %s, want %s", given, got, want)
		}
	}
}

func TestMavenIsNeededOnlyUntilTheJarsAreCached(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a shell script stands in for Maven")
	}
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", "")
	withMaven := func(script string) (string, error) {
		bin := t.TempDir()
		t.Setenv("PATH", bin)
		if script != "" {
			if err := os.WriteFile(filepath.Join(bin, "mvn"), []byte("#!/bin/sh\n"+script), 0o755); err != nil {
				t.Fatal(err)
			}
		}
		return cachedJars(t.Context(), release.V(4, 2, 2), nil)
	}
	const fetch = ": > kafka_2.13-4.2.2.jar"

	if _, err := withMaven(fetch + "; exit 1"); err == nil {
		t.Error("a download that broke off was accepted")
	}
	if _, err := withMaven(""); err == nil || !strings.Contains(err.Error(), "install Maven") {
		t.Errorf("without Maven or jars: %v", err)
	}
	fetched, err := withMaven(fetch)
	if err != nil {
		t.Fatal(err)
	}
	if cached, err := withMaven(""); err != nil || cached != fetched {
		t.Errorf("the second time: %q, %v; want %q", cached, err, fetched)
	}
}
