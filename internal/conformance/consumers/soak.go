// Package consumers is the soak test of pipelines. Applications run freely on real Kafka while faults strike at
// random, and each record that they skip or repeat must be explained by a fault set that mc lists.
package consumers

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"kafkamc/fault"
	"kafkamc/internal/replay/cluster"
	"kafkamc/internal/replay/consumer"
	"kafkamc/internal/replay/links"
	"kafkamc/internal/replay/pipelines"
	"kafkamc/invariants"
	"kafkamc/pipeline"
	"kafkamc/pipeline/model"
)

const (
	// partitions gives each instance one.
	partitions = model.Instances
	session    = 3 * time.Second
	// roundTimeout fails a pipeline that does not come to rest.
	roundTimeout = 2 * time.Minute
)

// BrokerProperties let sessions and transactions time out within seconds.
var BrokerProperties = cluster.Properties{
	"group.min.session.timeout.ms":      "1000",
	"group.consumer.session.timeout.ms": fmt.Sprint(session.Milliseconds()), "group.consumer.min.session.timeout.ms": "1000",
	"group.consumer.heartbeat.interval.ms": "200", "group.consumer.min.heartbeat.interval.ms": "100",
	"transaction.abort.timed.out.transaction.cleanup.interval.ms": "500",
}

// A Soak is one pipeline that runs. Its name is that of its group, and starts those of its topics and ids.
type Soak struct {
	Name   string
	Setup  pipeline.Setup
	Broker *pipelines.Broker
	Driver consumer.Driver
	// Dir takes the clients' logs.
	Dir    string
	Random *rand.Rand

	apps    []*application
	running sync.WaitGroup
	sent    []string
	// abandoned has the values that were written in a transaction which the application has given up.
	abandoned sync.Map
}

// A Round is some faults, and what went wrong with the records that were sent meanwhile.
type Round struct {
	Faults  fault.Set
	Records int
	// Harmed has the records that break each property.
	Harmed map[invariants.Property][]string
}

func (s *Soak) input() string  { return s.Name + "-input" }
func (s *Soak) output() string { return s.Name + "-output" }

// Start runs the applications until ctx ends. Wait then waits for their processes to go.
func (s *Soak) Start(ctx context.Context) error {
	if err := cmp.Or(s.Broker.CreateTopic(ctx, s.input(), partitions), s.Broker.CreateTopic(ctx, s.output(), 1)); err != nil {
		return err
	}
	for c := range model.Instance(model.Instances) {
		a, err := s.newApplication(ctx, c)
		if err != nil {
			return err
		}
		s.apps = append(s.apps, a)
		s.running.Go(func() { a.run(ctx) })
	}
	return nil
}

// Wait follows the end of the context that Start was given.
func (s *Soak) Wait() { s.running.Wait() }

// Round sends records while the faults strike, and goes on until the pipeline is healthy and has caught up.
func (s *Soak) Round(ctx context.Context, faults fault.Set) (Round, error) {
	ctx, cancel := context.WithTimeout(ctx, roundTimeout)
	defer cancel()
	var striking sync.WaitGroup
	first, over := len(s.sent), make(chan struct{})
	for _, kind := range fault.All.List() {
		for range faults[kind] {
			a, delay, seed := s.apps[s.Random.IntN(len(s.apps))], time.Duration(s.Random.Int64N(int64(time.Second))), s.Random.Uint64()
			striking.Go(func() {
				sleep(ctx, delay)
				a.suffer(ctx, kind, rand.New(rand.NewPCG(seed, 0)))
			})
		}
	}
	go func() {
		defer close(over)
		striking.Wait()
		s.awaitHealth(ctx)
	}()
	if err := s.feed(ctx, over); err != nil {
		return Round{}, fmt.Errorf("after %s the pipeline does not recover: %w", faults, err)
	}
	if err := s.awaitRest(ctx); err != nil {
		return Round{}, fmt.Errorf("after %s the pipeline does not catch up: %w", faults, err)
	}
	return s.audit(ctx, Round{Faults: faults, Records: len(s.sent) - first})
}

// feed ends with a record in each partition, so that a commit follows whatever the faults have done.
func (s *Soak) feed(ctx context.Context, over <-chan struct{}) error {
	for last := -1; last != 0; last-- {
		value := fmt.Sprint("r", len(s.sent))
		if err := s.Broker.Produce(ctx, s.input(), int32(len(s.sent)%partitions), value); err != nil {
			return err
		}
		s.sent = append(s.sent, value)
		select {
		case <-over:
			last, over = partitions+1, nil
		case <-time.After(handlingTime / partitions):
		}
	}
	return ctx.Err()
}

// awaitHealth waits until both instances have finished several batches side by side, so that no rebalance is left.
func (s *Soak) awaitHealth(ctx context.Context) {
	for range 4 {
		before := []int64{s.apps[0].batches.Load(), s.apps[1].batches.Load()}
		// The caller sees the end of ctx for itself.
		_ = links.Until(ctx, func() (bool, error) {
			return s.apps[0].batches.Load() > before[0] && s.apps[1].batches.Load() > before[1], nil
		})
	}
}

func (s *Soak) awaitRest(ctx context.Context) error {
	return links.Until(ctx, func() (bool, error) {
		offsets, pending, err := s.Broker.Committed(ctx, s.Name, s.input(), partitions)
		if err != nil || offsets[0]+offsets[1] < len(s.sent) || slices.Contains(pending, true) {
			return false, err
		}
		idle := s.apps[0].idle(ctx) && s.apps[1].idle(ctx)
		_, open, err := s.Broker.Read(ctx, s.output(), kgo.ReadCommitted())
		return idle && !open, err
	})
}

// audit reads the output as a downstream consumer does.
func (s *Soak) audit(ctx context.Context, round Round) (Round, error) {
	values, _, err := s.Broker.Read(ctx, s.output(), kgo.ReadCommitted())
	ours, copies := s.sent[len(s.sent)-round.Records:], map[string]int{}
	round.Harmed = map[invariants.Property][]string{}
	harm := func(p invariants.Property, record string) { round.Harmed[p] = append(round.Harmed[p], record) }
	for _, value := range values {
		record, _, _ := strings.Cut(value, "/")
		copies[record]++
		if _, abandoned := s.abandoned.Load(value); abandoned && slices.Contains(ours, record) {
			harm(pipeline.NoAbortedRead, record)
		}
	}
	for _, record := range ours {
		if copies[record] == 0 {
			harm(pipeline.AtLeastOnce, record)
		} else if copies[record] > 1 {
			harm(pipeline.AtMostOnce, record)
		}
	}
	return round, err
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
