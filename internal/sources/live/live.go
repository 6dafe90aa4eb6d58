// Package live reads the durability settings of a running cluster, and changes nothing in it.
package live

import (
	"context"
	"errors"
	"fmt"
	"net"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"kafkamc/internal/settings"
)

// patience is how long one connection or one answer may take. A request that has failed for
// longer is not tried again.
const patience = 5 * time.Second

// Options say which cluster to read.
type Options struct {
	// BootstrapServer is HOST:PORT, or several with commas.
	BootstrapServer string
	// CommandConfig is the path of a properties file with the TLS and SASL settings, if any.
	CommandConfig string
	// Topic is the one topic to read. If it is empty, all but Kafka's internal topics are read.
	Topic string
	// Pipelines adds the topics of offsets and of transactions, where they exist and may be described.
	Pipelines bool
}

// Read asks a cluster for its release, its features, its topics, its racks and its timers.
func Read(ctx context.Context, options Options) (*settings.Cluster, error) {
	return read(ctx, options, patience)
}

func read(ctx context.Context, options Options, patience time.Duration) (*settings.Cluster, error) {
	seeds, err := parseServers(options.BootstrapServer)
	if err != nil {
		return nil, fmt.Errorf("--bootstrap-server: %w", err)
	}
	security, err := loadSecurity(options.CommandConfig)
	if err != nil {
		return nil, err
	}
	client, err := kgo.NewClient(append(security.clientOptions(),
		kgo.SeedBrokers(seeds...),
		kgo.ClientID("mc"),
		kgo.DisableClientMetrics(),
		kgo.DialTimeout(patience),
		kgo.RequestTimeoutOverhead(patience),
		kgo.RetryTimeout(patience),
		kgo.RequestRetries(3),
	)...)
	if err != nil {
		return nil, fmt.Errorf("--bootstrap-server: %w", err)
	}
	defer client.Close()

	cluster := &settings.Cluster{Origin: "cluster " + seeds[0]}
	if err := describe(ctx, client, options, cluster); err != nil {
		if ctx.Err() != nil {
			return nil, fmt.Errorf("%s: %w", cluster.Origin, context.Cause(ctx))
		}
		return nil, fmt.Errorf("%s: %w", cluster.Origin, security.explain(err))
	}
	return cluster, nil
}

func describe(ctx context.Context, client *kgo.Client, options Options, cluster *settings.Cluster) error {
	// A ping tries each bootstrap server once, so a wrong setting fails without a round of retries.
	if err := client.Ping(ctx); err != nil {
		return err
	}
	admin := kadm.NewClient(client)
	metadata, err := admin.BrokerMetadata(ctx)
	if err != nil {
		return err
	}
	if strings.HasPrefix(metadata.Cluster, "redpanda.") {
		return errors.New("it is Redpanda, not Apache Kafka, and mc's verdicts do not apply to it")
	}
	if err := describeBrokers(ctx, admin, cluster); err != nil {
		return err
	}
	if cluster.Topics, err = describeTopics(ctx, client, metadata.Brokers.NodeIDs(), options.Topic); err != nil {
		return err
	}
	for _, name := range []string{"__consumer_offsets", "__transaction_state"} {
		if options.Pipelines && name != options.Topic {
			own, _ := describeTopics(ctx, client, metadata.Brokers.NodeIDs(), name) // Without it, the brokers' keys count.
			cluster.Topics = append(cluster.Topics, own...)
		}
	}
	describeRacks(ctx, client, metadata.Brokers, cluster)
	cluster.Brokers = describeTimers(ctx, admin, metadata.Brokers)
	return ctx.Err()
}

// Kafka's tools take a listener's name in front of an address, and ignore it.
var listenerName = regexp.MustCompile(`^[\w.-]+://`)

func parseServers(list string) ([]string, error) {
	if strings.Contains(list, "@") {
		return nil, errors.New("an address is HOST:PORT; a user and password go in --command-config")
	}
	var seeds []string
	for server := range strings.SplitSeq(list, ",") {
		server = listenerName.ReplaceAllString(strings.TrimSpace(server), "")
		host, port, err := net.SplitHostPort(server)
		if number, _ := strconv.Atoi(port); err != nil || host == "" || number < 1 || number > 65535 {
			return nil, fmt.Errorf("an address is HOST:PORT, such as localhost:9092, not %q", server)
		}
		seeds = append(seeds, server)
	}
	return seeds, nil
}
