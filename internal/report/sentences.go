package report

import (
	"fmt"

	"kafkamc/check"
	"kafkamc/fault"
	"kafkamc/internal/settings"
	"kafkamc/internal/text/markup"
	"kafkamc/model"
)

// maxFaultSets keeps a list of fault sets to a few lines.
const maxFaultSets = 21

func producerSentence(s settings.Settings) string {
	return map[settings.Freshness]string{
		settings.FreshOrEstablished: "The producer may be established, or new to the partition.",
		settings.Established:        "The producer is established: every replica holds an earlier batch of it.",
		settings.Fresh:              "The producer is fresh: no replica holds an earlier batch of it.",
	}[s.FreshProducer]
}

func boundsSentences(r check.Result) []string {
	whyLeftOut := map[fault.Kind]string{
		fault.ProducerRestart: "resending is the application's choice",
		fault.BatchSplit:      "it takes a batch above the topic's limit",
		fault.TornRoll:        "no file system is known to do it",
	}
	if !r.Expires() {
		whyLeftOut[fault.Expire] = "this producer has no delivery timeout"
	}
	sentences := countedSentences(r, whyLeftOut)
	if r.Bounds.Timing == model.Prompt {
		sentences = append(sentences, "This assumes that "+noStall(r)+" (--timing prompt); a stall may break more.")
	}
	return sentences
}

// noStall is what --timing prompt assumed in the release that wrote r. Older ones applied it only to the producer.
func noStall(r check.Result) string {
	if r.Model < check.PromptBrokersRevision {
		return "the producer never stalls"
	}
	return "neither the producer nor a broker stalls"
}

// glosses are for the kinds of fault whose names mean something else to people who run Kafka.
var glosses = [model.FaultKinds]string{
	fault.Rebalance: "a rebalance moves the leader", fault.Drop: "a drop ends the producer's connection", fault.Crash: "a crash keeps the page cache",
	fault.Partition: "a partition is of the network",
}

func glossSentences(b check.Bounds) []string {
	var clauses []string
	for kind, gloss := range glosses {
		if gloss != "" && (b.Faults[kind] > 0 || b.Any.Has(fault.Kind(kind))) {
			clauses = append(clauses, gloss)
		}
	}
	if clauses == nil {
		return nil
	}
	return []string{"A" + markup.Join(clauses, "; ")[1:] + "."}
}

func countedSentences(r check.Result, whyLeftOut map[fault.Kind]string) []string {
	b, s := r.Bounds, r.Settings
	if s.Events != "" && b.Any == 0 && b.Faults.Total() == 0 {
		return []string{"Bounds: " + markup.Count(b.Records, "record") + ", and no faults besides the events."}
	}
	var leftOut []string
	for kind := range model.FaultKinds {
		switch why := whyLeftOut[kind]; {
		case b.Faults[kind] > 0 || b.Any.Has(kind) || s.Zones == "" && model.OfZones(kind):
		case why != "":
			leftOut = append(leftOut, fmt.Sprintf("%s (%s)", kind, why))
		default:
			leftOut = append(leftOut, kind.String())
		}
	}
	sentences := []string{boundsSentence(b)}
	if leftOut != nil {
		sentences = append(sentences, "Faults left out: "+markup.Join(leftOut, ", ")+".")
	}
	return sentences
}

func boundsSentence(b check.Bounds) string { return "Bounds: " + boundsPhrase(b) + "." }

// boundsPhrase reads as "2 records and up to 2 faults (drop, at most 1 crash)".
func boundsPhrase(b check.Bounds) string {
	var kinds []string
	for _, kind := range b.Kinds().List() {
		switch limit := b.Faults[kind]; {
		case limit == 0:
		case int(limit) < b.MaxFaults:
			var only fault.Set
			only[kind] = limit
			kinds = append(kinds, "at most "+only.String())
		default:
			kinds = append(kinds, kind.String())
		}
	}
	records := markup.Count(b.Records, "record")
	counted := fmt.Sprintf("up to %s (%s)", markup.Count(b.MaxFaults, "fault"), markup.Join(kinds, ", "))
	switch {
	case b.Any != 0 && kinds != nil:
		return fmt.Sprintf("%s, and besides them %s", anyNumberOf(b.Any), counted)
	case b.Any != 0:
		return anyNumberOf(b.Any)
	case kinds == nil:
		return records + " and no faults"
	}
	return records + " and " + counted
}

// stops say why a search ended early, and what may help.
var stops = map[check.Reason]struct{ cause, remedy string }{
	check.Timeout:     {"ran out of time", " Raise --timeout, or lower --records or --max-faults."},
	check.Memory:      {"ran out of memory", " Raise --memory, or lower --records or --max-faults."},
	check.Capacity:    {"met a run that outgrew the model's logs, requests or epochs", " Lower --records or --max-faults."},
	check.Client:      {"met a failure in which this client's behaviour is not known, and Java's stood in", ""},
	check.Unproved:    {"found neither a proof nor a run for some larger fault sets", " Count the faults to search those."},
	check.Interrupted: {"was interrupted", ""},
	check.OtherShards: {"left some fault sets to other shards", ""},
}

// StopCause ends the sentence "The search ...".
func StopCause(reason check.Reason) string { return stops[reason].cause }

// incompleteSentence is empty where the verdicts say it all.
func incompleteSentence(r check.Result) string {
	i := r.Incomplete
	switch stop := stops[i.Reason]; {
	case i.Reason == check.Input:
		return "Incomplete: mc could not apply " + i.Place + "."
	case i.Reason == check.Walked:
		return `Nothing was searched: this run was chosen in "mc explore". For verdicts and the shortest runs, use "mc check".`
	case len(i.Unfinished) > 0 || r.Limited() && r.HasUnknown():
		return "Incomplete: the search " + stop.cause + "." + stop.remedy
	case r.Limited():
		return "The verdicts are complete, but the search for a shortest trace " + stop.cause + "."
	}
	return ""
}

func faultSetList(sets []fault.Set) string {
	names := make([]string, len(sets))
	for i, set := range sets {
		names[i] = markup.Unbroken(set.String())
	}
	return shortList(names, maxFaultSets)
}

func progressSentences(r check.Result) []string {
	i := r.Incomplete
	if r.Bounds.Any != 0 && i.Unfinished[0].Total() == 0 {
		return []string{"No fault set is settled for every property."}
	} else if r.Bounds.Any != 0 {
		return []string{"Not finished: " + faultSetList(i.Unfinished) + ", and what includes one of these."}
	}
	finished := "none"
	if len(i.Finished) > 0 {
		finished = faultSetList(i.Finished)
	}
	return []string{
		"Fault sets finished: " + finished + ".",
		"Not finished: " + faultSetList(i.Unfinished) + ".",
	}
}
