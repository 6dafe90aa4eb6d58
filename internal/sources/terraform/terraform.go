// Package terraform reads the topics and clusters that a Terraform module declares.
package terraform

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"kafkamc/internal/sources/source"
	"kafkamc/internal/text"
)

var terraformBlock = regexp.MustCompile(`(?m)^\s*((resource|variable|module|provider|data)\s+"[^\n]*|locals\s*|terraform\s*)\{`)

// Is reports whether text is Terraform.
func Is(text source.Passage) bool {
	if text.HasExtension(".tf", ".tfvars", ".tofu") {
		return true
	}
	return !text.HasExtension(".yml", ".yaml") && terraformBlock.MatchString(text.Body)
}

// resources reads the kinds of resource that hold settings. A nil section is one without any.
var resources = map[string]func(resource) *source.Section{
	"kafka_topic":           func(res resource) *source.Section { return readTopic(res, "name") },
	"confluent_kafka_topic": readConfluentTopic,
	"aiven_kafka":           readAivenCluster,
	"aiven_kafka_topic":     readAivenTopic,
	"aws_msk_cluster":       readMSKCluster,
}

// Read reads the files of each folder as one module. Variable files from a folder without one go to all.
func Read(texts []source.Passage, env source.Env) (found source.Findings, err error) {
	var folders []string
	modules := map[string][]terraformFile{}
	for _, text := range texts {
		file, err := parse(text)
		if err != nil {
			return found, err
		}
		folder := filepath.Dir(text.File.Name)
		if modules[folder] = append(modules[folder], file); !isVariables(file) && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	for _, folder := range folders {
		files := slices.Clone(modules[folder])
		for _, other := range slices.Sorted(maps.Keys(modules)) {
			if !slices.Contains(folders, other) {
				files = append(files, modules[other]...)
			}
		}
		for _, variant := range variants(files) {
			more, err := readModule(variant, env)
			if err != nil {
				return found, err
			}
			found.Join(more)
		}
	}
	return found, nil
}

func isVariables(f terraformFile) bool { return f.text.HasExtension(".tfvars") }

// rank is Terraform's order of variable files, weakest first. Those of the last rank come by -var-file.
func rank(f terraformFile) int {
	switch {
	case !isVariables(f):
		return 0
	case f.text.Name == "terraform.tfvars":
		return 1
	case strings.HasSuffix(f.text.Name, ".auto.tfvars"):
		return 2
	}
	return 3
}

// variants orders the files. Several that need -var-file, such as dev and prod, are a module each if they set the same variable.
func variants(files []terraformFile) (list [][]terraformFile) {
	slices.SortStableFunc(files, func(a, b terraformFile) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.text.File.Name, b.text.File.Name))
	})
	first := len(slices.DeleteFunc(slices.Clone(files), func(f terraformFile) bool { return rank(f) == 3 }))
	set, rivals := map[string]bool{}, false
	for _, f := range files[first:] {
		for name := range f.body.Attributes {
			rivals, set[name] = rivals || set[name], true
		}
		list = append(list, append(slices.Clone(files[:first]), f))
	}
	if !rivals {
		return [][]terraformFile{files}
	}
	return list
}

func readModule(files []terraformFile, env source.Env) (found source.Findings, err error) {
	m := newModule(files, env)
	for _, file := range files {
		for _, block := range file.body.Blocks {
			more, err := m.readBlock(block)
			if err = cmp.Or(m.tooLarge, err); err != nil {
				return found, err
			}
			more.From(file.text.File)
			found.Join(more)
		}
	}
	if last := files[len(files)-1]; rank(last) == 3 {
		for _, s := range found.Sections {
			s.Scope = last.text.File.Name
		}
	}
	found.Doubts = m.otherFiles(files[0].text.File)
	for place := range m.used {
		found.Evaluate(place)
	}
	for _, place := range m.outranked {
		found.Outrank(source.Pair{Place: place})
	}
	return found, nil
}

func (m *module) readBlock(block *hclsyntax.Block) (found source.Findings, err error) {
	if block.Type != "resource" || len(block.Labels) != 2 {
		return found, nil
	}
	read := resources[block.Labels[0]]
	if block.Labels[0] == "aws_msk_configuration" && !m.configured[block.Labels[1]] {
		read = readLoneConfiguration
	}
	if read == nil {
		return found, nil
	}
	instances, err := m.instances(block)
	if len(instances) == 0 {
		m.outrank(block.Range())
	}
	for _, instance := range instances {
		if s := read(instance); s != nil {
			found.Add(s)
		}
	}
	return found, err
}

var loadedByItself = regexp.MustCompile(`^terraform\.tfvars(\.json)?$|\.auto\.tfvars(\.json)?$|(^|_)override\.tf(\.json)?$`)

// otherFiles are doubt if Terraform loads them by itself, and they have a name that was needed.
func (m *module) otherFiles(beside *text.File) (doubts []source.Doubt) {
	entries, _ := os.ReadDir(filepath.Dir(beside.Path)) // a folder that cannot be listed has none
	for _, entry := range entries {
		if beside.Path == "" || !loadedByItself.MatchString(entry.Name()) {
			continue
		}
		path := filepath.Join(filepath.Dir(beside.Path), entry.Name())
		file, err := text.Open(filepath.Join(filepath.Dir(beside.Name), entry.Name()), path, source.MaxConfigBytes)
		d := source.Doubt{Place: source.Place{File: beside, Line: 1}, Keys: source.TopicSettings, Cause: "Terraform would also read " + entry.Name() + ", so pass it as well"}
		isOverride := strings.Contains(entry.Name(), "override.tf")
		if d.Unless = text.Identity(path); isOverride || strings.HasSuffix(path, ".json") {
			d.Unless, d.Cause = "", "Terraform would also read "+entry.Name()+", and mc does not apply it"
		}
		if err == nil {
			d.Place.File = file
		}
		if err != nil || isOverride && strings.Contains(file.Text, "kafka") || m.needs(file.Text) {
			doubts = append(doubts, d)
		}
	}
	return doubts
}

var word = regexp.MustCompile(`[\w-]+`)

func (m *module) needs(text string) bool {
	return slices.ContainsFunc(word.FindAllString(text, -1), func(name string) bool { return m.needed["var."+name] || m.needed["local."+name] })
}
