package model

import (
	"cmp"
	"slices"
)

// Reduction says how much of the state space a search may leave out. Each part gives its
// argument in its own file, and the tests compare each level with NoReduction.
type Reduction uint8

// The levels. Each includes the one before.
const (
	// NoReduction takes every step and merges no states.
	NoReduction Reduction = iota
	// KeepTraces merges states with the same future and skips steps that no shortest run needs.
	KeepTraces
	// KeepVerdicts also takes some steps eagerly, together with the step before. That preserves which properties
	// can break, but not the length of the shortest counterexample.
	KeepVerdicts
	// KeepViolations also stops counting timeouts and retries. This relaxed model is an over-approximation with
	// fewer states: a property that holds in it holds in the exact model, but a counterexample may be spurious.
	KeepViolations
)

// The levels at which a reduction may be on, by what it keeps.
var (
	keepsTraces     = []Reduction{KeepTraces, KeepVerdicts, KeepViolations}
	keepsVerdicts   = []Reduction{KeepVerdicts, KeepViolations}
	keepsViolations = []Reduction{KeepViolations}
)

// The abstractions in which a reduction may be on. Without such a list it is on only in the Exact model.
var (
	onlyTracked = []Abstraction{TrackedAck, TrackedRead, TrackedEarlierBatch}
	withoutLogs = []Abstraction{CompleteReplicas, Reloads, Terms}
	withBrokers = slices.Concat([]Abstraction{Exact}, onlyTracked, withoutLogs)
	everywhere  = append([]Abstraction{AbstractLog}, withBrokers...)
)

// These sets shorten the declarations of reductions. They name each member, so that a new fact or effect is in none
// of them, and turns the reductions off until someone has checked it.
const (
	recordFacts    = Outcomes | LeaderLogs | OutOfTurn | ProducerStop
	watermarkFacts = LeaderWatermarks | FollowerLogs

	producerEffects = endsRequests | endsBatches | agesBatches | resends | refusesBatch
	brokerEffects   = movesLeader | sparesLeader | stopsBroker | allowsTimeouts | losesUnsynced | losesDisk | interruptsSync | targetsZone
	// scenarioEffects leave out those that some reductions do not survive.
	scenarioEffects = followsScenario | ordersProducer | changesElections | movesReplicas
	knownEffects    = producerEffects | brokerEffects | scenarioEffects | tearsLog | changesMinISR
	promptEffects   = awaitsAcks | awaitsRetries | awaitsMetadata
)

// A reduction leaves out steps or states.
type reduction struct {
	levels []Reduction
	// The reduction is off unless it preserves all that the properties read, and survives (stays sound under) every
	// effect of the faults and events.
	preserves Facts
	survives  effects
	// suits reports whether the reduction is sound for a configuration. Nil means that it always is.
	suits func(*kafka) bool
	// within lists the abstractions that it applies to. Nil means only the Exact model.
	within []Abstraction

	// filters look at the steps of some actions.
	filters map[Action]filter
	// merge replaces a state with the representative of its class.
	merge func(*Model, *State)
}

// A filter reports whether to keep a step. It may also take further steps in to.
type filter func(m *Model, from, to *State, step Step) bool

// reductions are in the order in which they apply.
var reductions = []*reduction{
	&postElectionAbstraction,
	&eagerFailures, &eagerRequests, &independentBrokers, &eagerReturns, &staleProposals,
	&latePartitions, &eagerPartitions, &lateCuts, &eagerShrinks, &highestWatermarks, &eagerWatermarks,
	&settledPositions, &deadFields, &coarseWatermarks, &rankedEpochs, &symmetry,
}

// reducer is the reductions that are on.
type reducer struct {
	filters [Actions][]filter
	merges  []func(*Model, *State)
	reads   Facts
	// relaxed is the counters that the initial state does without.
	relaxed relaxation
	// abstractsAfterElection says that PostElection is sound for this model.
	abstractsAfterElection bool
	// aside is scratch space for a modified copy of a state, whose steps are taken in place of the original's.
	aside State
	// proposing is the same for answerAtOnce, which may run while aside is in use.
	proposing State
	// aliases is a cache, indexed by the number of events over and by whether zones still matter.
	aliases [MaxEvents + 1][2]aliases
}

