package model

// This file prunes a search for violations that all need a leader to forget a batch: to refuse the retry of a batch
// that is in its log but no longer in its producer state cache. Until that has happened, a state from which it
// cannot happen leads to no violation.

// forgetting says how a leader may come to forget a batch. It is zero in a state that must not be pruned. It is
// part of the state, so that searches share only proofs that rest on the same assumption.
type forgetting uint8

const (
	byRestart forgetting = 1 + iota
	byRestartOrTruncation

	forgettingBits = 2
)

// awaitForgetting turns this pruning on in the initial state of a search.
func (m *Model) awaitForgetting(s *State) {
	s.forgetting = byRestart
	if mayTruncateTwice(m.endedTerms(m.kafka.config.byBroker(m.options.Faults))) {
		s.forgetting = byRestartOrTruncation
	}
}

// MayForget is false if no leader has refused a batch that it holds on the way to s, and none can after s. That is
// a state of the exact model with Options.NeedsForgetting, and m must be the abstraction Reloads. MayForget writes
// the abstraction of s to out, and asks mayLead whether an Unsafe state is reachable from it.
func (m *Model) MayForget(s, out *State, mayLead func(*State) bool) bool {
	// The cache always has the producer's last batch, and one that was acknowledged is not sent again.
	retriable := (Record(m.exact.Records).Set() - 2) &^ s.producer.acked
	switch {
	case s.forgetting == 0 || s.overflowed:
		return true
	case retriable == 0:
		return false
	case s.forgetting == byRestartOrTruncation:
		return true
	}
	reloaded := s.where(func(r *Replica) bool { return r.mayHide(retriable) })
	if reloaded&s.where((*Replica).mayLead) != 0 {
		return true
	}
	m.dropLogs(s, out)
	for b := range reloaded.All {
		out.Replica(b).reloaded = true
	}
	return mayLead(out)
}

// mayHide reports that r may forget one of the records. A producer state snapshot keeps only the last batch before
// it, and r has such a snapshot or will start from one.
func (r *Replica) mayHide(records RecordSet) bool {
	hiding := *r
	if !r.up {
		hiding.load()
	}
	hiding.forgetSnapshots(records)
	return hiding.snapshots != 0 || hiding.loadedFrom != 0
}

// noteReloads flags each broker that stops. It assumes that the broker holds every batch, unless it loses its disk.
func noteReloads(from, to *State, step Step) {
	for b := range from.Brokers().All {
		if r := to.Replica(b); from.Replica(b).up && !r.up {
			r.reloaded = true
		}
	}
	if step.Action == WipeDisk {
		to.Replica(step.Broker).reloaded = false
	}
}
