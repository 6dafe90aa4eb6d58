package trace

import (
	"fmt"

	"kafkamc/pipeline/model"
)

// Waiting says why steps that a reader may expect are not possible at the end of the run.
func (r Run) Waiting() (reasons []string) {
	s := r.End()
	for c := range model.Instance(model.Instances) {
		app := &s.Apps[c]
		waits := app.Consumer.Assigned&^app.Consumer.Position.Partitions() != 0 || app.Phase == model.Rewinding && r.Config.Rewind == model.ToCommitted
		switch {
		case app.Phase == model.Off && !app.Restarts && !s.Group.Rebalancing:
			reasons = append(reasons, fmt.Sprintf("No start of %s: a new member is a group-rebalance, unless one is under way.", c))
		case app.Phase == model.Off:
		case waits && r.Config.StableOffsets && s.Group.PendingOffsets() != model.Offsets{}:
			reasons = append(reasons, fmt.Sprintf("No offset for %s yet: it waits until the pending one has its marker.", c))
		case app.Phase != model.Polling && s.Transactions[r.Config.IDOf(s, c)].Preparing():
			reasons = append(reasons, fmt.Sprintf("No new transaction for %s yet: the last one still lacks a marker.", c))
		}
	}
	return reasons
}
