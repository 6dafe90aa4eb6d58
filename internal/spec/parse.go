package spec

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"kafkamc/check"
	"kafkamc/internal/text"
	"kafkamc/internal/text/yamltree"
	"kafkamc/pipeline"
)

var (
	questionKeys = []string{"settings", "events", "files", "topic", "producer", "environment", "profile", "bounds", "ignore", "strict"}
	specKeys     = slices.Concat([]string{"format", "title", "cover-all-topics", "producers", "pins"}, questionKeys, []string{"expect", "cases", "pipelines"})
	caseKeys     = slices.Concat([]string{"name"}, questionKeys, []string{"expect"})
)

var errNoSpec = errors.New(`not a spec, which starts with "format: 1"`)

var errPolicyWithEvents = errors.New("a policy cannot go with events, which may be impossible in the standard setup")

func isNoSpec(err error) bool { return errors.Is(err, errNoSpec) }

func parse(file *text.File, protocols ...*check.Protocol) (*Spec, error) {
	s := &Spec{Path: file.Path, file: file, protocols: append(protocols, pipeline.Protocol)}
	err := s.read()
	if mistake, ok := errors.AsType[*yamltree.Error](err); ok {
		return nil, fmt.Errorf("%s:%d: %s", s.Path, mistake.Line, mistake.Cause)
	}
	if err != nil {
		return nil, fmt.Errorf("%s:1: %w", s.Path, err)
	}
	return s, nil
}

func (s *Spec) read() error {
	root, err := rootOf(s.file.Text)
	if err != nil {
		return err
	}
	var shared question
	if shared.protocol, err = s.readProtocol(root); err != nil {
		return err
	}
	var cases, pipelines, expect field
	err = eachKey(root, shared.keys(specKeys, "protocol"), func(f field) (err error) {
		switch f.Name {
		case "format", "protocol":
		case "title":
			s.Title, err = single(f)
		case "cover-all-topics":
			s.CoverAllTopics, err = yesOrNo(f)
		case "producers":
			shared.input.Described, err = s.readProducers(f)
		case "pins":
			s.pins = f
			shared.input.Pins, err = readPins(f)
		case "cases":
			cases = f
		case "pipelines":
			pipelines, shared.input.Pipelines = f, true
		case "expect":
			expect = f
		default:
			err = shared.read(f, s)
		}
		return err
	})
	s.Shared, s.root = shared.input, root.Value
	s.Shared.Dir = filepath.Dir(s.Path)
	switch {
	case err != nil:
		return err
	case cases.Value != nil && expect.Value != nil:
		return mistakef(expect, "in a spec with cases, each case has an expect of its own")
	case cases.Value != nil:
		err = s.readCases(cases, shared)
	case expect.Value != nil || !shared.input.Pipelines:
		err = s.addCase("", root, shared, expect)
	}
	if err != nil || !shared.input.Pipelines {
		return err
	}
	return s.readPipelines(pipelines, shared)
}

// rootOf checks the version before anything else, since a newer spec may differ in any other way.
func rootOf(source string) (field, error) {
	documents, err := yamltree.Parse(source)
	if err != nil {
		return field{}, err
	}
	documents = slices.DeleteFunc(documents, func(n *yamltree.Node) bool { return n.Is(yamltree.Null) })
	if len(documents) == 0 {
		return field{}, errNoSpec
	}
	root := field{Name: "a spec", Line: documents[0].Line, Value: documents[0]}
	i := slices.IndexFunc(root.Value.Fields, func(f field) bool { return keyName(f) == "format" })
	if i < 0 {
		return root, errNoSpec
	}
	format, err := whole(root.Value.Fields[i], 1, math.MaxInt16)
	switch {
	case err != nil:
		return root, err
	case format > Format:
		return root, mistakef(root.Value.Fields[i], "format %d needs a newer mc; this one reads format %d", format, Format)
	case len(documents) > 1:
		return root, mistakef(field{Line: documents[1].Line}, "a file holds one spec; list several questions under cases")
	}
	return root, nil
}

func (s *Spec) readCases(cases field, shared question) error {
	if n := len(cases.Value.Items); n == 0 || n > maxCases {
		return mistakef(cases, "cases must be a list of 1 to %d cases", maxCases)
	}
	for _, item := range items(cases) {
		item.Name = "a case"
		if err := s.readCase(item, shared); err != nil {
			return err
		}
	}
	return nil
}

func (s *Spec) readCase(item field, q question) error {
	var name string
	var expect field
	q.own = nil
	err := eachKey(item, q.keys(caseKeys), func(f field) (err error) {
		switch f.Name {
		case "name":
			name, err = single(f)
		case "expect":
			expect = f
		default:
			err = q.read(f, s)
		}
		return err
	})
	if err != nil {
		return err
	}
	name = cmp.Or(name, strings.Join(q.own, " "), q.subject())
	if name == "" {
		return mistakef(item, "a case needs a name, or settings or topics of its own to be named after")
	}
	if i := slices.IndexFunc(s.Cases, func(c Case) bool { return c.Name == name }); i >= 0 {
		return mistakef(item, "the case in line %d is named %q too", s.Cases[i].Line, name)
	}
	return s.addCase(name, item, q, expect)
}

func (s *Spec) addCase(name string, item field, q question, expect field) (err error) {
	c := Case{Name: name, Line: item.Line, Input: q.input, Strict: q.strict, node: item.Value, expect: expect}
	c.Input.Dir = filepath.Dir(s.Path)
	if q.protocol != nil {
		return s.addProtocolCase(c, item, q, expect)
	}
	if c.Bounds, err = q.bounds(); err != nil {
		return err
	}
	if c.Expect, err = readExpectation(expect, expectKeys(), c.Bounds); err != nil {
		return err
	}
	if c.Expect.Policy != "" && (check.Limits{}).With(c.Input.Overrides).Events {
		return mistakef(expect, "%v", errPolicyWithEvents)
	}
	s.Cases = append(s.Cases, c)
	return nil
}
