// Package code finds the signs of Kafka in source code. It reads no value: what it finds is doubt.
package code

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"kafkamc/internal/settings"
	"kafkamc/internal/sources/source"
)

var (
	fileName = regexp.MustCompile(`\.(go|java|kts?|scala|groovy|py|ipynb|rb|php|[cm]?[jt]sx?|cs|fs|rs|c|cc|cpp|h|hpp|exs?|erl|clj|lua|swift|dart)(\.txt)?$`)
	opening  = regexp.MustCompile(`(?m)^(package [\w.]+;?|import ([\w.*]+;|[("].*|.* from ['"].*)|from [\w.]+ import .*|using [\w.]+;|#include .*|(const|var|let) .*require\(.*)$`)
	shebang  = regexp.MustCompile(`\A#!.*\b(python|node|ruby|perl)`)
)

// HasName reports whether a file is named as source code is.
func HasName(name string) bool { return fileName.MatchString(name) }

// Is reports whether a text is source code.
func Is(text source.Passage) bool {
	return HasName(text.Name) || shebang.MatchString(text.Body) || opening.MatchString(text.Body)
}

// Signs are what one file shows. A place has no file if there is no such sign.
type Signs struct {
	// Builds is where it makes a producer of its own, and Sends where it uses one that a framework has made.
	Builds, Sends source.Place
	// Through is the client that Sends implies, if it is a framework with defaults of its own.
	Through string
	// Creates is where it creates a topic, or gives the replicas of one.
	Creates  source.Place
	Consumes bool
	// Reads is where it surely uses a consumer, and BuildsConsumer where it makes one with settings of its own.
	Reads, BuildsConsumer source.Place
	// ConsumerSettings are the lines that may set something of a consumer.
	ConsumerSettings []source.Doubt
	// ImportsJVMClient: it has an import from one.
	ImportsJVMClient bool
	// NamesTopics: it may send to other topics than a default one.
	NamesTopics bool
	// Settings are the lines that may set something of a producer.
	Settings []source.Doubt
}

var (
	builds = regexp.MustCompile(`\b(AIO)?KafkaProducer(<.*>|\[.*\])?\(|\b(Serializing|Avro)?Producer\(|ProducerFactory(<.*>)?\(|ProducerBuilder<|new ProducerConfig\b|` +
		`\bNew(Sync|Async)?Producer(FromClient)?\(|kafka\.(New)?Writer[{(]|kgo\.(DefaultProduceTopic|Record|RequiredAcks|\w+Record\()|\.Produce(Sync)?\(ctx|\.producer\(|` +
		`KafkaSink\b|FlinkKafkaProducer|KafkaSender\.create|ProducerSettings\b|new KafkaStreams\(|KafkaIO\.\S*write|\b(Future|Base|Threaded)Producer\b|rd_kafka_produce|kafka\.NewPublisher|\.toD?\(\s*"kafka:`)
	sends = regexp.MustCompile(`KafkaTemplate|KafkaOperations|ReactiveKafkaProducer|@SendTo|@RetryableTopic|DeadLetterPublishingRecoverer|@KafkaClient\b|` +
		`\bIProducer<|ClientKafka|@EnableKafkaStreams|\bStreamsBuilder\b`)
	through = []struct {
		client  string
		pattern *regexp.Regexp
	}{
		{"quarkus", regexp.MustCompile(`@Outgoing\b|\b(Mutiny)?Emitter<`)},
		{"spring-cloud-stream", regexp.MustCompile(`\bStreamBridge\b|@Output\(`)},
	}
	// sparkWrites takes several lines.
	sparkWrites = regexp.MustCompile(`\.write(Stream)?\b(?:.*\n){0,3}?.*format\(["']kafka`)
	// passesOn hands a framework's settings to a producer that the code makes.
	passesOn = regexp.MustCompile(`buildProducerProperties|\.buildProperties\(|GetSection\(|\.Bind\(`)
	consumes = regexp.MustCompile(`(?i)consumer|@KafkaListener|@Incoming|kafka\.(New)?Reader|readStream|KafkaSource|kgo\.Consume`)
	creates  = regexp.MustCompile(`\bNewTopic\(|TopicBuilder\s*(\.|$)|\.[cC]reate_?[tT]opics?(Async)?\(|TopicSpecification\b|sarama\.TopicDetail|kafka\.TopicConfig\{|\bCfnCluster\(|\bKafkaTopic\(|` +
		`(?i:replication.?factor|min.?in.?sync.?replicas)["']?\s*[=:]\s*["']?[\d$<{@]`)
	jvmImport = regexp.MustCompile(`(?m)^\s*import .*(apache|springframework|akka|pekko|fs2|zio|reactor|smallrye|micronaut)\.[\w.]*kafka`)
	notCode   = regexp.MustCompile(`^\s*(//|#|\*|/\*|--|"#|import\b|from \S+ import|using \S+;|use \S+;|(public |export )?(class|interface|def|func|type) |(public|private|protected) \w+\()`)

	options = []struct {
		key     settings.Key
		pattern *regexp.Regexp
	}{
		{settings.Acks, regexp.MustCompile(`(?i)(^|[^a-z]|required|set|get|with|producer)acks($|[^a-z])`)},
		{settings.Idempotence, regexp.MustCompile(`(?i)enable.?idempotence|\bidempotent\s*[:=]|DisableIdempotentWrite|transactional.?id|processing.guarantee`)},
		{settings.MaxInFlight, regexp.MustCompile(`(?i)max.?in.?flight|MaxOpenRequests|RequestsInflight`)},
		{settings.Retries, regexp.MustCompile(`RETRIES_CONFIG|["']retries["']\s*[,:\]]|(?i:message.?send.?max.?retries)|Producer\.Retry\.Max|RecordRetries`)},
	}
)

