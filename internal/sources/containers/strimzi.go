package containers

import (
	"cmp"
	"slices"
	"strings"

	"kafkamc/internal/settings"
	"kafkamc/internal/settings/release"
	"kafkamc/internal/sources/source"
	"kafkamc/internal/text/yamltree"
)

func strimziCluster(doc source.Document, object *yamltree.Node, env source.Env) *source.Section {
	kafka := object.Get("spec", "kafka")
	d := source.Dialect{Vocabulary: source.BrokerKeys, Rank: settings.RankFile, Placeholders: env.Placeholders()}
	s := d.Section(doc.Flatten(kafka.Get("config")), doc.Slot(kafka, "config"))
	s.Name = qualified(object, object.Scalar("metadata", "name"))
	s.DescribeNode(doc.Flatten(kafka.Get("config")), d.Placeholders, doc.Place(object.Line).String())
	if version := kafka.Field("version"); version.Value != nil {
		d.Take(s, settings.Kafka, doc.Pair("version", version))
	}
	// Strimzi ignores the section once this annotation has moved the cluster to KRaft.
	if zooKeeper := object.Get("spec").Field("zookeeper"); zooKeeper.Value != nil && object.Scalar("metadata", "annotations", "strimzi.io/kraft") != "enabled" {
		s.Add(settings.ZooKeeper, "true", settings.RankFile, doc.Place(zooKeeper.Line).String())
	} else {
		noteKRaft(s, kafka.Scalar("version"), doc.Place(object.Line).String())
	}
	readStorage(doc, kafka, s)
	// A cluster held at an older metadata version has not switched on what came later.
	if held := kafka.Field("metadataVersion"); held.Value != nil {
		number, _, _ := strings.Cut(held.Value.Text, "-")
		if v, err := release.Parse(number); err == nil && !release.Of(v, false).ELRByDefault {
			s.Add(settings.ELR, "false", settings.RankImplied, doc.Place(held.Line).String())
		}
		if v, err := release.Parse(number); err == nil && v.Before(release.V(4, 0, 0)) {
			s.Internal = append(s.Internal, d.TakeForPipeline(s, source.TransactionVersion, source.Pair{Raw: "1", Place: doc.Place(held.Line)}))
		}
	}
	return s
}

func strimziTopic(doc source.Document, object *yamltree.Node, env source.Env) *source.Section {
	spec := object.Get("spec")
	// Confluent's operator has a kind of the same name, and says "configs".
	key := "config"
	if spec.Get("configs") != nil {
		key = "configs"
	}
	d := source.Dialect{Vocabulary: source.TopicKeys, Rank: settings.RankTopic, Placeholders: env.Placeholders()}
	s := d.Section(doc.Flatten(spec.Get(key)), doc.Slot(spec, key))
	s.Name = cmp.Or(spec.Scalar("topicName"), object.Scalar("metadata", "name"), doc.Place(object.Line).String())
	if cluster := object.Scalar("metadata", "labels", "strimzi.io/cluster"); cluster != "" {
		s.Cluster = qualified(object, cluster)
	}
	slot := doc.Slot(spec, "")
	slot.Name = "replicas"
	s.Slots[settings.RF] = slot
	if replicas := spec.Field("replicas"); replicas.Value != nil {
		d.Take(s, settings.RF, doc.Pair("replicas", replicas))
	}
	s.Doubts = slices.Concat(strayFields(doc, object, objectFields...), strayFields(doc, spec, topicFields...))
	return s
}

var (
	objectFields = []string{"apiVersion", "kind", "metadata", "spec", "status"}
	// topicFields are those of Strimzi's topics, and of Confluent's.
	topicFields = []string{
		"topicName", "partitions", "replicas", "config",
		"name", "partitionCount", "configs", "kafkaRest", "kafkaRestClassRef", "kafkaClusterRef",
	}
)

// strayFields are misspelled or misplaced. Kubernetes may drop them, which leaves the topic its cluster's defaults.
func strayFields(doc source.Document, n *yamltree.Node, known ...string) (doubts []source.Doubt) {
	for _, f := range n.AllFields() {
		if !slices.Contains(known, f.Name) {
			doubts = append(doubts, source.Doubt{Place: doc.Place(f.Line), Keys: source.TopicSettings, Cause: "a KafkaTopic has no such field here"})
		}
	}
	return doubts
}

