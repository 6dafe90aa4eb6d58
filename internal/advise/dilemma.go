package advise

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"kafkamc/check"
	"kafkamc/internal/settings"
	"kafkamc/invariants"
	"kafkamc/model"
)

// Dilemma is the evidence that two zones cannot give both durability and availability. It covers each
// spread of up to MaxRF replicas with each min.insync.replicas, under acks=all and fsync on the newest
// Kafka, and with a quorum that survives.
type Dilemma struct {
	MaxRF int `json:"max_rf"`
	// Stop counts those with which writes stop when a zone is down, and Lose all the others.
	Stop int `json:"stop"`
	Lose int `json:"lose"`
	// Faults are enough for each of those to lose a record.
	Faults model.FaultSet `json:"faults"`
	// Current is what the user's own spread and min.insync.replicas give up.
	Current Sacrifice `json:"current_gives_up"`
	// ThreeZones: a replica in each of three zones, with min.insync.replicas=2, gives up neither.
	ThreeZones bool `json:"three_zones_give_both"`
}

// Sacrifice is what a spread and a min.insync.replicas were shown to give up.
type Sacrifice struct {
	Availability bool `json:"availability"`
	Durability   bool `json:"durability"`
}

// A record is durable if it outlasts its zone, also when it was written while another was out of reach.
var testOfDurability = model.FaultSet{model.ZoneSplit: 1, model.ZoneLoss: 1}

// A choice is how many replicas each zone has, the leader's first, and a min.insync.replicas.
type choice struct {
	replicas [enoughZones]int
	minISR   int
}

// dilemma is nil if some choice in two zones gives both, or if a search gives no answer.
func (a *Adviser) dilemma(ctx context.Context, s settings.Settings) (*Dilemma, error) {
	d := &Dilemma{MaxRF: max(a.MaxRF, s.RF), Faults: testOfDurability}
	replicas := s.Zones.List()[:s.RF]
	away := len(slices.DeleteFunc(slices.Clone(replicas), func(zone string) bool { return zone == replicas[0] }))
	current := choice{[enoughZones]int{max(away, s.RF-away), min(away, s.RF-away)}, min(s.MinISR, s.RF)}
	for _, c := range twoZoneChoices(d.MaxRF) {
		// A long search would add nothing where writes stop anyway. One that should find a loss is short.
		lost, _, err := a.sacrifice(ctx, c, c == current && c.minISR <= c.replicas[0])
		switch {
		case err != nil, lost == Sacrifice{}:
			return nil, err
		case lost.Availability:
			d.Stop++
		default:
			d.Lose++
		}
		if c == current {
			d.Current = lost
		}
	}
	lost, durable, err := a.sacrifice(ctx, choice{[enoughZones]int{1, 1, 1}, 2}, false)
	d.ThreeZones = durable && !lost.Availability
	return d, err
}

func twoZoneChoices(maxRF int) (list []choice) {
	for rf := 2; rf <= maxRF; rf++ {
		for fewer := 1; fewer <= rf/2; fewer++ {
			for minISR := 1; minISR <= rf; minISR++ {
				list = append(list, choice{[enoughZones]int{rf - fewer, fewer}, minISR})
			}
		}
	}
	return list
}

// sacrifice tests durability only if writes go on, unless both are asked for.
func (a *Adviser) sacrifice(ctx context.Context, c choice, both bool) (lost Sacrifice, durable bool, err error) {
	var zones []string
	for i, n := range c.replicas {
		zones = append(zones, slices.Repeat([]string{string(rune('a' + i))}, n)...)
	}
	q, err := check.Request{Properties: []invariants.Property{invariants.NoLostAck}, Settings: map[string]string{
		string(settings.Zones): strings.Join(zones, ","), string(settings.MinISR): strconv.Itoa(c.minISR),
		string(settings.Acks): "all", string(settings.Fsync): "true",
	}}.Question()
	if err != nil {
		return lost, false, err
	}
	if lost.Availability = !a.outlastsAZone(ctx, q.Settings) && ctx.Err() == nil; lost.Availability && !both {
		return lost, false, nil
	}
	q.Bounds, q.NoTraces, q.OlderReleases, q.FirstViolation = check.Bounds{Records: 1}.Narrow(testOfDurability), true, false, true
	results, err := a.Checker.Answer(ctx, q)
	if err != nil {
		return lost, false, err
	}
	lost.Durability = results[0].Verdict() == check.Violated
	return lost, results[0].Verdict() == check.Holds, nil
}
