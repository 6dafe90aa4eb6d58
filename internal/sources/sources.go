// Package sources turns the files in which people keep Kafka settings into configurations to check.
package sources

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kafkamc/internal/settings"
	"kafkamc/internal/text"
)

// maxBytes limits any input. Only logs and the output of Kafka's tools come near it.
const maxBytes = 256 << 20

// Input is everything that settings can come from.
type Input struct {
	// Paths are the files to read; "-" is Stdin.
	Paths []string
	// Dir is where relative paths start. Origins keep each path as it is written.
	Dir   string
	Stdin io.Reader
	// Topic and Profile pick one of several.
	Topic, Profile string
	Overrides      []settings.Override
	Cluster        *settings.Cluster
}

// Load resolves one configuration for each topic and producer in the input.
func Load(in Input) ([]settings.Resolved, error) {
	files, err := in.Files()
	if err != nil {
		return nil, err
	}
	configurations, err := in.Configurations(files)
	if err != nil {
		return nil, err
	}
	resolved := make([]settings.Resolved, len(configurations))
	for i, c := range configurations {
		if resolved[i], err = c.Resolve(); err != nil {
			return nil, err
		}
	}
	return resolved, nil
}

// Files reads the input's files. A path that is given twice is read once.
func (in Input) Files() ([]*text.File, error) {
	var files []*text.File
	for i, path := range in.Paths {
		if slices.Contains(in.Paths[:i], path) {
			continue
		}
		file, err := in.open(path)
		// The command that was to fill it has probably failed.
		if err == nil && strings.TrimSpace(file.Text) == "" {
			err = fmt.Errorf("%s: it is empty", file.Name)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read %w", err)
		}
		files = append(files, file)
	}
	return files, nil
}

func (in Input) open(name string) (*text.File, error) {
	if name != "-" {
		path := name
		if !filepath.IsAbs(path) {
			path = filepath.Join(in.Dir, path)
		}
		return text.Open(name, path, maxBytes)
	}
	if in.Stdin == nil {
		return nil, errors.New("stdin: there is none here")
	}
	return text.Read("stdin", in.Stdin, maxBytes)
}

// Configurations pairs each producer in the files with each topic.
func (in Input) Configurations(files []*text.File) ([]Configuration, error) {
	overrides, err := settings.Values(in.Overrides)
	if err != nil {
		return nil, err
	}
	found, err := read(files, in.Profile, os.LookupEnv)
	if err != nil {
		return nil, err
	}
	if in.Cluster != nil {
		found.Sections = append(found.Sections, fromCluster(*in.Cluster)...)
	}
	configurations, err := combine(found.Sections, in.Topic)
	for i := range configurations {
		c := &configurations[i]
		c.Overrides, c.warnings = overrides, slices.Concat(found.Warnings, c.warnings)
	}
	return configurations, err
}
