package traces

import (
	"slices"

	"kafkamc/invariants"
	"kafkamc/traces/view"
)

// A harmRule says what is wrong on a broker in the last state: a few words, and the records to point at. Those
// that the log lacks are drawn as missing. The words are empty if nothing is wrong there.
type harmRule func(a diagnosis, b Broker) (words string, records []string)

// harms show each property's violation in the picture. told is what the producer's lane says after the record's name.
var harms = map[string]struct {
	rule harmRule
	told string
}{
	invariants.NoLostAck.String():         {diagnosis.lostOn, "counts as safe, but is lost"},
	invariants.NoLostRead.String():        {rule: diagnosis.lostOn},
	invariants.NoDuplicate.String():       {rule: diagnosis.twiceOn},
	invariants.InOrder.String():           {rule: diagnosis.overtakenOn},
	invariants.NoGap.String():             {diagnosis.overtakenOn, "has failed, and leaves a gap"},
	invariants.LogMatching.String():       {rule: diagnosis.differsOn},
	invariants.FailedMeansAbsent.String(): {diagnosis.presentOn, "counts as failed, but is stored"},
	invariants.ProducerSurvives.String():  {told: "has stopped the producer"},
}

// markHarm points out, in the lanes of the last step, what breaks the property.
func (t *Trace) markHarm(property string, lanes []view.Lane) {
	harm, known := harms[property]
	if !known || len(t.Records) == 0 {
		return
	}
	a := diagnosis{Trace: t, record: t.Records[0], other: t.Records[len(t.Records)-1]}
	if harm.told != "" {
		lanes[0].Harm = a.record + " " + harm.told
	}
	if harm.rule == nil {
		return
	}
	for _, b := range a.end().Brokers {
		if words, records := harm.rule(a, b); words != "" {
			lane := &lanes[b.ID]
			lane.Harm, lane.Logs[0].Harmed = words, records
			lane.Logs[0].Missing = slices.DeleteFunc(slices.Clone(records), b.has)
		}
	}
}

func (b Broker) committed() []string { return b.records(0, b.HighWatermark) }

// lostOn marks the leader. If no replica has the record, it also marks each that had it.
func (a diagnosis) lostOn(b Broker) (string, []string) {
	end := a.end()
	leads, gone := b.Leads && b.ID == end.Controller.Leader, end.holders(a.record) == nil
	switch {
	case b.has(a.record):
	case gone && a.lostBy(b.ID) > 0:
		return a.record + " is gone", []string{a.record}
	case leads:
		return "the leader lacks " + a.record, []string{a.record}
	}
	return "", nil
}

func (a diagnosis) twiceOn(b Broker) (string, []string) {
	log := b.committed()
	if first := slices.Index(log, a.record); !b.Leads || first < 0 || !slices.Contains(log[first+1:], a.record) {
		return "", nil
	}
	return a.record + " is committed twice", []string{a.record}
}

func (a diagnosis) overtakenOn(b Broker) (string, []string) {
	at := slices.Index(b.committed(), a.other)
	if !b.Leads || at < 0 || slices.Contains(b.Log[:at], a.record) {
		return "", nil
	}
	return a.other + " is ahead of " + a.record, []string{a.record, a.other}
}

func (a diagnosis) presentOn(b Broker) (string, []string) {
	if !b.Leads || !slices.Contains(b.committed(), a.record) {
		return "", nil
	}
	return a.record + " is committed", []string{a.record}
}

// differsOn counts the earlier batch as an offset, since a hole may have taken its place on one broker.
func (a diagnosis) differsOn(b Broker) (string, []string) {
	whole := func(b Broker) []string {
		if b.EarlierBatch {
			return append([]string{""}, b.committed()...)
		}
		return b.committed()
	}
	for _, other := range a.end().Brokers {
		own, theirs := whole(b), whole(other)
		for offset := range min(len(own), len(theirs)) {
			if own[offset] != theirs[offset] {
				return "differs from " + other.name(), slices.DeleteFunc([]string{own[offset]}, func(entry string) bool { return entry == "" })
			}
		}
	}
	return "", nil
}
