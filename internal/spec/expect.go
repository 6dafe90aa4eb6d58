package spec

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"kafkamc/check"
	"kafkamc/fault"
	"kafkamc/internal/chain"
	"kafkamc/internal/settings"
	"kafkamc/internal/spec/policy"
	"kafkamc/internal/text/yamltree"
	"kafkamc/invariants"
)

// Expectation is what a case must give. What it does not mention is not compared.
type Expectation struct {
	// Policy stands for the properties and the availability that it allows, which only a search gives.
	Policy       policy.Policy                   `json:"policy,omitempty"`
	Properties   map[invariants.Property]Outcome `json:"properties,omitempty"`
	Availability *Availability                   `json:"availability,omitempty"`
	// Warnings are each a part of some warning.
	Warnings []string `json:"warnings,omitempty"`
	// Refusal is a part of the error with which the settings are refused.
	Refusal string `json:"refusal,omitempty"`
}

// Outcome is what is expected of a property. Without a verdict it is a blank for an update to fill.
type Outcome struct {
	Verdict check.Verdict `json:"verdict"`
	// BreaksWith is every minimal fault set, fewest and mildest first, or nil for any.
	BreaksWith []fault.Set `json:"breaks_with,omitempty"`
	// MaxSteps limits the length of the trace, unless it is 0.
	MaxSteps int `json:"max_steps,omitempty"`
	// DependsOn goes with the verdict unknown. It has the settings that leave it so.
	DependsOn []settings.Key `json:"depends_on,omitempty"`
	// OrBetter: it may also hold, take more faults than BreaksWith, or depend on less.
	OrBetter bool `json:"or_better,omitempty"`
}

// PropertyList lists the properties mentioned, in the order of reports.
func (e Expectation) PropertyList() []invariants.Property {
	return slices.Sorted(maps.Keys(e.Properties))
}

func (e Expectation) isEmpty() bool {
	return len(e.Properties) == 0 && e.Availability == nil && len(e.Warnings) == 0 && e.Refusal == "" && e.Policy == ""
}

// WithBlanks gives an empty expectation the blanks that an update fills by default.
func (e Expectation) WithBlanks(bounds check.Bounds) Expectation {
	if e.isEmpty() {
		e.Properties, e.Availability = map[invariants.Property]Outcome{}, &Availability{Blank: true}
		for _, property := range bounds.DefaultProperties() {
			e.Properties[property] = Outcome{}
		}
	}
	return e
}

// Allowing spells out the policy, with the fault sets that it allows.
func (e Expectation) Allowing(allowed map[invariants.Property][]fault.Set) Expectation {
	e.Properties = map[invariants.Property]Outcome{}
	for property, sets := range allowed {
		e.Properties[property] = (Outcome{Verdict: check.Holds})
		if len(sets) > 0 {
			e.Properties[property] = Outcome{Verdict: check.Violated, BreaksWith: sets, OrBetter: true}
		}
	}
	e.Availability = &Availability{Availability: check.Availability{Writable: true, BrokersDown: e.Policy.BrokersDown()}, AtLeast: true}
	return e
}

// Askable leaves out the properties that nothing within the bounds could break.
func (e Expectation) Askable(bounds check.Bounds) Expectation {
	e.Properties = maps.Clone(e.Properties)
	maps.DeleteFunc(e.Properties, func(p invariants.Property, _ Outcome) bool { return bounds.CanAsk(p) != nil })
	return e
}

// FirstBlank names the first thing of which nothing is expected, if there is one.
func (e Expectation) FirstBlank() string {
	for _, property := range e.PropertyList() {
		if e.Properties[property].Verdict == "" {
			return property.String()
		}
	}
	switch {
	case e.isEmpty():
		return "these settings"
	case e.Availability != nil && e.Availability.Blank:
		return "availability"
	}
	return ""
}

func expectKeys() []string {
	var keys []string
	for _, property := range invariants.All() {
		keys = append(keys, property.String())
	}
	return append(keys, "availability", "warning", "refusal", "policy")
}

func readExpectation(expect field, keys []string, bounds check.Bounds) (Expectation, error) {
	e := Expectation{Properties: map[invariants.Property]Outcome{}}
	err := eachKey(expect, keys, func(f field) (err error) {
		switch f.Name {
		case "availability":
			e.Availability, err = readAvailability(f)
		case "warning":
			e.Warnings, err = singles(f)
		case "policy":
			var name string
			name, err = choice(f, policy.Names()...)
			e.Policy = policy.Policy(name)
		case "refusal":
			e.Refusal, err = single(f)
		default:
			var property invariants.Property
			if err = property.UnmarshalText([]byte(f.Name)); err == nil {
				err = at(f, bounds.CanCheck(property))
			}
			if err == nil {
				e.Properties[property], err = readOutcome(f, bounds)
			}
		}
		return err
	})
	if err == nil && e.Refusal != "" && len(expect.Value.Fields) > 1 {
		err = mistakef(expect, "refused settings are not searched, so nothing can be expected besides the refusal")
	}
	if err == nil && e.Policy != "" && (len(e.Properties) > 0 || e.Availability != nil) {
		err = mistakef(expect, "a policy says what is expected of the properties and of availability; give anything more a case of its own")
	}
	return e, err
}

