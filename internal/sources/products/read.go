package products

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"

	"kafkamc/internal/settings"
	"kafkamc/internal/sources/source"
)

// Input is the keys of one file or application, weakest first.
type Input struct {
	Pairs source.Pairs
	// Spring: they are a Spring application's.
	Spring       bool
	Placeholders *source.Placeholders
	// Slot says where a key with this prefix would go.
	Slot func(prefix string) source.Slot
}

// Read finds the products' producers. The findings are not Known if no product has these keys.
func Read(in Input) (found source.Findings) {
	lines, byName := in.lines(), map[string]source.Pairs{}
	for _, p := range in.Pairs {
		byName[p.Name] = append(byName[p.Name], p)
	}
	for _, p := range products {
		if p.spring != in.Spring || found.Known && !in.Spring {
			continue
		}
		for fill, marker := range matches(p.marker, p.name, lines) {
			found.Known, found.Kafka = true, true
			if one := (instance{p, in, byName, fill}); one.produces(lines) {
				found.Join(one.read(in.Pairs[marker].Place))
			}
		}
	}
	if found.Known { // Without a prefix, it is a worker's own.
		found.ExplainTimers(byName[string(settings.RequestTimeout)]...)
	}
	if found.Known && !in.Spring {
		found.Join(Consumers(in))
	}
	return found
}

// lines are the pairs as KEY=VALUE.
func (in Input) lines() (lines []string) {
	for _, p := range in.Pairs {
		lines = append(lines, p.Name+"="+strings.TrimSpace(p.Raw))
	}
	return lines
}

// matches yields the first line that gives each name, with a function that puts its groups into a template.
func matches(marker *regexp.Regexp, name string, lines []string) iter.Seq2[func(string) string, int] {
	return func(yield func(func(string) string, int) bool) {
		done := map[string]bool{}
		for i, line := range lines {
			groups := marker.FindStringSubmatchIndex(line)
			fill := func(template string) string { return string(marker.ExpandString(nil, template, line, groups)) }
			if groups == nil || done[fill(name)] {
				continue
			}
			if done[fill(name)] = true; !yield(fill, i) {
				return
			}
		}
	}
}

// An instance is one producer of a product. fill puts its marker's groups into a template.
type instance struct {
	product
	in     Input
	byName map[string]source.Pairs
	fill   func(string) string
}

func (one instance) produces(lines []string) bool {
	if _, other := source.Whose(one.fill(one.name)); other && one.client == "dotnet" {
		return false
	}
	return !excluded(one.fill(one.unless), lines)
}

func (one instance) read(marker source.Place) (found source.Findings) {
	s := one.section(source.Producer, settings.RankFile, one.places)
	s.Name = cmp.Or(one.fill(one.name), one.client)
	s.Presumed, s.Consumes = one.presumed && len(s.Entries) == 0, one.presumed && one.in.Pairs.ShowConsumer() && !slices.ContainsFunc(one.in.Pairs, mayBeOutput)
	one.noteInert(s)
	if one.writes != "" {
		s.NoteTopics(slices.Concat(one.byName[one.fill(one.writes)], one.byName["%prod."+one.fill(one.writes)]))
	}
	for _, place := range one.places {
		for _, id := range slices.Concat(one.byName[one.fill(place.prefix)+"transactional.id"], one.byName[one.fill(place.prefix)+"TransactionalId"]) {
			s.NoteTransactionalID(id)
		}
	}
	if one.client == "kafka-streams" {
		one.noteGuarantee(s)
	}
	s.Add(settings.Client, one.client, settings.RankImplied, marker.String())
	found.Add(s)
	topics := one.section(source.Topic, settings.RankTopic, one.topics)
	if one.topicRF != "" && !topics.Has(settings.RF) {
		topics.Add(settings.RF, one.topicRF, settings.RankTopic, "the default of "+one.client)
	}
	topics.Name, topics.Creator = "topics of "+s.Name, s
	if len(topics.Entries) > 0 {
		found.Add(topics)
	}
	return found
}

var destination = regexp.MustCompile(`^spring\.cloud\.stream\.bindings\.([^.]+)\.destination$`)

// mayBeOutput is a binding of Spring Cloud Stream whose name does not say that it is an input.
func mayBeOutput(p source.Pair) bool {
	binding := destination.FindStringSubmatch(p.Name)
	return binding != nil && !strings.HasSuffix(binding[1], "in0") && !strings.Contains(binding[1], "input")
}

func (one instance) noteInert(s *source.Section) {
	for _, place := range one.inert {
		for _, term := range place.Terms {
			for _, p := range one.byName[one.fill(place.prefix)+term.Name] {
				s.Outrank(p)
				s.Warnings = append(s.Warnings, fmt.Sprintf("%s: %s does nothing; the setting is spelled %s", p.Place, p.Name, one.fill(one.places[0].prefix)+term.Name))
			}
		}
	}
}

// noteGuarantee finds the exactly-once of Kafka Streams.
func (one instance) noteGuarantee(s *source.Section) {
	var all source.Pairs
	for _, place := range one.places {
		all = append(all, one.byName[one.fill(place.prefix)+"processing.guarantee"]...)
	}
	if len(all) > 0 && strings.HasPrefix(one.in.Placeholders.Text(all[len(all)-1].Raw), "exactly_once") {
		s.NoteTransactions(all[len(all)-1])
	}
}

func (one instance) section(role source.Role, rank settings.Rank, places []place) *source.Section {
	var pairs, timers source.Pairs
	d := source.Dialect{Vocabulary: source.Vocabulary{Role: role}, Rank: rank, Placeholders: one.in.Placeholders}
	slots := map[settings.Key]source.Slot{}
	for _, place := range places {
		prefix := one.fill(place.prefix)
		for _, term := range place.Timers {
			d.Timers = append(d.Timers, source.Term{Name: prefix + term.Name, Key: term.Key})
			timers = append(timers, one.byName[prefix+term.Name]...)
		}
		for _, term := range slices.Backward(place.Terms) {
			d.Terms = append(d.Terms, source.Term{Name: prefix + term.Name, Key: term.Key})
			for _, p := range one.byName[prefix+term.Name] {
				p.Raw = cmp.Or(dotNetAcks[strings.ToLower(strings.TrimSpace(p.Raw))], p.Raw)
				if term.Key != settings.RF || p.Raw != "-1" {
					pairs = append(pairs, p)
				}
			}
			if !strings.HasPrefix(prefix, "%") && (one.client != "dotnet" || place.prefix == "$1") {
				slot := one.in.Slot(prefix)
				slot.Name = term.Name
				slots[term.Key] = slot
			}
		}
	}
	s := d.Section(pairs, source.Slot{})
	for _, p := range timers {
		d.ReplaceTimer(s, p)
	}
	maps.Copy(s.Slots, slots)
	return s
}
