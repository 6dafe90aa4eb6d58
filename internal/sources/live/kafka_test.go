//go:build kafka

package live

import (
	"crypto/x509"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"software.sslmate.com/src/go-pkcs12"

	"kafkamc/internal/replay/cluster"
	"kafkamc/internal/replay/install"
	"kafkamc/internal/settings"
	"kafkamc/internal/settings/release"
	"kafkamc/internal/sources"
	"kafkamc/internal/sources/source"
)

// startKafka runs one broker whose secure listener wants TLS, a client certificate and a login.
// The user ann may do anything, and bob nothing.
func startKafka(t *testing.T) *cluster.Cluster {
	t.Helper()
	const authorizer, superUsers = "org.apache.kafka.metadata.authorizer.StandardAuthorizer", "User:ANONYMOUS;User:ann"
	return start(t, cluster.Config{
		Brokers: 1, ELR: true, SecureProtocol: "SASL_SSL",
		ControllerProperties: cluster.Properties{"authorizer.class.name": authorizer, "super.users": superUsers},
		BrokerProperties: cluster.Properties{
			"authorizer.class.name": authorizer, "super.users": superUsers,
			"broker.rack":                 "eu west, 1",
			"auto.create.topics.enable":   "true",
			"log.flush.interval.messages": "1",
			"sasl.enabled.mechanisms":     "PLAIN,SCRAM-SHA-512",
			"listener.name.secure.plain.sasl.jaas.config": "org.apache.kafka.common.security.plain.PlainLoginModule required " +
				`user_ann="` + secret + `" user_bob="` + secret + `";`,
			"listener.name.secure.scram-sha-512.sasl.jaas.config": "org.apache.kafka.common.security.scram.ScramLoginModule required;",
			"listener.name.secure.ssl.client.auth":                "required",
			"ssl.keystore.type":                                   "PEM",
			"ssl.keystore.location":                               writeFile(t, "server.pem", []byte(server.keyPEM()+server.certificatePEM())),
			"ssl.truststore.type":                                 "PEM",
			"ssl.truststore.location":                             writeFile(t, "ca.pem", []byte(authority.certificatePEM())),
		},
	})
}

