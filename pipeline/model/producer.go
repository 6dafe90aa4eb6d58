package model

import "slices"

// Producer is the transactional producer of one instance.
type Producer struct {
	// Epoch is none until InitProducerId has succeeded.
	Epoch    Epoch
	Sequence uint8
	// Added are the logs that the coordinator has accepted for this transaction, in version 1.
	Added Set[Log]
	// Started: a broker may know of this transaction, so that its end takes a request.
	Started bool
	// Busy: the application is inside a call that takes a further request.
	Busy bool
	// Bumps: it will ask for a new epoch after its abort. Doomed: it must abort, since a partition was revoked.
	Bumps, Doomed bool
	// Second chooses between the instance's two random ids.
	Second bool
}

// NoEpoch is the epoch of a producer that is not initialised.
const NoEpoch Epoch = 0

// UsedIDs counts the transactional ids that the configuration has.
func (c *Config) UsedIDs() ID {
	if !c.Transactional() {
		return 0
	}
	return [...]ID{PerInstance: Instances, PerProcess: MaxIDs, PerPartition: 1}[c.IDs]
}

// IDOf is the transactional id that an instance uses now, or will when it starts.
func (c *Config) IDOf(s *State, instance Instance) ID {
	switch {
	case c.IDs == PerPartition:
		return 0
	case s.Apps[instance].Producer.Second:
		return ID(instance) + Instances
	}
	return ID(instance)
}

func (m *Model) nextProducer(old Producer) Producer {
	return Producer{Second: m.IDs == PerProcess && !old.Second}
}

// awaitsProducer: with an id for each partition, the new owner fences the old one before it fetches the offset.
func (m *Model) awaitsProducer(app *Application) bool {
	return m.IDs == PerPartition && app.Consumer.Assigned != 0 && app.Producer.Epoch == NoEpoch
}

// request is what the instance sends next, if anything. The application waits for each answer.
func (m *Model) request(s *State, c Instance) Request {
	app := &s.Apps[c]
	p := &app.Producer
	r := Request{From: c, ID: m.IDOf(s, c), Epoch: p.Epoch}
	switch app.Phase {
	case CommittingFirst, CommittingLast:
		if app.Consumer.Refused {
			break
		}
		return Request{Action: OffsetCommit, From: c, Accepted: s.Group.Members[c].Accepted, Offsets: app.To}
	case Polling:
		if m.awaitsProducer(app) {
			r.Action = InitProducerID
		}
	case Bumping, Replacing:
		r.Action = InitProducerID
	case Handling:
		if !m.Transactional() || m.External {
			break
		}
		if r.Action = AddPartitions; m.Version2 || p.Added.Has(OutputLog) {
			r.Action, r.Record, r.Sequence, r.Attempt = Produce, app.Todo.First(), p.Sequence, app.Attempt
		}
	case SendingOffsets:
		if r.Action = AddOffsets; m.Version2 || p.Added.Has(OffsetsLog) {
			r.Action, r.Offsets, r.Accepted, r.Attempt = SendOffsets, app.To, s.Group.Members[c].Accepted, app.Attempt
		}
		if p.Doomed {
			return Request{Action: AbortTransaction, From: c, ID: r.ID, Epoch: r.Epoch}
		}
	case Committing:
		r.Action = CommitTransaction
	case Aborting:
		r.Action = AbortTransaction
	case Off, Rewinding:
	}
	if r.Action == 0 {
		return Request{}
	}
	return r
}

// sent is what a client knows as soon as a request has left it.
func (m *Model) sent(s *State, r Request) {
	app := &s.Apps[r.From]
	switch r.Action {
	case Produce, SendOffsets:
		app.Producer.Started = true
	case CommitTransaction:
		s.Attempts[app.Attempt].Stage = Asked
	case AbortTransaction:
		s.endAttempt(app)
	default:
	}
}

func (m *Model) send(r Request) {
	s, step := m.begin(), Step{Action: r.Action, Instance: r.From, Request: r}
	m.sent(s, r)
	if r.Action == AbortTransaction && !s.Apps[r.From].Producer.Started {
		s.Apps[r.From].Producer.Doomed, step.Request = false, Request{}
		m.aborted(s, r.From)
	} else if step.Error = m.serve(s, r); step.Error != Concurrent {
		m.receive(s, r, step.Error)
	} else if s.Logs == m.now.Logs {
		return
	}
	after := s.Apps[r.From].Phase
	if m.emit(step); !m.AutoCommit || step.Error <= Concurrent || after != Off && after != Replacing {
		return
	}
	// The application gives up without a seek. Its consumer may yet commit the position, as it closes or polls again.
	s = m.begin()
	if step.Offsets = m.commitAutomatically(s, r.From); step.Offsets != (Offsets{}) {
		m.sent(s, r)
		m.receive(s, r, step.Error)
		m.emit(step)
	}
}

