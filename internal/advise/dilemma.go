package advise

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"kafkamc/check"
	"kafkamc/fault"
	"kafkamc/internal/settings"
	"kafkamc/invariants"
)

// Dilemma is the evidence that two zones cannot give both durability and availability. It covers each
// placement of up to MaxRF replicas with each min.insync.replicas. It assumes acks=all, fsync, the newest
// Kafka and a quorum that survives.
type Dilemma struct {
	MaxRF int `json:"max_rf"`
	// Stop counts the combinations in which writes stop when a zone is down. Lose counts all the others.
	Stop int `json:"stop"`
	Lose int `json:"lose"`
	// Faults are enough to lose a record in each combination that Lose counts.
	Faults fault.Set `json:"faults"`
	// Current is what the user's own placement and min.insync.replicas give up.
	Current Sacrifice `json:"current_gives_up"`
	// ThreeZones: a replica in each of three zones, with min.insync.replicas=2, gives up neither.
	ThreeZones bool `json:"three_zones_give_both"`
}

// Sacrifice is what a placement and a min.insync.replicas were shown to give up.
type Sacrifice struct {
	Availability bool `json:"availability"`
	Durability   bool `json:"durability"`
}

// A record is durable if it survives the loss of its zone, even if it was written while another zone was unreachable.
var testOfDurability = fault.Set{fault.ZoneSplit: 1, fault.ZoneLoss: 1}

// A choice is how many replicas each zone has, the leader's first, and a min.insync.replicas.
type choice struct {
	replicas [enoughZones]int
	minISR   int
}

// maxDilemmaRF keeps these searches to seconds. With five replicas, each loss takes millions of states to find.
const maxDilemmaRF = 4

// dilemma is nil if some choice in two zones gives both, or if a search gives no answer.
func (a *Adviser) dilemma(ctx context.Context, s settings.Settings) (_ *Dilemma, undecided bool, err error) {
	d := &Dilemma{MaxRF: min(max(a.MaxRF, s.RF), maxDilemmaRF), Faults: testOfDurability}
	for _, c := range twoZoneChoices(d.MaxRF) {
		if a.stops(ctx, c) {
			d.Stop++
			continue
		}
		if verdict, err := a.durability(ctx, c); verdict != check.Violated {
			return nil, verdict != check.Holds, err
		}
		d.Lose++
	}
	layout := s.Model(1).Layout
	current := choice{[enoughZones]int{layout.Largest(), s.RF - layout.Largest()}, min(s.MinISR, s.RF)}
	d.Current.Availability = a.stops(ctx, current)
	// Search only where a loss is expected. A search that finds none would take long.
	if s.RF <= maxDilemmaRF && current.minISR <= layout.Largest() {
		verdict, err := a.durability(ctx, current)
		d.Current.Durability = verdict == check.Violated
		if err != nil {
			return nil, false, err
		}
	}
	three := choice{[enoughZones]int{1, 1, 1}, 2}
	verdict, err := a.durability(ctx, three)
	d.ThreeZones = verdict == check.Holds && !a.stops(ctx, three)
	return d, false, err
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

func (c choice) question() (check.Question, error) {
	var zones []string
	for i, name := range [enoughZones]string{"a", "b", "c"} {
		zones = append(zones, slices.Repeat([]string{name}, c.replicas[i])...)
	}
	q, err := check.Request{Properties: []invariants.Property{invariants.NoLostAck}, Settings: map[string]string{
		string(settings.Zones): strings.Join(zones, ","), string(settings.MinISR): strconv.Itoa(c.minISR),
		string(settings.Acks): "all", string(settings.Fsync): "true",
	}}.Question()
	q.Bounds, q.NoTraces, q.OlderReleases, q.FirstViolation = check.Bounds{Records: 1}.Narrow(testOfDurability), true, false, true
	return q, err
}

// stops reports whether writes were shown to stop with some zone down.
func (a *Adviser) stops(ctx context.Context, c choice) bool {
	q, err := c.question()
	return err == nil && !a.survivesAZone(ctx, q.Settings) && ctx.Err() == nil
}

func (a *Adviser) durability(ctx context.Context, c choice) (check.Verdict, error) {
	q, err := c.question()
	if err != nil {
		return check.Unknown, err
	}
	result, err := a.Checker.AnswerOne(ctx, q)
	if err != nil {
		return check.Unknown, err
	}
	return result.Verdict(), nil
}
