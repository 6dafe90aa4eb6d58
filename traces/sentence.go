package traces

import (
	"fmt"
	"slices"
	"strings"

	"kafkamc/model"
)

// sentence tells the last step as an operator would.
func (s *story) sentence() string {
	step := s.steps[len(s.steps)-1]
	var text string
	switch step.Action {
	case model.Send, model.Reply, model.Disconnect, model.DropConnection, model.ExpireBatch, model.RestartProducer:
		text = s.producerSentence(step)
	case model.Append, model.Deduplicate, model.Reject:
		text = s.requestSentence(step)
	case model.Fetch, model.Report, model.Truncate:
		text = s.followerSentence(step)
	case model.ProposeExpand, model.ProposeShrink, model.Lead, model.LearnISR, model.Follow:
		text = s.leaderSentence(step)
	case model.Stop, model.Kill, model.Isolate, model.CutPower, model.WipeDisk, model.TearRoll:
		text = s.failureSentence(step)
	default:
		text = s.controllerSentence(step) + s.election(step)
	}
	return text + s.commits(step)
}

func (s *story) producerSentence(step model.Step) string {
	failed := ""
	if set := s.now().Failed() &^ s.before().Failed(); set != 0 {
		failed = fmt.Sprintf(", and reports %s as failed", andList(recordNames(set)))
	}
	switch step.Action {
	case model.Send:
		return s.sendSentence(step)
	case model.Reply:
		if step.Error == model.NoError {
			return fmt.Sprintf("producer gets the ack for %s", step.Record)
		}
		text := fmt.Sprintf("producer gets %s for %s", step.Error, step.Record)
		if step.Renumbered && failed == "" {
			return text + ", bumps its epoch and starts again at sequence 0"
		}
		return text + failed
	case model.Disconnect:
		return fmt.Sprintf("producer loses its connection to %s with no answer for %s%s", step.Broker, andList(recordNames(step.Unanswered)), failed)
	case model.DropConnection:
		text := fmt.Sprintf("producer's connection to %s drops", step.Broker)
		if s.config.Producer.Acks != model.Acks0 {
			return fmt.Sprintf("%s with no answer for %s%s", text, andList(recordNames(step.Unanswered)), failed)
		}
		if gone := step.Unanswered &^ s.now().Unconfirmed(); gone != 0 {
			return fmt.Sprintf("%s, and %s with it", text, andList(recordNames(gone)))
		}
		return text
	case model.ExpireBatch:
		return fmt.Sprintf("delivery.timeout.ms passes, and producer reports %s as failed", step.Record)
	default:
		if s.config.Producer.Idempotence {
			return "the application restarts, with a new producer id"
		}
		return "the application restarts"
	}
}

func (s *story) sendSentence(step model.Step) string {
	if step.Merged != 0 {
		return fmt.Sprintf("producer sends %s to %s again, as one batch", andList(recordNames(step.Merged)), step.Broker)
	}
	text := fmt.Sprintf("producer sends %s to %s", step.Record, step.Broker)
	if s.config.Producer.Acks == model.Acks0 {
		return text + " and counts it as sent"
	}
	if slices.ContainsFunc(s.steps[:len(s.steps)-1], func(e model.Step) bool { return e.Action == model.Send && e.Record == step.Record }) {
		return text + " again"
	}
	return text
}

func (s *story) requestSentence(step model.Step) string {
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
		return fmt.Sprintf("%s rejects %s with %s", who, what, step.Error)
	case r.RecordsBelow(r.LogEnd()).Has(step.Record) && !step.Late:
		what += " again,"
	}
	return fmt.Sprintf("%s appends %s at offset %d", who, what, shownOffset(r, step.Offset))
}

