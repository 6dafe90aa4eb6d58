package advise

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"kafkamc/check"
	"kafkamc/internal/settings"
	"kafkamc/internal/sources"
	"kafkamc/invariants"
)

// Report is the advice for a whole input.
type Report struct {
	Bounds     check.Bounds          `json:"bounds"`
	Properties []invariants.Property `json:"properties"`
	MaxRF      int                   `json:"max_rf"`
	Groups     []Group               `json:"advice"`
	Pipelines  []PipelineAdvice      `json:"pipelines,omitempty"`

	workspace workspace
}

// Group is the configurations that have the same settings and get the same advice. Its remedies
// cover them all.
type Group struct {
	Advice
	// Others has the labels of the configurations after the first.
	Others []string `json:"others,omitempty"`

	members []sources.Configuration
}

// Run advises on every configuration of the input.
func (a *Adviser) Run(ctx context.Context, input sources.Input, reading *sources.Reading) (Report, error) {
	// Bad input is refused before any search starts.
	configurations, resolved, err := reading.Resolve(input)
	if err != nil {
		return Report{}, err
	}
	report := Report{Bounds: a.Bounds, Properties: a.Properties, MaxRF: a.MaxRF, workspace: workspace{input, reading}}
	index := map[string]int{}
	for i, c := range configurations {
		advice, err := a.Advise(ctx, c, resolved[i])
		if err == nil {
			err = a.adviseOnZones(ctx, c, &advice)
		}
		if err != nil {
			return Report{}, err
		}
		key := advice.key()
		if i, ok := index[key]; ok {
			report.Groups[i].join(c, advice)
		} else {
			index[key] = len(report.Groups)
			report.Groups = append(report.Groups, Group{Advice: advice, members: []sources.Configuration{c}})
		}
	}
	for _, g := range report.Groups {
		for _, option := range g.offers() {
			option.Remedy = report.workspace.remedy(g.goals(*option))
		}
	}
	return report, nil
}

// ForSettings advises without the input, as for a saved result. Each option's remedy names Kafka's keys, and no file.
func (a *Adviser) ForSettings(ctx context.Context, r settings.Resolved) (Advice, error) {
	c := sources.WithoutFiles(r.Values())
	current, err := c.Resolve()
	if err != nil {
		return Advice{}, err
	}
	advice, err := a.Advise(ctx, c, current)
	for _, option := range advice.offers() {
		option.Remedy, _ = draft([]goal{{c, *option}}, nil)
	}
	return advice, err
}

// key is the same for configurations that get the same advice.
func (a Advice) key() string {
	key := fmt.Append(nil, a.Settings, a.Unread, a.Expires(), a.Current.Doubted)
	for _, option := range a.offers() {
		key = fmt.Append(key, option.Settings, option.Changes, option.Warnings, option.Doubted)
	}
	return string(key)
}

// offers lists every option.
func (a Advice) offers() (list []*Option) {
	for i := range a.Options {
		list = append(list, &a.Options[i])
	}
	if a.ZoneOption != nil {
		list = append(list, a.ZoneOption)
	}
	return list
}

func (g *Group) join(c sources.Configuration, advice Advice) {
	g.members, g.Others = append(g.members, c), append(g.Others, c.Label)
	g.Warnings = distinct(slices.Concat(g.Warnings, advice.Warnings))
}

func (g Group) goals(option Option) []goal {
	goals := make([]goal, len(g.members))
	for i, c := range g.members {
		goals[i] = goal{c, option}
	}
	return goals
}

// FirstOptions is one remedy for the first option of every group, and for every pipeline.
func (r Report) FirstOptions() (Remedy, error) {
	var goals []goal
	for _, g := range r.Groups {
		if len(g.Options) > 0 {
			goals = append(goals, g.goals(g.Options[0])...)
		}
	}
	if len(r.Pipelines) > 0 {
		r.workspace = r.Pipelines[0].workspace
	}
	remedy := r.workspace.remedy(goals, r.Pipelines...)
	if remedy.Patch == "" && goals != nil && r.Pipelines != nil {
		// The edits for a pipeline may touch what a producer's option was searched with.
		remedy = r.workspace.remedy(goals)
		remedy.addPipelines(r.Pipelines, nil)
	}
	hasPatch := func(g Group) bool { return len(g.Options) > 0 && g.Options[0].Remedy.Patch != "" }
	if remedy.Patch == "" && slices.ContainsFunc(r.Groups, hasPatch) {
		return Remedy{}, errors.New("the configurations need different edits of the same file; pick one with --topic or --profile")
	}
	return remedy, nil
}

// Verdict is the worst of the groups'.
func (r Report) Verdict() check.Verdict {
	verdict := check.Holds
	for _, g := range r.Groups {
		verdict = verdict.And(g.Verdict())
	}
	for _, a := range r.Pipelines {
		verdict = verdict.And(a.Verdict())
	}
	return verdict
}
