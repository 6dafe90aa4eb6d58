package replay

import (
	"context"
	"fmt"

	"kafkamc/internal/replay/cluster"
	"kafkamc/internal/replay/metalog"
	"kafkamc/model"
	"kafkamc/traces"
)

func (d *driver) history() (metalog.History, error) {
	return metalog.Read(d.cluster.DataDir(cluster.Controller))
}

// learn delivers the metadata that changes a broker's role or ISR, which ends any proposal of its.
func (d *driver) learn(ctx context.Context, s step) error {
	if err := d.inform(ctx, s.after(s.broker())); err != nil {
		return err
	}
	d.controller.FinishProposal(s.broker())
	return nil
}

// inform gives a broker all the metadata that it can have and still believe what the model's does.
// A control's history need not be the model's, so there it gets everything.
func (d *driver) inform(ctx context.Context, believer traces.Broker) error {
	history, err := d.history()
	if err != nil {
		return err
	}
	broker, version := cluster.Node(believer.ID), history.Latest()
	if d.mode != lenient {
		var found bool
		if version, found = history.KnownTo(believer); !found {
			return mismatchError(fmt.Sprintf("the controller never had the view that %s is to learn", broker))
		}
		// A stopping broker fetches only until it hears that it is out of the ISR.
		if earlier, found := history.WithInISR(believer.ID).KnownTo(believer); found && d.stopping[broker] {
			version = earlier
		}
	}
	return d.reveal(ctx, version, broker)
}

// informAll brings every broker up to date, and keeps it there.
func (d *driver) informAll(ctx context.Context) error {
	history, err := d.history()
	if err != nil {
		return err
	}
	return d.reveal(ctx, history.Latest(), d.cluster.Brokers()...)
}

func (d *driver) reveal(ctx context.Context, version metalog.Version, brokers ...cluster.Node) error {
	for _, broker := range brokers {
		d.controller.Reveal(broker, version.End)
	}
	return d.awaitApplied(ctx, version, brokers)
}

func (d *driver) awaitApplied(ctx context.Context, version metalog.Version, brokers []cluster.Node) error {
	for _, broker := range brokers {
		applied := func() bool { return d.controller.Applied(broker, version.End) }
		if err := d.await(ctx, broker.String()+" to apply metadata", plain(applied)); err != nil {
			return err
		}
	}
	return nil
}

func (d *driver) elect(ctx context.Context, s step) error {
	return d.client.operator().Elect(ctx, s.Args.Election == model.Unclean.String())
}
