package fault

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Set counts faults by kind. In JSON it is an object such as {"crash": 2}.
type Set [Count]uint8

// Max is the most faults that a search counts.
const Max = 6

// AnyNumber is a count of faults that is never used up. Only an abstraction takes it.
const AnyNumber = Max + 1

// Total is the number of faults.
func (s Set) Total() int {
	total := 0
	for _, n := range s {
		total += int(n)
	}
	return total
}

// Includes reports whether s has at least the faults of other.
func (s Set) Includes(other Set) bool {
	for kind, n := range other {
		if s[kind] < n {
			return false
		}
	}
	return true
}

// Compare orders sets by fewest faults, then mildest, looking at the worst fault first.
func (s Set) Compare(other Set) int {
	if c := cmp.Compare(s.Total(), other.Total()); c != 0 {
		return c
	}
	for _, kind := range slices.Backward(mildestFirst) {
		if s[kind] != other[kind] {
			return cmp.Compare(s[kind], other[kind])
		}
	}
	return 0
}

// String reads as "2 crashes + 1 power-loss", or "no faults".
func (s Set) String() string {
	var parts []string
	for _, kind := range mildestFirst {
		switch n := s[kind]; {
		case n == AnyNumber:
			parts = append(parts, "any "+kind.Plural())
		case n == 1:
			parts = append(parts, "1 "+kind.String())
		case n > 1:
			parts = append(parts, fmt.Sprint(n, " ", kind.Plural()))
		}
	}
	if parts == nil {
		return "no faults"
	}
	return strings.Join(parts, " + ")
}

// MarshalJSON writes the kinds that occur, mildest first.
func (s Set) MarshalJSON() ([]byte, error) {
	var parts []string
	for _, kind := range mildestFirst {
		if n := s[kind]; n > 0 {
			parts = append(parts, fmt.Sprintf("%q:%d", kind, n))
		}
	}
	return []byte("{" + strings.Join(parts, ",") + "}"), nil
}

// UnmarshalJSON reads what MarshalJSON writes.
func (s *Set) UnmarshalJSON(data []byte) error {
	var counts map[Kind]int
	if err := json.Unmarshal(data, &counts); err != nil {
		return err
	}
	*s = Set{}
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		n := counts[kind]
		if n < 0 || n > Max {
			return countError(kind, n)
		}
		s[kind] = uint8(n)
	}
	return nil
}

// Validate refuses a count past Max.
func (s Set) Validate() error {
	for kind, n := range s {
		if n > Max {
			return countError(Kind(kind), int(n))
		}
	}
	return nil
}

func countError(kind Kind, n int) error {
	return fmt.Errorf("the count of %s must be 0 to %d, not %d", kind, Max, n)
}
