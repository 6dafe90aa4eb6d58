/* The KRaft controller: ReplicationControlManager and PartitionChangeBuilder. */

/* LeaderAcceptor */
#define ELECTABLE ((BIT(rf) - 1) & ~fenced & ~unassigned)

/* Any replica may come first in the assignment. */
inline chooseOrder() {
	if
	:: choice = 0
	:: rf > 1 -> choice = 1
	:: rf > 2 -> choice = 2
	fi
}

inline elect() {
	if
	:: leader != NOBODY -> lastKnownLeader = (elrEnabled -> leader : NOBODY)
	:: else
	fi;
	if
	:: candidates == 0 ->
		leaderEpoch = leaderEpoch + (leader != NOBODY);
		leader = NOBODY
	:: else ->
		leader = choice;
		do
		:: HAS(candidates, leader) -> break
		:: else -> leader = (leader + 1) % rf
		od;
		leaderEpoch++;
		lastKnownLeader = NOBODY
	fi
}

/* PartitionChangeBuilder.electAnyLeader, when the leader is not among the members. */
inline replaceLeader() {
	candidates = (members != 0 -> members : elr) & ELECTABLE;
	if
	:: candidates != 0 ->
		elect();
		members = members | BIT(leader);
		elr = elr & ~BIT(leader)
	:: else ->
		/* Unclean: the last known leader needs no setting. */
		candidates = (elrEnabled && members == 0 && elr == 0 -> BIT(lastKnownLeader) & ELECTABLE : 0);
		candidates = (candidates == 0 && uncleanElection -> ELECTABLE : candidates);
		elect();
		if
		:: leader != NOBODY -> members = BIT(leader); elr = 0
		:: else
		fi
	fi
}

/* PartitionChangeBuilder.build, with the target ISR in "members". */
inline changePartition(uncleanlyRegistered) {
	oldElr = elr;
	elr = (elrEnabled && SIZE(members) < minIsr -> (elr | isr) & ~members & ~(uncleanlyRegistered) : 0);
	lowest = leaderEpoch;
	if
	:: !HAS(members, leader) -> replaceLeader()
	:: else
	fi;
	/* Without ELR, the last member stays listed. */
	members = (members == 0 && !elrEnabled -> isr : members);
	for (each : 0 .. rf - 1) {
		broker[each].outdated = broker[each].leads && (broker[each].outdated || members != isr || elr != oldElr || lowest != leaderEpoch)
	}
	isr = members;
	choice = 0
}

inline fence(b) {
	sessionTimeouts[b] = sessionTimeouts[b] - broker[b].up;
	fenced = fenced | BIT(b);
	members = isr & ~BIT(b);
	changePartition(0)
}

inline unfence(b) {
	fenced = fenced & ~BIT(b);
	members = isr;
	changePartition(0)
}

/* The broker starts again and registers under a new broker epoch, without a clean shutdown marker. */
inline registerBroker(b) {
	broker[b].up = true;
	unassigned = unassigned | (broker[b].newDisk -> BIT(b) : 0);
	broker[b].newDisk = false;
	recoverLog(b);
	for (each : 0 .. rf - 1) {
		broker[each].oldBrokerEpoch = broker[each].oldBrokerEpoch || HAS(broker[each].proposal & ~broker[each].isrView, b)
	}
	members = isr;
	changePartition(BIT(b));
	broker[b].epochView = leaderEpoch
}

/* ReplicationControlManager.handleAssignReplicasToDirs, which up to 4.2 builds its change as if ELR were off. */
inline assignDirectory(b) {
	unassigned = unassigned & ~BIT(b);
	elr = (release < 43 -> 0 : elr);
	for (each : 0 .. rf - 1) { broker[each].outdated = broker[each].leads }
	skip
}

/* ReplicationControlManager.alterPartition. The leader hears of a success as of any other change. */
inline alterPartition(b) {
	if
	:: broker[b].oldBrokerEpoch || (broker[b].proposal & fenced) != 0 ->
		/* INELIGIBLE_REPLICA */
		broker[b].proposal = 0;
		broker[b].oldBrokerEpoch = false;
		advanceWatermark(b)
	:: else ->
		members = broker[b].proposal;
		changePartition(0)
	fi
}

/* What the controller does about one broker. */
proctype Controller(byte me) {
	do
	:: atomic {
		!HAS(fenced, me) && (!broker[me].up || sessionTimeouts[me] > 0) ->
		chooseOrder();
		d_step { printf("fence %d\n", me); fence(me) }
	}
	:: atomic {
		HAS(fenced, me) && !broker[me].up ->
		chooseOrder();
		d_step { printf("%d restarts and registers\n", me); registerBroker(me) }
	}
	:: atomic {
		HAS(fenced, me) && broker[me].up ->
		chooseOrder();
		d_step { printf("unfence %d\n", me); unfence(me) }
	}
	:: d_step { HAS(unassigned, me) && broker[me].up -> printf("%d reports its new disk\n", me); assignDirectory(me) }
	/* The periodic elections, with this broker first in the assignment. */
	:: d_step {
		leader == NOBODY && HAS(ELECTABLE, me) ->
		printf("controller looks for a leader\n");
		choice = me;
		members = isr;
		changePartition(0)
	}
	/* A proposal from an old partition epoch is refused, and stays pending until the leader learns why. */
	:: d_step {
		broker[me].proposal != 0 && !broker[me].outdated ->
		printf("controller rules on the proposal of %d\n", me);
		alterPartition(me)
	}
	od
}
