package products

import (
	"regexp"
	"slices"
	"strings"

	"kafkamc/internal/settings"
	"kafkamc/internal/sources/source"
)

// A consumer is where one product has the keys of its consumers.
type consumer struct {
	// product picks the meaning of the keys, and client is as "mc pipeline" takes it.
	product, client string
	// marker, name and unless are as in a product. app is the key that names the application.
	marker            *regexp.Regexp
	name, unless, app string
	// places are weakest first. A missing key would be added in the one with the prefix home, if that has it, or else in the first.
	places []place
	home   string
	// topic is the one that it reads if no key names any.
	topic string
	// presumed: without a key of its own, it exists only if the code shows it.
	presumed, spring bool
}

// named is keys under their own names, with dashes for dots if the product spells them so.
func named(separator string, keys ...settings.Key) (v source.Vocabulary) {
	for _, key := range keys {
		v.Terms = append(v.Terms, source.Term{Name: strings.ReplaceAll(string(key), ".", separator), Key: key})
	}
	return v
}

var (
	consuming = named(".", source.AutoCommit, source.OffsetReset, source.Isolation, source.GroupID, source.GroupProtocol, source.Assignors)
	topicKeys = []source.Term{{Name: "topic", Key: source.Topics}, {Name: "topics", Key: source.Topics}}
	plain     = consuming.Plus(named(".", source.AutoStore).Terms...).Plus(topicKeys...)
	smallRye  = consuming.Plus(named(".", source.CommitStrategy, source.FailureStrategy).Terms...).Plus(topicKeys...)
	// Streams ignores enable.auto.commit.
	streamsConsuming = source.Vocabulary{Terms: consuming.Terms[1:]}
	streaming        = streamsConsuming.Plus(named(".", source.Guarantee, source.ReadHandler, source.ProcessHandler, source.WriteHandler).Terms...).Plus(
		source.Term{Name: "default." + string(source.ReadHandler), Key: source.ReadHandler}, source.Term{Name: "default." + string(source.WriteHandler), Key: source.WriteHandler})
	dotNetConsuming = source.Vocabulary{Terms: []source.Term{
		{Name: "EnableAutoCommit", Key: source.AutoCommit}, {Name: "EnableAutoOffsetStore", Key: source.AutoStore}, {Name: "AutoOffsetReset", Key: source.OffsetReset},
		{Name: "IsolationLevel", Key: source.Isolation}, {Name: "GroupProtocol", Key: source.GroupProtocol}, {Name: "PartitionAssignmentStrategy", Key: source.Assignors},
		{Name: "GroupId", Key: source.GroupID},
	}}

	bootConsuming = slices.Concat(at(consuming, "spring.kafka.properties."),
		at(named("-", source.AutoCommit, source.OffsetReset, source.Isolation, source.GroupID), "spring.kafka.consumer."), at(consuming, "spring.kafka.consumer.properties."))
	idPrefix = only("transaction-id-prefix", source.TransactionalID)
)

// streams has the places of a StreamsConfig whose keys have these prefixes.
func streams(prefixes ...string) (places []place) {
	for _, tier := range []place{{"", streaming}, {"consumer.", streamsConsuming}, {"main.consumer.", streamsConsuming}} {
		for _, prefix := range prefixes {
			places = append(places, place{prefix + tier.prefix, tier.Vocabulary})
		}
	}
	return places
}

