package spec

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"kafkamc/check"
	"kafkamc/internal/settings"
	"kafkamc/internal/sources"
	"kafkamc/internal/text/markup"
	"kafkamc/invariants"
	"kafkamc/model"
)

// Draft is a spec for what a search has found. It passes as long as nothing gets worse.
type Draft struct {
	Input  sources.Input
	Bounds check.Bounds
	// Ignored is the input that could not be read.
	Ignored []settings.Unread
	// Results are those of Configurations.
	Configurations []sources.Configuration
	Results        []check.Result
}

// A draftCase is topics that give the same answers with some producers.
type draftCase struct {
	producers, topics []string
	expect            Expectation
}

// Text is the spec, with paths as the input has them.
func (d Draft) Text() string {
	lines := []string{fmt.Sprint("format: ", Format), "files: " + flowList(d.Input.Paths)}
	if d.Input.Profile != "" {
		lines = append(lines, "profile: "+scalar(d.Input.Profile))
	}
	var given []string
	for _, o := range d.Input.Overrides {
		given = append(given, o.Key+": "+scalar(o.Value))
	}
	if given = append(given, d.whatIfs()...); given != nil {
		lines = append(lines, "settings: {"+strings.Join(given, ", ")+"}")
	}
	lines = append(lines, d.bounds(), fmt.Sprint("cover-all-topics: ", d.Input.Topics == nil))
	if len(d.Ignored) > 0 {
		lines = append(lines, "# mc could not read these. Check that they do not matter, or settle them under \"settings\".", "ignore:")
	}
	for _, u := range d.Ignored {
		cause, _, _ := strings.Cut(u.Cause, ";")
		lines = append(lines, indentStep+"- "+scalar(u.Place)+" # "+markup.Plain(cause))
	}
	lines = append(lines, "cases:")
	cases, producers, topics := d.cases()
	for i, c := range cases {
		body := []string{fmt.Sprint("name: group ", i+1)}
		if len(c.producers) < len(producers) {
			body = append(body, "producer: "+flowList(globs(c.producers, producers)))
		}
		if len(c.topics) < len(topics) || d.Input.Topics != nil {
			body = append(body, "topic: "+flowList(globs(c.topics, slices.Concat(topics, d.Input.Topics))))
		}
		body = append(append(body, "expect:"), indented(indentStep, strings.Split(strings.TrimSpace(c.expect.Text()), "\n"))...)
		body = indented("    ", body)
		body[0] = "  - " + body[0][4:]
		lines = append(lines, body...)
	}
	return strings.Join(lines, "\n") + "\n"
}

// whatIfs pins the defaults for a side that no file describes, so that a newer mc asks the same question.
func (d Draft) whatIfs() (pins []string) {
	var producers, clusters bool
	for _, c := range d.Configurations {
		producer, cluster := c.Describes()
		producers, clusters = producers || producer, clusters || cluster
	}
	r := d.Results[0]
	for key, described := range map[settings.Key]bool{settings.Client: producers, settings.RF: clusters, settings.Kafka: clusters} {
		if !described && r.Origins[key.JSON()] == settings.Assumed {
			pins = append(pins, string(key)+": "+scalar(r.Settings.Text(key)))
		}
	}
	slices.Sort(pins)
	return pins
}

// bounds leaves default kinds unnamed, since whether they include expire depends on each producer.
func (d Draft) bounds() string {
	b := d.Bounds
	text := fmt.Sprintf("bounds: {records: %d, max-faults: %d", b.Records, b.MaxFaults)
	if kinds := b.FaultWords(": "); kinds != nil && (!b.DefaultKinds || b.Any != 0) {
		text += ", faults: {" + strings.Join(kinds, ", ") + "}"
	}
	if b.Timing != model.AnyTiming {
		text += ", timing: " + b.Timing.String()
	}
	return text + "}"
}

