package check

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"kafkamc/fault"
	"kafkamc/internal/driver"
	"kafkamc/internal/settings"
	"kafkamc/invariants"
)

// An open fact is a setting that the input does not determine. The main search takes its likeliest value. This file
// searches the other values, the alternatives, to find whether the verdict depends on it.

// Dependence is an open fact, with its values by the verdict that they give.
type Dependence struct {
	Setting  settings.Key `json:"setting"`
	Holds    []string     `json:"holds"`
	Violated []string     `json:"violated"`
	Unknown  []string     `json:"unknown,omitempty"`
	// Given has other open facts that must differ from their likeliest values for this one to matter.
	Given map[settings.Key]string `json:"given,omitempty"`
}

// OlderRelease is a line of Kafka, such as "4.2", and the minimal sets of faults that break a property on it.
type OlderRelease struct {
	Kafka      string      `json:"kafka"`
	BreaksWith []fault.Set `json:"breaks_with"`
}

const olderUnknown = "the release is assumed, and no-lost-ack was not settled for every older one; name the release"

// A trial is an alternative with what its search found of one property.
type trial struct {
	settings.Alternative
	verdict Verdict
	// sets are the minimal ones, for no-lost-ack on another release.
	sets    []fault.Set
	settled bool
	// limit is why the verdict is unknown, if more time or memory might decide it.
	limit Reason
}

// A variation is one property of a question, to be searched for every alternative. Thousands of topics share a few.
type variation struct {
	open     *settings.Open
	bounds   Bounds
	property invariants.Property
	// whatIf includes the alternatives that cannot change the verdict: the older releases of Question.OlderReleases.
	whatIf bool
}

// vary searches each property that holds with the other values of the open facts. A shard cannot know
// whether a property holds, so the first shard does this for all that it has not seen violated.
func (c *Checker) vary(ctx context.Context, r *driver.Runner, q Question, result *Result, known map[variation]varied) error {
	if q.Open == nil || r.Options.Shard.Index > 1 || q.FirstViolation && result.Verdict() == Violated {
		return nil
	}
	for _, p := range invariants.All() {
		outcome := result.Properties[p]
		if outcome.Verdict != Holds && (outcome.Verdict != Unknown || r.Options.Shard.Count <= 1) || q.Unchecked {
			continue
		}
		v := variation{q.Open, q.Bounds, p, q.OlderReleases && p == invariants.NoLostAck}
		found, ok := known[v]
		if !ok {
			trials, err := c.try(ctx, r.Whole(), v, q.Settings, &result.Stats)
			if err != nil {
				return err
			}
			found = conclude(trials, q.Settings)
			known[v] = found
		}
		if found.olderUnknown {
			result.Warn(olderUnknown)
		}
		if found.limit != "" && result.Incomplete == nil {
			result.Incomplete = &Incomplete{Reason: found.limit, Finished: result.Bounds.FaultSets()}
		}
		outcome.DependsOn, outcome.OnOlderReleases = found.dependsOn, found.older
		result.Properties[p] = outcome
	}
	return nil
}

// try searches the alternatives. It skips one if the property already fails with a subset of its changes.
func (c *Checker) try(ctx context.Context, r *driver.Runner, v variation, likeliest settings.Settings, stats *Stats) (trials []trial, _ error) {
	r.Progress.Alternative = true
	defer func() { r.Progress.Alternative = false }()
	var certain []driver.Pending[key]
	for _, a := range v.open.Alternatives() {
		if len(a.Changed) > 1 || a.Unmodelled || a.WhatIf && !v.whatIf || a.Settings.RF > likeliest.RF {
			continue
		}
		if _, k, err := v.question(a); err == nil {
			certain = append(certain, driver.Pending[key]{Key: k, Question: r.Progress.Question})
		}
	}
	c.cache.Prefetch(ctx, r, certain)
	var failed []trial
	for _, a := range v.open.Alternatives() {
		// More replicas take far longer to search, so they are tried only if no other alternative has failed.
		costly := a.Settings.RF > likeliest.RF && failed != nil
		if a.WhatIf && !v.whatIf || costly || slices.ContainsFunc(failed, func(t trial) bool { return isPartOf(t.Changed, a.Changed) }) {
			continue
		}
		t, err := c.tryOne(ctx, r, v, a, stats)
		if _, impossible := errors.AsType[*ImpossibleError](err); impossible {
			continue
		} else if err != nil {
			return nil, err
		}
		trials = append(trials, t)
		if t.verdict != Holds && !a.WhatIf {
			failed = append(failed, t)
		}
	}
	return trials, nil
}

