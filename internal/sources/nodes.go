package sources

import (
	"fmt"
	"slices"

	"kafkamc/internal/settings"
	"kafkamc/internal/sources/source"
)

// serverDefaults is what a server does about the settings that its configuration leaves out.
var serverDefaults = []settings.Value{
	{Key: settings.RF, Text: "1"},
	{Key: settings.MinISR, Text: "1"},
	{Key: settings.UncleanElection, Text: "false"},
	{Key: settings.Fsync, Text: "false"},
}

func (c Configuration) nodes() []*source.Section {
	return slices.DeleteFunc(slices.Clone(c.Sections), func(s *source.Section) bool { return s.Node == nil })
}

func sets(nodes []*source.Section, key settings.Key, which func(*source.Node) bool) bool {
	return slices.ContainsFunc(nodes, func(s *source.Section) bool { return which(s.Node) && s.Has(key) })
}

// unsetOnNodes spells out the defaults that count: the replication factor once a server's
// configuration is known, and any setting that one broker has and another lacks. Merged, those
// two would pass for a cluster that has it everywhere.
func (c Configuration) unsetOnNodes() []settings.Value {
	nodes := c.nodes()
	if len(nodes) == 0 {
		return nil
	}
	values := []settings.Value{{Key: settings.RF, Text: "1", Rank: settings.RankImplied, Origin: settings.KafkaDefault}}
	for _, v := range serverDefaults {
		if !sets(nodes, v.Key, func(n *source.Node) bool { return n.Broker }) {
			continue
		}
		for _, s := range nodes {
			applies := func(n *source.Node) bool { return n.ID == "" || n.ID == s.Node.ID }
			if s.Node.Broker && s.Node.ID != "" && !sets(nodes, v.Key, applies) {
				v.Rank, v.Origin = settings.RankFile, "the default of "+s.Node.Origin
				values = append(values, v)
			}
		}
	}
	return values
}

// nodeRules is what follows from the nodes on which a setting is made.
type nodeRules struct {
	// more outrank the settings that do nothing.
	more  []settings.Value
	notes []string
	// open are the settings that a node whose configuration was not read may leave at their defaults.
	open []settings.Fact
}

// controllerRules covers KRaft clusters whose controllers run apart from the brokers. It is the
// controllers' configuration that decides on unclean election and, with ELR, on min.insync.replicas.
// The rest is the brokers'.
func (c Configuration) controllerRules(s settings.Settings, values []settings.Value) (rules nodeRules) {
	nodes := c.nodes()
	for _, v := range serverDefaults[1:] {
		if topRank(values, v.Key) != settings.RankFile || s.Text(v.Key) == v.Text {
			continue
		}
		decider, decides := "brokers", func(n *source.Node) bool { return n.Broker }
		if v.Key == settings.UncleanElection || v.Key == settings.MinISR && s.ELR {
			decider, decides = "controllers", func(n *source.Node) bool { return n.Controller }
		}
		if sets(nodes, v.Key, decides) || !sets(nodes, v.Key, func(*source.Node) bool { return true }) {
			continue
		}
		i := slices.IndexFunc(nodes, func(s *source.Section) bool { return decides(s.Node) && s.Node.Broker != s.Node.Controller })
		if i < 0 {
			rules.notes = append(rules.notes, fmt.Sprintf("%s=%s counts only if the %s' configuration has it too; pass that as well",
				v.Key, s.Text(v.Key), decider))
			rules.open = append(rules.open, settings.Fact{Key: v.Key, Values: []string{v.Text}})
			continue
		}
		v.Rank, v.Origin = settings.RankClusterDefault, "the default of "+nodes[i].Node.Origin
		rules.more = append(rules.more, v)
		rules.notes = append(rules.notes, fmt.Sprintf("%s=%s does nothing: the %s decide it, and %s does not set it",
			v.Key, s.Text(v.Key), decider, nodes[i].Node.Origin))
	}
	if split := splitDefaultRF(nodes, values); split != nil {
		rules.notes, rules.open = append(rules.notes, split...), append(rules.open, settings.Fact{Key: settings.RF, Values: []string{"1"}})
	}
	return rules
}

// splitDefaultRF warns where the default replication factor depends on how a topic is made.
func splitDefaultRF(nodes []*source.Section, values []settings.Value) []string {
	for _, s := range nodes {
		sameRole := func(n *source.Node) bool { return n.Broker && s.Node.Broker || n.Controller && s.Node.Controller }
		if topRank(values, settings.RF) == settings.RankFile && !sets(nodes, settings.RF, sameRole) {
			return []string{s.Node.Origin + " leaves default.replication.factor at 1: a topic created on request " +
				"gets the controller's default, and one created on first use the broker's"}
		}
	}
	return nil
}
