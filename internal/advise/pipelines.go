package advise

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"kafkamc/check"
	"kafkamc/internal/chain"
	"kafkamc/internal/settings"
	"kafkamc/internal/sources"
	"kafkamc/internal/sources/source"
	"kafkamc/invariants"
	"kafkamc/pipeline"
)

// PipelineAdvice is the fewest changes with which a pipeline is as safe as any changes can make it.
type PipelineAdvice struct {
	// Now and After are its verdicts before and after the changes.
	Now     chain.Verdict `json:"now"`
	After   chain.Verdict `json:"after"`
	Changes []chain.Fix   `json:"changes,omitempty"`
	Remedy  Remedy        `json:"remedy,omitzero"`
	// Aims are the properties that the changes are for.
	Aims []invariants.Property `json:"aims"`

	chain     chain.Chain
	workspace workspace
}

// Verdict is that of the aims, after the changes.
func (a PipelineAdvice) Verdict() check.Verdict {
	verdict := check.Holds
	for _, p := range a.Aims {
		verdict = verdict.And(a.After.Properties[p].Verdict)
	}
	return verdict
}

// ForPipeline aims at the chain's properties. If it names none, that is at-least-once, and at-most-once only if every hop has transactions.
func ForPipeline(ctx context.Context, checker *check.Checker, input sources.Input, reading *sources.Reading, c chain.Chain) (PipelineAdvice, error) {
	a := PipelineAdvice{Aims: c.Properties, workspace: workspace{input, reading}}
	if c.Properties == nil {
		c.Properties = []invariants.Property{pipeline.AtLeastOnce, pipeline.AtMostOnce}
	}
	whole, quick := chain.Judge{Checker: checker}, chain.Judge{Checker: checker, Quick: true}
	now, err := whole.Answer(ctx, c)
	if a.Now, a.After, a.chain = now.Verdict, now.Verdict, c; a.Aims == nil {
		plain := func(r check.Result) bool {
			return r.Setup != nil && r.Setup.(pipeline.Setup).Value("commit") != "transaction"
		}
		a.Aims = c.Properties[:map[bool]int{false: 2, true: 1}[slices.ContainsFunc(now.Results, plain)]]
	}
	a.Aims = slices.DeleteFunc(slices.Clone(a.Aims), func(p invariants.Property) bool { return now.Properties[p].Verdict == "" })
	if err != nil || now.Unchecked || now.Limit != "" || !slices.ContainsFunc(a.Aims, func(p invariants.Property) bool { return now.Properties[p].Verdict == check.Violated }) {
		return a, err
	}
	aimed := c
	aimed.Properties = a.Aims
	fixes := c.Fixes(now, slices.Contains(a.Aims, pipeline.AtMostOnce))
	best, err := quick.Answer(ctx, aimed.With(fixes))
	if err != nil {
		return a, err
	}
	a.Changes, _, err = quick.Fewest(ctx, aimed, fixes, func(found chain.Answer) bool {
		return !slices.ContainsFunc(a.Aims, func(p invariants.Property) bool { return found.Level(p) < max(best.Level(p), now.Level(p)) })
	})
	if err != nil || len(a.Changes) == 0 {
		return a, err
	}
	after, err := whole.Answer(ctx, c.With(a.Changes))
	a.After, a.Remedy = after.Verdict, a.workspace.remedy(nil, a)
	return a, err
}

// draft makes the edits with e, unless that is nil. It also returns the fixes that those make.
func (a PipelineAdvice) draft(e *editor) (steps []Step, patched []chain.Fix) {
	for _, f := range a.Changes {
		if f.Code != "" {
			steps = append(steps, Step{Text: fmt.Sprintf("In the code of %s: %s", f.Of, f.Code)})
		}
		more, done := a.make(f, e)
		if steps = append(steps, more...); done {
			patched = append(patched, f)
		}
	}
	return steps, patched
}

func (a PipelineAdvice) make(f chain.Fix, e *editor) (steps []Step, patched bool) {
	change := Change{Key: f.Key, To: f.To}
	switch f.Site {
	case chain.InCluster:
		return []Step{{
			fmt.Sprintf("Upgrade the controllers and brokers to Kafka %s, and then finalise that, which switches on ELR and transaction version 2:", f.To),
			"kafka-features.sh " + bootstrap + " upgrade --release-version " + f.To,
		}}, false
	case chain.InLog:
		if f.Key == settings.Ephemeral {
			return []Step{{Text: "Give the brokers persistent storage."}}, false
		}
		steps, patched = goal{Configuration: f.Configuration}.make(change, e)
		if topic := f.Configuration.Topic; f.Key != settings.Acks && (topic == sources.StateLogTopic || topic == sources.OffsetsTopic && f.Key == settings.RF) {
			steps = append(steps, Step{Text: "The brokers' keys count only when " + topic + " is created. If it exists, change the topic itself too."})
		}
		return steps, patched
	case chain.InConsumer:
		h := a.chain.Hops[f.Hop]
		at := site{Section: h.Section}
		if entry, has := h.Last(f.Key); has {
			at.entry = &entry
		}
		// A binding's name is known only without its dashes, so no line can be added for one.
		if e != nil && (at.entry != nil || h.Product != "spring-cloud-stream" || f.Key != source.GroupID) && at.edit(e, change) {
			return nil, true
		}
		_, name, _ := a.chain.Place(f)
		return []Step{{Text: fmt.Sprintf("For %s, set %s to %s.", f.Of, cmp.Or(name, string(f.Key)), f.To)}}, false
	default:
		return nil, false
	}
}

// confirms reports whether the edited files need none of the fixes that were made in them.
func (a PipelineAdvice) confirms(edited *sources.Reading, patched []chain.Fix) bool {
	again, err := chain.Plan(edited, a.workspace.input, a.chain.Request)
	i := slices.IndexFunc(again, func(c chain.Chain) bool { return c.Title() == a.chain.Title() })
	return err == nil && i >= 0 && again[i].Has(patched)
}
