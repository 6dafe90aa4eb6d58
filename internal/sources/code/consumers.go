package code

import (
	"regexp"

	"kafkamc/internal/settings"
	"kafkamc/internal/sources/source"
)

var (
	reads          = regexp.MustCompile(`@(Kafka|Stream)Listener\b|@Incoming\(|@EnableKafkaStreams|\bStreamsBuilder\b|\bKStream<|\bIConsumer<|MessageListenerContainer|@(Event|Message)Pattern\(`)
	buildsConsumer = regexp.MustCompile(`\b(AIO)?KafkaConsumer(<.*>|\[.*\])?\(|\b(Deserializing|Avro)?Consumer\(|KafkaConsumerFactory(<.*>)?\(|ConsumerBuilder<|new ConsumerConfig\b|` +
		`\bNewConsumer(Group)?(FromClient)?\(|kafka\.NewReader\(|kgo\.ConsumerGroup\(|\.consumer\(|new KafkaStreams\(|KafkaStreamsConfiguration\(|KafkaSource\b|FlinkKafkaConsumer|` +
		`KafkaReceiver\.create|ConsumerSettings\b|\b(Stream|Base)Consumer\b|kafka\.NewSubscriber|\bfrom\(\s*"kafka:`)
	// passesOnToConsumer hands a framework's settings to a consumer that the code makes.
	passesOnToConsumer = regexp.MustCompile(`build(Consumer|Streams)Properties|GetSection\(|\.Bind\(`)

	// consumerOptions are those that only code spells so.
	consumerOptions = []struct {
		about   settings.Key
		pattern *regexp.Regexp
	}{
		{source.AboutCommit, regexp.MustCompile(`@Acknowledgment\(|set(KafkaAware)?TransactionManager|KafkaTransactions<|(?i:auto.?commit)|CommitInterval`)},
		{source.AboutReset, regexp.MustCompile(`\bseekTo(End|Beginning)\b|fromBeginning|Offsets\.Initial|Consume(Reset|Start)Offset|AutoOffsetReset`)},
		{source.AboutErrors, regexp.MustCompile(`LogAndContinue`)},
	}
)

// consumerSetting is nil if the line sets nothing.
func consumerSetting(line string, place source.Place) []source.Doubt {
	d, name := source.PipelineMention(line)
	for _, o := range consumerOptions {
		if name == "" && o.pattern.MatchString(line) {
			d.Keys = []settings.Key{o.about}
		}
	}
	if d.Keys == nil || d.Keys[0] == source.AboutLogs {
		return nil
	}
	return []source.Doubt{{Place: place, Keys: d.Keys, Cause: "the code may set " + string(d.Keys[0])}}
}
