package cli

import (
	"context"
	"errors"
	"slices"

	"kafkamc/check"
	"kafkamc/internal/advise"
	"kafkamc/internal/chain"
	"kafkamc/internal/sources"
	"kafkamc/internal/spec"
	"kafkamc/invariants"
	"kafkamc/pipeline"
)

// An adviceJob is what "mc advise" is asked about: producers, pipelines or both.
type adviceJob struct {
	source               *settingsFlags
	bounds               *boundsFlags
	producers, pipelines bool
	// properties are those of the pipelines, or nil for the default.
	properties []invariants.Property

	input   sources.Input
	reading *sources.Reading
	chains  []planned
}

// takePipelineProperties leaves only those of a producer.
func (f *boundsFlags) takePipelineProperties() (taken []invariants.Property, _ error) {
	all, err := parseProperties(f.properties)
	f.properties = nil
	for _, p := range all {
		if slices.Contains(pipeline.Protocol.Properties, p) {
			taken = append(taken, p)
		} else {
			f.properties = append(f.properties, p.String())
		}
	}
	return taken, err
}

func (j *adviceJob) read(ctx context.Context, con *console, paths []string, brokers check.Bounds) (err error) {
	limits := spec.PipelineLimits(j.bounds.limits)
	if isSpec(paths) {
		if j.producers = false; j.source.arguments() != nil || !j.pipelines {
			return errors.New("advice on a spec is for its pipelines, and takes their settings from it")
		}
		j.chains, err = planSpec(paths[0], "", check.Request{Limits: limits, Properties: j.properties})
		return err
	}
	j.source.cluster.Pipelines = j.pipelines && paths != nil
	if j.input, err = j.source.input(ctx, con, paths); err != nil {
		return err
	}
	if j.reading, err = j.input.Read(); err != nil {
		return err
	}
	if j.producers = j.producers && (!j.reading.OnlyConsumers || !j.pipelines); j.producers && j.source.strict {
		_, all, _ := j.reading.Resolve(j.input) // The adviser reports any error.
		err = j.source.refuseIfStrict(all...)
	}
	// A question about some topics, zones or events is one about producers. So is a consumer of which nothing was read.
	aside := j.input.Topics != nil || brokers.HasZoneFaults() || (check.Limits{}).With(j.input.Overrides).Events ||
		!slices.ContainsFunc(j.reading.Consumers(j.input), func(c sources.Consumer) bool { return !c.Unread })
	if err == nil && j.pipelines && (!aside || !j.producers || j.properties != nil) {
		request := chain.Request{Hops: []chain.HopRequest{{App: "*"}}, Alone: true, Limits: limits, Brokers: brokers, Properties: j.properties}
		j.chains, err = planEach(j.input, j.reading, request)
	}
	return err
}

func (j *adviceJob) run(ctx context.Context, adviser *advise.Adviser) (found advise.Report, err error) {
	if j.producers {
		found, err = adviser.Run(ctx, j.input, j.reading)
	}
	for _, c := range j.chains {
		var advice advise.PipelineAdvice
		if err == nil {
			advice, err = advise.ForPipeline(ctx, adviser.Checker, c.input, c.reading, c.Chain)
		}
		found.Pipelines = append(found.Pipelines, advice)
	}
	return found, err
}
