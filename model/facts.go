package model

// Facts is a set of things that a property reads of a state. A reduction says which it preserves:
// if Kafka can reach a state with such facts, so can the reduced model.
type Facts uint16

// The facts. None of them depends on a broker's name or on the number of an epoch.
const (
	// Outcomes are Acked less Unconfirmed, Failed, and Sequenced.
	Outcomes Facts = 1 << iota
	// LeaderLogs are the records in the log of each broker that Leads, whether it does so in the
	// controller's epoch, and that a record is in no log at all.
	LeaderLogs
	// OutOfTurn is that a leader has committed a record which is not the next in order. It is all
	// that may be read of a high watermark without LeaderWatermarks.
	OutOfTurn
	// LeaderWatermarks are how far the leaders have committed, and Exposed.
	LeaderWatermarks
	// FollowerLogs are the logs and high watermarks of all replicas.
	FollowerLogs
	// ProducerStop is Stopped.
	ProducerStop
	// Progress is how far the story has got, and which steps can follow.
	Progress

	// Everything is for a property that does not say what it reads. No reduction preserves it.
	Everything = ^Facts(0)
)
