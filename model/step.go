package model

// Step is an action with its arguments. The comment on each Action says which it has.
type Step struct {
	Action       Action
	Broker, Peer BrokerID
	Record       Record
	Offset       Offset
	Count        uint8
	ISR          BrokerSet
	Error        ErrorCode
	// Late marks a request from a connection that the producer has given up.
	Late bool
	// variant tells apart steps that look the same, such as two late requests for one record.
	variant uint8
	// Forgotten marks a Reject of a batch that is in the log, but not in the broker's cache.
	Forgotten bool
	// Renumbered marks a step in which the producer took a new epoch or id.
	Renumbered bool
	// Unanswered is the records whose requests end with their connection.
	Unanswered RecordSet
	// Unassigned marks a Register after which the AssignDirectory is still to come.
	Unassigned bool
	// Merged is all the records of a batch that has several, in a Send or a Reject.
	Merged RecordSet
	// Checkpoint is the high watermark on the disk of a broker that stops.
	Checkpoint Offset
	// Elected is the broker that the controller made leader, and Election where it found it.
	Elected  BrokerID
	Election Election
}
