package forms

import (
	"regexp"
	"slices"
	"strings"

	"kafkamc/internal/settings"
	"kafkamc/internal/sources/source"
)

// A container is a Compose service, a Kubernetes container, or a file of variables for one.
type container struct {
	text  passage
	name  string
	image pair
	env   pairs
	slot  source.Slot
	// ownCommand: it may use a Kafka image only for the tools in it.
	ownCommand   bool
	placeholders *placeholders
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

func isVariable(p pair) bool { return variableName.MatchString(p.name) }

// readContainers adds the brokers and Spring applications among the containers of one file.
func (r *reader) readContainers(containers []container) {
	// Servers that share a quorum or a ZooKeeper are one cluster, named after the first of them.
	clusters := map[string]string{}
	for _, c := range containers {
		r.readSpringVariables(c)
		s, quorum := r.readBroker(c)
		if s == nil {
			continue
		}
		if _, ok := clusters[quorum]; !ok && quorum != "" {
			clusters[quorum] = c.name
		}
		s.Name = clusters[quorum]
		r.add(s)
	}
}

// readBroker returns nil if the container is not a Kafka server.
func (r *reader) readBroker(c container) (s *source.Section, quorum string) {
	image := parseImage(c.imageName())
	prefix := image.prefix
	if prefix == "" {
		prefix = c.likelyPrefix()
	}
	taken, stray := c.settingsUnder(prefix)
	if !c.isBroker(image, taken) {
		return nil, ""
	}
	d := dialect{vocabulary: brokerVocabulary, rank: settings.RankFile, placeholders: c.placeholders}
	d.spell = func(name string) string { return prefix + strings.ToUpper(strings.ReplaceAll(name, ".", "_")) }
	s = r.section(d, taken, c.slot)
	for _, p := range stray {
		if warning := r.ineffective(p, d); warning != "" {
			s.Warnings = append(s.Warnings, warning)
		}
	}
	describeNode(s, taken, c.placeholders, strings.TrimSpace(c.text.file.Name+" "+c.name))
	if image.release != "" {
		s.Add(settings.Kafka, image.release, settings.RankFile, c.image.place.String())
	}
	if p, ok := taken.last("zookeeper.connect", "controller.quorum.voters", "controller.quorum.bootstrap.servers"); ok {
		members := strings.Split(strings.ReplaceAll(p.raw, " ", ""), ",")
		quorum = slices.Min(members)
	}
	return s, quorum
}

var plainPlaceholder = regexp.MustCompile(`\$\{\w+\}`)

// imageName leaves out a variable that has no value, as Compose does: it is often the registry.
func (c container) imageName() string {
	return c.placeholders.text(plainPlaceholder.ReplaceAllStringFunc(c.image.raw, c.placeholders.text))
}

// likelyPrefix is for a home-built image: Bitnami's if a server's own keys are under it, or if
// it is in use and they are under neither.
func (c container) likelyPrefix() string {
	var plain, bitnami pairs
	for _, p := range c.env {
		if name, prefix := brokerName(p.name); prefix == bitnamiPrefix {
			bitnami = append(bitnami, pair{name: name})
		} else {
			plain = append(plain, pair{name: name})
		}
	}
	if bitnami.has(serverMarkers...) || len(bitnami) > 0 && !plain.has(serverMarkers...) {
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
func (c container) settingsUnder(wanted string) (taken, stray pairs) {
	var aliased pairs
	for _, p := range c.env {
		name, prefix := brokerName(p.name)
		p.spelled, p.name = p.name, name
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

func (c container) isBroker(image image, taken pairs) bool {
	// Confluent's examples run tools in a container whose broker id is "ignored".
	if id, ok := taken.last("broker.id"); ok && id.raw == "ignored" {
		return false
	}
	if taken.has(serverMarkers...) || image.prefix != "" && !c.ownCommand {
		return true
	}
	setsSomething := slices.ContainsFunc(taken, func(p pair) bool {
		_, ok := brokerVocabulary.key(p.name)
		return ok
	})
	return setsSomething && (c.name == "" || kafkaLike.MatchString(c.name+c.image.raw))
}

// readSpringVariables adds an application whose environment configures its producer.
func (r *reader) readSpringVariables(c container) {
	doc := springDocument{text: c.text, application: c.name, level: levelEnvironment}
	configures := false
	for _, p := range c.env {
		p.spelled, p.name = p.name, strings.ToLower(strings.ReplaceAll(p.name, "_", "."))
		if _, _, ok := javaKeyOf(p.name); ok {
			configures = true
		}
		if text := c.placeholders.text(p.raw); text != "" {
			p.raw = text
		}
		doc.pairs = append(doc.pairs, p)
	}
	if configures {
		r.spring = append(r.spring, doc)
	}
}

// readDotEnv reads a file of variables, as Compose's env_file takes it.
func (r *reader) readDotEnv(text passage, all pairs) {
	env := slices.Clone(all)
	for i, p := range env {
		value, _, _ := strings.Cut(p.raw, " #")
		env[i].raw = strings.Trim(strings.TrimSpace(value), `"'`)
	}
	r.readContainers([]container{{text: text, env: env, slot: propertiesSlot(env), placeholders: r.shellPlaceholders()}})
}
