package pipeline_test

import (
	"encoding/binary"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unsafe"

	"github.com/go-json-experiment/json"

	"kafkamc/check"
	"kafkamc/explore"
	"kafkamc/fault"
	"kafkamc/invariants"
	"kafkamc/pipeline"
	"kafkamc/pipeline/model"
	"kafkamc/pipeline/trace"
	"kafkamc/traces/view"
)

// randomRuns visits each prefix of many runs. A run ends when no step is left.
func randomRuns(count int, visit func(pipeline.Setup, trace.Run)) {
	random := rand.New(rand.NewPCG(2, 26))
	for range count {
		setup, newGroup := randomSetup(random)
		config, kinds := setup.Model(2+random.IntN(2)), model.Kinds().List()
		var faults fault.Set
		for range 3 {
			faults[kinds[random.IntN(len(kinds))]]++
		}
		run := trace.Run{Config: config, States: []model.State{config.Initial(model.OriginFor(newGroup, faults), faults)}}
		for next := run.Successors(); len(next) > 0 && !run.End().Overflow; next = run.Successors() {
			// The first steps are the ordinary ones, so the lesser of two draws spreads the faults over the run.
			run = next[min(random.IntN(len(next)), random.IntN(len(next)))]
			visit(setup, run)
		}
	}
}

func TestPackingLosesNothing(t *testing.T) {
	t.Parallel()
	if fields, memory := binary.Size(model.State{}), unsafe.Sizeof(model.State{}); uintptr(fields) != memory {
		t.Fatalf("a state has %d bytes in its fields, and %d in memory", fields, memory)
	}
	randomRuns(300, func(setup pipeline.Setup, run trace.Run) {
		var (
			w    explore.Writer
			back model.State
		)
		run.End().Pack(&w)
		if back.Unpack(explore.NewReader(w.Words())); back != *run.End() {
			t.Fatalf("%s: %+v came back as %+v", setup, *run.End(), back)
		}
	})
}

var (
	garbled    = regexp.MustCompile(`%!|  | [,.;]|offset -|^\W|[^.\w)]$`)
	stepNumber = regexp.MustCompile(`step (\d+)`)
)

func TestEveryRunIsWordedAndEveryViolationHasACause(t *testing.T) {
	t.Parallel()
	seen := map[string]bool{}
	randomRuns(1000, func(setup pipeline.Setup, run trace.Run) {
		last, before := run.Last(), trace.Run{Config: run.Config, Steps: run.Steps[:len(run.Steps)-1], States: run.States}
		if seen[last.Action] = true; garbled.MatchString(last.Text) {
			t.Errorf("%s: %q is garbled", setup, last.Text)
		}
		for _, p := range run.Config.Properties() {
			if run.Breaks(p) && !before.Breaks(p) {
				seen[p.String()] = true
				checkViolation(t, setup, run, p)
			}
		}
	})
	for _, action := range model.Actions() {
		if !seen[action.String()] {
			t.Errorf("no run has the action %s", action)
		}
	}
	if i := slices.IndexFunc(pipeline.Protocol.Properties, func(p invariants.Property) bool { return !seen[p.String()] }); i >= 0 {
		t.Errorf("no run breaks %s", pipeline.Protocol.Properties[i])
	}
}

func checkViolation(t *testing.T, setup pipeline.Setup, run trace.Run, p invariants.Property) {
	t.Helper()
	found, err := run.Violation(p)
	if err != nil {
		t.Fatal(err)
	}
	drawn := found.View()
	complain := func(what string) { t.Fatalf("%s: %s:\n%s", setup, what, drawn.Text(view.Style{Explain: true})) }
	for _, sentence := range append(found.Needs, found.Conclusion, found.Cause) {
		for _, match := range stepNumber.FindAllStringSubmatch(sentence, -1) {
			if n, _ := strconv.Atoi(match[1]); n < 1 || n > len(found.Steps) {
				complain("there is no " + match[0])
			}
		}
		if garbled.MatchString(sentence) {
			complain("a sentence is garbled")
		}
	}
	if strings.Contains(found.Cause, found.Steps[found.CauseStep-1].Text) && found.Faults.Total() < 2 {
		complain("the cause only repeats a step")
	}
	if !slices.ContainsFunc(drawn.Steps[len(drawn.Steps)-1].Lanes, func(l view.Lane) bool { return l.Harm != "" }) {
		complain("the picture marks no harm")
	}
	saved, _ := json.Marshal(found)
	restored, err := setup.Restore(saved, check.Bounds{Records: run.Config.Records}, &p)
	if again, _ := json.Marshal(restored); err != nil || string(again) != string(saved) {
		complain("it is not restored as it was saved")
	}
}
