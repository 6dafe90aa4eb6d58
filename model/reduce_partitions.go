package model

import "kafkamc/fault"

// latePartitions injects a partition only just before its first timeout. A partition does nothing but allow
// timeouts, so any run can put it off until then. Two kinds are not put off: one that is an event, and one that
// keeps a prompt broker from reading its metadata.
var latePartitions = reduction{
	levels: keepsTraces, preserves: recordFacts | watermarkFacts, survives: knownEffects | promptEffects,
	within:  withBrokers,
	filters: map[Action]filter{Isolate: noteIsolated, ProposeShrink: timesOutIsolated},
}

// eagerPartitions takes a partition and its first timeout as one step.
var eagerPartitions = reduction{
	levels: keepsVerdicts, preserves: latePartitions.preserves, survives: latePartitions.survives,
	within:  withBrokers,
	filters: map[Action]filter{Isolate: timeOutAtOnce},
}

// lateCuts is latePartitions for a cut between zones. While it is the only cut and all voters run, it only disables
// steps, and enables none except timeouts and an unanswered controlled shutdown.
var lateCuts = reduction{
	levels: keepsTraces, preserves: latePartitions.preserves, survives: knownEffects&^followsScenario | promptEffects,
	within:  withBrokers,
	filters: map[Action]filter{IsolateZone: noteCut, SplitZones: noteCut, ProposeShrink: timesOutSevered},
}

// liftsMetadataWait reports that after the step, slow steps no longer have to wait for some broker to read its
// metadata.
func (m *Model) liftsMetadataWait(from, to *State) bool {
	switch {
	case !m.kafka.config.Timing.bindsBrokers():
		return false
	case from.abstraction != Exact:
		return m.deposedAndConnected(from) != m.deposedAndConnected(to)
	}
	return m.kafka.metadataDue(from) != m.kafka.metadataDue(to)
}

func noteCut(m *Model, from, to *State, _ Step) bool {
	to.justCut = to.nCuts == 1 && to.votersDown == 0 && to.budget[fault.Restart] == 0 && !m.kafka.config.Layout.Combined && !m.liftsMetadataWait(from, to)
	return true
}

func timesOutSevered(m *Model, from, _ *State, step Step) bool {
	for f := range from.dropped(step).All {
		if m.kafka.severed(from, step.Broker, f) {
			return true
		}
	}
	return !from.justCut
}

func noteIsolated(m *Model, from, to *State, step Step) bool {
	if step.Event == 0 && !m.liftsMetadataWait(from, to) {
		to.justIsolated = step.Broker
	}
	return true
}

// firstTimeouts are the only steps tried right after a partition or a cut.
func (m *Model) firstTimeouts(s *State) {
	c := &s.controller
	for b := range (s.Brokers() &^ c.Fenced &^ c.Stopping).All {
		if (b == s.justIsolated || s.justCut && m.kafka.cutFromController(s, b)) && !s.noQuorum {
			m.kafka.fence(s, b)
		}
	}
	m.kafka.shrinkISRs(s)
}

func timesOutIsolated(_ *Model, from, _ *State, step Step) bool {
	b := from.justIsolated
	return b == 0 || b == step.Broker || from.dropped(step).Has(b)
}

// dropped is the followers that a ProposeShrink leaves out.
func (s *State) dropped(step Step) BrokerSet { return s.Replica(step.Broker).isr &^ step.ISR }

func timeOutAtOnce(m *Model, from, to *State, _ Step) bool {
	if to.justIsolated == 0 {
		return true
	}
	m.aside.copyFrom(to)
	m.from = &m.aside
	m.firstTimeouts(&m.aside)
	m.from = from
	return false
}
