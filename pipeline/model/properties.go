package model

import (
	"slices"

	"kafkamc/explore"
	"kafkamc/invariants"
)

// The properties of a pipeline. The last three are about transactions.
var (
	AtLeastOnce          = invariants.Define("at-least-once", "at rest, every record has had its effect")
	AtMostOnce           = invariants.Define("at-most-once", "no record has its effect twice")
	NoAbortedRead        = invariants.Define("no-aborted-read", "no effect of an aborted transaction is seen")
	Atomic               = invariants.Define("atomic", "effects and offsets are committed together")
	NoHangingTransaction = invariants.Define("no-hanging-transaction", "at rest, no transaction is open")
)

// Properties are those that the configuration can break.
func (c *Config) Properties() []invariants.Property {
	if c.Transactional() {
		return []invariants.Property{AtLeastOnce, AtMostOnce, NoAbortedRead, Atomic, NoHangingTransaction}
	}
	return []invariants.Property{AtLeastOnce, AtMostOnce}
}

// Attempt numbers a transaction as the application sees it: one batch, from its poll to its commit or abort.
type Attempt uint8

// NoAttempt is that of an effect outside any transaction.
const NoAttempt Attempt = 0

// AttemptInfo is what the application meant by an attempt.
type AttemptInfo struct {
	Stage   Stage
	ID      ID
	Records Set[Record]
}

// Stage says how far an attempt has come.
type Stage uint8

// The stages. An attempt is abandoned if it ends before the application has asked for its commit.
const (
	Running Stage = iota + 1
	Asked
	Abandoned
)

func (s *State) beginAttempt(id ID, records Set[Record]) Attempt {
	push(s, s.Attempts[1:], AttemptInfo{Running, id, records})
	return Attempt(used(s.Attempts[1:]))
}

func (s *State) endAttempt(app *Application) {
	if info := &s.Attempts[app.Attempt]; info.Stage == Running {
		info.Stage = Abandoned
	}
	app.Attempt = NoAttempt
}

// Broken is the properties that s breaks, a bit for each. A state that has overflowed breaks none.
func (m *Model) Broken(s *State) (broken explore.Set) {
	if s.Overflow {
		return 0
	}
	breaks := func(p invariants.Property, does bool) {
		if does {
			broken |= 1 << p
		}
	}
	breaks(NoAbortedRead, s.forgotten.abortedRead)
	breaks(Atomic, s.forgotten.torn)
	for a := Attempt(1); a < maxAttempts && s.Attempts[a].Stage != 0; a++ {
		breaks(NoAbortedRead, m.AbortedButVisible(s, a) != 0)
		breaks(Atomic, m.Torn(s, a))
	}
	if s.abstract {
		breaks(NoHangingTransaction, m.stranded(s))
		return broken
	}
	never, twice := m.Effects(s)
	_, hangs := s.OpenTransaction()
	breaks(AtMostOnce, twice != 0)
	if (never != 0 || hangs) && m.AtRest(s) {
		breaks(AtLeastOnce, never != 0)
		breaks(NoHangingTransaction, hangs)
	}
	return broken
}

// Effects returns the records of the input that no reader sees, and the records that a reader sees twice.
func (c *Config) Effects(s *State) (never, twice Set[Record]) {
	copies := s.Output.forgotten
	for e := range c.Visible(&s.Output) {
		copies[e.Record]++
	}
	for r, n := range copies {
		if n == 0 {
			never |= 1 << r
		} else if n > 1 {
			twice |= 1 << r
		}
	}
	return never & s.Input.Present, twice
}

// OpenTransaction returns a log on which some transaction is open.
func (s *State) OpenTransaction() (Log, bool) {
	for _, log := range [...]Log{OutputLog, OffsetsLog} {
		if slices.ContainsFunc(s.Producers(log)[:], func(p ProducerState) bool { return p.Open }) {
			return log, true
		}
	}
	return 0, false
}

// AbortedButVisible is the records that a reader sees, although the application or the coordinator has given up their attempt.
func (c *Config) AbortedButVisible(s *State, a Attempt) (records Set[Record]) {
	for e := range c.Visible(&s.Output) {
		if e.Attempt == a && (e.Status == Aborted || s.Attempts[a].Stage == Abandoned || c.External && c.Torn(s, a)) {
			records |= only(e.Record)
		}
	}
	return records
}

// CommittedParts are those of an attempt.
func (s *State) CommittedParts(a Attempt) (records Set[Record], offsets bool) {
	for _, e := range s.Output.All() {
		if e.Attempt == a && e.Status == Committed {
			records |= only(e.Record)
		}
	}
	return records, s.Group.CommittedBy[a]
}

// Torn reports that only some of an attempt's effects and offsets are committed, and that no marker is due for it.
func (c *Config) Torn(s *State, a Attempt) bool { return s.partial(a) && c.settled(s, a) }

func (s *State) partial(a Attempt) bool {
	records, offsets := s.CommittedParts(a)
	return (records != 0 || offsets) && (records != s.Attempts[a].Records || !offsets)
}

// settled is later for an external effect, which always comes before its offset.
func (c *Config) settled(s *State, a Attempt) bool {
	t := &s.Transactions[s.Attempts[a].ID]
	if !c.External {
		return !t.Preparing()
	}
	ours := func(p Pending) bool { return p.Attempt == a }
	return s.Attempts[a].Stage != Running && !slices.ContainsFunc(s.Group.Pending[:], ours)
}
