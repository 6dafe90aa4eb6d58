package sources

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"kafkamc/internal/sources/code"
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

var (
	isSpec = regexp.MustCompile(`(?m)^format: *\d+\b|\A\{\s*"format": \d+,|^<testsuites `)
	// specKey tells a spec from another program's file with a format.
	specKey  = regexp.MustCompile(`(?mi)^(expect|cases|pipelines|files|settings|bounds|events|title):|\A[{<]`)
	conflict = regexp.MustCompile(`(?m)^<{7} `)
	// blocks are the forms with braces that would pass for properties, with every block run into one.
	blocks = regexp.MustCompile(`(?m)^[ \t]*[\w."-]+[ \t]*[=:]?[ \t]*\{[ \t]*$`)
	markup = regexp.MustCompile(`\A\s*<[?!\w]`)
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

var errCode = errors.New("is source code, which mc does not read")

// IsSpec reports whether a file is one of mc's own: a spec, a saved result or a report.
func IsSpec(file *text.File) bool {
	return containsAny(file.Text, []string{"format:", `"format":`, "<testsuites "}) && isSpec.MatchString(file.Text) && specKey.MatchString(file.Text)
}

// readFile also returns the text to look for mentions in, even with an error.
func readFile(whole source.Passage, env source.Env) (_ source.Passage, found source.Findings, err error) {
	found, err = output.Read(whole)
	if err != nil || len(found.All()) > 0 {
		whole.Log = containsAny(whole.Body, []string{output.DumpHeader, output.ConsumerDumpHeader})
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
	case !code.HasName(parsed.Name) && isYAML(parsed) && !parsed.HasExtension(".sh") && !strings.HasPrefix(parsed.Body, "#!"):
		found, err = readYAML(parsed, env)
	case code.Is(parsed):
		err = fmt.Errorf("%s %w; %s", whole.File.Name, errCode, useFlags)
	case script.Has(parsed.Body):
		// A pasted command has a prompt before it, which is not a reason to skip it here.
		parsed.Body = linePrompt.ReplaceAllString(strings.ReplaceAll(whole.Body, "```", "#"), "")
		found = script.Read(parsed, env)
	case parsed.HasExtension(".sh", ".sql", ".log") || markup.MatchString(parsed.Body):
		whole.Log = parsed.HasExtension(".log")
	case blocks.MatchString(parsed.Body) && !parsed.HasExtension(".properties", ".toml"):
		found.Known = true // Any Kafka in it is doubt.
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
				return text.Place(i+1).Errorf("this is for %s, not Apache Kafka, and mc's verdicts do not apply to it; "+
					"to ask about a Kafka cluster, give its settings with --rf, --min-isr and --kafka", f.product)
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
	if at := conflict.FindStringIndex(whole.Body); at != nil {
		return whole, whole.PlaceAt(at[0]).Errorf("a merge has left a conflict here")
	}
	whole.Body = unpaste(whole.Body)
	return whole, nil
}

func readProperties(text source.Passage, env source.Env) (found source.Findings) {
	documents := source.ParseProperties(text)
	all := slices.Concat(documents...)
	if slices.ContainsFunc(all, func(p source.Pair) bool { return spring.Owns(p.Name) }) {
		for _, ps := range documents {
			found.Fragments = append(found.Fragments, source.Fragment{Text: text, Pairs: ps, Slot: source.PropertiesSlots(ps)})
		}
		found.Known, found.Kafka = true, true
		return found
	}
	if text.HasExtension(".toml") {
		for i, p := range all {
			all[i].Name, all[i].Raw = strings.ReplaceAll(p.Name, `"`, ""), strings.Trim(strings.TrimSpace(p.Raw), `"'`)
		}
	}
	found = products.Read(products.Input{Pairs: all, Placeholders: env.Placeholders(), Slot: source.PropertiesSlots(all)})
	if found.Known && !all.Has(source.ServerMarkers[:3]...) {
		return own(text, found)
	}
	found.Join(containers.ReadVariables(text, all, env))
	found.Join(flat.Read(text, all, flat.PropertiesSlot, source.PropertiesSlots(all), env))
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
