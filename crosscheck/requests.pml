/* A produce request at the broker. */

/* The result is in "outcome": whether an older request on the same connection is at or before that stage. */
inline findAhead(i, lastStage) {
	outcome = false;
	for (slot : 1 .. i) {
		outcome = outcome || request[slot - 1].to == request[i].to &&
			request[slot - 1].abandoned == request[i].abandoned && request[slot - 1].stage <= lastStage
	}
	skip
}

/* UnifiedLog.analyzeAndValidateProducerState. It leaves a request SENT if it is to be appended. */
inline checkSequence(i, b) {
	for (at : 0 .. broker[b].logEnd - 1) {
		if
		:: CACHED(b, at) && broker[b].log[at].producerEpoch == request[i].producerEpoch &&
		   broker[b].log[at].sequence == request[i].sequence ->
			request[i].stage = WAITING;
			request[i].needs = at + 1
		:: else
		fi
	}
	if
	:: request[i].stage == WAITING
	:: request[i].stage == SENT && request[i].producerEpoch < LAST(b).producerEpoch -> request[i].stage = OLD_PRODUCER_EPOCH
	:: request[i].stage == SENT && request[i].producerEpoch >= LAST(b).producerEpoch &&
	   request[i].sequence != (request[i].producerEpoch == LAST(b).producerEpoch -> LAST(b).sequence + 1 : 0) ->
		request[i].stage = OUT_OF_ORDER
	:: else
	fi
}

/* The checks of Partition.appendRecordsToLeader. They leave a request SENT if it is to be appended. */
inline checkProduce(i, b) {
	if
	:: !broker[b].leads || acks == ACKS_ALL && SIZE(broker[b].isrView) < minIsr -> request[i].stage = RETRIABLE
	:: else ->
		/* An empty log knows no producer, and takes any sequence. */
		if
		:: idempotent && broker[b].logEnd > 0 -> checkSequence(i, b)
		:: else
		fi
	fi
}

inline handleProduce(i, b) {
	checkProduce(i, b);
	if
	:: request[i].stage == SENT ->
		append(b, request[i].record, request[i].sequence, request[i].producerEpoch, broker[b].epochView);
		request[i].stage = (acks == ACKS_ALL -> WAITING : SUCCESS);
		request[i].needs = (acks == ACKS_ALL -> broker[b].logEnd : 0)
	:: else
	fi;
	advanceWatermark(b)
}

/* A dead broker's unread requests are gone. Replies that it had written may still arrive. */
inline cutConnections(b) {
	partialCut = partialCut || partial && partialTo == b;
	slot = 0;
	do
	:: slot < requests && request[slot].to == b && (request[slot].abandoned || acks == 0) -> removeRequest(slot)
	:: slot < requests && request[slot].to == b && !request[slot].abandoned && acks != 0 ->
		request[slot].cut = true;
		request[slot].stage = (request[slot].stage == WAITING -> SENT : request[slot].stage);
		request[slot].needs = 0;
		slot++
	:: slot < requests && request[slot].to != b -> slot++
	:: else -> break
	od;
	skip
}
