package advise

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"kafkamc/check"
	"kafkamc/internal/settings"
	"kafkamc/internal/sources"
	"kafkamc/invariants"
	"kafkamc/model"
)

// Dilemma is the evidence that two zones cannot give both durability and availability. It covers each
// spread of up to MaxRF replicas with each min.insync.replicas, under acks=all and fsync on the newest Kafka.
type Dilemma struct {
	MaxRF int `json:"max_rf"`
	// Stop counts those with which writes stop when a zone is down, and Lose all the others.
	Stop int `json:"stop"`
	Lose int `json:"lose"`
	// Faults are enough for each of those to lose a record.
	Faults model.FaultSet `json:"faults"`
}

// zonesFail reports whether the bounds or the events have a zone fault.
func (a *Adviser) zonesFail(s settings.Settings) bool {
	story := s.Model(1).Story
	return s.Zones != "" && (a.Bounds.HasZoneFaults() || slices.ContainsFunc(story.Events(), func(e model.Event) bool { return e.Fault.OfZones() }))
}

// adviseOnZones adds what it takes for writes to go on with a zone down, which the properties do not ask for.
func (a *Adviser) adviseOnZones(ctx context.Context, c sources.Configuration, advice *Advice) (err error) {
	s := advice.Settings
	if !a.zonesFail(s) || advice.Current.Verdict == check.Unknown {
		return nil
	}
	if len(distinct(s.Zones.List())) == 2 {
		if advice.Dilemma, err = a.dilemma(ctx, max(a.MaxRF, s.RF)); err != nil {
			return err
		}
	}
	if !advice.Current.needsChange() && outlasts(advice.Current.Availability) ||
		slices.ContainsFunc(advice.Options, func(o Option) bool { return outlasts(o.Availability) }) {
		return nil
	}
	r := a.room(c, s)
	r.forAvailability = true
	other := Advice{Resolved: advice.Resolved, Current: advice.Current}
	err = a.try(ctx, &other, slices.DeleteFunc(candidates(c, r), func(next candidate) bool { return !a.outlastsAZone(ctx, next.Settings) }), 1)
	switch {
	case len(other.Options) == 0:
		advice.NoZoneOption = other.Undecided == 0 && ctx.Err() == nil
	case len(advice.Options) == 0 && advice.Current.needsChange():
		advice.Options, advice.Obstacle = other.Options, nil
	default:
		advice.ZoneOption = &other.Options[0]
	}
	return err
}

func outlasts(a check.Availability) bool { return a.ZonesDown != nil && *a.ZonesDown > 0 }

// outlastsAZone reports whether writes go on with any one zone down. That takes no search for violations.
func (a *Adviser) outlastsAZone(ctx context.Context, s settings.Settings) bool {
	s.Events, s.Fsync = "", false
	config := s.Model(1)
	config.Producer = model.Producer{Acks: s.Acks, MaxInFlight: 1}
	goOn, known := a.outlasting[config]
	if known || ctx.Err() != nil {
		return goOn
	}
	if invariants.Available(config).Writable {
		down, _ := invariants.ZonesDown(config)
		goOn = down > 0
	}
	if a.outlasting == nil {
		a.outlasting = map[model.Config]bool{}
	}
	a.outlasting[config] = goOn
	return goOn
}

// dilemma is nil if some settings in two zones give both, or if a search gives no answer. It asks of
// durability that a record outlast its zone, also when it was written while the other was out of reach.
func (a *Adviser) dilemma(ctx context.Context, maxRF int) (*Dilemma, error) {
	d := &Dilemma{MaxRF: maxRF}
	d.Faults[model.ZoneSplit], d.Faults[model.ZoneLoss] = 1, 1
	for rf := 2; rf <= maxRF; rf++ {
		for fewer := 1; fewer <= rf/2; fewer++ {
			for minISR := 1; minISR <= rf; minISR++ {
				q, err := check.Request{Properties: []invariants.Property{invariants.NoLostAck}, Settings: map[string]string{
					string(settings.Zones):  strings.Repeat("a,", rf-fewer) + strings.Repeat("b,", fewer-1) + "b",
					string(settings.MinISR): strconv.Itoa(minISR), string(settings.Acks): "all", string(settings.Fsync): "true",
				}}.Question()
				if err != nil {
					return nil, err
				}
				if !a.outlastsAZone(ctx, q.Settings) && ctx.Err() == nil {
					d.Stop++
					continue
				}
				q.Bounds, q.NoTraces, q.OlderReleases, q.FirstViolation = check.Bounds{Records: 1}.Narrow(d.Faults), true, false, true
				results, err := a.Checker.Answer(ctx, q)
				if err != nil || results[0].Verdict() != check.Violated {
					return nil, err
				}
				d.Lose++
			}
		}
	}
	return d, nil
}
