//go:build kafka

package cluster_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"github.com/twmb/franz-go/pkg/sasl/plain"

	"kafkamc/internal/replay/cluster"
	"kafkamc/internal/replay/install"
	"kafkamc/internal/replay/kafkatest"
	"kafkamc/internal/settings/release"
)

func TestDataStaysInAFolderWithAComma(t *testing.T) {
	c, err := cluster.Start(t.Context(), cluster.Config{
		Kafka: kafkatest.Install(t, release.Newest), Dir: filepath.Join(t.TempDir(), "one,two"), Brokers: 1,
	})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	if _, err := os.Stat(filepath.Join(c.DataDir(1), "__cluster_metadata-0")); err != nil {
		t.Error(err)
	}
}

func TestSecureListenerTakesALogin(t *testing.T) {
	kafka, err := install.Find(t.Context(), release.Newest, install.Options{})
	if err != nil {
		t.Fatal(err)
	}
	c, err := cluster.Start(t.Context(), cluster.Config{
		Kafka: kafka, Dir: t.TempDir(), Brokers: 1, ELR: true, SecureProtocol: "SASL_PLAINTEXT",
		BrokerProperties: cluster.Properties{
			"sasl.enabled.mechanisms": "PLAIN",
			"listener.name.secure.plain.sasl.jaas.config": "org.apache.kafka.common.security.plain.PlainLoginModule " +
				`required user_reader="letmein";`,
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	login := plain.Auth{User: "reader", Pass: "letmein"}.AsMechanism()
	client, err := kgo.NewClient(kgo.SeedBrokers(c.SecureAddr(1)), kgo.SASL(login))
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	metadata, err := kmsg.NewPtrMetadataRequest().RequestWith(t.Context(), client)
	if err != nil || len(metadata.Brokers) != 1 {
		t.Fatalf("metadata = %+v, %v; want one broker", metadata, err)
	}
}
