package model

import "kafkamc/fault"

// These are the capacities of a state. A run that needs more is flagged, never cut off silently: see Overflowed.
const (
	// maxLog fits the earlier batch and five copies of two records.
	maxLog = 12
	// maxInbox fits two changes for each of four faults.
	maxInbox = 8
	// maxOrphans fits both records of three dropped connections.
	maxOrphans = 6
	// maxTimeouts is what a link's count has bits for.
	maxTimeouts = 7
	// maxCuts is how many zone partitions and splits can last at one time.
	maxCuts = 3
	// These are what a batch has bits for.
	maxSequence = 1<<sequenceBits - 1
	maxEpoch    = 1<<epochBits - 1
	maxSession  = 1<<sessionBits - 1
)

// State is the whole system between two steps. Unused slots are zero, so states compare with ==.
type State struct {
	shared
	replicas [MaxRF]Replica
}

// shared is all of a state but its replicas.
type shared struct {
	producer   producer
	orphans    [maxOrphans]orphan
	controller Controller
	// budget is the faults that may still happen.
	budget   fault.Set
	nOrphans uint8
	// These repeat the configuration, so that methods of State such as Brokers and aboveMinISR need no Config.
	rf              BrokerID
	minISR, retries uint8
	fireAndForget   bool
	idempotent      bool
	// exposed is every record that was ever below a leader's high watermark.
	exposed    RecordSet
	overflowed bool
	unmodelled bool
	scenarioState
	searchState
}

// copyFrom leaves out the replicas that neither state has.
func (s *State) copyFrom(from *State) {
	copy(s.replicas[:], from.replicas[:max(s.rf, from.rf)])
	s.shared = from.shared
}

// Controller is the controller's record of the partition and its brokers.
type Controller struct {
	Leader      BrokerID
	LeaderEpoch Epoch
	ISR         BrokerSet
	ELR         BrokerSet
	// LastKnownLeader is set when the partition loses its leader, with ELR only. An election clears
	// it, unless an AssignDirectory holds that election as if ELR were off.
	LastKnownLeader BrokerID
	Fenced          BrokerSet
	// Stopping brokers are in a controlled shutdown.
	Stopping BrokerSet
	// Unassigned brokers have registered with another disk than the partition names: they have registered a new
	// disk and not yet reported it, or reported it and not yet registered.
	Unassigned BrokerSet
	Assignment
}

// Replica is one broker's copy of the partition and its own, possibly stale, view.
type Replica struct {
	log [maxLog]batch
	// snapshots has a bit for each offset with a producer state snapshot.
	snapshots uint16
	// inbox is the metadata about its own leadership that has yet to reach the broker.
	inbox [maxInbox]update
	// reported is each follower's last fetch offset plus one, or zero before its first fetch.
	reported [MaxRF + 1]Offset
	// timeouts is how often each link may still time out: 0 is the controller's, the rest brokers'.
	timeouts [MaxRF + 1]uint8

	// synced <= end and highWatermark <= end. While the broker is down, highWatermark is its checkpoint.
	end, synced, highWatermark Offset
	// loadedFrom is the snapshot that the producer state in memory was rebuilt from.
	loadedFrom Offset
	epoch      Epoch
	nInbox     uint8
	up         bool
	// stoppedCleanly is the clean shutdown marker.
	stoppedCleanly bool
	// newDisk: it is down, and will register with a directory that the controller has not seen.
	newDisk bool
	// diskReported: the partition names that directory already.
	diskReported bool
	// unfollowed is the first epoch in which a stopping broker no longer fetches.
	unfollowed Epoch
	// starting: it has restarted, and opens its port to clients only once unfenced (BrokerServer.startup).
	starting bool
	// touched: a fault has hit a prompt broker's links, which may stay bad, so slow steps no longer wait for it.
	touched bool
	marks
	// source is the leader that the follower has truncated for, if kafka.truncationPhase is set. Otherwise it is a
	// deposed leader whose fetch response the follower may still be reading.
	source BrokerID

	// isr is the committed ISR as a leader knows it. It is empty unless the broker believes it leads.
	isr BrokerSet
	// proposed is the ISR in a pending AlterPartition request (a proposal).
	proposed   BrokerSet
	epochStart Offset
	// joinerRestarted: the proposal carries an old broker epoch for the replica it adds.
	joinerRestarted bool
	// Only a leader keeps the replica list of its view.
	view
	brokerScenarioState
}

