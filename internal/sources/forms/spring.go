package forms

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"kafkamc/internal/settings"
	"kafkamc/internal/sources/source"
)

const (
	springProducer   = "spring.kafka.producer"
	springProperties = springProducer + ".properties"
	springShared     = "spring.kafka.properties"
)

// A springDocument is one of the property sources of a Spring Boot application.
type springDocument struct {
	text  passage
	pairs pairs
	slot  source.Slot
	// application is empty for a document that belongs to any.
	application string
	// condition says which profiles switch the document on.
	condition condition
	level     springLevel
}

// A springLevel is Spring's order of property sources. Within one, a file's last document wins.
type springLevel int

const (
	levelApplication springLevel = iota
	levelProfile
	levelEnvironment
)

func isSpring(p pair) bool { return strings.HasPrefix(strings.ToLower(p.name), "spring.") }

var (
	profileFile = regexp.MustCompile(`^application-(.+)\.(?:ya?ml|properties)$`)
	wordBreaks  = strings.NewReplacer("-", "", "_", "")
	brackets    = strings.NewReplacer(".[", ".", "[", ".", "]", "")
)

func (r *reader) addSpring(text passage, ps pairs, slot source.Slot) {
	doc := springDocument{text: text, slot: slot, application: text.owner}
	if slot.Between == "=" {
		doc.slot.Before = springProperties + "."
	}
	for _, p := range ps {
		p.spelled, p.name = p.name, brackets.Replace(p.name)
		doc.pairs = append(doc.pairs, p)
	}
	if name := profileFile.FindStringSubmatch(text.name); name != nil {
		doc.condition, doc.level = condition{{name[1]}}, levelProfile
	}
	r.spring = append(r.spring, doc)
}

// relaxed is a name as Spring compares it.
func relaxed(name string) string { return wordBreaks.Replace(strings.ToLower(name)) }

func (r *reader) finishSpring() error {
	var applications []string
	for i := range r.spring {
		doc := &r.spring[i]
		if err := doc.readCondition(); err != nil {
			return err
		}
		r.survey(doc)
		if doc.application != "" && !slices.Contains(applications, doc.application) {
			applications = append(applications, doc.application)
		}
	}
	choices, err := r.profileChoices()
	if err != nil || len(r.spring) == 0 {
		return err
	}
	if len(applications) == 0 {
		applications = []string{""}
	}
	for _, application := range applications {
		for _, active := range choices {
			r.addApplication(application, active, len(choices) > 1 || r.Profile != "")
		}
	}
	return nil
}

// survey accounts for a document's lines, whether or not its profile is asked for.
func (r *reader) survey(doc *springDocument) {
	for _, p := range doc.pairs {
		name := relaxed(p.name)
		if _, _, ok := javaKeyOf(p.name); ok {
			r.seen[p.place], r.relevant[p.place.File] = true, true
		}
		switch {
		case strings.HasPrefix(name, "spring.kafka."):
			r.seen[p.place] = r.seen[p.place] || !strings.HasPrefix(name, "spring.kafka.streams.")
		case strings.HasPrefix(name, "spring.cloud.stream."):
			r.warn("%s: the producers of Spring Cloud Stream are not read, and have defaults of their own; "+
				"give their settings as flags", doc.text.title())
		case name == "spring.config.activate.oncloudplatform":
			r.warn("%s: this document is read as if the application ran on that platform", p.place)
		case strings.HasPrefix(name, "spring.config.import"):
			r.warn("%s: imports are not followed; pass any that hold producer settings", p.place)
		}
	}
}

// javaKeyOf returns the Java client's name for a Spring property that reaches the producer. Of two
// properties for one key, the higher tier wins, whatever their documents.
func javaKeyOf(name string) (java string, tier int, ok bool) {
	if java, ok = cutPrefixFold(name, springProperties+"."); ok {
		_, ok = javaVocabulary.key(java)
		return java, 2, ok
	}
	if java, ok = cutPrefixFold(name, springShared+"."); ok {
		_, ok = javaVocabulary.key(java)
		return java, 0, ok
	}
	java, ok = cutPrefixFold(name, springProducer+".")
	java = strings.ToLower(java)
	return java, 1, ok && (java == "acks" || java == "retries")
}

func cutPrefixFold(s, prefix string) (string, bool) {
	if len(s) < len(prefix) || !strings.EqualFold(s[:len(prefix)], prefix) {
		return "", false
	}
	return s[len(prefix):], true
}

