// Package kafkatest is what the tests against real brokers share.
package kafkatest

import (
	"flag"
	"testing"

	"kafkamc/internal/replay/cluster"
	"kafkamc/internal/replay/install"
	"kafkamc/internal/settings/release"
)

var (
	// Release is the one to run, where a test has the choice.
	Release release.Version
	// Seed decides every random choice of a test. Real brokers add timing of their own.
	Seed = flag.Uint64("seed", 1, "the seed of random runs and faults")
)

func init() { flag.TextVar(&Release, "kafka", release.Newest, "the release of Kafka to run") }

// Install gets a release, and readies it for many starts.
func Install(t *testing.T, v release.Version) install.Kafka {
	t.Helper()
	kafka, err := install.Find(t.Context(), v, install.Options{Notify: func(message string) { t.Log(message) }})
	if err == nil {
		err = cluster.Warm(t.Context(), kafka, t.TempDir())
	}
	if err != nil {
		t.Fatal(err)
	}
	return kafka
}
