// Package chain asks about pipelines as users' files describe them. It gives each hop its settings and the faults of
// its weak logs, and joins the verdicts of a producer and its hops into one. docs/internals/chains.md says why that is sound.
package chain

import (
	"cmp"
	"fmt"
	"slices"

	"kafkamc/check"
	"kafkamc/internal/settings"
	"kafkamc/internal/sources"
	"kafkamc/internal/text/names"
	"kafkamc/invariants"
	"kafkamc/pipeline"
)

// A Request is a pipeline as a spec or the flags give it.
type Request struct {
	Name string
	Hops []HopRequest
	// Producers pick the first producer. If nil, it is any whose files name the first topic, unless the hop stands Alone.
	Producers []string
	Alone     bool
	// Limits have the faults of a pipeline, and Brokers those that are tried on its logs.
	Limits  check.Limits
	Brokers check.Bounds
	// Properties is nil for the default ones.
	Properties []invariants.Property
}

// A HopRequest names an application, or gives a glob for several. In and Out are empty if the files are to say.
type HopRequest struct {
	App, In, Out string
	// Settings have the keys of Keys, and outrank the files.
	Settings []settings.Override
	// Origin is the place of the request, if it is in a spec.
	Origin string
}

// A Chain is a request on one cluster, with one consumer for each hop.
type Chain struct {
	Request
	Cluster sources.Cluster
	Hops    []Hop
	// fixes are the changes to try.
	fixes []Fix
}

// A Hop has a Consumer without a Section if only the request describes it.
type Hop struct {
	HopRequest
	sources.Consumer
	// in and out are nil if nothing names them.
	in, out []string
}

// maxChains limits clusters times the consumers that the hops' names stand for.
const maxChains = 10_000

// Plan has a chain for each cluster and each choice of consumers. It refuses what is wrong in the request, or in a file that was named.
func Plan(reading *sources.Reading, in sources.Input, request Request) (chains []Chain, _ error) {
	clusters, err := reading.Clusters(in)
	if err != nil {
		return nil, err
	} else if len(clusters) == 0 {
		return nil, fmt.Errorf("the input has no environment %q", in.Environments[0])
	}
	consumers := reading.Consumers(in)
	for _, cluster := range clusters {
		own := []Chain{{Request: request, Cluster: cluster}}
		for _, asked := range request.Hops {
			hops, err := pick(asked, consumers, cluster)
			if err != nil {
				return nil, err
			}
			if own = extend(own, hops); len(chains)+len(own) > maxChains {
				return nil, fmt.Errorf("the hops and clusters make more than the limit of %d pipelines; name one application for each hop", maxChains)
			}
		}
		chains = append(chains, own...)
	}
	for i := range chains {
		if err := cmp.Or(chains[i].connect(), chains[i].validate(reading)); err != nil {
			return nil, err
		}
	}
	return chains, nil
}

func extend(chains []Chain, hops []Hop) (longer []Chain) {
	for _, c := range chains {
		before := slices.Clip(c.Hops)
		for _, hop := range hops {
			c.Hops = append(before, hop) //nolint:gocritic // Each gets a copy.
			longer = append(longer, c)
		}
	}
	return longer
}

// pick leaves out a consumer that reads other topics than the hop's, and a Spring profile that changes nothing.
func pick(asked HopRequest, consumers []sources.Consumer, cluster sources.Cluster) (hops []Hop, _ error) {
	var known []string
	exists, seen := false, map[string]bool{}
	for _, c := range consumers {
		if known = append(known, c.App); !c.Is(asked.App) || c.Accepted && sources.IsGlob(asked.App) || asked.In != "" && c.Reads() != nil && !slices.Contains(c.Reads(), asked.In) {
			continue
		}
		if exists = true; !cluster.Has(c.Environment) {
			continue
		}
		hop := Hop{HopRequest: asked, Consumer: c}
		if signature := hop.signature(cluster); !seen[signature] {
			hops, seen[signature] = append(hops, hop), true
		}
	}
	for i, hop := range hops {
		if !slices.ContainsFunc(hops, func(other Hop) bool { return other.Section != hop.Section && other.Brief() == hop.Brief() }) {
			hops[i].Title = hop.Brief()
		}
	}
	switch near, isNear := names.Nearest(asked.App, known); {
	case exists:
		return hops, nil
	case slices.ContainsFunc(consumers, func(c sources.Consumer) bool { return c.Is(asked.App) }) && asked.In != "":
		return nil, asked.errorf("no consumer of %s reads %s, as far as its files say", asked.App, asked.In)
	case sources.IsGlob(asked.App):
		return nil, asked.errorf("the files show no consumer; describe one with flags alone, as in: mc pipeline --client java")
	case slices.ContainsFunc(asked.Settings, func(o settings.Override) bool { return o.Key == "client" }):
		return []Hop{{HopRequest: asked, Consumer: sources.Consumer{App: asked.App, Title: asked.App}}}, nil
	case isNear:
		return nil, asked.errorf("the files show no consumer %q; did you mean %q?", asked.App, near)
	}
	return nil, asked.errorf("the files show no consumer %q; for one that no file describes, give its client under settings", asked.App)
}

