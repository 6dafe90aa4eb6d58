package pipelines

import (
	"cmp"
	"context"
	"errors"

	"kafkamc/internal/replay/consumer"
	"kafkamc/internal/replay/proxy"
	"kafkamc/pipeline/model"
	"kafkamc/pipeline/trace"
)

// begin makes the call of the client that sends the step's request, unless the client is in it already.
func (d *driver) begin(a *app, s step) error {
	app := s.appBefore()
	if a.Pending() != "" {
		return nil
	}
	switch s.Request.Action {
	case model.OffsetCommit:
		if d.Run.Config.OneAtATime {
			return nil
		}
		return a.Begin("commit", wire(app.To).Words()...)
	case model.InitProducerID:
		return a.Begin("init", trace.IDName(s.Request.ID))
	case model.AddPartitions, model.Produce:
		return a.Begin("write", valueOf(app.Todo.First(), app.Attempt))
	case model.AddOffsets, model.SendOffsets:
		return a.Begin("offsets", wire(app.To).Words()...)
	case model.CommitTransaction:
		return a.Begin("end", "commit")
	default:
		return a.Begin("end", "abort")
	}
}

// capture has the client send the step's request, and returns it before the broker has seen it.
func (d *driver) capture(ctx context.Context, s step) (call *proxy.Call, _ error) {
	a, what := d.apps[s.Instance], "the client does not send "+s.Request.Action.String()
	if a.automatic {
		a.with(func(l *linkState) { l.wanted = s.Request.Offsets })
		if s.appBefore().Phase == model.Polling {
			err := d.pollUntil(ctx, a, what, func(l linkState) bool { return len(l.held) > 0 })
			return a.take(model.OffsetCommit), err
		}
	} else if err := d.begin(a, s); err != nil {
		return nil, err
	}
	err := d.expect(ctx, what, func() (bool, error) {
		if call = a.take(s.Request.Action); call == nil && a.Pending() != "" && a.Answered() {
			_, err := a.End(ctx)
			return false, mismatchf("%s, and its call ends with %v", what, cmp.Or(err, errors.New("success")))
		}
		return call != nil, nil
	})
	return call, err
}

// request lets the client retry while the coordinator is still writing to its own log.
func (d *driver) request(ctx context.Context, s step) error {
	a := d.apps[s.Instance]
	err := d.expect(ctx, "the broker keeps answering with a retriable error", func() (bool, error) {
		call, err := d.capture(ctx, s)
		if err != nil {
			return false, err
		}
		response, err := call.Forward()
		if call.Finish(response, err); err != nil || answers[codeOf(response)] == model.Concurrent && s.Error != model.Concurrent {
			return false, err
		}
		return true, checkAnswer(s, codeOf(response))
	})
	goesOn := s.Error == model.Concurrent || s.appAfter().Producer.Busy || s.appAfter().Phase == model.Bumping
	switch {
	case err != nil || goesOn:
		return err
	case !d.Run.Config.OneAtATime:
		return d.finish(ctx, a, s.Error == model.NoError, s.Request.Action)
	case s.Error == model.NoError:
		return d.receive(ctx, a, s.appAfter().Todo)
	}
	return d.failedPoll(ctx, a)
}

// failedPoll is for a client that commits a record before it returns it.
func (d *driver) failedPoll(ctx context.Context, a *app) error {
	return d.expect(ctx, "the poll whose commit has failed returns no error", func() (bool, error) {
		a.passRetry(model.OffsetCommit)
		_, err := a.Poll(ctx)
		if _, failed := errors.AsType[consumer.CallError](err); failed {
			return true, nil
		}
		return false, err
	})
}

// passRetry is for a request that was refused, since some clients retry it a few times.
func (l *link) passRetry(action model.Action) {
	if retry := l.take(action); retry != nil {
		retry.Pass()
	}
}

func checkAnswer(s step, code int16) error {
	if answer, known := answers[code]; !known || answer != s.Error {
		return mismatchf("the broker answers %s with %s, and the model with %s", s.Request.Action, codeName(code), cmp.Or(s.Error.String(), "no error"))
	}
	return nil
}

// finish waits for the end of the pending call.
func (d *driver) finish(ctx context.Context, a *app, succeeds bool, refused model.Action) error {
	verb := a.Pending()
	if err := d.expect(ctx, "the client's call "+verb+" does not return", func() (bool, error) {
		if !succeeds {
			a.passRetry(refused)
		}
		return a.Answered(), nil
	}); err != nil {
		return err
	}
	_, err := a.End(ctx)
	switch _, failed := errors.AsType[consumer.CallError](err); {
	case failed && succeeds:
		return mismatchf("the client's call %s fails with %v", verb, err)
	case err == nil && !succeeds:
		return mismatchf("the client's call %s succeeds", verb)
	case failed:
		return nil
	}
	return err
}

// leave keeps the step's request for a later step, if it has one.
func (d *driver) leave(ctx context.Context, s step) (err error) {
	if s.Request.Action != 0 {
		d.inNetwork[s.number], err = d.capture(ctx, s)
	}
	return err
}

func (d *driver) drop(ctx context.Context, s step) error {
	err, fails := d.leave(ctx, s), d.Run.Config.FailsOnDrop
	if err == nil && fails {
		err = d.leader.disturb(ctx) // The client's own JoinGroup does that only if it leads the group.
	}
	if err != nil {
		return err
	}
	d.inNetwork[s.number].Cut()
	switch a := d.apps[s.Instance]; {
	case fails && d.Run.Config.OneAtATime:
		return d.failedPoll(ctx, a)
	case fails:
		return d.finish(ctx, a, false, 0)
	}
	return nil
}

// timeOutCall leaves a request without an answer until the client gives up.
func (d *driver) timeOutCall(ctx context.Context, s step) error {
	a := d.apps[s.Instance]
	if err := d.leave(ctx, s); err != nil {
		return err
	}
	err := d.finish(ctx, a, false, 0)
	if err == nil && s.Action == model.TimeOutCommit {
		err = d.call(ctx, a, "discard")
	}
	d.inNetwork[s.number].Cut()
	a.cutHeld()
	return err
}

func (d *driver) deliver(ctx context.Context, s step) error {
	var code int16
	err := d.expect(ctx, "the broker keeps answering with a retriable error", func() (bool, error) {
		response, err := d.inNetwork[d.Run.HeldAt(s.number)].ForwardLate(ctx)
		if err != nil {
			return false, err
		}
		code = codeOf(response)
		return answers[code] != model.Concurrent, nil
	})
	return cmp.Or(err, checkAnswer(s, code))
}
