package containers

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"kafkamc/internal/sources/flat"
	"kafkamc/internal/sources/products"
	"kafkamc/internal/sources/source"
	"kafkamc/internal/text/yamltree"
)

// Embedded reads the files that a ConfigMap holds, which may be of any family.
type Embedded struct {
	YAML       func(source.Passage) (source.Findings, error)
	Properties func(source.Passage) source.Findings
}

// IsManifest reports whether root is a Kubernetes object.
func IsManifest(root *yamltree.Node) bool {
	return root.Scalar("kind") != "" && root.Scalar("apiVersion") != "" || root.Get("spec") != nil && root.Get("kind") != nil
}

// ReadManifest reads one object. Kinds that hold no Kafka settings, Secrets among them, are skipped.
func ReadManifest(doc source.Document, object *yamltree.Node, env source.Env, read Embedded) (found source.Findings, err error) {
	found, err = readObject(doc, object, env, read)
	for _, s := range found.Sections {
		s.Scope = cmp.Or(object.Scalar("metadata", "namespace"), s.Scope)
	}
	found.Known = true
	return found, err
}

func readObject(doc source.Document, object *yamltree.Node, env source.Env, read Embedded) (found source.Findings, err error) {
	switch kind := object.Scalar("kind"); {
	case kind == "Kafka" && strings.HasPrefix(object.Scalar("apiVersion"), "platform.confluent.io/"):
		found.Add(confluentCluster(doc, object))
	case kind == "KafkaConnect" || kind == "KafkaConnector" || kind == "KafkaMirrorMaker2":
		found = strimziConnect(doc, object, env)
	case kind == "KafkaNodePool":
		found = strimziNodePool(doc, object)
	case kind == "Kafka" && object.Get("spec", "kafka") != nil: // another operator has a kind of the same name
		found.Add(strimziCluster(doc, object, env))
	case kind == "KafkaTopic":
		found.Add(strimziTopic(doc, object, env))
	case kind == "OpenTelemetryCollector" && object.Get("spec", "config").Is(yamltree.Scalar):
		return read.YAML(doc.Embedded(object.Get("spec").Field("config"), object.Scalar("metadata", "name")))
	case kind == "OpenTelemetryCollector":
		config := object.Get("spec", "config")
		found = products.Read(products.Input{Pairs: doc.Flatten(config), Placeholders: env.Placeholders(), Slot: doc.Slots(config)})
		for _, s := range found.Sections {
			s.Name = qualified(object, object.Scalar("metadata", "name")) + " " + s.Name
		}
	case kind == "ConfigMap":
		return readConfigMap(doc, object, env, read)
	case kind == "StatefulSet" || kind == "Deployment" || kind == "DaemonSet":
		found = readPod(doc, object, object.Get("spec", "template", "spec"), env)
	case kind == "Pod":
		found = readPod(doc, object, object.Get("spec"), env)
	case strings.HasSuffix(kind, "List"):
		for _, item := range object.Get("items").AllItems() {
			more, err := ReadManifest(doc, item, env, read)
			if err != nil {
				return found, err
			}
			found.Join(more)
		}
	}
	return found, nil
}

// In a file of unknown kind, only a line like this shows Kafka's properties: prose has no "=".
var propertyLine = regexp.MustCompile(`(?m)^\s*(acks|[a-z]+(\.[a-z]+)+)\s*=`)

func readConfigMap(doc source.Document, object *yamltree.Node, env source.Env, read Embedded) (found source.Findings, err error) {
	owner := qualified(object, cmp.Or(object.Scalar("metadata", "name"), "ConfigMap"))
	found.Objects = []string{"ConfigMap " + object.Scalar("metadata", "name")}
	var single source.Pairs
	for _, f := range object.Get("data").AllFields() {
		text := doc.Embedded(f, owner)
		var more source.Findings
		switch {
		case text.HasExtension(".yml", ".yaml", ".json"):
			if looksRelevant.MatchString(text.Body) {
				more, err = read.YAML(text)
			}
		case text.HasExtension(".sh", ".md", ".xml", ".py"):
		case text.HasExtension(".properties") || propertyLine.MatchString(text.Body):
			more = read.Properties(text)
		case !strings.Contains(text.Body, "\n"):
			single = append(single, doc.Pair(f.Name, f))
		}
		if err != nil {
			return found, err
		}
		found.Join(more)
	}
	// Keys of one line are variables for envFrom, or properties.
	slot := doc.Slot(object.Get("data"), "")
	slot.Between, slot.After = `: "`, `"`
	if slices.ContainsFunc(single, isVariable) {
		more := readContainers([]container{{text: doc.Passage, env: single, slot: slot, placeholders: env.Placeholders()}})
		more.Fragments[0].Container = owner
		found.Join(more)
	}
	text := doc.Passage
	text.Owner, text.Name = owner, "data"
	more := flat.Read(text, single, func(source.Pairs) source.Slot { return slot }, func(string) source.Slot { return source.Slot{} }, env)
	// An address alone is handed to any client, and is no producer of its own.
	more.Sections = slices.DeleteFunc(more.Sections, func(s *source.Section) bool { return s.Presumed })
	found.Join(more)
	return found, nil
}

// Other programs' files share ConfigMaps with Kafka's, and need not even parse.
var looksRelevant = regexp.MustCompile(`(?i)spring|acks|idempotence|insync|kafka:|type: kafka`)

func readPod(doc source.Document, object, pod *yamltree.Node, env source.Env) (found source.Findings) {
	var containers []container
	for _, spec := range pod.Get("containers").AllItems() {
		c := container{text: doc.Passage, name: qualified(object, object.Scalar("metadata", "name")), placeholders: env.Placeholders()}
		if len(pod.Get("containers").Items) > 1 {
			c.name += "/" + spec.Scalar("name")
		}
		// Charts start their brokers from scripts, and nobody runs tools as a StatefulSet.
		c.ownCommand = spec.Get("command") != nil && object.Scalar("kind") != "StatefulSet"
		if image := spec.Field("image"); image.Value != nil {
			c.image = doc.Pair("image", image)
		}
		variables := spec.Get("env")
		for _, variable := range variables.AllItems() {
			c.env = append(c.env, podVariable(doc, variable))
		}
		if len(c.env) > 0 && !variables.Flow {
			c.slot = source.Slot{Place: doc.Place(variables.Items[0].Line), Before: "- name: ", Between: "\n  value: \"", After: `"`}
		}
		containers = append(containers, c)
		for _, from := range spec.Get("envFrom").AllItems() {
			name := from.Scalar("configMapRef", "name")
			if name != "" && (kafkaLike.MatchString(c.image.Raw+name) || slices.ContainsFunc(c.env, isVariable)) {
				found.Doubts = append(found.Doubts, source.Doubt{
					Place: doc.Place(from.Line), Keys: source.AnySetting, Cause: "its ConfigMap is not among the files", Unless: "ConfigMap " + name,
				})
			}
		}
	}
	found.Join(readContainers(containers))
	return found
}

func podVariable(doc source.Document, variable *yamltree.Node) source.Pair {
	name := variable.Scalar("name")
	if value := variable.Field("value"); value.Value != nil {
		p := doc.Pair(name, value)
		p.KeyPlace = doc.Place(variable.Field("name").Line)
		return p
	}
	return source.Pair{
		Name: name, Place: doc.Place(variable.Line),
		Err: errors.New("the value comes from another object; give it as a flag"),
	}
}
