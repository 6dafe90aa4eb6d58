package model

// Most of a counterexample is the cluster recovering between two faults. This file lets a best-first search take such
// a stretch as one step. It only guides: check replays each run that it finds on the unreduced model.

// A burst says which routine steps it is made of. It takes the first of them that is enabled, for as long as one is.
type burst func(s *State, step Step) bool

var bursts = [...]burst{recovers, catchesUp}

// maxBurst ends a burst whose steps go round in a circle.
const maxBurst = 40

// recovers is true for the steps that bring brokers back and give the partition a leader. They change no log.
func recovers(s *State, step Step) bool {
	switch step.Action {
	case Lead, LearnISR, AcceptISR, RefuseISR, Register, Unfence, Stop, AssignDirectory, Elect, StartVoters:
		return true
	case Fence:
		return !s.Replica(step.Broker).up
	default:
		return false
	}
}

// catchesUp is also true for the steps with which followers copy the leader and join the ISR.
func catchesUp(s *State, step Step) bool {
	switch step.Action {
	case Truncate, Report, ProposeExpand:
		return true
	case Fetch:
		return step.Count > 0
	default:
		return recovers(s, step)
	}
}

// NextInBursts is Next with the state after each burst, and without the fetches that leave a follower behind. steps
// is valid only during the call of emit.
func (m *Model) NextInBursts(s *State, emit func(next *State, steps []Step)) {
	var enabled [len(bursts)]bool
	m.Next(s, func(next *State) {
		step := m.step
		for i, has := range bursts {
			enabled[i] = enabled[i] || has(s, step)
		}
		if step.Action != Fetch || step.Count > 0 && next.Replica(step.Broker).end >= next.Replica(step.Peer).end {
			emit(next, append(m.burst[:0], step))
		}
	})
	for i, has := range bursts {
		if !enabled[i] {
			continue
		}
		if last, steps := m.takeBurst(s, has); len(steps) > 1 {
			emit(last, steps)
		}
	}
}

func (m *Model) takeBurst(s *State, has burst) (last *State, steps []Step) {
	last, next := &m.bursting[0], &m.bursting[1]
	last.copyFrom(s)
	steps, taken := m.burst[:0], true
	m.emit = func(t *State) {
		if !taken && has(last, m.step) && !t.overflowed {
			taken, steps = true, append(steps, m.step)
			next.copyFrom(t)
		}
	}
	for taken && len(steps) < maxBurst && last.pendingFault == 0 && last.justIsolated == 0 && !last.justCut {
		m.from, taken = last, false
		if m.kafka.routine(last); taken {
			last, next = next, last
		}
	}
	return last, steps
}
