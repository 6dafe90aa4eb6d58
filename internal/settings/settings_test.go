package settings

import (
	"encoding/json"
	"strings"
	"testing"

	"kafkamc/model"
)

// resolve takes settings as "acks=1 rf=2".
func resolve(list string) (Resolved, error) {
	var overrides []Override
	for item := range strings.FieldsSeq(list) {
		key, value, _ := strings.Cut(item, "=")
		overrides = append(overrides, Override{Key: key, Value: value})
	}
	return FromOverrides(overrides...)
}

func mustResolve(t *testing.T, list string) Resolved {
	t.Helper()
	resolved, err := resolve(list)
	if err != nil {
		t.Fatalf("%s: %v", list, err)
	}
	return resolved
}

var resolutions = []struct{ given, want, warning string }{
	{"", "acks=all idempotence=true retries=2147483647 max-in-flight=5 rf=3 min-isr=1 kafka=4.4 elr=true zookeeper=false", ""},
	{"acks=1", "idempotence=false", "silently gives it up for acks=1 (--acks)"},
	{"retries=0", "idempotence=false acks=all", "it needs retries"},
	{"idempotence=false max-in-flight=9 acks=0", "max-in-flight=9", ""},
	{"client=java:3.9 max-in-flight=6", "idempotence=false", "at most 5 in flight"},
	{"client=java:2.0", "acks=1 retries=0 idempotence=false", ""},
	{"client=java:2.8", "acks=1 retries=2147483647 idempotence=false", ""},
	{"client=java:2.0 idempotence=true", "acks=all retries=2147483647", ""},
	{"client=java:3.0.0", "acks=all idempotence=false", ""},
	{"client=java:3.0", "idempotence=true", ""},
	{"client=java:3.1.0", "idempotence=false", ""},
	{"client=java:3.1.1", "idempotence=true", ""},
	{"client=librdkafka", "acks=all idempotence=false max-in-flight=1000000", ""},
	{"client=librdkafka:1.5.0", "retries=2", ""},
	{"client=librdkafka idempotence=true", "max-in-flight=5", ""},
	{"client=franz-go:1.20.6", "idempotence=true", "franz-go/issues/1484"},
	{"client=franz-go:1.20.6 idempotence=false", "idempotence=false", ""},
	{"client=franz-go:1.22.2", "idempotence=true", ""},
	{"client=aiokafka", "acks=1 idempotence=false max-in-flight=1", ""},
	{"client=aiokafka idempotence=true", "acks=all max-in-flight=1", ""},
	{"retries=15", "retries=15", ""},
	{"retries=16", "retries=16", ""},
	{"client=franz-go", "idempotence=true max-in-flight=5", ""},
	{"client=franz-go max-in-flight=1", "max-in-flight=5", "does nothing"},
	{"client=franz-go idempotence=false acks=1", "max-in-flight=1", ""},
	{"client=sarama", "acks=1 retries=3 idempotence=false", ""},
	{"client=sarama idempotence=true acks=all max-in-flight=1", "idempotence=true", ""},
	{"client=kafka-go", "acks=0 retries=9", ""},
	{"client=kafka-go-newwriter acks=0", "acks=all", "takes 0 for unset"},
	{"client=kafka-python:2.1", "acks=1 retries=0", ""},
	{"client=kafka-python:2.2 idempotence=true", "acks=all max-in-flight=1", ""},
	{"client=kafka-python max-in-flight=6", "idempotence=false acks=all", "gives it up"},
	{"client=KafkaJS", "acks=all retries=5 idempotence=false", ""},
	{"client=kafkajs idempotence=true", "max-in-flight=1", ""},
	{"kafka=4.0.1", "kafka=4.0.1 elr=false", ""},
	{"kafka=3.2", "zookeeper=true", ""},
	{"kafka=3.3", "zookeeper=false", ""},
	{"zookeeper=true", "kafka=3.9 elr=false", ""},
	{"kafka=4.3.0", "kafka=4.3.0", ""},
	{"kafka=4.5.0", "kafka=4.4", "checked as 4.4"},
	{"kafka=3.8 unclean-election=true", "unclean-election=true", "KRaft ignores it"},
	{"kafka=3.6 rf=1 min-isr=2", "min-isr=2", "refuses every acks=all write"},
	{"rf=1 min-isr=2", "min-isr=2", "lowers it"},
	{"kafka=3.4 without=kip-903,kip-101", "without=kip-101,kip-903", "has no kip-903 to take away"},
}

func TestResolve(t *testing.T) {
	for _, tc := range resolutions {
		resolved := mustResolve(t, tc.given)
		for item := range strings.FieldsSeq(tc.want) {
			key, want, _ := strings.Cut(item, "=")
			if got := resolved.Settings.Text(Key(key)); got != want {
				t.Errorf("%s: %s = %s, want %s", tc.given, key, got, want)
			}
		}
		if got := strings.Join(resolved.Warnings, "\n"); !strings.Contains(got, tc.warning) || tc.warning == "" && got != "" {
			t.Errorf("%s: warnings %q, want %q", tc.given, got, tc.warning)
		}
	}
}

