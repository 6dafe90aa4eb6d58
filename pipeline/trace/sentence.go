package trace

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"kafkamc/pipeline/model"
)

// A moment is one step of a run, with the states around it.
type moment struct {
	model.Step
	config        *model.Config
	number        int
	before, after *model.State
}

func (r Run) at(number int) moment {
	return moment{r.Steps[number-1], &r.Config, number, &r.States[number-1], &r.States[number]}
}

// requestNames are Kafka's.
var requestNames = map[model.Action]string{
	model.OffsetCommit: "OffsetCommit", model.InitProducerID: "InitProducerId", model.AddPartitions: "AddPartitionsToTxn",
	model.Produce: "Produce", model.AddOffsets: "AddOffsetsToTxn", model.SendOffsets: "TxnOffsetCommit",
	model.CommitTransaction: "EndTxn(commit)", model.AbortTransaction: "EndTxn(abort)",
}

var logTitles = [...]string{
	model.InputLog: "the input", model.OutputLog: "the output", model.OffsetsLog: "__consumer_offsets", model.StateLog: "__transaction_state",
}

func (m moment) sentence() string {
	switch {
	case m.Late:
		return fmt.Sprintf("%s's old %s arrives, and %s", m.Instance, m.request(), m.lateEffect())
	case m.Action <= model.AbortTransaction:
		return m.requestSentence()
	case m.Action >= model.Rebalance:
		return m.faultSentence()
	case m.Action >= model.Start && m.Action <= model.Sync:
		return m.groupSentence()
	}
	return m.stepSentence()
}

func (m moment) stepSentence() string {
	c, records := m.Instance, series(m.Records)
	switch m.Action {
	case model.Arrive:
		return records + " arrives in the input"
	case model.FetchOffsets:
		if m.resets() {
			return fmt.Sprintf("%s finds no committed offset, and goes to the %s of the log", c, m.resetEnd())
		}
		return fmt.Sprintf("%s goes on from the committed %s", c, m.offsets(m.Offsets))
	case model.ResetOffset:
		return fmt.Sprintf("%s finds its position out of range, and goes to the %s of the log", c, m.resetEnd())
	case model.Poll:
		return fmt.Sprintf("%s polls %s", c, records)
	case model.PollAgain:
		return fmt.Sprintf("%s polls again, so its last batch may be committed", c)
	case model.AutoCommit:
		return fmt.Sprintf("%s auto-commits %s", c, m.offsets(m.Offsets))
	case model.Handle:
		return fmt.Sprintf("%s handles %s", m.thread(), records)
	case model.HandOver:
		return fmt.Sprintf("%s hands %s to its worker thread", c, records)
	case model.Seek:
		if m.Offsets == (model.Offsets{}) {
			return fmt.Sprintf("%s has no partition to seek back in", c)
		}
		return fmt.Sprintf("%s seeks to %s", c, m.offsets(m.Offsets))
	case model.WriteMarker:
		return fmt.Sprintf("coordinator writes the %s marker of %s to %s", m.marker(), m.transaction(m.ID), logTitles[m.Log])
	case model.TimeOutAbandoned:
		return fmt.Sprintf("coordinator aborts %s, which nobody ends", m.transaction(m.ID))
	default:
		return logTitles[m.Log] + " has no safe copy of what is written from here on"
	}
}

func (m moment) groupSentence() string {
	c, commits := m.Instance, ""
	if m.Offsets != (model.Offsets{}) {
		commits = "auto-commits " + m.offsets(m.Offsets) + ", "
	}
	had, has := m.before.Apps[c].Consumer.Assigned, m.after.Apps[c].Consumer.Assigned
	switch {
	case m.Action == model.Start:
		return m.starts() + " and joins the group"
	case m.Action == model.Assign:
		return "group " + m.assignment()
	case m.Action == model.Sync && had&^has != 0:
		return fmt.Sprintf("%s %sgives up %s", c, strings.Replace(commits, ",", " and", 1), m.partitions(had&^has))
	case m.Action == model.Sync && had != has:
		return fmt.Sprintf("%s is given %s", c, m.partitions(has&^had))
	case m.Action == model.Sync:
		return fmt.Sprintf("%s learns that it keeps %s", c, m.partitions(has))
	case m.Error != model.NoError:
		return fmt.Sprintf("%s learns that it is out of the group, and joins anew", c)
	case had != has && m.before.Apps[c].Phase != model.Polling:
		return fmt.Sprintf("in the background, %s %sgives up %s and rejoins", c, commits, m.partitions(had))
	case had != has:
		return fmt.Sprintf("%s %sgives up %s and rejoins", c, commits, m.partitions(had))
	}
	return fmt.Sprintf("%s %srejoins", c, strings.Replace(commits, ",", " and", 1))
}

