package advise

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"kafkamc/internal/settings"
	"kafkamc/internal/sources"
)

const strimziTopic = "kind: KafkaTopic\nmetadata: {name: orders}\nspec:\n"

// In each case ⟦old→new⟧ marks what the patch must change.
var edits = []struct {
	name, file, changes, text string
	// step is a part of the steps, for changes that no patch makes.
	step string
}{
	{name: "properties", changes: "acks=all max-in-flight=1",
		text: "password=hunter2\nacks = ⟦1→all⟧\n⟦→max.in.flight.requests.per.connection=1\n⟧linger.ms=5\n"},
	{name: "Windows", changes: "acks=all max-in-flight=1",
		text: "\ufeffacks=⟦0→all⟧\r\n⟦→max.in.flight.requests.per.connection=1\r\n⟧password=hunter2"},
	{name: "no final newline", changes: "min-isr=2 rf=3",
		text: "node.id=1\n⟦→min.insync.replicas=2\n⟧default.replication.factor=⟦2→3⟧"},
	{name: "prefix", changes: "max-in-flight=1", file: "my app.properties",
		text: "kafka.producer.acks=all\n⟦→kafka.producer.max.in.flight.requests.per.connection=1\n⟧"},
	{name: "Spring properties", changes: "acks=all max-in-flight=1",
		text: "spring.kafka.producer.acks=${ACKS:⟦1→all⟧}\n" +
			"⟦→spring.kafka.producer.properties.max.in.flight.requests.per.connection=1\n⟧"},
	{name: "Spring without a producer", changes: "max-in-flight=1",
		text: "spring:\n  kafka:\n⟦→    producer:\n      properties:\n        max.in.flight.requests.per.connection: 1\n⟧" +
			"    ssl:\n      key-password: hunter2\n"},
	{name: "Spring property", changes: "acks=all",
		text: "app:\n  acks: '⟦1→all⟧' # fast\nspring.kafka.producer.acks: ${app.acks}\n"},
	{name: "JSON", changes: "acks=all idempotence=true",
		text: "{\n⟦→  \"enable.idempotence\": \"true\",\n⟧  \"sasl.password\": \"hunter2\",\n" +
			"  \"topicConf\": {\n    \"request.required.acks\": ⟦1→-1⟧\n  }\n}\n"},
	{name: "Compose map", changes: "min-isr=2 rf=3",
		text: "x-env: &env\n  KAFKA_DEFAULT_REPLICATION_FACTOR: ${RF:-⟦2→3⟧}\nservices:\n" +
			"  a:\n    environment:\n      <<: *env\n      KAFKA_NODE_ID: 1\n⟦→      KAFKA_MIN_INSYNC_REPLICAS: \"2\"\n⟧" +
			"  b:\n    environment:\n      <<: *env\n      KAFKA_NODE_ID: 2\n⟦→      KAFKA_MIN_INSYNC_REPLICAS: \"2\"\n⟧"},
	{name: "Compose list", changes: "fsync=true unclean-election=false",
		text: "services:\n  kafka:\n    image: bitnami/kafka\n    environment:\n" +
			"⟦→      - KAFKA_CFG_LOG_FLUSH_INTERVAL_MESSAGES=1\n⟧      - KAFKA_CFG_UNCLEAN_LEADER_ELECTION_ENABLE=⟦true→false⟧\n"},
	{name: "Strimzi", changes: "rf=3 min-isr=2 fsync=true",
		text: strimziTopic + "  replicas: ⟦2→3⟧\n⟦→  config:\n    min.insync.replicas: 2\n    flush.messages: 1\n⟧"},
	{name: "ConfigMap", changes: "min-isr=2 rf=3",
		text: "apiVersion: v1\nkind: ConfigMap\ndata:\n  server.properties: |\n" +
			"    default.replication.factor=⟦2→3⟧\n⟦→    min.insync.replicas=2\n⟧"},
	{name: "Pod", changes: "fsync=true rf=3",
		text: "apiVersion: v1\nkind: Pod\nspec:\n  containers:\n  - image: apache/kafka\n    env:\n" +
			"⟦→    - name: KAFKA_LOG_FLUSH_INTERVAL_MESSAGES\n      value: \"1\"\n⟧" +
			"    - name: KAFKA_DEFAULT_REPLICATION_FACTOR\n      value: \"⟦1→3⟧\"\n"},
	{name: "Terraform", changes: "rf=3 min-isr=2",
		text: "resource \"kafka_topic\" \"t\" {\n⟦→  config = {\n    \"min.insync.replicas\" = \"2\"\n  }\n⟧" +
			"  replication_factor = ⟦1→3⟧\n}\n"},
	{name: "Terraform config", changes: "min-isr=2 fsync=true",
		text: "resource \"kafka_topic\" \"t\" {\n  config = {\n⟦→    \"flush.messages\" = \"1\"\n⟧" +
			"    \"min.insync.replicas\" = \"⟦1→2⟧\"\n  }\n}\n"},
	{name: "MSK", changes: "unclean-election=false",
		text: "resource \"aws_msk_configuration\" \"c\" {\n  server_properties = <<EOT\nmin.insync.replicas=2\n" +
			"⟦→unclean.leader.election.enable=false\n⟧EOT\n}\n"},

	{name: "a password on the line", changes: "acks=all", text: `{"acks": 1, "sasl.password": "hunter2"}`, step: "Set acks to all at"},
	{name: "environment", changes: "acks=all", text: "acks=${MC_TEST_ACKS}\n", step: "variable MC_TEST_ACKS to all"},
	{name: "flow mapping", changes: "min-isr=2", text: strimziTopic + "  config: {}\n", step: "Add min.insync.replicas=2"},
	{name: "UTF-16", changes: "acks=all", text: "\xff\xfea\x00c\x00k\x00s\x00=\x001\x00", step: "Set acks to all at"},
	{name: "bare carriage returns", changes: "acks=all", text: "acks=1\rpassword=hunter2\r", step: "Set acks to all at"},
	{name: "above a byte order mark", changes: "max-in-flight=1", text: "\ufeffbootstrap.servers=hunter2", step: "Add max.in.flight"},
	{name: "log", changes: "acks=all", text: "ProducerConfig values:\n\tacks = 0\n\tclient.id = shop\n", step: "producer shop"},
	{name: "one variable for two settings", changes: "rf=3",
		text: "variable \"n\" {\n  default = 2\n}\nresource \"kafka_topic\" \"t\" {\n  replication_factor = var.n\n" +
			"  config = { \"min.insync.replicas\" = var.n }\n}\n",
		step: "Set replication_factor to 3"},
}

