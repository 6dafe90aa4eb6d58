package forms

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"kafkamc/internal/settings"
	"kafkamc/internal/settings/release"
	"kafkamc/internal/sources/source"
)

var terraformBlock = regexp.MustCompile(`(?m)^\s*((resource|variable|module|provider|data)\s+"[^\n]*|locals\s*|terraform\s*)\{`)

func isTerraform(text passage) bool {
	if text.hasExtension(".tf", ".tfvars", ".tofu") {
		return true
	}
	return !text.hasExtension(".yml", ".yaml") && terraformBlock.MatchString(text.body)
}

// A resource is one instance of a resource block.
type resource struct {
	scope
	block *hclsyntax.Block
	// address is the instance as Terraform names it.
	address string
}

func (r *reader) finishTerraform() error {
	m := newModule(r.terraform, r.LookupEnv)
	for _, file := range r.terraform {
		for _, block := range file.body.Blocks {
			if block.Type != "resource" || len(block.Labels) != 2 {
				continue
			}
			read := r.resourceReader(block.Labels[0])
			if read == nil {
				continue
			}
			instances, err := m.instances(block)
			if err != nil {
				return err
			}
			for _, instance := range instances {
				read(instance)
			}
		}
	}
	r.warnOfVariableFiles()
	for place := range m.used {
		r.seen[place], r.relevant[place.File] = true, true
	}
	return nil
}

// warnOfVariableFiles names the files that Terraform loads by itself, if they were not passed.
func (r *reader) warnOfVariableFiles() {
	given, folders := map[string]bool{}, []string{}
	for _, file := range r.terraform {
		if path := file.text.file.Path; path != "" {
			given[filepath.Clean(path)], folders = true, append(folders, filepath.Dir(path))
		}
	}
	for _, folder := range slices.Compact(folders) {
		entries, _ := os.ReadDir(folder) // a folder that cannot be listed gets no warning
		for _, entry := range entries {
			name := entry.Name()
			if (name == "terraform.tfvars" || strings.HasSuffix(name, ".auto.tfvars")) && !given[filepath.Join(folder, name)] {
				r.warn("Terraform would also read %s, which may change the variables; pass it as well", name)
			}
		}
	}
}

func (r *reader) resourceReader(kind string) func(resource) {
	switch kind {
	case "kafka_topic":
		return func(res resource) { r.readTerraformTopic(res, "name") }
	case "confluent_kafka_topic":
		return r.readConfluentTopic
	case "aws_msk_configuration":
		return r.readMSKConfiguration
	case "aws_msk_cluster":
		return r.readMSKCluster
	}
	return nil
}

func (res resource) attribute(name string) (pair, bool) {
	attribute, ok := res.block.Body.Attributes[name]
	if !ok {
		return pair{}, false
	}
	return res.pair(name, attribute.Expr)
}

// slot puts a new argument at the top of the block.
func (res resource) slot(name string) source.Slot {
	slot := res.slotInside(res.block.Body.SrcRange)
	slot.Name, slot.Between = name, " = "
	return slot
}

func (r *reader) readTerraformTopic(res resource, nameArgument string) *source.Section {
	d := dialect{vocabulary: topicVocabulary, rank: settings.RankTopic}
	var configs pairs
	var slot source.Slot
	if config, ok := res.block.Body.Attributes["config"]; ok {
		configs, slot = res.configs(config.Expr)
	} else {
		slot = res.slot("")
		slot.Header, slot.Footer, slot.Before, slot.Between, slot.After = "config = {\n", "}\n", `  "`, `" = "`, `"`
	}
	s := r.section(d, configs, slot)
	name, _ := res.attribute(nameArgument)
	s.Name = cmp.Or(name.raw, res.address)
	if rf, ok := res.attribute("replication_factor"); ok && rf.raw != "-1" { // -1 asks for the brokers' default
		s.Entries = append(s.Entries, r.entry(settings.RF, rf, d))
	}
	r.add(s)
	return s
}