func (m moment) starts() string {
	if m.before.Apps[m.Instance].Restarts {
		return m.Instance.String() + " restarts"
	}
	return m.Instance.String() + " starts"
}

func (m moment) assignment() string {
	if m.config.Partitions == 1 || m.Owners[0] == m.Owners[1] {
		return fmt.Sprintf("assigns %s to %s", m.partitions(m.before.Input.Partitions), m.Owners[0])
	}
	return fmt.Sprintf("assigns p0 to %s and p1 to %s", m.Owners[0], m.Owners[1])
}

func (m moment) requestSentence() string {
	c, r := m.Instance, m.Request
	switch {
	case r.Action == 0:
		return fmt.Sprintf("%s drops its transaction, since it has lost a partition", c)
	case m.Error == model.Concurrent:
		return fmt.Sprintf("%s's InitProducerId aborts the open transaction", c)
	case m.Error != model.NoError:
		return fmt.Sprintf("%s's %s gets %s%s", c, m.request(), m.Error, m.aftermath())
	case m.deduplicated():
		return fmt.Sprintf("%s sends %s, and the output takes it for a retry", c, r.Record)
	}
	return c.String() + " " + map[model.Action]string{
		model.OffsetCommit:      "commits " + m.offsets(r.Offsets),
		model.InitProducerID:    "gets a new producer epoch",
		model.AddPartitions:     "adds the output to its transaction",
		model.Produce:           "handles " + r.Record.String() + " and writes it",
		model.AddOffsets:        "adds the group to its transaction",
		model.SendOffsets:       "sends " + m.offsets(r.Offsets) + " to its transaction",
		model.CommitTransaction: "commits its transaction",
		model.AbortTransaction:  "aborts its transaction" + m.aftermath(),
	}[r.Action]
}

func (m moment) deduplicated() bool {
	return m.Action == model.Produce && m.Error == model.NoError && len(m.after.Output.All()) == len(m.before.Output.All())
}

func (m moment) lateEffect() string {
	r := m.Request
	ongoing := m.before.Transactions[r.ID].State == model.Ongoing
	switch {
	case m.Error != model.NoError || m.deduplicated() || r.Action == model.AddPartitions || r.Action == model.AddOffsets:
		if ongoing {
			return "adds a partition to the open transaction"
		}
		return "opens a transaction on the coordinator"
	case r.Action == model.OffsetCommit:
		return "sets the committed " + m.offsets(r.Offsets)
	case r.Action == model.Produce:
		return "is appended"
	case r.Action == model.SendOffsets:
		return "makes " + m.offsets(r.Offsets) + " pending"
	case r.Action == model.CommitTransaction:
		return "commits the open transaction"
	case ongoing:
		return "aborts the open transaction"
	}
	return "raises the epoch"
}

