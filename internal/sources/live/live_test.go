package live

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"kafkamc/internal/settings"
	"kafkamc/internal/sources"
)

func TestReadsTopics(t *testing.T) {
	_, addr := startFake(t)
	must(newAdmin(t, addr).CreateTopic(t.Context(), 2, 2, map[string]*string{"min.insync.replicas": new("2")}, "audit"))

	cluster := expect(t, Options{BootstrapServer: "PLAINTEXT://" + addr}, "")
	if got := topicNames(cluster); got != "audit orders" || cluster.Origin != "cluster "+addr {
		t.Fatalf("read %q from %q", got, cluster.Origin)
	}
	if audit := cluster.Topics[0]; audit.RF != 2 || audit.Configs["min.insync.replicas"] != "2" {
		t.Errorf("audit is %+v", audit)
	}
	if got := topicNames(expect(t, Options{BootstrapServer: addr, Topic: "orders"}, "")); got != "orders" {
		t.Errorf("with --topic, read %q", got)
	}
}

func TestReadsTheTimersOfEachBroker(t *testing.T) {
	_, addr := startFake(t, kfake.BrokerConfigs(map[string]string{"replica.lag.time.max.ms": "7000"}))
	brokers := expect(t, Options{BootstrapServer: addr}, "").Brokers
	if len(brokers) != 3 || brokers[2]["replica.lag.time.max.ms"] != "7000" {
		t.Errorf("read %v", brokers)
	}
}

func TestReadsMoreTopicsThanOneRequestTakes(t *testing.T) {
	var names []string
	for i := range topicsPerRequest {
		names = append(names, fmt.Sprint("topic-", i))
	}
	_, addr := startFake(t, kfake.SeedTopics(1, names...))
	if got := len(expect(t, Options{BootstrapServer: addr}, "").Topics); got != len(names)+1 {
		t.Errorf("read %d topics, want %d", got, len(names)+1)
	}
}

// serveMetadata makes a fake cluster describe itself as one broker at addr, with these topics.
func serveMetadata(fake *kfake.Cluster, addr string, topics ...kmsg.MetadataResponseTopic) {
	broker := must(net.ResolveTCPAddr("tcp", addr))
	fake.ControlKey(kmsg.Metadata.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
		fake.KeepControl()
		response := request.ResponseKind().(*kmsg.MetadataResponse)
		response.Brokers = []kmsg.MetadataResponseBroker{{Host: broker.IP.String(), Port: int32(broker.Port)}}
		asked := request.(*kmsg.MetadataRequest).Topics
		for _, topic := range topics {
			if asked == nil || len(asked) == 1 && *asked[0].Topic == *topic.Topic {
				response.Topics = append(response.Topics, topic)
			}
		}
		return response, nil, true
	})
}

func TestWeakestPartitionCountsAndInternalTopicsMustBeNamed(t *testing.T) {
	fake, addr := startFake(t, kfake.SeedTopics(1, "offsets"))
	partitions := []kmsg.MetadataResponseTopicPartition{
		{Partition: 0, Replicas: []int32{0, 1, 2}}, {Partition: 1, Replicas: []int32{0, 1}}, {Partition: 2, Replicas: []int32{0, 1, 2}},
	}
	serveMetadata(fake, addr,
		kmsg.MetadataResponseTopic{Topic: new("orders"), Partitions: partitions},
		kmsg.MetadataResponseTopic{Topic: new("offsets"), Partitions: partitions, IsInternal: true},
		kmsg.MetadataResponseTopic{Topic: new("just-deleted"), Partitions: partitions})
	for topic, want := range map[string]string{"": "orders", "offsets": "offsets"} {
		cluster := expect(t, Options{BootstrapServer: addr, Topic: topic}, "")
		if topicNames(cluster) != want || cluster.Topics[0].RF != 2 {
			t.Errorf("--topic %q: read %q with RF %d, want %q with RF 2", topic, topicNames(cluster), cluster.Topics[0].RF, want)
		}
	}
}

