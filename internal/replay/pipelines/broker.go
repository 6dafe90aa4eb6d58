package pipelines

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"strconv"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"kafkamc/internal/replay/cluster"
	"kafkamc/internal/replay/links"
	"kafkamc/internal/replay/proxy"
)

// Broker is a cluster of one node, with a client that bypasses every proxy. With one replica, a log is ideal until the power fails.
type Broker struct {
	*cluster.Cluster
	client *kgo.Client
	admin  *kadm.Client
}

const node cluster.Node = 1

// StartBroker takes the cluster's size and the settings for its internal topics from itself, and the rest from config.
func StartBroker(ctx context.Context, config cluster.Config) (*Broker, error) {
	properties := cluster.Properties{
		"offsets.topic.num.partitions": "1", "transaction.state.log.num.partitions": "1",
		"transaction.state.log.replication.factor": "1", "transaction.state.log.min.isr": "1",
		"group.initial.rebalance.delay.ms": "0", "auto.create.topics.enable": "false",
	}
	maps.Copy(properties, config.BrokerProperties)
	config.Brokers, config.Combined, config.BrokerProperties = 1, true, properties
	c, err := cluster.Start(ctx, config)
	if err != nil {
		return nil, err
	}
	client, err := kgo.NewClient(kgo.SeedBrokers(c.Addr(node)), kgo.RecordPartitioner(kgo.ManualPartitioner()), kgo.ProducerLinger(0),
		kgo.RetryBackoffFn(func(int) time.Duration { return 20 * time.Millisecond }), kgo.RequestRetries(1000), kgo.MetadataMinAge(20*time.Millisecond))
	if err != nil {
		c.Close()
		return nil, err
	}
	return &Broker{c, client, kadm.NewClient(client)}, nil
}

// Close kills the broker.
func (b *Broker) Close() {
	b.client.Close()
	b.Cluster.Close()
}

// Bootstrap is the broker's own address.
func (b *Broker) Bootstrap() string { return b.Addr(node) }

// CreateTopic returns once the broker leads every partition.
func (b *Broker) CreateTopic(ctx context.Context, name string, partitions int) error {
	if _, err := b.admin.CreateTopic(ctx, int32(partitions), 1, nil, name); err != nil {
		return fmt.Errorf("cannot create %s: %w", name, err)
	}
	return links.Until(ctx, func() (bool, error) {
		ends, err := b.admin.ListEndOffsets(ctx, name)
		return err == nil && ends.Error() == nil && len(ends[name]) == partitions, nil // The topic is on its way.
	})
}

// Produce writes a record in a batch of its own.
func (b *Broker) Produce(ctx context.Context, topic string, partition int32, value string) error {
	return b.client.ProduceSync(ctx, &kgo.Record{Topic: topic, Partition: partition, Value: []byte(value)}).FirstErr()
}

// Read is what franz-go's consumer gets from the start of a topic's first partition. open reports a transaction that holds a read_committed reader up.
func (b *Broker) Read(ctx context.Context, topic string, level kgo.IsolationLevel) (values []string, open bool, _ error) {
	topics, err := b.admin.ListTopics(ctx, topic)
	if err != nil {
		return nil, false, err
	}
	partition, request := kmsg.NewFetchRequestTopicPartition(), kmsg.NewPtrFetchRequest()
	partition.PartitionMaxBytes = 32 << 20
	if request.Topics = []kmsg.FetchRequestTopic{{Topic: topic, TopicID: topics[topic].ID, Partitions: []kmsg.FetchRequestTopicPartition{partition}}}; level == kgo.ReadCommitted() {
		request.IsolationLevel = 1
	}
	response, err := request.RequestWith(ctx, b.client.Broker(int(node)))
	if err != nil || len(response.Topics) == 0 {
		return nil, false, cmp.Or(err, errors.New("a fetch has no answer for "+topic))
	}
	answer := &response.Topics[0].Partitions[0]
	fetched, _ := kgo.ProcessFetchPartition(kgo.ProcessFetchPartitionOpts{IsolationLevel: level}, answer, kgo.DefaultDecompressor(), nil)
	for _, record := range fetched.Records {
		values = append(values, string(record.Value))
	}
	return values, answer.LastStableOffset < answer.HighWatermark, fetched.Err
}

// Committed has the group's offset of each partition, or -1. pending says which have one in an open transaction too.
func (b *Broker) Committed(ctx context.Context, group, topic string, partitions int) (offsets []int, pending []bool, _ error) {
	offsets, pending = make([]int, partitions), make([]bool, partitions)
	for _, stable := range []bool{false, true} {
		request := kmsg.NewPtrOffsetFetchRequest()
		request.Version, request.Group, request.RequireStable = 7, group, stable
		request.Topics = []kmsg.OffsetFetchRequestTopic{{Topic: topic, Partitions: []int32{0, 1}[:partitions]}}
		answer, err := proxy.Ask(ctx, b.Bootstrap(), request)
		response, ok := answer.(*kmsg.OffsetFetchResponse)
		if !ok || err != nil || len(response.Topics) == 0 || response.ErrorCode != 0 {
			return nil, nil, cmp.Or(err, errors.New("the group's offsets cannot be fetched"))
		}
		for _, p := range response.Topics[0].Partitions {
			if pending[p.Partition] = p.ErrorCode == kerr.UnstableOffsetCommit.Code; !stable {
				offsets[p.Partition] = int(p.Offset)
			}
		}
	}
	return offsets, pending, nil
}

// Front is a proxy that clients take for the broker. handle gets each request that does not name the broker's address.
func (b *Broker) Front(ctx context.Context, handle proxy.Handler) (front *proxy.Proxy, err error) {
	listening := make(chan struct{})
	defer close(listening)
	front, err = proxy.Listen(ctx, b.Bootstrap(), func(call *proxy.Call) {
		switch call.Request.(type) {
		case *kmsg.MetadataRequest, *kmsg.FindCoordinatorRequest:
			<-listening
			response, err := call.Forward()
			redirect(response, front.Addr())
			call.Finish(response, err)
		default:
			handle(call)
		}
	})
	return front, err
}

func redirect(response kmsg.Response, addr string) {
	_, digits, _ := net.SplitHostPort(addr) // It is a listener's.
	number, _ := strconv.ParseInt(digits, 10, 32)
	switch port := int32(number); r := response.(type) {
	case *kmsg.MetadataResponse:
		for i := range r.Brokers {
			r.Brokers[i].Port = port
		}
	case *kmsg.FindCoordinatorResponse:
		r.Port = port
		for i := range r.Coordinators {
			r.Coordinators[i].Port = port
		}
	}
}
