package traces

import (
	"slices"

	"kafkamc/internal/text/markup"
	"kafkamc/model"
	"kafkamc/traces/view"
)

func cuts(config *model.Config, s *model.State) (all []Cut) {
	for zone, other := range s.Cuts {
		all = append(all, Cut{Zone: config.Layout.Names[zone], OtherZone: config.Layout.Names[other]})
	}
	for b := range s.Brokers().All {
		if s.Replica(b).Unreliable() {
			all = append(all, Cut{Broker: int(b)})
		}
	}
	return all
}

func zones(layout *model.Layout) (all []Zone) {
	for z := range layout.Zones {
		all = append(all, Zone{layout.Names[z], int(layout.VotersByZone()[z])})
	}
	return all
}

// zoneLanes has every zone, also one without a broker, with the cuts that touch it.
func (t *Trace) zoneLanes(cuts []Cut) (lanes []view.Lane) {
	for _, z := range t.Zones {
		lane := view.Lane{Name: zoneTitle(z.Name)}
		if z.Voters > 0 {
			lane.Badges = []view.Badge{{Text: markup.Count(z.Voters, "controller voter"), Tone: view.Aside}}
		}
		for _, c := range cuts {
			switch ends := []string{c.Zone, c.OtherZone}; {
			case !slices.Contains(ends, z.Name):
			case c.OtherZone == "":
				lane.Cut = append(lane.Cut, "cut off from all other zones")
			default:
				lane.Cut = append(lane.Cut, "no link to "+zoneTitle(ends[1-slices.Index(ends, z.Name)]))
			}
		}
		lanes = append(lanes, lane)
	}
	return lanes
}

func brokerCut(b Broker, cuts []Cut) []string {
	switch {
	case b.CutOff:
		return []string{"cut off"}
	case slices.Contains(cuts, Cut{Broker: b.ID}):
		return []string{"links unreliable"}
	}
	return nil
}
