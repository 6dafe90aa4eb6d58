package check

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kafkamc/fault"
	"kafkamc/internal/settings"
	"kafkamc/model"
)

// Bounds limit a search.
type Bounds struct {
	Records   int `json:"records"`
	MaxFaults int `json:"max_faults"`
	// Faults caps each kind. A kind at 0 is left out.
	Faults fault.Set `json:"faults"`
	// Any is the kinds of which there may be any number. They are at 0 in Faults, and MaxFaults does not count them.
	Any fault.Kinds `json:"any,omitzero"`
	// Costs has, for each log of a pipeline that can lose its tail, the fewest faults of the brokers that cause that.
	Costs fault.Set `json:"costs,omitzero"`
	// Timing may leave out the runs in which the producer or a broker stalls.
	Timing model.Timing `json:"timing,omitzero"`
	// DefaultKinds: nobody has named the kinds, so For drops expire unless the producer can give up a batch.
	DefaultKinds bool `json:"-"`
}

const (
	defaultRecords   = 2
	defaultMaxFaults = 2
)

// Limits are bounds as the flags --records, --max-faults and --faults give them. Each is nil for its default.
type Limits struct {
	Records, MaxFaults *int
	// Faults are each KIND, KIND:MAX or KIND:any.
	Faults []string
	// AnyFaults is --max-faults any: each kind without a cap is uncounted. MaxFaults must be nil.
	AnyFaults bool
	Timing    model.Timing
	// Zones and Events say that the user has set those. The default then has the zone faults too, or with
	// events no fault.
	Zones, Events bool
	// Writes is how many records the events take.
	Writes int
}

// With notes which of the settings that change the default are among the overrides.
func (l Limits) With(overrides []settings.Override) Limits {
	for _, o := range overrides {
		switch given := strings.TrimSpace(o.Value) != ""; settings.Key(o.Key) {
		case settings.Zones:
			l.Zones = l.Zones || given
		case settings.Events:
			l.Events, l.Writes = l.Events || given, settings.EventList(o.Value).Writes()
		default:
		}
	}
	return l
}

// OrKinds names the kinds, unless some are named already.
func (l Limits) OrKinds(kinds fault.Kinds) Limits {
	if l.Faults == nil {
		for _, kind := range kinds.List() {
			l.Faults = append(l.Faults, kind.String())
		}
	}
	return l
}

// defaultKinds are those to try when none is named.
func (l Limits) defaultKinds() (kinds []string) {
	for kind := range model.FaultKinds {
		if model.ByDefault(kind) || l.Zones && model.OfZones(kind) {
			kinds = append(kinds, kind.String())
		}
	}
	return kinds
}

// Bounds applies the defaults, and refuses what is past the model's limits.
func (l Limits) Bounds() (Bounds, error) {
	// The default is one record more than the events write, so that one is left to test after them.
	b := Bounds{Records: min(max(defaultRecords, l.Writes+1), model.MaxRecords), Timing: l.Timing, DefaultKinds: l.Faults == nil}
	if l.Records != nil {
		b.Records = *l.Records
	}
	if b.DefaultKinds {
		l.Faults = l.defaultKinds()
	}
	caps, uncapped, err := l.parseCaps()
	if err != nil {
		return b, err
	}
	for kind, limit := range caps {
		if limit == fault.AnyNumber {
			b.Any, caps[kind] = b.Any.With(fault.Kind(kind)), 0
		}
	}
	switch {
	case l.MaxFaults != nil:
		b.MaxFaults = *l.MaxFaults
	case uncapped == 0:
		b.MaxFaults = caps.Total()
	case !b.DefaultKinds || !l.Events:
		b.MaxFaults = max(defaultMaxFaults, caps.Total()+1)
	}
	if l.MaxFaults == nil && b.MaxFaults > fault.Max {
		return b, fmt.Errorf("these faults make %d in a run, and the limit is %d; lower the caps, or set max-faults", b.MaxFaults, fault.Max)
	}
	for _, kind := range uncapped.List() {
		caps[kind] = fault.Max
	}
	if err := b.Validate(); err != nil {
		return b, err
	}
	for kind, limit := range caps {
		b.Faults[kind] = min(limit, uint8(b.MaxFaults))
	}
	return b, nil
}

// For leaves expire out of the default kinds, unless the producer gives up a batch in a long outage.
func (b Bounds) For(expires bool) Bounds {
	if b.DefaultKinds && !expires {
		b.Faults[fault.Expire], b.Any = 0, b.Any&^fault.Kinds(0).With(fault.Expire)
	}
	b.DefaultKinds = false
	return b
}

