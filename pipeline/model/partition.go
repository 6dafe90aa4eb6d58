package model

// Input is the topic that the group reads.
type Input struct {
	Partitions Set[Partition]
	// Arrived counts the records that were ever written, and Present has those that no fault has cut off.
	Arrived Record
	Present Set[Record]
}

// PartitionOf is where a record is written.
func (c *Config) PartitionOf(r Record) Partition { return Partition(int(r) % c.Partitions) }

// meantFor is the records that go to a partition, present or not.
func (in *Input) meantFor(p Partition) Set[Record] {
	switch {
	case !in.Partitions.Has(p):
		return 0
	case in.Partitions == only(p):
		return 1<<MaxRecords - 1
	}
	return [...]Set[Record]{0b101, 0b010}[p]
}

func (in *Input) arrive() Record {
	in.Present |= only(in.Arrived)
	in.Arrived++
	return in.Arrived - 1
}

// Of is the records of a partition. Their order is that of their names.
func (in *Input) Of(p Partition) Set[Record] { return in.Present & in.meantFor(p) }

// End is the offset that the partition's next record gets.
func (in *Input) End(p Partition) Offset { return in.OffsetOf(p, MaxRecords) }

// OffsetOf is that of a record in its partition.
func (in *Input) OffsetOf(p Partition, r Record) Offset {
	return FirstOffset + Offset((in.Of(p) & (only(r) - 1)).Len())
}

func (in *Input) between(from, to Offsets) (records Set[Record]) {
	for p := range from.Partitions().All {
		for r := range in.Of(p).All {
			if at := in.OffsetOf(p, r); from[p] <= at && at < to[p] {
				records |= only(r)
			}
		}
	}
	return records
}

// Output is the effects of the records: the partition that the application writes, or an external system.
type Output struct {
	// Entries are in the order of their offsets. The unused come last.
	Entries   [maxEntries]Entry
	Producers ProducerStates
	// forgotten counts the visible copies of each record that a reduction has taken out of Entries.
	forgotten [MaxRecords]uint8
}

// Entry is one effect.
type Entry struct {
	Record Record
	Status Status
	// ID is that of an open entry.
	ID      ID
	Attempt Attempt
}

// Status says what has become of an entry's transaction. An effect outside any is committed at once.
type Status uint8

// The statuses.
const (
	Open Status = iota + 1
	Committed
	Aborted
)

// All is the entries in use.
func (o *Output) All() []Entry { return o.Entries[:used(o.Entries[:])] }

func (o *Output) append(s *State, e Entry) { push(s, o.Entries[:], e) }

// stable is the entries below the last stable offset.
func (o *Output) stable() []Entry {
	for i, e := range o.Entries {
		if e.Status == Open || e.Status == 0 {
			return o.Entries[:i]
		}
	}
	return o.Entries[:]
}

// Visible yields the entries that a reader of the output gets.
func (c *Config) Visible(o *Output) func(yield func(Entry) bool) {
	return func(yield func(Entry) bool) {
		entries := o.stable()
		if c.ReadUncommitted {
			entries = o.All()
		}
		for _, e := range entries {
			if (c.ReadUncommitted || e.Status == Committed) && !yield(e) {
				return
			}
		}
	}
}

// ProducerStates is what a partition knows of each producer id.
type ProducerStates [MaxIDs]ProducerState

// ProducerState is Kafka's ProducerStateEntry.
type ProducerState struct {
	Epoch Epoch
	// Sequence is the one that is due.
	Sequence uint8
	Open     bool
}

func (p *ProducerState) open(epoch Epoch) {
	p.raise(epoch)
	p.Open = true
}

func (p *ProducerState) raise(epoch Epoch) {
	if epoch != p.Epoch {
		p.Epoch, p.Sequence = epoch, 0
	}
}

// Producers are those of the output or of the offsets log.
func (l *Logs) Producers(log Log) *ProducerStates {
	if log == OutputLog {
		return &l.Output.Producers
	}
	return &l.Group.Producers
}

func (c *Config) verifies(log Log) bool {
	return c.Version2 || log == OutputLog && c.VerifiesRecords || log == OffsetsLog && c.VerifiesOffsets
}

// admit is UnifiedLog.maybeStartTransactionVerification. The leader asks the coordinator only about the write that
// would open a transaction. A guard closes the race with markers, so the question and the append are one step.
func (m *Model) admit(s *State, r Request, log Log) Error {
	switch known := s.Producers(log)[r.ID]; {
	case r.Epoch < known.Epoch:
		return Fenced
	case known.Open && known.Epoch == r.Epoch || !m.verifies(log):
		return NoError
	case m.Version2:
		return s.Transactions[r.ID].add(r.Epoch, log)
	}
	return s.Transactions[r.ID].verify(r.Epoch, log)
}

// produce is UnifiedLog.analyzeAndValidateProducerState, and the append.
func (m *Model) produce(s *State, r Request) Error {
	if err := m.admit(s, r, OutputLog); err != NoError {
		return err
	}
	known, due := &s.Output.Producers[r.ID], uint8(0)
	if known.Epoch == r.Epoch {
		due = known.Sequence
	} else if known.Epoch == NoEpoch && !m.Version2 {
		due = r.Sequence
	}
	switch {
	case r.Sequence < due:
		return NoError // It is taken for a retry, whatever it holds.
	case r.Sequence > due:
		return OutOfOrder
	}
	known.open(r.Epoch)
	known.Sequence = due
	increment(s, &known.Sequence)
	s.Output.append(s, Entry{r.Record, Open, r.ID, r.Attempt})
	return NoError
}

// refusesMarker is ProducerAppendInfo.checkProducerEpoch.
func (m *Model) refusesMarker(s *State, id ID, log Log) bool {
	epoch, known := s.Transactions[id].Epoch, s.Producers(log)[id]
	return epoch < known.Epoch || m.Version2 && epoch == known.Epoch && known.Open
}

// writeMarker ends whatever the producer id has open, from any epoch. A marker that is refused is never sent again.
func (m *Model) writeMarker(s *State, id ID, log Log) bool {
	t, known := &s.Transactions[id], &s.Producers(log)[id]
	if m.refusesMarker(s, id, log) {
		return false
	}
	known.raise(t.Epoch)
	known.Open = false
	if log == OffsetsLog {
		s.Group.endPending(id, t.State == PrepareCommit)
		return true
	}
	for i, e := range s.Output.All() {
		if e.Status == Open && e.ID == id {
			s.Output.Entries[i] = Entry{Record: e.Record, Status: Committed + Status(t.State-PrepareCommit), Attempt: e.Attempt}
		}
	}
	return true
}
