package pipeline

import (
	"slices"

	"kafkamc/check"
	"kafkamc/fault"
	"kafkamc/internal/text/markup"
	"kafkamc/pipeline/model"
)

var commitRules = map[model.Commit]string{
	model.InPoll:     "The client commits its position inside poll and close.",
	model.OnTimer:    "The client commits on a timer whatever it has handed to the application.",
	model.AtNextPoll: "The client commits a batch on a timer, once poll has been called again.",
	model.Marked:     "The client commits on a timer the records whose handler has returned.",
}

// IdealLogs is the assumption of a search without the loss of any log.
const IdealLogs = `Kafka is assumed to keep each write that it acknowledges, and to store it once; "mc check" tells.`

// Assumptions say what the verdicts take for granted, besides the settings and the bounds.
func (s Setup) Assumptions(b check.Bounds) (sentences []string) {
	can, _ := s.Can()
	add := func(applies bool, sentence string) {
		if applies {
			sentences = append(sentences, sentence)
		}
	}
	add(can&^b.Kinds() != 0, "Faults left out: "+markup.Join((can&^b.Kinds()).List(), ", ")+".")
	add(s.config.Commit.Automatic(), commitRules[s.config.Commit])
	add(s.config.OneAtATime, "The client commits each record before it returns it.")
	add(s.Client.Name == "kafka-streams", "State stores and repartition topics are not checked.")
	add(!s.onlyNew && !s.onlyEstablished, "The group may be new, or have a committed offset. For the sets that harm the second alone, add --new-group=false.")
	add(s.works(s.Model(b.Records)), `Without faults, each record is handled once. "At rest" says nothing of how long that takes.`)
	loses := slices.ContainsFunc(b.Kinds().List(), func(kind fault.Kind) bool { return kind >= fault.LoseInput })
	add(!loses, IdealLogs)
	return sentences
}
