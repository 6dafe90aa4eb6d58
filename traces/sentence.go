package traces

import (
	"fmt"
	"slices"
	"strings"

	"kafkamc/model"
)

// sentences describe the steps that are not faults. The model's table of faults has a template for each of those.
var sentences = map[model.Action]func(*execution, model.Step) string{
	model.Send: (*execution).sendSentence, model.Reply: (*execution).replySentence, model.Disconnect: (*execution).replySentence,
	model.CloseFenced: (*execution).replySentence,

	model.Append: (*execution).requestSentence, model.Deduplicate: (*execution).requestSentence, model.Reject: (*execution).requestSentence,

	model.Fetch: (*execution).followerSentence, model.Report: (*execution).followerSentence, model.Truncate: (*execution).followerSentence,

	model.ProposeExpand: (*execution).alterPartitionSentence, model.ProposeShrink: (*execution).alterPartitionSentence,

	model.Lead: (*execution).metadataSentence, model.LearnISR: (*execution).metadataSentence, model.Follow: (*execution).metadataSentence,

	model.Register: (*execution).registerSentence, model.AssignDirectory: (*execution).directorySentence, model.AssignEarly: (*execution).directorySentence,

	model.Heal: (*execution).healSentence, model.StopVoters: (*execution).votersSentence, model.StartVoters: (*execution).votersSentence,

	model.SetConfig: (*execution).configSentence, model.LearnConfig: (*execution).configSentence,

	model.ForceElection: (*execution).operatorSentence, model.Reassign: (*execution).operatorSentence, model.CancelReassign: (*execution).operatorSentence,

	model.AcceptISR: func(_ *execution, step model.Step) string {
		return fmt.Sprintf("controller accepts ISR %s from %s", isrText(step.ISR), step.Broker)
	},
	model.RefuseISR: func(_ *execution, step model.Step) string {
		return fmt.Sprintf("controller refuses ISR %s with %s", isrText(step.ISR), step.Error)
	},
	model.Fence:   func(_ *execution, step model.Step) string { return "controller fences " + step.Broker.String() },
	model.Unfence: func(_ *execution, step model.Step) string { return "controller unfences " + step.Broker.String() },
	model.Stop:    func(_ *execution, step model.Step) string { return step.Broker.String() + " syncs its log and stops" },
	model.Renumber: func(*execution, model.Step) string {
		return "an error on another partition makes producer bump its epoch for this one too"
	},
	model.Elect: func(*execution, model.Step) string { return "controller makes its periodic check of leaders" },
}

// sentence describes the last step as an operator would.
func (s *execution) sentence() (text string, err error) {
	step := s.steps[len(s.steps)-1]
	if kind, isFault := step.Action.Fault(); isFault {
		text, err = narrate(model.Narration(kind), faultContext{s, step})
	} else {
		text = sentences[step.Action](s, step)
	}
	return text + s.completion(step) + s.election(step) + s.commits(step) + s.consequences(step) + s.events(step), err
}

func (s *execution) replySentence(step model.Step) string {
	now := faultContext{s, step}
	failed := now.GivesUp()
	if failed != "" {
		failed = ", and " + failed
	}
	text := fmt.Sprintf("producer gets %s for %s%s", step.Error, step.Record, s.refusal(step))
	switch {
	case step.Action == model.CloseFenced && s.FireAndForget():
		return fmt.Sprintf("producer finds %s gone from its metadata, and closes the connection%s", step.Broker, failed)
	case step.Action == model.CloseFenced:
		return fmt.Sprintf("producer finds %s gone from its metadata, and closes the connection with no answer for %s%s", step.Broker, now.Unanswered(), failed)
	case step.Action == model.Disconnect && s.FireAndForget():
		return fmt.Sprintf("producer loses its connection to %s before all of %s is written%s", step.Broker, now.Unanswered(), failed)
	case step.Action == model.Disconnect:
		return fmt.Sprintf("producer loses its connection to %s with no answer for %s%s", step.Broker, now.Unanswered(), failed)
	case step.Error == model.NoError:
		return s.ackSentence(step)
	case step.Error == model.MessageTooLarge && s.now().Open().Has(step.Record):
		return text + ", and splits the batch to send it again"
	case step.Renumbered && failed == "":
		return text + ", bumps its epoch and starts again at sequence 0"
	}
	return text + failed
}

