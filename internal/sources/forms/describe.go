package forms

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
func (r *reader) readDescriptions(file *source.File) error {
	before := len(r.Sections)
	var open *description
	place, orphan := source.Place{File: file}, source.Place{}
	for line := range strings.Lines(file.Text) {
		place.Line++
		line = strings.TrimRight(line, "\n")
		switch next, err := parseHeader(line, place); {
		case err != nil:
			return err
		case next != nil:
			r.addDescription(open)
			open = next
		case open != nil:
			open.addLine(line, place)
		case orphan.File == nil && isDetail(line):
			orphan = place
		}
	}
	r.addDescription(open)
	if orphan.File != nil && len(r.Sections) == before {
		return fmt.Errorf("%s: the line above that names the topic or broker is missing; pass the whole output of --describe", orphan)
	}
	return nil
}

// isDetail reports whether the line is one that follows a header.
func isDetail(line string) bool {
	return strings.Contains(line, "Leader:") && partitionLine.MatchString(line) ||
		strings.Contains(line, " sensitive=") && configLine.MatchString(line)
}

// A description is a header line and the configs that belong to it.
type description struct {
	dialect
	name    string
	rf      pair
	configs pairs
	// listed: the configs follow, one a line. ownOnly: inherited values are left out.
	listed, ownOnly bool
	header          source.Place
}

// parseHeader returns nil if the line starts no description.
func parseHeader(line string, place source.Place) (*description, error) {
	topic := dialect{vocabulary: topicVocabulary, rank: settings.RankTopic}
	if before, _, ok := strings.Cut(line, "PartitionCount:"); ok && strings.Contains(before, "Topic:") && !comment.MatchString(before) {
		parts := topicHeader.FindStringSubmatch(line)
		if parts == nil || !strings.Contains(line, "Configs:") {
			return nil, fmt.Errorf("%s: a topic's line is cut short or wrapped; it must run from \"Topic:\" to \"Configs:\"", place)
		}
		rf := pair{name: "ReplicationFactor", raw: parts[2], place: place}
		return &description{dialect: topic, name: parts[1], rf: rf, configs: inlineConfigs(parts[3], place)}, nil
	}
	if !strings.Contains(line, " are") || !strings.Contains(line, " for ") || !strings.Contains(line, "onfig") || comment.MatchString(line) {
		return nil, nil
	}
	parts := configsHeader.FindStringSubmatch(strings.Join(strings.Fields(line), " "))
	if parts == nil {
		return nil, nil
	}
	d := &description{listed: true, ownOnly: parts[1] != "All", header: place, configs: inlineConfigs(parts[4], place)}
	switch {
	case parts[2] == "topic":
		d.dialect, d.name = topic, parts[3]
	case parts[2] == "brokers" || parts[2] == "broker" && parts[3] == "<default>":
		d.dialect = dialect{vocabulary: brokerVocabulary, rank: settings.RankClusterDefault}
	case parts[2] == "broker":
		d.dialect = dialect{vocabulary: brokerVocabulary, rank: settings.RankBroker}
	}
	return d, nil
}

// inlineConfigs splits "k=v,k=v". A piece without "=" continues a list value, which no setting
// of ours has.
func inlineConfigs(text string, place source.Place) pairs {
	var configs pairs
	for piece := range strings.SplitSeq(text, ",") {
		if parts := configLine.FindStringSubmatch(piece); parts != nil {
			configs = append(configs, pair{name: parts[1], raw: parts[2], place: place})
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
		d.configs = append(d.configs, pair{name: parts[1], raw: parts[2], place: place})
	}
}

func (r *reader) addDescription(d *description) {
	if d == nil || d.terms == nil { // users and clients have configs too
		return
	}
	s := r.section(d.dialect, d.configs, source.Slot{})
	s.Name, s.Live = d.name, true
	if d.rf.name != "" {
		s.Entries = append(s.Entries, r.entry(settings.RF, d.rf, d.dialect))
	}
	if d.ownOnly {
		s.Caveats = map[settings.Key]string{settings.MinISR: d.header.File.Name +
			" lists only overrides, so min.insync.replicas may be set elsewhere; kafka-configs --describe --all shows it"}
	}
	r.add(s)
}

// FromCluster turns what a live cluster reports into sections.
func FromCluster(cluster settings.Cluster) []*source.Section {
	brokers := &source.Section{Role: source.Broker, Live: true}
	brokers.Add(settings.ZooKeeper, fmt.Sprint(cluster.ZooKeeper), settings.RankBroker, cluster.Origin)
	if cluster.Kafka != "" {
		brokers.Add(settings.Kafka, cluster.Kafka, settings.RankBroker, cluster.Origin)
	}
	if cluster.ELR != nil {
		brokers.Add(settings.ELR, fmt.Sprint(*cluster.ELR), settings.RankBroker, cluster.Origin)
	}
	sections := []*source.Section{brokers}
	for _, topic := range cluster.Topics {
		s := &source.Section{Role: source.Topic, Name: topic.Name, Live: true, Slots: map[settings.Key]source.Slot{}}
		s.Add(settings.RF, fmt.Sprint(topic.RF), settings.RankTopic, cluster.Origin)
		for _, t := range topicVocabulary.terms {
			s.Slots[t.key] = source.Slot{Name: t.name}
			if text, ok := topic.Configs[t.name]; ok {
				v := settings.Value{Key: t.key, Text: text, Rank: settings.RankTopic, Origin: cluster.Origin, Name: t.name}
				if t.key == settings.Fsync {
					v.Text, v.Err = flushesEachRecord(text)
				}
				s.Entries = append(s.Entries, source.Entry{Value: v})
			}
		}
		sections = append(sections, s)
	}
	return sections
}