func (l Limits) parseCaps() (caps fault.Set, uncapped fault.Kinds, err error) {
	if len(l.Faults) == 0 {
		return caps, 0, errors.New("the list of faults is empty; for no faults, set max-faults to 0")
	}
	if l.AnyFaults && l.MaxFaults != nil {
		return caps, 0, errors.New("max-faults cannot be both a number and any")
	}
	var seen [fault.Count]bool
	for _, item := range l.Faults {
		name, count, capped := strings.Cut(item, ":")
		var kind fault.Kind
		if strings.EqualFold(strings.TrimSpace(name), "pause") {
			return caps, 0, errors.New("pause is no fault kind of its own: a short one is a delay, which is always tried, " +
				"and a long one is partition + drop")
		}
		if err := kind.UnmarshalText([]byte(name)); err != nil {
			return caps, 0, err
		}
		if seen[kind] {
			return caps, 0, fmt.Errorf("fault kind %s is named twice", kind)
		}
		var limit int
		switch {
		case IsAny(count) || l.AnyFaults && !capped:
			limit = fault.AnyNumber
		case !capped:
			uncapped = uncapped.With(kind)
		default:
			limit, err = strconv.Atoi(strings.TrimSpace(count))
			if err != nil || limit < 0 || limit > fault.Max {
				return caps, 0, fmt.Errorf("the cap of %s must be 0 to %d or any, not %q", kind, fault.Max, count)
			}
		}
		seen[kind], caps[kind] = true, uint8(limit)
	}
	return caps, uncapped, nil
}

// Validate refuses bounds past the model's limits.
func (b Bounds) Validate() error {
	if b.Records < 1 || b.Records > model.MaxRecords {
		return fmt.Errorf("records must be 1 to %d, not %d", model.MaxRecords, b.Records)
	}
	if b.MaxFaults < 0 || b.MaxFaults > fault.Max {
		return fmt.Errorf("max-faults must be 0 to %d, not %d", fault.Max, b.MaxFaults)
	}
	if b.Timing > model.Prompt {
		return fmt.Errorf("there is no timing %d", uint8(b.Timing))
	}
	if b.Any&^fault.All != 0 {
		return fmt.Errorf("the uncounted kinds %#x include an unknown one", uint64(b.Any))
	}
	for _, kind := range b.Any.List() {
		if b.Faults[kind] > 0 {
			return fmt.Errorf("%s cannot have both a cap and any number", kind)
		}
	}
	return b.Faults.Validate()
}

func (b Bounds) model(s settings.Settings) model.Config {
	config := s.Model(b.Records)
	config.Timing = b.Timing
	return config
}

func (b Bounds) has(kind fault.Kind) bool { return b.Faults[kind] > 0 || b.Any.Has(kind) }

// HasZoneFaults reports whether the bounds allow a fault of a whole zone.
func (b Bounds) HasZoneFaults() bool {
	return slices.ContainsFunc(b.faults().Kinds().List(), model.OfZones)
}

// IsAny reports whether a count is the word for any number.
func IsAny(count string) bool { return strings.EqualFold(strings.TrimSpace(count), "any") }

// FaultWords spells the kinds as Limits.Faults takes them, with between after each name.
func (b Bounds) FaultWords(between string) (words []string) {
	for kind := range fault.Count {
		if b.Any.Has(kind) {
			words = append(words, kind.String()+between+"any")
		} else if b.Faults[kind] > 0 {
			words = append(words, fmt.Sprint(kind, between, b.Faults[kind]))
		}
	}
	return words
}

// Narrow is the smallest bounds that allow set, or b itself if set has more faults than can be counted.
func (b Bounds) Narrow(set fault.Set) Bounds {
	if set.Total() > fault.Max {
		return b
	}
	return Bounds{Records: b.Records, MaxFaults: set.Total(), Faults: set, Timing: b.Timing, DefaultKinds: b.DefaultKinds}
}

// Allow reports whether a set of faults is within the bounds.
func (b Bounds) Allow(set fault.Set) bool { return b.faults().Allow(set) }

// FaultSets lists every set within the bounds, the empty one included, fewest and mildest first. It
// leaves out the kinds in Any.
func (b Bounds) FaultSets() []fault.Set { return b.faults().Sets() }

func (b Bounds) faults() fault.Bounds {
	return fault.Bounds{Caps: b.Faults, Total: b.MaxFaults, Any: b.Any, Costs: b.Costs}
}

// Kinds are the kinds of fault that the bounds allow.
func (b Bounds) Kinds() fault.Kinds { return b.faults().Kinds() }
