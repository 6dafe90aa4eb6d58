package chain

import (
	"context"
	"fmt"
	"slices"

	"kafkamc/check"
	"kafkamc/fault"
	"kafkamc/internal/settings"
	"kafkamc/internal/sources"
	"kafkamc/invariants"
	"kafkamc/model"
	"kafkamc/pipeline"
)

// A log is one that a hop rests on, with what the model of replication has found.
type log struct {
	check.Log
	configuration sources.Configuration
	resolved      settings.Resolved
	writable      bool
	// cost is the fewest faults that make it lose its tail, or 0 if none within the bounds do.
	cost int
	// leastCost is set if that may be less, for values of the open facts in dependsOn.
	leastCost int
	dependsOn []check.Dependence
	// limit is set if a search was cut short.
	limit *check.Incomplete
}

// resolve applies the fixes that concern a configuration.
func (c Chain) resolve(configuration sources.Configuration) (settings.Resolved, error) {
	var changes []settings.Value
	for _, f := range c.fixes {
		if f.Site == InCluster || f.Site == InLog && f.concerns(configuration) {
			changes = append(changes, settings.Value{Key: f.Key, Text: f.To, Rank: settings.RankOverride, Origin: "advice"})
		}
		if f.Site == InCluster && f.Key == settings.Kafka {
			changes = append(changes, settings.Value{Key: settings.ELR, Text: "true", Rank: settings.RankOverride},
				settings.Value{Key: settings.ZooKeeper, Text: "false", Rank: settings.RankOverride})
		}
	}
	return configuration.Resolve(changes...)
}

// brokerBounds has the brokers' kinds of fault, up to so many. A log has no layout, so zones play no part.
func (c Chain) brokerBounds(records, most int) check.Bounds {
	b := check.Bounds{Records: records, MaxFaults: most, Timing: c.Brokers.Timing, DefaultKinds: c.Brokers.DefaultKinds}
	for _, kind := range c.Brokers.Kinds().List() {
		if limit := int(c.Brokers.Faults[kind]); !model.OfZones(kind) {
			if limit == 0 || limit == c.Brokers.MaxFaults {
				limit = most
			}
			b.Faults[kind] = uint8(min(limit, most))
		}
	}
	return b
}

// logs judges each log of a hop that the input describes.
func (j *Judge) logs(ctx context.Context, c Chain, h Hop, q check.Question) (all []log, _ error) {
	outputs, certain := c.Cluster.Outputs(h.Consumer, h.out)
	can, _ := q.Setup.Can()
	for i, client := 0, q.Setup.(pipeline.Setup).Client; i < len(outputs) && !client.Version.IsZero(); i++ {
		// An application's producer has the release of its consumer.
		if r, err := outputs[i].Resolve(); err == nil && r.Open.Has(settings.Client) && r.Settings.Client.Library == client.Library {
			release := settings.Value{Key: settings.Client, Text: r.Settings.Client.String() + ":" + client.Version.String(), Rank: settings.RankOverride, Origin: check.Given}
			outputs[i].Overrides = append(slices.Clip(outputs[i].Overrides), release)
		}
	}
	for _, row := range []struct {
		kind       fault.Kind
		candidates []sources.Configuration
		// open is the key that would say which of the candidates it is, if that is not known.
		open settings.Key
	}{
		{fault.LoseInput, c.Cluster.Inputs(h.in), map[bool]settings.Key{true: "in"}[h.in == nil]},
		{fault.LoseOutput, outputs, map[bool]settings.Key{false: "out"}[certain]},
		{fault.LoseOffsets, c.Cluster.OwnTopic(sources.OffsetsTopic), ""},
		{fault.LoseState, c.Cluster.OwnTopic(sources.StateLogTopic), ""},
	} {
		if !can.Has(row.kind) || len(row.candidates) == 0 || c.Limits.Faults != nil && !q.Bounds.Kinds().Has(row.kind) {
			continue
		}
		one, err := j.choose(ctx, c, row.kind, row.candidates, row.open, q.Bounds)
		if err != nil {
			return nil, err
		}
		if q.Setup.(pipeline.Setup).Value("commit") == "transaction" && (row.kind == fault.LoseOutput || row.kind == fault.LoseOffsets) {
			one.doubtMarkers(c.brokerBounds(q.Bounds.Records, q.Bounds.MaxFaults))
		}
		all = append(all, one)
	}
	return all, nil
}

// doubtMarkers is for a log that stopped brokers can leave without a leader, and that is not known to lose its tail with as few faults.
func (l *log) doubtMarkers(b check.Bounds) {
	s := l.resolved.Settings
	if stops := min(int(b.Faults[fault.Crash]+b.Faults[fault.Restart]+b.Faults[fault.PowerLoss]), b.MaxFaults); l.Topic != "" && !s.ZooKeeper && s.RF <= stops && nonzero(l.cost) >= s.RF {
		l.resolved.Unread = append(l.resolved.Unread, settings.Unread{
			Place: "topic " + l.Topic, Cause: "these faults can leave it without a leader, and Kafka then skips its transaction markers, which is not modelled",
		})
	}
}

