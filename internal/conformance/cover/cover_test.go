//go:build kafka

package cover

import (
	"flag"
	"fmt"
	"strings"
	"sync"
	"testing"

	"kafkamc/internal/replay"
	"kafkamc/internal/replay/kafkatest"
	"kafkamc/internal/settings"
	"kafkamc/traces"
)

var maxRuns = flag.Int("runs", 0, "replay only the first `N` runs of the cover")

func TestCover(t *testing.T) { cover(t, brokerSetups, nil) }

// TestCoverOperations skips the points that need no zone fault and no operator, since TestCover has those.
func TestCoverOperations(t *testing.T) { cover(t, operationSetups, Point.ordinary) }

// cover makes real brokers follow every planned run.
func cover(t *testing.T, setups []setup, skip func(Point) bool) {
	kafka := kafkatest.Install(t, kafkatest.Release)
	planner, report := NewPlanner(*kafkatest.Seed, skip), report{covered: map[Point]bool{}, reasons: map[Point]string{}}
	t.Cleanup(func() {
		t.Logf("Kafka %s, seed %d: %s", kafka.Version, *kafkatest.Seed, report.text(planner.Reachable))
	})
	number := 0
	for _, setup := range setups {
		if *maxRuns > 0 && number >= *maxRuns {
			break
		}
		s := setup.resolve(t, kafkatest.Release)
		for _, run := range planner.Plan(s.Model(Records), setup.faults) {
			number++
			if *maxRuns > 0 && number > *maxRuns {
				break
			}
			name := fmt.Sprint("run-", number)
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				report.add(name, run, follow(t, s, run))
			})
		}
	}
}

// follow returns how many of a run's steps Kafka took.
func follow(t *testing.T, s settings.Settings, run Run) (taken int) {
	trace, err := traces.Describe(s.Model(Records), run.Steps)
	if err != nil {
		t.Fatal(err)
	}
	options := replay.Options{Dir: t.ArtifactDir(), Stepped: func(number int, _ string) { taken = number }}
	outcome, err := replay.Follow(t.Context(), s, *trace, options)
	if err != nil || outcome.Verdict != replay.Followed {
		t.Errorf("with seed %d, at %s:\n%s%s", *kafkatest.Seed, run.Points[taken+1], traceText(trace, taken+1), ending(outcome, err))
	}
	return taken
}

func traceText(trace *traces.Trace, steps int) string {
	var text strings.Builder
	for i, step := range trace.Steps[:min(steps, len(trace.Steps))] {
		fmt.Fprintf(&text, "%3d %s\n", i+1, step.Text)
	}
	return text.String()
}

func ending(outcome replay.Outcome, err error) string {
	if err != nil {
		return err.Error()
	}
	return outcome.String()
}

// report records which coverage points Kafka has reached, and why it missed the others.
type report struct {
	mu      sync.Mutex
	covered map[Point]bool
	reasons map[Point]string
	runs    int
	steps   int
}

func (r *report) add(name string, run Run, taken int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.runs, r.steps = r.runs+1, r.steps+taken
	for number, s := range run.Points {
		if number <= taken {
			r.covered[s] = true
		} else {
			r.reasons[s] = fmt.Sprintf("%s got no further than step %d", name, taken)
		}
	}
}

func (r *report) text(reachable []Point) string {
	var rest strings.Builder
	covered, left := 0, 0
	for _, s := range reachable {
		switch {
		case r.covered[s]:
			covered++
		case r.reasons[s] != "":
			fmt.Fprintf(&rest, "\n  %s: %s", s, r.reasons[s])
		default:
			left++
		}
	}
	if left > 0 {
		fmt.Fprintf(&rest, "\n  %d more are only in runs that -runs or -run left out", left)
	}
	return fmt.Sprintf("covered %d of %d coverage points, in %d runs of %d steps in all%s", covered, len(reachable), r.runs, r.steps, &rest)
}