func (m moment) faultSentence() string {
	c := m.Instance
	switch m.Action {
	case model.Rebalance:
		return "another member comes or goes, so the group rebalances"
	case model.Throw:
		if m.Records == 0 {
			return fmt.Sprintf("%s throws before it commits%s", c, m.aftermath())
		}
		return fmt.Sprintf("%s throws on %s%s", m.thread(), series(m.Records), m.aftermath())
	case model.Crash:
		if m.Request.Action != 0 {
			return fmt.Sprintf("%s crashes with its %s in the network", c, m.request())
		}
		return fmt.Sprintf("%s crashes, and its session ends", c)
	case model.Stall:
		return fmt.Sprintf("%s stalls, and the group evicts it", c)
	case model.Drop:
		return fmt.Sprintf("%s's connection drops with its %s in the network%s", c, m.request(), m.aftermath())
	case model.Expire:
		outcome := ""
		if m.Written {
			outcome = ", although it is stored"
		}
		return fmt.Sprintf("%s's write of %s times out%s%s", c, series(m.Records), outcome, m.aftermath())
	case model.TimeOutCommit:
		return fmt.Sprintf("%s's commit times out, so it closes its producer", c)
	case model.TimeOutTransaction:
		return fmt.Sprintf("%s times out, and the coordinator aborts it", m.transaction(m.ID))
	case model.ExpireOffsets:
		return "the application is stopped until the group's offsets expire"
	default:
		if m.Log == model.InputLog {
			return "the input loses " + series(m.Records)
		}
		return logTitles[m.Log] + " loses what had no safe copy"
	}
}

// aftermath says what the application does about an error.
func (m moment) aftermath() string {
	before, after := &m.before.Apps[m.Instance], &m.after.Apps[m.Instance]
	handlers := m.Action == model.Throw || m.Action == model.Expire && m.Request.Action == 0
	switch {
	case after.Phase == model.Off && handlers && m.config.OnError == model.Die:
		return "; the process dies"
	case after.Phase == model.Off && m.after.Group.Committed != m.before.Group.Committed:
		return "; on closing it auto-commits " + m.offsets(m.config.Committable(before))
	case after.Phase == model.Replacing && m.Offsets != model.Offsets{}:
		return "; it drops the batch, and auto-commits " + m.offsets(m.Offsets)
	case after.Phase == model.Replacing && m.Error == model.Fenced:
		return "; it drops the batch"
	case after.Phase == model.Off:
		return "; it exits"
	case m.Skips:
		return "; it skips the record"
	case handlers && !m.config.Transactional():
		return "; it will try again"
	case m.Action == model.Drop && !m.config.FailsOnDrop:
	case before.Phase == model.CommittingFirst:
		return "; it drops the batch"
	case m.Action == model.Drop:
		return "; the commit fails"
	case after.Phase == model.Polling && m.config.Transactional():
		return "; it does not seek back"
	}
	return ""
}

func (m moment) thread() string {
	if m.InWorker {
		return m.Instance.String() + "'s worker"
	}
	return m.Instance.String()
}

// request reads as "Produce of A".
func (m moment) request() string {
	if m.Request.Action == model.Produce {
		return "Produce of " + m.Request.Record.String()
	}
	return requestNames[m.Request.Action]
}

func (m moment) transaction(id model.ID) string {
	if m.config.IDs == model.PerPartition {
		return "the transaction"
	}
	return model.Instance(id%model.Instances).String() + "'s transaction"
}

func (m moment) marker() string {
	if m.before.Transactions[m.ID].State == model.PrepareCommit {
		return "commit"
	}
	return "abort"
}

// resets reports a FetchOffsets that finds no committed offset.
func (m moment) resets() bool {
	return m.Action == model.FetchOffsets && m.Offsets.Partitions()&^m.before.Group.Committed.Partitions() != 0
}

func (m moment) resetEnd() string {
	if m.config.ResetToLatest {
		return "end"
	}
	return "start"
}

// offsets reads as "offset 1", or as "offset 1 of p0 and offset 0 of p1".
func (m moment) offsets(offsets model.Offsets) string {
	var parts []string
	for p := range offsets.Partitions().All {
		parts = append(parts, fmt.Sprint("offset ", offsets[p].Number()))
		if m.config.Partitions > 1 {
			parts[len(parts)-1] += fmt.Sprint(" of p", p)
		}
	}
	return strings.Join(parts, " and ")
}

func (m moment) partitions(set model.Set[model.Partition]) string {
	switch {
	case m.config.Partitions == 1:
		return "the partition"
	case set.Len() == 1 && set.Has(0):
		return "p0"
	case set.Len() == 1:
		return "p1"
	}
	return "both partitions"
}

func series(records model.Set[model.Record]) string { return english.WordSeries(names(records), "and") }
