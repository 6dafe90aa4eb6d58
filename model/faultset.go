package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"kafkamc/internal/names"
)

// Fault is a kind of fault. Kinds are ordered mildest first, with the rarest last.
type Fault uint8

// The fault kinds.
const (
	Rebalance Fault = iota
	Restart
	Drop
	Expire
	ProducerRestart
	Crash
	Partition
	PowerLoss
	DiskLoss
	TornRoll
	// FaultKinds is the number of kinds.
	FaultKinds
)

var faultNames = [FaultKinds]string{
	"rebalance", "restart", "drop", "expire", "producer-restart", "crash", "partition", "power-loss", "disk-loss",
	"torn-roll",
}

func (f Fault) String() string { return faultNames[f] }

// MarshalText writes the kind's name.
func (f Fault) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalText reads a kind's name.
func (f *Fault) UnmarshalText(text []byte) error {
	i, err := names.Index("fault kind", string(text), faultNames[:])
	*f = Fault(i)
	return err
}

// FaultSet counts faults by kind. In JSON it is an object such as {"crash": 2}.
type FaultSet [FaultKinds]uint8

// Total is the number of faults.
func (s FaultSet) Total() int {
	total := 0
	for _, n := range s {
		total += int(n)
	}
	return total
}

// Includes reports whether s has at least the faults of other.
func (s FaultSet) Includes(other FaultSet) bool {
	for kind, n := range other {
		if s[kind] < n {
			return false
		}
	}
	return true
}

// Compare orders sets by fewest faults, then mildest, looking at the worst fault first.
func (s FaultSet) Compare(other FaultSet) int {
	if c := cmp.Compare(s.Total(), other.Total()); c != 0 {
		return c
	}
	slices.Reverse(s[:])
	slices.Reverse(other[:])
	return slices.Compare(s[:], other[:])
}

// String reads as "2 crashes + 1 power-loss", or "no faults".
func (s FaultSet) String() string {
	var parts []string
	for kind, n := range s {
		name := faultNames[kind]
		switch {
		case n == 0:
			continue
		case n > 1 && (strings.HasSuffix(name, "sh") || strings.HasSuffix(name, "ss")):
			name += "es"
		case n > 1:
			name += "s"
		}
		parts = append(parts, fmt.Sprintf("%d %s", n, name))
	}
	if parts == nil {
		return "no faults"
	}
	return strings.Join(parts, " + ")
}

// MarshalJSON writes the kinds that occur, mildest first.
func (s FaultSet) MarshalJSON() ([]byte, error) {
	var parts []string
	for kind, n := range s {
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%q:%d", faultNames[kind], n))
		}
	}
	return []byte("{" + strings.Join(parts, ",") + "}"), nil
}

// UnmarshalJSON reads what MarshalJSON writes.
func (s *FaultSet) UnmarshalJSON(data []byte) error {
	var counts map[Fault]int
	if err := json.Unmarshal(data, &counts); err != nil {
		return err
	}
	*s = FaultSet{}
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		n := counts[kind]
		if n < 0 || n > MaxFaults {
			return fmt.Errorf("the count of %s must be 0 to %d, not %d", kind, MaxFaults, n)
		}
		s[kind] = uint8(n)
	}
	return nil
}
