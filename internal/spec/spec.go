// Package spec reads and updates specs: YAML files that give settings and bounds, and say what a
// search of them must find.
package spec

import (
	"fmt"
	"path/filepath"
	"slices"

	"kafkamc/check"
	"kafkamc/internal/chain"
	"kafkamc/internal/sources"
	"kafkamc/internal/text"
	"kafkamc/internal/text/yamltree"
)

// Format is the newest version of the format. Every older one stays readable.
const Format = 1

// Limits, far above real specs: the whole matrix is 24 cases in 16 KiB.
const (
	maxBytes = 1 << 20
	maxCases = 1000
)

// Spec is one file.
type Spec struct {
	Path  string
	Title string
	// Cases is never empty. A file without "cases" is one case without a name.
	Cases []Case
	// CoverAllTopics: each topic and producer in the files of Shared, or of a case, needs a case. If the spec has
	// pipelines, each consumer needs one.
	CoverAllTopics bool
	Shared         sources.Input

	file *text.File
	// protocols are those that the spec may name.
	protocols []*check.Protocol
	// root is the whole spec, and pins that key if it is there.
	root *yamltree.Node
	pins yamltree.Field
}

// Case is one question with its expected answer.
type Case struct {
	Name  string
	Line  int
	Input sources.Input
	// Question is set, in place of Input, in a spec about another protocol.
	Question *check.Question
	// Chain is set, besides Input, for one of the spec's pipelines. Bounds then only limit what may be expected.
	Chain  *chain.Request
	Bounds check.Bounds
	Expect Expectation
	Strict bool

	// node is the mapping that holds "expect", and expect that key if it is there.
	node   *yamltree.Node
	expect yamltree.Field
}

// Load reads the spec at path. With the key "protocol", the spec may be about a pipeline, or one of the given protocols.
func Load(path string, protocols ...*check.Protocol) (*Spec, error) {
	file, err := text.Open(path, path, maxBytes)
	if err == nil {
		err = file.RequireText()
	}
	if err != nil {
		return nil, err
	}
	return parse(file, protocols...)
}

// LoadAll reads the specs that paths name, and those below the folders among them. A YAML file
// that one of the specs reads settings from is not taken for a spec; any other must be one.
func LoadAll(paths []string) ([]*Spec, error) {
	found, err := text.Find(paths, ".yaml", ".yml")
	if err != nil {
		return nil, err
	}
	var specs []*Spec
	failures := make([]error, len(found))
	configs := map[string]bool{}
	for i, path := range found {
		s, err := Load(path)
		if err != nil {
			failures[i] = err
			continue
		}
		specs = append(specs, s)
		for _, config := range s.configFiles() {
			configs[text.Identity(config)] = true
		}
	}
	for i, path := range found {
		// A folder that a spec reads may hold other specs, whose mistakes still count.
		if configs[text.Identity(path)] && !LooksLikeOne(path) {
			failures[i] = nil
		}
	}
	return specs, likeliestCause(failures)
}

// LooksLikeOne reports whether a file is meant as a spec, or is another of mc's own.
func LooksLikeOne(path string) bool {
	file, err := text.Open(path, path, maxBytes)
	return err == nil && sources.IsSpec(file)
}

// likeliestCause prefers a broken spec to a file that is no spec, which may be that spec's config.
func likeliestCause(failures []error) error {
	failures = slices.DeleteFunc(failures, func(err error) bool { return err == nil })
	if len(failures) == 0 {
		return nil
	}
	return failures[max(0, slices.IndexFunc(failures, func(err error) bool { return !isNoSpec(err) }))]
}

func (s *Spec) configFiles() []string {
	var paths []string
	expanded := map[string]bool{}
	for _, c := range s.Cases {
		for _, path := range c.Input.Paths {
			if expanded[path] {
				continue
			}
			expanded[path] = true
			listing, _, _ := c.Input.Expand(path) // A plan reports the error.
			for _, name := range listing.Paths {
				paths = append(paths, s.locate(name))
			}
		}
	}
	return paths
}

// PinLine is where the spec has the pin of an entry.
func (s *Spec) PinLine(entry string) int { return s.pins.Value.Field(entry).Line }

// locate finds a path that the spec names.
func (s *Spec) locate(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(s.Path), path)
}

// RequireExpectations refuses a spec that would pass whatever the search finds.
func (s *Spec) RequireExpectations() error {
	for _, c := range s.Cases {
		if blank := c.Expect.FirstBlank(); blank != "" {
			return fmt.Errorf("%s:%d: nothing is expected of %s; write what should happen, or let \"mc verify --update\" fill it in",
				s.Path, c.Line, blank)
		}
		for _, p := range slices.Concat(c.Expect.PropertyList(), c.Expect.Policy.Properties()) {
			if err := c.Bounds.CanAsk(p); err != nil {
				return fmt.Errorf("%s:%d: %w, as \"mc verify --update\" does", s.Path, c.Line, err)
			}
		}
	}
	return nil
}
