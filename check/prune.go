package check

import (
	"context"

	"kafkamc/explore"
	"kafkamc/fault"
	"kafkamc/internal/driver"
	"kafkamc/invariants"
	"kafkamc/model"
)

// A pruner reports that a search for the properties of open may leave s out.
type pruner func(s *model.State, open explore.Set) bool

// A newPruner makes the pruner of one worker, which may have scratch space of its own.
type newPruner func(ctx context.Context) pruner

// lookaheads makes pruners that map a state into an abstraction and search on from there. The abstraction has
// every real run, so what it cannot reach, the state cannot.
type lookaheads struct {
	config model.Config
	faults fault.Set
	memo   *explore.Memo
}

// untimed ignores timing, which only adds runs. All searches of a question can then share one memo.
func (l lookaheads) untimed() model.Config {
	l.config.Timing = model.AnyTiming
	return l.config
}

func (l lookaheads) options(a model.Abstraction) model.Options {
	return model.Options{Faults: l.faults, Reduction: model.KeepVerdicts, Abstraction: a}
}

// ahead makes a pruner of an abstraction without logs. may is its method that maps a state and looks ahead.
func (l lookaheads) ahead(a model.Abstraction, may func(m *model.Model, s, out *model.State, reachesUnsafe func(*model.State) bool) bool) newPruner {
	return func(ctx context.Context) pruner {
		cluster, abstract := monitor(l.untimed(), l.options(a), nil), new(model.State)
		ahead := explore.NewLookahead[model.State](ctx, cluster, l.memo)
		reachesUnsafe := func(s *model.State) bool { return ahead.MayBreak(s, ^explore.Set(0)) }
		return func(s *model.State, _ explore.Set) bool { return !may(cluster.Model, s, abstract, reachesUnsafe) }
	}
}

// cannotForget prunes the states from which no leader can come to forget a batch.
func (l lookaheads) cannotForget() newPruner { return l.ahead(model.Reloads, (*model.Model).MayForget) }

// cannotLose prunes the states in and after which no committed entry is lost.
func (l lookaheads) cannotLose() newPruner {
	return l.ahead(model.CompleteReplicas, (*model.Model).MayLose)
}

// preservedAfterElection returns those of the properties for which the post-election abstraction is sound.
func (l lookaheads) preservedAfterElection(properties []invariants.Property) (preserved explore.Set) {
	for _, p := range properties {
		if model.New(l.config, model.Options{Faults: l.faults, Reads: p.Reads()}).AbstractsAfterElection() {
			preserved |= bit(p) | driver.Unmodelled
		}
	}
	return preserved
}

// safeAfterElection prunes the states whose post-election abstraction breaks no open property. It prunes nothing
// while a property is open that the abstraction does not preserve.
func (l lookaheads) safeAfterElection(preserved explore.Set) newPruner {
	return func(ctx context.Context) pruner {
		m := monitor(l.untimed(), l.options(model.Exact), members(preserved))
		ahead, abstract := explore.NewLookahead[model.State](ctx, m, l.memo), new(model.State)
		return func(s *model.State, open explore.Set) bool {
			return open&^preserved == 0 && m.PostElection(s, abstract) && !ahead.MayBreak(abstract, open)
		}
	}
}
