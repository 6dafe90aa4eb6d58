package chain

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kafkamc/internal/sources"
)

const (
	boot    = "spring.kafka.bootstrap-servers=k:9092\n"
	channel = "mp.messaging.incoming.in.connector=smallrye-kafka\nmp.messaging.incoming.in."
	streams = "application.id=s\nbootstrap.servers=k:9092\n"
	plain   = "bootstrap.servers=k:9092\ngroup.id=g\n"
	java    = plain + "key.deserializer=D\n"
	sink    = `{"name": "s", "config": {"connector.class": "io.x.JdbcSinkConnector", "topics": "a"`
	pom     = "<project><dependencies><dependency><artifactId>spring-kafka</artifactId></dependency></dependencies></project>"
	dump    = "INFO ConsumerConfig values:\n\tauto.offset.reset = earliest\n\tenable.auto.commit = false\n\tgroup.id = g\n"
)

type files = map[string]string

// readings have what the files of one consumer must come to. A word is KEY=VALUE, "open:KEY", "fixed:KEY", "unread:PLACE" or "unchecked".
var readings = []struct {
	files files
	want  string
}{
	{files{"c.properties": java}, "client=java commit=auto offset-reset=latest isolation=read_uncommitted effect=external open:async open:on-error open:client"},
	{files{"c.properties": java + "enable.auto.commit=false\nauto.offset.reset=none"}, "commit=after offset-reset=earliest open:commit"},
	{files{"c.properties": java + "group.protocol=consumer"}, "group-protocol=consumer"},
	{files{"c.properties": java + "partition.assignment.strategy=org.apache.kafka.clients.consumer.CooperativeStickyAssignor"}, "group-protocol=cooperative"},
	{files{"c.properties": java + "partition.assignment.strategy=a.RangeAssignor,a.CooperativeStickyAssignor"}, "group-protocol=eager"},
	{files{"c.properties": java, "p.properties": "bootstrap.servers=k\ntransactional.id=t"}, "commit=transaction auto-commit=true effect=topic open:commit open:rewind open:reader"},
	{files{"c.properties": plain + "enable.auto.offset.store=false\nauto.offset.reset=smallest"}, "client=librdkafka commit=marked offset-reset=earliest isolation=read_committed"},
	{files{"app.properties": "orders.bootstrap.servers=k\norders.group.id=g\norders.auto.offset.reset=earliest"}, "offset-reset=earliest open:client"},
	{files{"consumer.properties": "group.id=g\nauto.offset.reset=earliest"}, "offset-reset=earliest"},
	{files{"c.properties": java, "k8s.yaml": "env:\n  AUTO_OFFSET_RESET: latest"}, "unread:k8s.yaml:2"},
	{files{"c.yaml": "kafka:\n  bootstrap.servers: k\n  consumer:\n    group.id: g"}, "unread:c.yaml:1"},
	{files{"c.properties": java + "auto.offset.reset=${RESET}"}, "unread:c.properties:4"},
	{files{"c.properties": java + "enable.auto.commit=no"}, "unchecked"},

	{files{"application.properties": boot + "spring.kafka.consumer.group-id=g"}, "client=spring-kafka commit=auto on-error=skip offset-reset=latest open:on-error"},
	{files{"application.yml": "spring:\n  kafka:\n    consumer:\n      autoOffsetReset: earliest\n      enable-auto-commit: on"}, "offset-reset=earliest auto-commit=true"},
	{files{"application.properties": "spring.kafka.consumer.properties.auto.offset.reset=latest\nspring.kafka.consumer.auto-offset-reset=earliest"}, "offset-reset=latest"},
	{files{"application.properties": "spring.kafka.properties.isolation.level=read_uncommitted\nspring.kafka.consumer.isolation-level=READ_COMMITTED"}, "isolation=read_committed"},
	{files{"application.properties": "spring.kafka.listener.ack-mode=manual_immediate"}, "commit=after open:commit"},
	{files{"application.properties": "spring.kafka.consumer.group-id=g\nspring.kafka.producer.transaction-id-prefix=t-${random.uuid}"}, "commit=transaction rewind=batch fixed:commit"},
	{files{"application.properties": "app.reset=earliest\nspring.kafka.consumer.auto-offset-reset=${app.reset}"}, "offset-reset=earliest"},
	{files{"pom.xml": pom, "application.properties": boot, "L.java": "import org.springframework.kafka.annotation.*;\n@KafkaListener(topics = \"a\")"}, "client=spring-kafka"},
	{files{"pom.xml": pom, "application.properties": "spring.kafka.consumer.group-id=g", "C.java": "import org.apache.kafka.*;\nf.setAckMode(m);"}, "unread:C.java:2"},
	{files{"pom.xml": pom, "application.properties": "spring.kafka.consumer.group-id=g", "C.java": "import org.apache.kafka.*;\nnew DefaultKafkaConsumerFactory<>(p);"}, "unread:C.java:2"},
	{files{"application.properties": "spring.kafka.consumer.group-id=g\nspring.kafka.consumers.enable-auto-commit=true"}, "unread:application.properties:2"},

	{files{"application.properties": "spring.cloud.stream.bindings.f-in-0.group=g"}, "client=spring-kafka offset-reset=earliest on-error=skip"},
	{files{"application.properties": "spring.cloud.stream.bindings.orders.group=g"}, "client=spring-kafka offset-reset=earliest"},
	{files{"application.properties": "spring.cloud.stream.bindings.f-in-0.destination=a"}, "offset-reset=latest new-group=true"},
	{files{"application.properties": "spring.cloud.stream.bindings.f-in-0.group=g\nspring.cloud.stream.kafka.bindings.f-in-0.consumer.start-offset=latest"}, "offset-reset=latest"},

	{files{"application.properties": channel + "topic=a"}, "client=quarkus commit=auto on-error=crash offset-reset=latest open:async fixed:on-error"},
	{files{"application.properties": channel + "enable.auto.commit=true\n%dev.kafka.auto.offset.reset=earliest"}, "auto-commit=true offset-reset=latest"},
	{files{"application.properties": channel + "failure-strategy=dead-letter-queue\n%prod.kafka.auto.offset.reset=earliest"}, "on-error=skip offset-reset=earliest"},
	{files{"application.properties": channel + "failure-strategy=mine"}, "unread:application.properties:2"},
	{files{"application.properties": channel + "commit-strategy=ignore\nmp.messaging.outgoing.out.transactional.id=t"}, "commit=transaction"},

	{files{"s.properties": streams}, "client=kafka-streams commit=auto offset-reset=earliest isolation=read_uncommitted fixed:async fixed:on-error"},
	{files{"s.properties": streams + "processing.guarantee=exactly_once_v2\nisolation.level=read_uncommitted"}, "commit=transaction isolation=read_committed open:effect open:reader"},
	{files{"s.properties": streams + "processing.guarantee=exactly_once"}, "transactional-id=partition group-metadata=false"},
	{files{"s.properties": streams + "main.consumer.auto.offset.reset=latest\nconsumer.auto.offset.reset=earliest"}, "offset-reset=latest"},
	{files{"s.properties": streams + "default.deserialization.exception.handler=a.LogAndContinueExceptionHandler"}, "on-error=skip"},
	{files{"application.properties": "spring.kafka.streams.properties.processing.guarantee=exactly_once_v2"}, "client=kafka-streams commit=transaction"},

	{files{"s.json": sink + "}}"}, "client=connect effect=external offset-reset=earliest on-error=crash fixed:effect"},
	{files{"s.json": sink + `, "errors.tolerance": "all", "consumer.override.auto.offset.reset": "latest"}}`}, "on-error=skip offset-reset=latest"},
	{files{"s.json": sink + ",\n" + `"behavior.on.malformed.documents": "ignore"}}`}, "unread:s.json:2"},

	{files{"appsettings.json": `{"Kafka": {"BootstrapServers": "k", "GroupId": "g", "AutoOffsetReset": "Earliest"}}`}, "client=dotnet offset-reset=earliest isolation=read_committed"},
	{files{"appsettings.json": `{"Kafka": {"BootstrapServers": "k", "GroupId": "g", "EnableAutoOffsetStore": false, "IsolationLevel": "ReadUncommitted"}}`}, "commit=marked isolation=read_uncommitted"},

	{files{"app.log": dump + "\tisolation.level = read_committed\n\tpartition.assignment.strategy = [class a.RangeAssignor]\nINFO Kafka version: 3.6.1"}, "client=java:3.6.1 commit=after isolation=read_committed"},
	{files{"app.log": dump}, "unread:app.log:1"},
	{files{"go.mod": "require github.com/segmentio/kafka-go v0.4.47", "m.go": "package m\nvar r = kafka.NewReader(c)"}, "unchecked"},

	{files{"c.properties": java + "enable.auto.commit=false", "p.properties": "bootstrap.servers=k\ntransactional.id=t",
		"server.properties": "node.id=1\ntransaction.partition.verification.enable=false"}, "open:kafka open:transaction-version"},
}

