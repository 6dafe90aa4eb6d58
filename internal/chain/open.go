package chain

import (
	"context"
	"maps"
	"slices"

	"kafkamc/check"
	"kafkamc/internal/settings"
	"kafkamc/invariants"
	"kafkamc/pipeline"
	"kafkamc/pipeline/model"
)

// A property of a hop holds only if it does for every value of the open facts: what only the code says, and what the
// files leave open of the client, the cluster and the logs.

// A trial is some changes, each of a different fact.
type trial map[string]string

// facts are by their keys, each with its less likely values.
func (s hopSearch) facts() map[string][]string {
	facts := map[string][]string{}
	for key, own := range s.values {
		if len(own.others) > 0 {
			facts[key] = own.others
		}
	}
	for _, l := range s.logs {
		if l.leastCost > 0 {
			facts[l.Fault.String()] = []string{weakest}
		}
	}
	return facts
}

// vary gives each property that holds the facts on which that depends.
func (s hopSearch) vary(ctx context.Context, r *check.Result) error {
	for _, p := range slices.Sorted(maps.Keys(r.Properties)) {
		o := r.Properties[p]
		if o.Verdict != check.Holds {
			continue
		}
		v := variation{s, p, r, map[rules]check.Verdict{}}
		var err error
		if o.DependsOn, err = v.dependences(ctx); err != nil {
			return err
		}
		if r.Properties[p].Verdict == check.Holds {
			r.Properties[p] = o
		}
	}
	return nil
}

// A variation searches one property. Many values give the same rules, which it searches once.
type variation struct {
	hopSearch
	property invariants.Property
	result   *check.Result
	known    map[rules]check.Verdict
}

type rules struct {
	model.Config
	check.Bounds
}

// dependences changes one fact at a time. Only if no single change breaks the property does it try them together.
func (v variation) dependences(ctx context.Context) (all []check.Dependence, _ error) {
	facts := v.facts()
	keys := slices.Sorted(maps.Keys(facts))
	for _, key := range keys {
		more, err := v.dependence(ctx, trial{}, key, facts[key])
		if err != nil {
			return nil, err
		}
		all = append(all, more...)
	}
	if all != nil {
		return merged(all), nil
	}
	for trials := []trial{{}}; len(keys) > 0; keys = keys[1:] {
		for _, given := range trials {
			if all, err := v.dependence(ctx, given, keys[0], facts[keys[0]]); all != nil || err != nil {
				return all, err
			}
			for _, value := range facts[keys[0]] {
				trials = append(trials, given.with(keys[0], value))
			}
		}
	}
	return nil, nil
}

func (t trial) with(key, value string) trial {
	longer := maps.Clone(t)
	longer[key] = value
	return longer
}

// dependence is nil if the property holds for each value of one fact.
func (v variation) dependence(ctx context.Context, given trial, key string, values []string) ([]check.Dependence, error) {
	d := check.Dependence{Setting: settings.Key(key), Holds: []string{}, Violated: []string{}}
	// The other releases include one with the rules of the likeliest.
	if setup, _ := v.result.Setup.(pipeline.Setup); key != "client" && key != "kafka" && slices.Contains(pipeline.Protocol.Settings, key) {
		d.Holds = append(d.Holds, setup.Value(key))
	}
	for _, value := range values {
		verdict, err := v.try(ctx, given.with(key, value))
		if err != nil {
			return nil, err
		}
		if list := map[check.Verdict]*[]string{check.Holds: &d.Holds, check.Violated: &d.Violated}[verdict]; list != nil && !slices.Contains(*list, value) {
			*list = append(*list, value)
		}
	}
	if len(d.Violated) == 0 {
		return nil, nil
	}
	for _, l := range v.logs {
		if key == l.Fault.String() {
			return l.dependsOn, nil
		}
	}
	for other, value := range given {
		if d.Given == nil {
			d.Given = map[settings.Key]string{}
		}
		d.Given[settings.Key(other)] = value
	}
	return []check.Dependence{d}, nil
}

// try has no verdict for values that cannot go together, or with which the property cannot fail.
func (v variation) try(ctx context.Context, t trial) (check.Verdict, error) {
	q, impossible := v.ask(t)
	if impossible != nil || !slices.Contains(q.Properties, v.property) {
		return "", nil //nolint:nilerr // The input does not allow these values.
	}
	setup, _ := q.Setup.(pipeline.Setup)
	key := rules{setup.Model(q.Bounds.Records), q.Bounds}
	if v.known[key] == "" {
		q.Properties, q.NoTraces, q.FirstViolation = []invariants.Property{v.property}, true, true
		r, err := v.Checker.AnswerOne(ctx, q)
		if err != nil {
			return "", err
		}
		if v.known[key] = r.Properties[v.property].Verdict; v.known[key] == check.Unknown {
			cutShort(v.result, r.Incomplete.Reason)
		}
	}
	return v.known[key], nil
}

// merged keeps the first dependence on each fact.
func merged(all []check.Dependence) (kept []check.Dependence) {
	for _, d := range all {
		if !slices.ContainsFunc(kept, func(other check.Dependence) bool { return other.Setting == d.Setting }) {
			kept = append(kept, d)
		}
	}
	return kept
}
