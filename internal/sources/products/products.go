// Package products reads the producers and consumers that come inside a framework or a program, and the topics
// that those create. Each is a row that says where its keys are.
package products

import (
	"regexp"
	"slices"

	"kafkamc/internal/settings"
	"kafkamc/internal/sources/source"
)

type product struct {
	// client is the name that --client takes, which brings the product's defaults.
	client string
	// marker matches a KEY=VALUE that shows one producer. name, and each place, may use its groups.
	marker *regexp.Regexp
	name   string
	// unless matches a KEY=VALUE of one that has no producer.
	unless string
	// places are where its keys are, weakest first. topics is the same for the topics that it creates.
	places, topics []place
	// inert are places that look like its own, and do nothing.
	inert []place
	// writes is the key that names its topic, if it has one.
	writes string
	// presumed: the marker may be that of a consumer.
	presumed bool
	// topicRF is its own default for those, if it has one.
	topicRF string
	// spring: it is configured through Spring, whose names are compared in lower case without "-" and "_".
	spring bool
}

type place struct {
	prefix string
	source.Vocabulary
}

func at(v source.Vocabulary, prefixes ...string) (places []place) {
	for _, prefix := range prefixes {
		places = append(places, place{prefix, v})
	}
	return places
}

func only(name string, key settings.Key) source.Vocabulary {
	return source.Vocabulary{Terms: []source.Term{{Name: name, Key: key}}}
}

// timed is v with a product's names for librdkafka's timeouts.
func timed(v source.Vocabulary, socket, message string) source.Vocabulary {
	v.Timers = []source.Term{{Name: socket, Key: source.SocketTimeout}, {Name: message, Key: source.MessageTimeout}}
	return v
}

var (
	java    = source.JavaKeys
	created = source.TopicKeys.Plus(source.Term{Name: "replication.factor", Key: settings.RF})
	rfOnly  = only("replication.factor", settings.RF)
	dotNet  = timed(only("Acks", settings.Acks), "SocketTimeoutMs", "MessageTimeoutMs").Plus(source.Term{Name: "EnableIdempotence", Key: settings.Idempotence},
		source.Term{Name: "MessageSendMaxRetries", Key: settings.Retries}, source.Term{Name: "MaxInFlight", Key: settings.MaxInFlight})
	// dotNetAcks are the members of Confluent.Kafka.Acks.
	dotNetAcks = map[string]string{"none": "0", "leader": "1"}

	boot = slices.Concat(at(java, "spring.kafka.properties."),
		at(only("acks", settings.Acks).Plus(source.Term{Name: "retries", Key: settings.Retries}), "spring.kafka.producer."),
		at(java, "spring.kafka.producer.properties."))
	binder = slices.Concat(at(only("requiredacks", settings.Acks), stream+"kafka.binder."), boot,
		at(java, stream+"kafka.binder.configuration.", stream+"kafka.binder.producerproperties.", stream+"kafka.default.producer.configuration."))
	binderTopics = at(only("replicationfactor", settings.RF), stream+"kafka.binder.")
	quarkus      = at(java, "kafka.", "%prod.kafka.", "mp.messaging.connector.smallrye-kafka.", "%prod.mp.messaging.connector.smallrye-kafka.")
	creation     = at(created, "${1}topic.creation.default.")
)

const stream = "spring.cloud.stream."

var match = regexp.MustCompile

