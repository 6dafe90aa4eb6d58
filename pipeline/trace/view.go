package trace

import (
	"fmt"
	"slices"
	"strconv"

	"kafkamc/internal/text/markup"
	"kafkamc/pipeline/model"
	"kafkamc/traces"
	"kafkamc/traces/view"
)

// The lanes besides the instances.
const (
	inputLane       = "input"
	groupLane       = "group"
	coordinatorLane = "coordinator"
	outputLane      = "output"
)

var glossary = []view.Abbreviation{
	{Short: "position", Long: "the next offset that poll returns. It moves before the records are handled, and only the committed offset outlives the process"},
	{Short: "marker", Long: "the record that ends a transaction on one partition. The coordinator writes the markers after it has answered EndTxn"},
	{Short: "?", Long: "belongs to a transaction that is still open. A record in brackets was aborted"},
	{Short: "at rest", Long: "nothing more happens by itself: every instance that runs waits for new records, or is blocked"},
}

// View lays the trace out for every renderer.
func (t *Trace) View() *view.Trace {
	r := t.Run
	v := &view.Trace{
		Headline: t.headline(), Ending: t.Conclusion, Harmless: t.Harmless, Cause: t.Cause, CauseStep: t.CauseStep, Needs: t.Needs,
		Start: view.Step{Text: "c1 is the group's only member, at offset 0", Lanes: t.lanes(0)},
		Terms: view.Terms{Glossary: glossary}, Folds: t.folds(),
	}
	if t.NewGroup {
		v.Start.Text += ", and nothing is committed"
	}
	if r.Config.Transactional() {
		v.Terms.Abbreviations = []view.Abbreviation{{Short: "?", Long: "in an open transaction"}, {Short: "( )", Long: "aborted"}}
	}
	for i, step := range t.Steps {
		m := r.at(i + 1)
		_, isFault := m.Spends()
		drawn := view.Step{Text: step.Text, Lanes: t.lanes(i + 1), Fault: isFault}
		drawn.Messages, drawn.At = m.messages()
		v.Steps = append(v.Steps, drawn)
	}
	if !t.Harmless {
		r.harm(t.Property).mark(v.Steps[len(v.Steps)-1].Lanes)
	}
	return v
}

func (t *Trace) headline() string {
	length := markup.Count(len(t.Steps), "step")
	switch {
	case t.Harmless:
		return fmt.Sprintf("run: %s, with %s", length, t.Faults)
	case t.ShorterMayExist:
		length += " (a shorter run may exist)"
	}
	return fmt.Sprintf("%s: broken %s, in %s", t.Property, traces.By(t.Faults, false), length)
}

func (t *Trace) lanes(number int) []view.Lane {
	s := t.Run.Snapshot(number)
	input, group := view.Lane{Name: inputLane, Place: view.Left}, view.Lane{Name: groupLane, Place: view.Right}
	for p, records := range s.Input {
		name, offset := "", "offset"
		if len(s.Input) > 1 {
			name, offset = fmt.Sprint("p", p), fmt.Sprint("offset p", p)
		}
		value := offsetText(s.Committed[p])
		if s.Pending != nil && s.Pending[p] >= 0 {
			value += "," + offsetText(s.Pending[p]) + "?"
		}
		input.Logs, group.Facts = append(input.Logs, view.Log{Name: name, Above: records}), append(group.Facts, view.Fact{Name: offset, Value: value})
	}
	if t.Run.States[number].Group.Rebalancing {
		group.Badges = []view.Badge{{Text: "rebalancing", Tone: view.Caution}}
	}
	lanes := []view.Lane{input, instanceLane(s.Instances[0]), instanceLane(s.Instances[1]), group}
	if s.Transactions != nil {
		lanes = append(lanes, t.coordinatorLane(s))
	}
	output := view.Log{}
	for _, e := range s.Output {
		output.Above = append(output.Above, e.text())
	}
	return append(lanes, view.Lane{Name: outputLane, Place: view.Right, Logs: []view.Log{output}})
}

func (e Entry) text() string {
	return map[string]string{"open": e.Record + "?", "committed": e.Record, "aborted": "(" + e.Record + ")"}[e.Status]
}

func offsetText(offset int) string {
	if offset < 0 {
		return "none"
	}
	return strconv.Itoa(offset)
}

func instanceLane(in Instance) view.Lane {
	lane := view.Lane{Name: in.Name, Logs: []view.Log{{Name: "has", Above: in.Unhandled}}}
	switch {
	case !in.Running:
		lane.Status = view.Down
	case !in.Member:
		lane.Badges = []view.Badge{{Text: "evicted", Tone: view.Bad}}
	}
	for p, position := range in.Position {
		if name := "position"; position >= 0 {
			if len(in.Position) > 1 {
				name += fmt.Sprint(" p", p)
			}
			lane.Facts = append(lane.Facts, view.Fact{Name: name, Value: offsetText(position), Rank: view.Useful})
		}
	}
	return lane
}

