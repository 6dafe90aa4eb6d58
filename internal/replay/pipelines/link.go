package pipelines

import (
	"slices"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"kafkamc/internal/replay/links"
	"kafkamc/internal/replay/proxy"
	"kafkamc/internal/replay/segment"
	"kafkamc/pipeline/model"
)

// A link stands between one process and the broker. It holds each request that is a step of the model. The
// client's timers are set to fire all the time, and the link decides when that has an effect.
type link struct {
	*proxy.Proxy
	// automatic: the client commits by itself. unstable: it is to ask as one that does not wait for stable offsets.
	automatic, unstable bool

	mutex sync.Mutex
	linkState
}

type linkState struct {
	// open lets everything pass. The next three let heartbeats, OffsetFetch and automatic commits pass.
	open, heartbeats, offsetFetches, commits bool
	// wanted are the offsets of the automatic commit to hold. Any other is answered with a retriable error.
	wanted model.Offsets
	// limit is the offset from which fetches return nothing.
	limit model.Offsets

	// held are the requests that wait for their step.
	held []*proxy.Call
	// fetching has the offsets of the last fetch, and highest those of any automatic commit.
	fetching, highest model.Offsets
	joined, synced    bool
	// rejoining lasts from a JoinGroup request to the next SyncGroup request.
	rejoining bool
}

func (l *link) with(change func(*linkState)) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	change(&l.linkState)
}

func (l *link) state() (s linkState) {
	l.with(func(now *linkState) { s = *now })
	return s
}

func (l *link) handle(call *proxy.Call) {
	switch request := call.Request.(type) {
	case *kmsg.HeartbeatRequest:
		if s := l.state(); !s.heartbeats && !s.open {
			call.Answer(request.ResponseKind())
			return
		}
	case *kmsg.JoinGroupRequest:
		// A new member's first request only asks for its id.
		l.with(func(s *linkState) {
			s.joined, s.heartbeats, s.rejoining = s.joined || request.MemberID != "" || request.Version < 4, false, true
		})
	case *kmsg.SyncGroupRequest:
		l.with(func(s *linkState) { s.rejoining = false })
		defer l.with(func(s *linkState) { s.synced = true })
	case *kmsg.OffsetFetchRequest:
		l.offsetFetch(call, request)
		return
	case *kmsg.FetchRequest:
		l.fetch(call, request)
		return
	case *kmsg.OffsetCommitRequest:
		if l.automatic && !l.isWanted(call, request) {
			return
		}
	}
	if ActionOf(call.Request) == 0 || l.state().open {
		call.Pass()
	} else {
		l.with(func(s *linkState) { s.held = append(s.held, call) })
	}
}

// offsetFetch waits for its step. If the consumer is to rejoin or close first, the request must make way, and gets a retriable error.
func (l *link) offsetFetch(call *proxy.Call, request *kmsg.OffsetFetchRequest) {
	var s linkState
	if links.Until(call.Context(), func() (bool, error) {
		s = l.state()
		return s.offsetFetches || s.open || s.commits || s.rejoining, nil
	}) != nil {
		return
	}
	request.RequireStable = request.RequireStable && !l.unstable
	response, err := call.Forward()
	// Only an automatic commit could show that the consumer has got a position.
	if fetched, ok := response.(*kmsg.OffsetFetchResponse); ok && (s.commits || s.rejoining) && l.automatic {
		fetched.ErrorCode = kerr.CoordinatorLoadInProgress.Code
		for i := range fetched.Groups {
			fetched.Groups[i].ErrorCode = fetched.ErrorCode
		}
	}
	call.Finish(response, err)
}

// isWanted deals with an automatic commit, unless it is the one that a step waits for.
func (l *link) isWanted(call *proxy.Call, request *kmsg.OffsetCommitRequest) (wanted bool) {
	offsets, passes := committedBy(request), false
	l.with(func(s *linkState) {
		for p := range offsets {
			s.highest[p] = max(s.highest[p], offsets[p])
		}
		if wanted, passes = offsets == s.wanted, s.commits || s.open; wanted {
			s.wanted = model.Offsets{}
		}
	})
	switch {
	case wanted:
	case passes:
		call.Pass()
	default:
		response := kmsg.OffsetCommitResponse{Version: request.Version}
		for _, t := range request.Topics {
			topic := kmsg.OffsetCommitResponseTopic{Topic: t.Topic, TopicID: t.TopicID}
			for _, p := range t.Partitions {
				topic.Partitions = append(topic.Partitions, kmsg.OffsetCommitResponseTopicPartition{Partition: p.Partition, ErrorCode: kerr.CoordinatorLoadInProgress.Code})
			}
			response.Topics = append(response.Topics, topic)
		}
		call.Answer(&response)
	}
	return wanted
}

// fetch cuts the answer off at the limit. It ends any fetch session, so that each request names its offsets.
func (l *link) fetch(call *proxy.Call, request *kmsg.FetchRequest) {
	request.SessionID, request.SessionEpoch = 0, -1
	l.with(func(s *linkState) {
		for _, t := range request.Topics {
			for _, p := range t.Partitions {
				s.fetching[p.Partition] = offsetOf(p.FetchOffset)
			}
		}
	})
	response, err := call.Forward()
	if fetched, ok := response.(*kmsg.FetchResponse); ok && err == nil && !l.state().open {
		time.Sleep(10 * time.Millisecond) // The broker does not wait while it has records, even hidden ones.
		for _, t := range fetched.Topics {
			for i := range t.Partitions {
				p := &t.Partitions[i]
				limit := int64(l.state().limit[p.Partition].Number())
				if hidden := slices.IndexFunc(segment.Split(p.RecordBatches), func(b segment.Batch) bool { return b.Offset() >= limit }); hidden >= 0 {
					p.HighWatermark = max(limit, segment.Split(p.RecordBatches)[0].Offset())
					p.RecordBatches, p.LastStableOffset = segment.Prefix(p.RecordBatches, hidden), p.HighWatermark
				}
			}
		}
	}
	call.Finish(response, err)
}

// take returns the oldest held request of a kind whose sender still waits for it, or nil.
func (l *link) take(action model.Action) (call *proxy.Call) {
	l.with(func(s *linkState) {
		s.held = slices.DeleteFunc(s.held, func(c *proxy.Call) bool { return c.Context().Err() != nil })
		if i := slices.IndexFunc(s.held, func(c *proxy.Call) bool { return ActionOf(c.Request) == action }); i >= 0 {
			call = s.held[i]
			s.held = slices.Delete(s.held, i, i+1)
		}
	})
	return call
}

// cutHeld ends the connections of all held requests, which then never arrive.
func (l *link) cutHeld() {
	l.with(func(s *linkState) {
		for _, call := range s.held {
			call.Cut()
		}
		s.held = nil
	})
}