// update tells a broker that it leads in epoch with isr or, with an empty isr, that it does not.
type update struct {
	epoch Epoch
	isr   BrokerSet
	// thenUnfenced is who has been unfenced after it, and before the next update.
	thenUnfenced BrokerSet
	// rebalanced: the broker no longer leads, but is still in the ISR.
	rebalanced bool
	view
}

// Brokers is the Replicas, and any broker that a reassignment adds or has removed.
func (s *State) Brokers() BrokerSet { return (s.rf + 1).set() - 2 }

func (s *State) where(is func(*Replica) bool) (set BrokerSet) {
	for i := range s.rf {
		if is(&s.replicas[i]) {
			set |= (i + 1).set()
		}
	}
	return set
}

// EventsOver is how many events of the scenario have happened.
func (s *State) EventsOver() int { return int(s.event) }

// NoQuorum reports that the controller can decide nothing.
func (s *State) NoQuorum() bool { return s.noQuorum }

// Open is the records sent whose outcome the application has not been told.
func (s *State) Open() RecordSet { return s.producer.open() }

// aboveMinISR is how many members isr has more than min.insync.replicas.
func (s *State) aboveMinISR(isr BrokerSet) int { return isr.Len() - int(s.minISR) }

func (s *State) underMinISR(isr BrokerSet) bool { return s.aboveMinISR(isr) < 0 }

// Replica is broker b's replica.
func (s *State) Replica(b BrokerID) *Replica { return &s.replicas[b-1] }

// Controller is the controller's view.
func (s *State) Controller() Controller { return s.controller }

// Budget is the faults that may still happen.
func (s *State) Budget() fault.Set { return s.budget }

// SetBudget replaces the faults that may still happen, for a search that starts in the middle of a run.
// The Model that takes s further must have them in its Options, with those that have happened.
func (s *State) SetBudget(faults fault.Set) { s.budget = faults }

// Acked is the records reported to the application as sent.
func (s *State) Acked() RecordSet { return s.producer.acked }

// Failed is the records reported to the application as failed.
func (s *State) Failed() RecordSet { return s.producer.failed }

// Sequenced is the records that an idempotent producer has numbered and is still trying to
// deliver. It counts on the brokers to take nothing later before them.
func (s *State) Sequenced() RecordSet {
	if !s.idempotent {
		return 0
	}
	return s.producer.open()
}

// Stopped reports whether the producer sends nothing more until the application restarts, and the
// record whose error was fatal to it.
func (s *State) Stopped() (Record, bool) { return s.producer.stoppedBy, s.producer.stoppedBy != 0 }

// Exposed is the records that a consumer could have read at some time.
func (s *State) Exposed() RecordSet { return s.exposed }

// Overflowed reports that the run has outgrown the state. Nothing can be said of what follows.
func (s *State) Overflowed() bool { return s.overflowed }

// Unmodelled reports that the run has met one of the failures in Producer.Unmodelled. From there on it shows what
// the Java client would do.
func (s *State) Unmodelled() bool { return s.unmodelled }

// Up reports whether the broker's process runs.
func (r *Replica) Up() bool { return r.up }

// Leads reports whether the broker believes that it leads.
func (r *Replica) Leads() bool { return r.isr != 0 }

// LeaderEpoch is the newest epoch that the broker knows.
func (r *Replica) LeaderEpoch() Epoch { return r.epoch }

// ISR is the committed ISR as a leader knows it.
func (r *Replica) ISR() BrokerSet { return r.isr }

// HighWatermark is the replica's own high watermark.
func (r *Replica) HighWatermark() Offset { return r.highWatermark }

// Outside is the brokers that a leader's replica list lacks.
func (r *Replica) Outside() BrokerSet { return r.outside }

// MinISRChanges is how many changes of min.isr a leader has replayed.
func (r *Replica) MinISRChanges() int { return int(r.version) }

// Lagging reports that an event keeps the replica out of the ISR.
func (r *Replica) Lagging() bool { return r.outUntil != 0 }

// CutOff reports that an event has partitioned the broker for good.
func (r *Replica) CutOff() bool { return r.isolated() }
