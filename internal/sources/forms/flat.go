package forms

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"kafkamc/internal/settings"
	"kafkamc/internal/sources/source"
)

// Keys that tell whose configuration a file is.
var (
	serverMarkers = []string{
		"broker.id", "node.id", "process.roles", "log.dirs", "log.dir", "advertised.listeners", "listeners",
	}
	clientMarkers     = []string{"bootstrap.servers", "metadata.broker.list", "client.id", "key.serializer", "value.serializer"}
	javaMarkers       = []string{"key.serializer", "value.serializer", "sasl.jaas.config"}
	consumerMarkers   = []string{"group.id", "key.deserializer", "value.deserializer"}
	librdkafkaMarkers = []string{
		"request.required.acks", "message.send.max.retries", "max.in.flight", "metadata.broker.list",
		"message.timeout.ms", "queue.buffering.max.ms", "queue.buffering.max.messages", "batch.num.messages",
		"sasl.mechanisms", "sasl.username", "ssl.ca.location", "dr_cb", "dr_msg_cb",
	}
)

// A slotFinder says where new keys go among the pairs of one section.
type slotFinder func(pairs) source.Slot

// readFlat reads dotted keys that belong to no framework: a broker's, a producer's or both.
func (r *reader) readFlat(text passage, all pairs, slot slotFinder) {
	isServer, isClient := whose(text, all)
	var server, client pairs
	for _, p := range all {
		key, known := meant(p.name)
		if isServer && !isClient || known && !isProducerKey(key) && isServer == isClient {
			server = append(server, p)
		} else {
			client = append(client, p)
		}
	}
	if isServer || len(server) > 0 {
		d := dialect{vocabulary: brokerVocabulary, rank: settings.RankFile, placeholders: r.shellPlaceholders()}
		if !isServer {
			d.vocabulary = d.plus(topicVocabulary.terms...)
		}
		anchors := server
		if len(server) == 0 {
			anchors = all
		}
		s := r.section(d, server, slot(anchors))
		describeNode(s, all, d.placeholders, text.title())
		r.add(s)
	}
	for _, g := range groupByPrefix(client) {
		r.readProducer(text, g, isClient, slot)
	}
}

func (p passage) title() string {
	if p.owner == "" {
		return p.file.Name
	}
	return p.owner + "/" + p.name
}

// whose goes by the keys, and by the file's name only where they say nothing.
func whose(text passage, all pairs) (isServer, isClient bool) {
	isServer, isClient = all.has(serverMarkers...) || all.has("zookeeper.connect"), all.has(clientMarkers...)
	if isServer || isClient {
		// Connect and the REST proxy have listeners too, and are clients.
		return isServer && (!isClient || all.has("broker.id", "node.id")), isClient
	}
	name := strings.ToLower(text.name)
	return strings.Contains(name, "server") || strings.Contains(name, "broker"), strings.Contains(name, "producer")
}

// A group is the pairs under one prefix, such as "orders.producer".
type group struct {
	prefix string
	pairs  pairs
}

var (
	// These parts of a prefix only arrange one producer's keys.
	arrangement = regexp.MustCompile(
		`(?i)^(default|topic|global|override|properties|props|kafka|producer|(topic|global|producer|kafka)?[_-]?conf(ig)?)$`)
	notProducer = regexp.MustCompile(`(?i)consumer|admin|incoming`)
	aboutKafka  = regexp.MustCompile(`(?i)kafka|producer`)
)

// groupByPrefix finds the producers among keys such as "topic.request.required.acks".
func groupByPrefix(all pairs) []group {
	known := slices.Concat(clientMarkers, javaMarkers, consumerMarkers, librdkafkaMarkers, []string{"transactional.id"})
	for _, t := range javaVocabulary.terms {
		known = append(known, t.name)
	}
	// Longest first, so that request.required.acks is not taken for acks.
	slices.SortStableFunc(known, func(a, b string) int { return len(b) - len(a) })
	groups, index := []group{{}}, map[string]int{"": 0}
	for _, p := range all {
		prefix := ""
		if i := slices.IndexFunc(known, func(name string) bool { return endsIn(p.name, name) }); i >= 0 {
			prefix, p.spelled, p.name = strings.TrimSuffix(p.name, known[i]), cmp.Or(p.spelled, p.name), known[i]
		}
		// Anything may be retried, so this key needs more evidence than its name.
		if p.name == "retries" && prefix != "" && !aboutKafka.MatchString(prefix) && !all.has(prefix+"acks") {
			continue
		}
		parts := strings.FieldsFunc(prefix, func(c rune) bool { return c == '.' })
		prefix = strings.Join(slices.DeleteFunc(parts, arrangement.MatchString), ".")
		if _, ok := index[prefix]; !ok {
			index[prefix], groups = len(groups), append(groups, group{prefix: prefix})
		}
		groups[index[prefix]].pairs = append(groups[index[prefix]].pairs, p)
	}
	return groups
}

