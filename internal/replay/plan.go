package replay

import (
	"cmp"
	"fmt"
	"slices"

	"kafkamc/internal/replay/cluster"
	"kafkamc/internal/settings/clients"
	"kafkamc/invariants"
	"kafkamc/model"
	"kafkamc/traces"
)

// Obstacle says why a counterexample cannot be forced on real Kafka, or is empty.
func Obstacle(c Counterexample) string {
	switch s := c.Settings; {
	case s.Without != 0:
		return fmt.Sprintf("the trace is for Kafka without %s, and no broker can be made to drop a guard", s.Without)
	case s.ZooKeeper:
		return "the trace is for ZooKeeper mode, and replay runs a KRaft controller"
	case s.Client.Library != clients.Java:
		return fmt.Sprintf("the trace is for %s, and replay produces with Kafka's Java client", s.Client)
	case s.Idempotence && s.Client.Profile().OnSequenceError != model.BumpEpoch:
		return fmt.Sprintf("the trace is for %s, which handles sequence errors unlike the client that comes with the brokers", s.Client)
	case slices.ContainsFunc(c.Trace.Steps, func(s traces.Step) bool { return s.Action == model.ExpireBatch }):
		return "the trace lets one batch expire, and delivery.timeout.ms cannot be made to pass at a chosen step"
	case slices.ContainsFunc(c.Trace.Steps, func(s traces.Step) bool { return s.Action == model.Kill && s.Args.Count > 0 }):
		return "the trace kills a broker between a write and its sync, and no signal can be timed that well"
	case !s.Idempotence && splitsRetries(c.Trace.Steps):
		return "the trace sends two waiting retries to different brokers, and the client cannot be stopped between them"
	case slices.ContainsFunc(c.Trace.Steps, func(s traces.Step) bool { return actions[s.Action] == nil }):
		return "the trace has a step that replay has no way to force"
	case newPlan(c.Trace).unorderable:
		return "the trace needs the replicas in an order that its reassignment rules out"
	case c.Stuck():
	case c.Property == invariants.LogMatching:
		return "log-matching is about replicas that have yet to agree, which no consumer of a healed cluster can show"
	case harms[c.Property] == nil:
		return fmt.Sprintf("replay cannot tell from Kafka's clients whether %s is broken", c.Property)
	}
	return ""
}

// splitsRetries reports whether a record waits for its retry while another is sent, and then goes to
// another broker. Replay shows the client one leader at a time, and it sends that one all it can.
func splitsRetries(steps []traces.Step) bool {
	// A record has the broker that it was sent to, or once it waits, the first one shown since.
	sent, waiting := map[string]int{}, map[string]int{}
	for _, s := range steps {
		record, broker := s.Args.Record, s.Args.Broker
		switch s.Action {
		case model.Send:
			if shown := waiting[record]; shown != 0 && shown != broker {
				return true
			}
			delete(waiting, record)
			sent[record] = broker
			for other, shown := range waiting {
				waiting[other] = cmp.Or(shown, broker)
			}
		case model.Reply, model.Disconnect, model.DropConnection:
			for r, to := range sent {
				if to == broker && (s.Action != model.Reply || r == record) {
					delete(sent, r)
					waiting[r] = 0
				}
			}
		case model.RestartProducer:
			clear(sent)
			clear(waiting)
		default:
		}
	}
	return false
}

// plan is a trace with what the driver must know ahead of time.
type plan struct {
	// assignment is the topic's replicas at its creation.
	assignment []int
	steps      []step
	// lagTimesOut is whether some follower is to be found lagging.
	lagTimesOut bool
	// unorderable is set if no order of the replicas gives one of the elections.
	unorderable bool
}

type step struct {
	traces.Step
	// reassignment is set if the replicas must first be put in another order, for an election.
	reassignment []int
	// noController is set if the controller is to be down after the step.
	noController bool
	// answers are the records whose answers must have left a broker before this step ends it.
	answers []string
	// outwaits is set if the lag time must pass first, so that the leader can commit.
	outwaits bool
	// lastNews is what a follower must know before it is told to stop, to fetch afterwards.
	lastNews *traces.Broker
}

func (s step) broker() cluster.Node { return cluster.Node(s.Args.Broker) }
func (s step) peer() cluster.Node   { return cluster.Node(s.Args.Peer) }

// after is a broker as the model has it after the step.
func (s step) after(broker cluster.Node) traces.Broker { return s.State.Brokers[broker-1] }

func newPlan(trace traces.Trace) plan {
	p := plan{lagTimesOut: trace.AwayFrom > 0}
	for i, traced := range trace.Steps {
		s := step{Step: traced, outwaits: i > 0 && commitsPastOutsider(trace.Steps[:i], traced.State)}
		switch traced.Action {
		case model.Kill, model.CutPower, model.WipeDisk, model.TearRoll, model.Stop:
			s.answers = answersFrom(traced.Args.Broker, trace.Steps[i+1:])
		case model.Shutdown:
			if traced.Args.Unapproved {
				s.answers = answersFrom(traced.Args.Broker, trace.Steps[i+1:])
			}
			s.lastNews = fetchingWhileStopping(traced.Args.Broker, trace.Steps[i:])
		default:
		}
		p.lagTimesOut = p.lagTimesOut || s.outwaits || traced.Action == model.ProposeShrink
		p.steps = append(p.steps, s)
	}
	p.orderReplicas(trace)
	p.planQuorum()
	return p
}

// commitsPastOutsider reports whether a leader commits without a replica that could join its ISR.
// The model may do so at once. Kafka waits while that replica was caught up within the lag time
// (Partition.maybeIncrementLeaderHW).
func commitsPastOutsider(earlier []traces.Step, after traces.State) bool {
	couldJoin := func(id int) bool {
		return slices.ContainsFunc(earlier, func(s traces.Step) bool {
			return !slices.Contains(s.State.Controller.ISR, id) && !slices.Contains(s.State.Controller.Fenced, id)
		})
	}
	for i, leader := range after.Brokers {
		if !leader.Leads || leader.HighWatermark <= earlier[len(earlier)-1].State.Brokers[i].HighWatermark {
			continue
		}
		if slices.ContainsFunc(except(replicas(after), leader.ISR), couldJoin) {
			return true
		}
	}
	return false
}

// fetchingWhileStopping is a follower as it is at its first fetch in the steps of its shutdown, if it
// could have known that epoch before.
func fetchingWhileStopping(broker int, steps []traces.Step) *traces.Broker {
	shutdown := steps[0]
	known := shutdown.State.Controller.LeaderEpoch
	if shutdown.Args.Elected != 0 {
		known--
	}
	for _, s := range steps {
		believer := s.State.Brokers[broker-1]
		if !believer.Up || believer.Leads || believer.LeaderEpoch > known {
			break
		}
		if s.Args.Broker == broker && s.Args.Peer != 0 {
			return &believer
		}
	}
	return nil
}

// answersFrom lists the answers that still come from a broker whose process has ended.
func answersFrom(broker int, later []traces.Step) []string {
	var records []string
	for _, s := range later {
		switch {
		case s.Args.Broker != broker:
		case s.Action == model.Reply:
			records = append(records, s.Args.Record)
		case s.Action == model.Send: // on a new connection, to a new process
			return records
		}
	}
	return records
}
