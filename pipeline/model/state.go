package model

import (
	"fmt"
	"math/bits"
)

// The sizes of a state. A run that needs more sets State.Overflow.
const (
	Instances     = 2
	MaxRecords    = 3
	MaxPartitions = 2
	// MaxIDs gives each instance two transactional ids. With random ones, its processes use them in turn.
	MaxIDs = 2 * Instances

	maxHeld     = 4
	maxPending  = 4
	maxEntries  = 12
	maxAttempts = 12
	// maxCount is the most that any field can hold, since a packed state has four bits for each.
	maxCount = 15
)

// State is everything at one moment. Every field is made of single bytes up to maxCount.
type State struct {
	Apps  [Instances]Application
	Input Input
	Logs
	// Held are requests that are still in the network, and may arrive at any later time. The unused come last.
	Held [maxHeld]Request
	// Attempts are indexed by Attempt. They serve the properties, and no actor reads them.
	Attempts [maxAttempts]AttemptInfo
	// Safe has what would survive of each log in AtRisk.
	Safe   Logs
	AtRisk [logCount]bool
	budget [len(kinds)]uint8
	// forgotten has the violations of attempts that the last reduction has dropped.
	forgotten         struct{ abortedRead, torn bool }
	abstract, lenient bool
	Overflow          bool
}

// Logs is all that the brokers derive from the logs that a pipeline writes.
type Logs struct {
	Output       Output
	Group        Group
	Transactions [MaxIDs]Transaction
}

// Log names a log that can lose its tail.
type Log uint8

// The logs.
const (
	InputLog Log = iota
	OutputLog
	OffsetsLog
	StateLog
	logCount
)

// Instance is one copy of the application, with its consumer and its producer.
type Instance uint8

func (c Instance) String() string { return fmt.Sprint("c", uint8(c)+1) }

// Record is one of the input's. They go to the partitions in turn.
type Record uint8

func (r Record) String() string { return string(rune('A' + r)) }

// Partition is one of the input's.
type Partition uint8

// Set is a set of records or partitions.
type Set[T ~uint8] uint8

// Has reports whether x is in the set.
func (s Set[T]) Has(x T) bool { return s&(1<<x) != 0 }

// All yields the members, lowest first.
func (s Set[T]) All(yield func(T) bool) {
	for x := T(0); s>>x != 0; x++ {
		if s.Has(x) && !yield(x) {
			return
		}
	}
}

// Len counts the members.
func (s Set[T]) Len() int { return bits.OnesCount8(uint8(s)) }

// First is the lowest member.
func (s Set[T]) First() (x T) {
	for s != 0 && !s.Has(x) {
		x++
	}
	return x
}

func only[T ~uint8](x T) Set[T] { return 1 << x }

const everyPartition Set[Partition] = 1<<MaxPartitions - 1

// Offset is one more than an offset of Kafka's, so that the zero value is none.
type Offset uint8

// The first offset of a log, and none.
const (
	NoOffset Offset = iota
	FirstOffset
)

// Number is the offset as Kafka counts it, or -1.
func (o Offset) Number() int { return int(o) - 1 }

// Offsets has an offset for some partitions.
type Offsets [MaxPartitions]Offset

// Partitions are those that have one.
func (o Offsets) Partitions() (set Set[Partition]) {
	for p, offset := range o {
		if offset != NoOffset {
			set |= 1 << p
		}
	}
	return set
}

// with is o, overwritten by the offsets that newer has.
func (o Offsets) with(newer Offsets) Offsets {
	for p := range newer.Partitions().All {
		o[p] = newer[p]
	}
	return o
}

func (o Offsets) without(partitions Set[Partition]) Offsets {
	for p := range partitions.All {
		o[p] = NoOffset
	}
	return o
}

// ID is a transactional id, and the producer id that it has.
type ID uint8

// Epoch is a producer epoch. It counts from 1, so that the zero value is none.
type Epoch uint8

// increment notes an overflow in place of counting past maxCount.
func increment[T ~uint8](s *State, n *T) {
	if *n == maxCount {
		s.Overflow = true
	} else {
		*n++
	}
}

// push puts x in the first unused place of a list.
func push[T comparable](s *State, list []T, x T) {
	if n := used(list); n < len(list) {
		list[n] = x
	} else {
		s.Overflow = true
	}
}

// used is the length of a list whose unused places are zero, and come last.
func used[T comparable](list []T) (n int) {
	var unused T
	for n < len(list) && list[n] != unused {
		n++
	}
	return n
}
