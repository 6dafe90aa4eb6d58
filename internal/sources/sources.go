// Package sources turns the files in which people keep Kafka settings into configurations to check.
package sources

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"kafkamc/internal/settings"
	"kafkamc/internal/sources/source"
	"kafkamc/internal/text"
)

// maxBytes limits any input. Only logs and the output of Kafka's tools come near it.
const maxBytes = 256 << 20

// Input is everything that settings can come from.
type Input struct {
	// Paths are files, folders or globs; "-" is Stdin.
	Paths []string
	// Dir is where relative paths start. Origins keep each path as it is written.
	Dir   string
	Stdin io.Reader
	// Topics, Producers and Environments pick some of several, by name or glob. Profile lists the active ones.
	Topics, Producers, Environments []string
	Profile                         string
	Overrides                       []settings.Override
	Cluster                         *settings.Cluster
	// Ignore lists places whose doubt is accepted: FILE, FILE:LINE, or "topic NAME" or "consumer NAME" for one that cannot be checked.
	Ignore []string
	// Pins are digests of what was accepted, by the entry of Ignore or the From of a producer.
	Pins map[string]string
	// Pipelines: the pins also cover the lines that concern a consumer.
	Pipelines bool
	// Described are the producers of which a spec says what no file does.
	Described []Producer
	// AboutZones: the question has zone faults, so each layout of a topic is a configuration. Events
	// that name zones have the same effect. Short of that, ShowLayout gives each topic its worst layout.
	AboutZones, ShowLayout bool
}

// Load resolves one configuration for each topic and producer in the input.
func Load(in Input) ([]settings.Resolved, error) {
	reading, err := in.Read()
	if err != nil {
		return nil, err
	}
	_, resolved, err := reading.Resolve(in)
	return resolved, err
}

// A Reading is what the files of an input say. Inputs that differ only in what they pick or override can share one.
type Reading struct {
	*fileSet
	found               source.Findings
	services            services
	doubts, timerDoubts []fileDoubt
	// OnlyConsumers: the files have nothing else.
	OnlyConsumers bool
}

// Read reads the input's files.
func (in Input) Read() (*Reading, error) {
	set, err := in.files()
	if err != nil {
		return nil, err
	}
	return in.read(set)
}

// Again reads r's files, or edited copies in the same order, for an input that may ignore more of them.
func (r *Reading) Again(in Input, files []*text.File) (*Reading, error) {
	set := newFileSet()
	set.unopened, set.codeFolders = r.unopened, r.codeFolders
	for i, file := range r.Files {
		set.add(files[i], in.arrival(file.Name, r.arrivals[file]))
	}
	return in.read(set)
}

func (in Input) read(set *fileSet) (*Reading, error) {
	found, services, err := read(set, in.Profile, os.LookupEnv)
	if err != nil {
		return nil, err
	}
	timers := slices.DeleteFunc(slices.Clone(found.Doubts), func(d source.Doubt) bool { return !d.IsTimer() })
	found.Doubts = slices.DeleteFunc(found.Doubts, source.Doubt.IsTimer)
	empty := len(in.Paths) > 0 && len(found.Sections)+len(found.InDoubt)+len(found.Doubts) == 0 && in.Cluster == nil
	switch {
	case in.Cluster != nil:
		found.Sections = append(found.Sections, fromCluster(*in.Cluster)...)
	case empty && !found.Kafka && found.Consumers == nil:
		return nil, fmt.Errorf("%s: nothing here describes a Kafka producer, consumer, broker or topic; %s", strings.Join(in.Paths, ", "), useFlags)
	}
	all := slices.Concat(found.Sections, found.InDoubt)
	return &Reading{set, found, services, localise(found.Doubts, all, services), localise(timers, all, services), empty && found.Consumers != nil}, nil
}

// settled returns what all configurations of an input share, and the sections once flags and a spec have had their say.
func (r *Reading) settled(in Input) (common Configuration, sections, inDoubt []*source.Section, err error) {
	common = Configuration{acceptance: r.accept(in), doubts: r.doubts, timerDoubts: r.timerDoubts, opens: map[string]*settings.Open{}}
	if common.Overrides, err = settings.Values(in.Overrides); err == nil {
		sections, inDoubt, err = r.settle(in, common)
	}
	return common, sections, inDoubt, err
}

func (c *Configuration) share(common Configuration) {
	c.Overrides, c.acceptance, c.doubts, c.timerDoubts, c.opens = common.Overrides, common.acceptance, common.doubts, common.timerDoubts, common.opens
}

// Configurations pairs each producer that in picks with each topic that it picks, and adds what is in doubt.
func (r *Reading) Configurations(in Input) ([]Configuration, error) {
	if r.OnlyConsumers {
		return nil, fmt.Errorf("%s: it has only a consumer, and this command checks producers and topics; for the consumer, run: %s",
			strings.Join(in.Paths, ", "), r.PipelineCommand(in.Paths))
	}
	common, sections, inDoubt, err := r.settled(in)
	if err != nil {
		return nil, err
	}
	targets, err := targets(sections, in.Topics)
	if err != nil {
		return nil, err
	}
	configurations, err := combine(sections, (&placer{in: in, overrides: common.Overrides}).place(targets), in.Producers)
	if err != nil {
		return nil, err
	}
	configurations = withDoubts(configurations, inDoubt)
	for _, pick := range []struct {
		what     string
		patterns []string
		matches  func(string, Configuration) bool
	}{
		{"environment", in.Environments, func(pattern string, c Configuration) bool {
			return c.InDoubt != nil || matchesEnvironment(pattern, c.Environment)
		}},
		{"producer", in.Producers, func(pattern string, c Configuration) bool {
			return c.InDoubt != nil && c.InDoubt.Role != source.Producer || Matches(pattern, c.Producer)
		}},
	} {
		for _, pattern := range pick.patterns {
			if !slices.ContainsFunc(configurations, func(c Configuration) bool { return pick.matches(pattern, c) }) {
				return nil, fmt.Errorf("the input has no %s %q for these topics; \"mc settings\" lists those it has", pick.what, pattern)
			}
		}
		configurations = slices.DeleteFunc(configurations, func(c Configuration) bool {
			return pick.patterns != nil && !slices.ContainsFunc(pick.patterns, func(pattern string) bool { return pick.matches(pattern, c) })
		})
	}
	for i := range configurations {
		c := &configurations[i]
		c.share(common)
		c.warnings = slices.Concat(r.found.Warnings, c.warnings)
		if c.InDoubt != nil {
			c.doubts = slices.DeleteFunc(slices.Clone(c.doubts), func(d fileDoubt) bool { return d.about == nil || !d.about(c.InDoubt) })
		}
	}
	return configurations, nil
}

// WasNamed reports whether a file was given by its name, so that a mistake in it refuses the input.
func (r *Reading) WasNamed(file *text.File) bool { return r.arrivals[file] == named }
