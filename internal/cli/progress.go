package cli

import (
	"fmt"
	"io"
	"time"

	"github.com/dustin/go-humanize"

	"kafkamc/check"
)

const eraseLine = "\r\x1b[K"

// progressLine is one line of a terminal, redrawn while a search runs. Elsewhere it writes nothing.
type progressLine struct {
	w       io.Writer
	started time.Time
	visible bool
}

func newProgressLine(w io.Writer) *progressLine { return &progressLine{w: w, started: time.Now()} }

func (l *progressLine) show(p check.Progress) {
	width, terminal := terminalWidth(l.w)
	if !terminal {
		return
	}
	text := progressText(p, time.Since(l.started))
	// A line that wraps cannot be erased in one go.
	if width > 0 && len(text) >= width {
		text = text[:width-1]
	}
	fmt.Fprint(l.w, eraseLine+text)
	l.visible = true
}

func (l *progressLine) clear() {
	if l.visible {
		fmt.Fprint(l.w, eraseLine)
		l.visible = false
	}
}

func progressText(p check.Progress, elapsed time.Duration) string {
	activity := "searching"
	if p.Tracing {
		activity = "tracing"
	}
	if p.Question > 0 {
		activity = fmt.Sprintf("#%d %s", p.Question+1, activity)
	}
	rate := float64(p.States) / max(elapsed, time.Millisecond).Seconds()
	return fmt.Sprintf("%s %s: %s states, %s/s, %s, %s", activity, p.Faults, humanize.Comma(p.States),
		humanize.Comma(int64(rate)), humanize.IBytes(uint64(p.Bytes)), elapsed.Truncate(time.Second))
}
