/* The state, and the settings that stay fixed in a run. */

#define BROKERS 3
#define RECORDS 2
/* Outgrowing either of these fails an assertion; it never hides a state. */
#define LOG_ROOM 8
#define REQUEST_ROOM 6

#define NOBODY BROKERS
#define ACKS_ALL 2
/* Checked records count from 1. This is the batch that an established producer wrote before them. */
#define EARLIER 0

/* A set of brokers is a bit mask. */
#define BIT(b) (1 << (b))
#define HAS(set, b) (((set) >> (b)) & 1)
#define SIZE(set) (HAS(set, 0) + HAS(set, 1) + HAS(set, 2))
#define MIN(a, b) ((a) < (b) -> (a) : (b))

/* Settings. Release 39 is Kafka 3.9. */
byte release, rf, minIsr, acks, records;
bool uncleanElection, syncEachBatch, elrEnabled, idempotent, retries, oneInFlight, freshProducer;
bool checkLostAck, checkDuplicate, checkOrder;

/* Faults left to happen. */
byte drops, crashes, partitions, powerLosses, diskLosses;

/* Timeouts that a partition explains and that have not fired yet. */
byte sessionTimeouts[BROKERS];
byte linkTimeouts[BROKERS];
#define LINK(a, b) linkTimeouts[(a) + (b) - 1]

/* The controller's record of the partition. */
byte leader, leaderEpoch, isr, elr, lastKnownLeader, fenced;
/* Brokers that have registered with a directory other than the one that the partition names. */
byte unassigned;

typedef Batch { byte record, sequence, producerEpoch, epoch }

typedef Replica {
	bool up;
	/* It is down, and will come back with a new directory. */
	bool newDisk;
	Batch log[LOG_ROOM];
	byte logEnd, synced;
	/* The offsets that have a producer snapshot, as a mask, and the one that was last loaded. */
	short snapshots;
	byte loadedSnapshot;
	/* The leader epoch that this broker last heard of. */
	byte epochView;

	/* The rest is zero unless it believes that it leads. */
	bool leads;
	/* The controller's partition epoch has moved past this broker's. */
	bool outdated;
	byte isrView, epochStart, watermark;
	/* One more than each follower's last fetch offset; 0 before its first fetch. */
	byte fetched[BROKERS];
	/* The ISR in a pending AlterPartition, and whether it names an old broker epoch. */
	byte proposal;
	bool oldBrokerEpoch
}
Replica broker[BROKERS];

/* Where a produce request is. From SUCCESS on, its reply is on the way back. */
#define SENT 0
#define WAITING 1
#define SUCCESS 2
#define RETRIABLE 3
#define OUT_OF_ORDER 4
#define OLD_PRODUCER_EPOCH 5

typedef Request {
	byte record, sequence, producerEpoch, to, stage;
	/* The watermark that a WAITING request needs. */
	byte needs;
	/* 0 while the producer listens; else it tells abandoned connections apart. */
	byte abandoned;
	/* The broker died, and the producer has yet to notice. */
	bool cut
}
/* Oldest first. */
Request request[REQUEST_ROOM];
byte requests;

/* The producer. Sets of records are bit masks too. */
byte queue[RECORDS], queued, target;
byte acknowledged;
/* With acks=0: the record that is only partly written, to which broker, and whether that broker has died since. */
byte partial, partialTo;
bool partialCut;
/* Records that have a sequence and no outcome yet. */
byte numbered;
byte sequenceOf[RECORDS + 1], currentEpoch, nextSequence, nextToAck;

/* A choice made for the d_step that follows it, and 0 between steps. */
byte choice;

/* Scratch within one d_step. Inlines that call one another use different ones. */
hidden byte each, slot, shift, at, peer, members, candidates, lowest, outcome, cutTo, foundEpoch, oldEnd, oldSynced, oldElr, dying;
