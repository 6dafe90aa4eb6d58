// Package fault is the catalogue of fault kinds, with the sets of faults that a search goes through. It knows
// no protocol. Each protocol picks the kinds that it has, and says what they do.
package fault

import "kafkamc/internal/text/names"

// Kind is a kind of fault. Those of one protocol are ordered mildest first, with the rarest last.
type Kind uint8

// The kinds. Another protocol adds its own at the end.
const (
	Rebalance Kind = iota
	Restart
	Drop
	Expire
	ProducerRestart
	Crash
	Partition
	PowerLoss
	DiskLoss
	TornRoll
	BatchSplit
	ZoneCrash
	ZonePartition
	ZoneSplit
	ZonePowerLoss
	ZoneLoss

	GroupRebalance
	HandlerError
	AppCrash
	AppStall
	CommitTimeout
	TransactionTimeout
	OffsetsExpire
	LoseInput
	LoseOutput
	LoseOffsets
	LoseState
	// Count is the number of kinds.
	Count
)

var catalogue = [Count]struct{ name, plural string }{
	Rebalance:       {"rebalance", "rebalances"},
	Restart:         {"restart", "restarts"},
	Drop:            {"drop", "drops"},
	Expire:          {"expire", "expires"},
	ProducerRestart: {"producer-restart", "producer-restarts"},
	Crash:           {"crash", "crashes"},
	Partition:       {"partition", "partitions"},
	PowerLoss:       {"power-loss", "power-losses"},
	DiskLoss:        {"disk-loss", "disk-losses"},
	TornRoll:        {"torn-roll", "torn-rolls"},
	BatchSplit:      {"batch-split", "batch-splits"},
	ZoneCrash:       {"zone-crash", "zone-crashes"},
	ZonePartition:   {"zone-partition", "zone-partitions"},
	ZoneSplit:       {"zone-split", "zone-splits"},
	ZonePowerLoss:   {"zone-power-loss", "zone-power-losses"},
	ZoneLoss:        {"zone-loss", "zone-losses"},

	GroupRebalance:     {"group-rebalance", "group-rebalances"},
	HandlerError:       {"handler-error", "handler-errors"},
	AppCrash:           {"app-crash", "app-crashes"},
	AppStall:           {"app-stall", "app-stalls"},
	CommitTimeout:      {"commit-timeout", "commit-timeouts"},
	TransactionTimeout: {"transaction-timeout", "transaction-timeouts"},
	OffsetsExpire:      {"offsets-expire", "offsets-expires"},
	LoseInput:          {"lose-input", "lose-inputs"},
	LoseOutput:         {"lose-output", "lose-outputs"},
	LoseOffsets:        {"lose-offsets", "lose-offsets"},
	LoseState:          {"lose-state", "lose-states"},
}

// mildestFirst has a pipeline's everyday faults before those that it shares with the producer's path.
var mildestFirst = func() (order []Kind) {
	for _, span := range [][2]Kind{{GroupRebalance, CommitTimeout}, {0, GroupRebalance}, {CommitTimeout, Count}} {
		for kind := span[0]; kind < span[1]; kind++ {
			order = append(order, kind)
		}
	}
	return order
}()

func (k Kind) String() string { return catalogue[k].name }

// Plural is the name of several such faults.
func (k Kind) Plural() string { return catalogue[k].plural }

// MarshalText writes the kind's name.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads a kind's name.
func (k *Kind) UnmarshalText(text []byte) error {
	var known []string
	for _, row := range catalogue {
		known = append(known, row.name)
	}
	i, err := names.Index("fault kind", string(text), known)
	*k = Kind(i)
	return err
}