func TestRefusals(t *testing.T) {
	for given, want := range map[string]string{
		"acks=1 idempotence=true":                        "--idempotence: idempotence needs acks=all",
		"retries=0 idempotence=true":                     "needs retries",
		"max-in-flight=6":                                "--max-in-flight: java refuses to start",
		"max-in-flight=6 acks=1":                         "java refuses to start",
		"client=franz-go acks=1":                         "unless idempotence is set to false",
		"client=franz-go max-in-flight=5":                "franz-go refuses to start",
		"client=sarama idempotence=true acks=all":        "max-in-flight=5 (default of sarama)",
		"client=sarama idempotence=true max-in-flight=1": "acks=1 (default of sarama)",
		"client=librdkafka idempotence=true acks=1":      "librdkafka refuses",
		"client=kafka-go idempotence=true":               "no idempotent producer",
		"client=kafka-python:2.1 idempotence=true":       "no idempotent producer",
		"client=kafka-python idempotence=true retries=0": "needs retries",
		"client=kafkajs idempotence=true acks=1":         "needs acks=all",
		"client=jave":                                    `did you mean "java"`,
		"client=java:0.10":                               "modelled from release 1.0",
		"kafka=2.0":                                      "modelled from release 2.1",
		"kafka=4.0 zookeeper=true":                       "cannot run with ZooKeeper",
		"kafka=3.2 zookeeper=false":                      "KRaft is modelled from Kafka 3.3",
		"kafka=3.9 elr=true":                             "need Kafka 4.0",
		"rf=7":                                           "must be 1 to 6, not 7",
		"rf=0":                                           "at least 1",
		"retries=99999999999999999999":                   "at most 2147483647",
		"acks=2":                                         `acks must be 0, 1, all or -1, not "2"`,
		"acks=all;sasl.password=hunter2":                 "but is other text",
		"fsync=yes":                                      "true or false",
		"without=kip-102":                                `did you mean "kip-101"`,
		"minisr=2":                                       `did you mean "min-isr"`,
		"acks=1 acks=all":                                "disagree",
	} {
		if _, err := resolve(given); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want %q", given, err, want)
		}
	}
}

func TestModelHasTheValuesInEffect(t *testing.T) {
	for given, holds := range map[string]func(model.Config) bool{
		"rf=1 min-isr=2":                                 func(c model.Config) bool { return c.MinISR == 1 && c.Records == 2 },
		"rf=1 min-isr=2 kafka=3.6":                       func(c model.Config) bool { return c.MinISR == 2 },
		"unclean-election=true kafka=3.8":                func(c model.Config) bool { return !c.UncleanElection },
		"unclean-election=true kafka=3.8 zookeeper=true": func(c model.Config) bool { return c.UncleanElection },
		"without=kip-497 kafka=2.6":                      func(c model.Config) bool { return c.Protocol.AlterPartition && !c.Protocol.MaximalISR },
		"fresh-producer=true":                            func(c model.Config) bool { return c.Producer.Fresh },
		"client=sarama":                                  func(c model.Config) bool { return c.Producer.MaxInFlight == 1 },
		"client=sarama:1.47":                             func(c model.Config) bool { return c.Producer.MaxInFlight == 6 },
		"client=kafka-python":                            func(c model.Config) bool { return c.Producer.MaxInFlight == 1 },
		"client=kafka-python idempotence=false":          func(c model.Config) bool { return c.Producer.MaxInFlight == 5 },
		"client=franz-go retries=0":                      func(c model.Config) bool { return c.Producer.FirstAlone && c.Producer.RetriesUntilKnown },
		"client=java:2.4 idempotence=true":               func(c model.Config) bool { return c.Producer.OnSequenceError == model.FailBatch },
		"client=java:2.5.0 idempotence=true":             func(c model.Config) bool { return c.Producer.OnSequenceError == model.BumpEpoch },
		"client=librdkafka idempotence=true":             func(c model.Config) bool { return c.Producer.OnSequenceError == model.FailProducer },
	} {
		if config := mustResolve(t, given).Settings.Model(2); !holds(config) {
			t.Errorf("%s gives %+v", given, config)
		}
	}
}

func TestResolvedSettingsSurviveJSON(t *testing.T) {
	for _, tc := range resolutions {
		want := mustResolve(t, tc.given).Settings
		data, err := json.Marshal(want)
		if err != nil {
			t.Fatal(err)
		}
		var got Settings
		if err := json.Unmarshal(data, &got); err != nil || got != want {
			t.Errorf("%s: %s reads back as %+v, %v", tc.given, data, got, err)
		}
		if err := got.Validate(); err != nil {
			t.Errorf("%s: %v", tc.given, err)
		}
		if strings.Contains(string(data), "without") != (want.Without != 0) {
			t.Errorf("%s: %s should list guards only if there are any", tc.given, data)
		}
	}
}

func TestValidateRefusesEditedJSON(t *testing.T) {
	for _, edit := range []string{
		`{"rf":9}`, `{"min_isr":0}`, `{"acks":"1"}`, `{"kafka":"3.9"}`, `{"kafka":"9.0"}`, `{"max_in_flight":-1}`,
		`{"client":"franz-go","max_in_flight":2}`,
	} {
		s := mustResolve(t, "").Settings
		if err := json.Unmarshal([]byte(edit), &s); err != nil {
			t.Fatal(err)
		}
		if s.Validate() == nil {
			t.Errorf("%s passed", edit)
		}
	}
	if (Settings{}).Validate() == nil {
		t.Error("empty settings passed")
	}
}