func isPartOf(some, all []settings.Key) bool {
	return len(some) < len(all) && !slices.ContainsFunc(some, func(key settings.Key) bool { return !slices.Contains(all, key) })
}

// question asks only for a verdict, except for the sets that lose a record on another release.
func (v variation) question(a settings.Alternative) (Question, key, error) {
	listed := v.property == invariants.NoLostAck && slices.Equal(a.Changed, []settings.Key{settings.Kafka})
	q := Question{
		Resolved: Resolved{Settings: a.Settings}, Bounds: v.bounds.For(a.Expires), Properties: []invariants.Property{v.property}, FirstViolation: !listed,
	}
	k, err := q.key()
	k.alternative = true
	return q, k, err
}

func (c *Checker) tryOne(ctx context.Context, r *driver.Runner, v variation, a settings.Alternative, stats *Stats) (trial, error) {
	if a.Unmodelled {
		return trial{Alternative: a, verdict: Unknown, settled: a.WhatIf}, nil
	}
	q, k, err := v.question(a)
	if err != nil {
		return trial{}, err
	}
	listed := !q.FirstViolation
	found, err := c.recall(ctx, r, k, false)
	if err != nil {
		return trial{}, err
	}
	stats.Add(found.Stats)
	found.Resolved = q.Resolved
	t := trial{Alternative: a, settled: !listed || found.Settled(v.property)}
	found.Withhold()
	if listed {
		t.sets = found.Properties[v.property].BreaksWith
	}
	t.verdict = found.Verdict()
	if t.verdict == Unknown && found.Limited() {
		t.limit = found.Incomplete.Reason
	}
	return t, nil
}

// varied sums up the trials of one property.
type varied struct {
	dependsOn    []Dependence
	older        []OlderRelease
	olderUnknown bool
	limit        Reason
}

func conclude(trials []trial, likeliest settings.Settings) (v varied) {
	trials = append([]trial{{Alternative: settings.Alternative{Settings: likeliest}, verdict: Holds, settled: true}}, trials...)
	for _, t := range trials {
		if t.sets != nil && t.Settings.Kafka.Before(likeliest.Kafka) {
			v.older = append(v.older, OlderRelease{t.Settings.Kafka.String(), t.sets})
		}
		if t.WhatIf {
			v.olderUnknown = v.olderUnknown || !t.settled
			continue
		}
		v.limit = cmp.Or(v.limit, t.limit)
		for _, key := range t.Changed {
			if t.verdict != Holds && !slices.ContainsFunc(v.dependsOn, func(d Dependence) bool { return d.Setting == key }) {
				v.dependsOn = append(v.dependsOn, dependence(trials, key, t.others(key)))
			}
		}
	}
	return v
}

// dependence sorts the values of key by their verdicts, in the trials whose other changes are those given.
func dependence(trials []trial, key settings.Key, given map[settings.Key]string) Dependence {
	d := Dependence{Setting: key, Holds: []string{}, Violated: []string{}, Given: given}
	for _, t := range trials {
		if list := map[Verdict]*[]string{Holds: &d.Holds, Violated: &d.Violated, Unknown: &d.Unknown}[t.verdict]; !t.WhatIf && maps.Equal(t.others(key), given) {
			*list = append(*list, t.Settings.Text(key))
		}
	}
	return d
}

// others are the trial's changes besides that of key, or nil if it has none.
func (t trial) others(key settings.Key) (changes map[settings.Key]string) {
	for _, other := range t.Changed {
		if other == key {
			continue
		}
		if changes == nil {
			changes = map[settings.Key]string{}
		}
		changes[other] = t.Settings.Text(other)
	}
	return changes
}

// mergeVariations copies what the first shard found for the open facts, for each property that the merged search
// did not find violated or leave unfinished.
func (r *Result) mergeVariations(shards []Result) {
	r.Warnings = slices.DeleteFunc(slices.Clone(r.Warnings), func(warning string) bool { return warning == olderUnknown })
	for p, outcome := range r.Properties {
		if outcome.Verdict != Holds && outcome.Withheld == "" {
			continue
		}
		outcome.DependsOn, outcome.OnOlderReleases = nil, nil
		for _, shard := range shards {
			outcome.DependsOn = append(outcome.DependsOn, shard.Properties[p].DependsOn...)
			outcome.OnOlderReleases = append(outcome.OnOlderReleases, shard.Properties[p].OnOlderReleases...)
			if p == invariants.NoLostAck && slices.Contains(shard.Warnings, olderUnknown) {
				r.Warn(olderUnknown)
			}
		}
		r.Properties[p] = outcome
	}
}
