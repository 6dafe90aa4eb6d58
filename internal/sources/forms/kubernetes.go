package forms

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"kafkamc/internal/sources/source"
	"kafkamc/internal/text/yamltree"
)

// readKubernetes reads one manifest. Kinds that hold no Kafka settings, Secrets among them, are skipped.
func (r *reader) readKubernetes(doc document, object *yamltree.Node) error {
	switch kind := object.Scalar("kind"); {
	case kind == "Kafka":
		r.readStrimziCluster(doc, object)
	case kind == "KafkaTopic":
		r.readStrimziTopic(doc, object)
	case kind == "ConfigMap":
		return r.readConfigMap(doc, object)
	case kind == "StatefulSet" || kind == "Deployment" || kind == "DaemonSet":
		r.readPod(doc, object, object.Get("spec", "template", "spec"))
	case kind == "Pod":
		r.readPod(doc, object, object.Get("spec"))
	case strings.HasSuffix(kind, "List"):
		for _, item := range object.Get("items").AllItems() {
			if err := r.readKubernetes(doc, item); err != nil {
				return err
			}
		}
	}
	return nil
}

// In a file of unknown kind, only a line like this shows Kafka's properties: prose has no "=".
var propertyLine = regexp.MustCompile(`(?m)^\s*(acks|[a-z]+(\.[a-z]+)+)\s*=`)

func (r *reader) readConfigMap(doc document, object *yamltree.Node) error {
	owner := cmp.Or(object.Scalar("metadata", "name"), "ConfigMap")
	var single pairs
	for _, f := range object.Get("data").AllFields() {
		text := doc.embedded(f, owner)
		var err error
		switch {
		case text.hasExtension(".yml", ".yaml", ".json"):
			if looksRelevant.MatchString(text.body) {
				err = r.readYAML(text)
			}
		case text.hasExtension(".sh", ".md", ".xml", ".py"):
		case text.hasExtension(".properties") || propertyLine.MatchString(text.body):
			err = r.readProperties(text)
		case !strings.Contains(text.body, "\n"):
			single = append(single, doc.pair(f.Name, f))
		}
		if err != nil {
			return err
		}
	}
	// Keys of one line are variables for envFrom, or properties.
	slot := doc.slot(object.Get("data"), "")
	slot.Between, slot.After = `: "`, `"`
	if slices.ContainsFunc(single, isVariable) {
		r.readContainers([]container{{text: doc.passage, env: single, slot: slot, placeholders: r.shellPlaceholders()}})
	}
	text := doc.passage
	text.owner, text.name = owner, "data"
	r.readFlat(text, single, func(pairs) source.Slot { return slot })
	return nil
}

// Other programs' files share ConfigMaps with Kafka's, and need not even parse.
var looksRelevant = regexp.MustCompile(`(?i)spring|acks|idempotence|insync`)

func (r *reader) readPod(doc document, object, pod *yamltree.Node) {
	var containers []container
	for _, spec := range pod.Get("containers").AllItems() {
		c := container{text: doc.passage, name: object.Scalar("metadata", "name"), placeholders: r.shellPlaceholders()}
		// Charts start their brokers from scripts, and nobody runs tools as a StatefulSet.
		c.ownCommand = spec.Get("command") != nil && object.Scalar("kind") != "StatefulSet"
		if image := spec.Field("image"); image.Value != nil {
			c.image = doc.pair("image", image)
		}
		env := spec.Get("env")
		for _, variable := range env.AllItems() {
			c.env = append(c.env, podVariable(doc, variable))
		}
		if len(c.env) > 0 && !env.Flow {
			c.slot = source.Slot{Place: doc.place(env.Items[0].Line), Before: "- name: ", Between: "\n  value: \"", After: `"`}
		}
		containers = append(containers, c)
	}
	r.readContainers(containers)
}

func podVariable(doc document, variable *yamltree.Node) pair {
	name := variable.Scalar("name")
	if value := variable.Field("value"); value.Value != nil {
		return doc.pair(name, value)
	}
	return pair{
		name: name, place: doc.place(variable.Line),
		err: errors.New("the value comes from another object; give it as a flag"),
	}
}
