package advise

import (
	"context"
	"fmt"
	"slices"

	"kafkamc/internal/check"
	"kafkamc/internal/result"
	"kafkamc/internal/settings"
	"kafkamc/invariants"
	"kafkamc/model"
)

// Judgement is whether all the properties hold for one configuration.
type Judgement struct {
	Verdict result.Verdict `json:"verdict"`
	// Broken is the violations met before the search stopped.
	Broken       []Violation         `json:"broken,omitempty"`
	Availability result.Availability `json:"availability"`
	// Bug is a known bug of the client that breaks a property, and that an upgrade would fix.
	Bug string `json:"bug,omitempty"`
	// StoodIn: the verdict is unknown because the client's behaviour is.
	StoodIn bool `json:"-"`
}

// Violation is a property and faults that break it.
type Violation struct {
	Property invariants.Property `json:"property"`
	Faults   model.FaultSet      `json:"faults"`
}

func (v Violation) String() string { return fmt.Sprintf("%s is broken by %s", v.Property, v.Faults) }

// needsChange also covers settings that hold only because they acknowledge nothing.
func (j Judgement) needsChange() bool {
	return j.Verdict == result.Violated || j.Verdict == result.Holds && (!j.Availability.Writable || j.Bug != "")
}

// A question is what decides one search.
type question struct {
	config model.Config
	bounds result.Bounds
	// everyProperty: the search goes on after the first violation.
	everyProperty bool
}

// judgeCurrent names every property that one fault breaks, since the first found may be the least.
func (a *Adviser) judgeCurrent(ctx context.Context, resolved settings.Resolved) (Judgement, error) {
	j, err := a.search(ctx, resolved, a.ladder()[0], true)
	if err != nil || j.needsChange() {
		return j, err
	}
	return a.judge(ctx, resolved)
}

// judge searches within ever wider bounds. A run within narrower ones is also a run within the
// full ones, so any of them can refute, but only the full ones can confirm.
func (a *Adviser) judge(ctx context.Context, resolved settings.Resolved) (j Judgement, err error) {
	for _, bounds := range a.ladder() {
		if j, err = a.search(ctx, resolved, bounds, false); err != nil || j.needsChange() {
			a.learn(j.Broken, bounds.Records)
			break
		}
	}
	return j, err
}

func (a *Adviser) search(ctx context.Context, resolved settings.Resolved, bounds result.Bounds, everyProperty bool) (Judgement, error) {
	q := question{resolved.Settings.Model(bounds.Records), bounds, everyProperty}
	if j, ok := a.judged[q]; ok {
		return j, nil
	}
	if ctx.Err() != nil {
		return Judgement{Verdict: result.Unknown}, nil //nolint:nilerr // running out of time is a verdict
	}
	options := a.Options
	options.NoTraces, options.FirstViolation = true, !everyProperty
	found, err := check.Run(ctx, []check.Request{{Resolved: resolved, Bounds: bounds, Properties: a.Properties}}, options)
	if err != nil {
		return Judgement{}, err
	}
	if a.judged == nil {
		a.judged = map[question]Judgement{}
	}
	a.judged[q] = a.summarise(found[0])
	return a.judged[q], nil
}

func (a *Adviser) summarise(found result.Result) Judgement {
	j := Judgement{Verdict: result.Holds, Availability: found.Availability}
	j.StoodIn = found.Incomplete != nil && found.Incomplete.Reason == result.Client
	for _, property := range a.Properties {
		switch outcome := found.Properties[property]; {
		case outcome.Verdict == result.Violated:
			j.Verdict, j.Broken = result.Violated, append(j.Broken, Violation{property, outcome.BreaksWith[0]})
		case outcome.Verdict != result.Holds && j.Verdict == result.Holds:
			j.Verdict = result.Unknown
		}
	}
	return j
}

// ladder lists the bounds to search in turn. It ends with the full ones.
func (a *Adviser) ladder() []result.Bounds {
	full := a.Bounds
	oneFault := full
	oneFault.MaxFaults = min(full.MaxFaults, 1)
	for kind, limit := range full.Faults {
		oneFault.Faults[kind] = min(limit, 1)
	}
	oneRecord := full
	oneRecord.Records = 1
	var steps []result.Bounds
	for _, bounds := range slices.Concat([]result.Bounds{oneFault}, a.killers, []result.Bounds{oneRecord}) {
		if bounds != full && !slices.Contains(steps, bounds) {
			steps = append(steps, bounds)
		}
	}
	return append(steps, full)
}

// learn notes what broke a candidate, because it tends to break the next ones too.
func (a *Adviser) learn(broken []Violation, records int) {
	if len(broken) == 0 || broken[0].Faults.Total() <= 1 {
		return
	}
	killer := result.Bounds{Records: records, MaxFaults: broken[0].Faults.Total(), Faults: broken[0].Faults}
	a.killers = slices.Insert(slices.DeleteFunc(a.killers, func(b result.Bounds) bool { return b == killer }), 0, killer)
}
