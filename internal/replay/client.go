package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"kafkamc/internal/replay/cluster"
	"kafkamc/internal/replay/segment"
)

// client administers and consumes, past the links. It names the node for each request, since the
// brokers' metadata is stale on purpose.
type client struct {
	nodes   map[cluster.Node]*kgo.Client
	topicID [16]byte
}

func newClient(c *cluster.Cluster) (*client, error) {
	nodes := map[cluster.Node]*kgo.Client{}
	for _, id := range append(c.Brokers(), cluster.Controller) {
		node, err := kgo.NewClient(kgo.SeedBrokers(c.Addr(id)), kgo.RequestTimeoutOverhead(time.Minute))
		if err != nil {
			return &client{nodes: nodes}, err
		}
		nodes[id] = node
	}
	return &client{nodes: nodes}, nil
}

func (c *client) close() {
	for _, node := range c.nodes {
		node.Close()
	}
}

func (c *client) at(id cluster.Node) kmsg.Requestor { return c.nodes[id].SeedBrokers()[0] }

var errNoPartition = errors.New("the answer leaves out the partition")

func (c *client) createTopic(ctx context.Context, replicas []int, properties cluster.Properties) error {
	wanted := kmsg.CreateTopicsRequestTopic{
		Topic: topic, NumPartitions: -1, ReplicationFactor: -1,
		ReplicaAssignment: []kmsg.CreateTopicsRequestTopicReplicaAssignment{{Replicas: wireIDs(replicas)}},
	}
	for name, value := range properties {
		wanted.Configs = append(wanted.Configs, kmsg.CreateTopicsRequestTopicConfig{Name: name, Value: &value})
	}
	request := kmsg.NewPtrCreateTopicsRequest()
	request.Topics = append(request.Topics, wanted)
	response, err := request.RequestWith(ctx, c.at(cluster.Controller))
	if err == nil {
		err = errNoPartition
		for _, created := range response.Topics {
			c.topicID, err = created.TopicID, kerr.ErrorForCode(created.ErrorCode)
		}
	}
	return failedTo("create the topic", err)
}

// reassign puts the replicas in another order. That moves no data and elects nobody.
func (c *client) reassign(ctx context.Context, replicas []int) error {
	request := kmsg.NewPtrAlterPartitionAssignmentsRequest()
	request.Topics = []kmsg.AlterPartitionAssignmentsRequestTopic{{
		Topic: topic, Partitions: []kmsg.AlterPartitionAssignmentsRequestTopicPartition{{Replicas: wireIDs(replicas)}},
	}}
	response, err := request.RequestWith(ctx, c.at(cluster.Controller))
	if err == nil {
		err = cmp.Or(kerr.ErrorForCode(response.ErrorCode), errNoPartition)
		for _, t := range response.Topics {
			err = kerr.ErrorForCode(t.Partitions[0].ErrorCode)
		}
	}
	return failedTo("reorder the replicas", err)
}

// elect asks for the election that the controller's timers hold every five minutes: the preferred
// one, or the unclean one. Comparing states shows what comes of it.
func (c *client) elect(ctx context.Context, unclean bool) error {
	request := kmsg.NewPtrElectLeadersRequest()
	if unclean {
		request.ElectionType = 1
	}
	request.Topics = []kmsg.ElectLeadersRequestTopic{{Topic: topic, Partitions: []int32{0}}}
	_, err := request.RequestWith(ctx, c.at(cluster.Controller))
	return failedTo("ask for an election", err)
}

// serves reports whether a broker takes requests, which a new process does only once unfenced.
func (c *client) serves(ctx context.Context, broker cluster.Node) bool {
	_, err := kmsg.NewPtrMetadataRequest().RequestWith(ctx, c.at(broker))
	return err == nil
}

// consume returns what a broker serves to a consumer that starts at offset 0.
func (c *client) consume(ctx context.Context, broker cluster.Node) ([]string, error) {
	values := []string{}
	for { // an answer ends with its segment
		served, err := c.fetch(ctx, broker, len(values))
		if err != nil {
			return nil, err
		}
		if len(served.RecordBatches) == 0 {
			return segment.Pad(values, int(served.HighWatermark)), nil
		}
		if values, err = segment.AppendValues(values, served.RecordBatches); err != nil {
			return nil, err
		}
	}
}

func (c *client) fetch(ctx context.Context, broker cluster.Node, offset int) (*kmsg.FetchResponseTopicPartition, error) {
	partition := kmsg.NewFetchRequestTopicPartition()
	partition.FetchOffset, partition.PartitionMaxBytes = int64(offset), 1<<20
	request := kmsg.NewPtrFetchRequest()
	request.ReplicaID = -1 // a consumer
	request.Topics = []kmsg.FetchRequestTopic{{
		Topic: topic, TopicID: c.topicID, Partitions: []kmsg.FetchRequestTopicPartition{partition},
	}}
	response, err := request.RequestWith(ctx, c.at(broker))
	if err != nil {
		return nil, err
	}
	if len(response.Topics) == 0 || len(response.Topics[0].Partitions) == 0 {
		return nil, errNoPartition
	}
	served := &response.Topics[0].Partitions[0]
	return served, kerr.ErrorForCode(served.ErrorCode)
}

func wireIDs(brokers []int) []int32 {
	ids := make([]int32, len(brokers))
	for i, broker := range brokers {
		ids[i] = int32(broker)
	}
	return ids
}

func failedTo(what string, err error) error {
	if err != nil {
		return fmt.Errorf("cannot %s: %w", what, err)
	}
	return nil
}