// Frameworks are how code sends through one, without naming Kafka. They are in lower case.
var Frameworks = []string{"streambridge", "@outgoing", "@output(", "emitter<"}

// Read finds the signs in a file.
func Read(text source.Passage) (s Signs) {
	note := func(place *source.Place, pattern *regexp.Regexp, line string, number int) {
		if place.File == nil && pattern.MatchString(line) {
			*place = text.Place(number)
		}
	}
	for i, line := range strings.Split(text.Body, "\n") {
		if !mayShow(line) || notCode.MatchString(line) {
			continue
		}
		note(&s.Builds, builds, line, i+1)
		note(&s.Sends, sends, line, i+1)
		for _, framework := range through {
			if s.Through == "" && framework.pattern.MatchString(line) {
				s.Sends, s.Through = text.Place(i+1), framework.client
			}
		}
		note(&s.Creates, creates, line, i+1)
		note(&s.Reads, reads, line, i+1)
		note(&s.BuildsConsumer, buildsConsumer, line, i+1)
		s.ConsumerSettings = append(s.ConsumerSettings, consumerSetting(line, text.Place(i+1))...)
		s.Consumes = s.Consumes || consumes.MatchString(line)
		for _, o := range options {
			if o.pattern.MatchString(line) {
				s.Settings = append(s.Settings, source.Doubt{Place: text.Place(i + 1), Keys: []settings.Key{o.key}, Cause: "the code may set " + string(o.key)})
			}
		}
	}
	if at := sparkWrites.FindStringIndex(text.Body); at != nil && s.Builds.File == nil {
		s.Builds = text.PlaceAt(at[0])
	}
	if s.Builds.File != nil && passesOn.MatchString(text.Body) {
		s.Sends, s.Builds = s.Builds, source.Place{}
	}
	if s.Reads = cmp.Or(s.Reads, s.BuildsConsumer); passesOnToConsumer.MatchString(text.Body) {
		s.BuildsConsumer = source.Place{}
	}
	s.ImportsJVMClient = jvmImport.MatchString(text.Body)
	s.NamesTopics = strings.Contains(text.Body, ".send(") || strings.Contains(text.Body, "@SendTo")
	return s
}

var fragments = slices.Concat(source.PipelineWords, []string{
	"produc", "kafka", "kgo.", "stream", "@", "emitter", "consum", "topic", "cfncluster", "replica", "acks", "idempot", "transactional", "guarantee",
	"flight", "maxopen", "retr", "deadletter", "seekto",
})

// mayShow spares most lines the patterns.
func mayShow(line string) bool {
	line = strings.ToLower(line)
	return slices.ContainsFunc(fragments, func(part string) bool { return strings.Contains(line, part) })
}
