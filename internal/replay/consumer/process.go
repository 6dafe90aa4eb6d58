package consumer

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"kafkamc/internal/replay/install"
)

// Process is one run of a driver. One goroutine makes its calls.
type Process struct {
	*install.Process
	input   io.Writer
	answers chan string
	// pending is the call that has no answer yet, if any.
	pending string
}

// CallError is the name of the exception or error with which a call has failed.
type CallError string

func (e CallError) Error() string { return string(e) }

// Start does not wait for the driver, whose start counts as a pending call.
func (d Driver) Start(config Config) (p *Process, err error) {
	cmd := d.command()
	cmd.Env = append(cmd.Environ(), config.environment()...)
	output, printed := io.Pipe()
	p, cmd.Stdout = &Process{answers: make(chan string, 1), pending: "start"}, printed
	if p.input, err = cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if p.Process, err = install.Start(cmd, config.Log); err != nil {
		return nil, fmt.Errorf("cannot start the consumer: %w", err)
	}
	go func() {
		for lines := bufio.NewScanner(output); lines.Scan(); {
			if answer, ours := strings.CutPrefix(lines.Text(), "= "); ours {
				p.answers <- answer
			}
		}
	}()
	go func() {
		<-p.Exited()
		printed.CloseWithError(nil)
	}()
	return p, nil
}

// Pending is the first word of the call that has no answer yet, or empty.
func (p *Process) Pending() string { return p.pending }

// Begin starts a call. None may be pending.
func (p *Process) Begin(verb string, args ...string) error {
	if p.pending != "" {
		return fmt.Errorf("cannot %s while the client is in %s", verb, p.pending)
	}
	p.pending = verb
	_, err := fmt.Fprintln(p.input, strings.Join(append([]string{verb}, args...), " "))
	return err
}

// Answered reports that End would not wait.
func (p *Process) Answered() bool { return len(p.answers) > 0 || !p.Running() }

// End waits for the results of the pending call.
func (p *Process) End(ctx context.Context) ([]string, error) {
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-p.Exited():
		return nil, fmt.Errorf("the consumer has ended: %w", cmp.Or(p.Err(), errors.New("it exited")))
	case answer := <-p.answers:
		p.pending = ""
		if name, failed := strings.CutPrefix(answer, "error "); failed {
			return nil, CallError(name)
		}
		return strings.Fields(answer)[1:], nil
	}
}

// Call is Begin and End.
func (p *Process) Call(ctx context.Context, verb string, args ...string) ([]string, error) {
	if err := p.Begin(verb, args...); err != nil {
		return nil, err
	}
	return p.End(ctx)
}

// Record is one that a poll has returned.
type Record struct {
	Partition int32
	Offset    int64
	Value     string
}

// Poll polls once, briefly.
func (p *Process) Poll(ctx context.Context) ([]Record, error) {
	results, err := p.Call(ctx, "poll")
	records := make([]Record, len(results))
	for i, result := range results {
		r := &records[i]
		if _, err := fmt.Sscanf(result, "%d:%d:%s", &r.Partition, &r.Offset, &r.Value); err != nil {
			return nil, fmt.Errorf("the driver has polled %q: %w", result, err)
		}
	}
	return records, err
}

// Offsets has an offset for some partitions of the input.
type Offsets map[int32]int64

// Words are the offsets as a call takes them.
func (o Offsets) Words() (words []string) {
	for _, partition := range slices.Sorted(maps.Keys(o)) {
		words = append(words, fmt.Sprintf("%d:%d", partition, o[partition]))
	}
	return words
}

// SeekToCommitted goes to fallback in the partitions that have no committed offset.
func (p *Process) SeekToCommitted(ctx context.Context, fallback Offsets) error {
	committed, err := p.Call(ctx, "committed")
	if err == nil {
		_, err = p.Call(ctx, "seek", append(fallback.Words(), committed...)...)
	}
	return err
}