func (s *story) followerSentence(step model.Step) string {
	was, is := s.before().Replica(step.Broker), s.now().Replica(step.Broker)
	who := step.Broker.String()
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

func (s *story) leaderSentence(step model.Step) string {
	r := s.before().Replica(step.Broker)
	direct := !s.config.Protocol.AlterPartition
	switch step.Action {
	case model.ProposeExpand:
		if direct {
			return fmt.Sprintf("%s finds %s caught up and adds it to the ISR", step.Broker, step.Peer)
		}
		return fmt.Sprintf("%s finds %s caught up and asks to add it to the ISR", step.Broker, step.Peer)
	case model.ProposeShrink:
		dropped := andList(brokerNames(r.ISR() &^ step.ISR))
		if direct {
			return fmt.Sprintf("%s drops %s from the ISR for lagging", step.Broker, dropped)
		}
		return fmt.Sprintf("%s asks to drop %s from the ISR for lagging", step.Broker, dropped)
	case model.Lead:
		if r.Leads() {
			return fmt.Sprintf("%s leads on in a new epoch, with ISR %s", step.Broker, isrText(step.ISR))
		}
		return fmt.Sprintf("%s starts to lead", step.Broker)
	case model.LearnISR:
		return fmt.Sprintf("%s learns that the ISR is %s", step.Broker, isrText(step.ISR))
	default:
		if step.Peer != 0 {
			return fmt.Sprintf("%s starts to follow %s and truncates nothing", step.Broker, step.Peer)
		}
		return fmt.Sprintf("%s learns that it no longer leads", step.Broker)
	}
}

func (s *story) failureSentence(step model.Step) string {
	r := s.before().Replica(step.Broker)
	switch step.Action {
	case model.Stop:
		return fmt.Sprintf("%s syncs its log and stops", step.Broker)
	case model.Kill:
		written := span(s.now().Replica(step.Broker), r.LogEnd(), step.Offset)
		if step.Peer != 0 {
			return fmt.Sprintf("%s fetches %s from %s, and crashes before the sync", step.Broker, written, step.Peer)
		}
		if step.Count > 0 {
			return fmt.Sprintf("%s appends %s, and crashes before the sync", step.Broker, written)
		}
		return fmt.Sprintf("%s crashes", step.Broker)
	case model.Isolate:
		return fmt.Sprintf("%s's network links turn unreliable", step.Broker)
	case model.CutPower:
		if step.Offset == r.LogEnd() {
			return fmt.Sprintf("%s loses power", step.Broker)
		}
		return fmt.Sprintf("%s loses power, and with it the unsynced %s", step.Broker, span(r, step.Offset, r.LogEnd()))
	case model.TearRoll:
		text := fmt.Sprintf("%s loses power just after a segment roll, which leaves a hole in place of %s",
			step.Broker, span(r, step.Offset, step.Offset+model.Offset(step.Count)))
		if end := s.now().Replica(step.Broker).LogEnd(); end < r.LogEnd() {
			text += ", and loses " + span(r, end, r.LogEnd())
		}
		return text
	default:
		return fmt.Sprintf("%s crashes and loses its disk", step.Broker)
	}
}

func (s *story) controllerSentence(step model.Step) string {
	leftELR := s.before().Controller().ELR &^ s.now().Controller().ELR
	switch step.Action {
	case model.AcceptISR:
		return fmt.Sprintf("controller accepts ISR %s from %s", isrText(step.ISR), step.Broker)
	case model.RefuseISR:
		return fmt.Sprintf("controller refuses ISR %s with %s", isrText(step.ISR), step.Error)
	case model.Fence:
		return fmt.Sprintf("controller fences %s", step.Broker)
	case model.Unfence:
		return fmt.Sprintf("controller unfences %s", step.Broker)
	case model.Register:
		text := step.Broker.String() + " restarts"
		if step.Unassigned {
			text += " on its new disk"
		}
		if leftELR.Has(step.Broker) {
			return text + "; after its unclean stop the controller drops it from the ELR"
		}
		return text + "; the controller registers it"
	case model.AssignDirectory:
		if leftELR != 0 {
			return fmt.Sprintf("%s reports its new disk, and the controller wrongly drops %s from the ELR", step.Broker, andList(brokerNames(leftELR)))
		}
		return fmt.Sprintf("%s reports its new disk, and may be elected from now on", step.Broker)
	case model.Elect:
		return "controller makes its periodic check of leaders"
	case model.MoveLeader:
		return "controller rebalances leaders"
	default:
		return fmt.Sprintf("controller lets %s shut down", step.Broker)
	}
}

func (s *story) election(step model.Step) string {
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
	default:
		if was.Leader == 0 && was.ISR.Len() == 1 {
			return fmt.Sprintf(" and elects %s as the last in the ISR", elected)
		}
		return fmt.Sprintf(" and elects %s", elected)
	}
}

// commits says what a leader's high watermark has just passed.
func (s *story) commits(step model.Step) string {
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
	return strings.ReplaceAll(strings.Join(brokerNames(set), ","), "b", "")
}

func andList(names []string) string {
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}
