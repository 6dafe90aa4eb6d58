package cli

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"kafkamc/check"
	"kafkamc/fault"
)

func TestALogGetsALineEveryTenSeconds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		p := startProgress(&log, func() {})
		p.name(make([]check.Question, 1))
		lost := check.Decision{Property: "no-lost-ack", Verdict: check.Violated, Faults: fault.Set{fault.Crash: 1}}
		p.decide(lost)
		p.update(check.Progress{Faults: fault.Set{fault.Crash: 2}, Set: 12, Sets: 44, States: 3_000_000, Bytes: 48 << 20})
		time.Sleep(15 * time.Second)
		p.decide(lost)
		p.decide(check.Decision{Property: "in-order", Verdict: check.Holds})
		p.try(7, 31)
		time.Sleep(10 * time.Second)
		p.finish()
		const want = `no-lost-ack: violated by 1 crash
fault set 12 of 44, searching 2 crashes: 3,000,000 states, 48 MiB, 10s
in-order: holds
candidate 7 of 31, fault set 12 of 44, searching 2 crashes: 3,000,000 states, 48 MiB, 20s
`
		if diff := cmp.Diff(want, log.String()); diff != "" {
			t.Error(diff)
		}
	})
}

// The older releases lose a record here, and open facts can withhold a verdict. Neither may show as a verdict.
func TestEarlyVerdictsAreThoseOfTheResult(t *testing.T) {
	p := &progress{}
	result, err := check.Run(t.Context(), check.Request{
		Settings: map[string]string{"min-isr": "2"}, Limits: check.Limits{Faults: []string{"partition:1", "power-loss:1"}},
	}, check.Options{Decided: p.decide})
	if err != nil {
		t.Fatal(err)
	}
	for property, outcome := range result.Properties {
		want := check.Decision{Property: property.String(), Verdict: outcome.Verdict}
		if outcome.Verdict == check.Violated {
			want.Faults = outcome.Mildest()[0]
		}
		if !slices.Contains(p.decisions, want) || len(p.decisions) != len(result.Properties) {
			t.Errorf("want %v as one of %d, got %v", want, len(result.Properties), p.decisions)
		}
	}
}
