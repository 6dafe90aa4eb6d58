package report

import (
	"fmt"

	"kafkamc/check"
	"kafkamc/internal/advise"
)

// writeZoneAdvice says what it takes for writes to go on with a zone down.
func writeZoneAdvice(p *textPage, a advise.Advice, bounds check.Bounds, maxRF int) {
	if a.Dilemma != nil {
		p.alert("Two zones cannot give both durability and availability, even with a third site for the controllers. " +
			"A zone that can meet min.isr alone can acknowledge records that the other lacks; one that cannot stops writing without the other.")
		p.paragraph(dilemmaSentences(*a.Dilemma, bounds)...)
	}
	if a.ZonesUndecided {
		p.alert("The search for what it takes to outlast a zone was cut short.")
	}
	switch {
	case a.ZoneOption != nil:
		p.paragraph("With the next option, the properties hold and writes also go on with any one zone down.")
		writeOption(p, "For availability: ", *a.ZoneOption, a)
	case a.NoZoneOption && a.Verdict() == check.Holds:
		p.paragraph(fmt.Sprintf("With a replication factor of at most %d, no candidate that keeps the properties "+
			"lets writes go on with any one zone down.", maxRF))
	}
}

var sacrifices = map[advise.Sacrifice]string{
	{}:                                     "Yours has more replicas, and was left out of that search.",
	{Availability: true}:                   "Yours gives up availability.",
	{Durability: true}:                     "Yours gives up durability.",
	{Availability: true, Durability: true}: "Yours gives up both.",
}

func dilemmaSentences(d advise.Dilemma, bounds check.Bounds) []string {
	evidence := fmt.Sprintf("Writes stop with some zone down in %d of the %d ways to choose min.isr and up to %d replicas. "+
		"In the rest, %s lose an acknowledged record, even with acks=all and fsync.", d.Stop, d.Stop+d.Lose, d.MaxRF, d.Faults)
	if !bounds.Allow(d.Faults) {
		evidence += " The bounds below leave out that pair of faults."
	}
	verdict := sacrifices[d.Current]
	if d.ThreeZones {
		verdict += " A replica in each of three zones, with min.isr=2, gives up neither."
	}
	return []string{evidence, verdict}
}
