package fault

import "slices"

// Bounds say which sets of faults a search goes through.
type Bounds struct {
	// Caps limits each kind, and Total all of them together. A kind at 0 is left out.
	Caps  Set
	Total int
	// Any is the kinds of which there may be any number. They are at 0 in Caps, and Total does not count them.
	Any Kinds
	// Costs is set for the kinds that stand for several faults of another model. Those same faults can cause each such
	// kind, so only the dearest in a set counts towards Total.
	Costs Set
}

func (b Bounds) cost(set Set) int {
	own, shared := 0, 0
	for kind, n := range set {
		if b.Costs[kind] == 0 {
			own += int(n)
		}
		shared = max(shared, int(n)*int(b.Costs[kind]))
	}
	return own + shared
}

// Kinds are those that may occur.
func (b Bounds) Kinds() Kinds {
	kinds := b.Any
	for kind, limit := range b.Caps {
		if limit > 0 {
			kinds = kinds.With(Kind(kind))
		}
	}
	return kinds
}

// Allow reports whether a set is within the bounds.
func (b Bounds) Allow(set Set) bool {
	for _, kind := range b.Any.List() {
		set[kind] = 0
	}
	return b.Caps.Includes(set) && b.cost(set) <= b.Total
}

// Sets lists every set within the bounds, the empty one included, fewest and mildest first. It leaves out
// the kinds in Any.
func (b Bounds) Sets() []Set {
	sets := []Set{{}}
	for kind, limit := range b.Caps {
		for _, set := range sets {
			for set[kind]++; set[kind] <= limit && b.cost(set) <= b.Total; set[kind]++ {
				sets = append(sets, set)
			}
		}
	}
	slices.SortFunc(sets, Set.Compare)
	return sets
}

// After is what the bounds still allow once the faults of spent have happened.
func (b Bounds) After(spent Set) Bounds {
	b.Total -= spent.Total()
	for kind, limit := range b.Caps {
		b.Caps[kind] = min(limit-spent[kind], uint8(b.Total))
	}
	return b
}
