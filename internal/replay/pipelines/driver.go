package pipelines

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"kafkamc/internal/replay"
	"kafkamc/internal/replay/cluster"
	"kafkamc/internal/replay/consumer"
	"kafkamc/internal/replay/install"
	"kafkamc/internal/replay/links"
	"kafkamc/internal/replay/proxy"
	"kafkamc/internal/settings/clients"
	"kafkamc/internal/settings/release"
	"kafkamc/pipeline/model"
)

// The names on the broker.
const (
	group        = "group"
	input        = "input"
	output       = "output"
	offsetsTopic = "__consumer_offsets"
)

const (
	// stepTimeout is how long Kafka gets to do what the model has done.
	stepTimeout = 20 * time.Second
	// shortCall limits the producer's calls in a trace in which one times out.
	shortCall = 4 * time.Second
)

// A driver takes Kafka through one trace.
type driver struct {
	Counterexample
	options replay.Options
	kafka   install.Kafka
	library consumer.Driver
	futile  map[int][]int

	broker  *Broker
	leader  leader
	markers markers
	// apps are the processes of the instances that run. spare are those that later steps will start, in order.
	apps  [model.Instances]*app
	spare []*app
	all   []*app
	// inNetwork has the request that each step has left there, by the step's number.
	inNetwork map[int]*proxy.Call
	// synced has, for each log that will lose its tail, the size of its segment that survives.
	synced map[model.Log]int64
	// external is the effects outside Kafka.
	external []string
}

// An app is one process of an instance.
type app struct {
	*consumer.Process
	*link
	clientID string
	// batch is the records that it has polled last.
	batch []consumer.Record
	// committable is the most that the model has let its client commit by itself so far.
	committable model.Offsets
}

// A mismatchError is something that Kafka or a client has done otherwise than the model.
type mismatchError string

func (e mismatchError) Error() string { return string(e) }

func mismatchf(format string, args ...any) error { return mismatchError(fmt.Sprintf(format, args...)) }

func (d *driver) run(ctx context.Context) (Outcome, error) {
	if err := d.setUp(ctx); err != nil {
		return Outcome{}, err
	}
	for i := range d.Steps {
		s := step{d.Run.Steps[i], i + 1, &d.Run.States[i], &d.Run.States[i+1]}
		err := d.take(ctx, s)
		for _, held := range d.futile[s.number] {
			if err == nil {
				_, err = d.inNetwork[held].ForwardLate(ctx)
			}
		}
		if err == nil {
			err = d.compare(ctx, s.number)
		}
		if err != nil {
			return Outcome{Step: s.number}, err
		}
		d.options.Stepped(s.number, d.Steps[i].Text)
	}
	return d.conclude(ctx)
}

func (d *driver) setUp(ctx context.Context) (err error) {
	client := d.Setup.Client
	if d.library, err = consumer.Install(ctx, client.Library, client.Version, d.kafka, d.options.Dir, d.options.Notify); err != nil {
		return err
	}
	d.options.Notify(fmt.Sprintf("starting Kafka %s: one broker, and a process for each start of an instance", d.kafka.Version))
	d.inNetwork, d.markers.due, d.synced = map[int]*proxy.Call{}, map[marker]bool{}, map[model.Log]int64{}
	if d.broker, err = StartBroker(ctx, d.clusterConfig(ctx)); err != nil {
		return err
	}
	for _, phase := range []func(context.Context) error{d.launchApps, d.createGroup, d.startFirst} {
		if err := phase(ctx); err != nil {
			return fmt.Errorf("cannot bring Kafka to the start of the trace: %v", err) //nolint:errorlint // This is no divergence from a step.
		}
	}
	return nil
}

func (d *driver) clusterConfig(ctx context.Context) cluster.Config {
	c := &d.Run.Config
	config := cluster.Config{Kafka: d.kafka, Dir: d.options.Dir, BrokerProperties: cluster.Properties{}}
	if c.Transactional() && !c.VerifiesRecords {
		config.BrokerProperties["transaction.partition.verification.enable"] = "false"
	}
	// Another client than Java's keeps to version 1 by itself, which a replay is to show.
	if c.Transactional() && !c.Version2 && !d.kafka.Version.Before(release.V(4, 0, 0)) && (d.Setup.Client.Library == clients.Java || !c.VerifiesRecords) {
		config.Features = []string{"transaction.version=1"}
	}
	config.Route = func(_ cluster.Node, addr string) (string, error) {
		p, err := proxy.Listen(ctx, addr, d.markers.handle)
		if err != nil {
			return "", err
		}
		return p.Addr(), nil
	}
	return config
}

