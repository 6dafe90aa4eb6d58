package pipeline

import (
	"slices"

	"kafkamc/internal/settings/clients"
	"kafkamc/internal/settings/release"
	"kafkamc/pipeline/model"
)

// A consumer is what one client library or framework does, and its defaults.
type consumer struct {
	library clients.Library
	// auto is the rule that commit=auto stands for, and timer that of enable.auto.commit=true. Without that key, timer is not below Marked.
	auto, timer model.Commit
	// marks: the application can say which records an automatic commit may include.
	marks bool
	// quitsUncommitted: it gives up a partition without an automatic commit.
	quitsUncommitted                           bool
	background, abortsOnRevoke, commitsStart   bool
	oneAtATime, waitsPastEnd, earliest, epochs bool
	failsOnDrop                                bool
	onError                                    model.OnError
	// protocol is its default, and newest the last one that it has.
	protocol, newest model.GroupProtocol

	// abortable: it knows the error TRANSACTION_ABORTABLE.
	transactions, abortable, version2 bool
	metadata, stableOffsets           support
	stopsIfFenced, goesOnIfFenced     bool
	rewind                            model.Rewind
	afterFailedSend                   model.AfterFailedSend
}

// support says whether a client has a feature.
type support uint8

const (
	never support = iota
	// optional: the application decides, and does without it unless it takes care.
	optional
	usually
)

// A change is what a client does from a release on. Its first change is the oldest release that is modelled.
type change struct {
	since release.Version
	apply func(*consumer)
}

// From ConsumerCoordinator, AsyncKafkaConsumer and TransactionManager. The zero consumer commits as this one does.
var java = []change{
	{release.V(2, 1, 0), func(c *consumer) { c.transactions, c.afterFailedSend = true, model.Stop }},
	{release.V(2, 3, 0), func(c *consumer) { c.epochs = true }},
	{release.V(2, 4, 0), func(c *consumer) { c.newest = model.Cooperative }},
	{release.V(2, 5, 0), func(c *consumer) { c.metadata, c.stableOffsets, c.afterFailedSend = usually, usually, model.BumpEpoch }},
	{release.V(3, 8, 0), func(c *consumer) { c.abortable = true }},
	// The consumer protocol was a preview before 4.0, whose automatic commit could skip records (KAFKA-18641).
	{release.V(4, 0, 0), func(c *consumer) { c.newest, c.version2 = model.Incremental, true }},
}

// From rd_kafka_update_app_pos and rd_kafka_rebalance_op. Without a rebalance callback it rejoins by itself.
var librdkafka = []change{
	{release.V(1, 6, 0), func(c *consumer) {
		*c = consumer{
			library: clients.Librdkafka, auto: model.OnTimer, timer: model.OnTimer, marks: true, background: true, newest: model.Cooperative,
			transactions: true, metadata: usually, stableOffsets: usually, stopsIfFenced: true,
		}
	}},
	{release.V(2, 1, 0), func(c *consumer) { c.epochs = true }},
	{release.V(2, 12, 0), func(c *consumer) { c.newest = model.Incremental }},
}

func only(since release.Version, c consumer) []change {
	return []change{{since, func(target *consumer) { *target = c }}}
}

// onJava is a framework around the Java client, whose release is that of the client.
func onJava(apply func(*consumer)) []change {
	return append([]change{{java[0].since, apply}}, java...)
}

// consumers are in the order of a matrix.
var consumers = []struct {
	name    string
	changes []change
}{
	{"java", java},
	// From KafkaMessageListenerContainer and DefaultErrorHandler, which skips a record after ten attempts. After a
	// rollback it seeks to the record, but not if its producer was fenced (invokeRecordListenerInTx).
	{"spring-kafka", onJava(func(c *consumer) {
		c.auto, c.commitsStart, c.onError, c.rewind, c.goesOnIfFenced = model.After, true, model.Skip, model.ToBatch, true
	})},
	// From StreamsConfig and StreamThread, which closes without a commit after an error.
	{"kafka-streams", onJava(func(c *consumer) {
		c.auto, c.timer, c.earliest, c.onError, c.protocol = model.After, model.After, true, model.Die, model.Cooperative
	})},
	// From SmallRye's KafkaSource, which polls in a thread of its own, and its throttled commit of what has been acknowledged.
	{"quarkus", onJava(func(c *consumer) {
		c.auto, c.timer, c.marks, c.background, c.onError = model.Marked, model.OnTimer, true, true, model.Die
	})},
	// From Worker.baseConsumerConfigs and WorkerSinkTask.
	{"connect", onJava(func(c *consumer) { c.auto, c.earliest, c.onError = model.After, true, model.Die })},
	{"librdkafka", librdkafka},
	{"dotnet", librdkafka},
	// From groupConsumer and GroupTransactSession.
	{"franz-go", only(release.V(1, 22, 0), consumer{
		library: clients.FranzGo, auto: model.AtNextPoll, timer: model.AtNextPoll, marks: true, background: true, abortsOnRevoke: true, earliest: true, epochs: true,
		protocol: model.Cooperative, newest: model.Incremental, transactions: true, abortable: true, version2: true, metadata: usually, stableOffsets: usually,
	})},
	// From offsetManager and transactionManager. It asks for stable offsets only if it reads committed records.
	{"sarama", only(release.V(1, 62, 0), consumer{
		library: clients.Sarama, auto: model.Marked, timer: model.Marked, marks: true, newest: model.Cooperative,
		transactions: true, metadata: optional, stableOffsets: optional,
	})},
	// From Reader.ReadMessage, reader.run, and commitOffsetsWithRetry, which retries on the connection that has dropped.
	{"kafka-go", only(release.V(0, 4, 0), consumer{
		library: clients.KafkaGo, auto: model.Before, timer: model.Before, background: true, oneAtATime: true, waitsPastEnd: true, earliest: true, failsOnDrop: true,
	})},
	// From Runner.processEachMessage, whose heartbeat comes before its commit, and eosManager.
	{"kafkajs", only(release.V(2, 0, 0), consumer{
		library: clients.KafkaJS, auto: model.Marked, timer: model.Marked, quitsUncommitted: true, transactions: true, afterFailedSend: model.ReuseSequence,
	})},
	// From ConsumerCoordinator.poll and TransactionManager.classify_batch_error.
	{"kafka-python", only(release.V(3, 0, 0), consumer{
		library: clients.KafkaPython, auto: model.InPoll, epochs: true, newest: model.Cooperative,
		transactions: true, metadata: optional, stableOffsets: optional, afterFailedSend: model.SkipSequence,
	})},
}

// ClientReleases has, for each set of rules that a client has had, the oldest release with them, as the setting client takes it.
func ClientReleases(name string) (all []string) {
	for _, c := range consumers {
		for _, change := range c.changes {
			if c.name == name {
				all = append(all, name+":"+change.since.String())
			}
		}
	}
	return slices.Compact(all)
}

// brokers is what a release of Kafka has for pipelines.
type brokers struct {
	// kip447 stands for group metadata, stable offsets and a producer's own epoch bump, which came together.
	kip447, verifiesRecords, verifiesOffsets, abortable, version2, consumerProtocol, assignmentEpochs bool
}

func brokersOf(v release.Version) brokers {
	since := func(major, minor uint16) bool { return !v.Before(release.V(major, minor, 0)) }
	return brokers{
		kip447: since(2, 5), verifiesRecords: since(3, 6), verifiesOffsets: since(3, 7), abortable: since(3, 8),
		version2: since(4, 0), consumerProtocol: since(4, 0), assignmentEpochs: since(4, 3),
	}
}
