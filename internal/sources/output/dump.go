package output

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"kafkamc/internal/settings"
	"kafkamc/internal/settings/clients"
	"kafkamc/internal/settings/release"
	"kafkamc/internal/sources/source"
)

// What the Java producer and consumer log above their configuration.
const (
	DumpHeader         = "ProducerConfig values:"
	ConsumerDumpHeader = "ConsumerConfig values:"
)

var (
	// A collector may put its own prefix before each line.
	dumpLine      = regexp.MustCompile(`^(?:.*?(?:\t|\| |\dZ ))?\s*([a-z][a-z0-9._]*) += ?(.*)$`)
	blankDumpLine = regexp.MustCompile(`^(.*\|)?\s*(\.\.\.|…)?\s*$`)
	versionLine   = regexp.MustCompile(`Kafka version ?: ?(\d+)\.(\d+)(\.\d+)?(-c(?:cs|e))?`)
	// JSON logs and syslog keep the whole message on one line.
	escapedLines = strings.NewReplacer(`\r`, "", `\n`, "\n", `\t`, "\t", "#012", "\n", "#011", "\t")
)

// A dump is the configuration that one client logged.
type dump struct {
	header source.Place
	pairs  source.Pairs
	// client is nil unless the log gives its release.
	client *loggedClient
	// idempotent: the log says so in as many words.
	idempotent bool
}

type loggedClient struct {
	version release.Version
	place   source.Place
}

func readDumps(text source.Passage) (found source.Findings) {
	if !strings.Contains(text.Body, DumpHeader) {
		return found
	}
	// An application may build thousands of producers alike, and each restart logs them again.
	alike, named := map[string]*source.Section{}, map[string]bool{}
	for _, d := range findDumps(text, DumpHeader) {
		signature := d.signature()
		s := d.section()
		if first := alike[signature]; first != nil {
			for _, v := range s.Timers { // Dumps that differ only in these are one producer, whose timer is not known.
				if !slices.ContainsFunc(first.Timers, func(other settings.Value) bool { return other.Key == v.Key && other.Text == v.Text }) {
					first.Timers = append(first.Timers, v)
				}
			}
			found.Join(source.Findings{Account: s.Account})
			continue
		}
		if s.Name == "" || named[s.Name] {
			s.Name = strings.TrimSpace(s.Name + " at " + d.header.String())
		}
		alike[signature], named[s.Name] = s, true
		found.Add(s)
	}
	return found
}

func findDumps(text source.Passage, header string) []*dump {
	var dumps []*dump
	// open is the dump being read, and unversioned indexes the first that has no release yet.
	var open *dump
	unversioned, place := 0, source.Place{File: text.File}
	for line := range strings.Lines(text.Body) {
		place.Line++
		if open != nil && open.addLine(line, place) {
			continue
		}
		open = nil
		if before, rest, ok := strings.Cut(line, header); ok && !source.Comment.MatchString(before) {
			open = &dump{header: place}
			dumps = append(dumps, open)
			for inner := range strings.Lines(escapedLines.Replace(rest)) {
				open.addLine(inner, place)
			}
		} else if unversioned < len(dumps) && strings.Contains(line, "Instantiated an idempotent producer") {
			dumps[len(dumps)-1].idempotent = true
		} else if client := parseVersionLine(line, place); client != nil {
			for ; unversioned < len(dumps); unversioned++ {
				dumps[unversioned].client = client
			}
		}
	}
	return dumps
}

// addLine reports whether the line is still part of the dump.
func (d *dump) addLine(line string, place source.Place) bool {
	line = strings.TrimRight(line, "\n")
	if strings.Contains(line, "Config values:") {
		return false
	}
	parts := dumpLine.FindStringSubmatch(line)
	if parts == nil {
		return blankDumpLine.MatchString(line)
	}
	_, wanted := source.JavaKeys.Key(parts[1])
	wanted = wanted || strings.HasSuffix(parts[1], ".timeout.ms") || slices.Contains(consumerKeys, settings.Key(parts[1]))
	if (wanted || parts[1] == "client.id" || parts[1] == "transactional.id") && !d.pairs.Has(parts[1]) {
		d.pairs = append(d.pairs, source.Pair{Name: parts[1], Raw: strings.TrimSpace(parts[2]), Place: place})
	}
	return true
}

