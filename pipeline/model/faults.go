package model

import "kafkamc/fault"

// kinds are in the order of the actions from Rebalance on. LoseTail has one for each log.
var kinds = [...]fault.Kind{
	fault.GroupRebalance, fault.HandlerError, fault.AppCrash, fault.AppStall, fault.Drop, fault.Expire, fault.CommitTimeout,
	fault.TransactionTimeout, fault.OffsetsExpire, fault.LoseInput, fault.LoseOutput, fault.LoseOffsets, fault.LoseState,
}

func (s Step) budgetIndex() int {
	if s.Action == LoseTail {
		return int(LoseTail-Rebalance) + int(s.Log)
	}
	return int(s.Action - Rebalance)
}

// Kinds are all that the model has.
func Kinds() (all fault.Kinds) {
	for _, kind := range kinds {
		all = all.With(kind)
	}
	return all
}

// CanHave reports whether a kind of fault can strike this configuration at all.
func (c *Config) CanHave(kind fault.Kind) bool {
	switch kind {
	case fault.CommitTimeout, fault.TransactionTimeout, fault.LoseState:
		return c.Transactional()
	case fault.LoseOutput:
		return !c.External
	default:
		return Kinds().Has(kind)
	}
}

// SetBudget says which faults may still happen.
func (c *Config) SetBudget(s *State, left fault.Set) {
	for i, kind := range kinds {
		if s.budget[i] = 0; c.CanHave(kind) {
			s.budget[i] = left[kind]
		}
	}
}

func (s *State) may(step Step) bool { return s.budget[step.budgetIndex()] > 0 }

// inject emits a fault.
func (m *Model) inject(step Step) {
	m.next.budget[step.budgetIndex()]--
	m.emit(step)
}

func (m *Model) faults() {
	if m.now.budget == (State{}).budget {
		return
	}
	if step := (Step{Action: Rebalance}); m.now.may(step) && !m.now.Group.Rebalancing {
		m.begin().Group.Rebalancing = true
		m.inject(step)
	}
	for c := range Instance(Instances) {
		if m.now.Apps[c].Phase != Off {
			m.faultsOf(c)
		}
	}
	m.timeOutTransactions()
	m.expireOffsets()
	m.loseInput()
	for log := OutputLog; log < logCount; log++ {
		m.loseTail(log)
	}
}

func (m *Model) faultsOf(c Instance) {
	r := m.request(m.now, c)
	if r.Action == InitProducerID || r.Action == AbortTransaction && !m.now.Apps[c].Producer.Started {
		r = Request{}
	}
	for _, row := range [...]struct {
		action Action
		inject func(*Model, Step, Request)
	}{
		{Throw, (*Model).throw}, {Crash, (*Model).crash}, {Stall, (*Model).stall},
		{Drop, (*Model).drop}, {Expire, (*Model).expire}, {TimeOutCommit, (*Model).timeOutCommit},
	} {
		if step := (Step{Action: row.action, Instance: c}); m.now.may(step) {
			row.inject(m, step, r)
		}
	}
}

// failures has a step for each way in which the application can react, if a thread is about to give a record its effect.
func (m *Model) failures(step Step) []Step {
	app := &m.now.Apps[step.Instance]
	if r, waits := app.queued(); waits {
		step.Records, step.InWorker = only(r), true
	} else if app.Phase == Handling && !m.Async {
		step.Records = only(app.Todo.First())
	} else {
		return nil
	}
	retries := step
	if step.Skips = m.OnError == Skip; step.Skips && m.RetriesFirst {
		return []Step{step, retries}
	}
	return []Step{step}
}

// throw comes before the record's effect. In a transaction it may also come after the last record.
func (m *Model) throw(step Step, _ Request) {
	app := &m.now.Apps[step.Instance]
	if app.Producer.Busy {
		return
	}
	for _, step := range m.failures(step) {
		m.fail(m.begin(), &step)
		m.inject(step)
	}
	if app.Phase == SendingOffsets && (m.OnError != Skip || m.RetriesFirst) {
		m.fail(m.begin(), &step)
		m.inject(step)
	}
}