func TestOnlyReads(t *testing.T) {
	fake, addr := startFake(t, kfake.AllowAutoTopicCreation(), kfake.EnableSASL(), kfake.Superuser("PLAIN", "ann", secret))
	var mutex sync.Mutex
	sent := map[string]bool{}
	fake.Control(func(request kmsg.Request) (kmsg.Response, error, bool) {
		mutex.Lock()
		defer mutex.Unlock()
		sent[kmsg.NameForKey(request.Key())] = true
		return nil, nil, false
	})
	options := Options{BootstrapServer: addr, CommandConfig: writeConfig(t, "security.protocol=SASL_PLAINTEXT", login("PLAIN", "ann", secret))}
	expect(t, options, "")
	options.Topic = "order"
	expect(t, options, `there is no topic "order"; did you mean "orders"?`)
	if fake.TopicInfo("order") != nil {
		t.Error("asking for a topic created it")
	}
	mutex.Lock()
	defer mutex.Unlock()
	want := []string{"ApiVersions", "DescribeConfigs", "Metadata", "SASLAuthenticate", "SASLHandshake"}
	if diff := cmp.Diff(want, slices.Sorted(maps.Keys(sent))); diff != "" {
		t.Errorf("requests sent (-want +got):\n%s", diff)
	}
}

// listen opens a loopback port that takes connections and never answers.
func listen(t *testing.T) net.Listener {
	t.Helper()
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { _ = listener.Close() })
	return listener
}

func closedPort(t *testing.T) string {
	t.Helper()
	listener := listen(t)
	if err := listener.Close(); err != nil {
		t.Fatal(err)
	}
	return listener.Addr().String()
}

func TestUnreachable(t *testing.T) {
	fake, addr := startFake(t)
	closed, silent := closedPort(t), listen(t).Addr().String()
	expect(t, Options{BootstrapServer: closed}, "cannot connect to "+closed)
	expect(t, Options{BootstrapServer: closed + ", " + addr}, "")

	_, err := read(t.Context(), Options{BootstrapServer: silent}, time.Second)
	checkOutcome(t, err, "no answer in time")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Read(ctx, Options{BootstrapServer: silent}); !errors.Is(err, context.Canceled) {
		t.Errorf("after Ctrl-C, got %v", err)
	}

	serveMetadata(fake, closed)
	expect(t, Options{BootstrapServer: addr}, "advertised.listeners; broker 0: cannot connect to "+closed)
}

func TestClusterWithoutTopics(t *testing.T) {
	fake, addr := startFake(t)
	serveMetadata(fake, addr)
	expect(t, Options{BootstrapServer: addr}, "there is no topic to check")
}

func TestBadAddress(t *testing.T) {
	for _, server := range []string{"", "kafka", "kafka:", ":9092", "kafka:http", "kafka:99999", "kafka:9092,", "ann:" + secret + "@kafka:9092"} {
		_, err := parseServers(server)
		checkOutcome(t, err, "an address is HOST:PORT")
	}
}

func TestRedpandaIsRefused(t *testing.T) {
	_, addr := startFake(t, kfake.ClusterID("redpanda.5d2f"))
	expect(t, Options{BootstrapServer: addr}, "it is Redpanda")
}

func TestOneBadTopicLeavesTheRest(t *testing.T) {
	fake, addr := startFake(t, kfake.SeedTopics(1, "leaderless"))
	serveMetadata(fake, addr,
		kmsg.MetadataResponseTopic{Topic: new("orders"), Partitions: []kmsg.MetadataResponseTopicPartition{{Replicas: []int32{0}, ISR: []int32{0}}}},
		kmsg.MetadataResponseTopic{Topic: new("leaderless"), ErrorCode: kerr.LeaderNotAvailable.Code})
	topics := expect(t, Options{BootstrapServer: addr}, "").Topics
	if len(topics) != 2 || !strings.Contains(topics[0].Doubt, "LEADER_NOT_AVAILABLE") || topics[1].Doubt != "" {
		t.Errorf("read %+v", topics)
	}
}

