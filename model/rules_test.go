package model_test

import (
	"fmt"
	"strings"
	"testing"

	"kafkamc/internal/settings/settingstest"
	"kafkamc/model"
)

// A scenario is steps as "ACTION [BROKER [PEER]]", each the first that fits. A step after "no" must
// be impossible there, and one after "late" is a Register that leaves the new disk unreported.
func TestRules(t *testing.T) {
	const (
		leaderless = "crash b3; fence b3; crash b2; fence b2; disk-loss b1; fence b1; "
		joining    = "crash b3; fence b3; crash b2; fence b2; register b3; unfence b3; learn-isr b1; learn-isr b1; propose-expand b1 b3; "
		unreported = "disk-loss b2; fence b2; late register b2; unfence b2; "
		unclean    = " rf=2 unclean-election=true"
	)
	for name, c := range map[string]struct{ settings, steps string }{
		"a stopping leader does not follow its successor": {
			"", "send b1; append b1; fetch b2 b1; restart b1; lead b2; follow b1; no report b1 b2; no fetch b1 b2",
		},
		"with ZooKeeper it does": {
			"kafka=3.4 zookeeper=true", "send b1; append b1; fetch b2 b1; restart b1; lead b2; send b2; append b2; follow b1; fetch b1 b2",
		},
		"a stopping follower goes on until it hears": {"", "send b1; append b1; restart b2; fetch b2 b1"},
		"a fenced leader that stops before it hears follows nobody": {
			"", "partition b1; fence b1; unfence b1; lead b2; send b2; append b2; restart b1; follow b1; no fetch b1 b2",
		},
		"one that heard before does": {
			"", "partition b1; fence b1; unfence b1; lead b2; send b2; append b2; follow b1; restart b1; fetch b1 b2",
		},
		"and so does one that was only moved": {
			"", "partition b3; fence b3; rebalance b2; lead b2; send b2; append b2; restart b1; follow b1; fetch b1 b2",
		},
		"a report after a clean stop drops its own broker from the ELR": {
			"kafka=4.2 rf=2", "disk-loss b2; fence b2; late register b2; unfence b2; fetch b2 b1; learn-isr b1; propose-expand b1 b2; " +
				"accept-isr b1; restart b2; stop b2; register b2; assign-directory b2",
		},
		"a new disk empties the ELR on 4.2": {
			"kafka=4.2", leaderless + "late register b1; assign-directory b1; unfence b1; lead b1",
		},
		"a new disk leaves the ELR on 4.3": {
			"kafka=4.3", leaderless + "late register b1; assign-directory b1; unfence b1; no lead b1",
		},
		"an empty log is no new disk": {
			"kafka=4.2 fresh-producer=true", "power-loss b3; fence b3; register b3; no assign-directory b3",
		},
		"an unreported disk waits for the periodic election": {
			"rf=1", "disk-loss b1; fence b1; late register b1; unfence b1; no elect; assign-directory b1; no lead b1; elect; lead b1",
		},
		"the next report elects it too": {
			"rf=2", "disk-loss b2; fence b2; disk-loss b1; fence b1; late register b1; late register b2; unfence b1; " +
				"assign-directory b1; no lead b1; assign-directory b2; lead b1",
		},
		"a registration elects nobody on 3.9": {
			"kafka=3.9" + unclean, unreported + "crash b1; fence b1; assign-directory b2; register b1; elect",
		},
		"it does on 4.0": {"kafka=4.0" + unclean, unreported + "crash b1; fence b1; assign-directory b2; register b1; no elect; lead b2"},
		"nor does the fencing of a stopping broker": {
			"kafka=3.9" + unclean, unreported + "restart b1; crash b1; assign-directory b2; fence b1; elect",
		},
		"a proposal is accepted":             {"", joining + "accept-isr b1"},
		"a change of the ELR makes it stale": {"", joining + "register b2; no accept-isr b1; learn-isr b1; propose-expand b1 b3; accept-isr b1"},
		"a deposed leader adds a follower that it knows to be unfenced": {
			"", "crash b3; fence b3; learn-isr b1; register b3; unfence b3; rebalance b2; propose-expand b1 b3",
		},
		"it cannot know of a later unfencing": {
			"", "crash b3; fence b3; learn-isr b1; register b3; rebalance b2; unfence b3; no propose-expand b1 b3",
		},
		"a leader elected again commits on old fetches": {
			"rf=2", "send b1; append b1; fetch b2 b1; rebalance b2; rebalance b1; report b2 b1; lead b1; no report b2 b1",
		},
		"a new leader waits for new ones": {"rf=2", "rebalance b2; follow b1; rebalance b1; lead b1; report b2 b1"},
		"a follower cannot fetch a hole alone": {
			"rf=2", "send b1; append b1; crash b2; fence b2; torn-roll b1; fence b1; register b2; register b1; unfence b1; lead b1; " +
				"no propose-expand b1 b2; unfence b2; no propose-expand b1 b2",
		},
	} {
		t.Run(name, func(t *testing.T) { follow(t, "min-isr=2 idempotence=false "+c.settings, c.steps) })
	}
}

func follow(t *testing.T, settings, steps string) {
	t.Helper()
	var faults model.FaultSet
	for kind := range faults {
		faults[kind] = model.MaxFaults
	}
	m := model.New(settingstest.Resolve(t, settings).Settings.Model(2), model.Options{Faults: faults})
	var s model.State
	m.Initial(&s)
	for i, text := range strings.Split(steps, "; ") {
		words, impossible := strings.CutPrefix(text, "no ")
		words, late := strings.CutPrefix(words, "late ")
		next, _, ok := m.Successor(&s, func(step model.Step) bool {
			return strings.HasPrefix(fmt.Sprint(step.Action, " ", step.Broker, " ", step.Peer, " "), words+" ") && (step.Unassigned || !late)
		})
		if ok == impossible {
			t.Fatalf("step %d, %q, is wrong", i+1, text)
		}
		if ok {
			s = next
		}
	}
}
