package forms

import (
	"cmp"
	"strings"

	"kafkamc/internal/settings"
	"kafkamc/internal/settings/release"
	"kafkamc/internal/sources/source"
	"kafkamc/internal/text/yamltree"
)

func (r *reader) readStrimziCluster(doc document, object *yamltree.Node) {
	kafka := object.Get("spec", "kafka")
	if kafka == nil { // another operator's kind of the same name
		return
	}
	d := dialect{vocabulary: brokerVocabulary, rank: settings.RankFile, placeholders: r.shellPlaceholders()}
	s := r.section(d, doc.flatten(kafka.Get("config")), doc.slot(kafka, "config"))
	s.Name = qualified(object, object.Scalar("metadata", "name"))
	s.Node = &source.Node{Origin: doc.place(object.Line).String(), Broker: true, Controller: true}
	if version := kafka.Field("version"); version.Value != nil {
		s.Entries = append(s.Entries, r.entry(settings.Kafka, doc.pair("version", version), d))
	}
	if zooKeeper := object.Get("spec").Field("zookeeper"); zooKeeper.Value != nil {
		// Strimzi ignores the section once this annotation has moved the cluster to KRaft.
		if object.Scalar("metadata", "annotations", "strimzi.io/kraft") != "enabled" {
			s.Add(settings.ZooKeeper, "true", settings.RankFile, doc.place(zooKeeper.Line).String())
		}
	}
	// A cluster held at an older metadata version has not switched on what came later.
	if held := kafka.Field("metadataVersion"); held.Value != nil {
		number, _, _ := strings.Cut(held.Value.Text, "-")
		if v, err := release.Parse(number); err == nil && !release.Of(v, false).ELRByDefault {
			s.Add(settings.ELR, "false", settings.RankImplied, doc.place(held.Line).String())
		}
	}
	r.add(s)
}

func (r *reader) readStrimziTopic(doc document, object *yamltree.Node) {
	spec := object.Get("spec")
	// Confluent's operator has a kind of the same name, and says "configs".
	key := "config"
	if spec.Get("configs") != nil {
		key = "configs"
	}
	d := dialect{vocabulary: topicVocabulary, rank: settings.RankTopic, placeholders: r.shellPlaceholders()}
	s := r.section(d, doc.flatten(spec.Get(key)), doc.slot(spec, key))
	s.Name = cmp.Or(spec.Scalar("topicName"), object.Scalar("metadata", "name"), doc.place(object.Line).String())
	if cluster := object.Scalar("metadata", "labels", "strimzi.io/cluster"); cluster != "" {
		s.Cluster = qualified(object, cluster)
	}
	slot := doc.slot(spec, "")
	slot.Name = "replicas"
	s.Slots[settings.RF] = slot
	if replicas := spec.Field("replicas"); replicas.Value != nil {
		s.Entries = append(s.Entries, r.entry(settings.RF, doc.pair("replicas", replicas), d))
	}
	r.add(s)
}

// qualified puts the object's namespace, if it has one, before a cluster's name.
func qualified(object *yamltree.Node, cluster string) string {
	if namespace := object.Scalar("metadata", "namespace"); namespace != "" {
		return namespace + "/" + cluster
	}
	return cluster
}
