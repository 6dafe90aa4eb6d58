package model

// This file holds the abstractions that keep the cluster and no log. The controller and the faults take Kafka's own
// steps. Every broker reads its metadata at once, since the controller accepts no proposal from one that has not.
// Each abstraction adds a few marks, which say what the logs and the deposed leaders of a real run can be like.

// marks are what the abstractions without logs know of one broker.
type marks struct {
	// incomplete: the log may lack a committed entry. It belongs to CompleteReplicas.
	incomplete bool
	// deposed: the broker has led and is still in the ISR, so it may be elected again with the follower positions
	// of its earlier term. It belongs to CompleteReplicas.
	deposed bool
	// reloaded: the broker may have rebuilt its producer state from a snapshot. It belongs to Reloads.
	reloaded bool
}

// HasNoLogs reports that a is the cluster alone, with marks in place of the logs.
func (a Abstraction) HasNoLogs() bool { return a >= CompleteReplicas }

// HasNoLogs reports that s is a state of an abstraction without logs.
func (s *State) HasNoLogs() bool { return s.abstraction.HasNoLogs() }

// Unsafe reports that a state of an abstraction without logs is one that its search looks for.
func (s *State) Unsafe() bool {
	leader := s.where((*Replica).Leads)
	switch {
	case s.overflowed:
		return true
	case s.abstraction == Reloads:
		return leader&s.where(func(r *Replica) bool { return r.reloaded }) != 0
	case s.abstraction == Terms:
		return s.termsLeft == 0
	}
	complete := s.where(func(r *Replica) bool { return !r.incomplete })
	return complete == 0 || leader&^complete != 0
}

// dropLogs writes to out the cluster of s, as an abstraction without logs has it. No broker has a mark.
func (m *Model) dropLogs(s, out *State) {
	m.kafka.blank(out)
	out.controller, out.scenarioState, out.budget = s.controller, s.scenarioState, OfBrokers(s.budget)
	out.searchState = searchState{abstraction: m.options.Abstraction, relaxed: relaxedTimeouts, justIsolated: s.justIsolated, justCut: s.justCut}
	for i := range s.rf {
		r := &s.replicas[i]
		out.replicas[i] = Replica{
			timeouts: r.timeouts, up: r.up, stoppedCleanly: r.stoppedCleanly, newDisk: r.newDisk, diskReported: r.diskReported,
			brokerScenarioState: r.brokerScenarioState,
		}
		if r.nInbox == 0 && !r.joinerRestarted {
			out.replicas[i].proposed = r.proposed
		}
		for link := range s.Brokers().All {
			out.replicas[i].timeouts[link] = min(r.timeouts[link], 1)
		}
	}
	m.readMetadata(out)
}

// readMetadata leaves the controller's leader, if it runs, as the only one, and with the controller's view.
func (m *Model) readMetadata(s *State) {
	c := &s.controller
	c.LeaderEpoch, s.producer.leaders = 0, 0
	for b := range s.Brokers().All {
		r := s.Replica(b)
		pending := r.proposed
		if r.nInbox > 0 || r.joinerRestarted {
			pending = 0
		}
		r.resign()
		r.dropUpdates(r.nInbox)
		r.epoch, r.unfollowed, r.snapshots, r.starting, r.registered = 0, 0, 0, false, 0
		if b == c.Leader && r.up {
			r.isr, r.proposed, r.view = c.ISR, pending, s.view()
		} else {
			r.version = 0
		}
	}
	if m.kafka.hasScenario {
		m.kafka.afterStep(s, Step{Action: Elect})
	}
}

// clusterSteps are Kafka's steps without the producer, the fetches and the reading of metadata.
func (m *Model) clusterSteps(s *State) {
	k := &m.kafka
	s = m.withFreeTimeouts(s)
	k.answerProposals(s)
	k.assignDirectories(s)
	k.trackBrokers(s)
	k.electIfLeaderless(s)
	for leader := range s.where((*Replica).Leads).All {
		for follower := range (s.Replicas() &^ s.controller.ISR).All {
			if s.Replica(follower).up && k.mayJoin(s, leader, follower) {
				k.expandISR(s, leader, follower)
			}
		}
	}
	k.assignEarly(s)
	if k.hasScenario {
		k.startVoters(s)
		k.healCuts(s)
		m.lagInVain(s)
	}
	k.disruptions(s)
}

// lagInVain starts a Lag event without a proposal. It stands for one by a leader with unread metadata.
func (m *Model) lagInVain(s *State) {
	k := &m.kafka
	if e := k.current(s); e.Verb == Lag && s.where(func(r *Replica) bool { return r.turn == awaited }) == 0 {
		for b := range (k.targets(s, e.Target) & s.controller.ISR).All {
			k.fork(s).Replica(b).turn = awaited
			k.take(Step{Action: RefuseISR, Peer: b, Event: uint8(s.event) + 1})
		}
	}
}

func (m *Model) endClusterStep(from, to *State, step Step) {
	if timesOutFreely(&from.budget) {
		to.clearTimeouts()
	}
	m.readMetadata(to)
	switch from.abstraction {
	case CompleteReplicas:
		m.noteCompleteness(from, to, step)
	case Reloads:
		noteReloads(from, to, step)
	default:
		if from.where((*Replica).Leads)&^to.where((*Replica).Leads) != 0 {
			to.termsLeft = max(from.termsLeft, 1) - 1
		}
	}
}

// eagerShrinks takes a proposal to shrink the ISR together with the controller's answer. A follower that may lag
// still may when the controller answers, unless a cut or an event has healed its link. So the proposal can wait.
var eagerShrinks = reduction{
	levels: keepsVerdicts, preserves: recordFacts | watermarkFacts, survives: knownEffects &^ followsScenario,
	within:  withoutLogs,
	filters: map[Action]filter{ProposeShrink: answerAtOnce},
}

func answerAtOnce(m *Model, _, to *State, _ Step) bool {
	if to.nCuts > 0 || !to.awaitsAnswer() {
		return true
	}
	m.proposing.copyFrom(to)
	m.kafka.answerProposals(&m.proposing)
	return false
}
