package clients

import "kafkamc/model"

// products are the frameworks and programs that come with a library, and what they change of its defaults.
var products = map[string]struct {
	library  Library
	defaults func(*Profile)
}{
	"quarkus":             {Java, leaderOnly},
	"spring-cloud-stream": {Java, leaderOnly},
	"logstash":            {Java, func(p *Profile) { leaderOnly(p); ownTimeouts(p) }},
	"kafka-streams":       {Java, func(p *Profile) { p.DeliveryTimeout.Default = 0 }}, // With exactly-once it has no limit.
	"connect":             {Java, connect},
	"debezium":            {Java, connect},
	"mirrormaker2":        {Java, connect},
	"dotnet":              {Librdkafka, nil},
	"vector":              {Librdkafka, nil},
	"fluent-bit":          {Librdkafka, nil},
	"filebeat":            {Sarama, filebeat},
	// The collector switches idempotence off unless acks is all, and gives each export a deadline.
	"otel-collector": {FranzGo, func(p *Profile) { leaderOnly(p); p.Idempotence, p.NeverExpires = OnUnlessConflict, false }},
}

// leaderOnly sets acks=1, as if the user had.
func leaderOnly(p *Profile) { p.Plain.Acks, p.Idempotent.Acks = model.Acks1, model.Acks1 }

// filebeat sends again, without end, what sarama has given up. Elastic's fork of sarama lacks the one batch for
// each partition of 1.48.
func filebeat(p *Profile) {
	if p.Plain.Retries = Unlimited; p.Pipelining == OnePerPartition {
		p.Pipelining, p.MergesRetries = OneMorePerConnection, true
	}
	ownTimeouts(p)
}

// connect is Worker.baseProducerConfigs.
func connect(p *Profile) {
	p.Plain = Options{model.AcksAll, Unlimited, 1}
	p.Idempotent, p.Idempotence, p.NeverExpires = p.Plain, OptIn, true
	ownTimeouts(p)
}

// ownTimeouts is for a product that sets them itself, to values that differ between its releases or are not read.
func ownTimeouts(p *Profile) { p.RequestTimeout.Default, p.DeliveryTimeout.Default = 0, 0 }
