// Package spring reads the producer of a Spring Boot application from its property sources.
package spring

import (
	"regexp"
	"slices"
	"strings"

	"kafkamc/internal/sources/source"
	"kafkamc/internal/text/yamltree"
)

const (
	springProducer   = "spring.kafka.producer"
	springProperties = springProducer + ".properties"
	springShared     = "spring.kafka.properties"
)

// A document is one of the property sources of a Spring Boot application.
type document struct {
	text  source.Passage
	pairs source.Pairs
	slot  source.Slot
	// application is empty for a document that belongs to any.
	application string
	// condition says which profiles switch the document on.
	condition condition
	level     level
	// position orders the documents of profiles: that of a later active profile wins.
	position int
}

// A level is Spring's order of property sources. Within one, a file's last document wins.
type level int

const (
	levelApplication level = iota
	levelProfile
	levelEnvironment
)

// Owns reports whether a key is one of Spring's.
func Owns(name string) bool { return strings.HasPrefix(strings.ToLower(name), "spring.") }

// Slot is where new settings go in an application's YAML.
func Slot(doc source.Document, root *yamltree.Node) source.Slot {
	return doc.Slot(root, springProperties)
}

var (
	profileFile = regexp.MustCompile(`^application-(.+)\.(?:ya?ml|properties)$`)
	wordBreaks  = strings.NewReplacer("-", "", "_", "")
	// syntax reads ${ACKS:-1} unlike a shell: the default is -1, not 1.
	syntax   = regexp.MustCompile(`(?s)^([\w.\[\]-]+)(?:(:)(.*))?$`)
	brackets = strings.NewReplacer(".[", ".", "[", ".", "]", "")
)

// fromVariables reports false for an environment that does not configure the producer.
func fromVariables(f source.Fragment) (doc document, configures bool) {
	doc = document{text: f.Text, application: f.Container, level: levelEnvironment}
	for _, p := range f.Pairs {
		p.Spelled, p.Name = p.Name, strings.ToLower(strings.ReplaceAll(p.Name, "_", "."))
		_, _, ok := javaKeyOf(p.Name)
		doc.pairs, configures = append(doc.pairs, p), configures || ok
	}
	return doc, configures
}

func fromFile(f source.Fragment) document {
	text, ps, slot := f.Text, f.Pairs, f.Slot
	doc := document{text: text, slot: slot, application: text.Owner}
	if slot.Between == "=" {
		doc.slot.Before = springProperties + "."
	}
	for _, p := range ps {
		p.Spelled, p.Name = p.Name, brackets.Replace(p.Name)
		doc.pairs = append(doc.pairs, p)
	}
	if name := profileFile.FindStringSubmatch(text.Name); name != nil {
		doc.condition, doc.level = condition{{name[1]}}, levelProfile
	}
	return doc
}

// relaxed is a name as Spring compares it.
func relaxed(name string) string { return wordBreaks.Replace(strings.ToLower(name)) }

// documents are the property sources of all applications.
type documents []document

// Read finds the producer of each application among the fragments. profile lists the active profiles,
// with commas. If it is empty, each is read in turn.
func Read(fragments []source.Fragment, profile string, env source.Env) (found source.Findings, err error) {
	var all documents
	var applications []string
	for _, f := range fragments {
		doc, relevant := fromFile(f), true
		if f.Variables {
			doc, relevant = fromVariables(f)
		}
		if !relevant {
			continue
		}
		if err := doc.readCondition(); err != nil {
			return found, err
		}
		all = append(all, doc)
		found.Join(doc.survey())
		if doc.application != "" && !slices.Contains(applications, doc.application) {
			applications = append(applications, doc.application)
		}
	}
	choices, err := all.profileChoices(profile)
	if err != nil || len(all) == 0 {
		return found, err
	}
	if profile == "" {
		found.Join(all.warnOfIncludes())
	}
	if len(applications) == 0 {
		applications = []string{""}
	}
	for _, application := range applications {
		for _, active := range choices {
			s := all.active(application, active).producer(env)
			if s.Name = application; len(choices) > 1 || profile != "" {
				s.Name = strings.TrimSpace(application + " profile " + strings.Join(active, ","))
			}
			found.Add(s)
		}
	}
	return found, nil
}

// survey accounts for a document's lines, whether or not its profile is asked for.
func (doc *document) survey() (found source.Findings) {
	for _, p := range doc.pairs {
		if _, _, ok := javaKeyOf(p.Name); ok {
			found.Use(p.Place)
		}
		switch name := relaxed(p.Name); {
		case strings.HasPrefix(name, "spring.kafka.streams."):
		case strings.HasPrefix(name, "spring.kafka."):
			found.See(p.Place)
		case strings.HasPrefix(name, "spring.cloud.stream."):
			found.Warn("%s: the producers of Spring Cloud Stream are not read, and have defaults of their own; "+
				"give their settings as flags", doc.text.Title())
		case name == "spring.config.activate.oncloudplatform":
			found.Warn("%s: this document is read as if the application ran on that platform", p.Place)
		case strings.HasPrefix(name, "spring.config.import"):
			found.Warn("%s: imports are not followed; pass any that hold producer settings", p.Place)
		}
	}
	return found
}
