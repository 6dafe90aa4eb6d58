package advise

import (
	"slices"

	"kafkamc/internal/chain"
	"kafkamc/internal/settings"
	"kafkamc/internal/sources"
	"kafkamc/internal/sources/source"
	"kafkamc/internal/text"
)

// Remedy is how to make an option's changes.
type Remedy struct {
	// Patch is a unified diff of the files.
	Patch string `json:"patch,omitempty"`
	// Steps are what the patch does not do.
	Steps []Step `json:"steps,omitempty"`
	// Flags give mc the changes that are not in the patch.
	Flags []string `json:"flags,omitempty"`
}

// Step is something to do by hand.
type Step struct {
	Text string `json:"text"`
	// Command is quoted for a POSIX shell.
	Command string `json:"command,omitempty"`
}

// A goal is a configuration and the option chosen for it.
type goal struct {
	sources.Configuration
	option Option
}

// A workspace is the user's input, as it was read.
type workspace struct {
	input sources.Input
	*sources.Reading
}

// remedy turns the changes into edits where it can. It then reads the edited files back. If they do not have
// exactly the settings that were verified, it gives manual steps instead.
func (w workspace) remedy(goals []goal, pipelines ...PipelineAdvice) Remedy {
	var e editor
	remedy, unpatched := draft(goals, &e)
	patched := remedy.addPipelines(pipelines, &e)
	patch, edited, err := e.finish(w.Files)
	var again *sources.Reading
	if err == nil {
		again, err = w.Again(w.input, edited)
	}
	confirmed := err == nil && (goals == nil || w.confirms(again, goals, unpatched))
	for i, a := range pipelines {
		confirmed = confirmed && a.confirms(again, patched[i])
	}
	if remedy.Patch = patch; !confirmed {
		remedy, _ = draft(goals, nil)
		remedy.addPipelines(pipelines, nil)
	}
	return remedy
}

// addPipelines returns the fixes of each that are in the patch.
func (r *Remedy) addPipelines(all []PipelineAdvice, e *editor) (patched [][]chain.Fix) {
	for _, a := range all {
		steps, own := a.draft(e)
		r.Steps, patched = distinct(append(r.Steps, steps...)), append(patched, own)
	}
	return patched
}

// draft makes the edits with e, unless that is nil. It also returns the changes left for each goal.
func draft(goals []goal, e *editor) (remedy Remedy, unpatched [][]Change) {
	unpatched = make([][]Change, len(goals))
	for i, g := range goals {
		for _, change := range g.option.Changes {
			steps, patched := g.make(change, e)
			if slices.Contains(Choices(g.option.Changes), change) {
				remedy.Steps = append(remedy.Steps, steps...)
			}
			if !patched {
				unpatched[i], remedy.Flags = append(unpatched[i], change), append(remedy.Flags, change.flag())
			}
		}
	}
	remedy.Steps, remedy.Flags = distinct(remedy.Steps), distinct(remedy.Flags)
	return remedy, unpatched
}

func (w workspace) confirms(again *sources.Reading, goals []goal, unpatched [][]Change) bool {
	configurations, err := again.Configurations(w.input)
	if err != nil {
		return false
	}
	byLabel := map[string]sources.Configuration{}
	for _, c := range configurations {
		byLabel[c.Label] = c
	}
	for i, g := range goals {
		resolved, err := byLabel[g.Label].Resolve(overrides(unpatched[i])...)
		if err != nil || resolved.Settings != g.option.Settings {
			return false
		}
	}
	return true
}

// make changes a value in the place that set it, or adds it to the section where it belongs.
func (g goal) make(change Change, e *editor) (steps []Step, patched bool) {
	if slices.ContainsFunc(g.Overrides, func(v settings.Value) bool { return v.Key == change.Key }) {
		return []Step{g.stepWithoutFile(change)}, false
	}
	sites := g.sites(change.Key)
	if len(sites) == 0 || slices.Contains([]settings.Key{settings.ELR, settings.Kafka, settings.Client}, change.Key) {
		return []Step{g.stepWithoutFile(change)}, false
	}
	for _, s := range sites {
		if s.entry != nil && s.entry.Text == change.To {
			continue
		}
		if e == nil || !s.edit(e, change) {
			step := s.step(change)
			if file := s.file(change.Key); file != nil && !s.Live && file.Path != "" && file.WhyNoPatch() != "" {
				step.Text += " There is no patch, since " + file.WhyNoPatch() + "."
			}
			steps = append(steps, step)
		}
	}
	patched = len(steps) == 0
	if change.Key == settings.MinISR && g.option.Settings.ELR && sites[0].Node != nil {
		steps = append(steps, Step{
			"With ELR, a cluster copies min.insync.replicas from its files once. If it already runs, also change that copy:",
			alterConfig("brokers --entity-default", topicNames[change.Key], change.To),
		})
	}
	return steps, patched
}

// A site is a section to change, with the entry to replace if there is one.
type site struct {
	*source.Section
	entry *source.Entry
}

func (s site) file(key settings.Key) *text.File {
	if s.entry != nil {
		return s.entry.Place.File
	}
	return s.Slots[key].Place.File
}

func (s site) edit(e *editor, change Change) bool {
	switch {
	case s.Live:
		return false
	case s.entry == nil:
		return e.add(s.Slots[change.Key], change.inKafka())
	}
	return s.entry.Variable == "" && e.replace(*s.entry, change.inKafka())
}

// sites lists the entries that set a setting. If there is none, it lists the sections where it could be added.
func (g goal) sites(key settings.Key) []site {
	var deciding, open []site
	for _, s := range g.Sections {
		if _, ok := s.Slots[key]; ok {
			open = append(open, site{Section: s})
		}
		for i, entry := range s.Entries {
			switch {
			case entry.Key != key || entry.Rank < settings.RankFile:
			case len(deciding) == 0 || entry.Rank > deciding[0].entry.Rank:
				deciding = []site{{s, &s.Entries[i]}}
			case entry.Rank == deciding[0].entry.Rank:
				deciding = append(deciding, site{s, &s.Entries[i]})
			}
		}
	}
	switch {
	case len(open) == 0, len(deciding) > 0 && deciding[0].Node == nil:
		return deciding
	case len(deciding) > 0: // controllers that run apart from the brokers need it too
		return append(deciding, slices.DeleteFunc(open, func(s site) bool { return s.Node == nil || s.Node.Broker || s.Has(key) })...)
	case open[len(open)-1].Node == nil: // the last is the most specific: a topic before its brokers
		return open[len(open)-1:]
	}
	return slices.DeleteFunc(open, func(s site) bool { return s.Node == nil })
}

func distinct[T comparable](items []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(items, func(item T) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}
