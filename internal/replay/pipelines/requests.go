package pipelines

import (
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"kafkamc/internal/replay/consumer"
	"kafkamc/pipeline/model"
)

// ActionOf is the step that a request stands for, or 0.
func ActionOf(request kmsg.Request) model.Action {
	switch r := request.(type) {
	case *kmsg.OffsetCommitRequest:
		return model.OffsetCommit
	case *kmsg.InitProducerIDRequest:
		if r.TransactionalID != nil {
			return model.InitProducerID
		}
	case *kmsg.AddPartitionsToTxnRequest:
		return model.AddPartitions
	case *kmsg.ProduceRequest:
		if r.TransactionID != nil {
			return model.Produce
		}
	case *kmsg.AddOffsetsToTxnRequest:
		return model.AddOffsets
	case *kmsg.TxnOffsetCommitRequest:
		return model.SendOffsets
	case *kmsg.EndTxnRequest:
		if r.Commit {
			return model.CommitTransaction
		}
		return model.AbortTransaction
	}
	return 0
}

// codeOf is the error of a response, or of its first partition. All partitions of these requests share their fate.
func codeOf(response kmsg.Response) int16 {
	switch r := response.(type) {
	case *kmsg.OffsetCommitResponse:
		return r.Topics[0].Partitions[0].ErrorCode
	case *kmsg.InitProducerIDResponse:
		return r.ErrorCode
	case *kmsg.AddPartitionsToTxnResponse:
		return r.Topics[0].Partitions[0].ErrorCode
	case *kmsg.ProduceResponse:
		return r.Topics[0].Partitions[0].ErrorCode
	case *kmsg.AddOffsetsToTxnResponse:
		return r.ErrorCode
	case *kmsg.TxnOffsetCommitResponse:
		return r.Topics[0].Partitions[0].ErrorCode
	case *kmsg.EndTxnResponse:
		return r.ErrorCode
	}
	return 0
}

// answers has the model's word for each error code that it knows.
var answers = map[int16]model.Error{
	0: model.NoError,

	kerr.ConcurrentTransactions.Code:    model.Concurrent,
	kerr.CoordinatorLoadInProgress.Code: model.Concurrent,
	kerr.CoordinatorNotAvailable.Code:   model.Concurrent,
	kerr.NotCoordinator.Code:            model.Concurrent,
	kerr.NotEnoughReplicas.Code:         model.Concurrent,
	kerr.UnknownMemberID.Code:           model.NotInGroup,
	kerr.IllegalGeneration.Code:         model.NotInGroup,
	kerr.ProducerFenced.Code:            model.Fenced,
	kerr.InvalidProducerEpoch.Code:      model.Fenced,
	kerr.InvalidTxnState.Code:           model.InvalidState,
	kerr.TransactionAbortable.Code:      model.InvalidState,
	kerr.OutOfOrderSequenceNumber.Code:  model.OutOfOrder,
}

func codeName(code int16) string {
	if code == 0 {
		return "no error"
	}
	return kerr.TypedErrorForCode(code).Message
}

func offsetOf(number int64) model.Offset { return model.Offset(number + 1) }

func committedBy(request *kmsg.OffsetCommitRequest) (offsets model.Offsets) {
	for _, t := range request.Topics {
		for _, p := range t.Partitions {
			offsets[p.Partition] = offsetOf(p.Offset)
		}
	}
	return offsets
}

func wire(offsets model.Offsets) consumer.Offsets {
	numbers := consumer.Offsets{}
	for p := range offsets.Partitions().All {
		numbers[int32(p)] = int64(offsets[p].Number())
	}
	return numbers
}
