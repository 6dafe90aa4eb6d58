// Package flat reads dotted keys that belong to no framework: a broker's, a producer's or both.
package flat

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"kafkamc/internal/settings"
	"kafkamc/internal/sources/products"
	"kafkamc/internal/sources/source"
	"kafkamc/internal/text/yamltree"
)

// Keys that tell whose configuration a file is.
var (
	clientMarkers = []string{"bootstrap.servers", "metadata.broker.list", "client.id", "key.serializer", "value.serializer"}
	javaMarkers   = []string{
		"key.serializer", "value.serializer", "sasl.jaas.config", "buffer.memory", "max.block.ms", "max.request.size",
		"interceptor.classes", "partitioner.class", "ssl.truststore.location",
	}
	consumerMarkers   = []string{"group.id", "key.deserializer", "value.deserializer"}
	librdkafkaMarkers = []string{
		"request.required.acks", "message.send.max.retries", "max.in.flight", "metadata.broker.list",
		"message.timeout.ms", "queue.buffering.max.ms", "queue.buffering.max.messages", "batch.num.messages",
		"sasl.mechanisms", "sasl.username", "ssl.ca.location", "dr_cb", "dr_msg_cb",
	}
)

// A SlotFinder says where new keys go among the pairs of one section.
type SlotFinder func(source.Pairs) source.Slot

// PropertiesSlot is a SlotFinder for a properties file, whose keys may share a prefix.
func PropertiesSlot(ps source.Pairs) source.Slot {
	slot := source.PropertiesSlot(ps)
	slot.Before = outermostPrefix(ps)
	return slot
}

// DocumentSlot is a SlotFinder for YAML or JSON.
func DocumentSlot(doc source.Document, root *yamltree.Node) SlotFinder {
	return func(ps source.Pairs) source.Slot { return doc.Slot(root, strings.TrimSuffix(outermostPrefix(ps), ".")) }
}

// Read finds the server, the producers and the consumers among the pairs.
func Read(text source.Passage, all source.Pairs, slot SlotFinder, slots func(prefix string) source.Slot, env source.Env) (found source.Findings) {
	isServer, isClient := whose(text, all)
	var server, client source.Pairs
	for _, p := range all {
		key, known := source.Meant(p.Name)
		if isServer && !isClient || known && !source.IsProducerKey(key) && isServer == isClient {
			server = append(server, p)
		} else {
			client = append(client, p)
		}
	}
	if isServer || len(server) > 0 {
		d := source.Dialect{Vocabulary: source.BrokerKeys, Rank: settings.RankFile, Placeholders: env.Placeholders(), Mixed: true, Open: !isServer}
		if !isServer {
			d.Vocabulary = d.Plus(source.TopicKeys.Terms...)
		}
		anchors := server
		if len(server) == 0 {
			anchors = all
		}
		s := d.Section(server, slot(anchors))
		for _, p := range client {
			d.ReplaceTimer(s, p)
		}
		s.DescribeNode(all, d.Placeholders, text.Title())
		if isServer || len(s.Entries) > 0 {
			found.Add(s)
		}
	}
	for _, g := range groupByPrefix(client) {
		found.Join(readProducer(text, g, isClient, slot, env))
	}
	noteTopics(found.Sections, all)
	if found.Kafka || strings.Contains(strings.ToLower(text.Name), "consumer") && all.Has("enable.auto.commit", "auto.offset.reset") {
		consumers := products.PlainConsumers(products.Input{Pairs: all, Placeholders: env.Placeholders(), Slot: slots})
		for _, s := range consumers.Consumers {
			nameClient(s, text, unprefixed(all))
			s.App, found.Known = strings.TrimSuffix(text.Name, filepath.Ext(text.Name)), true
		}
		found.Join(consumers)
	}
	return found
}

var topicKey = regexp.MustCompile(`(?i)(^|\.)topic([._-]?name)?$`)

// noteTopics takes the topics of a file to be its producers', unless it has a consumer too.
func noteTopics(sections []*source.Section, all source.Pairs) {
	names := slices.DeleteFunc(slices.Clone(all), func(p source.Pair) bool { return !topicKey.MatchString(p.Name) })
	others := slices.ContainsFunc(all, func(p source.Pair) bool {
		return strings.Contains(strings.ToLower(p.Name), "topic") && !topicKey.MatchString(p.Name)
	})
	for _, s := range sections {
		if s.Role == source.Producer && !others && !all.ShowConsumer() {
			s.NoteTopics(names)
		}
	}
}