func TestRemedy(t *testing.T) {
	t.Setenv("MC_TEST_ACKS", "1")
	for _, tc := range edits {
		t.Run(tc.name, func(t *testing.T) {
			before, after := marks.ReplaceAllString(tc.text, "$1"), marks.ReplaceAllString(tc.text, "$2")
			input := sources.Input{Dir: t.TempDir(), Paths: []string{cmp.Or(tc.file, "config")}}
			path := filepath.Join(input.Dir, input.Paths[0])
			must(t, os.WriteFile(path, []byte(before), 0o600))

			remedy := remedyFor(t, input, tc.changes)
			shown := fmt.Sprint(remedy)
			if strings.Contains(shown, "hunter2") || !strings.Contains(shown, tc.step) || (tc.step == "") != (len(remedy.Flags) == 0) {
				t.Fatalf("got %s, want steps with %q", shown, tc.step)
			}
			applyPatch(t, input.Dir, remedy.Patch)
			got, err := os.ReadFile(path)
			must(t, err)
			if string(got) != after {
				t.Errorf("the patch\n%s\ngives\n%s\nwant\n%s", remedy.Patch, got, after)
			}
		})
	}
}

var marks = regexp.MustCompile(`⟦([^→]*)→([^⟧]*)⟧`)

func remedyFor(t *testing.T, input sources.Input, changes string) Remedy {
	t.Helper()
	reading, err := input.Read()
	must(t, err)
	configurations, err := reading.Configurations(input)
	must(t, err)
	var option Option
	for item := range strings.FieldsSeq(changes) {
		key, to, _ := strings.Cut(item, "=")
		option.Changes = append(option.Changes, Change{Key: settings.Key(key), To: to})
	}
	resolved, err := configurations[0].Resolve(overrides(option.Changes)...)
	must(t, err)
	option.Settings = resolved.Settings
	return workspace{input, reading}.remedy([]goal{{configurations[0], option}})
}

func applyPatch(t *testing.T, dir, patch string) {
	t.Helper()
	if patch == "" {
		return
	}
	if _, err := exec.LookPath("patch"); err != nil {
		t.Skip("patch is not installed")
	}
	cmd := exec.CommandContext(t.Context(), "patch", "-p0")
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(patch)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s\n%s", err, out, patch)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
