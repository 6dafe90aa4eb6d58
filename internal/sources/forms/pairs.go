package forms

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"kafkamc/internal/settings"
	"kafkamc/internal/sources/source"
)

// A pair is a key and its value in any form.
type pair struct {
	// name is the key in Kafka's terms, and spelled the key as written, if that differs.
	name, spelled string
	raw           string
	place         source.Place
	// err says why the value cannot be known. It matters only if the key does.
	err error
}

type pairs []pair

// last returns the last pair that has one of the names.
func (ps pairs) last(names ...string) (pair, bool) {
	for _, p := range slices.Backward(ps) {
		if slices.Contains(names, p.name) {
			return p, true
		}
	}
	return pair{}, false
}

func (ps pairs) has(names ...string) bool {
	_, ok := ps.last(names...)
	return ok
}

// A dialect is how to read the pairs of one section.
type dialect struct {
	vocabulary
	rank settings.Rank
	// placeholders is nil where values are literal.
	placeholders *placeholders
	// spell turns Kafka's name into the form's. It is nil if they are the same.
	spell func(string) string
}

func (d dialect) spelling(name string) string {
	if d.spell == nil {
		return name
	}
	return d.spell(name)
}

// section reads pairs. The last of a repeated key wins. New keys go where slot says.
func (r *reader) section(d dialect, ps pairs, slot source.Slot) *source.Section {
	s := &source.Section{Role: d.role, Slots: map[settings.Key]source.Slot{}}
	for _, t := range slices.Backward(d.terms) {
		slot.Name = d.spelling(t.name)
		s.Slots[t.key] = slot
	}
	for _, p := range ps {
		if key, ok := d.key(p.name); ok {
			s.Entries = slices.DeleteFunc(s.Entries, func(e source.Entry) bool { return e.Key == key })
			s.Entries = append(s.Entries, r.entry(key, p, d))
		} else if warning := r.ineffective(p, d); warning != "" {
			s.Warnings = append(s.Warnings, warning)
		}
	}
	return s
}

func (r *reader) entry(key settings.Key, p pair, d dialect) source.Entry {
	r.seen[p.place], r.relevant[p.place.File] = true, true
	e := source.Entry{Place: p.place, Raw: strings.TrimSpace(p.raw)}
	e.Value = settings.Value{
		Key: key, Text: e.Raw, Rank: d.rank, Origin: p.place.String(), Name: cmp.Or(p.spelled, p.name), Err: p.err,
	}
	if e.Err == nil && d.placeholders != nil {
		d.placeholders.fill(&e)
	}
	if e.Err == nil && trailingComment.MatchString(e.Text) {
		e.Err = errors.New("a comment after the value is part of the value, so Kafka would refuse it; " +
			"move it to a line of its own")
	}
	if e.Err == nil && key == settings.Fsync {
		e.Text, e.Err = flushesEachRecord(e.Text)
	}
	return e
}

var trailingComment = regexp.MustCompile(`^[\w-]+\s*(#|//|!)`)

// flushesEachRecord turns a value of flush.messages into one of the fsync setting. Any count above
// 1 leaves some acknowledged record unsynced.
func flushesEachRecord(messages string) (string, error) {
	n, err := strconv.ParseInt(strings.TrimSpace(messages), 10, 64)
	if err != nil || n < 1 {
		return "", errors.New("the value must be a whole number, at least 1")
	}
	return strconv.FormatBool(n == 1), nil
}

// ineffective returns a warning if p looks like a setting that d does not take under that name.
func (r *reader) ineffective(p pair, d dialect) string {
	key, ok := meant(p.name)
	if !ok {
		return ""
	}
	r.seen[p.place] = true
	warning := p.place.String() + ": " + cmp.Or(p.spelled, p.name) + " does nothing"
	name, known := d.name(key)
	switch {
	case known:
		return warning + "; the setting is spelled " + d.spelling(name)
	case isProducerKey(key):
		return warning + " here: it is a setting of the producer"
	case d.role == source.Topic:
		return warning + " among a topic's configs"
	}
	return warning + " here: it is a setting of the broker or the topic"
}
