package model

// Application is one instance: a loop that polls, handles each record, and commits.
type Application struct {
	Phase Phase
	// Todo are the records of the batch that are not handled yet.
	Todo Set[Record]
	// From and To are the batch's first offsets, and those after its end.
	From, To Offsets
	// Queue counts the copies of each record that the worker thread has yet to handle.
	Queue   [MaxRecords]uint8
	Attempt Attempt
	// Closing: it exits once its transaction is aborted.
	Closing bool
	// Restarts: it has stopped, and may start at any time. Another instance starts only during a rebalance.
	Restarts bool
	Consumer Consumer
	Producer Producer
}

// Phase is where an application is in its loop.
type Phase uint8

// The phases. Those from SendingOffsets on are for transactions.
const (
	Off Phase = iota
	Polling
	CommittingFirst
	Handling
	CommittingLast
	SendingOffsets
	Committing
	Aborting
	// Bumping asks for the producer's next epoch. Replacing starts a new producer.
	Bumping
	Replacing
	Rewinding
)

func (m *Model) application(c Instance) {
	app := &m.now.Apps[c]
	if request := m.request(m.now, c); request.Action != 0 {
		m.send(request)
	} else if app.Phase == Handling {
		m.handle(c)
	} else if app.Phase == Rewinding {
		m.rewind(c)
	}
	if r, waits := app.queued(); waits {
		s := m.begin()
		s.Apps[c].Queue[r]--
		s.Output.append(s, Entry{Record: r, Status: Committed})
		m.emit(Step{Action: Handle, Instance: c, Records: only(r), InWorker: true})
	}
}

// queued is the record that the worker thread handles next.
func (a *Application) queued() (Record, bool) {
	for r, copies := range a.Queue {
		if copies > 0 {
			return Record(r), true
		}
	}
	return 0, false
}

// start is a new process. It initialises its producer, unless that waits for a partition, and joins the group.
func (m *Model) start() {
	for c := range Instance(Instances) {
		if app := &m.now.Apps[c]; app.Phase != Off || !app.Restarts && (!m.now.Group.Rebalancing || m.now.abstract) {
			continue
		}
		s := m.begin()
		app := &s.Apps[c]
		app.Phase, app.Restarts = Polling, false
		if m.Transactional() && m.IDs != PerPartition {
			// An open transaction of this id is aborted first, as if it had timed out.
			id := m.IDOf(s, c)
			if s.Transactions[id].initialise(s, NoEpoch) != NoError {
				continue
			}
			app.Producer.Epoch = s.Transactions[id].Epoch
		}
		s.Group.join(c)
		m.emit(Step{Action: Start, Instance: c})
	}
}

// takeBatch starts on the records that a poll has returned.
func (m *Model) takeBatch(s *State, c Instance, records Set[Record], from, to Offsets) {
	app := &s.Apps[c]
	app.Phase, app.Todo, app.From, app.To = Handling, records, from, to
	switch m.Commit {
	case Before:
		app.Phase = CommittingFirst
	case InTransaction:
		app.Attempt = s.beginAttempt(m.IDOf(s, c), records)
	default:
	}
}

// handle is for every effect but a transactional write, which is a request.
func (m *Model) handle(c Instance) {
	s := m.begin()
	app := &s.Apps[c]
	r := app.Todo.First()
	step := Step{Action: Handle, Instance: c, Records: only(r)}
	if m.Async {
		step.Action = HandOver
		increment(s, &app.Queue[r])
	} else {
		s.Output.append(s, Entry{Record: r, Status: Committed, Attempt: app.Attempt})
	}
	m.returned(s, c)
	m.emit(step)
}

// returned goes on once the handler is done with the batch's next record.
func (m *Model) returned(s *State, c Instance) {
	app := &s.Apps[c]
	r := app.Todo.First()
	app.Todo &^= only(r)
	if p := m.PartitionOf(r); m.Commit == Marked && app.Consumer.Position[p] != NoOffset {
		left := Offset((app.Todo & s.Input.meantFor(p)).Len())
		app.Consumer.Stored[p] = max(app.To[p], FirstOffset+left) - left
	}
	switch {
	case app.Todo != 0:
	case m.Commit == After:
		app.Phase = CommittingLast
	case m.Commit == InTransaction:
		app.Phase = SendingOffsets
	default:
		app.endBatch()
	}
}

func (a *Application) endBatch() {
	a.Phase, a.Todo, a.From, a.To, a.Attempt = Polling, 0, Offsets{}, Offsets{}, NoAttempt
}

// committed goes on after the application's own commit. If a commit before the handling fails, it drops the batch.
func (a *Application) committed(err Error) {
	if a.Phase == CommittingFirst && err == NoError {
		a.Phase = Handling
	} else {
		a.endBatch()
	}
}

// fail applies the policy for errors to the record in hand. The step gets what a closing consumer commits.
func (m *Model) fail(s *State, step *Step) {
	c := step.Instance
	switch app := &s.Apps[c]; {
	case m.OnError == Die:
		m.exit(s, c)
	case step.Skips && step.InWorker:
		r, _ := app.queued()
		app.Queue[r]--
	case step.Skips:
		if !step.Written {
			s.Attempts[app.Attempt].Records &^= step.Records
		}
		m.returned(s, c)
	case m.Transactional():
		app.Closing = m.OnError == Close
		m.abort(s, c)
	case m.OnError == Close:
		step.Offsets = m.commitAutomatically(s, c)
		m.exit(s, c)
	}
}

// abort gives up the transaction. The producer sends no request if it has begun nothing with a broker.
func (m *Model) abort(s *State, c Instance) {
	app := &s.Apps[c]
	s.endAttempt(app)
	if app.Phase, app.Todo = Aborting, 0; !app.Producer.Started {
		m.aborted(s, c)
	}
}

// aborted goes on once the producer is ready for another transaction.
func (m *Model) aborted(s *State, c Instance) {
	switch app := &s.Apps[c]; {
	case app.Closing:
		m.commitAutomatically(s, c)
		m.exit(s, c)
	case m.Rewind == Nowhere:
		app.endBatch()
	default:
		app.Phase = Rewinding
	}
}

// rewind seeks back, since an abort leaves the position alone. Without a committed offset it takes the batch's first.
func (m *Model) rewind(c Instance) {
	s := m.begin()
	app := &s.Apps[c]
	to, held := app.From, app.Consumer.Position.Partitions()
	if m.Rewind == ToCommitted {
		if m.unstable(s)&held != 0 {
			return
		}
		to = to.with(s.Group.Committed)
	}
	to = to.without(everyPartition &^ held)
	app.Consumer.Position = app.Consumer.Position.with(to)
	app.endBatch()
	m.emit(Step{Action: Seek, Instance: c, Offsets: to})
}

// exit ends the process, and its membership. After a crash that takes a session timeout, in which nothing
// happens that could not happen before the crash.
func (m *Model) exit(s *State, c Instance) {
	app := &s.Apps[c]
	s.endAttempt(app)
	*app = Application{Restarts: true, Producer: m.nextProducer(app.Producer)}
	s.Group.remove(c)
	s.retireMemberID(c)
}