func (h HopRequest) errorf(format string, args ...any) error {
	if h.Origin == "" {
		return fmt.Errorf(format, args...)
	}
	return fmt.Errorf("%s: %w", h.Origin, fmt.Errorf(format, args...))
}

// signature is the same for the profiles of one consumer that differ in nothing that was read.
func (h Hop) signature(cluster sources.Cluster) string {
	text := fmt.Append(nil, h.Marker.File.Name, h.Consumer.App, h.Name, len(h.Doubts))
	outputs, _ := cluster.Outputs(h.Consumer, []string{sources.Unnamed})
	for _, e := range h.Entries {
		text = fmt.Append(text, e.Key, e.Text)
	}
	for _, output := range outputs {
		for _, s := range output.Sections {
			for _, e := range s.Entries {
				text = fmt.Append(text, e.Key, e.Text)
			}
		}
	}
	return string(text)
}

// connect takes each topic from the request, from the files, or from the hop on its other side.
func (c *Chain) connect() error {
	c.Hops = slices.Clone(c.Hops)
	for i := range c.Hops {
		h := &c.Hops[i]
		if h.In != "" {
			h.in = []string{h.In}
		} else if h.Section != nil {
			h.in = h.Reads()
		}
		if h.Out != "" {
			h.out = []string{h.Out}
		}
		if i > 0 {
			if err := c.join(&c.Hops[i-1], h); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Chain) join(from, to *Hop) error {
	between := from.out
	if written, _ := c.Cluster.Writes(from.Consumer); between == nil {
		between = slices.DeleteFunc(written, func(topic string) bool { return to.in != nil && !slices.Contains(to.in, topic) })
	}
	if len(between) == 0 {
		between = to.in
	}
	switch {
	case len(between) != 1:
		return to.errorf("the files do not name one topic between %s and %s; give it as this hop's in", from.Title, to.Title)
	case to.in != nil && !slices.Contains(to.in, between[0]):
		return to.errorf("%s reads %s, but %s writes %s", to.Title, to.in[0], from.Title, between[0])
	}
	from.out, to.in = between, between
	return nil
}

func (c *Chain) validate(reading *sources.Reading) error {
	for i, h := range c.Hops {
		d := c.describe(i)
		if d.mistake != nil && reading.WasNamed(d.mistake.Place.File) {
			return d.mistake
		}
		setup, err := d.bind(nil)
		if err == nil {
			_, err = c.question(setup, nil)
		}
		switch {
		case err != nil && d.unchecked == nil:
			return h.errorf("%s: %w", h.Title, err)
		case h.out != nil && d.values["effect"].value == "external":
			return h.errorf("%s writes %s, so its effect is not external", h.Title, h.out[0])
		}
	}
	if first := c.Hops[0]; c.Producers != nil && (first.in == nil || c.Cluster.Writers(first.in, c.Producers) == nil) {
		return first.errorf("the first hop needs its in, and the files a producer %q", c.Producers[0])
	}
	return nil
}

// Title reads as "enricher in deploy/prod".
func (c Chain) Title() string {
	if c.Alone || c.Name == "" {
		return c.Cluster.Qualify(c.Hops[0].Title)
	}
	return c.Cluster.Qualify(c.Name)
}

// Gated are the properties by which any weakening of the first hop shows.
func (c Chain) Gated() []invariants.Property {
	d, properties := c.describe(0), []invariants.Property{pipeline.AtLeastOnce, pipeline.AtMostOnce}
	if d.values[Isolation].value == readCommitted {
		properties = append(properties, pipeline.NoAbortedRead)
	}
	if d.values["commit"].value == "transaction" {
		properties = append(properties, pipeline.Atomic)
	}
	return properties
}
