package traces

import (
	"fmt"
	"slices"

	"kafkamc/invariants"
	"kafkamc/model"
)

// conclusion says what is wrong with the last state.
func (s *story) conclusion(property invariants.Property, v invariants.Violation) string {
	switch property {
	case invariants.NoLostAck:
		promise := "was acknowledged"
		if s.config.Producer.Acks == model.Acks0 {
			promise = "counted as sent"
		}
		return fmt.Sprintf("%s %s in step %d, but %s.", v.Record, promise, s.entered((*model.State).Acked, v.Record), lacking(v))
	case invariants.NoLostRead:
		return fmt.Sprintf("Consumers could read %s from step %d, but %s.", v.Record, s.entered((*model.State).Exposed, v.Record), lacking(v))
	case invariants.NoDuplicate:
		return fmt.Sprintf("%s is committed twice on %s, so consumers read it twice.", v.Record, v.Broker)
	case invariants.InOrder:
		if r := s.now().Replica(v.Broker); !r.RecordsBelow(r.LogEnd()).Has(v.Record) {
			return fmt.Sprintf("%s was sent before %s, but %s has committed %[2]s while the producer is still trying %[1]s.", v.Record, v.OtherRecord, v.Broker)
		}
		return fmt.Sprintf("%s was sent before %s, but %s has committed %[2]s first.", v.Record, v.OtherRecord, v.Broker)
	case invariants.LogMatching:
		one, other := s.now().Replica(v.Broker), s.now().Replica(v.Other)
		return fmt.Sprintf("At offset %d, below both high watermarks, %s has %s but %s has %s.",
			shownOffset(one, v.Offset), v.Broker, entryName(one, v.Offset), v.Other, entryName(other, v.Offset))
	default:
		return fmt.Sprintf("%s was reported as failed in step %d, but %s has committed it.", v.Record, s.entered((*model.State).Failed, v.Record), v.Broker)
	}
}

func entryName(r *model.Replica, o model.Offset) string {
	if r.Hole(o) {
		return "a hole"
	}
	return recordName(r.RecordAt(o))
}

// entered is the number of the step that first put r in a set.
func (s *story) entered(set func(*model.State) model.RecordSet, r model.Record) int {
	return slices.IndexFunc(s.states, func(state model.State) bool { return set(&state).Has(r) })
}

func lacking(v invariants.Violation) string {
	if v.Broker == 0 {
		return "no replica has it"
	}
	return fmt.Sprintf("the leader, %s, does not have it", v.Broker)
}