func plan(t *testing.T, all files) []Chain {
	t.Helper()
	in := sources.Input{Dir: t.TempDir(), Paths: []string{"."}}
	for name, text := range all {
		if err := os.WriteFile(filepath.Join(in.Dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	reading, err := in.Read()
	if err != nil {
		t.Fatal(err)
	}
	chains, err := Plan(reading, in, Request{Hops: []HopRequest{{App: "*"}}, Alone: true})
	if err != nil {
		t.Fatalf("%v: %v", all, err)
	}
	return chains
}

// words has all that is true of a description.
func words(d description) (all []string) {
	setup, _ := d.bind(nil)
	for _, s := range setup.Settings() {
		all = append(all, s.Key+"="+s.Value, map[bool]string{false: "fixed:", true: "open:"}[len(d.values[s.Key].others) > 0]+s.Key)
	}
	for _, u := range d.unread {
		all = append(all, "unread:"+u.Place)
	}
	if d.unchecked != nil {
		all = append(all, "unchecked")
	}
	return append(all, Isolation+"="+d.values[Isolation].value)
}

func TestWhatFilesMean(t *testing.T) {
	t.Parallel()
	for _, r := range readings {
		// A file as an editor on Windows saves it means the same.
		saved := maps.Clone(r.files)
		for name, text := range saved {
			saved[name] = "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
		}
		for _, all := range []files{r.files, saved} {
			chains := plan(t, all)
			got := words(chains[0].describe(0))
			doubts := slices.ContainsFunc(got, func(word string) bool { return strings.HasPrefix(word, "un") })
			missing := slices.DeleteFunc(strings.Fields(r.want), func(word string) bool { return slices.Contains(got, word) })
			if len(chains) != 1 && all["k8s.yaml"] == "" || len(missing) > 0 || doubts && !strings.HasPrefix(r.want, "un") {
				t.Errorf("%q has %d consumers, and the first lacks %s in %s", all, len(chains), missing, got)
			}
		}
	}
}

func TestTheSettingsOfKafkasOwnTopics(t *testing.T) {
	t.Parallel()
	const node = "node.id=1\nmin.insync.replicas=2\nunclean.leader.election.enable=true\n"
	for brokers, want := range map[[2]string]string{
		{"server.properties", node}: "all 3 2 true; all 3 2 false",
		{"server.properties", "node.id=1\noffsets.commit.required.acks=1\ntransaction.state.log.min.isr=1"}:                                         "1 3 1 false; all 3 1 false",
		{"server.properties", node + "offsets.topic.replication.factor=2\ntransaction.state.log.replication.factor=4"}:                              "all 2 2 true; all 4 2 false",
		{"docker-compose.yml", "services:\n  k:\n    image: apache/kafka:3.9.0\n    environment:\n      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1"}: "all 1 1 false; all 3? 2 false",
		{"topics.txt", "Topic: __consumer_offsets PartitionCount: 50 ReplicationFactor: 2 Configs: min.insync.replicas=2"}:                          "all 2 2 false",
	} {
		c, got := plan(t, files{"c.properties": java, brokers[0]: brokers[1]})[0], []string(nil)
		for _, configuration := range slices.Concat(c.Cluster.OwnTopic(sources.OffsetsTopic), c.Cluster.OwnTopic(sources.StateLogTopic)) {
			r, err := configuration.Resolve()
			if err != nil || r.Unread != nil {
				t.Fatal(err, r.Unread)
			}
			open := map[bool]string{true: "?"}[r.Open.Has("rf")]
			got = append(got, strings.Join([]string{r.Settings.Text("acks"), r.Settings.Text("rf") + open, r.Settings.Text("min-isr"), r.Settings.Text("unclean-election")}, " "))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%q gives %q, want %q", brokers, got, want)
		}
	}
}
