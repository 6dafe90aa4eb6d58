/* One broker: metadata, replication, and the faults that strike it. */

/* Fetches are served only between brokers in the same leader epoch (KIP-320). */
#define SERVES(l, f) (l != f && broker[l].leads && broker[f].up && broker[l].epochView == broker[f].epochView)

/* Partition.readRecords: the leader's last epoch up to the follower's last one, and where that ends. */
inline findDivergence(f, l) {
	cutTo = broker[f].logEnd;
	if
	:: broker[f].logEnd > 0 ->
		endOfEpoch(l, LAST(f).epoch);
		cutTo = at;
		foundEpoch = (at > 0 -> broker[l].log[at - 1].epoch : LAST(f).epoch);
		/* AbstractFetcherThread.getOffsetTruncationState */
		endOfEpoch(f, foundEpoch);
		cutTo = MIN(cutTo, at)
	:: else
	fi
}

/* A fetch in its parts: truncate, or else report the offset, or else copy a batch. */
inline fetch(f, l) {
	findDivergence(f, l);
	if
	:: cutTo < broker[f].logEnd ->
		printf("%d truncates to %d\n", f, cutTo);
		cutLog(f, cutTo);
		rebuildProducerState(f)
	:: cutTo == broker[f].logEnd && broker[l].fetched[f] != cutTo + 1 ->
		printf("%d reports offset %d to %d\n", f, cutTo, l);
		broker[l].fetched[f] = cutTo + 1;
		advanceWatermark(l)
	:: cutTo == broker[f].logEnd && broker[l].fetched[f] == cutTo + 1 && cutTo < broker[l].logEnd ->
		printf("%d copies offset %d from %d\n", f, cutTo, l);
#define NEXT broker[l].log[cutTo]
		append(f, NEXT.record, NEXT.sequence, NEXT.producerEpoch, NEXT.epoch)
	:: else
	fi
}

/* Partition.maybeExpandIsr, on a fetch at the offset that the leader last saw. */
#define MAY_JOIN(l, f) (SERVES(l, f) && broker[l].proposal == 0 && !HAS(broker[l].isrView | fenced, f) && \
	broker[l].fetched[f] == broker[f].logEnd + 1 && \
	broker[f].logEnd >= broker[l].watermark && broker[f].logEnd >= broker[l].epochStart)

inline stop(b, survivingLength) {
	broker[b].up = false;
	broker[b].epochView = 0;
	broker[b].snapshots = 0;
	broker[b].loadedSnapshot = 0;
	resign(b);
	cutConnections(b);
	cutLog(b, survivingLength)
}

/* A kill can come between an append and its sync. Only a later power loss tells. */
#define MAY_DIE_SYNCING (syncEachBatch && crashes > 0 && powerLosses > 0)

inline dieSyncing(b, syncedBefore) {
	printf("FAULT: %d is killed before it has synced\n", b);
	crashes--;
	broker[b].synced = syncedBefore;
	stop(b, broker[b].logEnd)
}

inline chooseSurvivingLength(b) {
	choice = broker[b].logEnd;
	do
	:: choice > broker[b].synced -> choice--
	:: break
	od
}

#define LEFT ((me + 1) % BROKERS)
#define RIGHT ((me + 2) % BROKERS)

proctype Broker(byte me) {
	do
	:: d_step {
		broker[me].up && (broker[me].epochView != leaderEpoch || broker[me].outdated) ->
		printf("%d learns leader %d, epoch %d, ISR mask %d\n", me, leader, leaderEpoch, isr);
		applyMetadata(me)
	}
	:: atomic {
		if
		:: SERVES(LEFT, me) -> choice = LEFT
		:: SERVES(RIGHT, me) -> choice = RIGHT
		fi;
		d_step { fetch(me, choice); choice = 0 }
	}
	:: atomic {
		if
		:: MAY_DIE_SYNCING && SERVES(LEFT, me) -> choice = LEFT
		:: MAY_DIE_SYNCING && SERVES(RIGHT, me) -> choice = RIGHT
		fi;
		d_step {
			oldEnd = broker[me].logEnd;
			oldSynced = broker[me].synced;
			fetch(me, choice);
			if
			:: broker[me].logEnd > oldEnd -> dieSyncing(me, oldSynced)
			:: else
			fi;
			choice = 0
		}
	}
	:: atomic {
		if
		:: MAY_JOIN(me, LEFT) -> choice = LEFT
		:: MAY_JOIN(me, RIGHT) -> choice = RIGHT
		fi;
		d_step {
			printf("%d proposes to add %d\n", me, choice);
			broker[me].proposal = broker[me].isrView | BIT(choice);
			choice = 0
		}
	}
	:: atomic {
		if
		:: broker[me].proposal == 0 && LAGS(me, LEFT) -> choice = BIT(LEFT)
		:: broker[me].proposal == 0 && LAGS(me, RIGHT) -> choice = BIT(RIGHT)
		:: broker[me].proposal == 0 && LAGS(me, LEFT) && LAGS(me, RIGHT) -> choice = BIT(LEFT) | BIT(RIGHT)
		fi;
		d_step { printf("%d proposes to drop mask %d\n", me, choice); proposeShrink(me, choice); choice = 0 }
	}
	:: atomic {
		if
		:: broker[me].up && crashes > 0 -> crashes--; choice = broker[me].logEnd
		:: broker[me].up && powerLosses > 0 -> powerLosses--; chooseSurvivingLength(me)
		:: broker[me].up && diskLosses > 0 -> diskLosses--; broker[me].newDisk = release >= 37
		fi;
		skip;
		d_step { printf("FAULT: %d stops and keeps %d batches\n", me, choice); stop(me, choice); choice = 0 }
	}
	:: d_step {
		broker[me].up && partitions > 0 ->
		printf("FAULT: the links of %d turn bad\n", me);
		partitions--;
		sessionTimeouts[me]++;
		LINK(me, LEFT)++;
		LINK(me, RIGHT)++
	}
	od
}
