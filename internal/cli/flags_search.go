package cli

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"kafkamc/check"
)

// These limits only catch typing mistakes. No machine or CI system comes near them.
const (
	maxWorkers = 1024
	maxShards  = 100_000
)

// searchFlags say how to search. They never change a finished verdict.
type searchFlags struct {
	options check.Options
	// memory is for the whole process. It is 0 unless given.
	memory  int64
	timeout time.Duration
	// started is when the command began to read its input.
	started time.Time
}

func addSearchFlags(flags *pflag.FlagSet) *searchFlags {
	f := &searchFlags{}
	flags.Func("workers", "search on `N` threads (default: all cores)", f.setWorkers)
	flags.Func("memory", "keep the process within `SIZE`, such as 512MiB or 8GiB "+
		"(default: three quarters of what the machine or its cgroup allows)", f.setMemory)
	flags.Func("timeout", "give up after `DURATION`, such as 90s or 10m (default: never)", f.setTimeout)
	flags.BoolVar(&f.options.NoReduce, "no-reduce", false,
		"switch off the state-space reductions: the same answers, more slowly")
	return f
}

// addPageFlags is for commands that search only for a web page. Its results may have taken many machines.
func addPageFlags(flags *pflag.FlagSet) *searchFlags {
	f := &searchFlags{timeout: time.Minute}
	flags.Func("timeout", "with --format html, search for remedies and further runs for at most `DURATION` (default 1m)", f.setTimeout)
	return f
}

// withShard also declares --shard, for commands whose results "mc merge" can join.
func (f *searchFlags) withShard(flags *pflag.FlagSet) *searchFlags {
	flags.Func("shard", "do only share `I/N` of the work, counted from 1; \"mc merge\" joins the shares", f.setShard)
	return f
}

// start applies the limits and shows the progress. Call finish on that before printing anything.
func (f *searchFlags) start(ctx context.Context, con *console) (context.Context, check.Options, *progress) {
	options := f.options
	options.Workers, options.Memory = fitWorkers(options.Workers, limitMemory(f.memory))
	cancel := func() {}
	if f.timeout > 0 {
		f.started = cmp.Or(f.started, time.Now())
		ctx, cancel = context.WithDeadline(ctx, f.started.Add(f.timeout))
	}
	p := startProgress(con.stderr, cancel)
	options.Progress, options.Decided = p.update, p.decide
	return ctx, options, p
}

func (f *searchFlags) setWorkers(text string) error {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 || n > maxWorkers {
		return fmt.Errorf("%q is not a number from 1 to %d", text, maxWorkers)
	}
	f.options.Workers = n
	return nil
}

func (f *searchFlags) setMemory(text string) (err error) {
	f.memory, err = parseMemory(text)
	return err
}

func (f *searchFlags) setTimeout(text string) error {
	timeout, err := time.ParseDuration(text)
	if err != nil || timeout <= 0 {
		return fmt.Errorf("%q is not a positive duration with a unit, such as 90s or 10m", text)
	}
	f.timeout = timeout
	return nil
}

func (f *searchFlags) setShard(text string) error {
	before, after, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(before)
	count, countErr := strconv.Atoi(after)
	switch {
	case indexErr != nil || countErr != nil:
		return fmt.Errorf("%q is not of the form I/N, such as 1/4", text)
	case count < 1 || count > maxShards:
		return fmt.Errorf("the number of shards must be 1 to %d, not %d", maxShards, count)
	case index < 1 || index > count:
		return fmt.Errorf("shards count from 1/%d to %d/%d, so there is no %s", count, count, count, text)
	}
	f.options.Shard = check.Shard{Index: index, Count: count}
	return nil
}
