package consumers

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync/atomic"
	"time"

	"kafkamc/internal/replay/consumer"
	"kafkamc/internal/replay/links"
	"kafkamc/internal/replay/pipelines"
	"kafkamc/pipeline/model"
)

// handlingTime is that of one record. Records arrive about as fast, so that a fault seldom finds an instance idle.
const handlingTime = 80 * time.Millisecond

// An application is one instance. Its loop is an ordinary one, and shares no code with the model.
type application struct {
	soak   *Soak
	rules  model.Config
	config consumer.Config

	process atomic.Pointer[consumer.Process]
	// batches counts those that it has finished, and emptyPolls the polls without a record.
	batches, emptyPolls atomic.Int64
	// throws makes the handler fail once. cut is the drop that waits for a request, if any.
	throws atomic.Bool
	cut    atomic.Pointer[drop]
	// transactions numbers them, so that each written value is unique.
	transactions int
}

func (s *Soak) newApplication(ctx context.Context, c model.Instance) (*application, error) {
	a := &application{soak: s, rules: s.Setup.Model(0)}
	front, err := s.Broker.Front(ctx, a.intercept)
	if err != nil {
		return nil, err
	}
	a.config = pipelines.ClientConfig(&a.rules)
	a.config.Bootstrap, a.config.Group, a.config.Input, a.config.Output = front.Addr(), s.Name, s.input(), s.output()
	a.config.ClientID, a.config.Log = fmt.Sprint(s.Name, "-", c), filepath.Join(s.Dir, c.String()+".log")
	a.config.Timer, a.config.Session, a.config.Transaction = 100*time.Millisecond, session, 2*session
	return a, nil
}

// run starts a new process whenever one has ended.
func (a *application) run(ctx context.Context) {
	for ctx.Err() == nil {
		p, err := a.soak.Driver.Start(a.config)
		if err != nil {
			return // The pipeline then never gets healthy.
		}
		a.process.Store(p)
		if _, failed := errors.AsType[consumer.CallError](a.serve(ctx, p)); failed {
			_, _ = p.Call(ctx, "close") // It is killed in any case.
		}
		p.Kill()
	}
}

func (a *application) serve(ctx context.Context, p *consumer.Process) error {
	_, err := p.End(ctx)
	if err == nil && a.rules.Transactional() {
		_, err = p.Call(ctx, "init", a.config.ClientID)
	}
	if err == nil {
		_, err = p.Call(ctx, "subscribe")
	}
	for err == nil {
		var batch []consumer.Record
		switch batch, err = p.Poll(ctx); {
		case len(batch) == 0:
			a.emptyPolls.Add(1)
			err = tolerate(err)
		case a.rules.Transactional():
			err = a.transact(ctx, p, batch)
		default:
			err = a.handle(ctx, p, batch)
		}
		if len(batch) > 0 && err == nil {
			a.batches.Add(1)
		}
	}
	return err
}

// tolerate drops the error of a call, and keeps that of the process.
func tolerate(err error) error {
	if _, failed := errors.AsType[consumer.CallError](err); failed {
		return nil
	}
	return err
}

// ends has the offsets of a batch's first records, and those after its last.
func ends(batch ...consumer.Record) (from, to consumer.Offsets) {
	from, to = consumer.Offsets{}, consumer.Offsets{}
	for _, r := range batch {
		if _, seen := from[r.Partition]; !seen {
			from[r.Partition] = r.Offset
		}
		to[r.Partition] = r.Offset + 1
	}
	return from, to
}

func (a *application) handle(ctx context.Context, p *consumer.Process, batch []consumer.Record) error {
	for _, r := range batch {
		sleep(ctx, handlingTime)
		if _, err := p.Call(ctx, "write", r.Value); err != nil {
			return err
		}
		if _, next := ends(r); a.rules.Commit == model.Marked {
			if _, err := p.Call(ctx, "mark", next.Words()...); tolerate(err) != nil {
				return err
			}
		}
	}
	if _, to := ends(batch...); a.rules.Commit == model.After {
		_, err := p.Call(ctx, "commit", to.Words()...)
		return tolerate(err)
	}
	return nil
}

// transact aborts and seeks back after any error before its commit. A later error is fatal.
func (a *application) transact(ctx context.Context, p *consumer.Process, batch []consumer.Record) (err error) {
	var written []string
	from, to := ends(batch...)
	a.transactions++
	for _, r := range batch {
		sleep(ctx, handlingTime)
		written = append(written, fmt.Sprint(r.Value, "/", a.config.ClientID, "/", a.transactions))
		if _, err = p.Call(ctx, "write", written[len(written)-1]); err != nil {
			break
		}
	}
	if err == nil && a.throws.Swap(false) {
		err = consumer.CallError("the handler throws")
	} else if err == nil {
		_, err = p.Call(ctx, "offsets", to.Words()...)
	}
	if err == nil {
		_, err = p.Call(ctx, "end", "commit")
		return err
	}
	for _, value := range written {
		a.soak.abandoned.Store(value, true)
	}
	if err = tolerate(err); err == nil {
		if _, err = p.Call(ctx, "end", "abort"); err == nil {
			err = p.SeekToCommitted(ctx, from)
		}
	}
	return err
}

// idle reports whether the application's next polls are empty. It is false if a batch is finished first.
func (a *application) idle(ctx context.Context) bool {
	batches, polls := a.batches.Load(), a.emptyPolls.Load()
	err := links.Until(ctx, func() (bool, error) { return a.emptyPolls.Load() > polls+3, nil })
	return err == nil && a.batches.Load() == batches
}
