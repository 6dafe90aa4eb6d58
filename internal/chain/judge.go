package chain

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"kafkamc/check"
	"kafkamc/fault"
	"kafkamc/internal/sources"
	"kafkamc/invariants"
	"kafkamc/pipeline"
)

// A Judge answers chains. Its Checker must search the whole of each question, and not a shard.
type Judge struct {
	Checker *check.Checker
	// Traces asks for those of each stage. Quick takes the likeliest values of the open facts, and all input as read.
	Traces, Quick bool
}

// NewJudge announces no verdict on the way, since most searches are of one log, or of other values for what is open.
func NewJudge(options check.Options) *Judge {
	options.Decided, options.Shard = nil, check.Shard{}
	return &Judge{Checker: &check.Checker{Options: options}}
}

// An Answer is a verdict with the results that its stages refer to.
type Answer struct {
	Verdict
	Results []check.Result
	// logs are all that it rests on, its producers' topics among them.
	logs []log
}

func (a *Answer) add(stage Stage, r check.Result) {
	if stage.Result = len(a.Results); len(r.Properties) > 0 {
		a.Stages, a.Results = append(a.Stages, stage), append(a.Results, r)
	}
}

// Answer searches each stage of a chain, and joins their verdicts.
func (j *Judge) Answer(ctx context.Context, c Chain) (a Answer, err error) {
	first := c.Hops[0]
	aborts := slices.Contains(c.Properties, pipeline.NoAbortedRead) || c.Properties == nil && c.Cluster.HasAborts(first.Consumer, first.in)
	if c.Properties == nil && len(c.Hops) > 1 {
		c.Properties = []invariants.Property{pipeline.AtLeastOnce, pipeline.AtMostOnce}
	}
	a.Name = c.Title()
	if !c.Alone && first.in != nil {
		err = j.producers(ctx, c, c.Cluster.Writers(first.in, c.Producers), []invariants.Property{pipeline.AtLeastOnce, pipeline.AtMostOnce}, &a)
	}
	if err == nil && aborts && (c.Properties == nil || slices.Contains(c.Properties, pipeline.NoAbortedRead)) {
		err = j.writer(ctx, c, &a)
	}
	for i := range c.Hops {
		if err == nil {
			err = j.addHop(ctx, c, i, &a)
		}
	}
	if err == nil && a.Stages == nil {
		err = first.errorf("%s cannot fail, since no hop of %s has transactions", c.Properties[0], a.Name)
	}
	if err == nil {
		a.Conclude(a.Results)
	}
	return a, err
}

func (j *Judge) addHop(ctx context.Context, c Chain, i int, a *Answer) error {
	r, logs, err := j.hop(ctx, c, i)
	if err != nil || len(r.Properties) == 0 {
		return err
	}
	h, setup := c.Hops[i], r.Setup.(pipeline.Setup)
	stage := Stage{Name: h.Title, Role: OfHop, In: strings.Join(h.in, ", "), Out: strings.Join(h.out, ", ")}
	if setup.Value("effect") == "external" && !r.Unchecked {
		stage.Out = External
	}
	a.add(stage, r)
	a.logs = append(a.logs, logs...)
	// The hop's model stores each write once. Outside a transaction, that is for its producer to keep true.
	output := slices.IndexFunc(logs, func(l log) bool { return l.Fault == fault.LoseOutput && l.Topic != "" })
	if verdict := r.Properties[pipeline.AtMostOnce].Verdict; output < 0 || setup.Value("commit") == "transaction" || verdict == "" || verdict == check.Violated {
		return nil
	}
	return j.producers(ctx, c, []sources.Configuration{logs[output].configuration}, []invariants.Property{pipeline.AtMostOnce}, a)
}

// producers adds a stage for each, with those of the properties that the chain asks for.
func (j *Judge) producers(ctx context.Context, c Chain, all []sources.Configuration, properties []invariants.Property, a *Answer) error {
	bounds, err := c.Limits.OrKinds(pipeline.Protocol.Faults).Bounds()
	if err != nil {
		return err
	}
	q := check.Question{Bounds: c.brokerBounds(bounds.Records, bounds.MaxFaults), NoTraces: !j.Traces}
	for _, p := range properties {
		if c.Properties == nil || slices.Contains(c.Properties, p) {
			q.Properties = append(q.Properties, ofProducer[p]...)
		}
	}
	for _, configuration := range all {
		if q.Resolved, err = c.resolve(configuration); err != nil || q.Properties == nil {
			return err
		}
		l := log{configuration: configuration, resolved: q.Resolved}
		if j.Quick {
			q.Open, q.Unread = nil, nil
		}
		r, err := j.Checker.AnswerOne(ctx, q)
		if err != nil {
			return err
		}
		a.add(Stage{Name: strings.TrimSpace("producer " + configuration.Producer), Role: OfProducer, Out: configuration.Topic}, r)
		a.logs = append(a.logs, l)
	}
	return nil
}

// writer stands for whoever writes the first hop's input in transactions. It does all else right, so that only the hop's isolation level is in question.
func (j *Judge) writer(ctx context.Context, c Chain, a *Answer) error {
	d := c.describe(0)
	if d.unchecked != nil || c.Properties == nil && d.values[Isolation].value == readCommitted {
		return nil
	}
	q, err := pipeline.Protocol.Question(check.Request{
		Settings:   map[string]string{"commit": "transaction", "new-group": "false", "reader": d.values[Isolation].value},
		Limits:     check.Limits{Records: c.Limits.Records, MaxFaults: c.Limits.MaxFaults},
		Properties: []invariants.Property{pipeline.NoAbortedRead},
	})
	if err != nil {
		return err
	}
	name := "a writer of the input of " + c.Hops[0].Title
	q.Name, q.NoTraces, q.Origins["reader"], q.Warnings = fmt.Sprintf("%s: %s", name, q.Name), !j.Traces, d.values[Isolation].origin, []string{}
	if !j.Quick {
		q.Unread = d.unread
	}
	r, err := j.Checker.AnswerOne(ctx, q)
	a.add(Stage{Name: name, Role: OfWriter, Out: strings.Join(c.Hops[0].in, ", ")}, r)
	return err
}