// choose takes the weakest of the candidates. If it may be any one of them, it takes the safest, and leaves the weakest open.
func (j *Judge) choose(ctx context.Context, c Chain, kind fault.Kind, candidates []sources.Configuration, open settings.Key, bounds check.Bounds) (log, error) {
	var judged []log
	var unread []settings.Unread
	seen := map[string]bool{}
	for _, configuration := range candidates {
		r, err := c.resolve(configuration)
		if err != nil {
			unread = append(unread, settings.Unread{Place: "topic " + configuration.Topic, Cause: err.Error()})
			continue
		}
		if unread = append(unread, r.Unread...); seen[fmt.Sprint(r.Settings, r.OpenKeys)] {
			continue
		}
		seen[fmt.Sprint(r.Settings, r.OpenKeys)] = true
		one, err := j.judgeLog(ctx, c, log{Log: check.Log{Fault: kind}, configuration: configuration, resolved: r}, bounds)
		if err != nil {
			return log{}, err
		}
		judged = append(judged, one)
	}
	if judged == nil {
		return log{Log: check.Log{Fault: kind}, resolved: settings.Resolved{Unread: unread}, writable: true}, nil
	}
	chosen := slices.MinFunc(judged, log.compare)
	if weakest := chosen; open != "" {
		chosen = slices.MaxFunc(judged, log.compare)
		if least := min(nonzero(weakest.cost), nonzero(weakest.leastCost)); least < min(nonzero(chosen.cost), nonzero(chosen.leastCost)) {
			chosen.leastCost = least
			chosen.dependsOn = append(chosen.dependsOn, check.Dependence{Setting: open, Holds: []string{chosen.Topic}, Violated: []string{weakest.Topic}})
		}
		chosen.Assumed = chosen.configuration.Topic != ""
	}
	chosen.resolved.Unread = unread
	return chosen, nil
}

// nonzero puts a cost of 0, for never, above all others.
func nonzero(cost int) int { return (cost + fault.AnyNumber) % (fault.AnyNumber + 1) }

// compare puts the weaker first.
func (l log) compare(other log) int {
	rank := func(l log) []int { return []int{nonzero(l.cost), nonzero(l.leastCost), -len(l.BreaksWith)} }
	return slices.Compare(rank(l), rank(other))
}

func (j *Judge) judgeLog(ctx context.Context, c Chain, l log, bounds check.Bounds) (log, error) {
	s := l.resolved.Settings
	l.Topic, l.Change = topicOf(l.configuration), l.configuration.Weakness(l.resolved)
	l.Settings = fmt.Sprintf("acks=%s rf=%d min.isr=%d", s.Acks, s.RF, s.MinISR)
	q := check.Question{Resolved: l.resolved, Properties: []invariants.Property{invariants.NoLostAck, invariants.NoLostRead}, NoTraces: true}
	if q.Unread = nil; l.Fault == fault.LoseInput { // What is lost before anyone can read it is the writer's loss.
		q.Properties = q.Properties[1:]
	}
	likeliest := q
	likeliest.Open, likeliest.Bounds = nil, c.brokerBounds(bounds.Records, bounds.MaxFaults)
	r, err := j.Checker.AnswerOne(ctx, likeliest)
	if err != nil {
		return l, err
	}
	l.writable = r.Availability.Writable || l.Fault == fault.LoseInput
	for _, p := range q.Properties {
		l.BreaksWith = minimal(append(l.BreaksWith, r.Properties[p].BreaksWith...))
	}
	if len(l.BreaksWith) > 0 {
		l.cost = max(l.BreaksWith[0].Total(), 1)
	}
	// The fewest faults that may do it with less likely values of the open facts, or with a known bug of the client.
	for most := 1; most <= bounds.MaxFaults && most != l.cost && l.leastCost == 0 && !r.Limited() && !j.Quick; most++ {
		q.Bounds = c.brokerBounds(bounds.Records, most)
		if r, err = j.Checker.AnswerOne(ctx, q); err != nil {
			return l, err
		}
		for _, p := range q.Properties {
			if o := r.Properties[p]; o.Verdict == check.Unknown && l.leastCost == 0 {
				l.leastCost, l.dependsOn = most, o.DependsOn
			}
		}
	}
	if l.leastCost > 0 && l.dependsOn == nil {
		l.dependsOn = []check.Dependence{{Setting: settings.Client, Holds: []string{}, Violated: []string{}, Unknown: []string{s.Client.String()}}}
	}
	if r.Limited() {
		l.limit = r.Incomplete
	}
	return l, nil
}

func topicOf(c sources.Configuration) string {
	if c.Topic == "" {
		return "a topic with the brokers' defaults"
	}
	return c.Topic
}

// minimal drops each set that includes another, and sorts the rest.
func minimal(sets []fault.Set) (kept []fault.Set) {
	for _, set := range slices.SortedFunc(slices.Values(sets), fault.Set.Compare) {
		if !slices.ContainsFunc(kept, set.Includes) {
			kept = append(kept, set)
		}
	}
	return kept
}

// AsBrokerFaults has, for each loss of a log in the result's sets, the brokers' faults that cause it. The same ones may strike several logs.
func AsBrokerFaults(r check.Result, sets []fault.Set) (all []fault.Set) {
	for _, set := range sets {
		causes := []fault.Set{{}}
		for _, l := range r.Logs {
			if set[l.Fault] > 0 && len(l.BreaksWith) > 0 {
				set[l.Fault], causes = 0, unions(causes, l.BreaksWith)
			}
		}
		for i, cause := range causes {
			for kind, n := range set {
				cause[kind] += n
			}
			if i == 0 || cause.Total() <= r.Bounds.MaxFaults {
				all = append(all, cause)
			}
		}
	}
	return minimal(all)
}

func unions(some, others []fault.Set) (all []fault.Set) {
	for _, a := range some {
		for _, b := range others {
			for kind, n := range a {
				b[kind] = max(b[kind], n)
			}
			all = append(all, b)
		}
	}
	return minimal(all)
}
