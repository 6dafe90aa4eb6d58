// Package model describes a pipeline as pure transitions: a consumer group reads a topic, handles each record and
// commits, with or without transactions. Each actor has a file. Logs are ideal, unless a fault cuts one back.
//
// A request and its answer are one step. A request that would get a retriable error is a step that is not possible yet.
// The reduce files, abstract.go and pack.go only make the search faster.
package model

// Config is what the clients, the brokers and the application do. It says nothing of how a run starts.
type Config struct {
	Records, Partitions int

	Commit Commit
	// AutoCommit: the client also commits by itself, by the rule Timer, although Commit is not automatic.
	AutoCommit bool
	Timer      Commit
	// External: the effect of a record is outside Kafka, so that no abort undoes it.
	External bool
	// Async: the application hands each record to another thread.
	Async   bool
	OnError OnError
	// RetriesFirst: the application tries a record again some times before it skips it.
	RetriesFirst bool

	Protocol GroupProtocol
	// ResetToLatest is auto.offset.reset.
	ResetToLatest bool
	// CommitsStart: a consumer that resets to the latest offset commits it at once.
	CommitsStart bool
	// CommitsOnRevoke: an automatic commit precedes the revocation of a partition.
	CommitsOnRevoke bool
	// Background: a rebalance goes on while the application handles records.
	Background bool
	// AbortsOnRevoke: such a rebalance makes the client abort the open transaction.
	AbortsOnRevoke bool
	// OneAtATime: a poll returns one record.
	OneAtATime bool
	// FailsOnDrop: a commit whose connection drops is not sent again. It fails, and the consumer rejoins.
	// If it does so in the background, it may meanwhile return records that it has fetched, whose commits then wait.
	FailsOnDrop bool
	// LeaderEpochs: the consumer notices that its input was truncated (KIP-320).
	LeaderEpochs bool
	// WaitsPastEnd: a position past the end of the log is not reset.
	WaitsPastEnd bool
	// AssignmentEpochs: a member may commit with an older epoch, if it has held the partition since (KIP-1251).
	AssignmentEpochs bool

	IDs    TransactionalIDs
	Rewind Rewind
	// Version2 raises the epoch at the end of each transaction (KIP-890, part 2).
	Version2 bool
	// VerifiesRecords and VerifiesOffsets: a write opens a transaction only if the coordinator has it (KIP-890, part 1).
	VerifiesRecords, VerifiesOffsets bool
	// GroupMetadata and StableOffsets are the two halves of KIP-447.
	GroupMetadata, StableOffsets bool
	// StopsIfFenced: a send with an old epoch is fatal. Otherwise the producer tries to abort.
	StopsIfFenced bool
	// GoesOnIfFenced: the application then drops its batch without a seek, and takes a new producer. Otherwise it exits.
	GoesOnIfFenced bool
	// AbortsUnverified: offsets that fail verification only abort the transaction. Otherwise that error is fatal.
	AbortsUnverified bool
	AfterFailedSend  AfterFailedSend
	// ReadUncommitted is the isolation level of whoever reads the output.
	ReadUncommitted bool
}

// Commit says when offsets are committed.
type Commit uint8

// The first four are a client's automatic commits.
const (
	// InPoll commits the position, but only inside poll and close.
	InPoll Commit = iota
	// OnTimer commits the position from another thread, at any time.
	OnTimer
	// AtNextPoll commits, at any time, the position that the consumer had when poll was last called.
	AtNextPoll
	// Marked commits, at any time, the records for which the handler has returned.
	Marked
	Before
	After
	InTransaction
)

// Automatic reports that the client commits by itself.
func (c Commit) Automatic() bool { return c < Before }

// OnError is what the application does when its handler throws, or a plain send fails.
type OnError uint8

// The policies. In a transaction, Retry and Close abort it first.
const (
	Retry OnError = iota
	Skip
	Close
	Die
)

// GroupProtocol is how a group rebalances.
type GroupProtocol uint8

// Eager and Cooperative are the classic protocol. Incremental is group.protocol=consumer (KIP-848).
const (
	Eager GroupProtocol = iota
	Cooperative
	Incremental
)

// TransactionalIDs says what a transactional.id is derived from.
type TransactionalIDs uint8

// The choices.
const (
	PerInstance TransactionalIDs = iota
	PerProcess
	PerPartition
)

// Rewind is where the application seeks to after an abort.
type Rewind uint8

// The choices.
const (
	ToCommitted Rewind = iota
	ToBatch
	Nowhere
)

// AfterFailedSend is how a producer of transaction version 1 goes on when a send has failed.
type AfterFailedSend uint8

// The choices.
const (
	// BumpEpoch aborts, and asks for a new epoch (KIP-360).
	BumpEpoch AfterFailedSend = iota
	// ReuseSequence aborts, and gives the next record the failed one's sequence number.
	ReuseSequence
	// SkipSequence aborts, and goes on with the next sequence number. It bumps its epoch only if that is refused.
	SkipSequence
	// Stop is fatal.
	Stop
)

// Transactional reports that offsets are committed in transactions.
func (c *Config) Transactional() bool { return c.Commit == InTransaction }

// rule is the one by which the client commits, if it is automatic.
func (c *Config) rule() Commit {
	if c.AutoCommit {
		return c.Timer
	}
	return c.Commit
}

// NewGroupMatters reports that a group without a committed offset can behave differently from one at offset 0.
func (c *Config) NewGroupMatters() bool { return c.ResetToLatest && !c.CommitsStart }
