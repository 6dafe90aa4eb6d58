// Package containers reads Docker Compose, Kubernetes and Strimzi, and the variables of Kafka's images.
package containers

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"kafkamc/internal/settings"
	"kafkamc/internal/sources/products"
	"kafkamc/internal/sources/source"
)

// A container is a Compose service, a Kubernetes container, or a file of variables for one.
type container struct {
	text  source.Passage
	name  string
	image source.Pair
	env   source.Pairs
	slot  source.Slot
	// ownCommand: it may use a Kafka image only for the tools in it.
	ownCommand   bool
	placeholders *source.Placeholders
	// mounted is set if it has a server.properties from outside.
	mounted *source.Doubt
}

// The prefixes under which images take a broker's settings.
const (
	plainPrefix   = "KAFKA_"
	bitnamiPrefix = "KAFKA_CFG_"
)

// bitnamiAliases are the settings that Bitnami's image also takes under the plain prefix.
var bitnamiAliases = []string{
	"default.replication.factor", "log.flush.interval.messages", "broker.id", "node.id", "process.roles",
	"listeners", "advertised.listeners", "zookeeper.connect", "controller.quorum.voters",
}

var (
	fromVariable = strings.NewReplacer("___", "-", "__", "_", "_", ".")
	variableName = regexp.MustCompile(`^(KAFKA|SPRING_KAFKA)_[A-Z0-9_]+$`)
	kafkaLike    = regexp.MustCompile(`(?i)kafka|broker`)
)

func isVariable(p source.Pair) bool { return variableName.MatchString(p.Name) }

// readContainers finds the brokers among the containers of one file.
func readContainers(containers []container) (found source.Findings) {
	// Servers that share a quorum or a ZooKeeper are one cluster, named after the first of them.
	clusters := map[string]string{}
	for _, c := range containers {
		found.Fragments = append(found.Fragments, c.variables())
		s, quorum := readBroker(c)
		if s == nil {
			found.Join(c.readProducts())
			continue
		}
		if c.mounted != nil {
			found.Doubts = append(found.Doubts, *c.mounted)
		}
		if _, ok := clusters[quorum]; !ok && quorum != "" {
			clusters[quorum] = c.name
		}
		s.Name = clusters[quorum]
		found.Add(s)
		found.Join(c.createdTopics(s.Name))
	}
	return found
}

// createdTopics reads the NAME:PARTITIONS:REPLICAS list that wurstmeister's image takes.
func (c container) createdTopics(cluster string) (found source.Findings) {
	list, ok := c.env.Last("KAFKA_CREATE_TOPICS")
	if !ok || list.Raw == "" {
		return found
	}
	d := source.Dialect{Vocabulary: source.TopicKeys, Rank: settings.RankTopic}
	for entry := range strings.SplitSeq(strings.Trim(c.placeholders.Text(list.Raw), `"'`), ",") {
		fields := strings.Split(strings.TrimSpace(entry), ":")
		if len(fields) < 3 || c.env.Has("KAFKA_CREATE_TOPICS_SEPARATOR") {
			found.AddInDoubt(source.Topic, list.Place.File.Name, source.Doubt{Place: list.Place, Cause: list.Name + " is not a list of NAME:PARTITIONS:REPLICAS"})
			break
		}
		s := d.Section(nil, source.Slot{})
		s.Name, s.Cluster, list.Raw = fields[0], cluster, fields[2]
		d.Take(s, settings.RF, list)
		found.Add(s)
	}
	return found
}

// readBroker returns nil if the container is not a Kafka server.
func readBroker(c container) (s *source.Section, quorum string) {
	image := parseImage(c.imageName())
	prefix := image.prefix
	if prefix == "" {
		prefix = c.likelyPrefix()
	}
	taken, stray := c.settingsUnder(prefix)
	if !c.isBroker(image, taken) {
		return nil, ""
	}
	d := source.Dialect{Vocabulary: source.BrokerKeys, Rank: settings.RankFile, Placeholders: c.placeholders}
	d.Spell = func(name string) string { return prefix + strings.ToUpper(strings.ReplaceAll(name, ".", "_")) }
	s = d.Section(taken, c.slot)
	skipsVariables := c.mounted != nil && prefix == bitnamiPrefix
	if skipsVariables {
		s.Entries, s.Timers, s.Internal = nil, nil, nil
	}
	for _, p := range stray {
		d.WarnIfMeant(s, p)
	}
	s.DescribeNode(taken, c.placeholders, strings.TrimSpace(c.text.File.Name+" "+c.name))
	if s.Node.Packaged = true; skipsVariables {
		s.Placement = source.Placement{}
	}
	if image.release != "" {
		s.Add(settings.Kafka, image.release, settings.RankFile, c.image.Place.String())
	}
	if p, ok := taken.Last("zookeeper.connect", "controller.quorum.voters", "controller.quorum.bootstrap.servers"); ok {
		members := strings.Split(strings.ReplaceAll(p.Raw, " ", ""), ",")
		quorum = slices.Min(members)
	}
	return s, quorum
}

