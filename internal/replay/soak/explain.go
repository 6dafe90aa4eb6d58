package soak

import (
	"context"
	"fmt"
	"slices"

	"kafkamc/check"
	"kafkamc/invariants"
	"kafkamc/model"
)

// timeouts is what timers did to a partition in a round.
type timeouts struct {
	rebalances int
	// fenced counts the ends of each replica's sessions, and lagged has those dropped from the ISR by a leader.
	fenced [model.MaxRF + 1]int
	lagged [model.MaxRF + 1]model.BrokerSet
	// expired: a batch outlived delivery.timeout.ms.
	expired bool
}

func (t *timeouts) count(d decision) {
	switch d.Action {
	case model.MoveLeader:
		t.rebalances++
	case model.Fence:
		t.fenced[d.Broker]++
	case model.AcceptISR:
		t.lagged[d.Broker] |= d.before.ISR &^ d.after.ISR
	default:
	}
}

// faultsMet is a round in mc's terms. A timeout that no fault explains, as when the machine is
// busy, counts as a partition of its own.
func (p *partition) faultsMet(r *round, troubles map[connection]bool) (set model.FaultSet) {
	var struck [model.MaxRF + 1]int
	for _, f := range r.faults {
		if b := p.place(int(f.broker)); b != 0 {
			struck[b]++
			set[inModel[f.kind]]++
		}
	}
	for i, node := range p.replicas {
		b := i + 1
		unexplained := max(p.met.fenced[b]-struck[b], 0)
		set[model.Partition] += uint8(unexplained)
		struck[b] += unexplained
		if troubles[connection{p.producer, node}] {
			set[model.Drop]++
		}
	}
	for leader, followers := range p.met.lagged {
		for follower := range followers.All {
			if struck[leader]+struck[follower] == 0 {
				struck[follower]++
				set[model.Partition]++
			}
		}
	}
	if set[model.Rebalance] = uint8(p.met.rebalances); p.met.expired {
		set[model.Expire] = 1
	}
	return set
}

// Explainer asks mc which faults do a harm, and remembers the answers.
type Explainer struct {
	checker check.Checker
	// known is the fault sets found so far, which often explain the next harm too.
	known map[injury][]model.FaultSet
}

type injury struct {
	config   model.Config
	property invariants.Property
}

// Explain returns a fault set that mc lists for the harm's property and settings, and that is among
// the faults that happened. If there is none, the model has missed a way to do that harm.
func (e *Explainer) Explain(ctx context.Context, h Harm) (model.FaultSet, error) {
	q := injury{h.Settings.Settings.Model(1), h.Property}
	if i := slices.IndexFunc(e.known[q], h.Faults.Includes); i >= 0 {
		return e.known[q][i], nil
	}
	most := min(h.Faults.Total(), model.MaxFaults)
	// One record is enough for most losses, and a much smaller search.
	for _, bounds := range []check.Bounds{{Records: 2, MaxFaults: min(most, 1)}, {Records: 1, MaxFaults: min(most, 3)}, {Records: 2, MaxFaults: most}} {
		for kind, n := range h.Faults {
			bounds.Faults[kind] = min(n, uint8(bounds.MaxFaults))
		}
		if bounds.Records == 1 && h.Property != invariants.NoLostAck {
			continue
		}
		results, err := e.checker.Answer(ctx, check.Question{
			Resolved: h.Settings, Bounds: bounds, Properties: []invariants.Property{h.Property}, NoTraces: true, FirstViolation: true,
		})
		if err != nil {
			return model.FaultSet{}, err
		}
		if sets := results[0].Properties[h.Property].BreaksWith; sets != nil {
			if e.known == nil {
				e.known = map[injury][]model.FaultSet{}
			}
			e.known[q] = append(e.known[q], sets[0])
			return sets[0], nil
		}
	}
	return model.FaultSet{}, fmt.Errorf("in %s, %s broke %s for the records %v.\nIt met %s, and within those mc finds no way to do that with %s",
		h.Round, h.Partition, h.Property, h.Records, h.Faults, h.Settings.Name)
}
