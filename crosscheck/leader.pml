/* What a broker does while it believes that it leads: kafka.cluster.Partition. */

#define MAXIMAL_ISR(b) (broker[b].isrView | broker[b].proposal)

inline removeRequest(i) {
	requests--;
	for (shift : i .. requests) {
		at = shift + 1;
#define MOVE(field) request[shift].field = (shift < requests -> request[at].field : 0)
		MOVE(record); MOVE(sequence); MOVE(producerEpoch); MOVE(to);
		MOVE(stage); MOVE(needs); MOVE(abandoned); MOVE(cut)
	}
	skip
}

/* DelayedProduce.tryComplete. A reply that nobody listens for is dropped. */
inline completeRequests(b) {
	slot = 0;
	do
	:: slot < requests ->
		if
		:: request[slot].to == b && request[slot].stage == WAITING && !request[slot].cut &&
		   (!broker[b].leads || broker[b].watermark >= request[slot].needs) ->
			request[slot].stage = (broker[b].leads && SIZE(MAXIMAL_ISR(b)) >= minIsr -> SUCCESS : RETRIABLE);
			request[slot].needs = 0
		:: else
		fi;
		if
		:: request[slot].stage >= SUCCESS && (request[slot].abandoned || acks == 0) -> removeRequest(slot)
		:: else -> slot++
		fi
	:: else -> break
	od;
	skip
}

/* Partition.maybeIncrementLeaderHW. "lowest" is one too high, as "fetched" is. */
inline advanceWatermark(b) {
	lowest = broker[b].logEnd + 1;
	for (peer : 0 .. rf - 1) {
		lowest = (peer != b && HAS(MAXIMAL_ISR(b), peer) -> MIN(lowest, broker[b].fetched[peer]) : lowest)
	}
	if
	:: broker[b].leads && lowest > broker[b].watermark && (release < 37 || SIZE(broker[b].isrView) >= minIsr) ->
		broker[b].watermark = lowest - 1
	:: else
	fi;
	completeRequests(b)
}

inline forgetFollowers(b) {
	for (peer : 0 .. rf - 1) { broker[b].fetched[peer] = 0 }
	skip
}

inline adoptIsr(b, view) {
	broker[b].isrView = view;
	broker[b].outdated = false;
	broker[b].proposal = 0;
	broker[b].oldBrokerEpoch = false
}

inline resign(b) {
	broker[b].leads = false;
	broker[b].epochStart = 0;
	broker[b].watermark = 0;
	adoptIsr(b, 0);
	forgetFollowers(b)
}

/* Partition.makeLeader and makeFollower */
inline applyMetadata(b) {
	if
	:: leader != b -> resign(b)
	:: leader == b && broker[b].epochView == leaderEpoch -> adoptIsr(b, isr)
	:: else ->
		broker[b].leads = true;
		broker[b].epochStart = broker[b].logEnd;
		/* If it led already, it keeps its followers' positions: Replica.resetReplicaState. */
		adoptIsr(b, isr)
	fi;
	broker[b].epochView = leaderEpoch;
	advanceWatermark(b)
}

/* Partition.maybeShrinkIsr: a follower lags, and its death or a bad link explains for how long. */
#define LAGS(b, f) (f != b && HAS(broker[b].isrView, f) && broker[b].fetched[f] != broker[b].logEnd + 1 && \
	(!broker[f].up || LINK(b, f) > 0))

inline proposeShrink(b, leaving) {
	for (peer : 0 .. rf - 1) {
		if
		:: HAS(leaving, peer) && broker[peer].up -> LINK(b, peer)--
		:: else
		fi
	}
	broker[b].proposal = broker[b].isrView & ~leaving
}
