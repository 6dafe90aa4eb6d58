// Package view is the one form in which a trace is drawn, and draws it as text, Markdown and Mermaid.
//
// A protocol says what each party holds after each step, and which messages the step sends. The renderers,
// including those for SVG and HTML, read nothing else. So they know no protocol, and cannot disagree.
package view

import "slices"

// Trace is an execution, ready to draw.
type Trace struct {
	Headline string
	// Start has the lanes before the first step, and a sentence on them. Every step has lanes of the same names.
	Start Step
	Steps []Step
	// Folds are the stretches of routine steps, in order. None holds a fault or the cause.
	Folds []Fold
	// Ending says what went wrong.
	Ending string
	// Harmless marks a run that breaks nothing, and whose Ending says so.
	Harmless bool
	// Cause says why, and CauseStep is the number of the step to blame, from 1.
	Cause     string
	CauseStep int
	// Needs are sentences on what must line up in time.
	Needs []string
	Terms Terms
}

// Step is what happens in one step, and the state after it.
type Step struct {
	// Text is one sentence without a full stop.
	Text  string
	Lanes []Lane
	// Surroundings has a lane for each Group of which there is something to show, named by its title. Only the page has room for them.
	Surroundings []Lane
	Messages     []Message
	// At is the lane in which a step without messages happens. If there is none, it affects Groups, or else everyone.
	At     string
	Groups []string
	Fault  bool
	// DiskFault makes a table show the log of a party that goes down even if it is unchanged, since the reader will wonder.
	DiskFault bool
}

// Lane is the zero Lane if none has this name, and none of the surroundings.
func (s Step) Lane(name string) Lane {
	for _, lanes := range [][]Lane{s.Lanes, s.Surroundings} {
		if i := slices.IndexFunc(lanes, func(l Lane) bool { return l.Name == name }); i >= 0 {
			return lanes[i]
		}
	}
	return Lane{}
}

// Fold sums up the steps from First to Last, numbered from 1, in one sentence.
type Fold struct {
	First, Last int
	Text        string
}

// Message is an arrow from one lane to another.
type Message struct {
	From, To string
	// Label is short enough to stand on the arrow: "produce A".
	Label string
	// Answer marks a response. Broken marks a connection that ends.
	Answer, Broken bool
	// Minor marks one that a picture leaves out of folded steps, such as a heartbeat.
	Minor bool
}

// Lane is what one party holds between two steps. Lanes are listed from left to right.
type Lane struct {
	// Name is one word of letters and digits, never a user's text: Mermaid and the page use it as an identifier.
	Name string
	// Group is the title of lanes that belong together, such as "zone a". It may be empty.
	Group  string
	Place  Place
	Status Status
	Badges []Badge
	Logs   []Log
	Facts  []Fact
	// Cut has a few words for each failure of the lane's network.
	Cut []string
	// Harm is a few words on how the lane shows the violation. Only a last step has it.
	Harm string
}

// Place is the part of the picture in which a lane stands. The page draws arrows best between different places.
type Place int8

// The places, from left to right.
const (
	Left Place = iota - 1
	Middle
	Right
)

// Status decides how a lane is drawn.
type Status string

// The values are also classes of the page's style sheet.
const (
	Running Status = ""
	Leading Status = "leader"
	Down    Status = "down"
)

// Badge is a word or two on a lane's state. Only the page has room for it.
type Badge struct {
	Text string
	Tone Tone
}

// Tone is the colour of a badge.
type Tone string

// The values are also classes of the page's style sheet.
const (
	Good    Tone = "good"
	Bad     Tone = "bad"
	Caution Tone = "caution"
	Aside   Tone = "aside"
	Lead    Tone = "leader"
)

// Hole stands in a log for an offset that it skips.
const Hole = "_"

// Log is a list of short entries, split at the mark up to which they are committed.
type Log struct {
	// Name tells a lane's logs apart. It is empty if there is only one.
	Name string
	// Earlier is whether older entries, which the trace is not about, come first.
	Earlier      bool
	Below, Above []string
	// Harmed are the entries that Lane.Harm is about, and Missing those of them that the log lacks.
	Harmed, Missing []string
}

// Entries is the whole log.
func (l Log) Entries() []string { return slices.Concat(l.Below, l.Above) }

// Fact is a named value, such as "ISR b1,b2".
type Fact struct {
	Name, Value string
	Rank        Rank
}

// Rank says how much room a rendering must have to show a fact.
type Rank uint8

// The ranks.
const (
	// Essential facts show everywhere. Each has a column in a table.
	Essential Rank = iota
	// Useful facts show in an image and on the page.
	Useful
	// Detail shows only on the page.
	Detail
)

// Terms are the protocol's words for the notation. A legend leaves out what has none.
type Terms struct {
	// Leader names a Leading lane, and Leads says what it does: "leader" and "acts as leader".
	Leader, Leads string
	// Mark is where a log is split: "high watermark".
	Mark string
	// Abbreviations spell out the names of facts.
	Abbreviations []Abbreviation
	// Glossary explains words at more length. The page shows the entries whose words it uses.
	Glossary []Abbreviation
}

// Abbreviation is an entry of a legend.
type Abbreviation struct{ Short, Long string }

// HasLogs reports whether a legend must explain logs.
func (t *Trace) HasLogs() bool {
	return slices.ContainsFunc(t.Start.Lanes, func(l Lane) bool { return len(l.Logs) > 0 })
}

// Group is lanes under one title.
type Group struct {
	Title string
	Names []string
}

// Groups sorts lanes by their Group, in the order of first appearance.
func Groups(lanes []Lane) (groups []Group) {
	for _, lane := range lanes {
		i := slices.IndexFunc(groups, func(g Group) bool { return g.Title == lane.Group })
		if i < 0 {
			i, groups = len(groups), append(groups, Group{Title: lane.Group})
		}
		groups[i].Names = append(groups[i].Names, lane.Name)
	}
	return groups
}
