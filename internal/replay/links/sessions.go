package links

import (
	"context"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"kafkamc/internal/replay/cluster"
	"kafkamc/internal/replay/proxy"
)

// Session is what becomes of a broker's heartbeats.
type Session uint8

// The states of a session.
const (
	// Renewed: they pass, and the link repeats the last, so that the session outlasts a slow or
	// dead broker for as long as need be.
	Renewed Session = iota
	// Silent: none passes, so the session times out.
	Silent
	// Starting: they pass, but without the broker's request to be unfenced.
	Starting
	// Stopping: the request to shut down is the last to pass, and its answer is lost.
	Stopping
	// Deserting is Renewed, except that the link grants the request to shut down, unknown to the controller.
	Deserting
)

// HeartbeatInterval is how often brokers are to send heartbeats, and the link repeats them.
const HeartbeatInterval = 200 * time.Millisecond

// SetSession decides the fate of a broker's heartbeats from now on.
func (c *Controller) SetSession(broker cluster.Node, session Session) {
	c.with(broker, func(l *brokerLink) { l.session = session })
}

// Recovered reports whether a broker has asked to be unfenced, as it does once its logs are loaded.
func (c *Controller) Recovered(broker cluster.Node) bool {
	heartbeat := c.link(broker).heartbeat
	return heartbeat != nil && !heartbeat.WantFence
}

// ShutdownGranted reports whether the controller has answered a Stopping broker.
func (c *Controller) ShutdownGranted(broker cluster.Node) bool {
	return c.link(broker).session == Silent
}

func (c *Controller) handleHeartbeat(call *proxy.Call, heartbeat *kmsg.BrokerHeartbeatRequest) {
	broker := cluster.Node(heartbeat.BrokerID)
	session := c.link(broker).session
	if session == Deserting && heartbeat.WantShutdown {
		call.Answer(&kmsg.BrokerHeartbeatResponse{Version: heartbeat.Version, IsCaughtUp: true, ShouldShutdown: true})
		return
	}
	c.with(broker, func(l *brokerLink) { l.heartbeat, session = heartbeat, l.session })
	switch {
	case session == Stopping && heartbeat.WantShutdown:
		if _, err := call.Forward(); err == nil {
			c.SetSession(broker, Silent)
		}
	case session == Starting:
		fenced := *heartbeat
		fenced.WantFence, call.Request = true, &fenced
		call.Finish(call.Forward())
		return
	case session == Silent:
	default:
		call.Pass()
		return
	}
	// An error, unlike silence, keeps heartbeats coming, and they tell what metadata has been applied.
	timeout := kmsg.NewPtrBrokerHeartbeatResponse()
	timeout.Version, timeout.ErrorCode = heartbeat.Version, kerr.RequestTimedOut.Code
	call.Answer(timeout)
}

func (c *Controller) renewSessions(ctx context.Context) {
	for ticks := time.Tick(HeartbeatInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		for _, heartbeat := range c.renewals() {
			_, _ = proxy.Ask(ctx, c.target, heartbeat) // the next tick tries again
		}
	}
}

// renewals leaves out requests for a change of state, which must not arrive twice.
func (c *Controller) renewals() []*kmsg.BrokerHeartbeatRequest {
	c.mu.Lock()
	defer c.mu.Unlock()
	var heartbeats []*kmsg.BrokerHeartbeatRequest
	for _, l := range c.brokers {
		if h := l.heartbeat; h != nil && (l.session == Renewed || l.session == Deserting) && !h.WantFence && !h.WantShutdown {
			heartbeats = append(heartbeats, h)
		}
	}
	return heartbeats
}
