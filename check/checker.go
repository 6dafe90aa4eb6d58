package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"kafkamc/fault"
	"kafkamc/internal/driver"
	"kafkamc/internal/settings"
	"kafkamc/invariants"
	"kafkamc/traces"
)

// Revision counts the corrections of the model. A result names the one that made it.
const Revision = 3

// PromptBrokersRevision is the first revision in which prompt timing applies to the brokers too.
const PromptBrokersRevision = 2

// Checker answers questions, one call at a time, and remembers what it has found. Its Options must
// not change after the first call.
type Checker struct {
	Options Options

	cache *driver.Cache[key, Result]
}

// AnswerOne is Answer for a single question.
func (c *Checker) AnswerOne(ctx context.Context, q Question) (Result, error) {
	results, err := c.Answer(ctx, q)
	if err != nil {
		return Result{}, err
	}
	return results[0], nil
}

// Answer returns a result for each question. Only the first of several equal ones has Stats.
func (c *Checker) Answer(ctx context.Context, questions ...Question) ([]Result, error) {
	keys, traced, err := c.keys(questions)
	if err != nil {
		return nil, err
	}
	if c.cache == nil {
		c.cache = driver.NewCache(searchWith(newProofs()))
	}
	r := driver.NewRunner(c.Options)
	defer r.Close()
	defer c.cache.ForgetIfEnded(ctx)
	wanted := make([]driver.Pending[key], len(keys))
	for i, k := range keys {
		wanted[i] = driver.Pending[key]{Key: k, Traced: traced[k], Question: i}
	}
	c.cache.Prefetch(ctx, r, wanted)
	results, worded, variations := make([]Result, len(questions)), map[timedTrace]*traces.Trace{}, map[variation]varied{}
	for i, k := range keys {
		r.Progress.Question = i
		q := questions[i]
		found, err := c.recall(ctx, r, k, traced[k])
		found.Resolved = q.Resolved
		if err == nil && q.Setup == nil {
			found.Model = Revision
			err = cmp.Or(found.addNeeds(worded), c.vary(ctx, r, q, &found, variations))
		}
		if impossible, ok := errors.AsType[*ImpossibleError](err); ok {
			return nil, fmt.Errorf("%s: with %s, %w", q.Origins[settings.Events.JSON()], q.Name, impossible)
		} else if err != nil {
			return nil, fmt.Errorf("internal error on %s, please report it: %w", q.Name, err)
		}
		found.Withhold()
		if q.Setup == nil {
			found.warnOfWeakVerdicts()
			found.warnOfLayout(&k.config)
			if len(q.Properties) == 0 {
				found.Warn(q.Bounds.LeftOut()...)
			}
		}
		found.announce(r)
		results[i] = found
	}
	return results, nil
}

// announce reports the verdicts other than a violation. Those are certain only now, since open facts can withhold them.
func (r Result) announce(runner *driver.Runner) {
	for _, p := range invariants.Catalogue() {
		if verdict := r.Properties[p].Verdict; verdict == Holds || verdict == Unknown {
			runner.Announce(p.String(), verdict, fault.Set{})
		}
	}
}

// keys validates the questions. It returns the key of each, and which keys some question wants traces for.
func (c *Checker) keys(questions []Question) (keys []key, traced map[key]bool, err error) {
	keys, traced = make([]key, len(questions)), map[key]bool{}
	// Thousands of topics share a few settings, and to validate them is slow.
	valid := map[settings.Settings]bool{}
	for i, q := range questions {
		if q.Setup == nil && !valid[q.Settings] {
			if err := q.Settings.Validate(); err != nil {
				return nil, nil, err
			}
			valid[q.Settings] = true
		}
		q.Bounds = q.Bounds.For(q.Expires())
		if keys[i], err = q.key(); err != nil {
			return nil, nil, err
		}
		if q.Bounds.Any != 0 && c.Options.Coverage {
			return nil, nil, errors.New("coverage counts the steps of a bounded search, so each kind of fault needs a cap")
		}
		traced[keys[i]] = traced[keys[i]] || !q.NoTraces
	}
	return keys, traced, c.Options.Shard.Validate()
}

// recall returns the cached answer, or else searches. Only the first use of an answer has Stats.
func (c *Checker) recall(ctx context.Context, r *driver.Runner, k key, traced bool) (Result, error) {
	result, first, err := c.cache.Recall(ctx, r, k, traced)
	result.Properties = maps.Clone(result.Properties)
	if !first {
		result.Stats = Stats{}
	}
	return result, err
}

// searchWith answers what the cache does not know.
func searchWith(proofs *proofs) driver.SearchFunc[key, Result] {
	return func(ctx context.Context, r *driver.Runner, k key, traced bool) (result Result, reason Reason, err error) {
		start := time.Now()
		if k.setup != nil {
			result, err = answerSetup(ctx, r, k, traced)
		} else {
			result, err = newQuestionSearch(r, proofs, k, traced).answer(ctx)
		}
		result.Stats.Seconds = time.Since(start).Seconds()
		if result.Incomplete != nil {
			reason = result.Incomplete.Reason
		}
		return result, reason, err
	}
}