// deliverHeld leaves out a request that would change nothing, since that may as well never arrive.
func (m *Model) deliverHeld() {
	for i, r := range m.now.Held[:used(m.now.Held[:])] {
		s := m.begin()
		if err := m.serve(s, r); s.Logs != m.now.Logs && !slices.Contains(m.now.Held[:i], r) {
			_ = slices.Delete(s.Held[:], i, i+1)
			m.emit(Step{Action: r.Action, Instance: r.From, Request: r, Error: err, Late: true})
		}
	}
}

func (m *Model) serve(s *State, r Request) Error {
	switch t := &s.Transactions[r.ID]; r.Action {
	case OffsetCommit:
		return s.Group.commit(r.Accepted, r.Offsets)
	case InitProducerID:
		return t.initialise(s, r.Epoch)
	case AddPartitions:
		return t.add(r.Epoch, OutputLog)
	case AddOffsets:
		return t.add(r.Epoch, OffsetsLog)
	case Produce:
		return m.produce(s, r)
	case SendOffsets:
		return m.sendOffsets(s, r)
	default:
		return m.endTransaction(s, r)
	}
}

// receive is the handlers of TransactionManager. After a fatal error the application exits.
func (m *Model) receive(s *State, r Request, err Error) {
	c := r.From
	s.Apps[c].Producer.Busy = err == NoError && (r.Action == AddPartitions || r.Action == AddOffsets)
	if err == NotInGroup {
		s.Apps[c].Consumer.Refused = s.Group.Members[c].Accepted == 0
	}
	switch {
	case r.Action == OffsetCommit:
		s.Apps[c].committed(err)
	case err == NoError:
		m.succeeded(s, r)
	case r.Action == Produce:
		m.sendFailed(s, c, err)
	case r.Action == SendOffsets && (err == NotInGroup || err == InvalidState && m.AbortsUnverified):
		m.abort(s, c)
	case err == Fenced && m.GoesOnIfFenced:
		app := &s.Apps[c]
		s.endAttempt(app)
		app.Phase, app.Todo, app.From, app.Producer = Replacing, 0, app.To, m.nextProducer(app.Producer)
	default:
		m.exit(s, c)
	}
}

func (m *Model) succeeded(s *State, r Request) {
	app := &s.Apps[r.From]
	p := &app.Producer
	switch r.Action {
	case AddPartitions:
		p.Added, p.Started = p.Added|only(OutputLog), true
	case AddOffsets:
		p.Added, p.Started = p.Added|only(OffsetsLog), true
	case Produce:
		increment(s, &p.Sequence)
		m.returned(s, r.From)
	case SendOffsets:
		app.Phase = Committing
	case InitProducerID:
		if *p = (Producer{Epoch: s.Transactions[r.ID].Epoch, Second: p.Second}); app.Phase != Polling {
			m.aborted(s, r.From)
		}
	default:
		m.ended(s, r)
	}
}

func (m *Model) ended(s *State, r Request) {
	app := &s.Apps[r.From]
	p, bumps := &app.Producer, app.Producer.Bumps
	if *p = (Producer{Epoch: p.Epoch, Sequence: p.Sequence, Second: p.Second}); m.Version2 {
		p.Epoch, p.Sequence = s.Transactions[r.ID].Epoch, 0
	}
	switch {
	case r.Action == CommitTransaction:
		app.endBatch()
	case bumps:
		app.Phase = Bumping
	default:
		m.aborted(s, r.From)
	}
}

// sendFailed is TransactionManager.maybeTransitionToErrorState.
func (m *Model) sendFailed(s *State, c Instance, err Error) {
	switch p := &s.Apps[c].Producer; {
	case m.AfterFailedSend == Stop || err == Fenced && m.StopsIfFenced:
		m.exit(s, c)
		return
	case m.Version2:
	case m.AfterFailedSend == BumpEpoch || m.AfterFailedSend == SkipSequence && err == OutOfOrder:
		p.Bumps = true
	case m.AfterFailedSend == SkipSequence:
		increment(s, &p.Sequence)
	}
	m.abort(s, c)
}
