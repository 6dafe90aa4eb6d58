/* The Java producer: Sender, RecordAccumulator and TransactionManager. */

/* RecordAccumulator.reenqueue: to the head of the queue, or with idempotence in order of sequence. */
inline requeue(batch) {
	at = queued;
	do
	:: at > 0 && (!idempotent || queue[at - 1] > batch) -> queue[at] = queue[at - 1]; at--
	:: else -> break
	od;
	queue[at] = batch;
	queued++
}

/* TransactionManager.bumpIdempotentProducerEpoch */
inline bumpEpoch() {
	currentEpoch++;
	nextSequence = 0;
	nextToAck = 0;
	for (each : 1 .. records) {
		sequenceOf[each] = (HAS(numbered, each) -> nextSequence : 0);
		nextSequence = nextSequence + HAS(numbered, each)
	}
	skip
}

inline finish(batch) {
	numbered = numbered & ~BIT(batch);
	sequenceOf[batch] = 0
}

inline retry(batch) {
	if
	:: retries -> requeue(batch)
	:: else
	fi
}

/* Sender.completeBatch and TransactionManager.canRetry */
inline receive(i, batch) {
	if
	:: request[i].stage == SUCCESS ->
		acknowledged = acknowledged | BIT(batch);
		nextToAck = (idempotent && sequenceOf[batch] >= nextToAck -> sequenceOf[batch] + 1 : nextToAck);
		finish(batch)
	:: request[i].stage == OLD_PRODUCER_EPOCH -> finish(batch); bumpEpoch()
	:: request[i].stage == OUT_OF_ORDER && request[i].producerEpoch == currentEpoch && sequenceOf[batch] == nextToAck ->
		bumpEpoch();
		retry(batch)
	:: else -> retry(batch)
	fi;
	removeRequest(i)
}

/* NetworkClient.cancelInFlightRequests, oldest first. What the broker has yet to finish lives on. */
inline disconnect(b) {
	slot = 0;
	do
	:: slot < requests && request[slot].to == b && !request[slot].abandoned ->
		if
		:: acks != 0 -> retry(request[slot].record)
		:: else
		fi;
		if
		:: request[slot].cut || request[slot].stage >= SUCCESS -> removeRequest(slot)
		:: else -> request[slot].abandoned = drops + 1
		fi
	:: slot < requests && (request[slot].to != b || request[slot].abandoned) -> slot++
	:: else -> break
	od;
	if
	:: partial && partialTo == b -> requeue(partial); partial = 0; partialTo = 0; partialCut = false
	:: else
	fi
}

/* The result is in "outcome". With acks=0 only a partial write counts as in flight. */
inline maySend(batch) {
	/* RecordAccumulator.shouldStopDrainBatchesForPartition: a retry waits for all batches before it. */
	outcome = !HAS(numbered, batch) || (numbered & (BIT(batch) - 1)) == 0;
	outcome = outcome && !(partial && (oneInFlight || partialTo == target));
	for (slot : 0 .. requests - 1) {
		if
		:: acks == 0 || request[slot].abandoned
		:: else -> outcome = outcome && !oneInFlight && !(request[slot].to == target && request[slot].cut)
		fi
	}
	skip
}

inline dequeue() {
	queued--;
	for (at : 0 .. queued) { queue[at] = (at < queued -> queue[at + 1] : 0) }
	skip
}

inline send(batch) {
	if
	:: idempotent && !HAS(numbered, batch) ->
		numbered = numbered | BIT(batch);
		sequenceOf[batch] = nextSequence;
		nextSequence++
	:: else
	fi;
	assert(requests < REQUEST_ROOM);
	request[requests].record = batch;
	request[requests].sequence = sequenceOf[batch];
	request[requests].producerEpoch = currentEpoch;
	request[requests].to = target;
	requests++;
	acknowledged = (acks == 0 -> acknowledged | BIT(batch) : acknowledged);
	dequeue()
}

proctype Producer() {
	do
	:: d_step {
		queued > 0 && broker[target].up ->
		maySend(queue[0]);
		if
		:: outcome -> printf("producer sends record %d to %d\n", queue[0], target); send(queue[0])
		:: else
		fi
	}
	:: d_step {
		acks == 0 && !partial && queued > 1 && broker[target].up ->
		printf("producer writes a part of record %d to %d\n", queue[0], target);
		partial = queue[0];
		partialTo = target;
		dequeue()
	}
	:: d_step {
		partial && (partialCut || drops > 0) ->
		printf("the connection to %d ends; a FAULT: %d\n", partialTo, !partialCut);
		drops = drops - !partialCut;
		members = partialTo;
		disconnect(members)
	}
	/* Only a send depends on the metadata. */
	:: d_step { queued > 0 && leader != NOBODY && target != leader -> target = leader }
	od
}

#define MINE request[me]

/* What can happen to the request at one place in the list. */
proctype Network(byte me) {
	do
	/* A broker reads a connection's next request only after it has finished the one before. */
	:: d_step {
		me < requests && MINE.stage == SENT && !MINE.cut ->
		findAhead(me, WAITING);
		if
		:: !outcome ->
			printf("%d handles record %d\n", MINE.to, MINE.record);
			members = MINE.to;
			handleProduce(me, members)
		:: else
		fi
	}
	:: d_step {
		MAY_DIE_SYNCING && me < requests && MINE.stage == SENT && !MINE.cut ->
		findAhead(me, WAITING);
		dying = MINE.to;
		if
		:: !outcome ->
			checkProduce(me, dying);
			if
			:: MINE.stage == SENT ->
				oldSynced = broker[dying].synced;
				append(dying, MINE.record, MINE.sequence, MINE.producerEpoch, broker[dying].epochView);
				dieSyncing(dying, oldSynced)
			:: else -> advanceWatermark(dying)
			fi
		:: else
		fi
	}
	:: d_step {
		me < requests && MINE.stage >= SUCCESS ->
		findAhead(me, OLD_PRODUCER_EPOCH);
		if
		:: !outcome -> printf("producer gets reply %d for record %d\n", MINE.stage, MINE.record); receive(me, MINE.record)
		:: else
		fi
	}
	:: d_step {
		me < requests && !MINE.abandoned && (MINE.cut || drops > 0) ->
		printf("the connection to %d ends; a FAULT: %d\n", MINE.to, !MINE.cut);
		drops = drops - !MINE.cut;
		members = MINE.to;
		disconnect(members)
	}
	/* With other acks, a request that is lost is the same as one that is never handled. */
	:: d_step {
		acks == 0 && me < requests && MINE.abandoned ->
		printf("record %d is lost on the way\n", MINE.record);
		removeRequest(me)
	}
	od
}
