package check

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"kafkamc/explore"
	"kafkamc/fault"
	"kafkamc/internal/driver"
	"kafkamc/internal/settings"
	"kafkamc/invariants"
	"kafkamc/model"
)

// Resolved is a configuration with every value in place: its Name, its Settings, their Origins, and
// Warnings about them. Its fields are those of the same names in mc's JSON.
type Resolved = settings.Resolved

// Question is what to search.
type Question struct {
	Resolved
	// Setup is another protocol to search, in place of the producer's path with Settings.
	Setup  Setup
	Bounds Bounds
	// Properties is empty for the default ones.
	Properties []invariants.Property
	// NoTraces does without the second search, the one for a shortest trace. The result has traces
	// all the same if an equal question has asked for them.
	NoTraces bool
	// QuickTraces soon gives up on a shortest trace, and takes any that has no needless step.
	QuickTraces bool
	// FirstViolation ends the search at the first broken property, for callers that only ask whether
	// everything holds. The other properties are then unknown.
	FirstViolation bool
	// OlderReleases asks for Outcome.OnOlderReleases.
	OlderReleases bool
}

// produce is what the producer's path picks from the catalogues.
func produce() *Protocol {
	return &Protocol{Name: "the producer's path", Faults: 1<<model.FaultKinds - 1, Properties: invariants.All()}
}

// A key is what decides a result. Questions that share one are searched once.
type key struct {
	// A key has either a setup or a config.
	setup          Setup
	config         model.Config
	bounds         Bounds
	properties     explore.Set
	firstViolation bool
	quickTraces    bool
	// alsoFresh: the producer of config is established, and a fresh one is searched too.
	alsoFresh bool
	// alternative: this is a question with other values for its open facts. Only its verdict and fault sets are wanted.
	alternative bool
}

// Validate refuses a question that cannot be searched.
func (q Question) Validate() error {
	_, err := q.key()
	return err
}

func (q Question) key() (key, error) {
	if err := q.Bounds.Validate(); err != nil {
		return key{}, err
	}
	if q.Setup != nil {
		return q.setupKey()
	}
	k := key{config: q.Bounds.model(q.Settings), bounds: q.Bounds, firstViolation: q.FirstViolation, quickTraces: q.QuickTraces}
	// Without idempotence a broker keeps no producer state, so a fresh producer behaves like an established one.
	k.alsoFresh = q.Settings.FreshProducer == settings.FreshOrEstablished && q.Settings.Idempotence
	if len(q.Properties) == 0 {
		q.Properties = q.Bounds.DefaultProperties()
	}
	if err := produce().has(q); err != nil {
		return key{}, err
	}
	for _, p := range q.Properties {
		if err := q.Bounds.CanCheck(p); err != nil {
			return key{}, err
		}
	}
	k.properties = setOf(q.Properties)
	if q.Bounds.HasZoneFaults() && q.Settings.Zones == "" && !q.Unchecked {
		return key{}, fmt.Errorf("zone faults need the zone of each replica, and nothing gives that for %s; set zones", q.Name)
	}
	return k, k.config.Validate()
}

func (k key) question() driver.Question {
	return driver.Question{
		Bounds: k.bounds.faults(), Properties: k.properties, FirstViolation: k.firstViolation, HasUnmodelled: k.config.Producer.Unmodelled != 0,
		Most: fault.Set{fault.Expire: k.config.MostExpiries(k.bounds.Kinds())},
	}
}

// CanCheck refuses a property that needs every fault counted, if some are not.
func (b Bounds) CanCheck(p invariants.Property) error {
	unbounded := func(p invariants.Property) bool { return p.Reach() != invariants.Bounded }
	if b.Any == 0 || unbounded(p) {
		return nil
	}
	return fmt.Errorf("%s cannot be checked for any number of faults: count them, or name only %s",
		p, english.OxfordWordSeries(namesOf(invariants.All(), unbounded), "or"))
}

// CanAsk refuses, besides, a property that no run within the bounds could break: to say that it holds would mean nothing.
func (b Bounds) CanAsk(p invariants.Property) error {
	if b.Records < p.LeastRecords() {
		return fmt.Errorf("%s cannot fail with %s; raise records to %d, or leave the property out", p, english.Plural(b.Records, "record", ""), p.LeastRecords())
	}
	return b.CanCheck(p)
}

// DefaultProperties are those checked when none is named: the ones that the records can break, and with
// uncounted faults the ones that can always be decided.
func (b Bounds) DefaultProperties() []invariants.Property {
	return slices.DeleteFunc(invariants.Defaults(), b.leavesOut)
}

func (b Bounds) leavesOut(p invariants.Property) bool {
	return b.Any != 0 && p.Reach() != invariants.Always || b.CanAsk(p) != nil
}

// LeftOut is the warning for a question that names no property, if DefaultProperties leaves some out.
func (b Bounds) LeftOut() []string {
	names := namesOf(invariants.Defaults(), b.leavesOut)
	switch {
	case names == nil:
		return nil
	case b.Any == 0:
		return []string{english.OxfordWordSeries(names, "and") + " is left out: it cannot fail with one record"}
	}
	return []string{english.OxfordWordSeries(names, "and") + " are left out: with any number of faults they can be " +
		"decided only for some settings; name them as properties to try"}
}

func namesOf(properties []invariants.Property, wanted func(invariants.Property) bool) (names []string) {
	for _, p := range properties {
		if wanted(p) {
			names = append(names, p.String())
		}
	}
	return names
}