func (s *execution) ackSentence(step model.Step) string {
	text := fmt.Sprintf("producer gets the ack for %s", step.Record)
	if earlier := s.now().Acked() &^ s.before().Acked() &^ step.Record.Set(); earlier != 0 {
		return text + ", and takes it for an ack of " + andList(recordNames(earlier)) + " too"
	}
	if s.now().Open().Has(step.Record) {
		return text + ", but ignores it while an earlier batch is open"
	}
	return text
}

func (s *execution) sendSentence(step model.Step) string {
	if step.Merged != 0 {
		return fmt.Sprintf("producer sends %s to %s again, as one batch", andList(recordNames(step.Merged)), step.Broker)
	}
	text := fmt.Sprintf("producer sends %s to %s", step.Record, step.Broker)
	if step.Partial {
		return text + ", but the socket takes only a part of it"
	}
	if s.config.Producer.Acks == model.Acks0 {
		return text + " and counts it as sent"
	}
	if slices.ContainsFunc(s.steps[:len(s.steps)-1], func(e model.Step) bool { return e.Action == model.Send && e.Record == step.Record }) {
		return text + " again"
	}
	return text
}

func (s *execution) requestSentence(step model.Step) string {
	r := s.before().Replica(step.Broker)
	who, what := step.Broker.String(), step.Record.String()
	if r.Leads() && s.before().Controller().Leader != step.Broker {
		who += ", still believing that it leads,"
	}
	if step.Late {
		what = "a late " + what + " from the old connection"
	}
	switch {
	case step.Action == model.Deduplicate && r.RecordAt(step.Offset) != step.Record:
		return fmt.Sprintf("%s takes %s for a retry of %s, which had the same sequence, and does not append it", who, what, r.RecordAt(step.Offset))
	case step.Merged != 0:
		return fmt.Sprintf("%s has %s but rejects the batch as out of order: it remembers none like it", who, what)
	case step.Action == model.Deduplicate:
		return fmt.Sprintf("%s recognises %s and does not append it twice", who, what)
	case step.Forgotten:
		return fmt.Sprintf("%s has %s but rejects it as out of order: after a restart it remembers only the last batch", who, what)
	case step.Action == model.Reject:
		return fmt.Sprintf("%s rejects %s with %s%s", who, what, step.Error, s.refusal(step))
	case r.RecordsBelow(r.LogEnd()).Has(step.Record) && !step.Late:
		what += " again,"
	}
	return fmt.Sprintf("%s appends %s at offset %d", who, what, shownOffset(r, step.Offset))
}

func (s *execution) followerSentence(step model.Step) string {
	was, is := s.before().Replica(step.Broker), s.now().Replica(step.Broker)
	who := step.Broker.String()
	if step.Late {
		return fmt.Sprintf("%s gets a slow answer from when %s led, which now carries the %s that %[2]s has copied since",
			who, step.Peer, span(is, was.LogEnd(), is.LogEnd()))
	}
	if step.Action != model.Truncate && is.LeaderEpoch() != s.now().Replica(step.Peer).LeaderEpoch() {
		who += ", still in an old epoch,"
	}
	switch {
	case step.Action == model.Truncate && !s.config.Protocol.EpochTruncation && was.LeaderEpoch() <= is.LeaderEpoch() && is.LogEnd() == was.HighWatermark():
		return fmt.Sprintf("%s follows %s and truncates to its own high watermark, dropping %s", who, step.Peer, span(was, is.LogEnd(), was.LogEnd()))
	case step.Action == model.Truncate:
		return fmt.Sprintf("%s truncates %s to follow %s", who, span(was, is.LogEnd(), was.LogEnd()), step.Peer)
	case step.Count > 0:
		return fmt.Sprintf("%s fetches %s from %s", who, span(is, was.LogEnd(), is.LogEnd()), step.Peer)
	case step.Action == model.Fetch:
		return fmt.Sprintf("%s fetches from %s and learns its high watermark", who, step.Peer)
	default:
		return fmt.Sprintf("%s fetches again, so %s knows that it has %s", who, step.Peer, span(is, 0, is.LogEnd()))
	}
}

func (s *execution) alterPartitionSentence(step model.Step) string {
	add, drop := "asks to add", "asks to drop"
	if !s.config.Protocol.AlterPartition {
		add, drop = "adds", "drops"
	}
	if step.Action == model.ProposeExpand {
		return fmt.Sprintf("%s finds %s caught up and %s it to the ISR", step.Broker, step.Peer, add)
	}
	dropped := s.before().Replica(step.Broker).ISR() &^ step.ISR
	return fmt.Sprintf("%s %s %s from the ISR for lagging", step.Broker, drop, andList(brokerNames(dropped)))
}

