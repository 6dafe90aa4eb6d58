package check

import (
	"slices"

	"kafkamc/model"
)

// leastSets is Valk and Jantzen's method, for a suspicion that more faults never lift. It keeps the largest
// sets that include none found so far. While one of them is a suspect, it is lowered to a new least one.
func leastSets(b Bounds, suspect func(model.FaultSet) bool) (least []model.FaultSet) {
	largest := b.FaultSets()
	for i := range largest {
		for _, kind := range b.Any.List() {
			largest[i][kind] = model.AnyNumber
		}
	}
	for largest = onlyLargest(largest); len(largest) > 0; {
		if !suspect(largest[0]) {
			largest = largest[1:]
			continue
		}
		found := lower(largest[0], suspect)
		least, largest = append(least, found), onlyLargest(avoiding(largest, found))
	}
	return least
}

// lower takes faults out of a suspect set while it stays one. It starts with partitions, which cost most.
func lower(set model.FaultSet, suspect func(model.FaultSet) bool) model.FaultSet {
	for _, kind := range append([]model.Fault{model.Partition}, (^Kinds(0).With(model.Partition)).List()...) {
		most := set[kind]
		for set[kind] = 0; set[kind] < most && !suspect(set); {
			set[kind]++
		}
	}
	return set
}

// avoiding replaces each set that includes found with the largest of its subsets that do not.
func avoiding(sets []model.FaultSet, found model.FaultSet) (avoid []model.FaultSet) {
	for _, set := range sets {
		if !set.Includes(found) {
			avoid = append(avoid, set)
			continue
		}
		for kind, n := range found {
			if smaller := set; n > 0 {
				smaller[kind] = n - 1
				avoid = append(avoid, smaller)
			}
		}
	}
	return avoid
}

func onlyLargest(sets []model.FaultSet) (largest []model.FaultSet) {
	slices.SortFunc(sets, func(a, b model.FaultSet) int { return b.Compare(a) })
	for _, set := range sets {
		if !slices.ContainsFunc(largest, func(l model.FaultSet) bool { return l.Includes(set) }) {
			largest = append(largest, set)
		}
	}
	return largest
}
