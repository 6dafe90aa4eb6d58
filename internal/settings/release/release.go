// Package release is the one table of what changed in which Kafka release.
package release

import (
	"fmt"
	"time"

	"kafkamc/model"
)

// The releases modelled.
var (
	Oldest        = V(2, 1, 0)
	Newest        = Line(4, 4)
	LastZooKeeper = Line(3, 9)
)

// Behaviour is what the brokers and the controller of one release do.
type Behaviour struct {
	model.Protocol
	// KRaft: the release can run without ZooKeeper in production (KIP-833).
	KRaft bool
	// EpochsInMetadata: clients trust the leader epochs in metadata, and so can tell old answers (KAFKA-9212).
	EpochsInMetadata bool
	// CapsMinISR: min.insync.replicas counts as at most the replication factor (KAFKA-15583).
	CapsMinISR bool
	// HonoursUncleanElection: the controller reads unclean.leader.election.enable (KAFKA-12670).
	HonoursUncleanElection bool
	// HasELR: eligible leader replicas can be switched on (KIP-966).
	HasELR bool
	// ELRByDefault: a new cluster has them on.
	ELRByDefault bool
	// Completion is when a reassignment completes.
	Completion model.Completion
	// These are the defaults of the timers. ZooKeeperTimeout and ReplicaLagTime were raised by KIP-537.
	SessionTimeout, ZooKeeperTimeout, ReplicaLagTime time.Duration
}

// A change gives the first release that behaves so, with each kind of controller.
type change struct {
	kraft, zooKeeper Version
	apply            func(*Behaviour)
}

var (
	always = Version{}
	never  = Line(lastPatch, 0)
)

// changes are in order of release.
var changes = []change{
	{always, always, func(b *Behaviour) { b.ReelectionKeepsPositions = true }},
	{always, always, func(b *Behaviour) { b.ZooKeeperTimeout, b.ReplicaLagTime = 6*time.Second, 10*time.Second }},
	{V(0, 11, 0), V(0, 11, 0), func(b *Behaviour) { b.EpochTruncation = true }},
	{V(2, 0, 0), V(2, 0, 0), func(b *Behaviour) { b.EpochInTruncationReply = true }},
	{V(2, 1, 0), V(2, 1, 0), func(b *Behaviour) { b.FencedFetch, b.JoinAtEpochStart = true, true }},
	{V(2, 4, 0), V(2, 4, 0), func(b *Behaviour) { b.EpochsInMetadata = true }},
	{V(2, 5, 0), V(2, 5, 0), func(b *Behaviour) { b.AnyFirstSequence = true }},
	{V(2, 5, 0), V(2, 5, 0), func(b *Behaviour) { b.ZooKeeperTimeout, b.ReplicaLagTime = 18*time.Second, 30*time.Second }},
	{V(2, 7, 0), V(2, 7, 0), func(b *Behaviour) { b.AlterPartition, b.MaximalISR = true, true }},
	{V(3, 3, 0), V(3, 3, 0), func(b *Behaviour) { b.KRaft, b.RefuseFenced, b.SessionTimeout = true, true, 9*time.Second }},
	{V(3, 3, 0), never, func(b *Behaviour) { b.ShutdownStopsFetching, b.OneMetadataLog = true, true }},
	{V(3, 5, 0), never, func(b *Behaviour) { b.BrokerEpochCheck = true }},
	{V(3, 6, 0), never, func(b *Behaviour) { b.FenceKeepsEpoch = true }},
	{V(3, 6, 0), always, func(b *Behaviour) { b.ShrinkKeepsEpoch = true }},
	{V(3, 7, 0), V(3, 7, 0), func(b *Behaviour) { b.MinISRGatesWatermark, b.CapsMinISR = true, true }},
	{V(3, 7, 0), never, func(b *Behaviour) { b.DirectoryAssignment, b.AnyChangeOutdatesProposal = true, true }},
	{V(3, 8, 0), never, func(b *Behaviour) { b.Completion = model.TargetsInSync }},
	{V(3, 9, 0), always, func(b *Behaviour) { b.HonoursUncleanElection = true }},
	{V(3, 9, 0), never, func(b *Behaviour) { b.EarlyAssignment = true }},
	{V(3, 9, 1), V(3, 9, 1), func(b *Behaviour) { b.FetchChecksBatchEpoch = true }},
	{V(4, 0, 0), never, func(b *Behaviour) { b.FetchChecksBatchEpoch = false }},
	{V(4, 0, 0), never, func(b *Behaviour) { b.HasELR, b.RegisterRevisitsISR = true, true }},
	{V(4, 0, 1), never, func(b *Behaviour) { b.FetchChecksBatchEpoch = true }},
	{V(4, 1, 0), never, func(b *Behaviour) { b.ELRByDefault, b.LastKnownLeaderUnfenced = true, true }},
	{V(4, 3, 0), never, func(b *Behaviour) { b.AssignmentKeepsELR, b.Completion = true, model.TargetsInSyncIfFewer }},
}

// LinesBefore lists the lines modelled that are older than v, newest first.
func LinesBefore(v Version) (lines []Version) {
	for _, line := range []Version{Newest, LastZooKeeper, Line(2, 8)} {
		for ; !line.Before(Oldest); line.minor-- {
			if line.Before(v.Line()) {
				lines = append(lines, line)
			}
			if line.minor == 0 {
				break
			}
		}
	}
	return lines
}

// LastChange is the oldest line that behaves as the Newest does.
func LastChange() Version { return changes[len(changes)-1].kraft.Line() }

// Of returns the behaviour of a release with a KRaft or a ZooKeeper controller.
func Of(v Version, zooKeeper bool) Behaviour {
	var b Behaviour
	for _, c := range changes {
		since := c.kraft
		if zooKeeper {
			since = c.zooKeeper
		}
		if !v.Before(since) {
			c.apply(&b)
		}
	}
	return b
}

// InConfluent names the Kafka release in a Confluent Platform one. Their patch numbers differ.
func InConfluent(major, minor int) string {
	switch {
	case major >= 7:
		major -= 4
	case major == 6:
		major, minor = 2, minor+6
	case major == 5:
		major = 2
	default:
		major = 1
	}
	return fmt.Sprintf("%d.%d", major, minor)
}
