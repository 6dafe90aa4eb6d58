package settings

import (
	"kafkamc/internal/settings/release"
	"kafkamc/model"
)

// KafkaDefault is the origin of a broker or topic setting that nothing gave.
const KafkaDefault = "default of Kafka"

// assumedRF is the usual replication factor, for when nothing is known of the brokers.
const assumedRF = 3

func (r *resolver) resolveCluster() error {
	if err := r.resolveRelease(); err != nil {
		return err
	}
	ofRelease := KafkaDefault + " " + r.Kafka.String()
	hasKRaft := r.behaviour().KRaft
	fallBack(r, ZooKeeper, &r.ZooKeeper, !hasKRaft, Assumed)
	fallBack(r, ELR, &r.ELR, r.behaviour().ELRByDefault, ofRelease)
	switch {
	case r.ZooKeeper && release.LastZooKeeper.Before(r.Kafka):
		return r.refuse(ZooKeeper, "Kafka %s (%s) cannot run with ZooKeeper; %s was the last that could",
			r.Kafka, r.origin(Kafka), release.LastZooKeeper)
	case !r.ZooKeeper && !hasKRaft:
		return r.refuse(ZooKeeper, "KRaft is modelled from Kafka 3.3, not in %s (%s)", r.Kafka, r.origin(Kafka))
	case r.ELR && !r.behaviour().HasELR:
		return r.refuse(ELR, "eligible leader replicas need Kafka 4.0 or later, not %s (%s)", r.Kafka, r.origin(Kafka))
	}
	if absent := r.Without.AbsentFrom(r.behaviour().Protocol); absent != 0 {
		r.warn("%s: this cluster has no %s to take away", r.origin(Without), absent)
	}
	return nil
}

func (r *resolver) resolveRelease() error {
	latest := release.Newest
	if r.ZooKeeper {
		latest = release.LastZooKeeper
	}
	fallBack(r, Kafka, &r.Kafka, latest, Assumed)
	if r.Kafka.Before(release.Oldest) {
		return r.refuse(Kafka, "Kafka is modelled from release %s, not %s", release.Oldest.Line(), r.Kafka)
	}
	if release.Newest.Before(r.Kafka) {
		r.warn("%s: Kafka %s is newer than any release modelled, so it is checked as %s",
			r.origin(Kafka), r.Kafka, release.Newest)
		r.Kafka = release.Newest
	}
	return nil
}

func (r *resolver) resolveTopic() error {
	fallBack(r, RF, &r.RF, assumedRF, Assumed)
	fallBack(r, MinISR, &r.MinISR, 1, KafkaDefault)
	fallBack(r, UncleanElection, &r.UncleanElection, false, KafkaDefault)
	fallBack(r, Fsync, &r.Fsync, false, KafkaDefault)
	if r.RF > model.MaxRF {
		return r.refuse(RF, "the replication factor must be 1 to %d, not %d", model.MaxRF, r.RF)
	}
	if r.MinISR > r.RF {
		effect := "refuses every acks=all write"
		if r.behaviour().CapsMinISR {
			effect = "lowers it to the replication factor"
		}
		r.warn("%s is above %s: Kafka %s %s", r.describe(MinISR), r.describe(RF), r.Kafka, effect)
	}
	if r.UncleanElection && !r.behaviour().HonoursUncleanElection {
		r.warn("%s does nothing: KRaft ignores it up to Kafka 3.8, and obeys it from 3.9", r.describe(UncleanElection))
	}
	return nil
}
