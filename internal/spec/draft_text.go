package spec

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"kafkamc/internal/settings"
	"kafkamc/internal/text/markup"
	"kafkamc/model"
)

// Text is the spec, with paths as the input has them.
func (d *Draft) Text() string {
	lines := []string{fmt.Sprint("format: ", Format), "files: " + flowList(d.input.Paths)}
	if d.input.Profile != "" {
		lines = append(lines, "profile: "+scalar(d.input.Profile))
	}
	var given []string
	for _, o := range d.input.Overrides {
		given = append(given, o.Key+": "+scalar(o.Value))
	}
	given = append(given, d.whatIfs()...)
	if given != nil {
		lines = append(lines, "settings: {"+strings.Join(given, ", ")+"}")
	}
	lines = append(lines, d.bounds(), fmt.Sprint("cover-all-topics: ", d.input.Topics == nil))
	if d.configurations != nil {
		lines = append(lines, "cases:")
	}
	for _, c := range d.cases() {
		lines = append(lines, c.lines()...)
	}
	for _, doubt := range d.doubts {
		lines = append(lines, "# "+markup.Plain(doubt)+".")
	}
	return strings.Join(slices.Concat(lines, d.pipelineLines(), d.unreadLines(), d.pins.lines()), "\n") + "\n"
}

func (c draftCase) lines() []string {
	var body []string
	for _, key := range []struct {
		name     string
		patterns []string
	}{{"environment", c.environments}, {"topic", c.topics}, {"producer", c.producers}} {
		if key.patterns != nil {
			body = append(body, key.name+": "+flowList(key.patterns))
		}
	}
	if body == nil {
		body = []string{"name: all topics"}
	}
	expect := "policy: " + string(c.policy)
	if c.policy == "" {
		expect = "availability: {writable: false}"
	}
	body = indented("    ", append(body, "expect: {"+expect+"}"))
	body[0] = "  - " + body[0][4:]
	return body
}

func (d *Draft) unreadLines() (lines []string) {
	if d.ignored != nil {
		lines = []string{"# mc could not read these, so they are not checked. An edit of them makes the answer unknown.", "ignore:"}
	}
	for _, u := range d.ignored {
		cause, _, _ := strings.Cut(u.Cause, ";")
		lines = append(lines, indentStep+"- "+scalar(u.Place)+" # "+markup.Plain(cause))
	}
	if d.undescribed != nil {
		lines = append(lines, `# To check them, fill this in, take them out of ignore, and run "mc verify --update".`, "# producers:")
	}
	for _, s := range d.undescribed {
		keys := []string{"acks: ?", "idempotence: ?"}
		if !s.Has(settings.Client) {
			keys = append(keys, "client: ?")
		}
		name := strings.TrimSuffix(filepath.Base(s.Name), filepath.Ext(s.Name))
		if name == "" {
			name = "main"
		}
		lines = append(lines, markup.Plain(fmt.Sprintf("#   - {name: %s, from: %s, topics: [?], settings: {%s}}", scalar(name), scalar(s.Name), strings.Join(keys, ", "))))
	}
	return lines
}

// whatIfs pins the defaults for a side that no file describes, so that a newer mc asks the same question.
func (d *Draft) whatIfs() (pins []string) {
	// A setting here outranks the files, so it must not stand in for what may yet be read.
	producers, clusters := d.ignored != nil, d.ignored != nil
	for _, c := range d.configurations {
		producer, cluster := c.Describes()
		producers, clusters = producers || producer, clusters || cluster
	}
	if d.Resolved == nil {
		return nil
	}
	r := d.Resolved[0]
	for key, described := range map[settings.Key]bool{settings.Client: producers, settings.RF: clusters, settings.Kafka: clusters} {
		if !described && r.Origins[key.JSON()] == settings.Assumed {
			pins = append(pins, string(key)+": "+scalar(r.Settings.Text(key)))
		}
	}
	slices.Sort(pins)
	return pins
}

// bounds leaves default kinds unnamed, since whether they include expire depends on each producer.
func (d *Draft) bounds() string {
	b := d.limits
	text := fmt.Sprintf("bounds: {records: %d, max-faults: %d", b.Records, b.MaxFaults)
	if kinds := b.FaultWords(": "); kinds != nil && (!b.DefaultKinds || b.Any != 0) {
		text += ", faults: {" + strings.Join(kinds, ", ") + "}"
	}
	if b.Timing != model.AnyTiming {
		text += ", timing: " + b.Timing.String()
	}
	return text + "}"
}

func flowList(items []string) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = scalar(item)
	}
	return "[" + strings.Join(words, ", ") + "]"
}