var plainPlaceholder = regexp.MustCompile(`\$\{\w+\}`)

// imageName leaves out a variable that has no value, as Compose does: it is often the registry.
func (c container) imageName() string {
	return c.placeholders.Text(plainPlaceholder.ReplaceAllStringFunc(c.image.Raw, c.placeholders.Text))
}

// likelyPrefix is for a home-built image: Bitnami's if a server's own keys are under it, or if
// it is in use and they are under neither.
func (c container) likelyPrefix() string {
	var plain, bitnami source.Pairs
	for _, p := range c.env {
		if name, prefix := brokerName(p.Name); prefix == bitnamiPrefix {
			bitnami = append(bitnami, source.Pair{Name: name})
		} else {
			plain = append(plain, source.Pair{Name: name})
		}
	}
	if bitnami.Has(source.ServerMarkers...) || len(bitnami) > 0 && !plain.Has(source.ServerMarkers...) {
		return bitnamiPrefix
	}
	return plainPrefix
}

func brokerName(variable string) (name, prefix string) {
	for _, prefix := range []string{bitnamiPrefix, plainPrefix} {
		if rest, ok := strings.CutPrefix(variable, prefix); ok {
			return strings.ToLower(fromVariable.Replace(rest)), prefix
		}
	}
	return "", ""
}

// settingsUnder splits the variables into those that the image takes and those under the other prefix.
func (c container) settingsUnder(wanted string) (taken, stray source.Pairs) {
	var aliased source.Pairs
	for _, p := range c.env {
		name, prefix := brokerName(p.Name)
		p.Spelled, p.Name = p.Name, name
		switch {
		case prefix == "":
		case prefix == wanted:
			taken = append(taken, p)
		case wanted == bitnamiPrefix && slices.Contains(bitnamiAliases, name):
			aliased = append(aliased, p)
		default:
			stray = append(stray, p)
		}
	}
	return append(taken, aliased...), stray
}

func (c container) isBroker(image image, taken source.Pairs) bool {
	// Confluent's examples run tools in a container whose broker id is "ignored".
	if id, ok := taken.Last("broker.id"); ok && id.Raw == "ignored" {
		return false
	}
	if taken.Has(source.ServerMarkers...) || image.prefix != "" && !c.ownCommand {
		return true
	}
	setsSomething := slices.ContainsFunc(taken, func(p source.Pair) bool {
		_, ok := source.BrokerKeys.Key(p.Name)
		return ok
	})
	return setsSomething && (c.name == "" || kafkaLike.MatchString(c.name+c.image.Raw))
}

// readProducts reads a Kafka Connect worker, whose images take its keys as CONNECT_*.
func (c container) readProducts() source.Findings {
	var pairs source.Pairs
	for _, p := range c.env {
		if name, ok := strings.CutPrefix(p.Name, "CONNECT_"); ok || p.Name == "OFFSET_STORAGE_TOPIC" {
			p.Spelled, p.Name = p.Name, strings.ToLower(fromVariable.Replace(name))
			pairs = append(pairs, p)
		}
	}
	return product(c.name, pairs, c.placeholders)
}

// product reads the keys of a worker or a connector that has a name.
func product(name string, pairs source.Pairs, p *source.Placeholders) source.Findings {
	found := products.Read(products.Input{Pairs: pairs, Placeholders: p, Slot: func(string) source.Slot { return source.Slot{} }})
	for _, s := range found.Consumers {
		s.App = name
	}
	for _, s := range found.Sections {
		s.Name = name
		if s.Creator != nil {
			s.Name = "topics of " + name
		}
	}
	return found
}

// variables is the container's environment, which may be a Spring application's.
func (c container) variables() source.Fragment {
	f := source.Fragment{Text: c.text, Pairs: slices.Clone(c.env), Variables: true, Container: c.name}
	for i, p := range f.Pairs {
		f.Pairs[i].Raw = cmp.Or(c.placeholders.Text(p.Raw), p.Raw)
	}
	return f
}

// ReadVariables reads a file as Compose's env_file takes it, if it has Kafka's or Spring's variables.
func ReadVariables(text source.Passage, all source.Pairs, env source.Env) source.Findings {
	if !slices.ContainsFunc(all, isVariable) {
		return source.Findings{}
	}
	all = slices.Clone(all)
	for i, p := range all {
		value, _, _ := strings.Cut(p.Raw, " #")
		all[i].Raw = strings.Trim(strings.TrimSpace(value), `"'`)
	}
	found := readContainers([]container{{text: text, env: all, slot: source.PropertiesSlot(all), placeholders: env.Placeholders()}})
	found.Known = true
	return found
}