// endsIn reports whether name is the last dotted parts of path.
func endsIn(path, name string) bool {
	prefix, ok := strings.CutSuffix(path, name)
	return ok && (prefix == "" || strings.HasSuffix(prefix, "."))
}

// topicLevel ends the prefix of librdkafka's per-topic keys, among which the others do nothing.
var topicLevel = regexp.MustCompile(`(?i)(default[._]?)?topic[._-]?(conf(ig)?)?\.$`)

// outermostPrefix is the shortest prefix, final dot included, that a known key of the pairs has.
func outermostPrefix(ps pairs) string {
	var prefixes []string
	for _, p := range ps {
		if _, known := recognisable.key(p.name); known || slices.Contains(clientMarkers, p.name) {
			prefixes = append(prefixes, topicLevel.ReplaceAllString(strings.TrimSuffix(p.spelled, p.name), ""))
		}
	}
	if len(prefixes) == 0 {
		return ""
	}
	return slices.MinFunc(prefixes, func(a, b string) int { return len(a) - len(b) })
}

func (r *reader) readProducer(text passage, g group, isClient bool, slot slotFinder) {
	producing := g.pairs.has("acks", "request.required.acks", "enable.idempotence", "key.serializer", "value.serializer")
	if notProducer.MatchString(g.prefix) || g.pairs.has(consumerMarkers...) && !producing {
		for _, p := range g.pairs {
			r.seen[p.place] = true
		}
		return
	}
	d := dialect{vocabulary: javaVocabulary, rank: settings.RankFile, placeholders: r.shellPlaceholders()}
	marker, isLibrdkafka := g.pairs.last(librdkafkaMarkers...)
	if isLibrdkafka = isLibrdkafka && !g.pairs.has(javaMarkers...); isLibrdkafka {
		d.vocabulary = librdkafkaVocabulary
	}
	s := r.section(d, g.pairs, slot(g.pairs))
	if p, ok := g.pairs.last("transactional.id"); ok {
		r.noteTransactions(s, p)
	}
	if len(s.Entries)+len(s.Warnings) == 0 && (g.prefix != "" || !isClient && !isLibrdkafka) {
		return
	}
	if s.Name = g.prefix; text.owner != "" {
		s.Name = strings.TrimSpace(text.title() + " " + g.prefix)
	}
	switch {
	case g.pairs.has("key.converter", "value.converter"):
		s.Warnings = append(s.Warnings, text.title()+" is Kafka Connect's, whose producers have defaults of their own, "+
			"such as no idempotence; the Java client's are checked unless flags say otherwise")
	case isLibrdkafka:
		s.Add(settings.Client, "librdkafka", settings.RankImplied, marker.place.String()+" ("+marker.name+")")
	case !g.pairs.has(javaMarkers...) && !text.hasExtension(".properties") && text.file.Path != "":
		s.Caveats = map[settings.Key]string{settings.Client: text.title() + " does not show which client reads it, " +
			"so the Java client's defaults are assumed; others differ, and --client names one"}
	}
	r.add(s)
}

// noteTransactions records that a transactional producer is idempotent.
func (r *reader) noteTransactions(s *source.Section, id pair) {
	if value := strings.TrimSpace(id.raw); value == "" || value == "null" {
		return
	}
	r.relevant[id.place.File] = true
	s.Add(settings.Idempotence, "true", settings.RankFile, id.place.String()+" (transactions)")
	s.Warnings = append(s.Warnings,
		id.place.String()+": transactions are not modelled, so the producer is checked as only idempotent")
}

// describeNode adds what a server's static configuration says about the server itself.
func describeNode(s *source.Section, all pairs, p *placeholders, origin string) {
	s.Node = &source.Node{Origin: origin, Broker: true, Controller: true}
	if id, ok := all.last("node.id", "broker.id"); ok {
		s.Node.ID = p.text(id.raw)
	}
	if roles, ok := all.last("process.roles"); ok && p.text(roles.raw) != "" {
		list := p.text(roles.raw)
		s.Node.Broker, s.Node.Controller = strings.Contains(list, "broker"), strings.Contains(list, "controller")
		s.Add(settings.ZooKeeper, "false", settings.RankFile, roles.place.String())
	} else if connect, ok := all.last("zookeeper.connect"); ok {
		s.Add(settings.ZooKeeper, "true", settings.RankFile, connect.place.String())
	}
}
