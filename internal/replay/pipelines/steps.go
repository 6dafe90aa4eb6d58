package pipelines

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/twmb/franz-go/pkg/kmsg"

	"kafkamc/pipeline/model"
	"kafkamc/pipeline/trace"
)

// A step is one of the trace, with the model's states around it.
type step struct {
	model.Step
	number        int
	before, after *model.State
}

func (s step) appBefore() *model.Application { return &s.before.Apps[s.Instance] }

func (s step) appAfter() *model.Application { return &s.after.Apps[s.Instance] }

func (d *driver) take(ctx context.Context, s step) error {
	do := map[model.Action]func(context.Context, step) error{
		model.Arrive: d.arrive, model.Start: d.start, model.Join: d.join, model.Assign: d.assign, model.FetchOffsets: d.fetchOffsets,
		model.Poll: d.poll, model.AutoCommit: d.autoCommit, model.Handle: d.handle, model.HandOver: d.returned, model.Seek: d.seek,
		model.WriteMarker: d.writeMarker, model.TimeOutAbandoned: d.timeOut, model.TimeOutTransaction: d.timeOut,
		model.Rebalance: d.rebalance, model.Throw: d.returned, model.Crash: d.leave, model.Stall: d.stall, model.Drop: d.drop,
		model.Expire: d.timeOutCall, model.TimeOutCommit: d.timeOutCall, model.ExpireOffsets: d.expireOffsets,
		model.FallBehind: d.fallBehind, model.LoseTail: d.loseTail,
	}[s.Action]
	switch {
	case s.Late:
		return d.deliver(ctx, s)
	case s.Action <= model.AbortTransaction:
		do = d.request
	case do == nil:
		return fmt.Errorf("replay has no step %s", s.Action)
	}
	if err := do(ctx, s); err != nil {
		return err
	}
	for c, a := range d.apps {
		if a != nil && s.after.Apps[c].Phase == model.Off {
			if err := d.exit(ctx, model.Instance(c), s); err != nil {
				return err
			}
		}
	}
	return nil
}

// exit closes the consumer, unless the process dies. Then its session ends.
func (d *driver) exit(ctx context.Context, c model.Instance, s step) (err error) {
	a := d.apps[c]
	if dies := s.Action == model.Crash || s.Action == model.Throw && d.Run.Config.OnError == model.Die; !dies {
		a.with(func(l *linkState) { l.commits = true })
		err = d.call(ctx, a, "close")
	}
	a.Kill()
	d.apps[c] = nil
	return cmp.Or(err, d.leader.evict(ctx, a.clientID+"-"))
}

// call makes a call that the model expects to succeed without a step of its own.
func (d *driver) call(ctx context.Context, a *app, verb string, args ...string) error {
	if err := a.Begin(verb, args...); err != nil {
		return err
	}
	return d.finish(ctx, a, true, 0)
}

// pollUntil keeps the consumer polling. It must get no record.
func (d *driver) pollUntil(ctx context.Context, a *app, what string, done func(linkState) bool) error {
	return d.expect(ctx, what, func() (bool, error) {
		if a.Pending() != "" { // Only a client that works in the background gets here.
			return done(a.state()), nil
		}
		records, err := a.Poll(ctx)
		if len(records) > 0 {
			return false, mismatchf("a poll returns %s, where the model has no record", records[0].Value)
		}
		return done(a.state()), err
	})
}

func (d *driver) arrive(ctx context.Context, s step) error {
	for r := range s.Records.All {
		if err := d.broker.Produce(ctx, input, int32(d.Run.Config.PartitionOf(r)), r.String()); err != nil {
			return err
		}
	}
	return nil
}

func (d *driver) start(ctx context.Context, s step) error {
	a := d.spare[0]
	d.apps[s.Instance], d.spare = a, d.spare[1:]
	if s.appAfter().Producer.Epoch != model.NoEpoch {
		s.Request = model.Request{Action: model.InitProducerID, ID: d.Run.Config.IDOf(s.after, s.Instance)}
		if err := d.request(ctx, s); err != nil {
			return err
		}
	}
	if err := d.call(ctx, a, "subscribe"); err != nil {
		return err
	}
	return d.awaitJoin(ctx, a)
}

func (d *driver) join(ctx context.Context, s step) error {
	a := d.apps[s.Instance]
	a.with(func(l *linkState) {
		l.heartbeats, l.commits, l.joined, l.limit = true, true, l.rejoining, model.Offsets{}
	})
	defer a.with(func(l *linkState) { l.heartbeats, l.commits = false, false })
	if s.appBefore().Producer.Epoch != s.appAfter().Producer.Epoch {
		return cmp.Or(d.awaitJoin(ctx, a), d.call(ctx, a, "discard"))
	}
	return d.awaitJoin(ctx, a)
}

func (d *driver) awaitJoin(ctx context.Context, a *app) error {
	return d.pollUntil(ctx, a, "the consumer does not join the group", func(l linkState) bool {
		ids, _, _ := d.leader.members(ctx) // A failure only takes another round.
		return l.joined && slices.ContainsFunc(ids, func(id string) bool { return strings.HasPrefix(id, a.clientID+"-") })
	})
}

