package model

import "kafkamc/fault"

// Step is one transition. Fields that its action does not use are zero.
type Step struct {
	Action Action
	// Instance takes the step, or is struck by it.
	Instance Instance
	Records  Set[Record]
	// Offsets are those that the step commits, or the positions that it takes.
	Offsets Offsets
	// Request is the one that the step sends, or leaves in the network. Error is its answer.
	Request Request
	Error   Error
	// Late: the request was in the network, and nobody waits for its answer.
	Late bool
	// InWorker: it happens in the thread to which the application hands records.
	InWorker bool
	// Written: a plain send that has failed was stored all the same.
	Written bool
	// Skips: the application gives up on the record whose handling has failed.
	Skips bool
	// Owners has the instance that each partition is assigned to.
	Owners [MaxPartitions]Instance
	// ID and Log say whose marker is written where, whose transaction times out, or which log is struck.
	ID  ID
	Log Log
}

// Action is a kind of step.
type Action uint8

// The actions. Those from OffsetCommit to AbortTransaction are requests.
const (
	OffsetCommit Action = iota + 1
	InitProducerID
	AddPartitions
	Produce
	AddOffsets
	SendOffsets
	CommitTransaction
	AbortTransaction

	Arrive
	Start
	Join
	Assign
	Sync
	FetchOffsets
	ResetOffset
	Poll
	PollAgain
	AutoCommit
	Handle
	HandOver
	Seek
	WriteMarker
	TimeOutAbandoned
	FallBehind

	Rebalance
	Throw
	Crash
	Stall
	Drop
	Expire
	TimeOutCommit
	TimeOutTransaction
	ExpireOffsets
	LoseTail
	actionCount
)

// actions has the method of Kafka's that each step stands for. The application's own steps have none.
var actions = [actionCount]struct{ name, method string }{
	OffsetCommit:      {"offset-commit", "OffsetMetadataManager.commitOffset"},
	InitProducerID:    {"init-producer-id", "TransactionCoordinator.handleInitProducerId"},
	AddPartitions:     {"add-partitions", "TransactionCoordinator.handleAddPartitionsToTransaction"},
	Produce:           {"produce", "ReplicaManager.handleProduceAppend"},
	AddOffsets:        {"add-offsets", "KafkaApis.handleAddOffsetsToTxnRequest"},
	SendOffsets:       {"send-offsets", "OffsetMetadataManager.commitTransactionalOffset"},
	CommitTransaction: {"commit-transaction", "TransactionCoordinator.handleEndTransaction"},
	AbortTransaction:  {"abort-transaction", "TransactionCoordinator.handleEndTransaction"},

	Arrive:           {"arrive", "UnifiedLog.appendAsLeader"},
	Start:            {"start", "KafkaConsumer.subscribe"},
	Join:             {"join", "ConsumerCoordinator.onJoinPrepare"},
	Assign:           {"assign", "GroupMetadataManager.completeClassicGroupJoin"},
	Sync:             {"sync", "ConsumerCoordinator.onJoinComplete"},
	FetchOffsets:     {"fetch-offsets", "ConsumerCoordinator.initWithCommittedOffsetsIfNeeded"},
	ResetOffset:      {"reset-offset", "FetchCollector.handleInitializeErrors"},
	Poll:             {"poll", "FetchCollector.collectFetch"},
	PollAgain:        {"poll-again", "KafkaConsumer.poll"},
	AutoCommit:       {"auto-commit", "ConsumerCoordinator.maybeAutoCommitOffsetsAsync"},
	Handle:           {"handle", ""},
	HandOver:         {"hand-over", ""},
	Seek:             {"seek", "KafkaConsumer.seek"},
	WriteMarker:      {"write-marker", "ProducerAppendInfo.appendEndTxnMarker"},
	TimeOutAbandoned: {"time-out-abandoned", "TransactionCoordinator.abortTimedOutTransactions"},
	FallBehind:       {"fall-behind", "ReplicaFetcherThread.processPartitionData"},

	Rebalance:          {"rebalance", "GroupMetadataManager.prepareRebalance"},
	Throw:              {"throw", ""},
	Crash:              {"crash", "GroupMetadataManager.expireClassicGroupMemberHeartbeat"},
	Stall:              {"stall", "AbstractCoordinator.handlePollTimeoutExpiry"},
	Drop:               {"drop", "NetworkClient.processDisconnection"},
	Expire:             {"expire", "RecordAccumulator.expiredBatches"},
	TimeOutCommit:      {"time-out-commit", "TransactionalRequestResult.await"},
	TimeOutTransaction: {"time-out-transaction", "TransactionCoordinator.abortTimedOutTransactions"},
	ExpireOffsets:      {"expire-offsets", "OffsetMetadataManager.cleanupExpiredOffsets"},
	LoseTail:           {"lose-tail", "UnifiedLog.truncateTo"},
}

func (a Action) String() string { return actions[a].name }

// Method is the one in Kafka's source that the action stands for, or empty.
func (a Action) Method() string { return actions[a].method }

// Actions lists all of them.
func Actions() (all []Action) {
	for a := OffsetCommit; a < actionCount; a++ {
		all = append(all, a)
	}
	return all
}

// Spends returns the kind of fault that the step is, if it is one.
func (s Step) Spends() (fault.Kind, bool) {
	if s.Action < Rebalance {
		return 0, false
	}
	return kinds[s.budgetIndex()], true
}

// Intent is the same for steps that stand for each other under other settings, whatever comes of them.
func (s Step) Intent() Step {
	s.Offsets, s.Error, s.Request = Offsets{}, NoError, Request{Action: s.Request.Action}
	return s
}

// Request is what a client sends to a broker. The zero value is none.
type Request struct {
	Action Action
	From   Instance
	// Accepted are the partitions for which the group would accept the member id and generation that it carries.
	Accepted Set[Partition]
	Offsets  Offsets
	ID       ID
	Epoch    Epoch
	Sequence uint8
	Record   Record
	Attempt  Attempt
}

// Error is a broker's answer. It has one value for all error codes that clients treat alike.
type Error uint8

// The answers.
const (
	NoError Error = iota
	// Concurrent is retried until the coordinator has written its markers.
	Concurrent
	// NotInGroup stands for UNKNOWN_MEMBER_ID, ILLEGAL_GENERATION and STALE_MEMBER_EPOCH.
	NotInGroup
	// Fenced stands for PRODUCER_FENCED and INVALID_PRODUCER_EPOCH.
	Fenced
	// InvalidState stands for INVALID_TXN_STATE and TRANSACTION_ABORTABLE.
	InvalidState
	OutOfOrder
)

var errorNames = [...]string{
	Concurrent: "CONCURRENT_TRANSACTIONS", NotInGroup: "ILLEGAL_GENERATION", Fenced: "PRODUCER_FENCED",
	InvalidState: "INVALID_TXN_STATE", OutOfOrder: "OUT_OF_ORDER_SEQUENCE_NUMBER",
}

func (e Error) String() string { return errorNames[e] }
