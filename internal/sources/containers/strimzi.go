package containers

import (
	"cmp"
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
	s.Node = &source.Node{Origin: doc.Place(object.Line).String(), Broker: true, Controller: true}
	if version := kafka.Field("version"); version.Value != nil {
		d.Take(s, settings.Kafka, doc.Pair("version", version))
	}
	if zooKeeper := object.Get("spec").Field("zookeeper"); zooKeeper.Value != nil {
		// Strimzi ignores the section once this annotation has moved the cluster to KRaft.
		if object.Scalar("metadata", "annotations", "strimzi.io/kraft") != "enabled" {
			s.Add(settings.ZooKeeper, "true", settings.RankFile, doc.Place(zooKeeper.Line).String())
		}
	}
	// A cluster held at an older metadata version has not switched on what came later.
	if held := kafka.Field("metadataVersion"); held.Value != nil {
		number, _, _ := strings.Cut(held.Value.Text, "-")
		if v, err := release.Parse(number); err == nil && !release.Of(v, false).ELRByDefault {
			s.Add(settings.ELR, "false", settings.RankImplied, doc.Place(held.Line).String())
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
	return s
}

// qualified puts the object's namespace, if it has one, before a cluster's name.
func qualified(object *yamltree.Node, cluster string) string {
	if namespace := object.Scalar("metadata", "namespace"); namespace != "" {
		return namespace + "/" + cluster
	}
	return cluster
}
