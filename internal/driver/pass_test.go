package driver

import (
	"context"
	"errors"
	"slices"
	"testing"

	"kafkamc/explore"
	"kafkamc/fault"
)

func TestAPassIsTrustedOnlyAsFarAsItsAbility(t *testing.T) {
	var asked []explore.Set
	returning := func(found explore.Set, err error) PassFunc {
		return func(_ context.Context, _ fault.Set, open explore.Set) (explore.Set, error) {
			asked = append(asked, open)
			return found & open, err
		}
	}
	for name, c := range map[string]struct {
		first    Pass
		violated explore.Set
		asked    []explore.Set
		err      error
	}{
		"does not apply":    {Pass{Can: Refute, Run: returning(0b01, nil)}, 0, []explore.Set{0b11}, nil},
		"prepares":          {Pass{Can: Prepare, Applies: true, Run: returning(0b01, nil)}, 0, []explore.Set{0b11, 0b11}, nil},
		"proves":            {Pass{Can: Prove, Applies: true, Run: returning(0b01, nil)}, 0, []explore.Set{0b11, 0b01}, nil},
		"refutes":           {Pass{Can: Refute, Applies: true, Run: returning(0b01, nil)}, 0b01, []explore.Set{0b11, 0b10}, nil},
		"decides all":       {Pass{Can: Prove, Applies: true, Run: returning(0, nil)}, 0, []explore.Set{0b11}, nil},
		"refutes and fails": {Pass{Can: Refute, Applies: true, Run: returning(0b01, ErrCapacity)}, 0b01, []explore.Set{0b11}, ErrCapacity},
	} {
		asked = nil
		last := Pass{Can: Prove | Refute, Applies: true, Run: returning(0, nil)}
		violated, err := RunPasses(t.Context(), []Pass{c.first, last}, fault.Set{}, 0b11)
		if violated != c.violated || !slices.Equal(asked, c.asked) || !errors.Is(err, c.err) {
			t.Errorf("%s: violated %b after asking for %b, error %v", name, violated, asked, err)
		}
	}
}

func TestPassesThatLeaveAPropertyOpenProveNothing(t *testing.T) {
	findsNothing := func(context.Context, fault.Set, explore.Set) (explore.Set, error) { return 0, nil }
	if _, err := RunPasses(t.Context(), []Pass{NewPass("guess", Refute, true, findsNothing)}, fault.Set{}, 1); err == nil {
		t.Error("a pass that can only refute was taken for a proof")
	}
}
