//go:build kafka

package pipelines_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"kafkamc/check"
	"kafkamc/internal/replay"
	"kafkamc/internal/replay/kafkatest"
	"kafkamc/internal/replay/pipelines"
	"kafkamc/internal/spec/verify"
	"kafkamc/pipeline"
)

// searched runs the specs of pipelines whose file names match.
func searched(t *testing.T, pattern string) []*verify.Check {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join("../../../specs/pipeline", pattern))
	return kafkatest.SearchSpecs(t, paths...)
}

func options(t *testing.T) replay.Options {
	return replay.Options{Dir: t.ArtifactDir(), Stepped: func(number int, text string) { t.Logf("%3d %s", number, text) }}
}

func want(t *testing.T, verdict replay.Verdict, outcome pipelines.Outcome, err error) {
	t.Helper()
	if t.Log(outcome); err != nil || outcome.Verdict != verdict {
		t.Errorf("got %s and the error %v, want %s", outcome.Verdict, err, verdict)
	}
}

// TestSpecTraces replays every trace of the shipped specs, each on the release and the client that its spec names.
func TestSpecTraces(t *testing.T) {
	for _, c := range searched(t, "*.yaml") {
		for _, found := range pipelines.Counterexamples(c.Result) {
			t.Run(fmt.Sprint(strings.TrimSuffix(filepath.Base(c.Spec), ".yaml"), " ", c.Name(), " ", found.Property), func(t *testing.T) {
				if reason := pipelines.Obstacle(found); reason != "" {
					t.Skip(reason)
				}
				kafkatest.Install(t, found.Setup.Kafka)
				outcome, err := pipelines.Run(t.Context(), found, options(t))
				want(t, replay.Reproduced, outcome, err)
			})
		}
	}
}

// TestControl takes the steps of a trace under the settings of another case, in which its property holds.
func TestControl(t *testing.T) {
	for _, control := range []struct{ spec, broken, safe string }{
		{"kafka-17754.yaml", "Java on Kafka 3.9", "Java on Kafka 4.4"},
		{"hanging.yaml", "a record, on Kafka 3.5", "a record, on Kafka 3.6"},
		{"hanging.yaml", "an offset, on Kafka 3.6", "an offset, on Kafka 3.7"},
		{"kip-447.yaml", "no group metadata", "both halves"},
		{"kip-447.yaml", "no group metadata", "an id for each partition"},
		{"new-group.yaml", "latest", "earliest"},
	} {
		results := map[string]check.Result{}
		for _, c := range searched(t, control.spec) {
			results[c.Name()] = c.Result
		}
		for _, found := range pipelines.Counterexamples(results[control.broken]) {
			t.Run(fmt.Sprint(control.safe, " ", found.Property), func(t *testing.T) {
				safe := results[control.safe].Setup.(pipeline.Setup)
				kafkatest.Install(t, safe.Kafka)
				outcome, err := pipelines.Control(t.Context(), found, safe, options(t))
				want(t, replay.Survived, outcome, err)
			})
		}
	}
}
