package verify

import (
	"context"
	"fmt"
	"slices"

	"kafkamc/check"
	"kafkamc/fault"
	"kafkamc/internal/advise"
	"kafkamc/internal/settings"
	"kafkamc/internal/text/markup"
	"kafkamc/invariants"
	"kafkamc/model"
)

// Lead is where to look first for a check that did not pass.
type Lead struct {
	Path string `json:"path"`
	Line int    `json:"line"`
	Text string `json:"text"`
}

func (l Lead) String() string { return fmt.Sprintf("%s:%d: %s", l.Path, l.Line, l.Text) }

// lead is the place in the spec, unless a file is to blame.
func (c *Check) lead() Lead {
	if c.Lead != nil {
		return *c.Lead
	}
	if c.Status() == Unknown {
		return Lead{c.Spec, c.Line, "unknown"}
	}
	return Lead{c.Spec, c.Line, "not as expected"}
}

// Blame finds, for each check that a file has made fail, the setting whose change would mend it. The
// first of them also gets its trace.
func Blame(ctx context.Context, checks []*Check, options check.Options) error {
	b := blamer{adviser: advise.Adviser{Checker: &check.Checker{Options: options}}, known: map[string][]advise.Option{}}
	for _, c := range Searched(checks) {
		if c.chain != nil {
			if err := c.blameChain(ctx, b.adviser.Checker); err != nil {
				return err
			}
		}
		if len(c.configuration.Sections) == 0 && c.configuration.InDoubt == nil {
			continue
		}
		switch c.Status() {
		case Failed:
			if err := b.blame(ctx, c); err != nil {
				return err
			}
		case Unknown:
			if place, ok := c.configuration.FirstUnread(c.Result.Resolved); ok {
				c.Lead = &Lead{place.File.Path, place.Line, c.Result.Unread[0].Cause}
			}
		case Passed, Shared:
		}
	}
	return nil
}

type blamer struct {
	adviser advise.Adviser
	known   map[string][]advise.Option
	traced  bool
}

// regression is the first property that breaks with faults that it should survive.
func (c *Check) regression() (invariants.Property, fault.Set, bool) {
	for _, p := range c.Expect.PropertyList() {
		want := c.Expect.Properties[p]
		if set, ok := surprise(c.Result.Properties[p].BreaksWith, want.BreaksWith); ok && (want.Verdict != check.Violated || want.BreaksWith != nil) {
			return p, set, true
		}
	}
	return 0, fault.Set{}, false
}

func (b *blamer) blame(ctx context.Context, c *Check) error {
	property, set, broken := c.regression()
	if !broken {
		c.blameAvailability()
		return nil
	}
	narrow := c.Result.Bounds.Narrow(set)
	if outcome := c.Result.Properties[property]; !b.traced && (outcome.Trace == nil || outcome.Trace.Faults != set) {
		results, err := b.adviser.Checker.Answer(ctx, check.Question{Resolved: c.Result.Resolved, Bounds: narrow, Properties: []invariants.Property{property}})
		if err != nil {
			return err
		}
		c.trace = results[0].Properties[property].Trace
	}
	b.traced = true
	// What restores all that should hold is the better answer. Otherwise it is enough to stop this one run.
	held := slices.DeleteFunc(c.Expect.PropertyList(), func(p invariants.Property) bool { return c.Expect.Properties[p].Verdict != check.Holds })
	var options []advise.Option
	var err error
	if slices.Contains(held, property) {
		options, err = b.options(ctx, c, c.Result.Bounds, held)
	}
	if len(options) == 0 && err == nil {
		options, err = b.options(ctx, c, narrow, []invariants.Property{property})
	}
	c.blameChange(fmt.Sprintf("%s is now broken by %s", property, set), options)
	return err
}

func (b *blamer) options(ctx context.Context, c *Check, bounds check.Bounds, properties []invariants.Property) ([]advise.Option, error) {
	key := fmt.Sprintf("%v %v %v", c.Result.Settings, bounds, properties)
	if options, ok := b.known[key]; ok {
		return options, nil
	}
	b.adviser.Bounds, b.adviser.Properties, b.adviser.MaxRF = bounds, properties, advise.DefaultMaxRF
	advice, err := b.adviser.Advise(ctx, c.configuration.Believed(), c.believed())
	b.known[key] = advice.Options
	return advice.Options, err
}

// believed is the configuration without its doubts, since those leave nothing to advise.
func (c *Check) believed() settings.Resolved {
	resolved := c.Result.Resolved
	resolved.Unread, resolved.Open = nil, nil
	return resolved
}

// blameChange prefers a setting that some line spells out to one that would have to be added.
func (c *Check) blameChange(harm string, options []advise.Option) {
	for _, wantWritten := range []bool{true, false} {
		for _, option := range options {
			for _, change := range option.Changes {
				if place, written := c.configuration.PlaceOf(change.Key); place.File != nil && written == wantWritten {
					c.Lead = &Lead{place.File.Path, place.Line, harm + "; to mend that, change " + markup.Join(option.Changes, " and ")}
					return
				}
			}
		}
	}
}

// blameAvailability names min.isr if that has left no replica to spare, and the replication factor if there are few.
func (c *Check) blameAvailability() {
	want, got, s := c.Expect.Availability, c.Result.Availability, c.Result.Settings
	if got.Writable && (want == nil || got.BrokersDown >= want.BrokersDown) {
		return
	}
	key := settings.RF
	if s.RF >= advise.DefaultMaxRF && s.MinISR > 1 && s.Acks == model.AcksAll {
		key = settings.MinISR
	}
	if place, _ := c.configuration.PlaceOf(key); place.File != nil {
		c.Lead = &Lead{place.File.Path, place.Line, fmt.Sprintf("with rf=%d and min-isr=%d, writes stop sooner than expected", s.RF, s.MinISR)}
	}
}
