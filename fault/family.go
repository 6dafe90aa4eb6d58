package fault

import "slices"

// A Family stands for every set that takes the faults of each of its choices. Without choices it is the empty set.
type Family []Choice

// A Choice is Count faults, each of any of the Kinds.
type Choice struct {
	Kinds Kinds
	Count uint8
}

// Sets lists the members of the family, in the order of Set.Compare.
func (f Family) Sets() []Set {
	sets := []Set{{}}
	for _, choice := range f {
		for range choice.Count {
			var larger []Set
			for _, set := range sets {
				for _, kind := range choice.Kinds.List() {
					larger = append(larger, set)
					larger[len(larger)-1][kind]++
				}
			}
			slices.SortFunc(larger, Set.Compare)
			sets = slices.Compact(larger)
		}
	}
	return sets
}

// Families covers the sets exactly: each is in some family, and no family has another. They may overlap. Each
// family has the first of the sets that the ones before it lack.
func Families(sets []Set) (families []Family) {
	allowed, covered := map[Set]bool{}, map[Set]bool{}
	for _, set := range sets {
		allowed[set] = true
	}
	gain := func(f Family) int {
		return len(slices.DeleteFunc(f.Sets(), func(set Set) bool { return covered[set] }))
	}
	for _, set := range sets {
		if covered[set] {
			continue
		}
		best := FamilyOf(set)
		for first := range best {
			if grown := FamilyOf(set).grow(first, allowed); gain(grown) > gain(best) {
				best = grown
			}
		}
		for _, member := range best.Sets() {
			covered[member] = true
		}
		families = append(families, best.merged())
	}
	return families
}

// FamilyOf has the set as its only member.
func FamilyOf(set Set) (f Family) {
	for _, kind := range mildestFirst {
		if n := set[kind]; n > 0 {
			f = append(f, Choice{Kinds(0).With(kind), n})
		}
	}
	return f
}

// grow adds kinds to each choice in turn, starting with one of them, while all members are allowed.
func (f Family) grow(first int, allowed map[Set]bool) Family {
	for n := range f {
		choice := &f[(first+n)%len(f)]
		for kind := range Count {
			before := choice.Kinds
			if choice.Kinds = before.With(kind); slices.ContainsFunc(f.Sets(), func(set Set) bool { return !allowed[set] }) {
				choice.Kinds = before
			}
		}
	}
	return f
}

// merged joins the choices that have the same kinds, and puts the narrowest first.
func (f Family) merged() (joined Family) {
	for _, choice := range f {
		if i := slices.IndexFunc(joined, func(c Choice) bool { return c.Kinds == choice.Kinds }); i >= 0 {
			joined[i].Count += choice.Count
		} else {
			joined = append(joined, choice)
		}
	}
	slices.SortStableFunc(joined, func(a, b Choice) int { return len(a.Kinds.List()) - len(b.Kinds.List()) })
	return joined
}
