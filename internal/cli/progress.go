package cli

import (
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"kafkamc/check"
	"kafkamc/explore"
	"kafkamc/internal/text/markup"
	"kafkamc/traces"
)

const eraseLine = "\r\x1b[K"

const (
	// logInterval is the time between two lines where none can be redrawn, as in the log of a CI job.
	logInterval = 10 * time.Second
	// longSearch is when verdicts start to show early. A shorter search would only print them twice.
	longSearch = 5 * time.Second
)

// progress shows how a search is getting on: its verdicts so far, and a line that a terminal redraws.
type progress struct {
	w       io.Writer
	started time.Time
	// finish ends the search's deadline and the reports, and clears the line.
	finish func()

	mutex     sync.Mutex
	latest    check.Progress
	questions []check.Question
	// candidate is the number of the one that "mc advise" is trying, among candidates.
	candidate, candidates int
	// decisions are the verdicts so far. The first printed of them have been shown.
	decisions []check.Decision
	printed   int
}

func startProgress(w io.Writer, cancel func()) *progress {
	p, interval, done := &progress{w: w, started: time.Now()}, logInterval, make(chan struct{})
	_, terminal := terminalWidth(w)
	if terminal {
		interval = explore.ProgressInterval
	}
	var group sync.WaitGroup
	group.Go(func() {
		for ticks, erase := time.Tick(interval), ""; ; {
			select {
			case <-ticks:
				erase = p.print(time.Since(p.started))
			case <-done:
				fmt.Fprint(w, erase)
				return
			}
		}
	})
	p.finish = func() {
		cancel()
		close(done)
		group.Wait()
	}
	return p
}

func (p *progress) locked(do func()) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	do()
}

func (p *progress) update(latest check.Progress) { p.locked(func() { p.latest = latest }) }
func (p *progress) name(all []check.Question)    { p.locked(func() { p.questions = all }) }
func (p *progress) try(number, of int)           { p.locked(func() { p.candidate, p.candidates = number, of }) }

func (p *progress) decide(d check.Decision) {
	p.locked(func() {
		if !slices.Contains(p.decisions, d) {
			p.decisions = append(p.decisions, d)
		}
	})
}

// print writes the new verdicts and the line. It returns what erases that line, if anything can.
func (p *progress) print(elapsed time.Duration) (erase string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	line := p.line(elapsed) + "\n"
	if width, terminal := terminalWidth(p.w); terminal {
		erase, line = eraseLine, line[:len(line)-1]
		// A line that wraps cannot be erased in one go.
		if width > 0 && len(line) >= width {
			line = line[:width-1]
		}
	}
	fmt.Fprint(p.w, erase)
	for ; elapsed >= longSearch && p.printed < len(p.decisions); p.printed++ {
		fmt.Fprintln(p.w, p.verdict(p.decisions[p.printed]))
	}
	fmt.Fprint(p.w, line)
	return erase
}

// verdict reads as "no-lost-ack: violated by 1 crash". It names the question, unless that is the only one.
func (p *progress) verdict(d check.Decision) string {
	text, events := d.Property+": "+string(d.Verdict), false
	if d.Question < len(p.questions) {
		events = p.questions[d.Question].Settings.Events != ""
	}
	if d.Verdict == check.Violated {
		text += " " + traces.By(d.Faults, events)
	}
	switch len(p.questions) {
	case 0:
		return fmt.Sprintf("#%d %s", d.Question+1, text)
	case 1:
		return text
	}
	return fmt.Sprintf("#%d %s [%s]", d.Question+1, text, markup.Plain(p.questions[d.Question].Name))
}

// line reads as "fault set 12 of 44, searching 2 crashes: 3,000,000 states, 48 MiB, 2s".
func (p *progress) line(elapsed time.Duration) string {
	var text string
	switch now := p.latest; {
	case p.candidate > 0:
		text = fmt.Sprintf("candidate %d of %d, ", p.candidate, p.candidates)
	case len(p.questions) > 1:
		text = fmt.Sprintf("#%d of %d, ", now.Question+1, len(p.questions))
	case now.Question > 0:
		text = fmt.Sprintf("#%d, ", now.Question+1)
	}
	if p.latest.Alternative {
		text += "other releases and open facts, "
	}
	if p.latest.Sets > 0 {
		text += fmt.Sprintf("fault set %d of %d, ", p.latest.Set, p.latest.Sets)
	}
	activity := "searching"
	if p.latest.Tracing {
		activity = "tracing"
	}
	return fmt.Sprintf("%s%s %s: %s states, %s, %s", text, activity, p.latest.Faults, humanize.Comma(p.latest.States),
		humanize.IBytes(uint64(p.latest.Bytes)), elapsed.Truncate(time.Second))
}