// hold leaves a request in the network.
func (m *Model) hold(step *Step, r Request) *State {
	s := m.begin()
	m.sent(s, r)
	push(s, s.Held[:], r)
	step.Request = r
	return s
}

// crash may leave a request in the network. A plain commit would be refused by then.
func (m *Model) crash(step Step, r Request) {
	m.exit(m.begin(), step.Instance)
	m.inject(step)
	if r.Action != 0 && r.Action != OffsetCommit {
		m.exit(m.hold(&step, r), step.Instance)
		m.inject(step)
	}
}

// stall evicts a member that goes on as if it were one.
func (m *Model) stall(step Step, _ Request) {
	if c := step.Instance; m.now.Group.Members[c].Active && m.now.Apps[c].Consumer.Assigned != 0 {
		s := m.begin()
		s.Group.remove(c)
		s.refuseHeld(c, everyPartition)
		m.inject(step)
	}
}

// drop ends the connection of a request, which the client then sends again. A lost answer is the case in which
// the first copy arrives at once.
func (m *Model) drop(step Step, r Request) {
	for _, r := range [...]Request{r, m.timerCommit(step.Instance)} {
		if r.Action == 0 {
			continue
		}
		s := m.hold(&step, r)
		app := &s.Apps[r.From]
		if r.Action != OffsetCommit {
			app.Producer.Busy = r.Action >= AddPartitions && r.Action <= SendOffsets
		} else if m.FailsOnDrop {
			app.endBatch()
			app.Consumer.Refused, s.Group.Rebalancing = true, true
		}
		m.inject(step)
	}
}

// expire is a write that fails, but may be stored all the same.
func (m *Model) expire(step Step, r Request) {
	if r.Action == Produce {
		step.Records = only(r.Record)
		m.sendFailed(m.hold(&step, r), step.Instance, NoError)
		m.inject(step)
	}
	if m.Transactional() && !m.External {
		return
	}
	for _, step := range m.failures(step) {
		for _, step.Written = range [...]bool{true, false} {
			s := m.begin()
			if step.Written {
				s.Output.append(s, Entry{Record: step.Records.First(), Status: Committed, Attempt: s.Apps[step.Instance].Attempt})
			}
			m.fail(s, &step)
			m.inject(step)
		}
	}
}

// timeOutCommit leaves the outcome unknown. The application may not abort then, so it replaces its producer.
func (m *Model) timeOutCommit(step Step, r Request) {
	if r.Action == CommitTransaction {
		s := m.hold(&step, r)
		app := &s.Apps[step.Instance]
		s.endAttempt(app)
		app.Phase, app.Producer = Replacing, m.nextProducer(app.Producer)
		m.inject(step)
	}
}

func (m *Model) timeOutTransactions() {
	for id := range m.UsedIDs() {
		if step := (Step{Action: TimeOutTransaction, ID: id}); m.now.may(step) && m.now.Transactions[id].State == Ongoing && m.tended(id) {
			s := m.begin()
			s.Transactions[id].fence(s)
			m.inject(step)
		}
	}
}

// expireOffsets stops the application between two batches, for longer than offsets.retention.minutes.
func (m *Model) expireOffsets() {
	step := Step{Action: ExpireOffsets}
	busy := func(app *Application) bool { return app.Phase > Polling || app.Queue != [MaxRecords]uint8{} }
	if !m.now.may(step) || busy(&m.now.Apps[0]) || busy(&m.now.Apps[1]) || m.now.Group.PendingOffsets() != (Offsets{}) {
		return
	}
	s := m.begin()
	for c := range Instance(Instances) {
		if s.Apps[c].Phase != Off {
			m.exit(s, c)
		}
	}
	s.Group.Committed = Offsets{}
	m.inject(step)
}