// addApplication adds the producer of one application under one set of active profiles.
func (r *reader) addApplication(application string, active []string, nameProfile bool) {
	docs := r.activeDocuments(application, active)
	d := dialect{vocabulary: javaVocabulary, rank: settings.RankFile, placeholders: r.springPlaceholders(docs)}
	d.spell = func(name string) string { return springProperties + "." + name }
	s := r.section(d, nil, source.Slot{})
	if s.Name = application; nameProfile {
		s.Name = strings.TrimSpace(application + " profile " + strings.Join(active, ","))
	}
	for _, t := range javaVocabulary.terms {
		for _, p := range springWinners(docs, t.name) {
			s.Entries = append(s.Entries, r.entry(t.key, p, d))
		}
	}
	for _, doc := range docs {
		r.noteSpringDocument(s, doc, d)
	}
	r.add(s)
}

// noteSpringDocument warns of what a document sets in vain, and offers it as the place for new keys.
func (r *reader) noteSpringDocument(s *source.Section, doc springDocument, d dialect) {
	mentionsKafka := false
	for _, p := range doc.pairs {
		mentionsKafka = mentionsKafka || strings.HasPrefix(relaxed(p.name), "spring.kafka.")
		if _, _, ok := javaKeyOf(p.name); ok {
			continue
		}
		if relaxed(p.name) == springProducer+".transactionidprefix" {
			r.noteTransactions(s, p)
		}
		for _, prefix := range []string{springProperties, springShared, springProducer, "spring.kafka"} {
			if rest, ok := cutPrefixFold(p.name, prefix+"."); ok {
				p.name = rest
				if warning := r.ineffective(p, d); warning != "" {
					s.Warnings = append(s.Warnings, warning)
				}
				break
			}
		}
	}
	for _, t := range javaVocabulary.terms {
		if doc.slot.Place.File != nil && (mentionsKafka || s.Slots[t.key].Place.File == nil) {
			doc.slot.Name = t.name
			s.Slots[t.key] = doc.slot
		}
	}
}

// activeDocuments lists the documents in effect, weakest first.
func (r *reader) activeDocuments(application string, active []string) []springDocument {
	var docs []springDocument
	for _, doc := range r.spring {
		if (doc.application == "" || doc.application == application) && doc.condition.holds(active) {
			// Each active profile is a level of its own, and the environment stays above them all.
			switch doc.level {
			case levelEnvironment:
				doc.level += springLevel(len(active))
			case levelProfile:
				doc.level += springLevel(doc.condition.position(active))
			}
			docs = append(docs, doc)
		}
	}
	slices.SortStableFunc(docs, func(a, b springDocument) int { return cmp.Compare(a.level, b.level) })
	return docs
}

// springWinners returns the properties that set a Java key. There are several only if different
// files set it at the same level.
func springWinners(docs []springDocument, java string) pairs {
	var winners pairs
	bestTier, bestLevel := 0, levelApplication
	for _, doc := range docs {
		for _, p := range doc.pairs {
			name, tier, ok := javaKeyOf(p.name)
			if !ok || name != java || tier < bestTier || p.raw == "" && p.err == nil && tier == 1 {
				continue
			}
			if tier > bestTier || doc.level > bestLevel {
				winners = nil
			}
			winners = slices.DeleteFunc(winners, func(w pair) bool { return w.place.File == p.place.File })
			winners, bestTier, bestLevel = append(winners, p), tier, doc.level
		}
	}
	return winners
}

func (r *reader) springPlaceholders(docs []springDocument) *placeholders {
	toVariable := strings.NewReplacer(".", "_", "-", "_")
	return &placeholders{
		syntax: springSyntax,
		env: func(name string) (value, variable string, ok bool) {
			for _, variable = range []string{name, strings.ToUpper(toVariable.Replace(relaxed(name))), strings.ToUpper(toVariable.Replace(name))} {
				if value, ok = r.LookupEnv(variable); ok {
					break
				}
			}
			return value, variable, ok
		},
		property: func(name string) (pair, bool) {
			for _, doc := range slices.Backward(docs) {
				for _, p := range slices.Backward(doc.pairs) {
					if squeezed(p.name) == squeezed(name) {
						r.seen[p.place], r.relevant[p.place.File] = true, true
						return p, true
					}
				}
			}
			return pair{}, false
		},
	}
}
