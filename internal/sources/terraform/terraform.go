// Package terraform reads the topics and clusters that a Terraform module declares.
package terraform

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"kafkamc/internal/sources/source"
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
	"aws_msk_configuration": readMSKConfiguration,
	"aws_msk_cluster":       readMSKCluster,
}

// Read reads the files as one module.
func Read(texts []source.Passage, env source.Env) (found source.Findings, err error) {
	files := make([]terraformFile, len(texts))
	for i, text := range texts {
		if files[i], err = parse(text); err != nil {
			return found, err
		}
	}
	m := newModule(files, env)
	for _, file := range files {
		for _, block := range file.body.Blocks {
			more, err := m.readBlock(block)
			if err != nil {
				return found, err
			}
			found.Join(more)
		}
	}
	found.Join(warnOfVariableFiles(texts))
	for place := range m.used {
		found.Use(place)
	}
	return found, nil
}

func (m *module) readBlock(block *hclsyntax.Block) (found source.Findings, err error) {
	if block.Type != "resource" || len(block.Labels) != 2 || resources[block.Labels[0]] == nil {
		return found, nil
	}
	instances, err := m.instances(block)
	for _, instance := range instances {
		if s := resources[block.Labels[0]](instance); s != nil {
			found.Add(s)
		}
	}
	return found, err
}

// warnOfVariableFiles names the files that Terraform loads by itself, if they were not passed.
func warnOfVariableFiles(texts []source.Passage) (found source.Findings) {
	given, folders := map[string]bool{}, []string{}
	for _, text := range texts {
		if path := text.File.Path; path != "" {
			given[filepath.Clean(path)], folders = true, append(folders, filepath.Dir(path))
		}
	}
	for _, folder := range slices.Compact(folders) {
		entries, _ := os.ReadDir(folder) // a folder that cannot be listed gets no warning
		for _, entry := range entries {
			name := entry.Name()
			if (name == "terraform.tfvars" || strings.HasSuffix(name, ".auto.tfvars")) && !given[filepath.Join(folder, name)] {
				found.Warn("Terraform would also read %s, which may change the variables; pass it as well", name)
			}
		}
	}
	return found
}
