package check

import (
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"kafkamc/explore"
	"kafkamc/fault"
	"kafkamc/internal/driver"
	"kafkamc/invariants"
	"kafkamc/model"
	"kafkamc/traces"
	"kafkamc/traces/view"
)

// A Protocol is a system to check other than the producer's path. A Question without a Setup checks that path.
type Protocol struct {
	Name string
	// Faults and Properties are its picks from the catalogues. All are tried unless the user names some.
	Faults     fault.Kinds
	Properties []invariants.Property
	// Settings are the keys that Bind takes. It gives the missing ones their defaults.
	Settings []string
	Bind     func(settings map[string]string) (Setup, error)
}

// A Setup is a protocol with its settings. Its type must be comparable: equal ones are searched once.
type Setup interface {
	Protocol() *Protocol
	// String has every setting, as "key=value key=value".
	String() string
	// Instance is for one question. It takes its scopes from the search, and counts its work there.
	Instance(*driver.Search) Instance
}

// An Instance searches the model of a Setup.
type Instance interface {
	// Passes decide one fault set. The cheapest comes first and the exact search last.
	Passes(fault.Set) []driver.Pass
	// Counterexample is a shortest run for a known violation. The caller sets its Headline.
	Counterexample(context.Context, fault.Set, invariants.Property) (*view.Trace, error)
}

// Question applies the protocol's defaults.
func (p *Protocol) Question(settings map[string]string, limits Limits) (Question, error) {
	setup, err := p.Bind(settings)
	if err != nil {
		return Question{}, err
	}
	if limits.Faults == nil {
		for _, kind := range p.Faults.List() {
			limits.Faults = append(limits.Faults, kind.String())
		}
	}
	q := Question{Resolved: Resolved{Name: p.Name + ": " + setup.String()}, Setup: setup, Properties: p.Properties}
	if q.Bounds, err = limits.Bounds(); err == nil {
		_, err = q.key()
	}
	return q, err
}

// setupKey is the key of a question with a Setup.
func (q Question) setupKey() (key, error) {
	protocol := q.Setup.Protocol()
	if len(q.Properties) == 0 {
		q.Properties = protocol.Properties
	}
	if q.Bounds.Any != 0 || q.Bounds.Timing != model.AnyTiming {
		return key{}, fmt.Errorf("%s needs a cap for each kind of fault, and has no timing to choose", protocol.Name)
	}
	return key{setup: q.Setup, bounds: q.Bounds, properties: setOf(q.Properties), firstViolation: q.FirstViolation}, protocol.has(q)
}

// has refuses the kinds of fault and the properties of other protocols.
func (p *Protocol) has(q Question) error {
	if foreign := q.Bounds.Kinds() &^ p.Faults; foreign != 0 {
		return fmt.Errorf("%s has no fault kind %s", p.Name, foreign.List()[0])
	}
	for _, property := range q.Properties {
		if !slices.Contains(p.Properties, property) {
			return fmt.Errorf("%s has no property %s", p.Name, property)
		}
	}
	return nil
}

// A setupSearch answers one question with a Setup. It implements driver.Instance.
type setupSearch struct {
	runner   *driver.Runner
	instance Instance
	traced   bool
	outcomes outcomes
}

func answerSetup(ctx context.Context, r *driver.Runner, k key, traced bool) (Result, error) {
	search := r.NewSearch(k.question())
	ss := setupSearch{r, k.setup.Instance(search), traced, outcomes{}}
	if err := search.End(search.Run(ctx, ss)); err != nil {
		return Result{}, err
	}
	result := Result{Setup: k.setup, Bounds: k.bounds, Availability: Availability{Writable: true}, Stats: search.Stats}
	ss.outcomes.addSets(&search.Findings)
	ss.outcomes.conclude(&search.Findings, &result)
	return result, nil
}

func (ss setupSearch) Decide(ctx context.Context, set fault.Set, open explore.Set) (explore.Set, error) {
	return driver.RunPasses(ctx, ss.instance.Passes(set), set, open)
}

func (ss setupSearch) Trace(ctx context.Context, set fault.Set, property explore.Set) error {
	p := members(property)[0]
	if ss.runner.Announce(p.String(), Violated, set); !ss.traced {
		return nil
	}
	trace, err := ss.instance.Counterexample(ctx, set, p)
	if err != nil {
		return err
	}
	trace.Headline = fmt.Sprintf("%s: broken %s, in %s", p, traces.By(set, false), english.Plural(len(trace.Steps), "step", ""))
	ss.outcomes[p] = Outcome{Drawn: trace}
	return nil
}
