package links

import (
	"slices"
	"testing"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"kafkamc/internal/replay/proxy/proxytest"
	"kafkamc/internal/replay/segment"
	"kafkamc/internal/replay/segment/segmenttest"
)

// serveLog answers a fetch from the log A, B, C, and anything else with success.
func serveLog(request kmsg.Request) kmsg.Response {
	response := request.ResponseKind()
	if fetch, ok := request.(*kmsg.FetchRequest); ok {
		log := segmenttest.Log("A", "B", "C")
		skipped := segment.Prefix(log, int(fetch.Topics[0].Partitions[0].FetchOffset))
		partition := kmsg.NewFetchResponseTopicPartition()
		partition.RecordBatches = log[len(skipped):]
		response.(*kmsg.FetchResponse).Topics = []kmsg.FetchResponseTopic{{Partitions: []kmsg.FetchResponseTopicPartition{partition}}}
	}
	return response
}

// fetchFrom is a fetch by broker 2.
func fetchFrom(offset int64) *kmsg.FetchRequest {
	request := kmsg.NewPtrFetchRequest()
	request.Version, request.ReplicaState.ID = 15, 2
	request.Topics = []kmsg.FetchRequestTopic{{Partitions: []kmsg.FetchRequestTopicPartition{{FetchOffset: offset}}}}
	return request
}

func wantFetched(t *testing.T, client *proxytest.Client, want ...string) {
	t.Helper()
	response := fetchFrom(0).ResponseKind()
	client.Receive(response)
	var batches []byte
	if partition := fetched(response); partition != nil {
		batches = partition.RecordBatches
	}
	if got, err := segment.Values(batches); err != nil || !slices.Equal(got, want) {
		t.Errorf("fetched %v, %v; want %v", got, err, want)
	}
}

func eventually(t *testing.T, holds func() bool) {
	t.Helper()
	if err := Until(t.Context(), func() (bool, error) { return holds(), nil }); err != nil {
		t.Fatal(err)
	}
}

func controllerRig(t *testing.T) (*Controller, *proxytest.Client, <-chan kmsg.Request) {
	t.Helper()
	addr, served := proxytest.Server(t, serveLog)
	link, err := NewController(t.Context(), addr)
	if err != nil {
		t.Fatal(err)
	}
	return link, proxytest.Dial(t, link.Addr()), served
}

func TestHeartbeats(t *testing.T) {
	for name, c := range map[string]struct {
		session           Session
		heartbeat         kmsg.BrokerHeartbeatRequest
		answered, renewed bool
	}{
		"renewed":                {Renewed, kmsg.BrokerHeartbeatRequest{}, true, true},
		"renewed while starting": {Renewed, kmsg.BrokerHeartbeatRequest{WantFence: true}, true, false},
		"silent":                 {Silent, kmsg.BrokerHeartbeatRequest{}, false, false},
		"catching up":            {Starting, kmsg.BrokerHeartbeatRequest{WantFence: true}, true, false},
		"asking to shut down":    {Stopping, kmsg.BrokerHeartbeatRequest{WantShutdown: true}, false, false},
	} {
		t.Run(name, func(t *testing.T) {
			link, broker, _ := controllerRig(t)
			link.SetSession(2, c.session)
			c.heartbeat.BrokerID, c.heartbeat.CurrentMetadataOffset = 2, 9
			code := broker.Ask(&c.heartbeat).(*kmsg.BrokerHeartbeatResponse).ErrorCode
			if answered, renewed := code == 0, len(link.renewals()) > 0; answered != c.answered || renewed != c.renewed {
				t.Errorf("answered %t and renewed %t, want %t and %t", answered, renewed, c.answered, c.renewed)
			}
			if !link.Applied(2, 10) || link.Applied(2, 11) {
				t.Error("the metadata offset of the heartbeat was not noted")
			}
		})
	}
}

func TestAStartingBrokerStaysFenced(t *testing.T) {
	link, broker, served := controllerRig(t)
	link.Restart(2)
	broker.Ask(&kmsg.BrokerHeartbeatRequest{BrokerID: 2})
	if got := (<-served).(*kmsg.BrokerHeartbeatRequest); !got.WantFence || !link.Recovered(2) {
		t.Errorf("the controller got %+v, and recovered is %t", got, link.Recovered(2))
	}
}

func TestASessionOutlastsItsBroker(t *testing.T) {
	_, broker, served := controllerRig(t)
	broker.Ask(&kmsg.BrokerHeartbeatRequest{BrokerID: 2, BrokerEpoch: 5})
	<-served
	if again := (<-served).(*kmsg.BrokerHeartbeatRequest); again.BrokerID != 2 || again.BrokerEpoch != 5 {
		t.Errorf("the link repeats %+v", again)
	}
}

func TestMetadataStopsAtTheHorizon(t *testing.T) {
	link, broker, served := controllerRig(t)
	link.Reveal(2, 1)
	broker.Send(fetchFrom(0))
	wantFetched(t, broker, "A")
	broker.Send(fetchFrom(1))
	<-served
	<-served
	link.Reveal(2, 2)
	wantFetched(t, broker, "B")
}

func propose(isr ...int32) *kmsg.AlterPartitionRequest {
	return &kmsg.AlterPartitionRequest{Version: 2, BrokerID: 1, Topics: []kmsg.AlterPartitionRequestTopic{{
		Partitions: []kmsg.AlterPartitionRequestTopicPartition{{NewISR: isr}},
	}}}
}

func TestUnplannedProposalsAreTurnedBack(t *testing.T) {
	for _, wanted := range [][]int{nil, {1, 2}} {
		link, leader, served := controllerRig(t)
		link.ExpectProposal(1, wanted)
		answer := leader.Ask(propose(1, 3)).(*kmsg.AlterPartitionResponse)
		if code := answer.Topics[0].Partitions[0].ErrorCode; code != kerr.OperationNotAttempted.Code || len(served) > 0 {
			t.Errorf("expecting %v: error %d, and the controller got %d requests", wanted, code, len(served))
		}
	}
}

func TestAShrinkDropsOnlyWhomTheTraceDoes(t *testing.T) {
	link, leader, served := controllerRig(t)
	link.ExpectProposal(1, []int{1, 2})
	leader.Send(propose(1))
	eventually(t, func() bool { return link.link(1).proposal != nil })
	if spared, _ := link.Proposed(1); !slices.Equal(spared, []int{2}) || len(served) > 0 {
		t.Errorf("spared %v, and the controller got %d requests", spared, len(served))
	}
	if refusal, err := link.SubmitProposal(1); refusal != "" || err != nil {
		t.Fatal(refusal, err)
	}
	if got := (<-served).(*kmsg.AlterPartitionRequest).Topics[0].Partitions[0].NewISR; !slices.Equal(got, []int32{1, 2}) {
		t.Errorf("the controller got ISR %v", got)
	}
	link.FinishProposal(1)
	leader.Receive(propose().ResponseKind())
}