func (d *driver) assign(ctx context.Context, s step) error {
	var owners []string
	for _, owner := range s.Owners[:d.Run.Config.Partitions] {
		owners = append(owners, d.apps[owner].clientID)
	}
	for _, a := range d.all {
		a.with(func(l *linkState) { l.synced = false })
	}
	if err := d.leader.assign(ctx, owners); err != nil {
		return err
	}
	for c, a := range d.apps {
		if !s.after.Group.Members[c].Active {
			continue
		}
		// The second poll is sure to come after the answer.
		for range 2 {
			if err := d.pollUntil(ctx, a, "a member does not take its assignment", func(l linkState) bool { return l.synced }); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *driver) fetchOffsets(ctx context.Context, s step) error {
	return d.reposition(ctx, s, func(*app) error { return nil })
}

func (d *driver) seek(ctx context.Context, s step) error {
	from := wire(s.appBefore().From)
	return d.reposition(ctx, s, func(a *app) error {
		if d.Run.Config.Rewind == model.ToCommitted {
			return a.SeekToCommitted(ctx, from)
		}
		return d.call(ctx, a, "seek", from.Words()...)
	})
}

// reposition lets the consumer fetch its offsets, and checks where it then fetches records from.
func (d *driver) reposition(ctx context.Context, s step, move func(*app) error) error {
	a, position := d.apps[s.Instance], s.appAfter().Consumer.Position
	a.with(func(l *linkState) { l.offsetFetches, l.limit = true, model.Offsets{} })
	defer a.with(func(l *linkState) { l.offsetFetches = false })
	if err := move(a); err != nil {
		return err
	}
	a.with(func(l *linkState) { l.fetching = model.Offsets{} })
	what := "the consumer does not fetch from " + strings.Join(wire(s.Offsets).Words(), " and ")
	return d.pollUntil(ctx, a, what, func(l linkState) bool { return l.fetching == position })
}

func (d *driver) poll(ctx context.Context, s step) error {
	a := d.apps[s.Instance]
	a.with(func(l *linkState) { l.limit = s.Offsets })
	if a.batch = nil; d.Run.Config.OneAtATime {
		// This client returns the record only after its commit.
		return d.pollUntil(ctx, a, "the consumer does not commit the record", func(l linkState) bool { return len(l.held) > 0 })
	}
	return d.receive(ctx, a, s.Records)
}

func (d *driver) receive(ctx context.Context, a *app, records model.Set[model.Record]) error {
	err := d.expect(ctx, "a poll does not return the records", func() (bool, error) {
		polled, err := a.Poll(ctx)
		a.batch = append(a.batch, polled...)
		return len(a.batch) >= records.Len(), err
	})
	for _, r := range a.batch {
		if !records.Has(model.Record(r.Value[0] - 'A')) {
			return mismatchf("a poll returns %s", r.Value)
		}
	}
	return err
}

func (d *driver) autoCommit(ctx context.Context, s step) error {
	s.Request = model.Request{Action: model.OffsetCommit, Offsets: s.Offsets}
	call, err := d.capture(ctx, s)
	if err == nil {
		call.Finish(call.Forward())
	}
	return err
}

// valueOf is what the application writes for a record. It names the transaction, so that copies can be told apart.
func valueOf(r model.Record, a model.Attempt) string {
	if a == model.NoAttempt {
		return r.String()
	}
	return fmt.Sprint(r, "/", a)
}

func (d *driver) handle(ctx context.Context, s step) error {
	for r := range s.Records.All {
		if value := valueOf(r, s.appBefore().Attempt); d.Run.Config.External {
			d.external = append(d.external, value)
		} else if err := d.call(ctx, d.apps[s.Instance], "write", value); err != nil {
			return err
		}
	}
	return d.returned(ctx, s)
}

// returned marks the record, if the application does that.
func (d *driver) returned(ctx context.Context, s step) error {
	if stored := s.appAfter().Consumer.Stored; d.Run.Config.Commit == model.Marked && stored != s.appBefore().Consumer.Stored && stored != (model.Offsets{}) {
		return d.call(ctx, d.apps[s.Instance], "mark", wire(stored).Words()...)
	}
	return nil
}

func (d *driver) writeMarker(ctx context.Context, s step) error {
	id := trace.IDName(s.ID)
	described, err := d.broker.admin.DescribeTransactions(ctx, id)
	if err != nil {
		return err
	}
	d.markers.allow(marker{described[id].ProducerID, map[model.Log]string{model.OutputLog: output, model.OffsetsLog: offsetsTopic}[s.Log]})
	return d.expect(ctx, "the coordinator sends no such marker", func() (bool, error) { return !d.markers.awaited(), nil })
}

// timeOut sends one InitProducerId, and no retry. For an ongoing transaction the coordinator then does what it does at a timeout.
func (d *driver) timeOut(ctx context.Context, s step) error {
	request := &kmsg.InitProducerIDRequest{Version: 1, TransactionalID: new(trace.IDName(s.ID)), TransactionTimeoutMillis: int32(sessionTimeout.Milliseconds())}
	_, err := ask[*kmsg.InitProducerIDResponse](ctx, d.leader.addr, request)
	return err
}

func (d *driver) rebalance(ctx context.Context, _ step) error { return d.leader.disturb(ctx) }

func (d *driver) stall(ctx context.Context, s step) error {
	return d.leader.evict(ctx, d.apps[s.Instance].clientID+"-")
}

// expireOffsets deletes them, once the consumers have left.
func (d *driver) expireOffsets(ctx context.Context, s step) error {
	for c, a := range d.apps {
		if a != nil {
			if err := d.exit(ctx, model.Instance(c), s); err != nil {
				return err
			}
		}
	}
	// The group forgets their subscription only with its next generation.
	if err := d.leader.assign(ctx, nil); err != nil {
		return err
	}
	topic := kmsg.OffsetDeleteRequestTopic{Topic: input, Partitions: []kmsg.OffsetDeleteRequestTopicPartition{{Partition: 0}, {Partition: 1}}[:d.Run.Config.Partitions]}
	_, err := ask[*kmsg.OffsetDeleteResponse](ctx, d.leader.addr, &kmsg.OffsetDeleteRequest{Group: group, Topics: []kmsg.OffsetDeleteRequestTopic{topic}})
	return err
}
