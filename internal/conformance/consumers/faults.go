package consumers

import (
	"context"
	"math/rand/v2"
	"time"

	"kafkamc/fault"
	"kafkamc/internal/replay/links"
	"kafkamc/internal/replay/pipelines"
	"kafkamc/internal/replay/proxy"
	"kafkamc/pipeline/model"
)

// RandomFaults are one or two for a round.
func (s *Soak) RandomFaults() (faults fault.Set) {
	kinds := []fault.Kind{fault.AppCrash, fault.AppStall, fault.Drop}
	if s.apps[0].rules.Transactional() {
		kinds = append(kinds, fault.Drop, fault.HandlerError)
	}
	for range 1 + s.Random.IntN(2) {
		faults[kinds[s.Random.IntN(len(kinds))]]++
	}
	return faults
}

// A drop waits for a request of one kind, and gets it in place of the broker.
type drop struct {
	action model.Action
	struck chan *proxy.Call
}

func (a *application) intercept(call *proxy.Call) {
	if d := a.cut.Load(); d != nil && d.action == pipelines.ActionOf(call.Request) && a.cut.CompareAndSwap(d, nil) {
		d.struck <- call
	} else {
		call.Pass()
	}
}

// suffer returns when the fault is over. A signal fails only if another fault has just ended the process.
func (a *application) suffer(ctx context.Context, kind fault.Kind, random *rand.Rand) {
	switch p := a.process.Load(); kind {
	case fault.AppCrash:
		p.Kill()
	case fault.AppStall:
		_ = p.Pause(true)
		sleep(ctx, session+time.Second+time.Duration(random.Int64N(int64(session))))
		_ = p.Pause(false)
	case fault.HandlerError:
		a.throws.Store(true)
		_ = links.Until(ctx, func() (bool, error) { return !a.throws.Load(), nil })
	default:
		a.drop(ctx, random)
	}
}

// drop cuts the connection of a request, which then arrives within the time of a few records.
func (a *application) drop(ctx context.Context, random *rand.Rand) {
	d := &drop{model.OffsetCommit, make(chan *proxy.Call, 1)}
	if a.rules.Transactional() {
		d.action = []model.Action{model.Produce, model.SendOffsets, model.CommitTransaction, model.CommitTransaction}[random.IntN(4)]
	}
	_ = links.Until(ctx, func() (bool, error) { return a.cut.CompareAndSwap(nil, d), nil })
	select {
	case <-ctx.Done():
	case call := <-d.struck:
		call.Cut()
		sleep(ctx, time.Duration(random.Int64N(int64(4*handlingTime))))
		_, _ = call.ForwardLate(ctx) // Nobody waits for the answer.
	}
}
