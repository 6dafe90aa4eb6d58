package links

import (
	"kafkamc/internal/replay/cluster"
	"kafkamc/internal/replay/proxy"
)

// PassAssignments lets a restarted broker tell the controller of a new log directory.
func (c *Controller) PassAssignments(broker cluster.Node) {
	c.with(broker, func(l *brokerLink) { l.assignmentsHeld = false })
}

func (c *Controller) handleAssignment(call *proxy.Call, broker cluster.Node) {
	if Until(call.Context(), func() (bool, error) { return !c.link(broker).assignmentsHeld, nil }) == nil {
		call.Pass()
	}
}