// consumers are in the order in which they are tried. Outside Spring, the first that matches has the file.
var consumers = []consumer{
	{
		product: "spring-kafka", client: "spring-kafka", spring: true, presumed: true, marker: match(`^spring\.kafka\.`), home: "spring.kafka.consumer.",
		places: slices.Concat(bootConsuming, at(named("-", source.AckMode), "spring.kafka.listener."), at(idPrefix, "spring.kafka.producer.")),
	},
	// From BindingUtils.createConsumerConfigs. The binder overwrites Boot's group id.
	{
		product: "spring-cloud-stream", client: "spring-kafka", spring: true, name: "${1}${2}", unless: `^spring\.cloud\.stream\.(kafka\.streams|rabbit)\.`,
		marker: match(`^spring\.cloud\.stream\.(?:kafka\.)?bindings\.(?:([^.]*(?:in\d+|input[^.]*))\.|([^.]+)\.(?:group=|consumer\.))`),
		places: slices.Concat(without(source.GroupID, bootConsuming),
			at(consuming, stream+"kafka.binder.configuration.", stream+"kafka.binder.consumerProperties.", stream+"kafka.default.consumer.configuration.",
				stream+"kafka.bindings.${1}${2}.consumer.configuration."),
			at(only("startOffset", source.OffsetReset).Plus(source.Term{Name: "ackMode", Key: source.AckMode}), stream+"kafka.default.consumer.", stream+"kafka.bindings.${1}${2}.consumer."),
			at(only("group", source.GroupID).Plus(source.Term{Name: "destination", Key: source.Topics}), stream+"default.", stream+"bindings.${1}${2}."),
			at(idPrefix, stream+"kafka.binder.transaction.")),
		home: "spring.kafka.consumer.",
	},
	{
		product: "kafka-streams", client: "kafka-streams", spring: true, name: "streams", marker: match(`^spring\.kafka\.streams\.`),
		places: streams("spring.kafka.properties.", "spring.kafka.streams.properties."), home: "spring.kafka.streams.properties.",
	},
	{
		product: "kafka-streams", client: "kafka-streams", spring: true, name: "streams binder", marker: match(`^spring\.cloud\.stream\.kafka\.streams\.`),
		places: streams("spring.kafka.properties.", stream+"kafka.streams.binder.configuration."), home: stream + "kafka.streams.binder.configuration.",
	},
	{
		product: "quarkus", client: "quarkus", name: "$1", app: "quarkus.application.name", topic: "$1", home: "mp.messaging.incoming.$1.",
		marker: match(`^(?:%prod\.)?mp\.messaging\.incoming\.("[^"]+"|[^.]+)\.`), unless: `^mp\.messaging\.incoming\.$1\.connector=smallrye-[^k]`,
		places: slices.Concat(without(source.Topics, at(smallRye, "kafka.", "%prod.kafka.")),
			at(smallRye, "mp.messaging.connector.smallrye-kafka.", "%prod.mp.messaging.connector.smallrye-kafka.", "mp.messaging.incoming.$1.", "%prod.mp.messaging.incoming.$1.")),
	},
	{
		product: "kafka-streams", client: "kafka-streams", app: "quarkus.application.name", marker: match(`^(?:%prod\.)?(?:quarkus\.)?kafka-streams\.`),
		places: streams("kafka-streams.", "%prod.kafka-streams."),
	},
	{
		product: "connect", client: "connect", app: "name", marker: match(`^(config\.|)connector\.class=.*Sink`),
		places: append(at(consuming, "${1}consumer.override."), at(named(".", source.ErrorTolerance, source.Topics), "$1")...),
	},
	{product: "kafka-streams", client: "kafka-streams", app: "application.id", marker: match(`^application\.id=`), places: streams("")},
	{client: "dotnet", name: "$2", marker: match(`^((?:(.*)\.)?)(?:GroupId|EnableAutoCommit|AutoOffsetReset)=`), places: at(dotNetConsuming, "$1")},
}

// plainConsumer is one without a framework. A key that only arranges others may stand between its prefix and them.
var plainConsumer = consumer{
	name: "$2", places: append(at(plain, "$1"), without(source.Topics, at(plain, "${1}properties.", "${1}config.", "${1}default.topic.config.", "${1}default_topic_config."))...),
	marker: match(`^((?:(.*?)\.)??)(?:(?:properties|config|default.topic.config)\.)?(?:group\.id|(?:key|value)\.deserializer|enable\.auto\.commit|auto\.offset\.reset)=`),
}

func without(key settings.Key, places []place) (rest []place) {
	for _, p := range places {
		p.Terms = slices.DeleteFunc(slices.Clone(p.Terms), func(t source.Term) bool { return t.Key == key })
		rest = append(rest, p)
	}
	return rest
}
