package model

// latePartitions lets a partition strike only just before its first timeout. It does nothing but
// allow timeouts, so any run can put it off until then. An event keeps its place.
var latePartitions = reduction{
	levels: keepsTraces, preserves: recordFacts | watermarkFacts, survives: knownEffects,
	within:  withBrokers,
	filters: map[Action]filter{Isolate: markIsolated, ProposeShrink: timesOutIsolated},
}

// hurriedPartitions takes a partition and that timeout as one step.
var hurriedPartitions = reduction{
	levels: keepsVerdicts, preserves: latePartitions.preserves, survives: latePartitions.survives,
	within:  withBrokers,
	filters: map[Action]filter{Isolate: timeOutAtOnce},
}

func markIsolated(_ *Model, _, to *State, step Step) bool {
	if step.Event == 0 {
		to.justIsolated = step.Broker
	}
	return true
}

// firstTimeouts are the only steps tried right after a partition.
func (m *Model) firstTimeouts(s *State) {
	if c := &s.controller; !(c.Fenced | c.Stopping).Has(s.justIsolated) && !s.noQuorum {
		m.kafka.fence(s, s.justIsolated)
	}
	m.kafka.shrinkISRs(s)
}

func timesOutIsolated(_ *Model, from, _ *State, step Step) bool {
	b := from.justIsolated
	return b == 0 || b == step.Broker || from.dropped(step).Has(b)
}

// dropped is the followers that a ProposeShrink leaves out.
func (s *State) dropped(step Step) BrokerSet { return s.Replica(step.Broker).isr &^ step.ISR }

func timeOutAtOnce(m *Model, from, to *State, step Step) bool {
	if step.Event != 0 {
		return true
	}
	m.aside = *to
	m.from = &m.aside
	m.firstTimeouts(&m.aside)
	m.from = from
	return false
}