// whose goes by the keys, and by the file's name only where they say nothing.
func whose(text source.Passage, all source.Pairs) (isServer, isClient bool) {
	isServer, isClient = all.Has(source.ServerMarkers...) || all.Has("zookeeper.connect"), all.Has(clientMarkers...)
	if isServer || isClient {
		// Connect and the REST proxy have listeners too, and are clients.
		return isServer && (!isClient || all.Has("broker.id", "node.id")), isClient
	}
	name := strings.ToLower(text.Name)
	if !text.HasExtension(".properties", ".conf", ".config") {
		return false, false
	}
	return strings.Contains(name, "server") || strings.Contains(name, "broker"), strings.Contains(name, "producer")
}

func readProducer(text source.Passage, g group, isClient bool, slot SlotFinder, env source.Env) (found source.Findings) {
	producing := g.pairs.Has("acks", "request.required.acks", "enable.idempotence", "key.serializer", "value.serializer")
	connects := g.pairs.Has("bootstrap.servers", "metadata.broker.list", "key.serializer", "key.deserializer")
	found.Known = connects || g.prefix == "" && !text.IsDocument && g.pairs.Has(consumerMarkers...)
	found.Kafka = found.Known
	if _, other := source.Whose(g.prefix); other || g.pairs.Has(consumerMarkers...) && !producing {
		found.ExplainTimers(g.timers...)
		return found
	}
	d := source.Dialect{Vocabulary: source.JavaKeys, Rank: settings.RankFile, Placeholders: env.Placeholders()}
	d.Mixed, d.Open = true, text.IsDocument || g.prefix != ""
	isLibrdkafka := g.pairs.Has(librdkafkaMarkers...) && !g.pairs.Has(javaMarkers...)
	if isLibrdkafka {
		d.Vocabulary = source.LibrdkafkaKeys
	}
	s := d.Section(g.pairs, slot(g.pairs))
	for _, p := range g.timers {
		d.ReplaceTimer(s, p)
	}
	if p, ok := g.pairs.Last("transactional.id"); ok {
		s.NoteTransactions(p)
	}
	if len(s.Entries)+len(s.Warnings) == 0 && !connects && (g.prefix != "" || !isClient && !isLibrdkafka) {
		return found
	}
	s.Presumed = !producing && len(s.Entries) == 0 && !strings.Contains(strings.ToLower(text.Name), "producer")
	s.Name = g.prefix
	if text.Owner != "" {
		s.Name = strings.TrimSpace(text.Title() + " " + g.prefix)
	}
	if connects && text.Owner == "" {
		s.Scope = text.Name // It is a whole producer, and no part of the one in the next file.
	}
	nameClient(s, text, g.pairs)
	found.Add(s)
	return found
}

// nameClient goes by the keys that only one client has.
func nameClient(s *source.Section, text source.Passage, ps source.Pairs) {
	ofJava, ofLibrdkafka := javaMarkers, librdkafkaMarkers
	if s.Role == source.Consumer {
		ofJava, ofLibrdkafka = slices.Concat(ofJava, consumerMarkers[1:]), append(slices.Clip(ofLibrdkafka), string(source.AutoStore))
	}
	java, isJava := ps.Last(ofJava...)
	switch marker, isLibrdkafka := ps.Last(ofLibrdkafka...); {
	case isJava:
		s.Add(settings.Client, "java", settings.RankImplied, java.Place.String()+" ("+java.Name+")")
	case isLibrdkafka:
		s.Add(settings.Client, "librdkafka", settings.RankImplied, marker.Place.String()+" ("+marker.Name+")")
	case !text.HasExtension(".properties") && text.File.Path != "" && !strings.Contains(text.Body, "micronaut"):
		s.Doubts = []source.Doubt{{
			Place: text.Place(1), Keys: []settings.Key{settings.Client},
			Cause: text.Title() + " does not show which client reads it, and their defaults differ",
		}}
	}
}
