package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"kafkamc/internal/replay/cluster"
	"kafkamc/internal/replay/install"
	"kafkamc/internal/replay/links"
	"kafkamc/internal/replay/producer"
	"kafkamc/model"
	"kafkamc/traces"
)

// mode is how closely Kafka must follow the trace.
type mode uint8

const (
	// strict compares Kafka with the model after every step.
	strict mode = iota
	// stepsOnly is like strict, but the run need not end in a violation.
	stepsOnly
	// lenient skips the steps that Kafka does not take.
	lenient
)

// Every wait ends as soon as its condition holds. These limits only decide when to give up.
const (
	// startTimeout is for what must happen under any settings, such as a JVM starting.
	startTimeout = 3 * time.Minute
	// stepTimeout is for a step that the model predicts, which takes milliseconds or one lagTime.
	stepTimeout = 30 * time.Second
	// skipTimeout replaces stepTimeout in a control run, where some steps are expected not to happen.
	skipTimeout = 4 * lagTime
)

// driver takes one cluster through one trace.
type driver struct {
	Counterexample
	plan    plan
	mode    mode
	options Options
	kafka   install.Kafka
	library producer.Driver

	cluster     *cluster.Cluster
	client      *client
	controller  *links.Controller
	replication map[cluster.Node]*links.Replication
	front       *links.Producer
	// producers are the application's instances. All but the last have been killed.
	producers []*producer.Producer

	// starting are the brokers that have yet to open their listeners, and stopping those in
	// controlled shutdown.
	starting, stopping map[cluster.Node]bool
	// unregistered are brokers that run, but count as down until the proxy lets them register.
	unregistered map[cluster.Node]bool
	// unaware are the followers from which the proxy withholds a change of min.isr.
	unaware map[cluster.Node]bool
	// stoppedIn is the leader epoch that a stopping broker knew when it was told to stop.
	stoppedIn map[cluster.Node]int
	// heard is the offset up to which each broker has been shown the metadata log.
	heard map[cluster.Node]int64
	// proposed is the ISR in each leader's AlterPartition request (its proposal) that the proxy is holding.
	proposed map[cluster.Node][]int
	// ahead are the steps after the one being taken.
	ahead []step
	// reads are what consumers were served during the trace.
	reads []Read
	notes []string
}

func newDriver(c Counterexample, kafka install.Kafka, options Options, mode mode) *driver {
	return &driver{
		Counterexample: c, plan: newPlan(c.Trace), mode: mode, options: options, kafka: kafka,
		replication: map[cluster.Node]*links.Replication{},
		starting:    map[cluster.Node]bool{}, stopping: map[cluster.Node]bool{}, stoppedIn: map[cluster.Node]int{},
		unregistered: map[cluster.Node]bool{}, unaware: map[cluster.Node]bool{},
		heard: map[cluster.Node]int64{}, proposed: map[cluster.Node][]int{},
	}
}

func (d *driver) close() {
	for _, p := range d.producers {
		p.Kill()
	}
	if d.cluster != nil {
		d.client.close()
		d.cluster.Close()
	}
}

func (d *driver) producer() *producer.Producer { return d.producers[len(d.producers)-1] }

// mismatchError means that Kafka did not do what the model did. Any other error means that Kafka failed to run.
type mismatchError string

func (e mismatchError) Error() string { return string(e) }

func mismatch(err error) error {
	if err == nil {
		return nil
	}
	return mismatchError(err.Error())
}

func (d *driver) run(ctx context.Context) (Outcome, error) {
	if err := d.setUp(ctx); err != nil {
		return Outcome{}, err
	}
	if err := d.compare(ctx, d.Trace.Initial); err != nil {
		return d.diverged(ctx, 0, d.Trace.Initial, err)
	}
	for i, s := range d.plan.steps {
		d.ahead = d.plan.steps[i+1:]
		err := d.take(ctx, s)
		if err == nil {
			err = cmp.Or(d.dropStrays(ctx, s.State), d.keepQuorum(ctx, i+1, s))
		}
		if err == nil {
			err = d.compare(ctx, s.State)
		}
		if _, differs := errors.AsType[mismatchError](err); differs && d.mode == lenient {
			d.notes = append(d.notes, fmt.Sprintf("step %d was skipped: %v", i+1, err))
			continue
		}
		if err != nil {
			return d.diverged(ctx, i+1, s.State, err)
		}
		d.options.Stepped(i+1, s.Text)
	}
	if d.mode == stepsOnly {
		return Outcome{Verdict: Followed, Reason: "Kafka matched the model after every step"}, nil
	}
	if d.Stuck() {
		return d.confirmStuck(ctx)
	}
	return d.conclude(ctx)
}

