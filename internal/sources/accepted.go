package sources

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"kafkamc/internal/settings"
	"kafkamc/internal/sources/kustomize"
	"kafkamc/internal/sources/source"
	"kafkamc/internal/text"
)

// An acceptance is the doubt that a spec has taken upon itself.
type acceptance struct {
	ignore []string
	// from are the folders and files whose producers it describes.
	from []string
	// believed: that is all of it.
	believed bool
}

var fileAndLine = regexp.MustCompile(`^(.+):(\d+)$`)

// accept moves each pinned FILE:LINE to where that line is now.
func (r *Reading) accept(in Input) (a acceptance) {
	for _, entry := range in.Ignore {
		if moved := r.pinnedLines(entry, in.Pins[entry]); moved != nil {
			a.ignore = append(a.ignore, moved...)
		} else {
			a.ignore = append(a.ignore, entry)
		}
	}
	for _, p := range in.Described {
		if p.From != "" {
			a.from = append(a.from, p.From)
		}
	}
	return a
}

func (a acceptance) accepts(d source.Doubt) bool {
	name := d.Place.File.Name
	ofProducer := source.IsProducerKey(d.Keys[0]) || d.Keys[0] == settings.Client
	return a.believed || ofProducer && slices.ContainsFunc(a.from, func(from string) bool { return matchesPath(from, name) }) ||
		Input{Ignore: a.ignore}.Ignores(d.Place)
}

// Ignores reports whether the input lists a place, as a line, a file or a folder.
func (in Input) Ignores(place source.Place) bool {
	return slices.ContainsFunc(in.Ignore, func(entry string) bool {
		return matchesPath(entry, place.File.Name) || matchesPath(entry, place.String())
	})
}

// Pin is the digest of the lines that concern Kafka in an entry of ignore, or in a producer's from. Their order, their
// indentation and their comments do not count. For a line that has only moved, it is the old pin. It is empty for a topic or a consumer.
func (r *Reading) Pin(in Input, entry string) string {
	old := in.Pins[entry]
	if entry == "" || strings.HasPrefix(entry, "topic ") || strings.HasPrefix(entry, "consumer ") {
		return ""
	}
	if r.pinnedLines(entry, old) != nil {
		return old
	}
	var statements []string
	if file, number := r.lineOf(entry); file != nil {
		statements = append(statements, statement(strings.Split(file.Text, "\n"), number-1))
	}
	var files [][]string
	for _, file := range r.Files {
		if !matchesPath(entry, file.Name) || !in.Pipelines && r.isOnlyForPipelines(file) {
			continue
		}
		lines := strings.Split(file.Text, "\n")
		files = append(files, lines)
		if kustomize.HasName(filepath.Base(file.Name)) { // Any line may bring in a base.
			statements = append(statements, statementsOf([][]string{lines}, func(line string) bool { return strings.TrimSpace(line) != "" })...)
		}
	}
	statements = append(statements, statementsOf(files, func(line string) bool {
		return containsAny(strings.ToLower(line), pinnedWords) || in.Pipelines && containsAny(strings.ToLower(line), consumerWords)
	})...)
	// A setting may take its value from a constant, or from the values of a chart.
	used := map[string]bool{}
	for _, s := range statements {
		if !containsAny(strings.ToLower(s), settingNames) {
			continue
		}
		for _, name := range identifier.FindAllString(s, -1) {
			used[name] = true
		}
	}
	return digest(append(statements, statementsOf(files, func(line string) bool {
		name := defined.FindStringSubmatch(line)
		return name != nil && used[name[1]]
	})...)...)
}

func (r *Reading) isOnlyForPipelines(file *text.File) bool {
	lower := strings.ToLower(file.Text)
	return r.arrivals[file] == incidental && showsConsumer(file.Name, lower) && !mayMatter(file.Name, file.Text, lower)
}

func statementsOf(files [][]string, wanted func(line string) bool) (statements []string) {
	for _, lines := range files {
		for i, line := range lines {
			if wanted(line) && !isComment.MatchString(line) {
				statements = append(statements, statement(lines, i))
			}
		}
	}
	return statements
}

// Users store pins, so any change of these words, or of how a line is digested, makes their gates unknown.
var (
	// settingNames are in a line that may have a setting, and pinnedWords in any that concerns Kafka. Both are in lower case.
	settingNames = []string{"acks", "idempoten", "retries", "flight", "replica", "insync", "isr", "unclean", "flush"}
	pinnedWords  = slices.Concat(settingNames, []string{
		"kafka", "strimzi", "msk", "sarama", "kgo.", "franz-go", "bootstrap", "producer", "topic", "broker", "zookeeper", "connector.class",
		"retry", "attempts", "maxopen", "transaction", "guarantee", "ephemeral", "process.roles",
	})
	consumerWords = []string{"consum", "commit", "offset", "isolation", "ack", "strategy", "tolerance", "errorhandler", "exceptionhandler", "exception.handler", "frombeginning"}
)

var (
	isComment       = regexp.MustCompile(`^\s*(#|//|/?\*|-- )`)
	trailingComment = regexp.MustCompile(`\s(#|//) .*`)
	identifier      = regexp.MustCompile(`[A-Za-z_]\w*`)
	defined         = regexp.MustCompile(`^[\w \t]*?(\w+)\s*(:=|[:=])`)
	// continued is a line whose value stands on the next.
	continued = regexp.MustCompile(`[(=\\]$|:$|\b(name|path)"?:|\([^)]*,$`)
)

// statement is a line without its layout, with the next if that has its value.
func statement(lines []string, i int) string {
	if i < 0 || i >= len(lines) {
		return ""
	}
	bare := func(line string) string {
		return strings.Join(strings.Fields(trailingComment.ReplaceAllString(line, "")), " ")
	}
	line := bare(lines[i])
	if continued.MatchString(line) && i+1 < len(lines) && !isComment.MatchString(lines[i+1]) {
		next := bare(lines[i+1])
		// The next line may be a key or an argument of its own, which may move.
		if strings.Contains(next, "value") || !strings.ContainsAny(next, ":=(") {
			line += next
		}
	}
	return line
}

func digest(statements ...string) string {
	slices.Sort(statements)
	sum := sha256.Sum256([]byte(strings.Join(statements, "\n")))
	return fmt.Sprintf("%x", sum[:6])
}

// lineOf returns no file unless the entry is FILE:LINE.
func (r *Reading) lineOf(entry string) (*text.File, int) {
	parts := fileAndLine.FindStringSubmatch(entry)
	for _, file := range r.Files {
		if parts != nil && matchesPath(parts[1], file.Name) {
			number, _ := strconv.Atoi(parts[2]) // No line has a larger one.
			return file, number
		}
	}
	return nil, 0
}

// pinnedLines are the lines of an entry's file that have its pin, each as FILE:LINE.
func (r *Reading) pinnedLines(entry, pin string) (places []string) {
	file, _ := r.lineOf(entry)
	if file == nil || pin == "" {
		return nil
	}
	lines := strings.Split(file.Text, "\n")
	for i := range lines {
		if digest(statement(lines, i)) == pin {
			places = append(places, source.Place{File: file, Line: i + 1}.String())
		}
	}
	return places
}
