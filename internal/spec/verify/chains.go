package verify

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"kafkamc/check"
	"kafkamc/internal/chain"
	"kafkamc/internal/sources"
	"kafkamc/internal/spec"
)

// This file has the checks of a spec's pipelines.

// Chains plans one of them.
func (p *Planner) Chains(s *spec.Spec, c spec.Case) (*sources.Reading, []chain.Chain, error) {
	var chains []chain.Chain
	reading, err := p.read(c.Input)
	if err == nil {
		chains, err = chain.Plan(reading, c.Input, *c.Chain)
	}
	if err == nil && chains == nil {
		err = fmt.Errorf("%s runs in none of these environments", c.Name)
	}
	if err != nil {
		return nil, nil, inCase(s, c, err)
	}
	return reading, chains, nil
}

func (p *Planner) planChains(s *spec.Spec, c spec.Case, first Check) (checks []*Check, _ error) {
	_, chains, err := p.Chains(s, c)
	for i := range chains {
		own := first
		if own.chain, own.Pipeline = &chains[i], new(chain.Verdict); len(chains) > 1 {
			own.Configuration = chains[i].Title()
		}
		checks = append(checks, &own)
	}
	return checks, err
}

func runChains(ctx context.Context, checks []*Check, options check.Options) (err error) {
	judge := chain.NewJudge(options)
	for _, c := range checks {
		if c.chain == nil {
			continue
		}
		if c.answer, err = judge.Answer(ctx, *c.chain); err != nil {
			return err
		}
		c.Pipeline, c.Result = &c.answer.Verdict, c.answer.Result()
	}
	return nil
}

// uncoveredConsumers is a failed check for each that no pipeline has on one of its clusters. A spec without pipelines asks nothing of them.
func uncoveredConsumers(s *spec.Spec, reading *sources.Reading, in sources.Input, reported map[[2]string]bool) (missing []*Check) {
	clusters, _ := reading.Clusters(in) // The cases have reported any error.
	for _, consumer := range reading.Consumers(in) {
		for _, cluster := range clusters {
			key := [2]string{"consumer " + consumer.Title}
			covers := func(c spec.Case) bool {
				return c.Chain != nil && c.Input.Picks(cluster) && slices.ContainsFunc(c.Chain.Hops, func(h chain.HopRequest) bool { return consumer.Is(h.App) })
			}
			if !in.Pipelines || consumer.Accepted || reported[key] || !cluster.Has(consumer.Environment) || slices.ContainsFunc(s.Cases, covers) {
				continue
			}
			reported[key] = true
			missing = append(missing, uncoveredAt(s, consumer.Marker, cluster.Qualify(key[0]), "no pipeline has "))
		}
	}
	return missing
}

var fileAndLine = regexp.MustCompile(`^(.+?):(\d+)`)

// blameChain names the line whose change would stop the first unexpected run, or else the line that was not read.
func (c *Check) blameChain(ctx context.Context, checker *check.Checker) error {
	property, set, broken := c.regression()
	if !broken || c.Status() != Failed {
		for _, u := range slices.Backward(c.Result.Unread) {
			if parts := fileAndLine.FindStringSubmatch(u.Place); parts != nil && c.Status() == Unknown {
				line, _ := strconv.Atoi(parts[2]) // No file has a larger one.
				c.Lead = &Lead{filepath.Join(filepath.Dir(c.Spec), parts[1]), line, u.Cause}
			}
		}
		return nil
	}
	mended := func(a chain.Answer) bool {
		return !slices.ContainsFunc(a.Properties[property].BreaksWith, set.Includes)
	}
	fixes := slices.DeleteFunc(c.chain.Fixes(c.answer, true), func(f chain.Fix) bool {
		place, _, _ := c.chain.Place(f)
		return place.File == nil
	})
	// A line that is there is likelier to have been edited than one that is missing.
	slices.SortStableFunc(fixes, func(a, b chain.Fix) int { return c.unwritten(a) - c.unwritten(b) })
	narrow, judge := *c.chain, chain.Judge{Checker: checker, Quick: true}
	narrow.Properties = c.chain.Properties[slices.Index(c.chain.Properties, property):][:1]
	for _, some := range append(slices.Collect(slices.Chunk(fixes, 1)), fixes) {
		needed, found, err := judge.Fewest(ctx, narrow, some, mended)
		if err != nil {
			return err
		} else if found && len(needed) > 0 {
			c.Lead = c.leadTo(needed[0], fmt.Sprintf("%s is now broken by %s", property, set))
			return nil
		}
	}
	return nil
}

func (c *Check) unwritten(f chain.Fix) int {
	_, _, written := c.chain.Place(f)
	return map[bool]int{false: 1}[written]
}

func (c *Check) leadTo(f chain.Fix, harm string) *Lead {
	place, name, _ := c.chain.Place(f)
	return &Lead{place.File.Path, place.Line, fmt.Sprintf("%s; to mend that, set %s to %s", harm, name, f.To)}
}
