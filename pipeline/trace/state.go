package trace

import (
	"cmp"
	"fmt"

	"kafkamc/pipeline/model"
)

// State is what a saved trace shows of one moment. A list of offsets has one for each partition, and -1 for none.
type State struct {
	// Input has the records of each partition.
	Input     [][]string `json:"input"`
	Instances []Instance `json:"instances"`
	Committed []int      `json:"committed"`
	// Pending are the offsets of open transactions.
	Pending      []int         `json:"pending,omitempty"`
	Transactions []Transaction `json:"transactions,omitempty"`
	// Output is the effects so far, and Visible the records among them that a reader gets.
	Output  []Entry  `json:"output"`
	Visible []string `json:"visible"`
}

// Instance is one copy of the application.
type Instance struct {
	Name     string `json:"name"`
	Running  bool   `json:"running"`
	Member   bool   `json:"member"`
	Position []int  `json:"position,omitempty"`
	// Unhandled are the records that it has polled, and that have had no effect yet.
	Unhandled []string `json:"unhandled,omitempty"`
}

// Transaction is what the coordinator knows of one transactional id.
type Transaction struct {
	ID    string `json:"id"`
	State string `json:"state"`
	Epoch int    `json:"epoch"`
}

// Entry is one effect. Its Status is open, committed or aborted.
type Entry struct {
	Record string `json:"record"`
	Status string `json:"status"`
}

// Args are a step's arguments.
type Args struct {
	Instance string   `json:"instance,omitempty"`
	Records  []string `json:"records,omitempty"`
	Offsets  []int    `json:"offsets,omitempty"`
	// Request is the one that the step leaves in the network.
	Request string `json:"request,omitempty"`
	// ID, Epoch and Attempt are those of a transactional request. Attempt numbers the application's transactions.
	ID      string   `json:"id,omitempty"`
	Epoch   int      `json:"epoch,omitzero"`
	Attempt int      `json:"attempt,omitzero"`
	Error   string   `json:"error,omitempty"`
	Late    bool     `json:"late,omitzero"`
	Worker  bool     `json:"worker,omitzero"`
	Skips   bool     `json:"skips,omitzero"`
	Owners  []string `json:"owners,omitempty"`
	Log     string   `json:"log,omitempty"`
}

var (
	statuses = [...]string{model.Open: "open", model.Committed: "committed", model.Aborted: "aborted"}
	logNames = [...]string{model.InputLog: "input", model.OutputLog: "output", model.OffsetsLog: "offsets", model.StateLog: "state"}
)

// IDName is that of a transactional id.
func IDName(id model.ID) string { return fmt.Sprint("t", id+1) }

// Snapshot is the state after the step with this number, and the first one for 0.
func (r Run) Snapshot(number int) State {
	s := &r.States[number]
	out := State{Committed: r.numbers(s.Group.Committed), Pending: r.anyNumbers(s.Group.PendingOffsets())}
	for p := range s.Input.Partitions.All {
		out.Input = append(out.Input, names(s.Input.Of(p)))
	}
	for c := range model.Instance(model.Instances) {
		app := &s.Apps[c]
		in := Instance{c.String(), app.Phase != model.Off, s.Group.Members[c].Active, r.anyNumbers(app.Consumer.Position), nil}
		for record, copies := range app.Queue {
			for range copies {
				in.Unhandled = append(in.Unhandled, model.Record(record).String())
			}
		}
		in.Unhandled = append(in.Unhandled, names(app.Todo)...)
		out.Instances = append(out.Instances, in)
	}
	for id := range r.Config.UsedIDs() {
		out.Transactions = append(out.Transactions, Transaction{IDName(id), s.Transactions[id].State.String(), int(s.Transactions[id].Epoch)})
	}
	for _, e := range s.Output.All() {
		out.Output = append(out.Output, Entry{e.Record.String(), statuses[e.Status]})
	}
	for e := range r.Config.Visible(&s.Output) {
		out.Visible = append(out.Visible, e.Record.String())
	}
	return out
}

func (r Run) arguments(step model.Step) Args {
	request := step.Request
	a := Args{
		Records: names(step.Records), Offsets: r.anyNumbers(step.Offsets), Error: step.Error.String(), Late: step.Late, Worker: step.InWorker,
		Skips: step.Skips, Epoch: int(request.Epoch), Attempt: int(request.Attempt),
	}
	if request.Action != 0 {
		if a.Offsets = r.anyNumbers(cmp.Or(step.Offsets, request.Offsets)); request.Action != step.Action {
			a.Request = request.Action.String()
		}
		if request.Action == model.Produce {
			a.Records = []string{request.Record.String()}
		}
		if request.Action != model.OffsetCommit {
			a.ID = IDName(request.ID)
		}
	}
	switch step.Action {
	case model.Assign:
		for _, owner := range step.Owners[:r.Config.Partitions] {
			a.Owners = append(a.Owners, owner.String())
		}
	case model.WriteMarker:
		a.ID, a.Log = IDName(step.ID), logNames[step.Log]
	case model.TimeOutAbandoned, model.TimeOutTransaction:
		a.ID = IDName(step.ID)
	case model.FallBehind, model.LoseTail:
		a.Log = logNames[step.Log]
	case model.Arrive, model.Rebalance, model.ExpireOffsets:
	default:
		a.Instance = step.Instance.String()
	}
	return a
}

func (r Run) numbers(offsets model.Offsets) (list []int) {
	for _, offset := range offsets[:r.Config.Partitions] {
		list = append(list, offset.Number())
	}
	return list
}

// anyNumbers is nil if there is no offset.
func (r Run) anyNumbers(offsets model.Offsets) []int {
	if offsets == (model.Offsets{}) {
		return nil
	}
	return r.numbers(offsets)
}

func names(records model.Set[model.Record]) (list []string) {
	for record := range records.All {
		list = append(list, record.String())
	}
	return list
}
