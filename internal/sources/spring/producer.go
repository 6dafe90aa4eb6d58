package spring

import (
	"cmp"
	"slices"
	"strings"

	"kafkamc/internal/settings"
	"kafkamc/internal/sources/products"
	"kafkamc/internal/sources/source"
)

// isSetting reports whether a Spring property gives the producer one of the settings checked.
func isSetting(name string) bool {
	java, _, reaches := javaKeyOf(name)
	_, checked := source.JavaKeys.Key(java)
	return reaches && checked
}

// javaKeyOf returns the Java client's name for a Spring property that reaches the producer. Of two
// properties for one key, the higher tier wins, whatever their documents.
func javaKeyOf(name string) (java string, tier int, ok bool) {
	java, ok = cutPrefixFold(name, springProperties+".")
	if ok {
		return java, 2, ok
	}
	java, ok = cutPrefixFold(name, springShared+".")
	if ok {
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

// producers reads the documents in effect: Boot's own producer, those of Streams and Cloud Stream, and all their consumers.
func (docs documents) producers(env source.Env) source.Findings {
	var all source.Pairs
	for _, doc := range docs {
		for _, p := range doc.pairs {
			p.Name = relaxed(p.Name)
			all = append(all, p)
		}
	}
	var used source.Findings
	found := products.Read(products.Input{
		Pairs: all, Spring: true, Placeholders: docs.placeholders(env, &used.Account), Slot: func(string) source.Slot { return source.Slot{} },
	})
	// What only a consumer refers to has not been read for a producer.
	found.Join(products.Consumers(products.Input{Pairs: all, Spring: true, Placeholders: docs.placeholders(env, new(source.Account)), Slot: docs.slot}))
	if !found.Known || docs.has(springProducer) && !docs.has("spring.cloud.stream.") || docs.has("spring.kafka.template.") {
		s := docs.producer(env)
		if len(found.Sections) > 0 { // Without a name, it would be a part of each of those.
			s.Name = "spring-kafka"
		}
		s.Presumed, s.Consumes = len(s.Entries) == 1 && !docs.has(springProducer) && !docs.has("spring.kafka.template."), all.ShowConsumer()
		if topic, ok := all.Last("spring.kafka.template.defaulttopic", "spring.kafka.template.default.topic"); ok {
			s.NoteTopics(source.Pairs{topic})
			s.WritesByDefault = true
		}
		found.Add(s)
	}
	found.Join(used)
	return found
}

func (docs documents) producer(env source.Env) *source.Section {
	d := source.Dialect{Vocabulary: source.JavaKeys, Rank: settings.RankFile}
	s := d.Section(nil, docs.slot(springProperties+"."))
	d.Spell = func(name string) string { return springProperties + "." + name }
	s.Add(settings.Client, "java", settings.RankImplied, Origin)
	d.Placeholders = docs.placeholders(env, &s.Account)
	for _, t := range source.JavaKeys.Terms {
		for _, p := range docs.winners(t.Name) {
			d.Take(s, t.Key, p)
		}
	}
	for _, t := range source.JavaKeys.Timers {
		for _, p := range docs.winners(t.Name) {
			d.TakeTimer(s, t.Key, p)
		}
	}
	for _, doc := range docs {
		noteDocument(s, doc, d)
	}
	return s
}

// noteDocument warns of what a document sets in vain.
func noteDocument(s *source.Section, doc document, d source.Dialect) {
	for _, p := range doc.pairs {
		if isSetting(p.Name) {
			continue
		}
		if relaxed(p.Name) == springProducer+".transactionidprefix" {
			s.NoteTransactions(p)
		}
		for _, prefix := range []string{springProperties, springShared, springProducer} {
			if rest, ok := cutPrefixFold(p.Name, prefix+"."); ok {
				p.Name = rest
				d.WarnIfMeant(s, p)
				break
			}
		}
	}
}

// slot is in the strongest document that has keys for Kafka, or else in the first.
func (docs documents) slot(prefix string) (best source.Slot) {
	for _, doc := range docs {
		if doc.slot == nil {
			continue
		}
		if slot := doc.slot(prefix); slot.Place.File != nil && (best.Place.File == nil || (documents{doc}).has("spring.kafka.")) {
			best = slot
		}
	}
	return best
}

// active lists the documents in effect, weakest first.
func (docs documents) active(active []string) (inEffect documents) {
	for _, doc := range docs {
		if doc.condition.holds(active) {
			if doc.level == levelProfile {
				doc.position = doc.condition.position(active)
			}
			inEffect = append(inEffect, doc)
		}
	}
	slices.SortStableFunc(inEffect, func(a, b document) int { return a.compare(b) })
	return inEffect
}

func (doc *document) compare(other document) int {
	if doc.outside != other.outside && doc.outside {
		return 1
	} else if doc.outside != other.outside {
		return -1
	}
	return cmp.Or(cmp.Compare(doc.level, other.level), cmp.Compare(doc.position, other.position),
		cmp.Compare(doc.location, other.location), cmp.Compare(doc.imported, other.imported))
}

// winners returns the properties that set a Java key. There are several only if different
// files set it at the same level.
func (docs documents) winners(java string) source.Pairs {
	var winners source.Pairs
	bestTier, best := 0, document{}
	for _, doc := range docs {
		for _, p := range doc.pairs {
			name, tier, ok := javaKeyOf(p.Name)
			if !ok || name != java || tier < bestTier || p.Raw == "" && p.Err == nil && tier == 1 {
				continue
			}
			if tier > bestTier || doc.compare(best) > 0 {
				winners = nil
			}
			winners = slices.DeleteFunc(winners, func(w source.Pair) bool { return w.Place.File == p.Place.File })
			winners, bestTier, best = append(winners, p), tier, doc
		}
	}
	return winners
}

// placeholders adds each property that it refers to, to the account.
func (docs documents) placeholders(env source.Env, account *source.Account) *source.Placeholders {
	toVariable := strings.NewReplacer(".", "_", "-", "_")
	return &source.Placeholders{
		Syntax: syntax, Account: account,
		Env: func(name string) (value, variable string, ok bool) {
			for _, variable = range []string{name, strings.ToUpper(toVariable.Replace(relaxed(name))), strings.ToUpper(toVariable.Replace(name))} {
				value, ok = env(variable)
				if ok {
					break
				}
			}
			return value, variable, ok
		},
		Property: func(name string) (all source.Pairs) {
			for _, doc := range docs {
				for _, p := range doc.pairs {
					if source.Squeezed(p.Name) == source.Squeezed(name) {
						all = append(all, p)
					}
				}
			}
			return all
		},
		Shared: func(name string) bool {
			users := 0
			for _, doc := range docs {
				for _, p := range doc.pairs {
					users += strings.Count(p.Raw, "${"+name+"}") + strings.Count(p.Raw, "${"+name+":")
				}
			}
			return users > 1
		},
	}
}