// searchState is what reductions and abstractions keep in a state. Kafka's steps only copy it.
type searchState struct {
	// justIsolated is the broker that the last step cut off.
	justIsolated BrokerID
	// justCut says that the last step made a cut between zones, and that there is no other cut.
	justCut      bool
	relaxed      relaxation
	postElection postElectionKind
	// lateRefusals is how often a post-election state may still answer NOT_ENOUGH_REPLICAS_AFTER_APPEND. It is
	// counted only where each such answer adds a copy of the record to the log.
	lateRefusals uint8
	// forgetting is set until a leader has refused a batch that it holds, in a search whose violations all need
	// that.
	forgetting forgetting

	abstraction Abstraction
	// hazards and confirmed belong to AbstractLog. confirmed is how many sequences of the producer's session have
	// been acknowledged under their present numbers.
	hazards   hazards
	confirmed sequence
	// termsLeft belongs to Terms. It is how many more leaders must be deposed or stop.
	termsLeft uint8
}

func (m *Model) chooseReductions() {
	m.reads = cmp.Or(m.options.Reads, recordFacts)
	if m.options.Abstraction.tracksEntry() {
		m.reads |= LeaderWatermarks
	}
	if m.uses(&relaxedCounters) {
		m.relaxed = m.kafka.config.relaxable()
		m.kafka.awaited &= relaxedDuties(m.kafka.config.Producer.withDrops(m.options.Faults))
	}
	for _, r := range reductions {
		if !m.uses(r) {
			continue
		}
		for action, f := range r.filters {
			m.filters[action] = append(m.filters[action], f)
		}
		if r.merge != nil {
			m.merges = append(m.merges, r.merge)
		}
	}
	m.abstractsAfterElection = m.allows(&postElectionAbstraction)
}

func (m *Model) uses(r *reduction) bool {
	return slices.Contains(r.levels, m.options.Reduction) && m.allows(r)
}

func (m *Model) allows(r *reduction) bool {
	if a := m.options.Abstraction; !slices.Contains(r.within, a) && (r.within != nil || a != Exact) {
		return false
	}
	all := effectsOf(&m.options.Faults) | m.kafka.effectsFrom[0] | m.kafka.lateEffects(m.options.Faults)
	if m.kafka.awaited != 0 {
		all |= awaitsAcks
	}
	if m.kafka.awaited&^readAcks != 0 {
		all |= awaitsRetries
	}
	// A relaxed model may take a slow step too soon, which only adds runs.
	if m.kafka.awaitsBrokers && m.relaxed == 0 {
		all |= awaitsMetadata
	}
	return m.reads&^r.preserves == 0 && all&^r.survives == 0 && (r.suits == nil || r.suits(&m.kafka))
}

// expand chooses which steps to try from s. They are all of Kafka's, unless s is abstract, has just been
// partitioned, or has a zone fault pending.
func (m *Model) expand(s *State) {
	m.from = s
	switch {
	case s.justIsolated != 0 || s.justCut:
		m.firstTimeouts(s)
		return
	case s.pendingFault != 0:
		m.kafka.injectPending(s)
		return
	case s.postElection != concrete:
		m.postElectionSteps(s)
	case s.abstraction == AbstractLog:
		m.logSteps(s)
	case s.abstraction.HasNoLogs():
		m.clusterSteps(s)
	case s.abstraction != Exact:
		m.trackedSteps(s)
	default:
		m.kafka.steps(s)
	}
	if s.relaxed.has(relaxedRetries) {
		m.giveUp(s)
	}
}

// refine passes one step through the reductions, and reports whether it is still wanted.
func (m *Model) refine(from, to *State, step Step) bool {
	to.justIsolated, to.justCut = 0, false
	if step.Forgotten && !step.Late {
		to.forgetting = 0
	}
	if from.relaxed != 0 {
		uncount(from, to, step)
	}
	for _, keep := range m.filters[step.Action] {
		if !keep(m, from, to, step) {
			return false
		}
	}
	if from.abstraction != Exact {
		return m.endAbstractStep(from, to, step)
	}
	return from.postElection == concrete || endPostElectionStep(from, to, step)
}

// Canonical replaces s with the representative of all the states that the reductions merge with it.
func (m *Model) Canonical(s *State) {
	for _, merge := range m.merges {
		merge(m, s)
	}
}
