//go:build kafka

package pipelines_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"kafkamc/fault"
	"kafkamc/internal/replay"
	"kafkamc/internal/replay/kafkatest"
	"kafkamc/internal/replay/pipelines"
	"kafkamc/pipeline"
	"kafkamc/pipeline/model"
	"kafkamc/pipeline/trace"
)

var runs = flag.Int("runs", 40, "the number of random runs to replay")

// TestRandomRuns has Kafka follow runs that no search would choose, to test the rules on which "holds" rests.
func TestRandomRuns(t *testing.T) {
	kafkatest.Install(t, kafkatest.Release)
	steps := 0
	for i := range *runs {
		c := randomRun(rand.New(rand.NewPCG(*kafkatest.Seed, uint64(i))))
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Log(c.Setup)
			outcome, err := pipelines.Run(t.Context(), c, options(t))
			if want(t, replay.Followed, outcome, err); outcome.Step > 0 {
				t.Logf("%3d %s", outcome.Step, c.Steps[outcome.Step-1].Text)
			}
			steps += len(c.Steps)
		})
	}
	t.Logf("%d runs with %d steps on Kafka %s", *runs, steps, kafkatest.Release)
}

func randomSetup(random *rand.Rand) pipeline.Setup {
	for transactional := random.IntN(3) > 0; ; {
		given := map[string]string{"kafka": kafkatest.Release.String(), "client": []string{"java", "java", "librdkafka", "kafka-go"}[random.IntN(4)]}
		for _, key := range pipeline.Keys {
			if key.Values != nil && random.IntN(4) == 0 {
				given[key.Name] = key.Values[random.IntN(len(key.Values))]
			}
		}
		if transactional {
			given["commit"] = "transaction"
		}
		if setup, err := pipeline.Protocol.Bind(given); err == nil {
			return setup.(pipeline.Setup)
		}
	}
}

// randomRun has up to three faults, and only steps that replay can force.
func randomRun(random *rand.Rand) pipelines.Counterexample {
	const longest = 45
	for {
		setup, faults := randomSetup(random), fault.Set{}
		kinds, _ := setup.Can()
		kinds &^= pipeline.Protocol.RareFaults
		for range 3 {
			faults[kinds.List()[random.IntN(len(kinds.List()))]]++
		}
		config := setup.Model(2 + random.IntN(2))
		run := trace.Run{Config: config, States: []model.State{config.Initial(model.OriginFor(random.IntN(5) == 0, faults), faults)}}
		for len(run.Steps) < longest {
			next := slices.DeleteFunc(run.Successors(), func(longer trace.Run) bool {
				_, isFault := longer.Steps[len(run.Steps)].Spends()
				return isFault && random.IntN(6) > 0 || pipelines.Obstacle(pipelines.Counterexample{Setup: setup, Trace: &trace.Trace{Run: longer}}) != ""
			})
			if len(next) == 0 {
				break
			}
			run = next[random.IntN(len(next))]
		}
		if t := run.Harmless(); t.Faults.Total() > 1 {
			return pipelines.Counterexample{Setup: setup, Trace: t}
		}
	}
}
