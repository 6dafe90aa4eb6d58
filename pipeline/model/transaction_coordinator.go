package model

// Transaction is what the coordinator derives from __transaction_state for one transactional id.
type Transaction struct {
	Epoch Epoch
	State TransactionState
	// Logs are the partitions of the transaction. Once its end is logged, they are those that lack a marker.
	Logs Set[Log]
}

// TransactionState is Kafka's, without the transient ones.
type TransactionState uint8

// The states.
const (
	Empty TransactionState = iota
	Ongoing
	PrepareCommit
	PrepareAbort
	CompleteCommit
	CompleteAbort
)

func (t TransactionState) String() string {
	return [...]string{"Empty", "Ongoing", "PrepareCommit", "PrepareAbort", "CompleteCommit", "CompleteAbort"}[t]
}

// Preparing is TransactionMetadata.pendingTransitionInProgress: the move to a complete state is pending while markers are due.
func (t *Transaction) Preparing() bool { return t.State == PrepareCommit || t.State == PrepareAbort }

// initialise is prepareInitProducerIdTransit. A producer that only wants its next epoch names the one that it has.
func (t *Transaction) initialise(s *State, current Epoch) Error {
	switch {
	case t.Preparing():
		return Concurrent
	case t.State == Ongoing:
		t.fence(s)
		return Concurrent
	case current != NoEpoch && current != t.Epoch:
		return Fenced
	}
	t.State = Empty
	increment(s, &t.Epoch)
	return NoError
}

// fence aborts with a raised epoch.
func (t *Transaction) fence(s *State) {
	increment(s, &t.Epoch)
	t.prepare(PrepareAbort)
}

// add is handleAddPartitionsToTransaction. Nothing in the request says which transaction it was meant for.
func (t *Transaction) add(epoch Epoch, log Log) Error {
	switch {
	case t.Preparing():
		return Concurrent
	case epoch != t.Epoch:
		return Fenced
	}
	t.State, t.Logs = Ongoing, t.Logs|only(log)
	return NoError
}

// verify is handleVerifyPartitionsInTransaction.
func (t *Transaction) verify(epoch Epoch, log Log) Error {
	switch {
	case epoch != t.Epoch:
		return Fenced
	case t.Preparing():
		return Concurrent
	case !t.Logs.Has(log):
		return InvalidState
	}
	return NoError
}

// endTransaction is answered as soon as the outcome is logged, before any marker is written.
func (m *Model) endTransaction(s *State, r Request) Error {
	t, prepare, complete := &s.Transactions[r.ID], PrepareAbort, CompleteAbort
	if r.Action == CommitTransaction {
		prepare, complete = PrepareCommit, CompleteCommit
	}
	// In version 1 a retry has the same epoch as the next transaction. In version 2 it is one behind.
	current := r.Epoch == t.Epoch
	retry := current
	if m.Version2 {
		retry = r.Epoch+1 == t.Epoch && t.State > PrepareAbort
	}
	switch {
	case t.Preparing() && (current || m.Version2):
		return Concurrent
	case !current && !retry:
		return Fenced
	case current && (t.State == Ongoing || m.Version2 && prepare == PrepareAbort):
		if m.Version2 {
			increment(s, &t.Epoch)
		}
		t.prepare(prepare)
		return NoError
	case retry && t.State == complete:
		return NoError
	}
	return InvalidState
}

// prepare logs an outcome, or notes that a marker is written. The transaction is complete when none is due.
func (t *Transaction) prepare(outcome TransactionState) {
	if t.State = outcome; t.Logs == 0 {
		t.State += CompleteCommit - PrepareCommit
	}
}

// transactionCoordinator writes each marker by itself, and times out a transaction that no member will end.
func (m *Model) transactionCoordinator() {
	for id := range m.UsedIDs() {
		switch t := &m.now.Transactions[id]; {
		case t.Preparing():
			for log := range t.Logs.All {
				if s := m.begin(); m.writeMarker(s, id, log) {
					s.Transactions[id].Logs &^= only(log)
					s.Transactions[id].prepare(t.State)
					m.emit(Step{Action: WriteMarker, ID: id, Log: log})
				}
			}
		case t.State == Ongoing && !m.tended(id):
			s := m.begin()
			s.Transactions[id].fence(s)
			m.emit(Step{Action: TimeOutAbandoned, ID: id})
		}
	}
}

// tended reports that a member is in the middle of the transaction. An evicted one has stalled for long enough already.
func (m *Model) tended(id ID) bool {
	for c := range Instance(Instances) {
		p := &m.now.Apps[c].Producer
		if p.Started && m.IDOf(m.now, c) == id && p.Epoch == m.now.Transactions[id].Epoch && m.now.Group.Members[c].Active {
			return true
		}
	}
	return false
}