// diverged turns a mismatch into an outcome, and passes any other error on.
func (d *driver) diverged(ctx context.Context, number int, want traces.State, err error) (Outcome, error) {
	if _, differs := errors.AsType[mismatchError](err); !differs {
		return Outcome{}, fmt.Errorf("step %d: %w", number, err)
	}
	got, failure := d.observe(ctx, want)
	return Outcome{Verdict: Diverged, Reason: err.Error(), Divergence: &Divergence{number, want, got}}, failure
}

type action func(*driver, context.Context, step) error

// actions says how to force each action on Kafka. SplitBatch is missing because Obstacle refuses it.
var actions = map[model.Action]action{
	model.Send:            (*driver).send,
	model.Append:          (*driver).handle,
	model.Deduplicate:     (*driver).handle,
	model.Reject:          (*driver).handle,
	model.Reply:           (*driver).reply,
	model.Disconnect:      (*driver).disconnect,
	model.DropConnection:  (*driver).disconnect,
	model.ExpireBatch:     (*driver).expire,
	model.CloseFenced:     (*driver).closeFenced,
	model.Renumber:        (*driver).renumber,
	model.RestartProducer: (*driver).restartProducer,
	model.Fetch:           (*driver).fetch,
	model.Truncate:        (*driver).fetch,
	model.Report:          (*driver).report,
	model.ProposeExpand:   (*driver).proposeExpand,
	model.ProposeShrink:   (*driver).proposeShrink,
	model.AcceptISR:       (*driver).decideISR,
	model.RefuseISR:       (*driver).decideISR,
	model.Lead:            (*driver).learn,
	model.LearnISR:        (*driver).learn,
	model.Follow:          (*driver).learn,
	model.MoveLeader:      (*driver).elect,
	model.Elect:           (*driver).elect,
	model.AssignDirectory: (*driver).assignDirectory,
	model.AssignEarly:     (*driver).assignEarly,
	model.Isolate:         (*driver).permit,
	model.Fence:           (*driver).fence,
	model.Register:        (*driver).register,
	model.Unfence:         (*driver).unfence,
	model.Shutdown:        (*driver).shutDown,
	model.Stop:            (*driver).stop,
	model.Kill:            (*driver).crash,
	model.CutPower:        (*driver).crash,
	model.TearRoll:        (*driver).crash,
	model.WipeDisk:        (*driver).crash,
	model.CrashZone:       (*driver).permit,
	model.CutZonePower:    (*driver).permit,
	model.WipeZone:        (*driver).permit,
	model.IsolateZone:     (*driver).permit,
	model.SplitZones:      (*driver).permit,
	model.Heal:            (*driver).permit,
	model.StopVoters:      (*driver).permit,
	model.StartVoters:     (*driver).permit,
	model.SetConfig:       (*driver).setConfig,
	model.LearnConfig:     (*driver).learnConfig,
	model.ForceElection:   (*driver).elect,
	model.Reassign:        (*driver).reassign,
	model.CancelReassign:  (*driver).cancelReassign,
}

func (d *driver) take(ctx context.Context, s step) error {
	if s.reassignment != nil {
		if err := d.client.operator().Reassign(ctx, s.reassignment); err != nil {
			return err
		}
	}
	for _, record := range s.answers {
		if _, err := d.answer(ctx, s.broker(), record); err != nil && d.mode != lenient {
			return err
		}
	}
	if s.waitsOutLag { // Kafka gives no sign when a follower stops counting as caught up
		if err := sleep(ctx, lagTime+lagTime/10); err != nil {
			return err
		}
	}
	return actions[s.Action](d, ctx, s)
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

// condition is something to wait for.
type condition func() (bool, error)

func plain(holds func() bool) condition { return func() (bool, error) { return holds(), nil } }

// await waits for something that any working cluster does.
func (d *driver) await(ctx context.Context, what string, done condition) error {
	return d.within(ctx, startTimeout, done, fmt.Errorf("gave up waiting for %s", what))
}

// expect waits for something that the model predicts. If that does not happen, it returns a mismatch with the
// text failure.
func (d *driver) expect(ctx context.Context, failure string, done condition) error {
	limit := stepTimeout
	if d.mode == lenient {
		limit = skipTimeout
	}
	return d.within(ctx, limit, done, mismatchError(failure))
}

func (d *driver) within(ctx context.Context, limit time.Duration, done condition, timeout error) error {
	deadline := time.Now().Add(limit)
	return links.Until(ctx, func() (bool, error) {
		expired := time.Now().After(deadline) // read first, so that the last check comes after the deadline
		if ok, err := done(); ok || err != nil {
			return ok, err
		}
		if err := d.broken(); err != nil || !expired {
			return false, err
		}
		return false, timeout
	})
}

// broken reports a process or a link that has failed, so that nothing waits for it.
func (d *driver) broken() error {
	err := errors.Join(d.cluster.Err(), d.controller.Err())
	for _, link := range d.replication {
		err = errors.Join(err, link.Err())
	}
	if len(d.producers) > 0 {
		err = errors.Join(err, d.front.Err(), d.producer().Err())
	}
	return err
}
