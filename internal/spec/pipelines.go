package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kafkamc/check"
	"kafkamc/fault"
	"kafkamc/internal/chain"
	"kafkamc/internal/settings"
	"kafkamc/invariants"
	"kafkamc/pipeline"
	"kafkamc/pipeline/model"
)

const maxHops = 20

var (
	hopKeys      = []string{"app", "in", "out", "settings"}
	pipelineKeys = slices.Concat([]string{"name", "hops"}, hopKeys, []string{"producer", "files", "environment", "profile", "ignore", "bounds", "expect"})
)

// readPipelines adds a case for each.
func (s *Spec) readPipelines(list field, shared question) error {
	if n := len(list.Value.AllItems()); n == 0 || n > maxCases {
		return mistakef(list, "pipelines must be a list of 1 to %d pipelines", maxCases)
	}
	brokers, err := shared.bounds()
	shared.limits, shared.boundsKey = PipelineLimits(shared.limits), field{}
	for _, item := range items(list) {
		if item.Name = "a pipeline"; err == nil {
			err = s.readPipeline(item, shared, chain.Request{Brokers: brokers})
		}
	}
	return err
}

// PipelineLimits are what a pipeline inherits from the bounds of a spec, whose kinds of fault are those of the brokers.
func PipelineLimits(shared check.Limits) (own check.Limits) {
	if shared.Records != nil {
		own.Records = new(min(*shared.Records, model.MaxRecords))
	}
	if !shared.AnyFaults && (shared.Faults == nil || shared.MaxFaults != nil && *shared.MaxFaults > 0) {
		own.MaxFaults = shared.MaxFaults
	}
	return own
}

func (s *Spec) readPipeline(item field, q question, request chain.Request) error {
	var expect field
	alone := s.newHop(item)
	err := eachKey(item, pipelineKeys, func(f field) (err error) {
		switch f.Name {
		case "name":
			request.Name, err = single(f)
		case "hops":
			request.Hops, err = s.readHops(f)
		case "producer":
			request.Producers, err = singles(f)
		case "expect":
			expect = f
		case "app", "in", "out", "settings":
			request.Alone, err = true, s.readHopKey(f, &alone)
		default:
			err = q.read(f, s)
		}
		return err
	})
	switch {
	case err != nil:
		return err
	case request.Alone == (request.Hops != nil), request.Alone && (alone.App == "" || request.Producers != nil):
		return mistakef(item, "a pipeline has either hops, or one app without a producer")
	case request.Alone:
		request.Hops = []chain.HopRequest{alone}
	}
	if request.Limits = q.limits; request.Name == "" {
		request.Name = nameOf(request.Hops)
	}
	c := Case{Name: request.Name, Line: item.Line, Input: q.input, Chain: &request, node: item.Value, expect: expect}
	if c.Input.Dir = s.Shared.Dir; c.Input.Environments != nil && item.Value.Get("name") == nil {
		c.Name += " in " + strings.Join(c.Input.Environments, ", ")
	}
	if i := slices.IndexFunc(s.Cases, func(other Case) bool { return other.Name == c.Name }); i >= 0 {
		return mistakef(item, "what stands in line %d is named %q too", s.Cases[i].Line, c.Name)
	}
	if err := c.readChainExpectation(cmp.Or(q.boundsKey, item)); err != nil {
		return err
	}
	s.Cases = append(s.Cases, c)
	return nil
}

func nameOf(hops []chain.HopRequest) string {
	var apps []string
	for _, hop := range hops {
		apps = append(apps, hop.App)
	}
	return strings.Join(apps, " to ")
}

// readChainExpectation allows every kind of fault in a set, since those of the brokers stand for the loss of a log.
func (c *Case) readChainExpectation(bounds field) (err error) {
	own, err := c.Chain.Limits.OrKinds(pipeline.Protocol.Faults).Bounds()
	if foreign := own.Kinds() &^ pipeline.Protocol.Faults; err == nil && foreign != 0 {
		err = fmt.Errorf("pipeline has no fault kind %s; the spec's own bounds have those of the brokers", foreign.List()[0])
	}
	if err != nil {
		return at(bounds, err)
	}
	c.Bounds = check.Bounds{Records: own.Records, MaxFaults: fault.Max}
	for kind := range c.Bounds.Faults {
		c.Bounds.Faults[kind] = fault.Max
	}
	var keys []string
	for _, p := range pipeline.Protocol.Properties {
		keys = append(keys, p.String())
	}
	if c.Expect, err = readExpectation(c.expect, keys, c.Bounds); err == nil && c.Expect.isEmpty() {
		c.Expect.Properties = map[invariants.Property]Outcome{pipeline.AtLeastOnce: {}, pipeline.AtMostOnce: {}}
	}
	c.Chain.Properties = c.Expect.PropertyList()
	return err
}

func (s *Spec) newHop(item field) chain.HopRequest {
	return chain.HopRequest{Origin: fmt.Sprintf("%s:%d", s.Path, item.Line)}
}

func (s *Spec) readHops(list field) (hops []chain.HopRequest, _ error) {
	if n := len(list.Value.AllItems()); n == 0 || n > maxHops {
		return nil, mistakef(list, "hops must be a list of 1 to %d hops", maxHops)
	}
	for _, item := range items(list) {
		item.Name = "a hop"
		hop := s.newHop(item)
		if err := eachKey(item, hopKeys, func(f field) error { return s.readHopKey(f, &hop) }); err != nil {
			return nil, err
		} else if hop.App == "" {
			return nil, mistakef(item, "a hop needs an app")
		}
		hops = append(hops, hop)
	}
	return hops, nil
}

func (s *Spec) readHopKey(f field, hop *chain.HopRequest) (err error) {
	if target := map[string]*string{"app": &hop.App, "in": &hop.In, "out": &hop.Out}[f.Name]; target != nil {
		*target, err = single(f)
		return err
	}
	return eachKey(f, chain.Keys(), func(f field) error {
		value, err := single(f)
		if values := chain.Values(f.Name); values != nil {
			value, err = choice(f, values...)
		}
		hop.Settings = append(hop.Settings, settings.Override{Key: f.Name, Value: value, Origin: fmt.Sprintf("%s:%d", s.Path, f.Line)})
		return err
	})
}
