package sources

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"kafkamc/internal/sources/containers"
	"kafkamc/internal/sources/flat"
	"kafkamc/internal/sources/output"
	"kafkamc/internal/sources/products"
	"kafkamc/internal/sources/script"
	"kafkamc/internal/sources/source"
	"kafkamc/internal/sources/spring"
	"kafkamc/internal/sources/terraform"
	"kafkamc/internal/text"
)

const useFlags = "give the settings as flags: --client, --acks, --idempotence, --retries and --max-in-flight for a producer, " +
	"and --rf, --min-isr and --kafka for a topic"

// read recognises each file by its content, and hands it to its family. Those apply a form's own
// rules, such as Spring's profiles, and none of Kafka's. What they leave unread becomes doubt.
func read(files []*text.File, incidental map[*text.File]bool, profile string, env source.Env) (found source.Findings, err error) {
	var scanned, modules []source.Passage
	given := map[string]bool{}
	for _, file := range files {
		given[text.Identity(file.Path)] = true
		whole, more, err := readFile(file, env)
		foreign, isForeign := errors.AsType[*source.ForeignError](err)
		switch {
		case incidental[file] && IsSpec(file):
			continue
		case incidental[file] && isForeign:
			more.Doubts = []source.Doubt{{Place: foreign.Place, Keys: source.TopicSettings, Cause: foreign.Product + " is not Apache Kafka"}}
		case incidental[file] && err != nil:
			// Such as a Helm template. It matters only if it mentions a setting.
			more = source.Findings{}
		case err != nil:
			return found, err
		case terraform.Is(whole) && len(more.Sections) == 0:
			modules = append(modules, whole)
		case !more.Known && !incidental[file]:
			return found, fmt.Errorf("%s is in no form that mc knows; %s", file.Name, useFlags)
		}
		more.From(file)
		found.Join(more)
		scanned = append(scanned, whole)
	}
	// These files refer to each other, so they wait until all are known.
	for _, family := range []func() (source.Findings, error){
		func() (source.Findings, error) { return containers.ReadCompose(found.Services, env), nil },
		func() (source.Findings, error) { return spring.Read(found.Fragments, profile, env) },
		func() (source.Findings, error) { return terraform.Read(modules, env) },
	} {
		more, err := family()
		if err != nil {
			return found, err
		}
		found.Join(more)
	}
	for _, object := range found.Objects {
		given[object] = true
	}
	found.Doubts = slices.DeleteFunc(found.Doubts, func(d source.Doubt) bool { return d.Unless != "" && given[d.Unless] })
	found.Doubts = slices.Concat(found.Doubts, found.Unread(scanned), companionDoubts(found.Companions, given))
	found.Warnings = unique(append(found.Warnings, idle(files, incidental, found)...))
	return found, nil
}

// idle warns of each file that was named, and has added nothing.
func idle(files []*text.File, incidental map[*text.File]bool, found source.Findings) (warnings []string) {
	used := found.Sets()
	for _, s := range found.Sections {
		used[s.File] = true
	}
	for _, file := range files {
		if !used[file] && !incidental[file] {
			warnings = append(warnings, file.Name+" sets none of the settings that mc checks, so for its part the verdict is about defaults")
		}
	}
	return warnings
}

var (
	isSpec     = regexp.MustCompile(`(?m)^format: *\d+\b|\A\{\s*"format": \d+,`)
	sourceName = regexp.MustCompile(`\.(go|java|kt|scala|groovy|py|rb|php|[cm]?js|ts|cs|fs|rs|c|cc|cpp|h|exs?|clj)(\.txt)?$`)
	sourceLine = regexp.MustCompile(`(?m)^(package [\w.]+;?|import ([\w.*]+;|[("].*|.* from ['"].*)|from [\w.]+ import .*|using [\w.]+;|#include .*|(const|var|let) .*require\(.*)$`)
	// foreign are servers that only speak Kafka's protocol.
	foreign = []struct {
		product string
		hint    string
		line    *regexp.Regexp
	}{
		{"Redpanda", "redpanda", regexp.MustCompile(`image"?:.*(redpandadata|vectorized)/redpanda(["':@]|\s*$)|resource "redpanda_|^redpanda:|cluster\.redpanda\.com/`)},
		{"WarpStream", "warpstream", regexp.MustCompile(`image"?:.*warpstream|resource "warpstream_`)},
		{"Azure Event Hubs", "servicebus", regexp.MustCompile(`\.servicebus\.windows\.net:9093`)},
	}
)

// IsSpec reports whether a file is one of mc's own: a spec or a saved result.
func IsSpec(file *text.File) bool { return isSpec.MatchString(file.Text) }

