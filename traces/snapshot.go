package traces

import "kafkamc/model"

func snapshot(s *model.State) State {
	c := s.Controller()
	state := State{
		Controller: Controller{
			Leader: int(c.Leader), LeaderEpoch: int(c.LeaderEpoch), LastKnownLeader: int(c.LastKnownLeader),
			ISR: brokerNumbers(c.ISR), ELR: brokerNumbers(c.ELR), Fenced: brokerNumbers(c.Fenced),
		},
		Acked:  recordNames(s.Acked()),
		Failed: recordNames(s.Failed()),
	}
	if c.Unassigned != 0 {
		state.Controller.Unassigned = brokerNumbers(c.Unassigned)
	}
	for b := range s.Brokers().All {
		r := s.Replica(b)
		broker := Broker{
			ID: int(b), Up: r.Up(), Leads: r.Leads(), LeaderEpoch: int(r.LeaderEpoch()),
			Log: logNames(r, 0, r.LogEnd()), EarlierBatch: hasEarlierBatch(r),
			HighWatermark: shownOffset(r, r.HighWatermark()),
		}
		if r.Leads() {
			broker.ISR = brokerNumbers(r.ISR())
		}
		state.Brokers = append(state.Brokers, broker)
	}
	return state
}

func arguments(step model.Step, before, after *model.State) Args {
	args := Args{
		Broker: int(step.Broker), Peer: int(step.Peer), Late: step.Late,
		Elected: int(step.Elected), Election: step.Election.String(),
	}
	if step.Record != model.EarlierBatch {
		args.Record = step.Record.String()
	}
	if step.ISR != 0 {
		args.ISR = brokerNumbers(step.ISR)
	}
	if step.Error != model.NoError {
		args.Error = step.Error.String()
	}
	switch step.Action {
	case model.Append, model.Deduplicate, model.Truncate, model.CutPower:
		args.Offset = new(shownOffset(after.Replica(step.Broker), step.Offset))
	case model.TearRoll:
		args.Offset, args.Count = new(shownOffset(after.Replica(step.Broker), step.Offset)), int(step.Count)
	case model.Fetch, model.Report:
		args.Offset, args.Count = new(shownOffset(before.Replica(step.Broker), step.Offset)), int(step.Count)
	case model.DropConnection, model.RestartProducer, model.Kill:
		args.Count = int(step.Count)
	default:
	}
	return args
}

func hasEarlierBatch(r *model.Replica) bool {
	return r.LogEnd() > 0 && r.RecordAt(0) == model.EarlierBatch && !r.Hole(0)
}

// shownOffset leaves out the earlier batch.
func shownOffset(r *model.Replica, o model.Offset) int {
	if o > 0 && hasEarlierBatch(r) {
		o--
	}
	return int(o)
}

// logNames is the checked records and the holes at offsets from up to end.
func logNames(r *model.Replica, from, end model.Offset) []string {
	names := []string{}
	for o := from; o < end; o++ {
		if record := r.RecordAt(o); record != model.EarlierBatch {
			names = append(names, record.String())
		} else if r.Hole(o) {
			names = append(names, Hole)
		}
	}
	return names
}

func recordName(r model.Record) string {
	if r == model.EarlierBatch {
		return "the earlier batch"
	}
	return r.String()
}

func recordNames(set model.RecordSet) []string {
	names := []string{}
	for r := range set.All {
		names = append(names, r.String())
	}
	return names
}

func brokerNumbers(set model.BrokerSet) []int {
	numbers := []int{}
	for b := range set.All {
		numbers = append(numbers, int(b))
	}
	return numbers
}
