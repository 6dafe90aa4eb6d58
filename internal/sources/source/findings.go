package source

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"kafkamc/internal/settings"
	"kafkamc/internal/text"
	"kafkamc/internal/text/yamltree"
)

// Findings is what a family of forms has made of some text.
type Findings struct {
	Sections []*Section
	// Warnings are about the files as a whole.
	Warnings []string
	// Fragments and Services wait until every file is read.
	Fragments []Fragment
	Services  []Services
	Doubts    []Doubt
	// InDoubt are the producers, topics and clusters of which nothing could be read.
	InDoubt []*Section
	// Refusals leave the other files their answers.
	Refusals []Refusal
	// Parts are files that were read as parts of others, and mean nothing alone.
	Parts []*text.File
	// Companions are files that the user's own tool would load too.
	Companions []Companion
	// Objects names what the text defines, for Doubt.Unless.
	Objects []string
	// Known: the text is in a form that mc knows. Kafka: it is about Kafka too, whether or not it sets anything.
	Known, Kafka bool
	// Consumers and PipelineDoubts concern only pipelines, so they are kept apart from Sections and Doubts.
	Consumers      []*Section
	PipelineDoubts []Doubt
	Account
}

// A Refusal is why some files that belong together could not be read.
type Refusal struct {
	Files []*text.File
	Err   error
	// Opaque: they may be about Kafka whatever they show.
	Opaque bool
}

// AddInDoubt adds a producer, or topics, of which only a doubt is known.
func (f *Findings) AddInDoubt(role Role, name string, d Doubt) {
	if d.Keys == nil && role == Producer {
		d.Keys = []settings.Key{settings.Acks}
	} else if d.Keys == nil {
		d.Keys = TopicSettings
	}
	f.InDoubt = append(f.InDoubt, &Section{Role: role, Name: name, File: d.Place.File, Doubts: []Doubt{d}})
}

// A Fragment is keys whose meaning depends on other files: a property source of a Spring application.
type Fragment struct {
	Text  Passage
	Pairs Pairs
	// Slot says where a key with this prefix would go. It is nil for variables.
	Slot func(prefix string) Slot
	// Variables: the keys are the environment of Container.
	Variables bool
	Container string
}

// A Companion that is not among the input is doubt wherever it mentions a setting.
type Companion struct {
	// Of is the file that leads to it, and Path starts at that one's folder.
	Of   *text.File
	Path string
	// Tool would load it.
	Tool string
}

// An Account says what became of the lines that were read. Whatever else looks like a setting is doubt.
type Account struct {
	claims              []claim
	timers, forPipeline []Place
}

type claim struct {
	place Place
	fate  fate
	key   settings.Key
	raw   string
}

type fate uint8

const (
	// wasApplied can only be claimed by making an entry.
	wasApplied fate = 1 << iota
	wasOutranked
	wasEvaluated
)

// Outrank records a line that the user's own tool reads and then overrides or ignores.
func (a *Account) Outrank(p Pair) {
	a.claims = append(a.claims, claim{place: cmp.Or(p.KeyPlace, p.Place), fate: wasOutranked})
}

// Evaluate records a line that an expression drew on. That explains a value only if some entry has it.
func (a *Account) Evaluate(place Place) {
	a.claims = append(a.claims, claim{place: place, fate: wasEvaluated})
}

// Sets reports for each file whether some line of it was read.
func (a *Account) Sets() map[*text.File]bool {
	files := map[*text.File]bool{}
	for _, c := range a.claims {
		files[c.place.File] = true
	}
	return files
}

// Add adds a section, with its account.
func (f *Findings) Add(s *Section) {
	f.Join(Findings{Sections: []*Section{s}, Account: s.Account, Known: true, Kafka: true})
}

// AddConsumer adds a consumer, with its account.
func (f *Findings) AddConsumer(s *Section) {
	f.Join(Findings{Consumers: []*Section{s}, Account: s.Account})
}

// All are the sections and the consumers.
func (f *Findings) All() []*Section { return slices.Concat(f.Sections, f.Consumers) }

// Join adds more findings.
func (f *Findings) Join(more Findings) {
	f.Sections, f.Warnings = append(f.Sections, more.Sections...), append(f.Warnings, more.Warnings...)
	f.Fragments, f.Services = append(f.Fragments, more.Fragments...), append(f.Services, more.Services...)
	f.Doubts, f.Companions = append(f.Doubts, more.Doubts...), append(f.Companions, more.Companions...)
	f.Objects, f.claims = append(f.Objects, more.Objects...), append(f.claims, more.claims...)
	f.timers, f.Parts = append(f.timers, more.timers...), append(f.Parts, more.Parts...)
	f.InDoubt, f.Refusals = append(f.InDoubt, more.InDoubt...), append(f.Refusals, more.Refusals...)
	f.Consumers, f.forPipeline = append(f.Consumers, more.Consumers...), append(f.forPipeline, more.forPipeline...)
	f.Known, f.Kafka = f.Known || more.Known, f.Kafka || more.Kafka
}

// From notes the file of each section that has none yet, and puts it in the scope of that file's folder.
func (f *Findings) From(file *text.File) {
	for _, s := range f.All() {
		if s.File == nil {
			s.File, s.Scope = file, filepath.Join(filepath.Dir(file.Name), s.Scope)
		}
	}
}

// Warn adds a warning.
func (f *Findings) Warn(format string, args ...any) {
	f.Warnings = append(f.Warnings, fmt.Sprintf(format, args...))
}

// Services is a Compose file, which may override another.
type Services struct {
	Document
	Root *yamltree.Node
}
