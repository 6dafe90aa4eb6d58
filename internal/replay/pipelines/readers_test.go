//go:build kafka

package pipelines_test

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"kafkamc/internal/replay/cluster"
	"kafkamc/internal/replay/consumer"
	"kafkamc/internal/replay/kafkatest"
	"kafkamc/internal/replay/pipelines"
	"kafkamc/internal/settings/clients"
	"kafkamc/internal/settings/release"
	"kafkamc/pipeline/model"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// TestReadCommitted has each client read a topic with an aborted transaction and then a committed one.
func TestReadCommitted(t *testing.T) {
	ctx, kafka, dir := t.Context(), kafkatest.Install(t, kafkatest.Release), t.ArtifactDir()
	broker, err := pipelines.StartBroker(ctx, cluster.Config{Kafka: kafka, Dir: dir})
	must(t, err)
	defer broker.Close()
	must(t, broker.CreateTopic(ctx, "topic", 1))
	writer, err := kgo.NewClient(kgo.SeedBrokers(broker.Bootstrap()), kgo.TransactionalID("writer"), kgo.DefaultProduceTopic("topic"))
	must(t, err)
	defer writer.Close()
	for _, value := range []string{"aborted", "committed"} {
		must(t, writer.BeginTransaction())
		must(t, writer.ProduceSync(ctx, kgo.StringRecord(value)).FirstErr())
		must(t, writer.EndTransaction(ctx, value == "committed"))
	}
	for library, wanted := range map[clients.Library][]string{
		clients.Java: {"committed"}, clients.Librdkafka: {"committed"},
		clients.KafkaGo: {"aborted", "\x00\x00\x00\x00\x00\x00", "committed"}, // The second is the marker.
	} {
		driver, err := consumer.Install(ctx, library, release.Version{}, kafka, dir, func(news string) { t.Log(news) })
		must(t, err)
		config := pipelines.ClientConfig(&model.Config{Commit: model.After})
		config.Bootstrap, config.Input, config.Log = broker.Bootstrap(), "topic", filepath.Join(dir, "readers.log")
		config.Group, config.ClientID = library.String(), library.String()
		if got := readUntil(t, driver, config, "committed"); config.Isolation != "read_committed" || !slices.Equal(got, wanted) {
			t.Errorf("%s reads %q at %s, want %q", driver.Client, got, config.Isolation, wanted)
		}
	}
}

func readUntil(t *testing.T, driver consumer.Driver, config consumer.Config, last string) (values []string) {
	t.Helper()
	p, err := driver.Start(config)
	must(t, err)
	defer p.Kill()
	_, err = p.End(t.Context())
	must(t, err)
	_, err = p.Call(t.Context(), "subscribe")
	must(t, err)
	for deadline := time.Now().Add(time.Minute); !slices.Contains(values, last) && time.Now().Before(deadline); {
		records, err := p.Poll(t.Context())
		must(t, err)
		for _, r := range records {
			values = append(values, r.Value)
		}
	}
	return values
}
