package check

import (
	"slices"

	"kafkamc/explore"
	"kafkamc/internal/driver"
	"kafkamc/invariants"
)

// These are the driver's types, under the names that users of this package know.
type (
	// Options say how to search. The zero value uses every core, every reduction and no memory limit.
	Options = driver.Options
	// Progress is a running search. Its Question indexes those given to Answer.
	Progress = driver.Progress
	// Decision is a verdict that is known before the search has ended.
	Decision = driver.Decision
	// Shard is share Index, counted from 1, of Count. Every shard must be asked the same questions, in the same order.
	Shard = driver.Shard
	// Verdict is the answer for one property.
	Verdict = driver.Verdict
	// Incomplete says how far a search got.
	Incomplete = driver.Incomplete
	// Reason is why a search was not finished, or why its verdict is withheld.
	Reason = driver.Reason
	// Stats is the work done. It is the only part of a result that varies between runs.
	Stats = driver.Stats
)

// The verdicts.
const (
	Holds    = driver.Holds
	Violated = driver.Violated
	Unknown  = driver.Unknown
)

// The reasons why a search was not finished. Client is also given if the bounds can reach a known bug of the client.
const (
	Timeout     = driver.Timeout
	Memory      = driver.Memory
	Interrupted = driver.Interrupted
	Capacity    = driver.Capacity
	Client      = driver.Client
	Unproved    = driver.Unproved
	OtherShards = driver.OtherShards
	TooFar      = driver.TooFar
)

// bit is the property as the driver and the engine know it.
func bit(p invariants.Property) explore.Set { return 1 << p }

func setOf(properties []invariants.Property) (set explore.Set) {
	for _, p := range properties {
		set |= bit(p)
	}
	return set
}

func members(set explore.Set) []invariants.Property {
	return slices.DeleteFunc(invariants.Catalogue(), func(p invariants.Property) bool { return set&bit(p) == 0 })
}

// outcomes are what one question's search has found, by property.
type outcomes map[invariants.Property]Outcome

// addSets copies the minimal fault sets from the driver.
func (o outcomes) addSets(f *driver.Findings) {
	for _, p := range members(f.Properties) {
		outcome := o[p]
		outcome.BreaksWith = f.BreaksWith(bit(p))
		o[p] = outcome
	}
}

// conclude gives the result these outcomes, with the driver's verdicts.
func (o outcomes) conclude(f *driver.Findings, r *Result) {
	verdicts, incomplete := f.Conclude()
	for p, outcome := range o {
		outcome.Verdict = verdicts[bit(p)]
		outcome.AnyRecords = outcome.Verdict == Holds && r.Bounds.Any != 0 && p.Reach() == invariants.Always
		o[p] = outcome
	}
	r.Properties, r.Incomplete = o, incomplete
}
