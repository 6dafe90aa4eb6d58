package sources

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"kafkamc/internal/sources/containers"
	"kafkamc/internal/sources/flat"
	"kafkamc/internal/sources/output"
	"kafkamc/internal/sources/source"
	"kafkamc/internal/sources/spring"
	"kafkamc/internal/sources/terraform"
	"kafkamc/internal/text"
)

// read recognises each file by its content, and hands it to its family. Those apply a form's own
// rules, such as Spring's profiles, and none of Kafka's.
func read(files []*text.File, profile string, env source.Env) (found source.Findings, err error) {
	// parsed is the files that are configuration, not output.
	var parsed, module []source.Passage
	for _, file := range files {
		whole := source.Whole(file)
		more, err := output.Read(whole)
		if err == nil && len(more.Sections) == 0 {
			if whole, err = configuration(whole); err != nil {
				return found, err
			}
			switch parsed = append(parsed, whole); {
			case terraform.Is(whole):
				module = append(module, whole)
			case isYAML(whole):
				more, err = readYAML(whole, env)
			default:
				more = readProperties(whole, env)
			}
		}
		if err != nil {
			return found, err
		}
		found.Join(more)
	}
	// Spring's and Terraform's files refer to each other, so they wait until all are known.
	applications, err := spring.Read(found.Fragments, profile, env)
	if err != nil {
		return found, err
	}
	resources, err := terraform.Read(module, env)
	found.Join(applications)
	found.Join(resources)
	found.Warnings = unique(append(found.Warnings, found.Unread(parsed)...))
	for _, file := range files {
		if !slices.Contains(found.Relevant, file) {
			found.Warn("%s sets none of the settings that mc checks, so for its part the verdict is about defaults", file.Name)
		}
	}
	return found, err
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
		return found
	}
	found = containers.ReadVariables(text, all, env)
	found.Join(flat.Read(text, all, flat.PropertiesSlot, env))
	return found
}

var prompt = regexp.MustCompile(`^(\[?[\w.-]+@[^$#%]*[$#%]|PS [^>]*>|[$%❯]) `)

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
