// Package sources turns the files in which people keep Kafka settings into configurations to check.
package sources

import (
	"cmp"
	"fmt"
	"io"
	"maps"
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
	// Topics and Producers pick some of several, by name or glob. Profile lists the active ones.
	Topics, Producers []string
	Profile           string
	Overrides         []settings.Override
	Cluster           *settings.Cluster
	// Ignore lists places whose doubt is accepted: FILE, FILE:LINE, or "topic NAME" for one that cannot be checked.
	Ignore []string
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

// Resolve lets no one topic keep the others from their answers: that one is Unchecked, or is left
// out if it is ignored.
func (r *Reading) Resolve(in Input) (kept []Configuration, resolved []settings.Resolved, err error) {
	all, err := r.Configurations(in)
	if err != nil {
		return nil, nil, err
	}
	var first error
	answered := false
	for _, c := range all {
		one, err := c.Resolve()
		if first, answered = cmp.Or(first, err), answered || err == nil; err != nil {
			var ok bool
			if one, ok = c.unchecked(err); !ok {
				return nil, nil, err
			}
			if c.Ignores(one.Unread[0].Place) {
				continue
			}
		}
		kept, resolved = append(kept, c), append(resolved, one)
	}
	if !answered {
		return nil, nil, first
	}
	return kept, resolved, nil
}

// A Reading is what the files of an input say. Inputs that differ only in what they pick or override can share one.
type Reading struct {
	Files []*text.File
	// incidental are the files that a folder or a glob brought, which need not be about Kafka.
	incidental          map[*text.File]bool
	found               source.Findings
	doubts, timerDoubts []fileDoubt
}

// Read reads the input's files.
func (in Input) Read() (*Reading, error) {
	files, incidental, err := in.files()
	if err != nil {
		return nil, err
	}
	return (&Reading{incidental: incidental}).Again(in, files)
}

// Again reads edited copies of r's files, which are in the same order.
func (r *Reading) Again(in Input, files []*text.File) (*Reading, error) {
	again := &Reading{Files: files, incidental: maps.Clone(r.incidental)}
	for i, file := range r.Files {
		again.incidental[files[i]] = r.incidental[file]
	}
	var err error
	if again.found, err = read(files, again.incidental, in.Profile, os.LookupEnv); err != nil {
		return nil, err
	}
	timers := slices.DeleteFunc(slices.Clone(again.found.Doubts), func(d source.Doubt) bool { return !d.IsTimer() })
	again.found.Doubts = slices.DeleteFunc(again.found.Doubts, source.Doubt.IsTimer)
	if in.Cluster != nil {
		again.found.Sections = append(again.found.Sections, fromCluster(*in.Cluster)...)
	} else if len(in.Paths) > 0 && !again.found.Kafka && len(again.found.Doubts) == 0 {
		return nil, fmt.Errorf("%s: nothing here describes a Kafka producer, broker or topic; %s", strings.Join(in.Paths, ", "), useFlags)
	}
	again.doubts, again.timerDoubts = localise(again.found.Doubts, again.found.Sections), localise(timers, again.found.Sections)
	return again, nil
}

// Configurations pairs each producer that in picks with each topic that it picks.
func (r *Reading) Configurations(in Input) ([]Configuration, error) {
	overrides, err := settings.Values(in.Overrides)
	if err != nil {
		return nil, err
	}
	targets, err := targets(r.found.Sections, in.Topics)
	if err != nil {
		return nil, err
	}
	configurations, err := combine(r.found.Sections, (&placer{in: in, overrides: overrides}).place(targets))
	if err != nil {
		return nil, err
	}
	for _, pattern := range in.Producers {
		if !slices.ContainsFunc(configurations, func(c Configuration) bool { return Matches(pattern, c.Producer) }) {
			return nil, fmt.Errorf("the input has no producer %q for these topics; \"mc settings\" lists those it has", pattern)
		}
	}
	configurations = slices.DeleteFunc(configurations, func(c Configuration) bool { return in.Producers != nil && !matchesAny(in.Producers, c.Producer) })
	opens := map[string]*settings.Open{}
	for i := range configurations {
		c := &configurations[i]
		c.opens = opens
		c.Overrides, c.warnings = overrides, slices.Concat(r.found.Warnings, c.warnings)
		c.doubts, c.timerDoubts, c.ignore = r.doubts, r.timerDoubts, in.Ignore
	}
	return configurations, nil
}
