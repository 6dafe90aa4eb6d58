// Package sources turns the files in which people keep Kafka settings into configurations to check.
package sources

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kafkamc/internal/settings"
	"kafkamc/internal/sources/forms"
	"kafkamc/internal/sources/source"
)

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
func (in Input) Files() ([]*source.File, error) {
	var files []*source.File
	for i, path := range in.Paths {
		if slices.Contains(in.Paths[:i], path) {
			continue
		}
		file, err := in.open(path)
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		// The command that was to fill it has probably failed.
		if err == nil && strings.TrimSpace(file.Text) == "" {
			err = errors.New("it is empty")
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", nameOf(path), err)
		}
		files = append(files, file)
	}
	return files, nil
}

func nameOf(path string) string {
	if path == "-" {
		return "stdin"
	}
	return path
}

func (in Input) open(name string) (*source.File, error) {
	if name != "-" {
		path := name
		if !filepath.IsAbs(path) {
			path = filepath.Join(in.Dir, path)
		}
		return source.Open(name, path)
	}
	if in.Stdin == nil {
		return nil, errors.New("there is none here")
	}
	return source.Read(nameOf(name), "", in.Stdin)
}

// Configurations pairs each producer in the files with each topic.
func (in Input) Configurations(files []*source.File) ([]Configuration, error) {
	overrides, err := settings.Values(in.Overrides)
	if err != nil {
		return nil, err
	}
	found, err := forms.Read(files, forms.Options{Profile: in.Profile, LookupEnv: os.LookupEnv})
	if err != nil {
		return nil, err
	}
	if in.Cluster != nil {
		found.Sections = append(found.Sections, forms.FromCluster(*in.Cluster)...)
	}
	configurations, err := combine(found.Sections, in.Topic)
	for i := range configurations {
		c := &configurations[i]
		c.Overrides, c.warnings = overrides, slices.Concat(found.Warnings, c.warnings)
	}
	return configurations, err
}