func TestTopicDuringAReassignment(t *testing.T) {
	detail := kadm.TopicDetail{Topic: "t", Partitions: kadm.PartitionDetails{0: {Replicas: []int32{1, 2, 3, 4}, ISR: []int32{1, 2}}}}
	configs := map[string]kmsg.DescribeConfigsResponseResource{
		"t": {Configs: []kmsg.DescribeConfigsResponseResourceConfig{{Name: "min.insync.replicas", Value: new("2")}}},
	}
	moving := kadm.ListPartitionReassignmentsResponses{"t": {0: {AddingReplicas: []int32{3, 4}, RemovingReplicas: []int32{1, 2}}}}
	if topic := must(newTopic(detail, configs, moving)); topic.RF != 2 || topic.Doubt != "" {
		t.Errorf("read %+v, want RF 2", topic)
	}
	if topic := must(newTopic(detail, configs, nil)); !strings.Contains(topic.Doubt, "reassignment") {
		t.Errorf("without the list of reassignments, read %+v", topic)
	}
	if topic := must(newTopic(detail, nil, moving)); !strings.Contains(topic.Doubt, "no min.insync.replicas") {
		t.Errorf("without configs, read %+v", topic)
	}
}

func TestRacksOfFencedBrokers(t *testing.T) {
	fake, addr := startFake(t)
	broker := must(net.ResolveTCPAddr("tcp", addr))
	answer := func(key kmsg.Key, fill func(kmsg.Response)) {
		fake.ControlKey(key.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
			fake.KeepControl()
			response := request.ResponseKind()
			fill(response)
			return response, nil, true
		})
	}
	answer(kmsg.Metadata, func(r kmsg.Response) {
		response := r.(*kmsg.MetadataResponse)
		response.ControllerID = 0
		response.Brokers = []kmsg.MetadataResponseBroker{{Host: broker.IP.String(), Port: int32(broker.Port), Rack: new("a")}}
		response.Topics = []kmsg.MetadataResponseTopic{{Topic: new("orders"), Partitions: []kmsg.MetadataResponseTopicPartition{{Replicas: []int32{2, 0, 1}}}}}
	})
	answer(kmsg.DescribeCluster, func(r kmsg.Response) {
		r.(*kmsg.DescribeClusterResponse).Brokers = []kmsg.DescribeClusterResponseBroker{{NodeID: 1, Rack: new("b"), IsFenced: true}, {NodeID: 2, IsFenced: true}}
	})
	// This fake has no DescribeQuorum, which must cost only the voters.
	got := expect(t, Options{BootstrapServer: addr}, "")
	if !maps.Equal(got.Racks, map[int]string{0: "a", 1: "b", 2: ""}) || got.Voters != nil || !slices.Equal(got.Topics[0].Partitions[0].Replicas, []int{2, 0, 1}) {
		t.Errorf("read %+v", *got)
	}
}

func TestBrokersThatDisagreeLeaveTheSettingOpen(t *testing.T) {
	fake, addr := startFake(t)
	fake.ControlKey(kmsg.DescribeConfigs.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
		fake.KeepControl()
		response, minISR := request.ResponseKind().(*kmsg.DescribeConfigsResponse), "2"
		if fake.CurrentNode() == 1 {
			minISR = "1"
		}
		for _, asked := range request.(*kmsg.DescribeConfigsRequest).Resources {
			response.Resources = append(response.Resources, kmsg.DescribeConfigsResponseResource{
				ResourceType: asked.ResourceType, ResourceName: asked.ResourceName,
				Configs: []kmsg.DescribeConfigsResponseResourceConfig{{Name: "min.insync.replicas", Value: &minISR, Source: kmsg.ConfigSourceStaticBrokerConfig}},
			})
		}
		return response, nil, true
	})
	got := must(sources.Load(sources.Input{Cluster: expect(t, Options{BootstrapServer: addr}, "")}))[0]
	if got.Settings.MinISR != 1 || !got.Open.Has(settings.MinISR) || !strings.Contains(got.Origins["min_isr"], "the brokers disagree") {
		t.Errorf("got %+v", got)
	}
}
