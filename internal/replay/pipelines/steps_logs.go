package pipelines

import (
	"context"
	"os"
	"path/filepath"

	"kafkamc/internal/replay/links"
	"kafkamc/pipeline/model"
)

// A log loses its tail as it does with one replica: the broker loses power, and that log was not synced.

func (d *driver) segment(log model.Log) string {
	topic := map[model.Log]string{model.OutputLog: output, model.OffsetsLog: offsetsTopic, model.StateLog: "__transaction_state"}[log]
	return filepath.Join(d.broker.DataDir(node), topic+"-0", "00000000000000000000.log")
}

func (d *driver) fallBehind(_ context.Context, s step) error {
	info, err := os.Stat(d.segment(s.Log))
	if err == nil {
		d.synced[s.Log] = info.Size()
	}
	return err
}

func (d *driver) loseTail(ctx context.Context, s step) error {
	d.broker.Kill(node)
	if err := os.Truncate(d.segment(s.Log), d.synced[s.Log]); err != nil {
		return err
	}
	if err := d.broker.Launch(node); err != nil {
		return err
	}
	defer func() {
		for _, a := range d.all { // Their proxies have yet to notice.
			a.cutHeld()
			a.Cut()
		}
	}()
	// Until the broker has loaded its own topics, it answers with errors or not at all.
	return links.Until(ctx, func() (bool, error) {
		_, loading := d.observe(ctx, s.number)
		return loading == nil, d.broker.Err()
	})
}
