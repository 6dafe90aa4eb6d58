// Package check answers one question: with these Kafka settings, which faults lose, duplicate or
// reorder records?
//
// [Run] takes settings by name, and returns a verdict for each property, every minimal set of faults
// that breaks it, and the shortest trace. A [Checker] answers many questions, and searches none twice.
package check

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"kafkamc/internal/settings"
	"kafkamc/invariants"
)

// Request is a question in the words of mc's command line. What it leaves out has the same default.
type Request struct {
	// Settings are named and written as their flags are, such as "min-isr": "2".
	Settings   map[string]string
	Limits     Limits
	Properties []invariants.Property
}

// Run answers a request. A search that ctx or the memory limit cuts short is no error: what it has
// not decided is Unknown.
func Run(ctx context.Context, request Request, options Options) (Result, error) {
	q, err := request.Question()
	if err != nil {
		return Result{}, err
	}
	return (&Checker{Options: options}).AnswerOne(ctx, q)
}

// Question applies the defaults, and the rules of the release and the client.
func (r Request) Question() (Question, error) {
	var overrides []settings.Override
	for _, key := range slices.Sorted(maps.Keys(r.Settings)) {
		overrides = append(overrides, settings.Override{Key: key, Value: r.Settings[key], Origin: fmt.Sprintf("Settings[%q]", key)})
	}
	resolved, err := settings.FromOverrides(overrides...)
	if err != nil {
		return Question{}, err
	}
	bounds, err := r.Limits.With(overrides).Bounds()
	for _, p := range r.Properties {
		if err == nil && slices.Contains(invariants.All(), p) {
			err = bounds.CanAsk(p)
		}
	}
	return Question{Resolved: resolved, Bounds: bounds, Properties: r.Properties, OlderReleases: true}, err
}
