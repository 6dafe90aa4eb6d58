package check

import (
	"fmt"
	"slices"

	"kafkamc/explore"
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
	Bounds Bounds
	// Properties is empty for the default ones.
	Properties []invariants.Property
	// NoTraces does without the second search, the one for a shortest trace. The result has traces
	// all the same if an equal question has asked for them.
	NoTraces bool
	// FirstViolation ends the search at the first broken property, for callers that only ask whether
	// everything holds. The other properties are then unknown.
	FirstViolation bool
}

// A key is what decides a result. Questions that share one are searched once.
type key struct {
	config         model.Config
	bounds         Bounds
	properties     explore.Set
	firstViolation bool
}

func (q Question) key() (key, error) {
	if err := q.Bounds.Validate(); err != nil {
		return key{}, err
	}
	k := key{config: q.Settings.Model(q.Bounds.Records), bounds: q.Bounds, firstViolation: q.FirstViolation}
	if len(q.Properties) == 0 {
		q.Properties = invariants.Defaults()
	}
	for _, p := range q.Properties {
		if !slices.Contains(invariants.All(), p) {
			return key{}, fmt.Errorf("there is no property %d", uint8(p))
		}
		k.properties |= bit(p)
	}
	if p := &k.config.Producer; p.CanStop() && reads(q.Properties)&model.ProducerStop != 0 {
		// librdkafka may stop on this error too, where the model goes on.
		p.Untried |= model.UnknownProducer
	}
	return k, k.config.Validate()
}
