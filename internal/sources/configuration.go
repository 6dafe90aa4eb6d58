package sources

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"kafkamc/internal/settings"
	"kafkamc/internal/settings/clients"
	"kafkamc/internal/sources/source"
	"kafkamc/model"
)

// Configuration is one producer writing to one topic, before precedence and defaults apply.
type Configuration struct {
	// Label names the topic, cluster, producer and profile, as far as the files do.
	Label string
	// Topic and Producer are their names, if they have any.
	Topic, Producer string
	// Environment is the overlay of its cluster, or else the folder or the file that describes that.
	Environment string
	// InDoubt is set if the configuration only stands for something of which nothing could be read.
	InDoubt             *source.Section
	Sections            []*source.Section
	Overrides           []settings.Value
	warnings            []string
	doubts, timerDoubts []fileDoubt
	// standsFor are the doubts about what may be the real producer, topic or cluster, where it has a default one.
	standsFor []source.Doubt
	acceptance
	creator *source.Section
	// onlyNamed: no file describes the topic, so only the producers that name it write to it.
	onlyNamed bool
	// guessed: nothing ties the topic to this cluster.
	guessed bool
	// opens are shared by all configurations of an input.
	opens map[string]*settings.Open

	topology *topology
	// placements are the partitions that it stands for, and layout the one to check, if any.
	placements []placement
	layout     *placement
	// split: the question is about zones. sibling: other configurations have the topic's other layouts.
	split, sibling bool
}

// WithoutFiles is the configuration that has only these values.
func WithoutFiles(values []settings.Value) Configuration {
	return Configuration{Overrides: values, opens: map[string]*settings.Open{}, topology: newTopology(nil, "")}
}

// Resolve returns the effective settings. Changes replace the overrides of their keys.
func (c Configuration) Resolve(changes ...settings.Value) (settings.Resolved, error) {
	values := c.values(changes)
	resolved, rules, err := c.resolveValues(values)
	switch {
	case c.split && c.layout.err != nil:
		err = c.layout.err
	case err != nil && c.layout != nil && !c.split && !c.topology.quorumGiven:
		// Nothing asks about this layout, so one past the model's limits refuses nothing.
		c.layout = nil
		return c.Resolve(changes...)
	}
	if err != nil {
		if c.Label != "" {
			err = fmt.Errorf("%w (for %s)", err, c.Label)
		}
		return resolved, err
	}
	resolved.Open = c.leftOpen(resolved, values, rules.open)
	resolved.OpenKeys = resolved.Open.Keys()
	resolved.Name = resolved.Settings.Heading(resolved.Open)
	if c.Label != "" {
		resolved.Name = c.Label + ": " + resolved.Name
	}
	warnings := slices.Concat(c.warnings, c.sectionWarnings(values, resolved.Settings.Client), rules.notes, c.healthWarnings(resolved.Settings), resolved.Warnings)
	if topRank(values, settings.Zones) < settings.RankOverride {
		warnings = append(warnings, c.placementWarnings(resolved.Settings)...)
	}
	resolved.Hosted = slices.ContainsFunc(c.Sections, func(s *source.Section) bool { return s.Hosted })
	resolved.Unread, resolved.Weakest = c.unread(resolved.Settings, values), c.weakest(resolved.Settings)
	for _, u := range resolved.Unread {
		warnings = append(warnings, u.String())
	}
	resolved.Warnings = unique(warnings)
	return resolved, nil
}

// resolveValues applies Kafka's precedence, and then the rules on which node decides.
func (c Configuration) resolveValues(values []settings.Value) (settings.Resolved, nodeRules, error) {
	resolved, err := settings.Resolve(values)
	if err != nil {
		return resolved, nodeRules{}, err
	}
	rules := c.controllerRules(resolved.Settings, values)
	if len(rules.more) > 0 {
		resolved, err = settings.Resolve(slices.Concat(values, rules.more))
	}
	return resolved, rules, err
}

func hasLibrary(name string, library clients.Library) bool {
	client, err := clients.Parse(name)
	return err == nil && client.Library == library
}

func (c Configuration) values(changes []settings.Value) []settings.Value {
	var values []settings.Value
	for _, s := range c.Sections {
		for _, e := range s.Entries {
			values = append(values, e.Value)
		}
	}
	return c.withLayout(slices.Concat(values, c.unsetOnNodes(), c.timers(), settings.Replacing(c.Overrides, changes)))
}

// withLayout adds the zones. Under a question about them, the replica list gives the replication factor too.
func (c Configuration) withLayout(values []settings.Value) []settings.Value {
	if c.layout == nil {
		return values
	}
	more := c.layout.values(c.topology.quorumOrigin())
	if c.split {
		values = slices.DeleteFunc(values, func(v settings.Value) bool { return v.Key == settings.RF && v.Rank < settings.RankOverride })
	}
	zooKeeper := slices.ContainsFunc(values, func(v settings.Value) bool { return v.Key == settings.ZooKeeper && v.Text == "true" })
	return append(values, slices.DeleteFunc(more, func(v settings.Value) bool {
		return v.Key == settings.RF && !c.split || v.Key == settings.Controllers && zooKeeper
	})...)
}

