// Package flat reads dotted keys that belong to no framework: a broker's, a producer's or both.
package flat

import (
	"strings"

	"kafkamc/internal/settings"
	"kafkamc/internal/sources/source"
	"kafkamc/internal/text/yamltree"
)

// Keys that tell whose configuration a file is.
var (
	clientMarkers     = []string{"bootstrap.servers", "metadata.broker.list", "client.id", "key.serializer", "value.serializer"}
	javaMarkers       = []string{"key.serializer", "value.serializer", "sasl.jaas.config"}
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

// Read finds the server and the producers among the pairs.
func Read(text source.Passage, all source.Pairs, slot SlotFinder, env source.Env) (found source.Findings) {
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
		d := source.Dialect{Vocabulary: source.BrokerKeys, Rank: settings.RankFile, Placeholders: env.Placeholders()}
		if !isServer {
			d.Vocabulary = d.Plus(source.TopicKeys.Terms...)
		}
		anchors := server
		if len(server) == 0 {
			anchors = all
		}
		s := d.Section(server, slot(anchors))
		s.DescribeNode(all, d.Placeholders, text.Title())
		found.Add(s)
	}
	for _, g := range groupByPrefix(client) {
		found.Join(readProducer(text, g, isClient, slot, env))
	}
	return found
}

// whose goes by the keys, and by the file's name only where they say nothing.
func whose(text source.Passage, all source.Pairs) (isServer, isClient bool) {
	isServer, isClient = all.Has(source.ServerMarkers...) || all.Has("zookeeper.connect"), all.Has(clientMarkers...)
	if isServer || isClient {
		// Connect and the REST proxy have listeners too, and are clients.
		return isServer && (!isClient || all.Has("broker.id", "node.id")), isClient
	}
	name := strings.ToLower(text.Name)
	return strings.Contains(name, "server") || strings.Contains(name, "broker"), strings.Contains(name, "producer")
}

func readProducer(text source.Passage, g group, isClient bool, slot SlotFinder, env source.Env) (found source.Findings) {
	producing := g.pairs.Has("acks", "request.required.acks", "enable.idempotence", "key.serializer", "value.serializer")
	if source.NotProducer.MatchString(g.prefix) || g.pairs.Has(consumerMarkers...) && !producing {
		for _, p := range g.pairs {
			found.See(p.Place)
		}
		return found
	}
	d := source.Dialect{Vocabulary: source.JavaKeys, Rank: settings.RankFile, Placeholders: env.Placeholders()}
	marker, isLibrdkafka := g.pairs.Last(librdkafkaMarkers...)
	if isLibrdkafka = isLibrdkafka && !g.pairs.Has(javaMarkers...); isLibrdkafka {
		d.Vocabulary = source.LibrdkafkaKeys
	}
	s := d.Section(g.pairs, slot(g.pairs))
	if p, ok := g.pairs.Last("transactional.id"); ok {
		s.NoteTransactions(p)
	}
	if len(s.Entries)+len(s.Warnings) == 0 && (g.prefix != "" || !isClient && !isLibrdkafka) {
		return found
	}
	if s.Name = g.prefix; text.Owner != "" {
		s.Name = strings.TrimSpace(text.Title() + " " + g.prefix)
	}
	switch {
	case g.pairs.Has("key.converter", "value.converter"):
		s.Warnings = append(s.Warnings, text.Title()+" is Kafka Connect's, whose producers have defaults of their own, "+
			"such as no idempotence; the Java client's are checked unless flags say otherwise")
	case isLibrdkafka:
		s.Add(settings.Client, "librdkafka", settings.RankImplied, marker.Place.String()+" ("+marker.Name+")")
	case !g.pairs.Has(javaMarkers...) && !text.HasExtension(".properties") && text.File.Path != "":
		s.Caveats = map[settings.Key]string{settings.Client: text.Title() + " does not show which client reads it, " +
			"so the Java client's defaults are assumed; others differ, and --client names one"}
	}
	found.Add(s)
	return found
}
