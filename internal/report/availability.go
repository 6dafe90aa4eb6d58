package report

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"kafkamc/check"
	"kafkamc/invariants"
)

// availabilitySentences say what can be down while writes go on, or whether they resume after the events.
func availabilitySentences(r check.Result) []string {
	a := r.Availability
	sentences := []string{availabilitySentence(r)}
	if a.ZonesDown != nil {
		sentences = append(sentences, zonesSentence(*a.ZonesDown, len(r.Settings.ZoneNames()), *a.ZoneOutage))
	}
	if a.AfterEvents != "" { // What follows on the events would read as a contradiction.
		for i, sentence := range sentences {
			sentences[i] = "Before the events, w" + strings.TrimPrefix(sentence, "W")
		}
	}
	if a.AssumesQuorum {
		sentences = append(sentences, "That depends on where the controllers are, since they need their quorum; say so with --controllers.")
	}
	if sentence, told := resumptions[a.AfterEvents]; told {
		sentences = append(sentences, sentence)
	}
	return sentences
}

var resumptions = map[invariants.Resumption]string{
	invariants.AlwaysResumes:    "After the events writes go on, even while what they took down stays away.",
	invariants.SometimesResumes: "After the events WRITES STOP in some runs, while what they took down stays away.",
	invariants.NeverResumes:     "After the events WRITES STOP in every run, while what they took down stays away.",
}

func zonesSentence(down, zones int, stop invariants.Outage) string {
	without := fmt.Sprintf("%s %s down", english.PluralWord(len(stop.Zones), "zone", ""), english.WordSeries(stop.Zones, "and"))
	switch {
	case stop.NoQuorum:
		without += ", because the controller has no quorum"
	case stop.Error != "":
		without += ": they fail with " + stop.Error
	}
	if down == 0 {
		return "Writes stop with " + without + "."
	}
	return fmt.Sprintf("Writes go on with any %d of %d zones down, and stop with %s.", down, zones, without)
}

func availabilitySentence(r check.Result) string {
	down, rf := r.Availability.BrokersDown, r.Settings.RF
	sentence := fmt.Sprintf("Writes go on with %d of %d brokers down", down, rf)
	switch {
	case rf == 1:
		return "Writes stop when the only broker is down."
	case down == 0:
		sentence = fmt.Sprintf("Writes need all %d brokers", rf)
	}
	if r.Availability.NoQuorum {
		sentence += fmt.Sprintf("; with %d down they stop, because the controller has no quorum", down+1)
	} else if down+1 < rf && r.Availability.Error != "" {
		sentence += fmt.Sprintf("; with %d down, they fail with %s", down+1, r.Availability.Error)
	}
	return sentence + "."
}

func neverWritableSentence(a check.Availability) string {
	sentence := "WARNING: NO WRITE IS EVER ACKNOWLEDGED with these settings, even with every broker up"
	if a.Error != "" {
		sentence += ": the producer gets " + a.Error
	}
	return sentence + `. "holds" says nothing here.`
}
