package check

import (
	"context"
	"errors"

	"kafkamc/explore"
	"kafkamc/fault"
	"kafkamc/internal/driver"
	"kafkamc/invariants"
	"kafkamc/model"
)

// This file searches the abstractions. Each has every real run and more, so it can prove a property. Its
// counterexamples may be spurious: only a run of the exact model shows a violation.
//
// The complete replicas and the tracked entries tell whether the cluster can lose an entry. The abstract log keeps
// the real producer, and replaces the cluster with a log that may lose such entries.

// A lossTest reports whether set may lose the kind of entry that a tracks.
type lossTest func(ctx context.Context, a model.Abstraction, set fault.Set) (bool, error)

// trackedProperty is the property that breaks when the abstraction loses its tracked entry.
func trackedProperty(a model.Abstraction) invariants.Property {
	if a == model.TrackedRead {
		return invariants.NoLostRead
	}
	return invariants.NoLostAck
}

// tracked is the properties that a tracked entry stands for, if it passes the test with these faults.
func tracked(set fault.Set, test func(model.Abstraction, fault.Set) bool) (properties explore.Set) {
	for _, a := range []model.Abstraction{model.TrackedAck, model.TrackedRead} {
		if test(a, set) {
			properties |= bit(trackedProperty(a))
		}
	}
	return properties
}

func (ms *modelSearch) covers(a model.Abstraction, set fault.Set) bool {
	return a.Covers(ms.config, set)
}

// unproved is a pass that returns the properties of open that the abstractions cannot prove.
func (ms *modelSearch) unproved(mayLose lossTest) driver.PassFunc {
	return func(ctx context.Context, set fault.Set, open explore.Set) (unproved explore.Set, err error) {
		ofLog := open & driver.Unmodelled
		for _, p := range members(open) {
			if p.Proofs() == nil {
				unproved |= bit(p)
			}
			for _, a := range p.Proofs() {
				if a == model.AbstractLog {
					ofLog |= bit(p)
				} else if lost, err := mayLose(ctx, a, set); err != nil {
					return 0, err
				} else if lost {
					unproved |= bit(p)
				}
			}
		}
		if ofLog != 0 && model.AbstractLog.Covers(ms.config, set) {
			ofLog, err = ms.searchLog(ctx, set, ofLog, model.Losses{}, mayLose)
		}
		return unproved | ofLog, err
	}
}

// onlyCommitted reports that every entry which a tracks is a committed one, so that the complete replicas have it.
func (ms *modelSearch) onlyCommitted(a model.Abstraction, set fault.Set) bool {
	return a.Covers(ms.config, set) && model.CompleteReplicas.Covers(ms.config, set) &&
		(a != model.TrackedAck || ms.config.Producer.Acks == model.AcksAll)
}

// mayLoseCommitted is the coarse lossTest. It asks the complete replicas.
func (ms *modelSearch) mayLoseCommitted(ctx context.Context, a model.Abstraction, set fault.Set) (bool, error) {
	if !ms.onlyCommitted(a, set) {
		return true, nil
	}
	return ms.reaches(ctx, ms.clusterQuestion(model.CompleteReplicas), set)
}

// mayLose is the fine lossTest. It tracks the entry, unless the complete replicas prove that nothing is lost.
func (ms *modelSearch) mayLose(ctx context.Context, a model.Abstraction, set fault.Set) (bool, error) {
	if lost, err := ms.mayLoseCommitted(ctx, a, set); !lost || err != nil || !a.Covers(ms.config, set) {
		return lost, err
	}
	return ms.reaches(ctx, ms.clusterQuestion(a), set)
}

func (ms *modelSearch) clusterQuestion(a model.Abstraction) clusterQuestion {
	return clusterQuestion{abstraction: a, config: a.Essentials(ms.config)}
}

// reaches answers q for set. It searches unless a larger or smaller set gives the answer.
func (ms *modelSearch) reaches(ctx context.Context, q clusterQuestion, set fault.Set) (bool, error) {
	set = model.OfBrokers(set)
	if reaches, known := ms.proofs.cluster(q, set); known {
		return reaches, nil
	}
	p := trackedProperty(q.abstraction)
	f := ms.abstraction(model.Options{Faults: set, Abstraction: q.abstraction, Terms: q.terms}, []invariants.Property{p})
	if ms.strategy.heuristics && !q.abstraction.HasNoLogs() {
		// A breadth-first search would visit most states before it got to a loss.
		_, found, stats := explore.BestFirst(ctx, f.make(ctx), bit(p), min(ms.limits(set).short, ms.mostExpanded))
		if ms.Count(stats); found {
			ms.proofs.addCluster(q, set, true)
			return true, nil
		}
	}
	broken, err := ms.searchAbstraction(ctx, f, bit(p))
	if err == nil {
		ms.proofs.addCluster(q, set, broken != 0)
	}
	return broken != 0, err
}

// noteLosses records that a real run with set loses the entries that the violated properties are about. The
// abstractions then do too, and need no search.
func (ms *modelSearch) noteLosses(set fault.Set, violated explore.Set) {
	for _, a := range []model.Abstraction{model.TrackedAck, model.TrackedRead} {
		if violated&bit(trackedProperty(a)) != 0 && a.Covers(ms.config, set) {
			ms.proofs.addCluster(ms.clusterQuestion(a), model.OfBrokers(set), true)
		}
	}
}

func (ms *modelSearch) abstraction(options model.Options, properties []invariants.Property) *modelFactory {
	options.Reduction = min(model.KeepVerdicts, ms.strategy.maxReduction)
	return &modelFactory{config: ms.config, properties: properties, options: options}
}

// searchAbstraction returns the properties of open that it cannot prove: all of them, if a state overflows.
func (ms *modelSearch) searchAbstraction(ctx context.Context, f *modelFactory, open explore.Set) (explore.Set, error) {
	broken, err := ms.visit(ctx, f, open, 0)
	if errors.Is(err, driver.ErrCapacity) {
		return open, nil
	}
	return broken, err
}
