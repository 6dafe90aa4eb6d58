package chain

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"kafkamc/check"
	"kafkamc/fault"
	"kafkamc/internal/settings"
	"kafkamc/invariants"
	"kafkamc/pipeline"
)

// question has the faults of the request that can strike the setup, and the loss of each log that has a cost.
func (c Chain) question(setup pipeline.Setup, costs map[fault.Kind]int) (q check.Question, err error) {
	can, properties := setup.Can()
	kinds := can &^ pipeline.Protocol.RareFaults
	// With latest, the expiry of its offsets makes an old group skip records as a new one does.
	if setup.Value("offset-reset") == "latest" && setup.Value("new-group") == "" {
		kinds = kinds.With(fault.OffsetsExpire)
	}
	q.Setup = setup
	if q.Bounds, err = c.Limits.OrKinds(kinds).Bounds(); err != nil {
		return q, err
	}
	for kind, cost := range costs {
		if cost > 0 && q.Bounds.MaxFaults > 0 {
			q.Bounds.Faults[kind], q.Bounds.Costs[kind] = 1, uint8(cost)
		}
	}
	for _, kind := range (pipeline.Protocol.Faults &^ can).List() {
		q.Bounds.Faults[kind], q.Bounds.Costs[kind] = 0, 0
	}
	q.Properties = slices.DeleteFunc(properties, func(p invariants.Property) bool { return c.Properties != nil && !slices.Contains(c.Properties, p) })
	return q, q.Validate()
}

// A hopSearch answers one hop of a chain.
type hopSearch struct {
	*Judge
	chain Chain
	description
	logs []log
}

// hop has no properties in its result if none of the chain's applies to it.
func (j *Judge) hop(ctx context.Context, c Chain, i int) (r check.Result, _ []log, _ error) {
	s := hopSearch{Judge: j, chain: c, description: c.describe(i)}
	setup, err := s.bind(nil)
	if s.unchecked != nil {
		setup, err = description{}.bind(nil)
	}
	q, invalid := c.question(setup, nil)
	if err != nil || invalid != nil {
		return r, nil, fmt.Errorf("%s: %w", c.Hops[i].Title, errors.Join(err, invalid))
	}
	label := c.Cluster.Qualify(c.Hops[i].Title)
	if s.unchecked != nil {
		return notChecked(q, label, *s.unchecked), nil, nil
	} else if len(q.Properties) == 0 {
		return r, nil, nil
	}
	if s.logs, err = j.logs(ctx, c, c.Hops[i], q); err != nil {
		return r, nil, err
	}
	if q, err = s.ask(nil); err != nil {
		return r, nil, err
	}
	q.Resolved, q.NoTraces = check.Resolved{Name: label + ": " + setup.String(), Origins: s.origins(setup), Warnings: []string{}}, !j.Traces
	if r, err = j.Checker.AnswerOne(ctx, q); err == nil && !j.Quick {
		err = s.vary(ctx, &r)
	}
	s.conclude(&r)
	return r, s.logs, err
}

func notChecked(q check.Question, label string, why settings.Unread) check.Result {
	r := check.Result{Setup: q.Setup, Bounds: q.Bounds, Availability: check.Availability{Writable: true}, Properties: map[invariants.Property]check.Outcome{}}
	r.Name, r.Origins, r.Unchecked, r.Unread, r.Warnings = label+": not checked", settings.Origins{}, true, []settings.Unread{why}, []string{why.String()}
	for _, p := range append(q.Properties, pipeline.AtLeastOnce)[:max(len(q.Properties), 1)] {
		r.Properties[p] = check.Outcome{}
	}
	r.Withhold()
	return r
}

// conclude adds the logs, and withholds what rests on something unknown.
func (s hopSearch) conclude(r *check.Result) {
	for _, l := range s.logs {
		if s.unread = append(s.unread, l.resolved.Unread...); l.Topic != "" {
			r.Logs = append(r.Logs, l.Log)
		}
		if r.Availability.Writable = r.Availability.Writable && l.writable; l.limit != nil {
			cutShort(r, l.limit.Reason)
		}
	}
	for _, u := range s.unread {
		if !slices.Contains(r.Unread, u) && !s.Quick {
			r.Unread = append(r.Unread, u)
			r.Warn(u.String())
		}
	}
	r.Withhold()
}

// cutShort is for a search besides the main one that a limit has ended.
func cutShort(r *check.Result, reason check.Reason) {
	if r.Incomplete == nil {
		r.Incomplete = &check.Incomplete{Reason: reason, Finished: []fault.Set{}, Unfinished: r.Bounds.FaultSets()}
	}
	for p, o := range r.Properties {
		if o.Verdict == check.Holds {
			r.Properties[p] = check.Outcome{Verdict: check.Unknown}
		}
	}
}

// weakest is the one other value of a log's open facts.
const weakest = "weakest"

// ask is the question with other values for some open facts. A log is one, under the name of its fault.
func (s hopSearch) ask(changes map[string]string) (check.Question, error) {
	costs, own := map[fault.Kind]int{}, maps.Clone(changes)
	for _, l := range s.logs {
		if costs[l.Fault] = l.cost; changes[l.Fault.String()] == weakest {
			costs[l.Fault] = l.leastCost
			delete(own, l.Fault.String())
		}
	}
	setup, err := s.bind(own)
	if err != nil {
		return check.Question{}, err
	}
	return s.chain.question(setup, costs)
}
