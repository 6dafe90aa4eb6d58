package spring

import (
	"cmp"
	"slices"
	"strings"

	"kafkamc/internal/settings"
	"kafkamc/internal/sources/source"
)

// javaKeyOf returns the Java client's name for a Spring property that reaches the producer. Of two
// properties for one key, the higher tier wins, whatever their documents.
func javaKeyOf(name string) (java string, tier int, ok bool) {
	if java, ok = cutPrefixFold(name, springProperties+"."); ok {
		_, ok = source.JavaKeys.Key(java)
		return java, 2, ok
	}
	if java, ok = cutPrefixFold(name, springShared+"."); ok {
		_, ok = source.JavaKeys.Key(java)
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

// producer reads the documents in effect for one application.
func (docs documents) producer(env source.Env) *source.Section {
	d := source.Dialect{Vocabulary: source.JavaKeys, Rank: settings.RankFile}
	d.Spell = func(name string) string { return springProperties + "." + name }
	s := d.Section(nil, source.Slot{})
	d.Placeholders = docs.placeholders(env, &s.Account)
	for _, t := range source.JavaKeys.Terms {
		for _, p := range docs.winners(t.Name) {
			d.Take(s, t.Key, p)
		}
	}
	for _, doc := range docs {
		noteDocument(s, doc, d)
	}
	return s
}

// noteDocument warns of what a document sets in vain, and offers it as the place for new keys.
func noteDocument(s *source.Section, doc document, d source.Dialect) {
	mentionsKafka := false
	for _, p := range doc.pairs {
		mentionsKafka = mentionsKafka || strings.HasPrefix(relaxed(p.Name), "spring.kafka.")
		if _, _, ok := javaKeyOf(p.Name); ok {
			continue
		}
		if relaxed(p.Name) == springProducer+".transactionidprefix" {
			s.NoteTransactions(p)
		}
		for _, prefix := range []string{springProperties, springShared, springProducer, "spring.kafka"} {
			if rest, ok := cutPrefixFold(p.Name, prefix+"."); ok {
				p.Name = rest
				d.WarnIfMeant(s, p)
				break
			}
		}
	}
	for _, t := range source.JavaKeys.Terms {
		if doc.slot.Place.File != nil && (mentionsKafka || s.Slots[t.Key].Place.File == nil) {
			doc.slot.Name = t.Name
			s.Slots[t.Key] = doc.slot
		}
	}
}

// active lists the documents in effect, weakest first.
func (docs documents) active(application string, active []string) (inEffect documents) {
	for _, doc := range docs {
		if (doc.application == "" || doc.application == application) && doc.condition.holds(active) {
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
	return cmp.Or(cmp.Compare(doc.level, other.level), cmp.Compare(doc.position, other.position))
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
		Syntax: syntax,
		Env: func(name string) (value, variable string, ok bool) {
			for _, variable = range []string{name, strings.ToUpper(toVariable.Replace(relaxed(name))), strings.ToUpper(toVariable.Replace(name))} {
				if value, ok = env(variable); ok {
					break
				}
			}
			return value, variable, ok
		},
		Property: func(name string) (source.Pair, bool) {
			for _, doc := range slices.Backward(docs) {
				for _, p := range slices.Backward(doc.pairs) {
					if source.Squeezed(p.Name) == source.Squeezed(name) {
						account.Use(p.Place)
						return p, true
					}
				}
			}
			return source.Pair{}, false
		},
	}
}
