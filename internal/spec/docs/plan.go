package docs

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"kafkamc/check"
	"kafkamc/internal/spec"
	"kafkamc/internal/spec/verify"
	"kafkamc/internal/text"
	"kafkamc/internal/text/markup"
	"kafkamc/invariants"
)

// planner lets the blocks that show one case share its checks.
type planner struct {
	cases  *verify.Planner
	specs  map[string]*spec.Spec
	checks map[*spec.Case][]*verify.Check
}

// checksFor returns what a block shows. A marker that cannot be rendered fails here, before any
// search, since the spec says what the search must find.
func (p planner) checksFor(m marker, page string) ([]*verify.Check, error) {
	s, err := p.load(m.spec, page)
	if err != nil {
		return nil, err
	}
	var checks []*verify.Check
	for i := range s.Cases {
		c := &s.Cases[i]
		if m.caseName != "" && c.Name != m.caseName {
			continue
		}
		if c.Chain != nil {
			return nil, fmt.Errorf(`%s:%d: a block cannot show one of a spec's pipelines; use "mc pipeline --format markdown"`, s.Path, c.Line)
		}
		if p.checks[c] == nil {
			if p.checks[c], err = p.cases.PlanCase(s, *c); err != nil {
				return nil, err
			}
		}
		checks = append(checks, p.checks[c]...)
	}
	if checks == nil {
		return nil, noSuchCase(s, m.caseName)
	}
	if m.property != "" {
		if err := new(invariants.Property).UnmarshalText([]byte(m.property)); err != nil {
			return nil, err
		}
	}
	if m.rendering == asMatrix {
		return m.rows(checks)
	}
	return m.traced(checks)
}

func (p planner) load(path, page string) (*spec.Spec, error) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(page), path)
	}
	id := text.Identity(path)
	if s := p.specs[id]; s != nil {
		return s, nil
	}
	s, err := spec.Load(path)
	if err != nil {
		return nil, err
	}
	p.specs[id] = s
	return s, s.RequireExpectations()
}

func noSuchCase(s *spec.Spec, name string) error {
	if s.Cases[0].Name == "" {
		return fmt.Errorf("%s has no cases", s.Path)
	}
	var known []string
	for _, c := range s.Cases {
		known = append(known, strconv.Quote(c.Name))
	}
	return fmt.Errorf("%s has no case %q; choose from %s", s.Path, name, strings.Join(known, ", "))
}

// properties lists those of a check that the marker is about.
func (m marker) properties(c *verify.Check) []invariants.Property {
	return slices.DeleteFunc(c.Expect.PropertyList(), func(p invariants.Property) bool {
		return m.property != "" && !strings.EqualFold(p.String(), strings.TrimSpace(m.property))
	})
}

// violations lists those of the properties that the spec expects to be violated.
func (m marker) violations(c *verify.Check) []invariants.Property {
	return slices.DeleteFunc(m.properties(c), func(p invariants.Property) bool {
		return c.Expect.Properties[p].Verdict != check.Violated
	})
}

func (m marker) rows(checks []*verify.Check) ([]*verify.Check, error) {
	checks = slices.DeleteFunc(checks, func(c *verify.Check) bool { return len(m.properties(c)) == 0 })
	if len(checks) == 0 {
		return nil, errors.New("the table would be empty: no case that the marker names expects such a verdict")
	}
	return checks, nil
}

func (m marker) traced(checks []*verify.Check) ([]*verify.Check, error) {
	checks = slices.DeleteFunc(checks, func(c *verify.Check) bool { return len(m.violations(c)) == 0 })
	switch {
	case len(checks) == 0:
		return nil, errors.New("there is no trace: no case that the marker names expects such a violation")
	case len(checks) > 1 && checks[0].Case == checks[1].Case:
		return nil, errors.New("the spec's files hold several configurations; pick one with topic or profile in the spec")
	case len(checks) > 1:
		return nil, fmt.Errorf("%d cases have a trace; pick one, as in case=%q", len(checks), checks[0].Case)
	}
	if violations := m.violations(checks[0]); len(violations) > 1 {
		return nil, fmt.Errorf("the case has several traces; pick property=%s", markup.Join(violations, " or property="))
	}
	checks[0].Traced = true
	return checks, nil
}
