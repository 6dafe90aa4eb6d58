package settings

import (
	"strings"
	"testing"
)

func TestDefaultTimersAreThoseOfTheReleaseAndTheClient(t *testing.T) {
	for _, c := range []struct {
		given Override
		timer Timer
		want  Timeout
	}{
		{Override{Key: "kafka", Value: "2.4"}, ReplicaLagTime, Timeout{Key: "replica.lag.time.max.ms", Millis: 10_000}},
		{Override{Key: "kafka", Value: "2.5"}, ReplicaLagTime, Timeout{Key: "replica.lag.time.max.ms", Millis: 30_000}},
		{Override{Key: "kafka", Value: "2.4"}, ZooKeeperTimeout, Timeout{Key: "zookeeper.session.timeout.ms", Millis: 6_000}},
		{Override{Key: "kafka", Value: "3.3"}, SessionTimeout, Timeout{Key: "broker.session.timeout.ms", Millis: 9_000}},
		{Override{Key: "client", Value: "java"}, DeliveryTimeout, Timeout{Key: "delivery.timeout.ms", Millis: 120_000}},
		{Override{Key: "client", Value: "java:2.0"}, DeliveryTimeout, Timeout{Key: "delivery timeout"}},
		{Override{Key: "client", Value: "librdkafka"}, RequestTimeout, Timeout{Key: "socket.timeout.ms", Millis: 60_000}},
		{Override{Key: "client", Value: "dotnet"}, DeliveryTimeout, Timeout{Key: "message.timeout.ms", Millis: 300_000}},
		{Override{Key: "client", Value: "filebeat"}, RequestTimeout, Timeout{Key: "Net.ReadTimeout"}},
	} {
		r, err := FromOverrides(c.given)
		if got := r.Timeout(c.timer); err != nil || got != c.want || r.Timers != nil {
			t.Errorf("%v: %s is %+v, %v; want %+v", c.given, c.timer, got, err, c.want)
		}
	}
}

func TestEditedTimersAreRefused(t *testing.T) {
	r, err := FromOverrides()
	if err != nil {
		t.Fatal(err)
	}
	for want, timers := range map[string]map[Timer]Timeout{
		"no timer":          {ZooKeeperTimeout: {string(ZooKeeperTimeout), 1, false, "a:1"}},
		"does not set it":   {RequestTimeout: {"socket.timeout.ms", 1, false, "a:1"}},
		"ms must be 0 to":   {RequestTimeout: {string(RequestTimeout), -1, false, "a:1"}},
		"origin is missing": {RequestTimeout: {string(RequestTimeout), 1, false, ""}},
	} {
		r.Timers = timers
		if err := r.ValidateTimers(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