func readOutcome(property field, bounds check.Bounds) (o Outcome, err error) {
	if isBlank(property) {
		return o, nil
	}
	if property.Value.Is(yamltree.Scalar) {
		o.Verdict, err = readVerdict(property)
		return o, cmp.Or(err, o.validate(property))
	}
	err = eachKey(property, []string{"verdict", "breaks-with", "max-steps", "depends-on", "or-better"}, func(f field) (err error) {
		switch f.Name {
		case "verdict":
			o.Verdict, err = readVerdict(f)
		case "breaks-with":
			o.BreaksWith, err = readFaultSets(f, bounds)
		case "depends-on":
			o.DependsOn, err = readKeys(f)
		case "or-better":
			o.OrBetter, err = yesOrNo(f)
		case "max-steps":
			o.MaxSteps, err = whole(f, 1, math.MaxInt16)
		}
		return err
	})
	return o, cmp.Or(err, o.validate(property))
}

func (o Outcome) validate(property field) error {
	switch {
	case o.Verdict == "":
		return mistakef(property, "%s needs a verdict: holds or violated", property.Name)
	case o.Verdict == check.Unknown && o.DependsOn == nil:
		return mistakef(property, "a spec cannot expect unknown, which may only say that a search was cut short, unless depends-on says why")
	case o.Verdict != check.Unknown && o.DependsOn != nil:
		return mistakef(property, "depends-on goes with the verdict unknown")
	case o.OrBetter && (o.BreaksWith == nil && o.DependsOn == nil || o.MaxSteps > 0):
		return mistakef(property, "or-better needs breaks-with or depends-on, and cannot go with max-steps")
	case o.Verdict == check.Holds && (o.BreaksWith != nil || o.MaxSteps > 0):
		return mistakef(property, "%s holds, so it can have neither breaks-with nor max-steps", property.Name)
	case o.Verdict == check.Unknown && (o.BreaksWith != nil || o.MaxSteps > 0):
		return mistakef(property, "%s is unknown, so it can have neither breaks-with nor max-steps", property.Name)
	}
	return nil
}

func readVerdict(f field) (check.Verdict, error) {
	f.Name = "verdict"
	if strings.EqualFold(f.Value.Text, string(check.Unknown)) {
		return check.Unknown, nil
	}
	verdict, err := choice(f, string(check.Holds), string(check.Violated))
	return check.Verdict(verdict), err
}

func readKeys(list field) (keys []settings.Key, _ error) {
	for _, f := range items(list) {
		f.Name = "setting"
		name, err := choice(f, slices.Concat(settings.KeyNames(), chain.OpenKeys()[2:])...) // The first two are those of a producer too.
		if err != nil {
			return nil, err
		}
		keys = append(keys, settings.Key(name))
	}
	slices.Sort(keys)
	return slices.Compact(keys), nil
}

func readFaultSets(list field, bounds check.Bounds) ([]fault.Set, error) {
	var sets []fault.Set
	for _, f := range items(list) {
		set, err := readFaultSet(f)
		if err != nil {
			return nil, err
		}
		if !bounds.Allow(set) {
			return nil, mistakef(f, "%s is outside the bounds, so the search cannot find it", set)
		}
		for _, other := range sets {
			if set.Includes(other) || other.Includes(set) {
				return nil, mistakef(f, "%s and %s cannot both be minimal", other, set)
			}
		}
		sets = append(sets, set)
	}
	if sets == nil {
		return nil, mistakef(list, "breaks-with is empty; a property that no faults break holds")
	}
	slices.SortFunc(sets, fault.Set.Compare)
	return sets, nil
}

var faultTerm = regexp.MustCompile(`^(?:(\d{1,9})\s+)?([a-z-]+)$`)

// readFaultSet reads what fault.Set.String writes. A count of 1 can be left out.
func readFaultSet(f field) (set fault.Set, err error) {
	sum := strings.ToLower(strings.TrimSpace(f.Value.Text))
	if sum == set.String() {
		return set, nil
	}
	for term := range strings.SplitSeq(sum, "+") {
		parts := faultTerm.FindStringSubmatch(strings.TrimSpace(term))
		if parts == nil {
			return set, mistakef(f, `breaks-with is a list of fault sets, each written like "2 crashes + 1 power-loss"`)
		}
		kind, err := faultKind(parts[2])
		if err != nil {
			return set, at(f, err)
		}
		count := 1
		if n, err := strconv.Atoi(parts[1]); err == nil {
			count = n
		}
		count += int(set[kind])
		if count > fault.Max {
			return set, mistakef(f, "a run has at most %d faults", fault.Max)
		}
		set[kind] = uint8(count)
	}
	return set, nil
}

func faultKind(word string) (kind fault.Kind, err error) {
	for _, singular := range []string{strings.TrimSuffix(word, "es"), strings.TrimSuffix(word, "s"), word} {
		if err = kind.UnmarshalText([]byte(singular)); err == nil {
			break
		}
	}
	return kind, err
}
