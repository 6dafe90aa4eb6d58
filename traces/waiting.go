package traces

import (
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"

	"kafkamc/internal/text/markup"
	"kafkamc/model"
)

// A moment is a state with the steps that are possible in it.
type moment struct {
	*model.State
	config *model.Config
	next   []model.Step
}

// Waiting says why steps that a reader may expect are not among next, the steps that are possible in s.
func Waiting(config model.Config, s *model.State, next []model.Step) (reasons []string) {
	m := moment{s, &config, next}
	for r := model.Record(1); int(r) <= config.Records; r++ {
		reasons = append(reasons, m.noAck(r), m.noAppend(r))
	}
	reasons = append(reasons, m.noSend(), m.noFetch(), m.noElection())
	return slices.DeleteFunc(reasons, func(reason string) bool { return reason == "" })
}

func (m moment) offers(actions ...model.Action) bool {
	return slices.ContainsFunc(m.next, func(step model.Step) bool { return slices.Contains(actions, step.Action) })
}

func (m moment) noAck(r model.Record) string {
	b, offset, held := m.Held(r)
	if !held {
		return ""
	}
	leader := m.Replica(b)
	var lacking, silent []int
	for f := range m.config.Awaited(m.State, b, offset).All {
		if other := m.Replica(f); other.LogEnd() > offset && other.RecordAt(offset) == leader.RecordAt(offset) {
			silent = append(silent, int(f))
		} else {
			lacking = append(lacking, int(f))
		}
	}
	var clauses []string
	if lacking != nil {
		clauses = append(clauses, fmt.Sprintf("%s %s", agreeing(lacking, "lacks", "lack"), r))
	}
	if silent != nil {
		clauses = append(clauses, fmt.Sprintf("%s %s, but %s learns that only from the next fetch", agreeing(silent, "has", "have"), r, b))
	}
	if leader.ISR().Len() < m.config.MinISROf(m.State, b) {
		clauses = append(clauses, tooFewReplicas(m.config, m.State, b))
	}
	if clauses == nil {
		clauses = []string{fmt.Sprintf("%s has yet to move its high watermark past it", b)}
	}
	return fmt.Sprintf("No ack for %s yet: %s.", r, markup.Join(clauses, "; "))
}

func (m moment) noAppend(r model.Record) string {
	b, queued := m.Queued(r)
	if !queued {
		return ""
	}
	return fmt.Sprintf("No append of %s yet: %s takes one request at a time from a connection, and an earlier one is not finished.", r, b)
}

func (m moment) noSend() string {
	flying, settled, producer := m.InFlight(), m.Acked()|m.Failed(), m.config.Producer
	retries, unsent := m.Open()&^flying, m.config.Records-len(recordNames(m.Open()|settled))
	leader := m.Controller().Leader
	switch _, stopped := m.Stopped(); {
	case m.offers(model.Send):
		return ""
	case stopped:
		return "No send: a fatal error has stopped the producer."
	case retries == 0 && unsent == 0 && flying == 0:
		return fmt.Sprintf("No further record: the bounds allow %d (--records).", m.config.Records)
	case retries == 0 && unsent == 0:
		return ""
	case leader == 0 || !m.Replica(leader).Up():
		return "No send yet: the producer knows of no leader that is up."
	case flying != 0 && producer.MaxInFlight == 1:
		return fmt.Sprintf("No send yet: only one request may be in flight, and %s has no answer.", andList(recordNames(flying)))
	case flying != 0:
		names := recordNames(flying)
		return fmt.Sprintf("No send yet: the producer first waits for its %s with %s to end.", english.PluralWord(len(names), "request", ""), andList(names))
	}
	return ""
}

func (m moment) noFetch() string {
	switch leader := m.Controller().Leader; {
	case m.config.Brokers() == 1 || leader == 0 || m.offers(model.Fetch, model.Report, model.Truncate):
		return ""
	case !m.Replica(leader).Up():
		return fmt.Sprintf("No fetch: the leader, %s, is down.", leader)
	case !m.Replica(leader).Leads():
		return fmt.Sprintf("No fetch yet: %s is elected, but has not heard of it.", leader)
	}
	return ""
}

func (m moment) noElection() string {
	c := m.Controller()
	elects := slices.ContainsFunc(m.next, func(step model.Step) bool { return step.Elected != 0 })
	switch leaderless := c.Leader == 0 || !m.Replica(c.Leader).Up(); {
	case elects || !leaderless:
		return ""
	case m.NoQuorum():
		return "No election: the controller has no quorum."
	case c.Leader != 0:
		return ""
	case c.ISR|c.ELR == 0:
		return "No election: no replica is left in the ISR or the ELR."
	}
	return fmt.Sprintf("No election: the controller waits for %s, since only a replica in the ISR or the ELR may lead.",
		english.WordSeries(brokerNames(c.ISR|c.ELR), "or"))
}
