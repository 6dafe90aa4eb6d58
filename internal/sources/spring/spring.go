// Package spring reads the producers and consumers of a Spring Boot application from its property sources.
package spring

import (
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"kafkamc/internal/sources/source"
	"kafkamc/internal/text"
)

const (
	springProducer   = "spring.kafka.producer"
	springProperties = springProducer + ".properties"
	springShared     = "spring.kafka.properties"
	// packaged is the folder whose files go into the jar.
	packaged = "src/main/resources"
)

// Origin is that of the client of Boot's own producer, until a build file names its release.
const Origin = "Spring Boot"

// A document is one of the property sources of a Spring Boot application.
type document struct {
	text  source.Passage
	pairs source.Pairs
	slot  func(prefix string) source.Slot
	// condition says which profiles switch the document on.
	condition condition
	level     level
	// outside: it is not packaged with the application, and so beats all that is.
	outside bool
	// position orders the documents of profiles: that of a later active profile wins.
	position int
	// location orders files of one level: config/ above its parent, and .properties above YAML.
	location int
	// imported counts the imports that lead to it. A document beats the one that imports it.
	imported int
	// doubts are the imports that could not be read.
	doubts []source.Doubt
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

var (
	profileFile = regexp.MustCompile(`^application-(.+)\.(?:ya?ml|properties)$`)
	wordBreaks  = strings.NewReplacer("-", "", "_", "")
	// syntax reads ${ACKS:-1} unlike a shell: the default is -1, not 1.
	syntax   = regexp.MustCompile(`(?s)^([\w.\[\]-]+)(?:(:)(.*))?$`)
	brackets = strings.NewReplacer(".[", ".", "[", ".", "]", "")
)

// fromVariables reports whether the environment has any of Spring's keys for Kafka.
func fromVariables(f source.Fragment) (doc document, configures bool) {
	doc = document{text: f.Text, level: levelEnvironment, outside: true}
	for _, p := range f.Pairs {
		p.Spelled, p.Name = p.Name, strings.ToLower(strings.ReplaceAll(p.Name, "_", "."))
		doc.pairs, configures = append(doc.pairs, p), configures || isSetting(p.Name)
	}
	return doc, configures
}

func fromFile(f source.Fragment) document {
	text, ps, slot := f.Text, f.Pairs, f.Slot
	doc := document{text: text, slot: slot, outside: !strings.Contains(filepath.ToSlash(text.File.Name), packaged) || text.Owner != ""}
	if inConfig(text) {
		doc.location = 2
	}
	if text.HasExtension(".properties") {
		doc.location++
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

// A Loader reads a file that another imports. If it is not at path, it may be the only one whose name ends in resource.
type Loader func(beside *text.File, path, resource string) ([]source.Fragment, error)

// Read finds the producers of each application among the fragments. profile lists the active profiles,
// with commas. If it is empty, each is read in turn. The error is for a profile that no file has.
func Read(fragments []source.Fragment, profile string, env source.Env, load Loader) (source.Findings, error) {
	all, found := applications(fragments, load)
	if len(all) == 0 && profile != "" && found.Refusals == nil {
		return found, errors.New("--profile picks a Spring profile, but no file is a Spring application's")
	}
	var known []string
	for _, app := range all {
		known = append(known, app.profiles()...)
	}
	picked, err := pickProfiles(profile, known)
	if err != nil && found.Refusals == nil {
		return found, err
	}
	for _, app := range all {
		more, err := app.read(picked, len(all) == 1, env)
		if err != nil {
			more = app.refusal(err)
		}
		found.Join(more)
	}
	return found, nil
}

func (app application) refusal(err error) source.Findings {
	refusal := source.Refusal{Err: err}
	for _, doc := range app.documents {
		refusal.Files = append(refusal.Files, doc.text.File)
	}
	return source.Findings{Refusals: []source.Refusal{refusal}}
}

func (app application) read(picked []string, alone bool, env source.Env) (found source.Findings, err error) {
	choices, err := app.profileChoices(picked, env)
	for _, doc := range app.documents {
		found.Join(doc.survey())
		if !slices.ContainsFunc(choices, doc.condition.holds) {
			found.ExplainForPipeline(doc.pairs...)
		}
	}
	found.Companions = append(found.Companions, app.companions(slices.Concat(choices...))...)
	if (!alone || app.documents[0].text.Incidental) && !app.has("kafka") && !app.has("spring.cloud.stream.") {
		return found, err
	}
	for _, active := range choices {
		name := app.name
		if len(choices) > 1 || picked != nil {
			name += " profile " + strings.Join(active, ",")
		}
		more := app.active(active).producers(env)
		for _, s := range more.All() {
			s.App, s.Profile, s.File, s.Scope = app.ownName(), strings.TrimSpace(name), app.documents[0].text.File, app.key
			if s.Role != source.Consumer {
				s.Name = strings.TrimSpace(s.Name + " " + s.Profile)
			}
			s.Environment = app.documents[len(app.documents)-1].text.Environment
			for _, doc := range app.active(active) {
				s.Doubts = append(s.Doubts, doc.doubts...)
			}
		}
		found.Join(more)
	}
	return found, err
}

// survey accounts for a document's lines. Spring's precedence decides among those that reach the producer.
func (doc *document) survey() (found source.Findings) {
	for _, p := range doc.pairs {
		if isSetting(p.Name) {
			found.Outrank(p)
		} else if _, _, reaches := javaKeyOf(p.Name); reaches {
			found.ExplainTimers(p)
		}
		if relaxed(p.Name) == "spring.config.activate.oncloudplatform" {
			found.Warn("%s: this document is read as if the application ran on that platform", p.Place)
		}
	}
	return found
}
