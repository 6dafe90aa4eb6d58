// Package verify runs specs, and compares what the search finds with what they expect.
package verify

import (
	"fmt"
	"slices"
	"strings"

	"kafkamc/check"
	"kafkamc/internal/chain"
	"kafkamc/internal/settings"
	"kafkamc/internal/sources"
	"kafkamc/internal/spec"
	"kafkamc/invariants"
	"kafkamc/traces"
)

// Check is one case of a spec on one configuration. A case has several if its files hold several
// topics or producers. The JSON form is stored in the documents of "mc verify".
type Check struct {
	Spec  string `json:"spec"`
	Title string `json:"title,omitempty"`
	Case  string `json:"case,omitempty"`
	Line  int    `json:"line"`
	// Configuration is set if the case has several.
	Configuration string           `json:"configuration,omitempty"`
	Expect        spec.Expectation `json:"expect"`
	// Refused is why the settings were refused. Such a check has no question and no result.
	Refused string `json:"refused,omitempty"`
	// Uncovered: Configuration is a topic or producer that no case matches. It has no result either.
	Uncovered bool `json:"uncovered,omitempty"`
	// Stale: Configuration is something that the spec accepts unread, and that has changed. It has no result either.
	Stale bool `json:"stale,omitempty"`
	// Doubt says why it is not known whether a policy is met, where Result does not show that.
	Doubt string `json:"doubt,omitempty"`
	// Lead is set if the place to look at is in a file of settings.
	Lead *Lead `json:"lead,omitempty"`
	// Pipeline is set for one of a spec's pipelines. Result then follows from it, and is not saved.
	Pipeline *chain.Verdict `json:"pipeline,omitempty"`

	// Traced asks for traces.
	Traced        bool         `json:"-"`
	Result        check.Result `json:"-"`
	question      check.Question
	configuration sources.Configuration
	chain         *chain.Chain
	answer        chain.Answer
	// trace shows the regression, where the result has no trace for it.
	trace *traces.Trace
	// pins are those that its spec should have, and unpinned the entries that it has none for.
	pins     spec.Pins
	unpinned []string
}

// A Planner reads each set of files once.
type Planner struct {
	readings map[string]*sources.Reading
}

// Plan resolves the settings of every case, so that bad input shows before any search.
func Plan(specs ...*spec.Spec) ([]*Check, error) {
	var p Planner
	var checks []*Check
	for _, s := range specs {
		first := len(checks)
		for _, c := range s.Cases {
			more, err := p.PlanCase(s, c)
			if err != nil {
				return nil, err
			}
			checks = append(checks, more...)
		}
		stale := p.checkPins(s, checks[first:])
		if s.CoverAllTopics {
			more, err := p.uncovered(s, checks[first:])
			if err != nil {
				return nil, err
			}
			checks = append(checks, more...)
		}
		checks = append(checks, stale...)
	}
	return checks, nil
}

func readingKey(in sources.Input) string {
	return fmt.Sprintf("%q", [][]string{{in.Dir, in.Profile}, in.Paths, in.Ignore})
}

func (p *Planner) read(in sources.Input) (_ *sources.Reading, err error) {
	if p.readings == nil {
		p.readings = map[string]*sources.Reading{}
	}
	key := readingKey(in)
	if p.readings[key] == nil {
		p.readings[key], err = in.Read()
	}
	return p.readings[key], err
}

