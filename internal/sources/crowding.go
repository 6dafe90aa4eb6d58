package sources

import (
	"errors"
	"fmt"
	"slices"

	"kafkamc/internal/settings"
)

// placementWarnings name the partitions with too many replicas in one zone, and brokers without a rack.
func (c Configuration) placementWarnings(s settings.Settings) (warnings []string) {
	for _, p := range c.placements {
		if p.err != nil && len(c.topology.zones) > 0 && !errors.Is(p.err, errUndescribed) {
			warnings = append(warnings, settings.PlacementWarning+errors.Unwrap(p.err).Error())
		}
	}
	for i, p := range c.placements {
		alike := func(other placement) bool { return other.replicas == p.replicas && other.most == p.most }
		harm := c.crowding(p.layout, s.MinISR)
		if harm == "" || slices.ContainsFunc(c.placements[:i], alike) {
			continue
		}
		var partitions []placed
		for _, other := range c.placements {
			if alike(other) {
				partitions = append(partitions, other.partitions...)
			}
		}
		warnings = append(warnings, fmt.Sprintf("%s%s has %d of %d replicas in one zone in %s, so with min.isr=%d %s",
			settings.PlacementWarning, c.Topic, p.most, p.replicas, partitionList(partitions, zoneNote), s.MinISR, harm))
	}
	return warnings
}

func zoneNote(p placed) string {
	if len(p.Lists()) > 1 {
		return " (" + p.fullest + ", being reassigned)"
	}
	return " (" + p.fullest + ")"
}

// crowding is the harm that the fullest zone does, if any. One replica is never too many, and that
// writes stop counts only if the brokers allow a spread with which they would not.
func (c Configuration) crowding(l layout, minISR int) string {
	if l.most < 2 {
		return ""
	}
	minISR = min(minISR, l.replicas)
	alone := minISR <= l.most
	stops := minISR > l.replicas-l.most && minISR <= l.replicas-c.topology.evenSpread(l.replicas)
	switch {
	case alone && stops:
		return "an acknowledged record may be in that zone alone, and acks=all writes stop without it; an even spread would keep them going"
	case alone:
		return "an acknowledged record may be in that zone alone"
	case stops:
		return "acks=all writes stop without that zone; an even spread would keep them going"
	}
	return ""
}
