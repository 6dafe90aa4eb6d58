package pipelines

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"kafkamc/internal/replay"
	"kafkamc/internal/replay/consumer"
	"kafkamc/pipeline"
	"kafkamc/pipeline/model"
	"kafkamc/pipeline/trace"
)

// facts are what can be read from Kafka, in words that the model's state can be put in too.
type facts struct {
	// committed and uncommitted are what a reader of the output gets at each isolation level.
	committed, uncommitted []string
	open                   bool
	offsets                []int
	pending                []bool
	// transactions has the state of each id that the run has used.
	transactions []string
}

// lines leaves out what a pipeline without transactions does not have.
func (f facts) lines(c *model.Config) []string {
	list := func(values []string) string { return cmp.Or(strings.Join(values, " "), "nothing") }
	offsets := "group: has committed " + strings.NewReplacer("-1", "nothing", "[", "", "]", "").Replace(fmt.Sprint(f.offsets))
	if slices.Contains(f.pending, true) {
		offsets += ", and has an offset pending in an open transaction"
	}
	lines := []string{offsets}
	if c.Transactional() {
		lines = append(lines, "coordinator: has "+strings.Join(f.transactions, ", "))
	}
	switch {
	case c.External:
		return append(lines, "external system: has got "+list(f.uncommitted))
	case !c.Transactional():
		return append(lines, "reader: gets "+list(f.uncommitted))
	}
	lines = append(lines, "read_uncommitted reader: gets "+list(f.uncommitted), "read_committed reader: gets "+list(f.committed))
	if f.open {
		lines[len(lines)-1] += ", and stops at an open transaction"
	}
	return lines
}

// usedIDs are those that have had a producer by the end of a step.
func (d *driver) usedIDs(number int) (ids []model.ID) {
	for id := range d.Run.Config.UsedIDs() {
		if id == 0 || d.Run.States[number].Transactions[id].Epoch > 1 {
			ids = append(ids, id)
		}
	}
	return ids
}

func (d *driver) predict(number int) facts {
	s, shown := &d.Run.States[number], d.Run.Snapshot(number)
	f := facts{offsets: shown.Committed}
	for _, e := range s.Output.All() {
		f.uncommitted, f.open = append(f.uncommitted, valueOf(e.Record, e.Attempt)), f.open || e.Status == model.Open
		if !f.open && e.Status == model.Committed {
			f.committed = append(f.committed, valueOf(e.Record, e.Attempt))
		}
	}
	for _, offset := range shown.Pending {
		f.pending = append(f.pending, offset >= 0)
	}
	for _, id := range d.usedIDs(number) {
		f.transactions = append(f.transactions, trace.IDName(id)+" in "+s.Transactions[id].State.String())
	}
	return f
}

func (d *driver) observe(ctx context.Context, number int) (f facts, err error) {
	if f.offsets, f.pending, err = d.broker.Committed(ctx, group, input, d.Run.Config.Partitions); err != nil {
		return f, err
	}
	for _, id := range d.usedIDs(number) {
		name := trace.IDName(id)
		described, err := d.broker.admin.DescribeTransactions(ctx, name)
		if err != nil {
			return f, err
		}
		f.transactions = append(f.transactions, name+" in "+described[name].State)
	}
	if d.Run.Config.External {
		f.uncommitted = d.external
		return f, nil
	}
	if f.uncommitted, _, err = d.broker.Read(ctx, output, kgo.ReadUncommitted()); err == nil {
		f.committed, f.open, err = d.broker.Read(ctx, output, kgo.ReadCommitted())
	}
	return f, err
}

// compare waits until Kafka is in the model's state after the step with this number.
func (d *driver) compare(ctx context.Context, number int) error {
	want, got := d.predict(number).lines(&d.Run.Config), []string(nil)
	err := d.expect(ctx, "", func() (bool, error) {
		f, err := d.observe(ctx, number)
		got = f.lines(&d.Run.Config)
		return slices.Equal(got, want), err
	})
	if err != mismatchError("") { //nolint:errorlint // It is the one that was passed in.
		return cmp.Or(err, d.compareCommits(number))
	}
	for i := range want {
		if got[i] != want[i] {
			return mismatchf("Kafka has %q, and the model %q", got[i], want[i])
		}
	}
	return err
}

// compareCommits checks the safe side of a client's rule: its timer fires all the time, and never sends more than the model lets it.
func (d *driver) compareCommits(number int) error {
	for c, a := range d.apps {
		if a == nil || !a.automatic {
			continue
		}
		app := &d.Run.States[number].Apps[c]
		for p, offset := range d.Run.Config.Committable(app) {
			if d.Run.Config.Commit != model.InPoll || app.Phase == model.Polling {
				a.committable[p] = max(a.committable[p], offset)
			}
			if tried := a.state().highest[p]; tried > a.committable[p] {
				return mismatchf("the client tries to commit offset %d, which the model does not let it", tried.Number())
			}
		}
	}
	return nil
}

// conclude follows the last step. Kafka is then in the model's state, so the harm is in what was just read.
func (d *driver) conclude(ctx context.Context) (Outcome, error) {
	f, err := d.observe(ctx, len(d.Steps))
	outcome := Outcome{Verdict: replay.Reproduced, Reason: d.Conclusion, Evidence: f.lines(&d.Run.Config)}
	if d.Run.Config.Transactional() {
		outcome.Evidence = append([]string{"note: A/2 is the record A, as the application's second transaction has handled it"}, outcome.Evidence...)
	}
	switch {
	case err != nil:
	case d.Harmless:
		outcome.Verdict, outcome.Reason = replay.Followed, "Kafka took every step as the model did"
	case d.Property == pipeline.AtLeastOnce || d.Property == pipeline.NoHangingTransaction:
		var evidence string
		evidence, err = d.confirmRest(ctx, f)
		outcome.Evidence = append(outcome.Evidence, evidence)
	}
	return outcome, err
}

// restTime is how long the consumers get to show that they are not blocked.
const restTime = 5 * time.Second

// confirmRest opens every link and sends one more record. The consumers must get no other, and Kafka must stay as it is.
func (d *driver) confirmRest(ctx context.Context, before facts) (evidence string, _ error) {
	const later = "Z"
	d.markers.allowAll()
	missing, evidence := d.Run.Config.Partitions, "consumers: with every link open, they get a later record and nothing before it"
	for p := range int32(missing) {
		if err := d.broker.Produce(ctx, input, p, later); err != nil {
			return "", err
		}
	}
	for deadline := time.Now().Add(restTime); missing > 0; {
		if time.Now().After(deadline) {
			evidence = fmt.Sprintf("consumers: with every link open, they are still blocked after %s", restTime)
			break
		}
		for c, a := range d.apps {
			if a == nil || d.Run.End().Apps[c].Phase != model.Polling {
				continue
			}
			a.with(func(l *linkState) { l.open = true })
			records, err := a.Poll(ctx)
			if i := slices.IndexFunc(records, func(r consumer.Record) bool { return r.Value != later }); i >= 0 {
				return "", mismatchf("the pipeline is not at rest: a poll returns %s", records[i].Value)
			} else if missing -= len(records); err != nil {
				return "", err
			}
		}
		time.Sleep(10 * time.Millisecond)
	}
	after, err := d.observe(ctx, len(d.Steps))
	if after.offsets = before.offsets; err == nil && !slices.Equal(after.lines(&d.Run.Config), before.lines(&d.Run.Config)) {
		err = mismatchf("the pipeline is not at rest: %s", strings.Join(after.lines(&d.Run.Config), "; "))
	}
	return evidence, err
}
