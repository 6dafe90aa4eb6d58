package model

import "slices"

// Group is what the group coordinator derives from __consumer_offsets.
type Group struct {
	Members     [Instances]Member
	Rebalancing bool
	// Owners is the last assignment.
	Owners    [MaxPartitions]Instance
	Committed Offsets
	// Pending are the offsets of open transactions, oldest first.
	Pending   [maxPending]Pending
	Producers ProducerStates
	// CommittedBy says which attempts have had their offsets committed.
	CommittedBy [maxAttempts]bool
}

// Member is an instance as the group knows it. In place of generations, the model tracks whose requests pass.
type Member struct {
	Active bool
	// Accepted are the partitions for which a commit passes with the member id and generation that the consumer has.
	// The classic protocol does not check who owns a partition, so a member of the current generation has all.
	Accepted Set[Partition]
	// Joined: it waits for the end of the rebalance. Unsynced: that has come, and the consumer has yet to hear of it.
	Joined, Unsynced bool
}

// Pending is the offsets of one TxnOffsetCommit.
type Pending struct {
	ID      ID
	Attempt Attempt
	Offsets Offsets
	// Superseded are the partitions for which an offset that was written later is committed already.
	Superseded Set[Partition]
}

// PendingOffsets has the newest pending offset of each partition.
func (g *Group) PendingOffsets() (offsets Offsets) {
	for _, pending := range g.Pending {
		offsets = offsets.with(pending.Offsets)
	}
	return offsets
}

func (g *Group) join(c Instance) {
	g.Members[c].Active, g.Members[c].Joined, g.Rebalancing = true, true, true
}

func (g *Group) remove(c Instance) {
	g.Rebalancing = g.Rebalancing || g.Members[c].Active
	g.Members[c] = Member{}
}

// retireMemberID is for an instance that will never use its member id again.
func (s *State) retireMemberID(c Instance) {
	s.Group.Members[c].Accepted = 0
	s.Safe.Group.remove(c)
	s.refuseHeld(c, everyPartition)
}

func (s *State) refuseHeld(c Instance, partitions Set[Partition]) {
	for i := range s.Held {
		if s.Held[i].From == c {
			s.Held[i].Accepted &^= partitions
		}
	}
}

// outdateHeld is a new generation or member epoch, in which the member has given up some partitions.
func (m *Model) outdateHeld(s *State, c Instance, revoked Set[Partition]) {
	if m.Protocol != Incremental || !m.AssignmentEpochs {
		revoked = everyPartition
	}
	s.refuseHeld(c, revoked)
}

// assign ends a rebalance. Any member may get any partition.
func (m *Model) assign() {
	g := &m.now.Group
	waits := func(member Member) bool { return member.Active && !member.Joined && m.Protocol != Incremental }
	if !g.Rebalancing || slices.ContainsFunc(g.Members[:], waits) {
		return
	}
	for choice := range 1 << m.Partitions {
		owners := [MaxPartitions]Instance{Instance(choice & 1), Instance(choice >> 1)}
		if g.Members[owners[0]].Active && g.Members[owners[m.Partitions-1]].Active {
			m.newGeneration(m.begin(), owners)
			m.emit(Step{Action: Assign, Owners: owners})
		}
	}
}

func (m *Model) newGeneration(s *State, owners [MaxPartitions]Instance) {
	s.Group.Rebalancing, s.Group.Owners = false, owners
	for c := range Instance(Instances) {
		member, assigned := &s.Group.Members[c], s.Apps[c].Consumer.Assigned
		// A member of the consumer protocol keeps its epoch until it has given up what it must.
		if !member.Active || m.Protocol == Incremental && !member.Joined && assigned&^s.due(c) != 0 {
			continue
		}
		m.outdateHeld(s, c, 0)
		// That protocol retries a plain commit with the new epoch.
		if m.Protocol != Incremental || m.Transactional() && !m.AssignmentEpochs {
			member.Accepted, member.Unsynced = 0, true
		}
		// A consumer without partitions does nothing but wait for this.
		if member.Joined = false; assigned == 0 {
			m.takeAssignment(s, c)
		}
	}
}

// due are the partitions that an instance is to own, and that no other member still has.
func (s *State) due(c Instance) (partitions Set[Partition]) {
	for p := range s.Input.Partitions.All {
		if s.Group.Owners[p] == c {
			partitions |= only(p)
		}
	}
	if other := 1 - c; s.Group.Members[other].Active {
		partitions &^= s.Apps[other].Consumer.Assigned &^ s.Apps[c].Consumer.Assigned
	}
	return partitions
}

// commit is an OffsetCommit. It may move an offset back.
func (g *Group) commit(accepted Set[Partition], offsets Offsets) Error {
	if offsets.Partitions()&^accepted != 0 {
		return NotInGroup
	}
	g.Committed = g.Committed.with(offsets)
	for i := range used(g.Pending[:]) {
		g.Pending[i].Superseded |= offsets.Partitions()
	}
	return NoError
}

// sendOffsets is a TxnOffsetCommit. Such writes have no sequence numbers.
func (m *Model) sendOffsets(s *State, r Request) Error {
	g := &s.Group
	if err := m.admit(s, r, OffsetsLog); err != NoError {
		return err
	}
	if m.GroupMetadata && r.Offsets.Partitions()&^r.Accepted != 0 {
		return NotInGroup
	}
	g.Producers[r.ID].open(r.Epoch)
	_ = slices.DeleteFunc(g.Pending[:], func(p Pending) bool {
		return p.ID == r.ID && p.Attempt == r.Attempt && p.Offsets.Partitions() == r.Offsets.Partitions()
	})
	push(s, g.Pending[:], Pending{ID: r.ID, Attempt: r.Attempt, Offsets: r.Offsets})
	return NoError
}

// endPending is OffsetMetadataManager.replayEndTransactionMarker.
func (g *Group) endPending(id ID, commit bool) {
	ends := func(p Pending) bool { return p.ID == id && p.Offsets != Offsets{} }
	for i, pending := range g.Pending {
		if !commit || !ends(pending) {
			continue
		}
		g.Committed, g.CommittedBy[pending.Attempt] = g.Committed.with(pending.Offsets.without(pending.Superseded)), true
		for earlier := range i {
			g.Pending[earlier].Superseded |= pending.Offsets.Partitions()
		}
	}
	_ = slices.DeleteFunc(g.Pending[:], ends)
}
