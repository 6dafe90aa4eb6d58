package terraform

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"kafkamc/internal/settings"
	"kafkamc/internal/settings/release"
	"kafkamc/internal/sources/source"
)

// A resource is one instance of a resource block.
type resource struct {
	scope
	block *hclsyntax.Block
	// address is the instance as Terraform names it.
	address string
}

func (res resource) attribute(name string) (source.Pair, bool) {
	attribute, ok := res.block.Body.Attributes[name]
	if !ok {
		return source.Pair{}, false
	}
	return res.pair(name, attribute.Expr)
}

// slot puts a new argument at the top of the block.
func (res resource) slot(name string) source.Slot {
	slot := res.slotInside(res.block.Body.SrcRange)
	slot.Name, slot.Between = name, " = "
	return slot
}

func readTopic(res resource, nameArgument string) *source.Section {
	d := source.Dialect{Vocabulary: source.TopicKeys, Rank: settings.RankTopic}
	var configs source.Pairs
	var slot source.Slot
	if config, ok := res.block.Body.Attributes["config"]; ok {
		configs, slot = res.configs(config.Expr)
	} else {
		slot = res.slot("")
		slot.Header, slot.Footer, slot.Before, slot.Between, slot.After = "config = {\n", "}\n", `  "`, `" = "`, `"`
	}
	s := d.Section(configs, slot)
	name, _ := res.attribute(nameArgument)
	s.Name = cmp.Or(name.Raw, res.address)
	if rf, ok := res.attribute("replication_factor"); ok && rf.Raw != "-1" { // -1 asks for the brokers' default
		d.Take(s, settings.RF, rf)
	}
	return s
}

func readConfluentTopic(res resource) *source.Section {
	s := readTopic(res, "topic_name")
	s.Caveats = map[settings.Key]string{settings.MinISR: "confluent_kafka_topic leaves min.insync.replicas to the " +
		"cluster, whose default may not be Kafka's 1; set it in config, or pass --min-isr"}
	return s
}

func readMSKConfiguration(res resource) *source.Section {
	attribute, ok := res.block.Body.Attributes["server_properties"]
	if !ok {
		return nil
	}
	text, err := res.passage(attribute.Expr)
	var all source.Pairs
	for _, document := range source.ParseProperties(text) {
		all = append(all, document...)
	}
	for i, p := range all {
		if _, name, _, found := source.CutPlaceholder(p.Raw); found {
			all[i].Err = unresolved(name)
		}
	}
	if err != nil {
		all = unknownPairs(source.BrokerKeys, res.place(attribute.SrcRange), err)
	}
	slot := source.PropertiesSlot(all)
	if text.Folded {
		slot = source.Slot{}
	}
	s := source.Dialect{Vocabulary: source.BrokerKeys, Rank: settings.RankFile}.Section(all, slot)
	s.Name = res.block.Labels[1] + res.address[len(strings.Join(res.block.Labels, ".")):]
	// MSK's defaults depend on the kind of cluster. Of each, the less safe is taken.
	s.Add(settings.UncleanElection, "true", settings.RankImplied, "assumed for Amazon MSK")
	s.Caveats = map[settings.Key]string{
		settings.UncleanElection: "Amazon MSK may allow unclean election unless it is set to false, so it is checked as on",
		settings.MinISR:          "Amazon MSK has its own default for min.insync.replicas; Kafka's 1 is checked, or pass --min-isr",
	}
	return s
}

// MSK names its releases like 3.6.0, 3.7.x.kraft and 2.8.2.tiered.
var mskRelease = regexp.MustCompile(`^\d+\.\d+(\.\d+)?`)

func readMSKCluster(res resource) *source.Section {
	version, ok := res.attribute("kafka_version")
	if !ok {
		return nil
	}
	s := &source.Section{Role: source.Broker, Name: mskConfigurationOf(res.block)}
	isKRaft := strings.HasSuffix(version.Raw, "kraft")
	version.Raw = cmp.Or(mskRelease.FindString(version.Raw), version.Raw)
	source.Dialect{Rank: settings.RankFile}.Take(s, settings.Kafka, version)
	if v, err := release.Parse(version.Raw); err == nil && !isKRaft && !release.LastZooKeeper.Before(v) {
		s.Add(settings.ZooKeeper, "true", settings.RankFile, version.Place.String())
	}
	return s
}

// mskConfigurationOf names the aws_msk_configuration that a cluster refers to, if it does.
func mskConfigurationOf(cluster *hclsyntax.Block) string {
	for _, block := range cluster.Body.Blocks {
		if arn, ok := block.Body.Attributes["arn"]; ok && block.Type == "configuration_info" {
			for _, reference := range arn.Expr.Variables() {
				if root, name := referenceName(reference); root == "aws_msk_configuration" {
					return name
				}
			}
		}
	}
	return ""
}

// configs reads a map of topic configs. A literal map is read key by key, so that one unknown value
// does not hide the others.
func (s scope) configs(expr hclsyntax.Expression) (configs source.Pairs, slot source.Slot) {
	expr = s.follow(expr)
	switch e := expr.(type) {
	case *hclsyntax.ObjectConsExpr:
		for _, item := range e.Items {
			key, _ := s.pair("", item.KeyExpr)
			// Unquoted, a dotted key parses as a reference.
			if traversal, diagnostics := hcl.AbsTraversalForExpr(item.KeyExpr); key.Err != nil && !diagnostics.HasErrors() {
				key.Raw = traversalText(traversal)
			}
			if p, ok := s.pair(key.Raw, item.ValueExpr); ok {
				configs = append(configs, p)
			}
		}
		slot = s.slotInside(e.SrcRange)
		slot.Before, slot.Between, slot.After = `"`, `" = "`, `"`
		return configs, slot
	case *hclsyntax.FunctionCallExpr:
		if e.Name == "merge" && !e.ExpandFinal {
			for _, argument := range e.Args {
				more, at := s.configs(argument)
				configs, slot = append(configs, more...), cmp.Or(at, slot)
			}
			return configs, slot
		}
	}
	return s.evaluatedConfigs(expr), source.Slot{}
}

func (s scope) evaluatedConfigs(expr hclsyntax.Expression) (configs source.Pairs) {
	value, place := s.value(expr), s.place(expr.Range())
	if value.IsKnown() && value.IsNull() {
		return nil
	}
	if !value.IsKnown() || !value.Type().IsObjectType() && !value.Type().IsMapType() {
		return unknownPairs(source.TopicKeys, place, unresolved(s.culprit(expr)))
	}
	for key, element := range value.Elements() {
		if p, ok := s.pairOf(key.AsString(), element, expr); ok && key.Type() == cty.String {
			configs = append(configs, p)
		}
	}
	return configs
}

// unknownPairs stands for a block that may set anything.
func unknownPairs(v source.Vocabulary, place source.Place, err error) (all source.Pairs) {
	for _, t := range v.Terms {
		all = append(all, source.Pair{Name: t.Name, Place: place, Err: err})
	}
	return all
}
