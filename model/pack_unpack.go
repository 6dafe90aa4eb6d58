package model

import (
	"golang.org/x/exp/constraints"

	"kafkamc/explore"
)

func read[T constraints.Unsigned](in *explore.Reader, v *T, bits uint) { *v = T(in.Get(bits)) }

func readFlag(in *explore.Reader) bool { return in.Get(1) != 0 }

// Unpack is the inverse of Pack.
func (m *Model) Unpack(in *explore.Reader, s *State) {
	if !m.packs {
		*s = overflow
		return
	}
	m.kafka.blank(s)
	c := &s.controller
	read(in, &c.Leader, smallBits)
	read(in, &c.LastKnownLeader, smallBits)
	read(in, &c.LeaderEpoch, epochBits)
	read(in, &c.ISR, brokerSetBits)
	read(in, &c.ELR, brokerSetBits)
	read(in, &c.Fenced, brokerSetBits)
	read(in, &c.Stopping, brokerSetBits)
	read(in, &s.exposed, recordSetBits)
	read(in, &s.justIsolated, smallBits)
	read(in, &s.nOrphans, smallBits)
	read(in, &s.postElection, postElectionBits)
	s.relax(relaxation(in.Get(relaxationBits)))
	read(in, &s.lateRefusals, smallBits)
	read(in, &s.abstraction, abstractionBits)
	s.overflowed, s.unmodelled = readFlag(in), readFlag(in)
	hasBudget := readFlag(in)
	if readFlag(in) {
		read(in, &c.Unassigned, brokerSetBits)
	}
	if s.abstraction == AbstractLog {
		read(in, &s.hazards, hazardBits)
		read(in, &s.confirmed, smallBits)
	}
	if hasBudget {
		for kind := range m.packedKinds() {
			read(in, &s.budget[kind], smallBits)
		}
	}
	for i := range s.nOrphans {
		o := &s.orphans[i]
		read(in, &o.batch, requestBits)
		read(in, &o.to, smallBits)
		o.behind = readFlag(in)
	}
	switch {
	case s.abstraction.HasNoLogs():
		read(in, &s.termsLeft, smallBits)
	case s.abstraction.tracksEntry():
		read(in, &s.producer.started, recordSetBits)
		read(in, &s.producer.acked, recordSetBits)
	default:
		s.producer.unpack(in, m.kafka.config.Records)
		read(in, &s.forgetting, forgettingBits)
	}
	for i := range s.rf {
		s.replicas[i].unpack(in, s.rf)
	}
	if m.kafka.hasScenario {
		s.unpackScenarioState(in)
	}
}

func (p *producer) unpack(in *explore.Reader, records int) {
	read(in, &p.started, recordSetBits)
	read(in, &p.acked, recordSetBits)
	read(in, &p.failed, recordSetBits)
	read(in, &p.session, sessionBits)
	read(in, &p.nextSequence, smallBits)
	read(in, &p.ackedSequences, smallBits)
	read(in, &p.unresolved, smallBits)
	p.draining, p.mayMerge, p.touched = readFlag(in), readFlag(in), readFlag(in)
	read(in, &p.stoppedBy, recordBits)
	if readFlag(in) {
		read(in, &p.inDoubt, recordSetBits)
		read(in, &p.returned, recordSetBits)
		p.leftLeader = readFlag(in)
	}
	read(in, &p.leaders, uint(in.Get(countBits))*brokerBits)
	p.newIDs = uint16(in.Get(uint(p.session))) << 1
	for i := range records {
		q := &p.requests[i]
		read(in, &p.queue[i], recordBits)
		read(in, &p.retried[i], countBits)
		read(in, &p.batches[i], requestBits)
		read(in, &q.status, smallBits)
		if q.status != noRequest {
			read(in, &q.batch, requestBits)
			read(in, &q.to, smallBits)
			read(in, &q.ahead, aheadBits)
			read(in, &q.offset, offsetBits)
			read(in, &q.code, countBits)
			q.broken, q.merged, q.retry = readFlag(in), readFlag(in), readFlag(in)
		}
	}
}

func (r *Replica) unpack(in *explore.Reader, rf BrokerID) {
	read(in, &r.end, offsetBits)
	read(in, &r.highWatermark, offsetBits)
	read(in, &r.epoch, epochBits)
	read(in, &r.nInbox, countBits)
	r.up = readFlag(in)
	rare, isolated, leads := readFlag(in), readFlag(in), readFlag(in)
	if rare {
		read(in, &r.snapshots, maxLog+1)
		read(in, &r.synced, offsetBits)
		read(in, &r.loadedFrom, offsetBits)
		read(in, &r.unfollowed, epochBits)
		read(in, &r.source, smallBits)
		r.stoppedCleanly, r.starting, r.newDisk = readFlag(in), readFlag(in), readFlag(in)
		r.diskReported, r.touched = readFlag(in), readFlag(in)
		r.reloaded, r.incomplete, r.deposed = readFlag(in), readFlag(in), readFlag(in)
	}
	if isolated {
		for link := range rf + 1 {
			read(in, &r.timeouts[link], smallBits)
		}
	}
	if leads {
		read(in, &r.isr, brokerSetBits)
		read(in, &r.proposed, brokerSetBits)
		read(in, &r.epochStart, offsetBits)
		r.joinerRestarted = readFlag(in)
		for f := range rf {
			read(in, &r.reported[f+1], offsetBits)
		}
	}
	for i := range r.nInbox {
		read(in, &r.inbox[i].epoch, epochBits)
		read(in, &r.inbox[i].isr, brokerSetBits)
		r.inbox[i].rebalanced = readFlag(in)
		if readFlag(in) {
			read(in, &r.inbox[i].thenUnfenced, brokerSetBits)
		}
	}
	for o := range r.end {
		read(in, &r.log[o], batchBits)
	}
}

func (s *State) unpackScenarioState(in *explore.Reader) {
	read(in, &s.event, eventBits)
	read(in, &s.pendingFault, faultBits)
	read(in, &s.nCuts, cutBits)
	read(in, &s.active, smallBits)
	s.noQuorum, s.justCut = readFlag(in), readFlag(in)
	voters, views := readFlag(in), readFlag(in)
	if voters {
		read(in, &s.votersDown, zoneSetBits)
		for z := range s.votersDown.all {
			read(in, &s.votersUntil[z], eventBits)
		}
	}
	for i := range s.nCuts {
		c := &s.cuts[i]
		read(in, &c.zone, smallBits)
		read(in, &c.other, smallBits)
		read(in, &c.until, eventBits)
	}
	if c := &s.controller; views {
		read(in, &s.version, eventBits)
		read(in, &c.Outside, brokerSetBits)
		read(in, &c.Adding, brokerSetBits)
		read(in, &c.Removing, brokerSetBits)
	}
	for i := range s.rf {
		r := &s.replicas[i]
		read(in, &r.name, smallBits)
		if readFlag(in) {
			read(in, &r.downUntil, eventBits)
			read(in, &r.outUntil, eventBits)
			read(in, &r.flakyUntil, eventBits)
			read(in, &r.turn, turnBits)
			read(in, &r.registered, eventBits)
			r.faultPending, r.voterDown = readFlag(in), readFlag(in)
		}
		if views {
			r.view.unpack(in, s.view())
			for j := range r.nInbox {
				r.inbox[j].unpack(in, s.view())
			}
		}
	}
}

func (v *view) unpack(in *explore.Reader, current view) {
	*v = current
	if readFlag(in) {
		read(in, &v.version, eventBits)
		read(in, &v.outside, brokerSetBits)
	}
}
