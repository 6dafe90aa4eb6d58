package spec

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"kafkamc/check"
	"kafkamc/fault"
	"kafkamc/internal/chain"
	"kafkamc/internal/settings"
	"kafkamc/internal/sources"
	"kafkamc/internal/text/markup"
	"kafkamc/pipeline"
)

// A gate is what is expected of one consumer on one cluster.
type gate struct {
	app, title, environment, expect string
}

// planChains ignores what is in doubt about the consumers. A spec for some topics has none.
func (d *Draft) planChains(reading *sources.Reading) (err error) {
	if d.chains = nil; d.input.Topics != nil {
		return nil
	}
	for _, doubt := range reading.PipelineDoubts(d.input) {
		if !d.input.Ignores(doubt.Place) {
			d.ignore(settings.Unread{Place: reading.IgnoreEntry(doubt), Cause: doubt.Cause})
		}
	}
	if slices.ContainsFunc(reading.Consumers(d.input), func(c sources.Consumer) bool { return !c.Accepted }) {
		shared := check.Limits{Records: &d.limits.Records, MaxFaults: &d.limits.MaxFaults, AnyFaults: d.limits.Any != 0}
		d.chains, err = chain.Plan(reading, d.input, chain.Request{Hops: []chain.HopRequest{{App: "*"}}, Alone: true, Limits: PipelineLimits(shared), Brokers: d.limits})
	}
	return err
}

// decideChains ignores a consumer of which no verdict could pass.
func (d *Draft) decideChains(ctx context.Context, options check.Options) error {
	judge, ignored := chain.NewJudge(options), map[string]bool{}
	for _, c := range d.chains {
		c.Properties = c.Gated()
		a, err := judge.Answer(ctx, c)
		hop := c.Hops[0]
		switch expect := expectLines(a.Result()); {
		case err != nil:
			return err
		case a.Limit != "":
			return ErrCutShort
		case a.Unread != nil || !a.Works || expect == "":
			ignored[hop.Title] = true
			d.ignore(settings.Unread{Place: "consumer " + escapeGlob(hop.Title), Cause: append(a.Unread, settings.Unread{Cause: "it has no verdict that could pass"})[0].Cause})
		default:
			d.gates = append(d.gates, gate{hop.Consumer.App, hop.Title, c.Cluster.Environment, expect})
		}
	}
	d.gates = slices.DeleteFunc(d.gates, func(g gate) bool { return ignored[g.title] })
	if d.input.Pipelines = len(d.gates) > 0; !d.input.Pipelines && d.configurations == nil {
		return errors.New("nothing was read that a gate could check; " + d.ignored[0].String())
	}
	for i, g := range d.gates {
		// An application is named as a whole if all its consumers are alike.
		if !slices.ContainsFunc(d.gates, func(o gate) bool { return o.app == g.app && o.environment == g.environment && o.expect != g.expect }) &&
			!slices.ContainsFunc(d.chains, func(c chain.Chain) bool {
				return c.Hops[0].Is(g.app) && (ignored[c.Hops[0].Title] || c.Hops[0].Consumer.App != g.app)
			}) {
			d.gates[i].title = g.app
		}
	}
	return nil
}

// expectLines allow each property to get better, and no worse.
func expectLines(r check.Result) string {
	var lines []string
	for _, p := range slices.Sorted(maps.Keys(r.Properties)) {
		switch o := r.Properties[p]; {
		case p == pipeline.AtMostOnce && slices.Contains(o.BreaksWith, fault.Set{fault.AppCrash: 1}):
			// Any restart may repeat records already, and each cure for skipping one adds a way to repeat it.
		case o.Verdict == check.Holds:
			lines = append(lines, fmt.Sprintf("%s: holds", p))
		case o.Verdict == check.Violated:
			lines = append(lines, fmt.Sprintf("%s: {verdict: violated, or-better: true, breaks-with: [%s]}", p, markup.Join(o.BreaksWith, ", ")))
		case o.Withheld == check.Assumed:
			lines = append(lines, fmt.Sprintf("%s: {verdict: unknown, or-better: true, depends-on: %s}", p, flowList(settings.Names(r.UnknownFor(p)))))
		}
	}
	return strings.Join(lines, "\n")
}

func escapeGlob(name string) string { return globSpecial.ReplaceAllString(name, `\$0`) }

// pipelineLines join the environments in which the same is expected of a consumer.
func (d *Draft) pipelineLines() (lines []string) {
	var entries []gate
	environments, all := map[gate][]string{}, map[string]bool{}
	for _, g := range d.gates {
		environment := escapeGlob(cmp.Or(g.environment, sources.Unnamed))
		if g.environment, all[environment] = "", true; environments[g] == nil {
			entries = append(entries, g)
		}
		if !slices.Contains(environments[g], environment) {
			environments[g] = append(environments[g], environment)
		}
	}
	slices.SortStableFunc(entries, func(a, b gate) int { return cmp.Compare(a.app, b.app) })
	for _, g := range entries {
		if lines = append(lines, "  - app: "+scalar(escapeGlob(g.title))); len(environments[g]) < len(all) {
			lines = append(lines, "    environment: "+flowList(environments[g]))
		}
		lines = slices.Concat(lines, []string{"    expect:"}, indented("      ", strings.Split(g.expect, "\n")))
	}
	if lines == nil {
		return nil
	}
	return append([]string{"# What each consumer guarantees today. It may get better, and no worse.", "pipelines:"}, lines...)
}
