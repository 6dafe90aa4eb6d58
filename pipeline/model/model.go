package model

import "kafkamc/fault"

// Origin is how a run starts. Always, c1 is the only instance that runs, and has every partition at offset 0.
type Origin struct {
	// NewGroup: nothing is committed yet.
	NewGroup bool
	// Empty: the records have yet to arrive. Otherwise all are there, and a poll may still return only some.
	Empty bool
}

// OriginFor lets records arrive one by one only if the end of the input matters: for a reset, or for a truncation.
func OriginFor(newGroup bool, faults fault.Set) Origin {
	return Origin{newGroup, newGroup || faults[fault.OffsetsExpire] > 0 || faults[fault.LoseInput] > 0}
}

// Initial is the first state.
func (c *Config) Initial(origin Origin, faults fault.Set) (s State) {
	all := Set[Partition](1<<c.Partitions - 1)
	app, g := &s.Apps[0], &s.Group
	app.Phase, app.Consumer.Assigned, s.Input.Partitions = Polling, all, all
	g.Members[0] = Member{Active: true, Accepted: everyPartition}
	for p := range all.All {
		app.Consumer.Position[p] = FirstOffset
	}
	if !origin.NewGroup {
		g.Committed = app.Consumer.Position
	}
	for !origin.Empty && int(s.Input.Arrived) < c.Records {
		s.Input.arrive()
	}
	if c.Transactional() {
		app.Producer.Epoch = 1
	}
	for id := range c.UsedIDs() {
		s.Transactions[id].Epoch = 1
	}
	c.SetBudget(&s, faults)
	return s
}

// Model takes steps. Goroutines cannot share one.
type Model struct {
	Config

	// now is the state that Next was given, and next the one being made.
	now   *State
	next  State
	yield func(Step, *State)
	// moved is set by each step. Without yield, the model only finds out whether there is one.
	moved bool
}

// New returns a model of the configuration.
func New(c Config) *Model { return &Model{Config: c} }

// Next yields every step from s with its successor, in a fixed order. It keeps neither state.
func (m *Model) Next(s *State, yield func(Step, *State)) {
	if s.Overflow {
		return
	}
	m.now, m.yield = s, yield
	m.progress()
	m.optional()
	m.faults()
}

// AtRest reports that nothing more will happen by itself: no step is left but faults and optional ones.
func (m *Model) AtRest(s *State) bool {
	m.now, m.yield, m.moved = s, nil, false
	m.progress()
	return !m.moved
}

// progress takes the steps that are sure to happen, sooner or later, unless a fault comes first.
func (m *Model) progress() {
	for c := range Instance(Instances) {
		if m.now.Apps[c].Phase == Off {
			continue
		}
		m.application(c)
		if m.yield == nil && m.moved {
			return
		}
		m.consumer(c)
	}
	m.assign()
	m.transactionCoordinator()
	if m.now.allOff() {
		m.start()
	}
}

// optional takes the steps that may never happen, or that change no record's fate by themselves.
func (m *Model) optional() {
	if int(m.now.Input.Arrived) < m.Records {
		m.emit(Step{Action: Arrive, Records: only(m.begin().Input.arrive())})
	}
	for c := range Instance(Instances) {
		m.autoCommit(c)
	}
	if !m.now.allOff() {
		m.start()
	}
	m.deliverHeld()
	m.takeAnyOffsets()
}

// begin starts a successor. A step that turns out to be impossible just does not emit it.
func (m *Model) begin() *State {
	m.next = *m.now
	m.next.forgotten = State{}.forgotten
	return &m.next
}

func (m *Model) emit(step Step) {
	if m.moved = true; m.yield == nil {
		return
	}
	if m.next.abstract {
		m.next.replenish()
	}
	m.yield(step, &m.next)
}

func (s *State) allOff() bool { return s.Apps[0].Phase == Off && s.Apps[1].Phase == Off }
