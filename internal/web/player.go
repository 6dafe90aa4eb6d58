package web

import (
	"bytes"
	"fmt"
	"html/template"
	"reflect"
	"slices"

	"kafkamc/traces/view"
)

// Player is a trace that can be stepped through.
type Player struct {
	// ID is its fragment in the page's address. That of a step is ID/NUMBER.
	ID    string
	Trace *view.Trace
	// Remedy follows the cause.
	Remedy template.HTML
	// Beside stands next to the picture, and moves the list of steps below it.
	Beside template.HTML
}

// HTML is the picture, its controls and the list of steps.
func (p Player) HTML() template.HTML { return Fill(templates, "player", picture{p}) }

// picture gives the template what it needs of a player.
type picture struct{ Player }

// Lines has one for each step.
func (p picture) Lines() []view.Line { return p.Trace.Lines(view.Style{Explain: true}) }

// Places are the picture's three columns. The middle one also has the groups that have no lane.
func (p picture) Places() (places [3][]view.Group) {
	for i, place := range []view.Place{view.Left, view.Middle, view.Right} {
		places[i] = view.Groups(slices.DeleteFunc(slices.Clone(p.Trace.Start.Lanes), func(l view.Lane) bool { return l.Place != place }))
	}
	for _, around := range p.Trace.Start.Surroundings {
		if !slices.ContainsFunc(p.Trace.Start.Lanes, func(l view.Lane) bool { return l.Group == around.Name }) {
			places[1] = append(places[1], view.Group{Title: around.Name})
		}
	}
	return places
}

// An entry is one of a log, and whether the violation is about it.
type entry struct {
	Text   string
	Harmed bool
}

// Entries are some of those of l.
func (picture) Entries(l view.Log, texts []string) (entries []entry) {
	for _, text := range texts {
		entries = append(entries, entry{text, slices.Contains(l.Harmed, text)})
	}
	return entries
}

// Glossary has the entries whose words the player shows.
func (p picture) Glossary() []view.Abbreviation {
	text := fmt.Append(nil, p.Trace.Ending, p.Trace.Cause, p.Trace.Needs, p.Trace.Start, p.Trace.Steps, p.Remedy, p.Beside)
	return slices.DeleteFunc(slices.Clone(p.Trace.Terms.Glossary), func(a view.Abbreviation) bool { return !bytes.Contains(text, []byte(a.Short)) })
}

// Arrows is the most messages that any step has.
func (p picture) Arrows() (most int) {
	for _, step := range p.Trace.Steps {
		most = max(most, len(step.Messages))
	}
	return most
}

// HasEarlier reports whether the legend must explain older entries.
func (p picture) HasEarlier() bool {
	return slices.ContainsFunc(p.Trace.Start.Lanes, func(lane view.Lane) bool {
		return slices.ContainsFunc(lane.Logs, func(l view.Log) bool { return l.Earlier })
	})
}

// Cards has one for each change in the lane with this name.
func (p picture) Cards(name string) []card {
	last := p.Trace.Start.Lane(name)
	cards := []card{{Lane: last, before: last}}
	for i, step := range p.Trace.Steps {
		if lane := step.Lane(name); !reflect.DeepEqual(lane, last) {
			cards, last = append(cards, card{Lane: lane, First: i + 1, before: last}), lane
		}
	}
	cards[len(cards)-1].Final = true
	return cards
}

// A card shows a lane from step First on, in place of the one before.
type card struct {
	view.Lane
	First  int
	Final  bool
	before view.Lane
}

// NewFact and NewLog tell the template what to highlight.
func (c card) NewFact(f view.Fact) bool { return !slices.Contains(c.before.Facts, f) }
func (c card) NewLog(l view.Log) bool {
	return !slices.ContainsFunc(c.before.Logs, func(old view.Log) bool {
		return old.Name == l.Name && old.Earlier == l.Earlier && slices.Equal(old.Below, l.Below) && slices.Equal(old.Above, l.Above)
	})
}