// launchApps starts all processes at once, so that no step waits for a JVM while a client's timer runs.
func (d *driver) launchApps(ctx context.Context) error {
	starts := 1
	for _, s := range d.Run.Steps {
		if s.Action == model.Start {
			starts++
		}
	}
	for i := range starts {
		a := &app{link: &link{automatic: d.Run.Config.Commit.Automatic(), unstable: !d.Run.Config.StableOffsets}, clientID: fmt.Sprint("process", i+1)}
		var err error
		if a.Proxy, err = d.broker.Front(ctx, a.handle); err != nil {
			return err
		}
		if a.Process, err = d.library.Start(d.appConfig(a)); err != nil {
			return err
		}
		d.all = append(d.all, a)
	}
	d.spare = d.all
	for _, a := range d.all {
		if _, err := a.End(ctx); err != nil {
			return err
		}
	}
	return nil
}

// ClientConfig has the settings of a client that follows a pipeline's rules, with timeouts that never pass. The caller adds the names.
func ClientConfig(c *model.Config) consumer.Config {
	config := consumer.Config{
		Commit: "manual", Reset: "earliest", Isolation: "read_committed", GroupMetadata: c.GroupMetadata,
		Protocol: [...]string{model.Eager: "eager", model.Cooperative: "cooperative", model.Incremental: "consumer"}[c.Protocol],
		Timer:    50 * time.Millisecond, Session: sessionTimeout, Transaction: sessionTimeout, Call: 2 * time.Minute,
	}
	if c.Commit == model.Marked {
		config.Commit = "marked"
	} else if c.Commit.Automatic() || c.OneAtATime {
		config.Commit = "auto"
	}
	if c.ResetToLatest {
		config.Reset = "latest"
	}
	return config
}

func (d *driver) appConfig(a *app) consumer.Config {
	config := ClientConfig(&d.Run.Config)
	config.Bootstrap, config.ClientID, config.Log = a.Addr(), a.clientID, filepath.Join(d.options.Dir, a.clientID+".log")
	config.Group, config.Input, config.Output = group, input, output
	if slices.ContainsFunc(d.Run.Steps, func(s model.Step) bool { return s.Action == model.Expire || s.Action == model.TimeOutCommit }) {
		config.Call = shortCall
	}
	return config
}

func (d *driver) createGroup(ctx context.Context) (err error) {
	start := &d.Run.States[0]
	if err := cmp.Or(d.broker.CreateTopic(ctx, input, d.Run.Config.Partitions), d.broker.CreateTopic(ctx, output, 1)); err != nil {
		return err
	}
	d.leader.addr = d.broker.Bootstrap()
	if d.leader.id, err = newMemberID(ctx, d.leader.addr); err != nil {
		return err
	}
	if err = d.leader.assign(ctx, nil); err == nil && !d.NewGroup {
		err = d.leader.commit(ctx, start.Group.Committed)
	}
	return err
}

// startFirst has c1 take its position while the input is still empty.
func (d *driver) startFirst(ctx context.Context) error {
	start := &d.Run.States[0]
	s := step{before: start, after: start}
	s.Offsets, s.Records = start.Apps[0].Consumer.Position, start.Input.Present
	for _, do := range []func(context.Context, step) error{d.start, d.assign, d.fetchOffsets, d.arrive} {
		if err := do(ctx, s); err != nil {
			return err
		}
	}
	return d.compare(ctx, 0)
}

// expect waits for something that the model predicts. If that does not happen, the mismatch says what did not.
func (d *driver) expect(ctx context.Context, what string, done func() (bool, error)) error {
	deadline := time.Now().Add(stepTimeout)
	return links.Until(ctx, func() (bool, error) {
		expired := time.Now().After(deadline) // Read first, so that the last check comes after the deadline.
		if ok, err := done(); ok || err != nil {
			return ok, err
		}
		err := d.broker.Err()
		for _, a := range d.all {
			err = errors.Join(err, a.Proxy.Err())
		}
		if err == nil && expired {
			err = mismatchf("%s", what)
		}
		return false, err
	})
}

func (d *driver) close() {
	for _, a := range d.all {
		a.Kill()
	}
	if d.broker != nil {
		d.broker.Close()
	}
}
