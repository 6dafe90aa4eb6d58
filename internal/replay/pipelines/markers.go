package pipelines

import (
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"kafkamc/internal/replay/proxy"
)

// markers stands between the transaction coordinator and the partitions. A marker that is not due yet gets a
// retriable error, as from a leader that is short of replicas, so that each can pass by itself.
type markers struct {
	mutex sync.Mutex
	due   map[marker]bool
	open  bool
}

type marker struct {
	producerID int64
	topic      string
}

func (m *markers) allow(one marker) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.due[one] = true
}

func (m *markers) allowAll() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.open = true
}

// takes uses up the permission for a marker.
func (m *markers) takes(one marker) bool {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	defer delete(m.due, one)
	return m.open || m.due[one]
}

func (m *markers) awaited() bool {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return len(m.due) > 0
}

func (m *markers) handle(call *proxy.Call) {
	request, ok := call.Request.(*kmsg.WriteTxnMarkersRequest)
	if !ok {
		call.Pass()
		return
	}
	time.Sleep(10 * time.Millisecond) // The coordinator retries without a pause.
	response := kmsg.WriteTxnMarkersResponse{Version: request.Version}
	for _, all := range request.Markers {
		answer := kmsg.WriteTxnMarkersResponseMarker{ProducerID: all.ProducerID}
		for _, t := range all.Topics {
			result := kmsg.WriteTxnMarkersResponseMarkerTopic{Topic: t.Topic, Partitions: []kmsg.WriteTxnMarkersResponseMarkerTopicPartition{{ErrorCode: kerr.NotEnoughReplicas.Code}}}
			if one := all; m.takes(marker{all.ProducerID, t.Topic}) {
				one.Topics = []kmsg.WriteTxnMarkersRequestMarkerTopic{t}
				request.Markers = []kmsg.WriteTxnMarkersRequestMarker{one}
				written, err := call.Forward()
				if err != nil {
					call.Cut()
					return
				}
				result = written.(*kmsg.WriteTxnMarkersResponse).Markers[0].Topics[0]
			}
			answer.Topics = append(answer.Topics, result)
		}
		response.Markers = append(response.Markers, answer)
	}
	call.Answer(&response)
}
