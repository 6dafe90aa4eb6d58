package spec

import (
	"maps"
	"slices"
	"strings"

	"kafkamc/internal/sources"
	"kafkamc/internal/text"
	"kafkamc/internal/text/yamltree"
)

// Pins are digests of what a spec accepts without reading it, by the entry of ignore or the from of a producer.
type Pins map[string]string

func readPins(f field) (Pins, error) {
	if !isBlank(f) && !f.Value.Is(yamltree.Mapping) {
		return nil, mistakef(f, `pins must hold a digest for each path; "mc verify --update" writes them`)
	}
	pins := Pins{}
	for _, pin := range f.Value.AllFields() {
		digest, err := single(pin)
		if err != nil {
			return nil, err
		}
		pins[pin.Name] = digest
	}
	return pins, nil
}

// Add pins what an input accepts, as a reading of it has that now. An entry that several readings see differently gets a digest for each.
func (pins Pins) Add(in sources.Input, reading *sources.Reading) {
	entries := slices.Clone(in.Ignore)
	for _, p := range in.Described {
		entries = append(entries, p.From)
	}
	for _, entry := range entries {
		if digest := reading.Pin(in, entry); digest != "" && !strings.Contains(pins[entry], digest) {
			pins[entry] = strings.TrimPrefix(pins[entry]+"+"+digest, "+")
		}
	}
}

func (pins Pins) lines() []string {
	if len(pins) == 0 {
		return nil
	}
	lines := []string{"pins:"}
	for _, entry := range slices.Sorted(maps.Keys(pins)) {
		lines = append(lines, indentStep+scalar(entry)+`: "`+pins[entry]+`"`)
	}
	return lines
}

// updatePins reports false for a spec in braces.
func (e editor) updatePins(s *Spec, pins Pins) ([]text.Edit, bool) {
	switch {
	case maps.Equal(pins, s.Shared.Pins):
		return nil, true
	case !e.isBlock(s.root):
		return nil, false
	case s.pins.Value == nil:
		return []text.Edit{e.appendTo(s.root, pins.lines())}, true
	case len(pins) == 0:
		return []text.Edit{{From: s.pins.Line - 1, To: e.end(s.pins)}}, true
	}
	return []text.Edit{e.replace(s.pins, pins.lines())}, true
}
