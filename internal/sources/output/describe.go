package output

import (
	"fmt"
	"regexp"
	"strings"

	"kafkamc/internal/settings"
	"kafkamc/internal/sources/source"
)

var (
	topicHeader = regexp.MustCompile(
		`Topic:\s*(\S+)\s+(?:TopicId:\s*\S*\s+)?PartitionCount:\s*\d+\s+ReplicationFactor:\s*(\S+)(?:\s+Configs:(.*))?`)
	partitionLine = regexp.MustCompile(`^\s*Topic:\s*\S+\s+Partition:\s*\d+\s+Leader:`)
	configsHeader = regexp.MustCompile(
		`(?:(Dynamic|All|Default) configs?|Configs) for (topic|broker|brokers|[\w-]+) '?(.+?)'? are(?::| |$)(.*)`)
	configLine = regexp.MustCompile(`^\s*([a-z][\w.]*)=(\S*)`)
)

// readDescriptions reads the output of kafka-topics --describe and kafka-configs --describe.
func readDescriptions(text source.Passage) (found source.Findings, err error) {
	var open *description
	place, orphan := source.Place{File: text.File}, source.Place{}
	for line := range strings.Lines(text.Body) {
		place.Line++
		line = strings.TrimRight(line, "\n")
		switch next, err := parseHeader(line, place); {
		case err != nil:
			return found, err
		case next != nil:
			found.Join(open.read())
			open = next
		case open != nil:
			open.addLine(line, place)
		case orphan.File == nil && isDetail(line):
			orphan = place
		}
	}
	found.Join(open.read())
	if orphan.File != nil && len(found.Sections) == 0 {
		return found, fmt.Errorf("%s: the line above that names the topic or broker is missing; pass the whole output of --describe", orphan)
	}
	return found, nil
}

// isDetail reports whether the line is one that follows a header.
func isDetail(line string) bool {
	return strings.Contains(line, "Leader:") && partitionLine.MatchString(line) ||
		strings.Contains(line, " sensitive=") && configLine.MatchString(line)
}

// A description is a header line and the configs that belong to it.
type description struct {
	source.Dialect
	name    string
	rf      source.Pair
	configs source.Pairs
	// listed: the configs follow, one a line. ownOnly: inherited values are left out.
	listed, ownOnly bool
	header          source.Place
}

// parseHeader returns nil if the line starts no description.
func parseHeader(line string, place source.Place) (*description, error) {
	topic := source.Dialect{Vocabulary: source.TopicKeys, Rank: settings.RankTopic}
	if before, _, ok := strings.Cut(line, "PartitionCount:"); ok && strings.Contains(before, "Topic:") && !source.Comment.MatchString(before) {
		parts := topicHeader.FindStringSubmatch(line)
		if parts == nil || !strings.Contains(line, "Configs:") {
			return nil, fmt.Errorf("%s: a topic's line is cut short or wrapped; it must run from \"Topic:\" to \"Configs:\"", place)
		}
		rf := source.Pair{Name: "ReplicationFactor", Raw: parts[2], Place: place}
		return &description{Dialect: topic, name: parts[1], rf: rf, configs: inlineConfigs(parts[3], place)}, nil
	}
	if !strings.Contains(line, " are") || !strings.Contains(line, " for ") || !strings.Contains(line, "onfig") || source.Comment.MatchString(line) {
		return nil, nil
	}
	parts := configsHeader.FindStringSubmatch(strings.Join(strings.Fields(line), " "))
	if parts == nil {
		return nil, nil
	}
	d := &description{listed: true, ownOnly: parts[1] != "All", header: place, configs: inlineConfigs(parts[4], place)}
	switch {
	case parts[2] == "topic":
		d.Dialect, d.name = topic, parts[3]
	case parts[2] == "brokers" || parts[2] == "broker" && parts[3] == "<default>":
		d.Dialect = source.Dialect{Vocabulary: source.BrokerKeys, Rank: settings.RankClusterDefault}
	case parts[2] == "broker":
		d.Dialect = source.Dialect{Vocabulary: source.BrokerKeys, Rank: settings.RankBroker}
	}
	return d, nil
}

// inlineConfigs splits "k=v,k=v". A piece without "=" continues a list value, which no setting
// of ours has.
func inlineConfigs(text string, place source.Place) source.Pairs {
	var configs source.Pairs
	for piece := range strings.SplitSeq(text, ",") {
		if parts := configLine.FindStringSubmatch(piece); parts != nil {
			configs = append(configs, source.Pair{Name: parts[1], Raw: parts[2], Place: place})
		}
	}
	return configs
}

// addLine takes the first KEY=VALUE of a line: the synonyms after it are the values that lost.
func (d *description) addLine(line string, place source.Place) {
	if !strings.Contains(line, "=") {
		return
	}
	parts := configLine.FindStringSubmatch(line)
	switch {
	case parts == nil:
	case !d.listed: // the terminal wrapped the topic's line
		d.configs = append(d.configs, inlineConfigs(line, place)...)
	default:
		d.configs = append(d.configs, source.Pair{Name: parts[1], Raw: parts[2], Place: place})
	}
}

func (d *description) read() (found source.Findings) {
	if d == nil || d.Terms == nil { // users and clients have configs too
		return found
	}
	s := d.Section(d.configs, source.Slot{})
	s.Name, s.Live = d.name, true
	if d.rf.Name != "" {
		d.Take(s, settings.RF, d.rf)
	}
	if d.ownOnly {
		s.Caveats = map[settings.Key]string{settings.MinISR: d.header.File.Name +
			" lists only overrides, so min.insync.replicas may be set elsewhere; kafka-configs --describe --all shows it"}
	}
	found.Add(s)
	return found
}