// readFile also returns the text to look for mentions in, even with an error.
func readFile(file *text.File, env source.Env) (whole source.Passage, found source.Findings, err error) {
	whole = source.Whole(file)
	if found, err = output.Read(whole); err != nil || len(found.Sections) > 0 {
		whole.Log = strings.Contains(whole.Body, output.DumpHeader)
		return whole, found, err
	}
	parsed, err := configuration(whole)
	if err != nil {
		return whole, found, err
	}
	if err := refuseForeign(parsed); err != nil {
		return whole, found, err
	}
	switch {
	case terraform.Is(parsed):
	case isYAML(parsed) && !parsed.HasExtension(".sh") && !strings.HasPrefix(parsed.Body, "#!"):
		found, err = readYAML(parsed, env)
	case sourceName.MatchString(parsed.Name) || sourceLine.MatchString(parsed.Body):
		err = fmt.Errorf("%s is source code, which mc does not read; %s", file.Name, useFlags)
	case script.Has(parsed.Body):
		// A pasted command has a prompt before it, which is not a reason to skip it here.
		parsed.Body = linePrompt.ReplaceAllString(strings.ReplaceAll(whole.Body, "```", "#"), "")
		found = script.Read(parsed, env)
	case parsed.HasExtension(".sh"):
	default:
		found = readProperties(parsed, env)
	}
	if terraform.Is(parsed) {
		whole = parsed
	}
	return whole, found, err
}

func refuseForeign(text source.Passage) error {
	for _, f := range foreign {
		if !strings.Contains(text.Body, f.hint) {
			continue
		}
		for i, line := range strings.Split(text.Body, "\n") {
			if f.line.MatchString(line) && !strings.HasPrefix(strings.TrimSpace(line), "#") {
				return &source.ForeignError{Place: text.Place(i + 1), Product: f.product}
			}
		}
	}
	return nil
}

// configuration readies a whole file for a parser.
func configuration(whole source.Passage) (source.Passage, error) {
	if err := whole.File.RequireText(); err != nil {
		return whole, err
	}
	if len(whole.Body) > source.MaxConfigBytes {
		return whole, fmt.Errorf("%s is larger than the limit of %d MiB for a configuration file, "+
			"and holds no \"%s\" as a log would", whole.File.Name, source.MaxConfigBytes>>20, output.DumpHeader)
	}
	whole.Body = unpaste(whole.Body)
	return whole, nil
}

func readProperties(text source.Passage, env source.Env) (found source.Findings) {
	documents := source.ParseProperties(text)
	all := slices.Concat(documents...)
	if slices.ContainsFunc(all, func(p source.Pair) bool { return spring.Owns(p.Name) }) {
		for _, ps := range documents {
			found.Fragments = append(found.Fragments, source.Fragment{Text: text, Pairs: ps, Slot: source.PropertiesSlot(ps)})
		}
		found.Known, found.Kafka = true, true
		return found
	}
	if text.HasExtension(".toml") {
		for i, p := range all {
			all[i].Name, all[i].Raw = strings.ReplaceAll(p.Name, `"`, ""), strings.Trim(strings.TrimSpace(p.Raw), `"'`)
		}
	}
	found = products.Read(products.Input{Pairs: all, Placeholders: env.Placeholders(), Slot: func(prefix string) source.Slot {
		slot := source.PropertiesSlot(all)
		slot.Before = prefix
		return slot
	}})
	if found.Known && !all.Has(source.ServerMarkers[:3]...) {
		return own(text, found)
	}
	found.Join(containers.ReadVariables(text, all, env))
	found.Join(flat.Read(text, all, flat.PropertiesSlot, env))
	return found
}

// own keeps the producers of one text apart from those of the same name in the next.
func own(text source.Passage, found source.Findings) source.Findings {
	for _, s := range found.Sections {
		s.Scope = filepath.Join(text.Owner, text.Name)
	}
	return found
}

var (
	prompt     = regexp.MustCompile(`^(\[?[\w.-]+@[^$#%]*[$#%]|PS [^>]*>|[$%❯]) `)
	linePrompt = regexp.MustCompile(`(?m)^(\[?[\w.-]+@[^$#%\n]*[$#%]|[$%❯]) `)
)

// unpaste blanks what surrounds a pasted file: shell prompts, and all that is outside Markdown
// fences. Lines keep their numbers.
func unpaste(text string) string {
	lines := strings.Split(text, "\n")
	isFence := func(line string) bool { return strings.HasPrefix(line, "```") }
	inside := !slices.ContainsFunc(lines, isFence)
	for i, line := range lines {
		if isFence(line) {
			inside, lines[i] = !inside, ""
		} else if !inside || prompt.MatchString(line+" ") {
			lines[i] = ""
		}
	}
	return strings.Join(lines, "\n")
}
