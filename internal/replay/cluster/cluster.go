// Package cluster runs real Kafka on loopback: some brokers and their KRaft quorum, each node a JVM.
//
//	kafka, err := install.Find(ctx, release.Newest, install.Options{})
//	c, err := cluster.Start(ctx, cluster.Config{Kafka: kafka, Dir: dir, Brokers: 3, ELR: true})
//	defer c.Close()
//	client, err := kgo.NewClient(kgo.SeedBrokers(c.Addr(1)))
package cluster

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"kafkamc/internal/replay/install"
	"kafkamc/internal/settings/release"
)

// Node is a node id. Brokers count from 1.
type Node int

// Controller is the one voter of the metadata quorum, unless Config.Combined is set.
const Controller Node = 0

func (n Node) String() string {
	if n == Controller {
		return "controller"
	}
	return "b" + strconv.Itoa(int(n))
}

// Config describes a cluster.
type Config struct {
	Kafka install.Kafka
	// Dir takes a folder for each node, with its settings, its data and its server.log.
	Dir     string
	Brokers int
	// Combined makes every broker a voter too, and leaves the Controller out.
	Combined bool
	// Racks has the broker.rack of the first brokers.
	Racks []string
	// ELR switches eligible leader replicas on, in releases that have them.
	ELR bool
	// Features are further levels to format the cluster with, such as "transaction.version=1".
	Features []string
	// BrokerProperties and ControllerProperties are added to server.properties, and override what is there.
	BrokerProperties, ControllerProperties Properties
	// SecureProtocol, if set, gives each broker one more listener, named SECURE, that speaks
	// SASL_PLAINTEXT, SSL or SASL_SSL. Its keys and logins go in BrokerProperties.
	SecureProtocol string
	// Route, if set, is given the address on which a node listens for other nodes, and returns the
	// one that they are to use instead.
	Route func(node Node, addr string) (string, error)
}

// Cluster is a running cluster. It is not safe for concurrent use.
type Cluster struct {
	config Config
	nodes  []*node
}

type node struct {
	// client, peer, secure and voter are its listeners. Other nodes reach peer through routed.
	client, peer, routed, secure, voter string
	jvm                                 *install.Process
	// stopped is set while the node is meant to be down.
	stopped bool
}

// The names in a node's folder.
const (
	propertiesFile = "server.properties"
	dataDir        = "data"
	logFile        = "server.log"
)

// startTimeout is generous because a busy machine starts every JVM at once.
const startTimeout = 4 * time.Minute

// Start returns once every broker knows that all of them are unfenced.
func Start(ctx context.Context, config Config) (*Cluster, error) {
	c := &Cluster{config: config}
	if err := c.start(ctx); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// Warm runs a broker once, so that those of this release start faster from then on.
func Warm(ctx context.Context, kafka install.Kafka, dir string) error {
	return kafka.Archive(func(archiving install.Kafka) error {
		c, err := Start(ctx, Config{Kafka: archiving, Dir: dir, Brokers: 1})
		if err != nil {
			return err
		}
		defer c.Close()
		if err := c.Terminate(1); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
		case <-c.nodes[1].jvm.Exited():
		}
		return ctx.Err()
	})
}

func (c *Cluster) start(ctx context.Context) error {
	for id := Controller; int(id) <= c.config.Brokers; id++ {
		if err := c.add(id); err != nil {
			return err
		}
	}
	// Voters come last, so that the others start while their storage is formatted.
	for _, id := range append(slices.DeleteFunc(c.Brokers(), c.votes), c.voters()...) {
		err := c.properties(id).Write(filepath.Join(c.dir(id), propertiesFile))
		if err == nil && c.votes(id) {
			err = c.formatVoter(ctx, id)
		}
		if err == nil {
			err = c.Launch(id)
		}
		if err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	for _, id := range c.Brokers() {
		if err := c.awaitServing(ctx, id); err != nil {
			return err
		}
	}
	return nil
}

// add gives a node its addresses and its folder.
func (c *Cluster) add(id Node) (err error) {
	n := &node{}
	c.nodes = append(c.nodes, n)
	for _, addr := range []*string{&n.client, &n.peer, &n.secure, &n.voter} {
		if *addr, err = freeAddr(); err != nil {
			return err
		}
	}
	n.routed = n.peer
	if c.config.Route != nil {
		if n.routed, err = c.config.Route(id, n.peer); err != nil {
			return err
		}
	}
	return os.MkdirAll(c.dir(id), 0o755)
}

func (c *Cluster) awaitServing(ctx context.Context, id Node) error {
	client, err := kgo.NewClient(kgo.SeedBrokers(c.Addr(id)))
	if err != nil {
		return err
	}
	defer client.Close()
	for c.Err() == nil {
		attempt, cancel := context.WithTimeout(ctx, 2*time.Second)
		metadata, err := kmsg.NewPtrMetadataRequest().RequestWith(attempt, client.SeedBrokers()[0])
		cancel()
		if err == nil && len(metadata.Brokers) == c.config.Brokers {
			return nil
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("%s did not start: %w", id, ctx.Err())
		case <-time.After(100 * time.Millisecond):
		}
	}
	return c.Err()
}

// Brokers lists the brokers, running or not.
func (c *Cluster) Brokers() []Node {
	ids := make([]Node, c.config.Brokers)
	for i := range ids {
		ids[i] = Node(i + 1)
	}
	return ids
}

func (c *Cluster) voters() []Node {
	if c.config.Combined {
		return c.Brokers()
	}
	return []Node{Controller}
}

func (c *Cluster) votes(id Node) bool { return slices.Contains(c.voters(), id) }

// Addr is where a node takes plaintext requests directly, bypassing any Route.
func (c *Cluster) Addr(id Node) string {
	if id == Controller {
		return c.nodes[id].peer
	}
	return c.nodes[id].client
}

// SecureAddr is a broker's listener for Config.SecureProtocol.
func (c *Cluster) SecureAddr(id Node) string { return c.nodes[id].secure }

// DataDir is a node's log directory.
func (c *Cluster) DataDir(id Node) string { return filepath.Join(c.dir(id), dataDir) }

func (c *Cluster) dir(id Node) string { return filepath.Join(c.config.Dir, id.String()) }

func (c *Cluster) since(major, minor uint16) bool {
	return !c.config.Kafka.Version.Before(release.V(major, minor, 0))
}
