package advise

import (
	"context"
	"testing"

	"kafkamc/check"
	"kafkamc/fault"
	"kafkamc/internal/settings"
	"kafkamc/internal/sources"
	"kafkamc/invariants"
)

// A search that is cut short must count neither as evidence for the dilemma nor against an option.
func TestZoneAdviceCutShort(t *testing.T) {
	input := sources.Input{Overrides: []settings.Override{{Key: "zones", Value: "a,b"}, {Key: "min-isr", Value: "2"}}}
	reading, err := input.Read()
	must(t, err)
	configurations, resolved, err := reading.Resolve(input)
	must(t, err)
	adviser := Adviser{
		Bounds:     check.Bounds{Records: 1}.Narrow(fault.Set{fault.ZoneCrash: 1}),
		Properties: []invariants.Property{invariants.NoLostAck}, MaxRF: 2, Checker: &check.Checker{},
	}
	advice, err := adviser.Advise(t.Context(), configurations[0], resolved[0])
	must(t, err)

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for _, ctx := range []context.Context{ended, t.Context()} {
		got, finished := advice, ctx.Err() == nil
		must(t, adviser.adviseOnZones(ctx, configurations[0], &got))
		if got.ZonesUndecided == finished || got.NoZoneOption != finished || (got.Dilemma != nil) != finished {
			t.Errorf("finished %t: undecided %t, no option %t, dilemma %v", finished, got.ZonesUndecided, got.NoZoneOption, got.Dilemma)
		}
	}
}
