package spec

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"kafkamc/check"
	"kafkamc/internal/chain"
	"kafkamc/internal/settings"
	"kafkamc/internal/sources"
	"kafkamc/internal/sources/source"
	"kafkamc/internal/spec/policy"
	"kafkamc/invariants"
)

// Draft is a spec that holds each topic to the policy that it meets today, and each consumer to what it guarantees.
type Draft struct {
	// Resolved and met are those of the configurations.
	Resolved       []settings.Resolved
	configurations []sources.Configuration
	met            []policy.Policy

	input  sources.Input
	limits check.Bounds
	// ignored is the input that could not be read, and undescribed the producers among it.
	ignored     []settings.Unread
	undescribed []*source.Section
	pins        Pins
	// doubts are about what is best-effort only because something is not known.
	doubts []string

	// chains has each consumer alone on each cluster, and gates what is expected of it.
	chains []chain.Chain
	gates  []gate
}

// NewDraft ignores whatever is in doubt, since the spec would not pass otherwise.
func NewDraft(input sources.Input, bounds check.Bounds) (*Draft, error) {
	if (check.Limits{}).With(input.Overrides).Events {
		return nil, errPolicyWithEvents
	}
	d := &Draft{input: input, limits: bounds, pins: Pins{}}
	for reading, err := d.input.Read(); ; reading, err = reading.Again(d.input, reading.Files) {
		before := len(d.ignored)
		if err == nil {
			err = d.read(reading)
		}
		switch anyRead := d.configurations != nil || d.chains != nil; {
		case d.ignored != nil && (err != nil || !anyRead):
			return nil, fmt.Errorf("nothing was read that a gate could check; %s", d.ignored[0])
		case err != nil:
			return nil, err
		case len(d.ignored) == before:
			return d, nil
		}
	}
}

// read leaves out the default configuration, if that is all that remains of what is ignored.
func (d *Draft) read(reading *sources.Reading) (err error) {
	if d.configurations, d.Resolved = nil, nil; !reading.OnlyConsumers {
		if d.configurations, d.Resolved, err = reading.Resolve(d.input); err != nil {
			return err
		}
	}
	d.ignoreDoubts(reading)
	if d.ignored != nil && !slices.ContainsFunc(d.configurations, func(c sources.Configuration) bool { return len(c.Sections) > 0 }) {
		d.configurations, d.Resolved = nil, nil
	}
	if err = d.planChains(reading); err == nil && reading.OnlyConsumers && d.chains == nil {
		_, err = reading.Configurations(d.input) // It says why nothing is left to check.
	}
	return err
}

// pin reads the folders anew, as "mc verify" will: which files are kept depends on what is ignored.
func (d *Draft) pin() error {
	if d.ignored == nil {
		return nil
	}
	reading, err := d.input.Read()
	if err == nil {
		d.pins.Add(d.input, reading)
	}
	return err
}

func (d *Draft) ignore(u settings.Unread) {
	if !slices.Contains(d.input.Ignore, u.Place) {
		d.input.Ignore, d.ignored = append(d.input.Ignore, u.Place), append(d.ignored, u)
	}
}

func (d *Draft) ignoreDoubts(reading *sources.Reading) {
	seen := map[source.Place]bool{}
	for i, c := range d.configurations {
		doubts := c.Doubts(d.Resolved[i])
		if doubts == nil && d.Resolved[i].Unchecked {
			d.ignore(d.Resolved[i].Unread[0])
		}
		for _, doubt := range doubts {
			if !seen[doubt.Place] && !d.input.Ignores(doubt.Place) {
				d.ignore(settings.Unread{Place: reading.IgnoreEntry(doubt), Cause: doubt.Cause})
			}
			seen[doubt.Place] = true
		}
		if s := c.InDoubt; s != nil && s.Role == source.Producer && !slices.ContainsFunc(d.undescribed, func(o *source.Section) bool { return o.Name == s.Name }) {
			d.undescribed = append(d.undescribed, s)
		}
	}
}

// ErrCutShort is for a search that a limit has ended.
var ErrCutShort = errors.New("cut short")

// Decide finds the strongest policy that each configuration is known to meet. That is at most durable, unless
// some of the properties are only those of idempotent.
func (d *Draft) Decide(ctx context.Context, options check.Options, properties []invariants.Property) error {
	policies := []policy.Policy{policy.Idempotent, policy.Durable, policy.BestEffort}
	if !slices.Contains(properties, invariants.NoDuplicate) && !slices.Contains(properties, invariants.InOrder) {
		policies = policies[1:]
	}
	judge, known := policy.Judge{Checker: &check.Checker{Options: options}}, map[string]bool{}
	d.met = make([]policy.Policy, len(d.Resolved))
	for i, r := range d.Resolved {
		for _, p := range policies {
			ruling, err := judge.Decide(ctx, p, r, d.limits)
			switch {
			case err != nil:
				return err
			case ruling.Limited:
				return ErrCutShort
			case ruling.Verdict == check.Unknown && !known[ruling.Doubt]:
				d.doubts, known[ruling.Doubt] = append(d.doubts, fmt.Sprintf("%s may be %s, but %s", cmp.Or(d.configurations[i].Label, "It"), p, ruling.Doubt)), true
			}
			if ruling.Verdict == check.Holds || p == policy.BestEffort && ruling.Verdict == check.Unknown {
				d.met[i] = p
				break
			}
		}
	}
	return cmp.Or(d.decideChains(ctx, options), d.pin())
}

// Notes are what the user should know of the spec without reading it.
func (d *Draft) Notes() (notes []string) {
	for _, u := range d.ignored {
		notes = append(notes, "the spec ignores "+u.String())
	}
	return append(notes, d.doubts...)
}
