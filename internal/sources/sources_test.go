package sources

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"kafkamc/internal/settings"
)

// samples has one of each form, and each sets something away from its default.
var samples = map[string]string{
	"properties": "# café\nbootstrap.servers = kafka:9092\nacks = \\\n  1\n",
	"spring":     "# café\nspring:\n  kafka:\n    producer:\n      acks: ${ACKS_NOT_SET:0}\n",
	"compose":    "services:\n  kafka:\n    image: apache/kafka:3.9.0\n    environment:\n      - KAFKA_MIN_INSYNC_REPLICAS=2\n",
	"strimzi":    "kind: KafkaTopic\nmetadata:\n  name: orders\nspec:\n  replicas: 2\n",
	"configmap":  "apiVersion: v1\nkind: ConfigMap\ndata:\n  a.properties: |\n    acks=0\n",
	"terraform":  "# café\nresource \"kafka_topic\" \"t\" {\n  name = \"t\"\n  replication_factor = 2\n}\n",
	"librdkafka": "{\n  // café\n  \"topicConf\": {\"request.required.acks\": 1}\n}\n",
	"topics":     "Topic: t\tPartitionCount: 1\tReplicationFactor: 2\tConfigs: min.insync.replicas=2\n",
	"configs":    "All configs for topic t are:\n  min.insync.replicas=2 sensitive=false synonyms={}\n",
	"dump":       "INFO ProducerConfig values: \n\tacks = 0\n\tenable.idempotence = false\n\tmax.in.flight.requests.per.connection = 5\n\tretries = 3\n\nINFO Kafka version: 3.9.0\n",
}

// resolvedAlike compares the open facts, from which the alternatives follow.
var resolvedAlike = cmp.Options{cmpopts.IgnoreFields(settings.Open{}, "Alternatives"), cmpopts.EquateComparable(settings.Settings{})}

func load(text string) ([]settings.Resolved, error) {
	return Load(Input{Paths: []string{"-"}, Stdin: strings.NewReader(text)})
}

func TestHowAFileIsSavedChangesNothing(t *testing.T) {
	replace := func(old, replacement string) func(string) (string, error) {
		return func(s string) (string, error) { return strings.ReplaceAll(s, old, replacement), nil }
	}
	ways := map[string]func(string) (string, error){
		"byte order mark":  unicode.UTF8BOM.NewEncoder().String,
		"UTF-16LE":         unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String,
		"UTF-16BE":         unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String,
		"Windows-1252":     charmap.Windows1252.NewEncoder().String,
		"CRLF":             replace("\n", "\r\n"),
		"CR":               replace("\n", "\r"),
		"no-break spaces":  replace(" ", "\u00a0"),
		"tabs as spaces":   replace("\t", "    "),
		"no final newline": func(s string) (string, error) { return strings.TrimSuffix(s, "\n"), nil },
		"prompt after":     func(s string) (string, error) { return s + "ops@host:~$ ", nil },
	}
	defaults, _ := Load(Input{})
	for form, text := range samples {
		want, err := load(text)
		if err != nil || want[0].Settings == defaults[0].Settings {
			t.Fatalf("%s: %+v, %v", form, want, err)
		}
		for way, save := range ways {
			saved, err := save(text)
			if err != nil {
				t.Fatal(err)
			}
			got, err := load(saved)
			if diff := cmp.Diff(want, got, resolvedAlike); err != nil || diff != "" {
				t.Errorf("%s with %s: %v\n%s", form, way, err, diff)
			}
		}
	}
}

func TestLimits(t *testing.T) {
	var topics, profiles strings.Builder
	for i := range 1001 {
		fmt.Fprintf(&topics, "Topic: t%d PartitionCount: 1 ReplicationFactor: 3 Configs:\n", i)
		fmt.Fprintf(&profiles, "spring.config.activate.on-profile=p%d\n#---\n", i)
	}
	for i := range 100 {
		fmt.Fprintf(&topics, "ProducerConfig values:\n\tretries = %d\n", i)
	}
	doubling := "resource \"kafka_topic\" \"t\" {\nname = local.a40\n}\nlocals {\na0 = \"x\"\n"
	for i := range 40 {
		doubling += fmt.Sprintf("a%d = \"${local.a%d}${local.a%[2]d}\"\n", i+1, i)
	}
	for want, text := range map[string]string{
		"larger than the limit of 8 MiB":               doubling + "}\n",
		"stdin:1: nested deeper than the limit of 100": `{"a":` + strings.Repeat("[", 200) + strings.Repeat("]", 200) + "}",
		"stdin:2: nested deeper than the limit of 100": "locals {\na = " + strings.Repeat("(", 100_000),
		"stdin:2: the line is longer":                  "locals {\na = " + strings.Repeat("!", 1<<20),
		"limit of 16 MiB":                              strings.Repeat("a", 16<<20+1),
		"limit of 200 profiles":                        profiles.String(),
		"limit of 100000 configurations":               topics.String(),
		"is not text":                                  "\x1f\x8b\x08\x00",
	} {
		if _, err := load(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestHugeFileIsRefusedUnread(t *testing.T) {
	path := filepath.Join(t.TempDir(), "huge.log")
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(path, maxBytes+1); err != nil {
		t.Fatal(err)
	}
	if _, err := Load(Input{Paths: []string{path}}); err == nil || !strings.Contains(err.Error(), "limit of 256 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestLiveClusterRanksBetweenBrokerFilesAndFlags(t *testing.T) {
	elr := false
	got, err := Load(Input{
		Paths: []string{"-"}, Stdin: strings.NewReader("default.replication.factor=2\nmin.insync.replicas=1\n"),
		Overrides: []settings.Override{{Key: "rf", Value: "4", Origin: "--rf"}},
		Cluster: &settings.Cluster{Origin: "cluster", ELR: &elr, Releases: []string{"4.1"}, Topics: []settings.ClusterTopic{
			{Name: "orders", RF: 3, Configs: map[string]string{"min.insync.replicas": "2", "flush.messages": "1"}},
		}},
	})
	if err != nil {
		t.Fatal(err)
	}
	if s := got[0].Settings; got[0].Name != "orders: acks=all rf=4 min.isr=2, Kafka 4.1, Java client" || s.ELR || !s.Fsync ||
		s.Kafka.String() != "4.1" || got[0].Origins["min_isr"] != "cluster" {
		t.Errorf("got %+v", got)
	}
}

// Any input gives valid settings or an error.
func FuzzLoad(f *testing.F) {
	for _, text := range samples {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		configurations, err := load(text)
		if err == nil && len(configurations) == 0 {
			t.Error("neither an error nor a configuration")
		}
		for _, c := range configurations {
			if err := c.Settings.Validate(); err != nil {
				t.Error(err)
			}
		}
	})
}
