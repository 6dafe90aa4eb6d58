package check

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"kafkamc/fault"
	"kafkamc/internal/driver"
	"kafkamc/internal/settings"
	"kafkamc/internal/settings/settingstest"
	"kafkamc/invariants"
	"kafkamc/model"
)

func askScenario(t *testing.T, flags, events string, records int, faults string) Question {
	t.Helper()
	question := ask(t, "", records, len(strings.Fields(faults)), faults)
	overrides := append(settingstest.Overrides(flags), settings.Override{Key: string(settings.Events), Value: events, Origin: "--events"})
	var err error
	if question.Resolved, err = settings.FromOverrides(overrides...); err != nil {
		t.Fatal(err)
	}
	return question
}

// randomScenario can happen, and is small enough for a map of whole states.
func randomScenario(t *testing.T, seed int) Question {
	t.Helper()
	random := rand.New(rand.NewPCG(uint64(seed), 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	flags := pick("min-isr=1", "min-isr=2") + " " + pick("", "", "acks=1", "idempotence=false retries=1") + " " +
		pick("kafka=4.4", "kafka=4.2", "kafka=3.9", "kafka=3.6", "unclean-election=true")
	zoneFault := func() string {
		return pick("zone-crash", "zone-partition", "zone-split", "zone-power-loss", "zone-loss")
	}
	var events, faults string
	switch seed % 4 {
	case 0:
		flags += " " + pick("zones=a,b,c controllers=a,b,c", "zones=a,a,b controllers=a,b,b", "zones=a,a,b", "zones=a,b,b controllers=combined")
		faults = zoneFault()
	case 1:
		flags += " zones=a,b " + pick("", "controllers=a,b,c", "controllers=a,a,b")
		faults = pick("zone-split:1", "zone-partition:1") + " " + pick("zone-power-loss:1", "zone-crash:1", "disk-loss:1")
	case 2:
		flags += " zones=a,b " + pick("", "controllers=a,b,c")
		events = pick(zoneFault(), zoneFault()+" a; return", "lag b2; "+zoneFault(), "crash controllers; power-loss leader; return")
	default:
		flags += " rf=2"
		events = pick("roll careless", "roll careful", "lag b2; set min-isr=1", "set min-isr=2", "reassign 3,2", "restart b2; reassign 1,3; cancel-reassign",
			"lose follower", "restart b2; crash b1; return b2")
		if !strings.HasPrefix(events, "roll") {
			faults = pick("", "power-loss", "partition")
		}
	}
	t.Logf("%s, events %q, faults %q", flags, events, faults)
	question := askScenario(t, flags, events, 1, faults)
	if seed%5 == 0 {
		question.Bounds.Timing = model.Prompt
	}
	return question
}

func TestLayoutsAndScenariosAgreeWithAPlainSearch(t *testing.T) {
	first, end := 0, fewerIfShort(32, 4)
	if *thorough {
		first, end = 32, 48
	}
	for seed := first; seed < end; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			question := randomScenario(t, seed)
			got, unreduced := run(t, question, Options{Workers: 3}), run(t, question, Options{Workers: 1, NoReduce: true})
			if diff := cmp.Diff(plainAnswers(question), answers(got)); diff != "" {
				t.Errorf("(-plain +got):\n%s", diff)
			}
			if diff := cmp.Diff(answers(unreduced), answers(got)); diff != "" {
				t.Errorf("(-unreduced +reduced):\n%s", diff)
			}
		})
	}
}

func TestAScenarioThatCannotHappenIsAnError(t *testing.T) {
	for events, first := range map[string]string{
		"crash b2; elect-unclean":         "elect-unclean",
		"cancel-reassign":                 "cancel-reassign",
		"lose b2; lose b3; write":         "write",
		"lose b3; healthy; crash b1":      "healthy",
		"lose controllers; set min-isr=1": "set min-isr=1",
	} {
		_, err := new(Checker).Answer(t.Context(), askScenario(t, "min-isr=2", events, 2, ""))
		if _, ok := errors.AsType[*ImpossibleError](err); !ok || !strings.Contains(err.Error(), fmt.Sprintf("%q", first)) {
			t.Errorf("%s: got %v, want an error that names %q", events, err, first)
		}
	}
}

func TestTraceNamesOnlyTheEventsThatItNeeds(t *testing.T) {
	question := askScenario(t, "min-isr=1 kafka=4.2", "restart b2; set unclean-election=false; restart b3; write; power-loss b1", 1, "")
	trace := run(t, question, Options{}).Properties[invariants.NoLostAck].Trace
	if diff := cmp.Diff([]string{"restart b2", "restart b3", "power-loss b1"}, trace.EventsNeeded); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestATraceBeyondTheLimitComesFromABestFirstSearchAndSaysSo(t *testing.T) {
	question := askScenario(t, "min-isr=2", "crash b1; crash b2", 2, "")
	question.Properties = []invariants.Property{invariants.NoDuplicate}
	shortest := run(t, question, Options{}).Properties[invariants.NoDuplicate].Trace
	q, err := question.key()
	if err != nil {
		t.Fatal(err)
	}
	fallback := func(workers int) []string {
		r := driver.NewRunner(Options{Workers: workers})
		defer r.Close()
		trace, err := newQuestionSearch(r, newProofs(), q, true).producers[0].trace(t.Context(), fault.Set{}, invariants.NoDuplicate, 100)
		if err != nil {
			t.Fatal(err)
		}
		if err := trace.Verify(q.config, invariants.NoDuplicate); err != nil || !trace.ShorterMayExist || shortest.ShorterMayExist {
			t.Errorf("a shorter one may exist: %t for the best-first search, %t for the shortest; error: %v", trace.ShorterMayExist, shortest.ShorterMayExist, err)
		}
		var texts []string
		for _, step := range trace.Steps {
			texts = append(texts, step.Text)
		}
		return texts
	}
	one := fallback(1)
	if diff := cmp.Diff(one, fallback(4)); diff != "" || len(one) < len(shortest.Steps) {
		t.Errorf("%d steps against the shortest %d (-one worker +four):\n%s", len(one), len(shortest.Steps), diff)
	}
}

func TestNeedlessStepsAreRemoved(t *testing.T) {
	config := settingstest.Resolve(t, "rf=2 acks=1").Settings.Model(2)
	m := monitor(config, model.Options{Faults: fault.Set{fault.Crash: 1}}, []invariants.Property{invariants.NoLostAck})
	send, write := model.Step{Action: model.Send, Broker: 1}, model.Step{Action: model.Append, Broker: 1}
	run, broken := m.replay([]model.Step{
		send, write, send, write, {Action: model.Reply, Broker: 1}, {Action: model.Kill, Broker: 1},
		{Action: model.Fence, Broker: 1}, {Action: model.Register, Broker: 1}, {Action: model.Lead, Broker: 2},
	})
	if !broken || len(run) != 9 {
		t.Fatalf("the run with needless steps has %d steps, and loses a record: %t", len(run), broken)
	}
	if got := minimiseSteps(m, run); len(got) != 6 {
		t.Errorf("got %+v, want the six steps of the acks=1 loss", got)
	}
}