func (s *execution) metadataSentence(step model.Step) string {
	switch {
	case step.Action == model.LearnISR:
		return fmt.Sprintf("%s learns that the ISR is %s", step.Broker, isrMembers(step.ISR))
	case step.Action == model.Lead && s.before().Replica(step.Broker).Leads():
		return fmt.Sprintf("%s leads on in a new epoch, with ISR %s", step.Broker, isrText(step.ISR))
	case step.Action == model.Lead:
		return fmt.Sprintf("%s starts to lead", step.Broker)
	case step.Peer != 0:
		return fmt.Sprintf("%s starts to follow %s and truncates nothing", step.Broker, step.Peer)
	}
	return fmt.Sprintf("%s learns that it no longer leads", step.Broker)
}

func (s *execution) leftELR() model.BrokerSet {
	return s.before().Controller().ELR &^ s.now().Controller().ELR
}

func (s *execution) registerSentence(step model.Step) string {
	text := step.Broker.String() + " restarts"
	if step.Unassigned {
		text += " on its new disk"
	}
	if s.leftELR().Has(step.Broker) {
		return text + "; after its unclean stop the controller drops it from the ELR"
	}
	return text + "; the controller registers it"
}

func (s *execution) directorySentence(step model.Step) string {
	text, isr := step.Broker.String()+" reports its new disk", s.now().Controller().ISR
	if step.Action == model.AssignEarly {
		text += " before it registers"
	}
	switch left := s.leftELR() &^ isr; {
	case left != 0 && step.Election != model.Unclean:
		return fmt.Sprintf("%s, and the controller wrongly drops %s from the ELR", text, andList(brokerNames(left)))
	case (s.before().Controller().ISR &^ isr).Has(step.Broker):
		return text + ", so the controller drops it from the ISR"
	case step.Elected != 0:
		return text + "; the controller records that"
	case step.Action == model.AssignDirectory:
		return text + ", and may be elected from now on"
	}
	return text
}

func (s *execution) election(step model.Step) string {
	was, elected := s.before().Controller(), step.Elected.String()
	if step.Action == model.Unfence && step.Elected == step.Broker {
		elected = "it"
	}
	switch step.Election {
	case model.NoElection:
		if was.Leader != 0 && s.now().Controller().Leader == 0 {
			return ", which leaves no leader"
		}
		return ""
	case model.FromELR:
		return fmt.Sprintf(" and elects %s from the ELR", elected)
	case model.LastKnownLeader:
		return fmt.Sprintf(" and elects %s as the last known leader", elected)
	case model.Unclean:
		return fmt.Sprintf(" and elects %s from outside the ISR", elected)
	case model.FromISR:
		if was.Leader == 0 && was.ISR.Len() == 1 {
			return fmt.Sprintf(" and elects %s as the last in the ISR", elected)
		}
	}
	return fmt.Sprintf(" and elects %s", elected)
}

// commits says what a leader's high watermark has just passed.
func (s *execution) commits(step model.Step) string {
	for b := range s.now().Brokers().All {
		was, is := s.before().Replica(b), s.now().Replica(b)
		if names := logNames(is, was.HighWatermark(), is.HighWatermark()); is.Leads() && len(names) > 0 {
			return fmt.Sprintf("%s commits %s", subject(step, b), recordList(names))
		}
	}
	return ""
}

// subject starts a second clause about b, without naming it twice.
func subject(step model.Step, b model.BrokerID) string {
	if step.Broker == b && step.Action != model.RefuseISR {
		return " and"
	}
	return "; " + b.String()
}

func recordList(names []string) string {
	if len(names) == 2 && names[0] == names[1] && names[0] != Hole {
		return "both copies of " + names[0]
	}
	return strings.ReplaceAll(strings.Join(names, ", "), Hole, "a hole")
}

// span names a stretch of a log.
func span(r *model.Replica, from, end model.Offset) string {
	if names := logNames(r, from, end); len(names) > 0 {
		return recordList(names)
	}
	if from < end {
		return "the older data"
	}
	return "nothing"
}

func brokerNames(set model.BrokerSet) []string {
	var names []string
	for b := range set.All {
		names = append(names, b.String())
	}
	return names
}

func isrText(set model.BrokerSet) string {
	return strings.Join(brokerNames(set), ",")
}

// isrMembers follows "the ISR is".
func isrMembers(set model.BrokerSet) string {
	if set.Len() == 1 {
		return "only " + isrText(set)
	}
	return isrText(set)
}

func andList(names []string) string {
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}
