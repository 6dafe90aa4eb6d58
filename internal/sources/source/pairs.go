package source

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"kafkamc/internal/settings"
)

// A Pair is a key and its value in any form.
type Pair struct {
	// Name is the key in Kafka's terms, and Spelled the key as written, if that differs.
	Name, Spelled string
	Raw           string
	Place         Place
	// KeyPlace is set if the key stands on another line than the value.
	KeyPlace Place
	// Err says why the value cannot be known, without quoting it. It matters only if the key does.
	Err error
}

// Pairs are in the order of their file.
type Pairs []Pair

// Last returns the last pair that has one of the names.
func (ps Pairs) Last(names ...string) (Pair, bool) {
	for _, p := range slices.Backward(ps) {
		if slices.Contains(names, p.Name) {
			return p, true
		}
	}
	return Pair{}, false
}

// Has reports whether a pair has one of the names.
func (ps Pairs) Has(names ...string) bool {
	_, ok := ps.Last(names...)
	return ok
}

// A Dialect is how to read the pairs of one section.
type Dialect struct {
	Vocabulary
	Rank settings.Rank
	// Placeholders is nil where values are literal.
	Placeholders *Placeholders
	// Spell turns Kafka's name into the form's. It is nil if they are the same.
	Spell func(string) string
	// Open: the keys may be any program's, so nothing can be said of those that are not taken.
	// Mixed: they are Kafka's, but a producer's and a broker's may have been put together.
	Open, Mixed bool
}

func (d Dialect) spelling(name string) string {
	if d.Spell == nil {
		return name
	}
	return d.Spell(name)
}

// Section reads pairs. The last of a repeated key wins. New keys go where slot says.
func (d Dialect) Section(ps Pairs, slot Slot) *Section {
	s := &Section{Role: d.Role, Slots: map[settings.Key]Slot{}}
	for _, t := range slices.Backward(d.Terms) {
		slot.Name = d.spelling(t.Name)
		s.Slots[t.Key] = slot
	}
	for _, key := range InternalKeys {
		if slot.Name = d.spelling(string(key)); d.Role == Broker {
			s.Slots[key] = slot
		}
	}
	for _, p := range ps {
		d.Replace(s, p)
	}
	return s
}

// Replace puts p in place of any value that s has for its key.
func (d Dialect) Replace(s *Section, p Pair) {
	if key, ok := d.Key(p.Name); ok {
		s.Entries = slices.DeleteFunc(s.Entries, func(e Entry) bool { return e.Key == key })
		d.Take(s, key, p)
	} else if !d.Open {
		d.WarnIfMeant(s, p)
	}
	d.ReplaceTimer(s, p)
	if key := settings.Key(p.Name); d.Role == Broker && slices.Contains(InternalKeys, key) {
		s.Internal = append(slices.DeleteFunc(s.Internal, func(e Entry) bool { return e.Key == key }), d.TakeForPipeline(s, key, p))
	}
	if !d.Open && d.Role != Producer {
		s.ExplainTimers(p) // A broker has a request.timeout.ms of its own.
	}
}

func (d Dialect) entry(key settings.Key, p Pair) Entry {
	e := Entry{Place: p.Place, Raw: strings.TrimSpace(p.Raw)}
	e.Value = settings.Value{
		Key: key, Text: e.Raw, Rank: d.Rank, Origin: p.Place.String(), Name: cmp.Or(p.Spelled, p.Name), Err: p.Err,
	}
	if e.Err == nil && d.Placeholders != nil {
		d.Placeholders.fill(&e)
	}
	return e
}

// Take adds p to s as a value of key.
func (d Dialect) Take(s *Section, key settings.Key, p Pair) {
	e := d.entry(key, p)
	for _, place := range []Place{cmp.Or(p.KeyPlace, p.Place), e.Place} {
		s.claims = append(s.claims, claim{place, wasApplied, key, e.Text})
	}
	if e.Err == nil && trailingComment.MatchString(e.Text) {
		e.Err = errors.New("a comment after the value is part of the value, so Kafka would refuse it; " +
			"move it to a line of its own")
	}
	if e.Err == nil && key == settings.Fsync {
		e.Text, e.Err = FlushesEachRecord(e.Text)
	}
	s.Entries = append(s.Entries, e)
}

var trailingComment = regexp.MustCompile(`^[\w-]+\s*(#|//|!)`)

// FlushesEachRecord turns a value of flush.messages into one of the fsync setting. Any count above
// 1 leaves some acknowledged record unsynced.
func FlushesEachRecord(messages string) (string, error) {
	n, err := strconv.ParseInt(strings.TrimSpace(messages), 10, 64)
	if err != nil || n < 1 {
		return "", errors.New("the value must be a whole number, at least 1")
	}
	return strconv.FormatBool(n == 1), nil
}

// WarnIfMeant warns if p looks like a setting, which d does not take under that name.
func (d Dialect) WarnIfMeant(s *Section, p Pair) {
	key, ok := Meant(p.Name)
	// Quotes are a sign of another form, in which the key may well do something.
	if !ok || strings.ContainsAny(p.Name, `"'`) {
		return
	}
	why := " here: it is a setting of the broker or the topic"
	name, known := d.name(key)
	switch {
	case known:
		why = "; the setting is spelled " + d.spelling(name)
	case IsProducerKey(key):
		why = " here: it is a setting of the producer"
	case d.Role == Topic:
		why = " among a topic's configs"
	}
	if known || !d.Mixed {
		s.Outrank(p)
	}
	s.Warnings = append(s.Warnings, p.Place.String()+": "+cmp.Or(p.Spelled, p.Name)+" does nothing"+why)
}