// products are in the order in which they are tried. Outside Spring, the first that matches has the file.
var products = []product{
	{
		client: "spring-cloud-stream", spring: true, name: "$1", topics: binderTopics, writes: stream + "bindings.$1.destination",
		marker: match(`^spring\.cloud\.stream\.(?:kafka\.)?bindings\.([^.]*out[^.]*)\.`),
		places: append(slices.Clip(binder), at(java, stream+"kafka.bindings.$1.producer.configuration.")...),
	},
	{
		client: "spring-cloud-stream", spring: true, marker: match(`^spring\.cloud\.stream\.`), places: binder, topics: binderTopics, presumed: true,
		unless: `^spring\.cloud\.stream\.((kafka\.)?bindings\.[^.]*out|kafka\.streams\.|rabbit\.)`,
	},
	{
		client: "kafka-streams", spring: true, name: "streams", marker: match(`^spring\.kafka\.streams\.`),
		places: at(java, "spring.kafka.properties.", "spring.kafka.streams.properties.", "spring.kafka.streams.properties.producer."),
		topics: slices.Concat(at(only("replicationfactor", settings.RF), "spring.kafka.streams."),
			at(rfOnly, "spring.kafka.streams.properties."), at(source.TopicKeys, "spring.kafka.streams.properties.topic.")),
	},
	{
		client: "kafka-streams", spring: true, name: "streams binder", marker: match(`^spring\.cloud\.stream\.kafka\.streams\.`),
		places: at(java, "spring.kafka.properties.", stream+"kafka.streams.binder.configuration.", stream+"kafka.streams.binder.configuration.producer."),
	},
	{
		client: "quarkus", name: "$1", marker: match(`^(?:%prod\.)?mp\.messaging\.outgoing\.("[^"]+"|[^.]+)\.`),
		unless: `^mp\.messaging\.outgoing\.$1\.connector=smallrye-[^k]`, writes: "mp.messaging.outgoing.$1.topic",
		places: slices.Concat(quarkus, at(java, "mp.messaging.outgoing.$1.", "%prod.mp.messaging.outgoing.$1.")),
	},
	{
		client: "kafka-streams", marker: match(`^(?:%prod\.)?(?:quarkus\.)?kafka-streams\.`),
		places: at(java, "kafka-streams.", "%prod.kafka-streams.", "kafka-streams.producer.", "%prod.kafka-streams.producer."),
		topics: append(at(rfOnly, "kafka-streams."), at(source.TopicKeys, "kafka-streams.topic.")...),
	},
	// Quarkus gives a channel that only the code names these settings.
	{client: "quarkus", marker: match(`^(?:%prod\.)?mp\.messaging\.`), unless: `connector=smallrye-[^k]`, places: quarkus, presumed: true},
	{
		client: "mirrormaker2", name: "$1->$2", marker: match(`^([\w-]+)->([\w-]+)\.enabled=true$`), topicRF: "2",
		places: at(java, "$2.producer.", "$1->$2.producer.override."), topics: at(rfOnly, "", "$1->$2."),
		// MirrorMakerConfig drops the first, and gives the second only to the producer of offset syncs.
		inert: at(java, "producer.", "$1->$2.producer."),
	},
	{
		client: "mirrormaker2", marker: match(`^(config\.|)connector\.class=.*MirrorSource`), topicRF: "2",
		places: at(java, "${1}producer.override."), topics: at(rfOnly, "$1"),
	},
	{client: "debezium", marker: match(`^(config\.|)connector\.class=io\.debezium`), unless: `connector\.class=.*Sink`, places: at(java, "${1}producer.override."), topics: creation},
	{client: "connect", marker: match(`^(config\.|)connector\.class=`), unless: `connector\.class=.*Sink`, places: at(java, "${1}producer.override."), topics: creation},
	{client: "connect", marker: match(`^(key\.converter|value\.converter|offset\.storage\.(topic|file\.filename))=`), places: at(java, "producer.")},
	{
		client: "kafka-streams", marker: match(`^application\.id=`), places: at(java, "", "producer."),
		topics: append(at(rfOnly, ""), at(source.TopicKeys, "topic.")...),
	},
	{client: "filebeat", marker: match(`^output\.kafka\.hosts\b`), places: at(only("required_acks", settings.Acks), "output.kafka.")},
	{
		client: "otel-collector", name: "$1", marker: match(`^exporters\.(kafka(?:/[^.]+)?)\.`),
		places: at(only("required_acks", settings.Acks), "exporters.$1.producer."),
	},
	{
		client: "vector", name: "$1", marker: match(`^sinks\.([^.]+)\.type=kafka$`), writes: "sinks.$1.topic",
		places: append(at(timed(source.Vocabulary{}, "socket_timeout_ms", "message_timeout_ms"), "sinks.$1."),
			at(source.LibrdkafkaKeys, "sinks.$1.librdkafka_options.")...),
	},
	{
		client: "dotnet", name: "$2", marker: match(`^((?:(.*)\.)?)BootstrapServers=`), presumed: true,
		places: at(dotNet, "$1", "${1}Producer.", "${1}ProducerConfig."),
	},
}
