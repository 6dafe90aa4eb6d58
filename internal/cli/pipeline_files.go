package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"kafkamc/check"
	"kafkamc/internal/chain"
	"kafkamc/internal/saved"
	"kafkamc/internal/settings"
	"kafkamc/internal/sources"
	"kafkamc/internal/spec"
	"kafkamc/internal/spec/verify"
	"kafkamc/internal/text/names"
)

// pipelineFileFlags are those of "mc pipeline" that need files.
type pipelineFileFlags struct {
	hop             chain.HopRequest
	name, isolation string
	source          settingsFlags
}

func addPipelineFileFlags(all *pflag.FlagSet) *pipelineFileFlags {
	f := &pipelineFileFlags{}
	section(all, "With files", func(flags *pflag.FlagSet) {
		flags.StringVar(&f.hop.App, "app", "", "take only the consumers of the application `NAME`, which may be a glob")
		flags.StringVar(&f.hop.In, "in", "", "the `TOPIC` that it reads, if the files do not say")
		flags.StringVar(&f.hop.Out, "out", "", "the `TOPIC` that it writes, if the files do not say")
		flags.StringVar(&f.isolation, chain.Isolation, "", "its own isolation `LEVEL`, read_committed or read_uncommitted, if the code sets that")
		flags.StringVar(&f.name, "name", "", "take only the pipeline `NAME` of a spec")
		for _, key := range []settings.Key{settings.Acks, settings.RF, settings.MinISR, settings.UncleanElection, settings.ELR, settings.ZooKeeper} {
			usage, _, _ := strings.Cut(settingUsage(key), " (default")
			f.source.declareOne(flags, key, usage+", in place of the files'", "")
		}
		f.source.declareSources(flags)
	})
	return f
}

func (f *pipelineFileFlags) arguments() []string {
	args := f.source.arguments()
	for _, flag := range [][2]string{{"app", f.hop.App}, {"in", f.hop.In}, {"out", f.hop.Out}, {chain.Isolation, f.isolation}, {"name", f.name}} {
		args = appendFlag(args, flag[0], flag[1])
	}
	return args
}

// A planned chain has the input that it was read from.
type planned struct {
	chain.Chain
	input   sources.Input
	reading *sources.Reading
}

func (f *pipelineFileFlags) answer(ctx context.Context, con *console, search *searchFlags, paths []string, request check.Request) (d saved.Document, _ error) {
	var all []planned
	err := search.bounded(ctx, func(ctx context.Context) (err error) {
		switch own := len(f.arguments()) - len(appendFlag(nil, "name", f.name)); {
		case !isSpec(paths) && f.name != "":
			err = errors.New("--name picks a pipeline of a spec; for a consumer in other files, give --app")
		case !isSpec(paths):
			all, err = f.plan(ctx, con, paths, request)
		case own > 0 || len(request.Settings) > 0:
			err = errors.New("a spec has the settings of its pipelines, so give it only --name, and flags for bounds and properties")
		default:
			all, err = planSpec(paths[0], f.name, request)
		}
		return err
	})
	if err != nil {
		return d, err
	}
	ctx, options, progress := search.start(ctx, con)
	defer progress.finish()
	judge := chain.NewJudge(options)
	judge.Traces = true
	for _, c := range all {
		a, err := judge.Answer(ctx, c.Chain)
		if err != nil {
			return d, err
		}
		d.Add(a)
	}
	return d, nil
}

func (f *pipelineFileFlags) plan(ctx context.Context, con *console, paths []string, request check.Request) ([]planned, error) {
	hop, source := f.hop, f.source
	if hop.App = cmp.Or(hop.App, "*"); f.isolation != "" {
		request.Settings[chain.Isolation] = f.isolation
	}
	for _, key := range slices.Sorted(maps.Keys(request.Settings)) {
		value := request.Settings[key]
		if values := chain.Values(key); values != nil {
			i, err := names.Index("value of "+key, value, values)
			if value = values[i]; err != nil {
				return nil, err
			}
		}
		if key == string(settings.Kafka) { // It is that of the logs too.
			source.set(settings.Kafka, value, "")
		}
		hop.Settings = append(hop.Settings, settings.Override{Key: key, Value: value})
	}
	source.cluster.Pipelines = true
	input, err := source.input(ctx, con, paths)
	if err != nil {
		return nil, err
	}
	reading, err := input.Read()
	if err != nil {
		return nil, err
	}
	brokers, _ := check.Limits{}.Bounds() // The defaults are valid.
	return planEach(input, reading, chain.Request{Hops: []chain.HopRequest{hop}, Alone: true, Limits: request.Limits, Brokers: brokers, Properties: request.Properties})
}

func planEach(input sources.Input, reading *sources.Reading, request chain.Request) (all []planned, _ error) {
	chains, err := chain.Plan(reading, input, request)
	for _, c := range chains {
		all = append(all, planned{c, input, reading})
	}
	return all, err
}

func isSpec(paths []string) bool { return len(paths) == 1 && spec.LooksLikeOne(paths[0]) }

// planSpec takes the bounds and properties that a request has in place of the spec's.
func planSpec(path, name string, request check.Request) (all []planned, _ error) {
	s, err := spec.Load(path)
	if err != nil {
		return nil, err
	}
	var planner verify.Planner
	for _, c := range s.Cases {
		if c.Chain == nil || name != "" && c.Name != name {
			continue
		}
		limits := &c.Chain.Limits
		if limits.Records, limits.MaxFaults = cmp.Or(request.Limits.Records, limits.Records), cmp.Or(request.Limits.MaxFaults, limits.MaxFaults); request.Limits.Faults != nil {
			limits.Faults, limits.MaxFaults = request.Limits.Faults, request.Limits.MaxFaults
		}
		if request.Properties != nil {
			c.Chain.Properties = request.Properties
		}
		reading, chains, err := planner.Chains(s, c)
		if err != nil {
			return nil, err
		}
		for _, one := range chains {
			all = append(all, planned{one, c.Input, reading})
		}
	}
	if all == nil {
		return nil, fmt.Errorf("%s has nothing under pipelines%s; \"mc verify\" runs its cases", path, map[bool]string{true: " of this name"}[name != ""])
	}
	return all, nil
}