func start(t *testing.T, config cluster.Config) *cluster.Cluster {
	t.Helper()
	kafka, err := install.Find(t.Context(), release.Newest, install.Options{})
	if err != nil {
		t.Fatal(err)
	}
	config.Kafka, config.Dir = kafka, t.TempDir()
	c, err := cluster.Start(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

// keytoolStore returns the settings for one store of Java's own making, as trust store and key store.
func keytoolStore(t *testing.T, kind string) string {
	t.Helper()
	path := filepath.ToSlash(filepath.Join(t.TempDir(), "store"))
	key := must(pkcs12.Modern.Encode(user.key, user.certificate, []*x509.Certificate{intermediate.certificate}, secret))
	for _, args := range [][]string{
		{"-importcert", "-alias", "ca", "-file", writeFile(t, "ca.pem", []byte(authority.certificatePEM()))},
		{"-importkeystore", "-srckeystore", writeFile(t, "user.p12", key), "-srcstorepass", secret},
	} {
		args = append(args, "-noprompt", "-keystore", path, "-storetype", kind, "-storepass", secret)
		if output, err := exec.CommandContext(t.Context(), "keytool", args...).CombinedOutput(); err != nil {
			t.Fatalf("keytool: %v\n%s", err, output)
		}
	}
	return "ssl.truststore.location=" + path + "\nssl.truststore.password=" + secret +
		"\nssl.keystore.location=" + path + "\nssl.keystore.password=" + secret
}

func populate(t *testing.T, addr string) {
	t.Helper()
	admin := newAdmin(t, addr)
	must(admin.AlterUserSCRAMs(t.Context(), nil,
		[]kadm.UpsertSCRAM{{User: "ann", Mechanism: kadm.ScramSha512, Iterations: 4096, Password: secret}}))
	must(admin.CreateTopic(t.Context(), 1, 1, map[string]*string{"min.insync.replicas": new("2")}, "orders"))
	// The broker applies metadata in order, so with the topic it has the user too.
	await(t, addr, func(*settings.Cluster) bool { return true })
}

// await reads the cluster until it is ready.
func await(t *testing.T, addr string, ready func(*settings.Cluster) bool) *settings.Cluster {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(100 * time.Millisecond) {
		got, err := Read(t.Context(), Options{BootstrapServer: addr})
		if err == nil && ready(got) {
			return got
		} else if time.Now().After(deadline) {
			t.Fatalf("read %+v, %v", got, err)
		}
	}
}

func TestRealRacks(t *testing.T) {
	c := start(t, cluster.Config{Brokers: 3, Combined: true, Racks: []string{"a", "a", "b"}})
	admin := newAdmin(t, c.Addr(1))
	must(admin.CreateTopic(t.Context(), 2, 3, nil, "orders"))
	expectLayout := func(got *settings.Cluster) {
		t.Helper()
		all, err := sources.Load(sources.Input{Cluster: got, AboutZones: true})
		if err != nil || len(all) != 1 || all[0].Settings.Zones != "a,a,b" || all[0].Settings.Controllers != settings.Combined {
			t.Fatalf("%+v gave %+v, %v", *got, all, err)
		}
	}
	hasVoters := func(got *settings.Cluster) bool { return got.Voters != nil }
	expectLayout(await(t, c.Addr(1), hasVoters))

	// Metadata leaves out a fenced broker, and its rack with it.
	c.Kill(3)
	expectLayout(await(t, c.Addr(1), func(got *settings.Cluster) bool { return got.Topics[0].Health != nil && hasVoters(got) }))
	if listed := must(newAdmin(t, c.Addr(1)).BrokerMetadata(t.Context())).Brokers; len(listed) != 2 {
		t.Errorf("Metadata lists %v, so the fenced broker was not put to the test", listed)
	}
}

func TestRealLogsOfAPipeline(t *testing.T) {
	addr := start(t, cluster.Config{
		Brokers: 1, Features: []string{"transaction.version=1"},
		BrokerProperties: cluster.Properties{"transaction.state.log.replication.factor": "2", "transaction.state.log.min.isr": "1", "unclean.leader.election.enable": "true"},
	}).Addr(1)
	admin := newAdmin(t, addr)
	must(admin.CreateTopic(t.Context(), 1, 1, nil, "orders"))
	admin.FindGroupCoordinators(t.Context(), "g") // This creates the offsets topic. That of transactions stays missing.
	must(admin.CreateTopic(t.Context(), 1, 1, nil, "later"))
	await(t, addr, func(c *settings.Cluster) bool { return len(c.Topics) == 2 })
	in := sources.Input{Cluster: expect(t, Options{BootstrapServer: addr, Pipelines: true}, "")}
	c := must(must(in.Read()).Clusters(in))[0]
	offsets, state := must(c.OwnTopic(sources.OffsetsTopic)[0].Resolve()).Settings, must(c.OwnTopic(sources.StateLogTopic)[0].Resolve()).Settings
	if version, _ := c.Internal(source.TransactionVersion); version.Text != "1" || offsets.RF != 1 || !offsets.UncleanElection || state.RF != 2 || state.MinISR != 1 {
		t.Errorf("read transaction version %q, the offsets topic as %+v, and the state log as %+v", version.Text, offsets, state)
	}
}

func TestRealKafka(t *testing.T) {
	jks, p12 := keytoolStore(t, "JKS"), keytoolStore(t, "PKCS12")
	c := startKafka(t)
	open, secure := c.Addr(1), c.SecureAddr(1)
	populate(t, open)

	const both = "security.protocol=SASL_SSL"
	ann := login("PLAIN", "ann", secret)
	for _, try := range []struct {
		name, addr, topic string
		config            []string
		failure           string
	}{
		{"PLAIN with JKS", secure, "", []string{both, jks, ann}, ""},
		{"SCRAM with PKCS12", secure, "orders", []string{both, p12, login("SCRAM-SHA-512", "ann", secret)}, ""},
		{"wrong PLAIN password", secure, "", []string{both, jks, login("PLAIN", "ann", secret+"!")}, "PLAIN login was refused"},
		{"wrong SCRAM password", secure, "", []string{both, jks, login("SCRAM-SHA-512", "ann", secret+"!")}, "SCRAM-SHA-512 login was refused"},
		{"other mechanism", secure, "", []string{both, jks, login("SCRAM-SHA-256", "ann", secret)}, "does not offer SCRAM-SHA-256"},
		{"no login", secure, "", []string{useTLS, jks}, "security.protocol in --command-config (now SSL)"},
		{"no TLS", secure, "", []string{useSASL, ann}, "this listener uses TLS"},
		{"no trust", secure, "", []string{both, ann}, "not signed by a trusted authority"},
		{"no client certificate", secure, "", []string{both, ann, inline(trustedPEMKey, authority.certificatePEM())}, "ssl.keystore.location"},
		{"needless TLS", open, "", []string{useTLS, jks}, "security.protocol in --command-config (now SSL)"},
		{"needless login", open, "", []string{useSASL, ann}, "does not use SASL"},
		{"denied", secure, "orders", []string{both, jks, login("PLAIN", "bob", secret)}, "lacks the Describe permission"},
		{"unknown topic", open, "order", nil, `there is no topic "order"`},
	} {
		t.Run(try.name, func(t *testing.T) {
			expect(t, Options{BootstrapServer: try.addr, CommandConfig: writeConfig(t, try.config...), Topic: try.topic}, try.failure)
		})
	}

	got := expect(t, Options{BootstrapServer: open}, "")
	if fmt.Sprint(got.Releases) != fmt.Sprint([]release.Version{release.Newest}) || got.ZooKeeper || got.ELR == nil || !*got.ELR || topicNames(got) != "orders" {
		t.Fatalf("read %+v", *got)
	}
	if orders := got.Topics[0]; orders.RF != 1 || orders.Configs["min.insync.replicas"] != "2" || orders.Configs["flush.messages"] != "1" {
		t.Errorf("the topic's override and the broker's setting should both count: %+v", orders)
	}
	if got.Racks[1] != "eu west, 1" || !slices.Equal(got.Voters, []int{int(cluster.Controller)}) {
		t.Errorf("read racks %v and voters %v", got.Racks, got.Voters)
	}
}