// Racks lists the zones in which the input shows brokers.
func (c Configuration) Racks() []string { return slices.Sorted(maps.Keys(c.topology.brokers())) }

func (c Configuration) sectionWarnings(values []settings.Value, client clients.Client) []string {
	var warnings []string
	for _, s := range c.Sections {
		warnings = append(warnings, s.Warnings...)
		for _, key := range settings.Keys() {
			if caveat, ok := s.Caveats[key]; ok && topRank(values, key) < settings.RankFile {
				warnings = append(warnings, caveat)
			}
		}
		for _, e := range s.Entries {
			if e.Key == settings.Client && e.Rank == settings.RankImplied && !hasLibrary(e.Text, client.Library) {
				warnings = append(warnings, fmt.Sprintf("%s is a key of %s, but the client checked is %s", e.Origin, e.Text, client))
			}
		}
	}
	return warnings
}

// topRank is RankImplied also where nothing sets the key.
func topRank(values []settings.Value, key settings.Key) settings.Rank {
	rank := settings.RankImplied
	for _, v := range values {
		if v.Key == key {
			rank = max(rank, v.Rank)
		}
	}
	return rank
}

func unique(warnings []string) []string {
	list, seen := []string{}, map[string]bool{}
	for _, w := range warnings {
		if !seen[w] {
			list, seen[w] = append(list, w), true
		}
	}
	return list
}

// PlaceOf is the line that decides a setting, which is then written, or else where it would be added.
// It has no file if there is neither.
func (c Configuration) PlaceOf(key settings.Key) (place source.Place, written bool) {
	best := settings.RankImplied
	for _, s := range c.Sections {
		if slot, ok := s.Slots[key]; ok && !written && s.File != nil {
			place = cmp.Or(slot.Place, source.Place{File: s.File, Line: 1})
		}
		for _, e := range s.Entries {
			if e.Key == key && e.Place.File != nil && e.Rank >= best {
				place, best, written = e.Place, e.Rank, true
			}
		}
	}
	return place, written
}

// weaknesses are the ways to fall short of the standard setup, the most harmful first.
var weaknesses = []struct {
	key     settings.Key
	applies func(settings.Settings) bool
}{
	{settings.Acks, func(s settings.Settings) bool { return s.Acks != model.AcksAll }},
	{settings.RF, func(s settings.Settings) bool { return s.RF < 3 }},
	{settings.UncleanElection, func(s settings.Settings) bool { return s.UncleanElection }},
	{settings.MinISR, func(s settings.Settings) bool { return s.MinISR < 2 }},
	{settings.Ephemeral, func(s settings.Settings) bool { return s.Ephemeral }},
	{settings.Idempotence, func(s settings.Settings) bool { return !s.Idempotence }},
}

// weakest is nil unless a file has the first setting that falls short, or is where it would go.
func (c Configuration) weakest(s settings.Settings) *settings.Weakest {
	for _, w := range weaknesses {
		if !w.applies(s) {
			continue
		}
		if place, _ := c.PlaceOf(w.key); place.File != nil && topRank(c.Overrides, w.key) < settings.RankOverride {
			return &settings.Weakest{Setting: w.key, Place: place.String()}
		}
	}
	return nil
}

// Weakness reads as "kafka.yaml:15: offsets.topic.replication.factor=1". It is empty unless a setting that loses records falls short.
func (c Configuration) Weakness(r settings.Resolved) string {
	if r.Weakest == nil || r.Weakest.Setting == settings.Idempotence {
		return ""
	}
	return fmt.Sprintf("%s: %s=%s", r.Weakest.Place, c.NameOf(r.Weakest.Setting), r.Settings.Text(r.Weakest.Setting))
}

// NameOf is a key as it is spelled at PlaceOf.
func (c Configuration) NameOf(key settings.Key) string {
	place, written := c.PlaceOf(key)
	name := string(key)
	for _, s := range c.Sections {
		if e, ok := s.Last(key); ok && written && e.Place == place {
			name = cmp.Or(e.Name, name)
		} else if !written {
			name = cmp.Or(s.Slots[key].Name, name)
		}
	}
	return name
}

// Partitions names those that have the layout, such as "partitions 1 and 2 of orders".
func (c Configuration) Partitions() string {
	which := "each partition"
	if c.sibling {
		which = partitionList(c.layout.partitions, func(placed) string { return "" })
	}
	if c.Topic == "" {
		return which
	}
	return which + " of " + c.Topic
}
