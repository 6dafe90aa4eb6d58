package source

import (
	"fmt"
	"slices"

	"kafkamc/internal/text"
)

// Findings is what a family of forms has made of some text.
type Findings struct {
	Sections []*Section
	// Warnings are about the files as a whole.
	Warnings []string
	// Fragments wait until every file is read.
	Fragments []Fragment
	Account
}

// A Fragment is keys whose meaning depends on other files: a property source of a Spring application.
type Fragment struct {
	Text  Passage
	Pairs Pairs
	Slot  Slot
	// Variables: the keys are the environment of Container.
	Variables bool
	Container string
}

// An Account says what has been read, so that the rest can be reported as unread.
type Account struct {
	// Seen are the lines that a form has understood, whether they set something or not.
	Seen []Place
	// Relevant are the files that set something.
	Relevant []*text.File
}

// See records a line that has been understood.
func (a *Account) See(place Place) { a.Seen = append(a.Seen, place) }

// Use records a line that sets something.
func (a *Account) Use(place Place) {
	a.See(place)
	a.Credit(place.File)
}

// Credit records a file that sets something.
func (a *Account) Credit(files ...*text.File) {
	for _, file := range files {
		if !slices.Contains(a.Relevant, file) {
			a.Relevant = append(a.Relevant, file)
		}
	}
}

// Add adds a section, with its account.
func (f *Findings) Add(s *Section) {
	f.Join(Findings{Sections: []*Section{s}, Account: s.Account})
}

// Join adds more findings.
func (f *Findings) Join(more Findings) {
	f.Sections, f.Warnings = append(f.Sections, more.Sections...), append(f.Warnings, more.Warnings...)
	f.Fragments, f.Seen = append(f.Fragments, more.Fragments...), append(f.Seen, more.Seen...)
	f.Credit(more.Relevant...)
}

// Warn adds a warning.
func (f *Findings) Warn(format string, args ...any) {
	f.Warnings = append(f.Warnings, fmt.Sprintf(format, args...))
}