// coordinatorLane leaves out the ids that the run never uses.
func (t *Trace) coordinatorLane(s State) view.Lane {
	lane := view.Lane{Name: coordinatorLane, Place: view.Right}
	for id, tx := range s.Transactions {
		if id == 0 || t.Run.End().Transactions[id] != t.Run.States[0].Transactions[id] {
			lane.Facts = append(lane.Facts, view.Fact{Name: tx.ID, Value: tx.State, Rank: view.Useful},
				view.Fact{Name: tx.ID + " epoch", Value: strconv.Itoa(tx.Epoch), Rank: view.Detail})
		}
	}
	return lane
}

var logLanes = [...]string{model.InputLog: inputLane, model.OutputLog: outputLane, model.OffsetsLog: groupLane, model.StateLog: coordinatorLane}

// messages returns the step's arrow, or else the lane in which it happens.
func (m moment) messages() (_ []view.Message, at string) {
	c := m.Instance.String()
	arrow := func(from, to, label string) ([]view.Message, string) {
		return []view.Message{{From: from, To: to, Label: label, Answer: to == c, Broken: m.Action >= model.Rebalance}}, ""
	}
	switch action := m.Request.Action; {
	case action == model.Produce:
		return arrow(c, outputLane, "Produce "+m.Request.Record.String())
	case action == model.OffsetCommit || action == model.SendOffsets:
		return arrow(c, groupLane, requestNames[action])
	case action != 0:
		return arrow(c, coordinatorLane, requestNames[action])
	}
	switch m.Action {
	case model.Poll:
		return arrow(inputLane, c, series(m.Records))
	case model.Handle:
		return arrow(c, outputLane, series(m.Records))
	case model.AutoCommit:
		return arrow(c, groupLane, "OffsetCommit")
	case model.Start, model.Join:
		return arrow(c, groupLane, "join")
	case model.FetchOffsets:
		return arrow(groupLane, c, "offset")
	case model.WriteMarker, model.Arrive, model.FallBehind, model.LoseTail:
		return nil, logLanes[m.Log]
	case model.Assign, model.Rebalance, model.ExpireOffsets:
		return nil, groupLane
	case model.TimeOutAbandoned, model.TimeOutTransaction:
		return nil, coordinatorLane
	default:
		return nil, c
	}
}

// mark points out the harm in the lanes of the last step.
func (h harm) mark(lanes []view.Lane) {
	output, records := &lanes[len(lanes)-1], names(h.records)
	shown := func(text string) bool { return slices.Contains(output.Logs[0].Above, text) }
	for _, record := range records {
		output.Logs[0].Harmed = append(output.Logs[0].Harmed, record, record+"?", "("+record+")")
	}
	switch h.property {
	case model.AtLeastOnce:
		output.Harm, output.Logs[0].Missing = "never gets "+series(h.records), slices.DeleteFunc(records, shown)
	case model.AtMostOnce:
		output.Harm = "has " + series(h.records) + " twice"
	case model.NoAbortedRead:
		output.Harm = "shows the aborted " + series(h.records)
	case model.Atomic:
		output.Harm = "disagrees with the offset"
	default:
		lanes[slices.IndexFunc(lanes, func(l view.Lane) bool { return l.Name == logLanes[h.log] })].Harm = "a transaction stays open"
	}
}

// folds joins a request with the one that only prepares it, two markers, and the routine of a rebalance.
func (t *Trace) folds() (folds []view.Fold) {
	routine := func(number int, actions ...model.Action) bool {
		if number > len(t.Steps) || number == t.CauseStep {
			return false
		}
		m := t.Run.at(number)
		return takes(actions...)(m) && !m.Late && m.Error == model.NoError && m.Offsets == model.Offsets{}
	}
	for first := 1; first <= len(t.Steps); first++ {
		m, last := t.Run.at(first), first+1
		var text string
		switch {
		case routine(first, model.AddPartitions, model.AddOffsets) && routine(last, m.Action+1) && t.Run.at(last).Instance == m.Instance:
			text = t.Steps[last-1].Text
		case routine(first, model.WriteMarker) && routine(last, model.WriteMarker) && t.Run.at(last).ID == m.ID:
			text = fmt.Sprintf("coordinator writes the %s markers of %s", m.marker(), m.transaction(m.ID))
		case routine(first, model.Start) && routine(last, model.Assign):
			text = m.starts() + "; group " + t.Run.at(last).assignment()
		default:
			continue
		}
		folds, first = append(folds, view.Fold{First: first, Last: last, Text: text}), last
	}
	return folds
}