// cases groups each producer's topics by their answers, and then joins the producers whose groups agree.
func (d Draft) cases() (cases []draftCase, producers, topics []string) {
	// A name may stand for several configurations, as for a topic on two clusters.
	weakest := map[[2]string]Expectation{}
	known := map[string]bool{}
	for i, c := range d.Configurations {
		pair := [2]string{c.Producer, c.Topic}
		e, again := weakest[pair]
		weakest[pair] = noWorseThan(d.Results[i], e, again)
		if !slices.Contains(producers, c.Producer) {
			producers = append(producers, c.Producer)
		}
		if !known[c.Topic] {
			topics, known[c.Topic] = append(topics, c.Topic), true
		}
	}
	for _, producer := range producers {
		var own []draftCase
		index := map[string]int{}
		for _, topic := range topics {
			e, paired := weakest[[2]string{producer, topic}]
			if _, ok := index[e.Text()]; !ok && paired {
				index[e.Text()], own = len(own), append(own, draftCase{producers: []string{producer}, expect: e})
			}
			if paired {
				own[index[e.Text()]].topics = append(own[index[e.Text()]].topics, topic)
			}
		}
		for _, c := range own {
			if i := slices.IndexFunc(cases, func(o draftCase) bool { return slices.Equal(o.topics, c.topics) && o.expect.Equal(c.expect) }); i >= 0 {
				cases[i].producers = append(cases[i].producers, producer)
			} else {
				cases = append(cases, c)
			}
		}
	}
	return cases, producers, topics
}

// noWorseThan is what r meets and anything better would. If again, it also admits what other does.
func noWorseThan(r check.Result, other Expectation, again bool) Expectation {
	e := Expectation{Properties: map[invariants.Property]Outcome{}, Availability: &Availability{AtLeast: r.Availability.Writable}}
	// Raising acks or min.isr costs availability, so the floor is only that a rolling restart stops no write.
	e.Availability.Writable, e.Availability.BrokersDown = r.Availability.Writable, min(r.Availability.BrokersDown, 1)
	if again && other.Availability.BrokersDown < e.Availability.BrokersDown {
		e.Availability = other.Availability
	}
	for p, outcome := range r.Properties {
		before, decided := other.Properties[p]
		dependsOn := slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.UnknownFor(p), before.DependsOn))))
		if r.UnknownFor(p) == nil && (outcome.Verdict == check.Unknown || !r.Settled(p)) || again && !decided {
			continue
		}
		all := slices.SortedFunc(slices.Values(slices.Concat(outcome.BreaksWith, before.BreaksWith)), model.FaultSet.Compare)
		o := Outcome{Verdict: check.Holds}
		if dependsOn != nil {
			o = Outcome{Verdict: check.Unknown, DependsOn: dependsOn, OrBetter: true}
		}
		for _, set := range all {
			if !slices.ContainsFunc(o.BreaksWith, set.Includes) {
				o = Outcome{Verdict: check.Violated, BreaksWith: append(o.BreaksWith, set), OrBetter: true}
			}
		}
		e.Properties[p] = o
	}
	return e
}

var (
	family      = regexp.MustCompile(`^[\w]+?[._-]`)
	globSpecial = regexp.MustCompile(`[*?[\\]`)
)

// globs names some of all. A family such as "orders.*" stands for its members if it has several and
// none is left out, so that a new one is held to the same.
func globs(some, all []string) (patterns []string) {
	members := map[string]int{}
	for _, name := range all {
		members[family.FindString(name)]++
	}
	picked := map[string]int{}
	for _, name := range some {
		picked[family.FindString(name)]++
	}
	for _, name := range some {
		pattern := globSpecial.ReplaceAllString(name, `\$0`)
		if prefix := family.FindString(name); prefix != "" && picked[prefix] > 1 && picked[prefix] == members[prefix] {
			pattern = prefix + "*"
		}
		if !slices.Contains(patterns, cmp.Or(pattern, sources.Unnamed)) {
			patterns = append(patterns, cmp.Or(pattern, sources.Unnamed))
		}
	}
	return patterns
}

func flowList(items []string) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = scalar(item)
	}
	return "[" + strings.Join(words, ", ") + "]"
}
