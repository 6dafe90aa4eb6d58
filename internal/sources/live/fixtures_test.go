package live

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"

	"kafkamc/internal/settings"
)

// secret is in every password of these tests, right or wrong, so that a leak shows.
const secret = "s3cret"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// startFake runs three fake brokers on loopback, with the topic "orders".
func startFake(t *testing.T, options ...kfake.Opt) (*kfake.Cluster, string) {
	t.Helper()
	fake := must(kfake.NewCluster(append(options, kfake.SeedTopics(1, "orders"))...))
	t.Cleanup(fake.Close)
	return fake, fake.ListenAddrs()[0]
}

func newAdmin(t *testing.T, addr string) *kadm.Client {
	t.Helper()
	admin := must(kadm.NewOptClient(kgo.SeedBrokers(addr)))
	t.Cleanup(admin.Close)
	return admin
}

func writeFile(t *testing.T, name string, content []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return filepath.ToSlash(path)
}

func writeConfig(t *testing.T, lines ...string) string {
	t.Helper()
	return writeFile(t, "admin.properties", []byte(strings.Join(lines, "\n")))
}

func login(mechanism, user, password string) string {
	return "sasl.mechanism=" + mechanism + "\nsasl.jaas.config=org.example.LoginModule required \\\n" +
		`  username="` + user + "\" \\\n" + `  password="` + password + `";`
}

// expect reads a cluster. With a failure given, it must fail with one line that has that text.
func expect(t *testing.T, options Options, failure string) *settings.Cluster {
	t.Helper()
	cluster, err := Read(t.Context(), options)
	checkOutcome(t, err, failure)
	return cluster
}

func checkOutcome(t *testing.T, err error, failure string) {
	t.Helper()
	switch {
	case failure == "" && err != nil:
		t.Fatal(err)
	case failure == "":
	case err == nil || !strings.Contains(err.Error(), failure):
		t.Errorf("got error %v, want %q", err, failure)
	case strings.Contains(err.Error(), secret) || strings.Contains(err.Error(), "\n"):
		t.Errorf("the error shows a secret or has several lines: %v", err)
	}
}

func topicNames(cluster *settings.Cluster) string {
	var names []string
	for _, topic := range cluster.Topics {
		names = append(names, topic.Name)
	}
	return strings.Join(names, " ")
}