func (r *reader) readConfluentTopic(res resource) {
	s := r.readTerraformTopic(res, "topic_name")
	s.Caveats = map[settings.Key]string{settings.MinISR: "confluent_kafka_topic leaves min.insync.replicas to the " +
		"cluster, whose default may not be Kafka's 1; set it in config, or pass --min-isr"}
}

func (r *reader) readMSKConfiguration(res resource) {
	attribute, ok := res.block.Body.Attributes["server_properties"]
	if !ok {
		return
	}
	text, err := res.passage(attribute.Expr)
	var all pairs
	for _, document := range parseProperties(text) {
		all = append(all, document...)
	}
	for i, p := range all {
		if _, name, _, found := cutPlaceholder(p.raw); found {
			all[i].err = unresolved(name)
		}
	}
	if err != nil {
		all = unknownPairs(brokerVocabulary, res.place(attribute.SrcRange), err)
	}
	slot := propertiesSlot(all)
	if text.folded {
		slot = source.Slot{}
	}
	s := r.section(dialect{vocabulary: brokerVocabulary, rank: settings.RankFile}, all, slot)
	s.Name = res.block.Labels[1] + res.address[len(strings.Join(res.block.Labels, ".")):]
	// MSK's defaults depend on the kind of cluster. Of each, the less safe is taken.
	s.Add(settings.UncleanElection, "true", settings.RankImplied, "assumed for Amazon MSK")
	s.Caveats = map[settings.Key]string{
		settings.UncleanElection: "Amazon MSK may allow unclean election unless it is set to false, so it is checked as on",
		settings.MinISR:          "Amazon MSK has its own default for min.insync.replicas; Kafka's 1 is checked, or pass --min-isr",
	}
	r.add(s)
}

// MSK names its releases like 3.6.0, 3.7.x.kraft and 2.8.2.tiered.
var mskRelease = regexp.MustCompile(`^\d+\.\d+(\.\d+)?`)

func (r *reader) readMSKCluster(res resource) {
	version, ok := res.attribute("kafka_version")
	if !ok {
		return
	}
	s := &source.Section{Role: source.Broker, Name: mskConfigurationOf(res.block)}
	isKRaft := strings.HasSuffix(version.raw, "kraft")
	version.raw = cmp.Or(mskRelease.FindString(version.raw), version.raw)
	s.Entries = append(s.Entries, r.entry(settings.Kafka, version, dialect{rank: settings.RankFile}))
	if v, err := release.Parse(version.raw); err == nil && !isKRaft && !release.LastZooKeeper.Before(v) {
		s.Add(settings.ZooKeeper, "true", settings.RankFile, version.place.String())
	}
	r.add(s)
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
func (s scope) configs(expr hclsyntax.Expression) (configs pairs, slot source.Slot) {
	expr = s.follow(expr)
	switch e := expr.(type) {
	case *hclsyntax.ObjectConsExpr:
		for _, item := range e.Items {
			key, _ := s.pair("", item.KeyExpr)
			// Unquoted, a dotted key parses as a reference.
			if traversal, diagnostics := hcl.AbsTraversalForExpr(item.KeyExpr); key.err != nil && !diagnostics.HasErrors() {
				key.raw = traversalText(traversal)
			}
			if p, ok := s.pair(key.raw, item.ValueExpr); ok {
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

func (s scope) evaluatedConfigs(expr hclsyntax.Expression) (configs pairs) {
	value, place := s.value(expr), s.place(expr.Range())
	if value.IsKnown() && value.IsNull() {
		return nil
	}
	if !value.IsKnown() || !value.Type().IsObjectType() && !value.Type().IsMapType() {
		return unknownPairs(topicVocabulary, place, unresolved(s.culprit(expr)))
	}
	for key, element := range value.Elements() {
		if p, ok := s.pairOf(key.AsString(), element, expr); ok && key.Type() == cty.String {
			configs = append(configs, p)
		}
	}
	return configs
}

// unknownPairs stands for a block that may set anything.
func unknownPairs(v vocabulary, place source.Place, err error) (all pairs) {
	for _, t := range v.terms {
		all = append(all, pair{name: t.name, place: place, err: err})
	}
	return all
}
