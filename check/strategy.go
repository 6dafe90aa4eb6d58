package check

import "kafkamc/model"

// A strategy is the techniques that the searches for one question may use. None changes a verdict.
type strategy struct {
	// maxReduction is the strongest reduction of the exact model and of the abstractions.
	maxReduction model.Reduction
	// abstractions allows the passes that use an abstraction, and the one that reuses the result of a milder set.
	abstractions bool
	// heuristics allows replays, best-first searches, the relaxed model, and helpers that run them ahead.
	heuristics bool
	// pruning allows the exact model to leave out states from which no violation can follow.
	pruning bool
	// limits lets a search give up after so many states if it only explains a violation that is already known.
	limits bool
}

func strategyFor(options Options, bounds Bounds) strategy {
	switch {
	case options.NoReduce:
		// Only an abstraction can cover any number of faults.
		return strategy{maxReduction: model.NoReduction, abstractions: bounds.Any != 0}
	case options.Coverage:
		// Coverage would miss the steps that a stronger reduction takes eagerly, or that another technique avoids.
		return strategy{maxReduction: model.KeepTraces, limits: true}
	}
	return strategy{maxReduction: model.KeepViolations, abstractions: true, heuristics: true, pruning: true, limits: true}
}
