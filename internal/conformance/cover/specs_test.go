//go:build kafka

package cover

import (
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"kafkamc/internal/replay"
	"kafkamc/internal/replay/kafkatest"
	"kafkamc/internal/settings/release"
)

var specs = flag.String("specs", "", "replay only the traces of the specs in this `PATH` under specs/")

// TestSpecTraces replays every trace of the shipped specs, each on the release that its spec names.
func TestSpecTraces(t *testing.T) {
	var mu sync.Mutex
	outcomes, seen, installed := map[string]int{}, map[string]bool{}, map[release.Version]bool{}
	t.Cleanup(func() {
		for outcome, n := range outcomes {
			t.Logf("%3d %s", n, outcome)
		}
	})
	for _, c := range kafkatest.SearchSpecs(t, filepath.Join("../../../specs", *specs)) {
		for _, counterexample := range replay.Counterexamples(c.Result) {
			s, steps := counterexample.Settings, traceText(&counterexample.Trace, len(counterexample.Trace.Steps))
			key := fmt.Sprint(s, counterexample.Subject(), steps)
			if seen[key] {
				continue
			}
			seen[key] = true
			if !installed[s.Kafka] && replay.Obstacle(counterexample) == "" {
				installed[s.Kafka] = true
				kafkatest.Install(t, s.Kafka)
			}
			t.Run(fmt.Sprint(strings.TrimSuffix(filepath.Base(c.Spec), ".yaml"), " ", c.Name(), " ", counterexample.Subject()), func(t *testing.T) {
				t.Parallel()
				outcome, err := replay.Run(t.Context(), counterexample, replay.Options{Dir: t.ArtifactDir()})
				summary := fmt.Sprint(outcome.Verdict, " on Kafka ", outcome.Kafka)
				if outcome.Verdict == replay.NotReplayable {
					summary = fmt.Sprint(outcome.Verdict, ": ", outcome.Reason)
				} else if err != nil || outcome.Verdict != replay.Reproduced {
					t.Errorf("%s:\n%s%s", c.Place(), steps, ending(outcome, err))
				}
				t.Log(summary+":", outcome.Reason)
				mu.Lock()
				defer mu.Unlock()
				outcomes[summary]++
			})
		}
	}
}
