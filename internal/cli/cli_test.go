package cli

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/dustin/go-humanize"

	"kafkamc/internal/text/markup"
)

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("no space left on device") }

func TestAFailedWriteIsAnError(t *testing.T) {
	for _, args := range []string{"--version", "check --max-faults 0", "check --max-faults 0 --format json"} {
		var stderr bytes.Buffer
		code := Main(strings.Fields(args), nil, fullDisk{}, &stderr)
		if code != int(exitBadInput) || !strings.Contains(stderr.String(), "cannot write to standard output: no space") {
			t.Errorf("%s: exit code %d, %s", args, code, &stderr)
		}
	}
}

func TestAnInterruptedSearchIsUnknown(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var stdout bytes.Buffer
	code, err := dispatch(ctx, newConsole(ctx, nil, &stdout, io.Discard), []string{"check", "--min-isr", "2"})
	if code != exitUnknown || err != nil || !strings.Contains(stdout.String(), "the search was interrupted") {
		t.Errorf("exit code %d, error %v:\n%s", code, err, &stdout)
	}
}

func TestAnInterruptEndsAWaitForInput(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	silent, w := io.Pipe()
	defer w.Close() //nolint:errcheck // Closing a pipe cannot fail.
	if _, err := io.ReadAll(interruptibleReader{ctx, silent}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestATraceThatTheModelCannotRunIsRefused(t *testing.T) {
	var saved, stdout, stderr bytes.Buffer
	Main(strings.Fields("check --acks 1 --rf 1 --records 1 --faults power-loss:1 --format json"), nil, &saved, io.Discard)
	path := filepath.Join(t.TempDir(), "edited.json")
	if err := os.WriteFile(path, bytes.Replace(saved.Bytes(), []byte(`"fsync": false`), []byte(`"fsync": true`), 1), 0o600); err != nil {
		t.Fatal(err)
	}
	code := Main([]string{"trace", path}, nil, &stdout, &stderr)
	if code != int(exitBadInput) || stdout.Len() > 0 || !strings.Contains(stderr.String(), "the trace of no-lost-ack") {
		t.Errorf("exit code %d, %s%s", code, &stdout, &stderr)
	}
}

func TestTheSearchGetsLessThanTheProcess(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(-1))
	const limit = 256 * humanize.MiByte
	if got := limitMemory(limit); got < limit/2 || got > limit-programMemory {
		t.Errorf("the search gets %d of %d bytes", got, limit)
	}
	if allowed, _ := allowedMemory(); limitMemory(0) >= allowed {
		t.Errorf("the default is not below the %d bytes allowed", allowed)
	}
}

func TestWorkersCountAgainstMemory(t *testing.T) {
	const memory = 20 * humanize.MiByte
	for asked, want := range map[int]int{2: 2, 256: 5} {
		if workers, rest := fitWorkers(asked, memory); workers != want || rest != memory-int64(want)*workerMemory {
			t.Errorf("%d workers became %d, leaving %d bytes", asked, workers, rest)
		}
	}
}

func TestEveryCommandHasHelpThatFits(t *testing.T) {
	for _, name := range commandNames() {
		var stdout bytes.Buffer
		Main([]string{name, "--help"}, nil, &stdout, io.Discard)
		if !strings.Contains(stdout.String(), "\nExamples:\n  ") {
			t.Errorf("%s has no examples", name)
		}
		for line := range strings.SplitSeq(stdout.String()+overview(), "\n") {
			if markup.Width(line) > markup.Columns {
				t.Errorf("%s: too long: %s", name, line)
			}
		}
	}
}

func TestTheFirstScreenOfHelpIsForNewcomers(t *testing.T) {
	const screen = 24
	var stdout bytes.Buffer
	Main([]string{"check", "--help"}, nil, &stdout, io.Discard)
	lines := strings.SplitAfter(stdout.String(), "\n")
	first := strings.Join(lines[:screen], "")
	for _, name := range []string{"acks", "min-isr", "max-faults", "format"} {
		if !strings.Contains(first, "\n  --"+name+" ") {
			t.Errorf("--%s is not in:\n%s", name, first)
		}
	}
	_, last, _ := strings.Cut(stdout.String(), expertSection)
	for _, name := range expertFlags {
		if !strings.Contains(last, "\n  --"+name+" ") {
			t.Errorf("--%s is not in:\n%s", name, last)
		}
	}
	if n := strings.Count(overview(), "\n"); n > screen {
		t.Errorf("the overview has %d lines", n)
	}
}

func TestTheVersionHasTheCommit(t *testing.T) {
	for want, stamps := range map[string][]debug.BuildSetting{
		"v1.0.0":                           nil,
		"v1.0.0 commit d553190":            {{Key: "vcs.revision", Value: "d553190"}, {Key: "vcs.modified", Value: "false"}},
		"v1.0.0 commit d553190 (modified)": {{Key: "vcs.revision", Value: "d553190"}, {Key: "vcs.modified", Value: "true"}},
	} {
		if got := version(&debug.BuildInfo{Main: debug.Module{Version: "v1.0.0"}, Settings: stamps}, true); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
