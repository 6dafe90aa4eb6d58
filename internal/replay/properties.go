package replay

import (
	"fmt"
	"time"

	"kafkamc/internal/replay/cluster"
	"kafkamc/internal/replay/links"
	"kafkamc/internal/settings"
)

const (
	topic = "replay"
	// earlierBatch is the value of the record that an established producer has written before.
	earlierBatch = "earlier"
)

const (
	// never outlasts every replay.
	never = 3 * overallPatience
	// sessionTimeout is what each fencing costs. The links renew every other session, so only a
	// controller that stalls for this long could end one that the trace does not.
	sessionTimeout = 3 * time.Second
	// lagTime is what each shrink costs. It can be short, since the links turn back unplanned ones.
	lagTime = 2 * time.Second
	// clientPause is the longest that the producer waits to refresh metadata, retry or reconnect.
	clientPause = 20 * time.Millisecond
)

func millis(d time.Duration) string { return fmt.Sprint(d.Milliseconds()) }

func controllerProperties() cluster.Properties {
	return cluster.Properties{
		"broker.session.timeout.ms":    millis(sessionTimeout),
		"auto.leader.rebalance.enable": "false",
		// Without no-op records, the end of the metadata log stands still between steps.
		"metadata.max.idle.interval.ms": "0",
	}
}

func brokerProperties(p plan) cluster.Properties {
	lag := never
	if p.lagTimesOut {
		lag = lagTime
	}
	return cluster.Properties{
		"broker.heartbeat.interval.ms": millis(links.HeartbeatInterval),
		"replica.lag.time.max.ms":      millis(lag),
		"replica.fetch.wait.max.ms":    "100",
		"replica.fetch.backoff.ms":     "50",

		"max.incremental.fetch.session.cache.slots": "0",

		// Held requests must not time out, and a crash decides which checkpoint it leaves.
		"replica.socket.timeout.ms":                     millis(never),
		"controller.socket.timeout.ms":                  millis(never),
		"controller.quorum.request.timeout.ms":          millis(never),
		"controller.quorum.fetch.timeout.ms":            millis(never),
		"replica.high.watermark.checkpoint.interval.ms": millis(never),
	}
}

func topicProperties(s settings.Settings) cluster.Properties {
	p := cluster.Properties{
		"min.insync.replicas":            fmt.Sprint(s.MinISR),
		"unclean.leader.election.enable": fmt.Sprint(s.UncleanElection),
	}
	if s.Fsync {
		p["flush.messages"] = "1"
	}
	return p
}

func producerProperties(s settings.Settings, bootstrap string) cluster.Properties {
	return cluster.Properties{
		"bootstrap.servers":                     bootstrap,
		"acks":                                  s.Acks.String(),
		"enable.idempotence":                    fmt.Sprint(s.Idempotence),
		"retries":                               fmt.Sprint(s.Retries),
		"max.in.flight.requests.per.connection": fmt.Sprint(s.MaxInFlight),

		// Each record is a batch of its own, as in the model.
		"batch.size": "0",
		"linger.ms":  "0",

		"request.timeout.ms":  millis(never),
		"delivery.timeout.ms": millis(never),
		"max.block.ms":        millis(never),

		"metadata.max.age.ms":      millis(clientPause),
		"retry.backoff.ms":         millis(clientPause),
		"retry.backoff.max.ms":     millis(clientPause),
		"reconnect.backoff.ms":     millis(clientPause),
		"reconnect.backoff.max.ms": millis(clientPause),
		"enable.metrics.push":      "false",
	}
}
