package soak

import (
	"fmt"
	"slices"
	"strings"

	"kafkamc/internal/replay/cluster"
	"kafkamc/internal/replay/metalog"
	"kafkamc/internal/replay/segment"
	"kafkamc/model"
)

// audit follows the controller's log, and holds it against the model's controller.
type audit struct {
	log segment.Log
	// consumed is how many bytes of it the image has.
	consumed   int
	image      *metalog.Image
	partitions map[metalog.PartitionID]*ledger
	// starts has what each broker that was started, and has yet to register, found on its disk.
	starts map[cluster.Node]model.ControllerEvent
}

func newAudit(dataDir string, partitions []*partition) *audit {
	a := &audit{
		log: metalog.In(dataDir), image: metalog.NewImage(),
		partitions: map[metalog.PartitionID]*ledger{}, starts: map[cluster.Node]model.ControllerEvent{},
	}
	for _, p := range partitions {
		a.partitions[p.id] = newLedger(p)
	}
	return a
}

func (a *audit) expect(b cluster.Node, start model.ControllerEvent) { a.starts[b] = start }

// read takes in what the controller has written since the last call.
func (a *audit) read() error {
	data, err := a.log.Read()
	if err != nil {
		return err
	}
	for _, batch := range segment.Split(data[a.consumed:]) {
		a.consumed += len(batch)
		records, _, err := batch.Decode()
		for i := 0; i < len(records) && err == nil; i++ {
			err = a.apply(records[i], batch.Offset()+int64(i))
		}
		if err != nil {
			return fmt.Errorf("the controller's log at offset %d: %w", batch.Offset(), err)
		}
	}
	return nil
}

func (a *audit) apply(record []byte, offset int64) error {
	change, matters, err := a.image.Apply(record)
	if !matters || err != nil {
		return err
	}
	if change.Broker == 0 {
		l := a.partitions[change.Partition]
		l.entries = append(l.entries, entry{offset: offset, after: a.view(l.partition)})
		return nil
	}
	b, event := cluster.Node(change.Broker), model.ControllerEvent{Action: change.Lease}
	if start, expected := a.starts[b]; expected && change.Lease == model.Register {
		event = start
		delete(a.starts, b)
	}
	for _, l := range a.partitions {
		if event.Broker = l.place(change.Broker); len(l.entries) > 0 {
			l.entries = append(l.entries, entry{offset, new(event), a.view(l.partition)})
		}
	}
	return nil
}

// view is the controller's record of a partition, in the model's terms.
func (a *audit) view(p *partition) state {
	v := a.image.View(p.id)
	s := state{epoch: v.LeaderEpoch, Controller: model.Controller{
		Leader: p.place(v.Leader), LastKnownLeader: p.place(v.LastKnownLeader),
		ISR: p.places(v.ISR...), ELR: p.places(v.ELR...), Fenced: p.places(v.Fenced...), Unassigned: p.places(v.Unassigned...),
	}}
	for _, b := range p.replicas {
		if a.image.Stopping(int(b)) {
			s.Stopping |= p.places(int(b))
		}
	}
	return s
}

// place is a broker's name in the model: its place among the replicas, or zero.
func (p *partition) place(id int) model.BrokerID {
	return model.BrokerID(slices.Index(p.replicas, cluster.Node(id)) + 1)
}

func (p *partition) places(ids ...int) (set model.BrokerSet) {
	for _, id := range ids {
		set |= 1 << p.place(id) &^ 1
	}
	return set
}

// serving reports whether a broker's latest process is unfenced.
func (a *audit) serving(b cluster.Node) bool {
	_, starting := a.starts[b]
	return !starting && !slices.Contains(a.image.View(metalog.PartitionID{}).Fenced, int(b))
}

// healthy reports whether every partition is as the model's first state has it.
func (a *audit) healthy() (bool, error) {
	err := a.read()
	for _, l := range a.partitions {
		if len(l.entries) == 0 || !l.now().healthy(len(l.replicas)) {
			return false, err
		}
	}
	return true, err
}

// check goes through what has been read and not yet checked, and counts the partition changes in it.
func (a *audit) check() (changes int, err error) {
	var accounts []string
	for _, l := range a.partitions {
		n, account := l.check()
		if changes += n; account != "" {
			accounts = append(accounts, account)
		}
	}
	if accounts == nil {
		return changes, nil
	}
	const shown = 3
	slices.Sort(accounts)
	return changes, fmt.Errorf("Kafka's controller did what the model's cannot, to %d partitions:\n%s", //nolint:staticcheck // a name
		len(accounts), strings.Join(accounts[:min(shown, len(accounts))], "\n"))
}