// PlanCase is Plan for one case.
func (p *Planner) PlanCase(s *spec.Spec, c spec.Case) ([]*Check, error) {
	first := Check{Spec: s.Path, Title: s.Title, Case: c.Name, Line: c.Line, Expect: c.Expect.Askable(c.Bounds).WithBlanks(c.Bounds)}
	if c.Question != nil {
		first.question, first.Traced = *c.Question, wantsTraces(first.Expect)
		first.question.Properties = first.Expect.PropertyList()
		return []*Check{&first}, nil
	}
	if c.Chain != nil {
		return p.planChains(s, c, first)
	}
	var described []sources.Configuration
	var configurations []settings.Resolved
	c.Input.AboutZones = c.Bounds.HasZoneFaults() || c.Expect.Availability != nil && c.Expect.Availability.ZonesDown != nil
	reading, err := p.read(c.Input)
	if err == nil {
		described, configurations, err = reading.Resolve(c.Input)
	}
	for _, resolved := range configurations {
		if c.Strict && err == nil {
			err = resolved.Strict(first.expectsWarning)
		}
	}
	switch {
	case err != nil && c.Expect.Refusal != "":
		first.Refused = err.Error()
		return []*Check{&first}, nil
	case err != nil:
		return nil, inCase(s, c, err)
	}
	first.question = check.Question{Bounds: c.Bounds, Properties: first.Expect.PropertyList()}
	if len(first.question.Properties) == 0 && c.Expect.Policy == "" {
		// Availability and warnings do not depend on the bounds, so the smallest search will do. Events may need them.
		first.question.Properties = []invariants.Property{invariants.NoLostAck}
		if !(check.Limits{}).With(c.Input.Overrides).Events {
			first.question.Bounds = check.Bounds{Records: 1}
		}
	}
	first.Traced = wantsTraces(first.Expect) && c.Expect.Policy == ""
	checks := make([]*Check, len(configurations))
	for i, resolved := range configurations {
		checks[i] = new(first)
		checks[i].question.Resolved, checks[i].configuration = resolved, described[i]
		if len(configurations) > 1 {
			checks[i].Configuration = resolved.Name
		}
	}
	return checks, nil
}

func inCase(s *spec.Spec, c spec.Case, err error) error {
	if strings.HasPrefix(err.Error(), s.Path+":") {
		return err
	}
	return fmt.Errorf("%s:%d: %w", s.Path, c.Line, err)
}

// wantsTraces is true if the length of a trace is checked. It is also true where nothing should
// be violated: traces then cost nothing, unless there is a surprise to explain.
func wantsTraces(e spec.Expectation) bool {
	allHold := true
	for _, outcome := range e.Properties {
		if outcome.MaxSteps > 0 {
			return true
		}
		allHold = allHold && outcome.Verdict != check.Violated
	}
	return allHold
}

// Name tells the checks of one spec apart. It is empty if there is only one.
func (c *Check) Name() string {
	return strings.Join(slices.DeleteFunc([]string{c.Case, c.Configuration}, func(s string) bool { return s == "" }), ", ")
}

// Place is where the case is, with its name.
func (c *Check) Place() string {
	return strings.TrimSuffix(fmt.Sprintf("%s:%d: %s", c.Spec, c.Line, c.Name()), ": ")
}

// Searched lists the checks that take a search.
func Searched(checks []*Check) []*Check {
	return slices.DeleteFunc(slices.Clone(checks), func(c *Check) bool { return c.Refused != "" || c.Uncovered || c.Stale })
}

// withQuestion are those of them that have just one.
func withQuestion(checks []*Check) []*Check {
	return slices.DeleteFunc(Searched(checks), func(c *Check) bool { return c.Pipeline != nil })
}

// Results lists the results of the checks that have one of their own.
func Results(checks []*Check) []check.Result {
	var results []check.Result
	for _, c := range withQuestion(checks) {
		results = append(results, c.Result)
	}
	return results
}

// mentions reports whether a message has the expected words outside the spec's own path.
func (c *Check) mentions(message, words string) bool {
	return strings.Contains(strings.ReplaceAll(message, c.Spec+":", ""), words)
}

// OtherWarnings are the warnings that the case does not expect.
func (c *Check) OtherWarnings() []string {
	return slices.DeleteFunc(slices.Concat(c.Result.Warnings, c.pinWarnings()), c.expectsWarning)
}

func (c *Check) expectsWarning(warning string) bool {
	return slices.ContainsFunc(c.Expect.Warnings, func(words string) bool { return c.mentions(warning, words) })
}
