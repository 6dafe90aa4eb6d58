package check

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"kafkamc/invariants"
)

func TestQuestionsSearchedConcurrentlyGetTheAnswersThatEachGetsAlone(t *testing.T) {
	t.Parallel()
	var questions []Question
	var want []Result
	for seed := range fewerIfShort(12, 4) {
		question := randomQuestion(t, seed)
		questions, want = append(questions, question), append(want, run(t, question, Options{Workers: 1}))
	}
	got, err := (&Checker{Options: Options{Workers: 4}}).Answer(t.Context(), questions...)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got, ignoreStats); diff != "" {
		t.Errorf("-alone +at once:\n%s", diff)
	}
}

func TestHelpersChangeNoAnswer(t *testing.T) {
	t.Parallel()
	questions := []Question{ask(t, "rf=2 min-isr=2", 2, 2, "restart drop crash disk-loss"), askAny(t, "rf=2", "rebalance crash power-loss")}
	for seed := range fewerIfShort(6, 2) {
		questions = append(questions, randomQuestion(t, seed))
	}
	for _, question := range questions {
		if diff := cmp.Diff(run(t, question, Options{Workers: 1}), run(t, question, Options{Workers: 4}), ignoreStats); diff != "" {
			t.Errorf("-without helpers +with:\n%s", diff)
		}
	}
}

func TestQuestionsShareTheProofsOfEqualRules(t *testing.T) {
	t.Parallel()
	c := &Checker{Options: Options{Workers: 1}}
	var states []int64
	// The first two have the same cluster. The third elects leaders in another way.
	for _, flags := range []string{"client=java", "client=librdkafka", "elr=false"} {
		question := ask(t, "min-isr=2 "+flags, 1, 1, "crash power-loss")
		question.Properties = []invariants.Property{invariants.NoLostAck}
		results, err := c.Answer(t.Context(), question)
		if err != nil {
			t.Fatal(err)
		}
		states = append(states, results[0].Stats.States)
	}
	if states[0] == 0 || states[1] != 0 || states[2] == 0 {
		t.Errorf("searched %v states; only the second question should need none", states)
	}
}
