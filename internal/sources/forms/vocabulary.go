package forms

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"kafkamc/internal/settings"
	"kafkamc/internal/sources/source"
)

// A vocabulary is the names that one kind of configuration understands. A key's usual name is
// its first.
type vocabulary struct {
	role  source.Role
	terms []term
}

type term struct {
	name string
	key  settings.Key
}

var (
	javaVocabulary = vocabulary{source.Producer, []term{
		{"acks", settings.Acks},
		{"enable.idempotence", settings.Idempotence},
		{"retries", settings.Retries},
		{"max.in.flight.requests.per.connection", settings.MaxInFlight},
	}}
	librdkafkaAliases = vocabulary{source.Producer, []term{
		{"request.required.acks", settings.Acks},
		{"message.send.max.retries", settings.Retries},
		{"max.in.flight", settings.MaxInFlight},
	}}
	librdkafkaVocabulary = javaVocabulary.plus(librdkafkaAliases.terms...)

	brokerVocabulary = vocabulary{source.Broker, []term{
		{"default.replication.factor", settings.RF},
		{"min.insync.replicas", settings.MinISR},
		{"unclean.leader.election.enable", settings.UncleanElection},
		{"log.flush.interval.messages", settings.Fsync},
	}}
	topicVocabulary = vocabulary{source.Topic, []term{
		{"min.insync.replicas", settings.MinISR},
		{"unclean.leader.election.enable", settings.UncleanElection},
		{"flush.messages", settings.Fsync},
	}}

	// recognisable adds the names that people write from memory.
	recognisable = librdkafkaVocabulary.plus(brokerVocabulary.terms...).plus(topicVocabulary.terms...).plus(
		term{"ack", settings.Acks}, term{"required.acks", settings.Acks},
		term{"idempotence", settings.Idempotence}, term{"idempotent", settings.Idempotence},
		term{"max.in.flight.requests", settings.MaxInFlight}, term{"replication.factor", settings.RF},
		term{"min.isr", settings.MinISR}, term{"unclean.leader.election", settings.UncleanElection},
	)
)

func (v vocabulary) plus(terms ...term) vocabulary {
	return vocabulary{v.role, slices.Concat(v.terms, terms)}
}

func (v vocabulary) key(name string) (settings.Key, bool) {
	for _, t := range v.terms {
		if t.name == name {
			return t.key, true
		}
	}
	return "", false
}

func (v vocabulary) name(key settings.Key) (string, bool) {
	for _, t := range v.terms {
		if t.key == key {
			return t.name, true
		}
	}
	return "", false
}

var separators = strings.NewReplacer(".", "", "-", "", "_", "")

// squeezed is a name without its style.
func squeezed(name string) string { return separators.Replace(strings.ToLower(name)) }

var squeezedTerms = func() (terms []term) {
	for _, t := range recognisable.terms {
		terms = append(terms, term{squeezed(t.name), t.key})
	}
	return terms
}()

// meant returns the setting that name spells or misspells.
func meant(name string) (settings.Key, bool) {
	name = squeezed(name)
	for _, t := range squeezedTerms {
		known := t.name
		// Short names get no slack: "retries" is two edits from "entries".
		slack := min(len(known)/8, 2)
		if max(len(name)-len(known), len(known)-len(name)) <= slack && levenshtein.ComputeDistance(name, known) <= slack {
			return t.key, true
		}
	}
	return "", false
}

func isProducerKey(key settings.Key) bool {
	_, ok := javaVocabulary.name(key)
	return ok
}
