//go:build kafka

package consumers_test

import (
	"context"
	"errors"
	"flag"
	"math/rand/v2"
	"strings"
	"testing"

	"kafkamc/check"
	"kafkamc/fault"
	"kafkamc/internal/conformance/consumers"
	"kafkamc/internal/replay/cluster"
	"kafkamc/internal/replay/consumer"
	"kafkamc/internal/replay/kafkatest"
	"kafkamc/internal/replay/pipelines"
	"kafkamc/pipeline"
)

var rounds = flag.Int("rounds", 12, "the least number of rounds for each pipeline")

// mostRounds ends the wait for the harm that a model without a rule cannot explain.
const mostRounds = 40

type soaked struct {
	name, settings string
	// without are settings whose model lacks a rule of this pipeline, and provoke is the fault that shows the rule.
	without string
	provoke fault.Kind
}

var soaks = []soaked{
	{name: "java", settings: "client=java"},
	{name: "java-after", settings: "commit=after group-protocol=cooperative"},
	{"librdkafka", "client=librdkafka", "client=librdkafka commit=marked", fault.AppCrash},
	{name: "librdkafka-marked", settings: "client=librdkafka commit=marked"},
	{"kafka-go", "client=kafka-go", "client=kafka-go commit=after", fault.AppCrash},
	{name: "transactions", settings: "commit=transaction"},
	{name: "transactions-cooperative", settings: "commit=transaction group-protocol=cooperative"},
	{name: "transactions-kip-848", settings: "commit=transaction group-protocol=consumer"},
	{"transactions-librdkafka", "client=librdkafka commit=transaction background-rebalance=false", "commit=transaction kafka=4.4", fault.Drop},
}

func bind(settings string) (check.Setup, error) {
	given := map[string]string{"kafka": kafkatest.Release.String(), "partitions": "2", "offset-reset": "earliest"}
	for word := range strings.FieldsSeq(settings) {
		key, value, _ := strings.Cut(word, "=")
		given[key] = value
	}
	return pipeline.Protocol.Bind(given)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("with seed %d on Kafka %s, %v", *kafkatest.Seed, kafkatest.Release, err)
	}
}

func TestSoak(t *testing.T) {
	kafka := kafkatest.Install(t, kafkatest.Release)
	broker, err := pipelines.StartBroker(t.Context(), cluster.Config{Kafka: kafka, Dir: t.ArtifactDir(), BrokerProperties: consumers.BrokerProperties})
	must(t, err)
	t.Cleanup(broker.Close)
	for i, one := range soaks {
		t.Run(one.name, func(t *testing.T) {
			setup, err := bind(one.settings)
			if err != nil {
				t.Skip(err)
			}
			t.Parallel()
			s := &consumers.Soak{Name: one.name, Setup: setup.(pipeline.Setup), Broker: broker, Dir: t.ArtifactDir(), Random: rand.New(rand.NewPCG(*kafkatest.Seed, uint64(i)))}
			s.Driver, err = consumer.Install(t.Context(), s.Setup.Client.Library, s.Setup.Client.Version, kafka, s.Dir, func(news string) { t.Log(news) })
			must(t, err)
			ctx, stop := context.WithCancel(t.Context())
			defer s.Wait()
			defer stop()
			must(t, s.Start(ctx))
			one.run(t, s)
		})
	}
}

func (one soaked) run(t *testing.T, s *consumers.Soak) {
	// The second instance's start is a rebalance.
	_, err := s.Round(t.Context(), fault.Set{})
	must(t, err)
	checker, noticed, harmed, records, faults := &check.Checker{}, one.without == "", map[string]int{}, 0, 0
	for n := 0; n < *rounds || !noticed && n < mostRounds; n++ {
		var set fault.Set
		if set[one.provoke] = 1; n < *rounds {
			set = s.RandomFaults()
		}
		round, err := s.Round(t.Context(), set)
		must(t, err)
		causes, err := consumers.Explain(t.Context(), checker, s.Setup, round)
		must(t, err)
		records, faults = records+round.Records, faults+set.Total()
		for p, cause := range causes {
			harmed[p.String()+" by "+cause.String()] += len(round.Harmed[p])
		}
		if lacking, err := bind(one.without); !noticed {
			must(t, err)
			if _, err = consumers.Explain(t.Context(), checker, lacking, round); errors.Is(err, consumers.ErrUnexplained) {
				t.Log("without the rule, the soak fails:", err)
				noticed = true
			}
		}
	}
	t.Logf("%d records, %d faults, records that broke a property: %v", records, faults, harmed)
	if !noticed {
		t.Errorf("the soak also passes with the model of %s", one.without)
	}
}
