package check

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"kafkamc/explore"
	"kafkamc/fault"
	"kafkamc/internal/driver"
	"kafkamc/internal/settings"
	"kafkamc/invariants"
	"kafkamc/model"
	"kafkamc/traces/view"
)

// A Protocol is a system to check other than the producer's path. A Question without a Setup checks that path.
type Protocol struct {
	Name string
	// Faults and Properties are its picks from the catalogues. Unless the user names some, all are tried but RareFaults.
	Faults, RareFaults fault.Kinds
	Properties         []invariants.Property
	// Settings are the keys that Bind takes. It gives the missing ones their defaults.
	Settings []string
	Bind     func(settings map[string]string) (Setup, error)
}

// A Setup is a protocol with its settings. Its type must be comparable: equal ones are searched once.
type Setup interface {
	Protocol() *Protocol
	// String is the heading of its results.
	String() string
	// Settings bind to the same Setup again.
	Settings() []Setting
	// Can returns those of the protocol's faults and properties that apply to these settings.
	Can() (fault.Kinds, []invariants.Property)
	// Assumptions are sentences on what a verdict takes for granted.
	Assumptions(Bounds) []string
	// Instance is for one question. It takes its scopes from the search, and counts its work there.
	Instance(*driver.Search, Bounds) Instance
	// Restore validates the JSON of a SetupTrace. It must break the property, unless that is nil.
	Restore(data []byte, bounds Bounds, property *invariants.Property) (SetupTrace, error)
}

// A Setting is one of a Setup. Its Value is Literal if it is a number or a truth value.
type Setting struct {
	Key, Value string
	Literal    bool
}

// A SetupTrace is a run of a Setup. It is saved as JSON.
type SetupTrace interface {
	View() *view.Trace
	FaultSet() fault.Set
	Len() int
}

// An Instance searches the model of a Setup.
type Instance interface {
	// Works reports that the system does its job when no fault happens.
	Works() bool
	// Passes decide one fault set. The cheapest comes first and the exact search last.
	Passes(fault.Set) []driver.Pass
	// Counterexample is a shortest run for a known violation.
	Counterexample(context.Context, fault.Set, invariants.Property) (SetupTrace, error)
	// Qualify adds what the passes have learnt about the outcome's fault sets.
	Qualify(invariants.Property, *Outcome)
}

// The origins of a Setup's settings.
const (
	Given   = "given"
	Default = "default"
)

// Question applies the protocol's defaults. It refuses faults that cannot happen, and properties that cannot fail.
func (p *Protocol) Question(request Request) (Question, error) {
	for _, key := range slices.Sorted(maps.Keys(request.Settings)) {
		if !slices.Contains(p.Settings, key) {
			return Question{}, fmt.Errorf("%s has no setting %q", p.Name, key)
		}
	}
	setup, err := p.Bind(request.Settings)
	if err != nil {
		return Question{}, err
	}
	kinds, properties := setup.Can()
	q := Question{Resolved: Resolved{Name: setup.String(), Origins: settings.Origins{}}, Setup: setup, Properties: request.Properties}
	for _, s := range setup.Settings() {
		_, given := request.Settings[s.Key]
		q.Origins[settings.Key(s.Key).JSON()] = map[bool]string{true: Given, false: Default}[given]
	}
	if q.Properties == nil {
		q.Properties = properties
	}
	if q.Bounds, err = request.Limits.OrKinds(kinds &^ p.RareFaults).Bounds(); err != nil {
		return q, err
	}
	if _, err = q.key(); err == nil && q.Bounds.Kinds()&^kinds != 0 {
		err = fmt.Errorf("%s cannot happen with %s", (q.Bounds.Kinds() &^ kinds).List()[0], q.Name)
	}
	return q, err
}

// setupKey is the key of a question with a Setup.
func (q Question) setupKey() (key, error) {
	protocol := q.Setup.Protocol()
	_, breakable := q.Setup.Can()
	if len(q.Properties) == 0 {
		q.Properties = breakable
	}
	if q.Bounds.Any != 0 || q.Bounds.Timing != model.AnyTiming {
		return key{}, fmt.Errorf("%s needs a cap for each kind of fault, and has no timing to choose", protocol.Name)
	}
	k, err := key{setup: q.Setup, bounds: q.Bounds, properties: setOf(q.Properties), firstViolation: q.FirstViolation}, protocol.has(q)
	if idle := members(k.properties &^ setOf(breakable)); err == nil && len(idle) > 0 {
		err = fmt.Errorf("%s cannot fail with %s", idle[0], q.Name)
	}
	return k, err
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
	ss := setupSearch{r, k.setup.Instance(search, k.bounds), traced, outcomes{}}
	if err := search.End(search.Run(ctx, ss)); err != nil {
		return Result{}, err
	}
	result := Result{Setup: k.setup, Bounds: k.bounds, Availability: Availability{Writable: ss.instance.Works()}}
	ss.outcomes.addSets(&search.Findings)
	for _, p := range members(k.properties) {
		if err := search.End(ss.qualify(ctx, p)); err != nil {
			return Result{}, err
		}
	}
	result.Stats = search.Stats
	ss.outcomes.conclude(&search.Findings, &result)
	return result, nil
}

// qualify may put another fault set first, which then needs a trace of its own.
func (ss setupSearch) qualify(ctx context.Context, p invariants.Property) error {
	outcome := ss.outcomes[p]
	ss.instance.Qualify(p, &outcome)
	outcome.order()
	ss.outcomes[p] = outcome
	if outcome.SetupTrace == nil || outcome.SetupTrace.FaultSet() == outcome.BreaksWith[0] {
		return nil
	}
	trace, err := ss.instance.Counterexample(ctx, outcome.BreaksWith[0], p)
	if err == nil {
		outcome.SetupTrace = trace
		ss.outcomes[p] = outcome
	}
	return err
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
	if err == nil {
		ss.outcomes[p] = Outcome{SetupTrace: trace}
	}
	return err
}