// qualified puts the object's namespace, if it has one, before a cluster's name.
func qualified(object *yamltree.Node, cluster string) string {
	if namespace := object.Scalar("metadata", "namespace"); namespace != "" {
		return namespace + "/" + cluster
	}
	return cluster
}

// readStorage notes ephemeral storage, also as one volume of several.
func readStorage(doc source.Document, spec *yamltree.Node, s *source.Section) {
	source.Scalars(spec.Field("storage"), func(f yamltree.Field) {
		if f.Name == "type" && f.Value.Text == "ephemeral" {
			s.Add(settings.Ephemeral, "true", settings.RankFile, doc.Place(f.Line).String())
		}
	})
}

// strimziNodePool amends the cluster of a pool whose brokers have ephemeral storage.
func strimziNodePool(doc source.Document, object *yamltree.Node) (found source.Findings) {
	s, roles := &source.Section{Role: source.Broker}, object.Get("spec", "roles").AllItems()
	if cluster := object.Scalar("metadata", "labels", "strimzi.io/cluster"); cluster != "" {
		s.Name = qualified(object, cluster)
	}
	if len(roles) == 0 || slices.ContainsFunc(roles, func(role *yamltree.Node) bool { return role.Text == "broker" }) {
		readStorage(doc, object.Get("spec"), s)
	}
	found.Kafka = true
	if len(s.Entries) > 0 {
		found.Add(s)
	}
	return found
}

// noteKRaft is for a resource that shows no ZooKeeper, and would if it had one.
func noteKRaft(s *source.Section, version, origin string) {
	if v, err := release.Parse(version); err != nil || release.Of(v, false).KRaft {
		s.Add(settings.ZooKeeper, "false", settings.RankImplied, origin)
	}
}

// strimziConnect reads a worker, a connector, or the source connectors of a MirrorMaker 2.
func strimziConnect(doc source.Document, object *yamltree.Node, env source.Env) (found source.Findings) {
	spec, name := object.Get("spec"), qualified(object, object.Scalar("metadata", "name"))
	read := func(name, key, value string, pairs source.Pairs) {
		marker := source.Pair{Name: key, Raw: value, Place: doc.Place(object.Field("kind").Line)}
		found.Join(product(name, append(source.Pairs{marker}, pairs...), env.Placeholders()))
	}
	switch object.Scalar("kind") {
	case "KafkaConnect":
		read(name, "key.converter", "", doc.Flatten(spec.Get("config")))
	case "KafkaConnector":
		read(name, "connector.class", spec.Scalar("class"), doc.Flatten(spec.Get("config")))
	}
	for _, mirror := range spec.Get("mirrors").AllItems() {
		from := cmp.Or(mirror.Scalar("sourceCluster"), mirror.Scalar("source", "alias"))
		read(strings.TrimSpace(name+" "+from), "connector.class", "MirrorSourceConnector", doc.Flatten(mirror.Get("sourceConnector", "config")))
	}
	return found
}

// confluentCluster reads a Kafka of Confluent for Kubernetes.
func confluentCluster(doc source.Document, object *yamltree.Node) *source.Section {
	var overrides source.Pairs
	for _, item := range object.Get("spec", "configOverrides", "server").AllItems() {
		name, value, _ := strings.Cut(item.Text, "=")
		overrides = append(overrides, source.Pair{Name: strings.TrimSpace(name), Raw: value, Place: doc.Place(item.Line)})
	}
	s := source.Dialect{Vocabulary: source.BrokerKeys, Rank: settings.RankFile}.Section(overrides, source.Slot{})
	s.DescribeNode(overrides, nil, doc.Place(object.Line).String())
	s.Name = qualified(object, object.Scalar("metadata", "name"))
	image := object.Get("spec", "image").Field("application")
	if version := parseImage(image.Value.Scalar()).release; version != "" {
		s.Add(settings.Kafka, version, settings.RankFile, doc.Place(image.Line).String())
	}
	if zooKeeper := object.Get("spec", "dependencies").Field("zookeeper"); zooKeeper.Value != nil {
		s.Add(settings.ZooKeeper, "true", settings.RankFile, doc.Place(zooKeeper.Line).String())
	} else if controller := object.Get("spec", "dependencies").Field("kRaftController"); controller.Value != nil {
		s.Add(settings.ZooKeeper, "false", settings.RankFile, doc.Place(controller.Line).String())
	}
	return s
}