func parseVersionLine(line string, place source.Place) *loggedClient {
	if !strings.Contains(line, "Kafka version") {
		return nil
	}
	parts := versionLine.FindStringSubmatch(line)
	if parts == nil {
		return nil
	}
	number := parts[1] + "." + parts[2] + parts[3]
	if parts[4] != "" {
		major, _ := strconv.Atoi(parts[1])
		minor, _ := strconv.Atoi(parts[2])
		number = release.InConfluent(major, minor)
	}
	version, err := release.Parse(number)
	if err != nil {
		return nil
	}
	return &loggedClient{version, place}
}

func (d *dump) value(name string) string {
	p, _ := d.pairs.Last(name)
	return p.Raw
}

func (d *dump) transactional() bool { return cmp.Or(d.value("transactional.id"), "null") != "null" }

// signature is the same for producers that differ only in the number at the end of their id.
func (d *dump) signature() string {
	parts := []string{strings.TrimRight(d.value("client.id"), "0123456789"), fmt.Sprint(d.transactional(), d.idempotent)}
	for _, t := range source.JavaKeys.Terms {
		parts = append(parts, d.value(t.Name))
	}
	if d.client != nil {
		parts = append(parts, d.client.version.String())
	}
	return strings.Join(parts, " ")
}

func (d *dump) section() *source.Section {
	s := source.Dialect{Vocabulary: source.JavaKeys, Rank: settings.RankFile}.Section(d.pairs, source.Slot{})
	s.Name, s.Live = d.value("client.id"), true
	for _, t := range source.JavaKeys.Terms {
		if !s.Has(t.Key) {
			s.Doubts = append(s.Doubts, source.Doubt{Place: d.header, Keys: []settings.Key{t.Key}, Cause: "the dump is cut short: it lacks " + t.Name})
		}
	}
	s.Add(settings.Client, "java", settings.RankImplied, d.header.String())
	if d.client != nil {
		s.Add(settings.Client, "java:"+d.client.version.String(), settings.RankFile, d.client.place.String())
	}
	d.correct(s)
	if id, ok := d.pairs.Last("transactional.id"); ok {
		s.NoteTransactions(id)
	}
	return s
}

// correct mends the dumps that do not show what the producer does. They print a default that the
// producer goes on to overrule.
func (d *dump) correct(s *source.Section) {
	set := func(key settings.Key, from, to string, err error) {
		for i := range s.Entries {
			if e := &s.Entries[i]; e.Key == key && e.Text == from {
				e.Text, e.Err, e.Origin = to, err, e.Origin+" (shown as "+from+")"
			}
		}
	}
	if d.transactional() {
		set(settings.Idempotence, "false", "true", nil)
	} else if d.value("enable.idempotence") != "true" {
		return
	}
	switch {
	case d.client == nil && d.value("acks") == "1":
		set(settings.Idempotence, "true", "", errors.New("with acks = 1 its meaning depends on the client's release; "+
			"include the log's \"Kafka version\" line"))
	case d.client == nil:
	case d.client.version.Before(release.V(3, 0, 0)):
		set(settings.Acks, "1", "all", nil)
		set(settings.Retries, "0", strconv.Itoa(clients.Unlimited), nil)
	case !d.idempotent && !d.transactional() && (clients.Client{Version: d.client.version}).Profile().Idempotence == clients.OptIn:
		set(settings.Idempotence, "true", "false", nil)
		s.Warnings = append(s.Warnings, fmt.Sprintf("%s: Java client %s shows enable.idempotence = true even when it is "+
			"unset and off (KAFKA-13598), so it is taken as off; if you do set it, add --idempotence", d.header, d.client.version))
	}
}
