package verify

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"kafkamc/check"
	"kafkamc/internal/report"
	"kafkamc/internal/settings"
	"kafkamc/internal/spec"
	"kafkamc/internal/text"
	"kafkamc/internal/text/markup"
	"kafkamc/model"
	"kafkamc/traces"
)

// Text reports a line for each spec, then what is wrong with each check that did not pass.
func Text(checks []*Check, palette markup.Palette) string {
	var b strings.Builder
	specs := bySpec(checks)
	for _, group := range specs {
		line := group[0].Spec
		if group[0].Title != "" {
			line += ": " + group[0].Title
		}
		fmt.Fprintf(&b, "%s %s\n", markup.Pad(Worst(group).label(palette), len("UNKNOWN")), markup.Plain(line))
	}
	for _, c := range checks {
		if c.Pipeline != nil && c.Pipeline.Hops() > 1 {
			b.WriteString("\n" + report.Chain(*c.Pipeline, palette))
		}
	}
	b.WriteString(Problems(checks, palette))
	counts := map[Status]int{}
	for _, c := range checks {
		counts[c.Status()]++
	}
	fmt.Fprintf(&b, "\n%s, %s: %d as expected", markup.Count(len(specs), "spec"), markup.Count(len(checks), "case"), counts[Passed])
	for status, words := range []string{Shared: `left for "mc merge" to decide`, Unknown: "unknown", Failed: "not as expected"} {
		if n := counts[Status(status)]; n > 0 && words != "" {
			fmt.Fprintf(&b, ", %d %s", n, words)
		}
	}
	return b.String() + "\n"
}

// Problems explains each group of equal checks that failed or are unknown.
func Problems(checks []*Check, palette markup.Palette) string {
	var b strings.Builder
	for _, p := range problems(checks) {
		b.WriteString("\n")
		if p.Lead != nil {
			b.WriteString(markup.Plain(p.Lead.String()) + "\n")
		}
		fmt.Fprintf(&b, "%s %s\n%s", p.Status().label(palette), markup.Plain(p.heading()), p.explain(palette, p.showsTrace))
	}
	return b.String()
}

// A problem is a check that did not pass, and those of its case that went wrong in the same way and place.
type problem struct {
	*Check
	others int
	// showsTrace is set for only one problem of each spec: the rest have a command for theirs.
	showsTrace bool
}

func problems(checks []*Check) []*problem {
	var list []*problem
	known, traced := map[string]*problem{}, map[string]bool{}
	for _, c := range checks {
		if status := c.Status(); status != Unknown && status != Failed {
			continue
		}
		key := fmt.Sprint(c.Spec, c.Case, c.lead(), c.found().Text(), c.Doubt)
		if c.Result.Unchecked { // It is in every case.
			key = fmt.Sprint(c.Spec, c.Result.Unread)
		}
		if p := known[key]; p != nil {
			p.others++
			continue
		}
		p := &problem{Check: c, showsTrace: !traced[c.Spec] && c.traceText(markup.Palette{}) != ""}
		list, known[key], traced[c.Spec] = append(list, p), p, traced[c.Spec] || p.showsTrace
	}
	return list
}

func (p *problem) heading() string {
	if p.others == 0 {
		return p.Place()
	}
	return fmt.Sprintf("%s, and %d more like it", p.Place(), p.others)
}

func (s Status) label(palette markup.Palette) string {
	return [...]string{palette.Good("ok"), palette.Faint("shard"), palette.Caution("UNKNOWN"), palette.Bad("FAIL")}[s]
}

// bySpec groups checks, which come in the order of their specs.
func bySpec(checks []*Check) [][]*Check {
	var groups [][]*Check
	for i, c := range checks {
		if i == 0 || c.Spec != checks[i-1].Spec {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], c)
	}
	return groups
}

func (c *Check) explain(palette markup.Palette, withTrace bool) string {
	if c.Uncovered && strings.HasPrefix(c.Configuration, "consumer ") {
		return "Add it to \"pipelines\", as \"mc init\" would, or list it under \"ignore\".\n"
	} else if c.Uncovered {
		return "Add it to a case, or list it under \"ignore\".\n"
	}
	if c.Stale {
		return "Check that the spec still says what is true of it, and then run \"mc verify --update\".\n"
	}
	var b strings.Builder
	switch {
	case c.Refused == "" && c.Result.Unchecked:
	case c.Expect.Policy != "":
		b.WriteString(c.policyText())
	default:
		b.WriteString(c.diff(palette))
	}
	for _, unread := range c.Result.Unread {
		b.WriteString(markup.Hang("Not read: ", markup.Plain(unread.String())))
	}
	if c.Expect.Refusal != "" && c.Refused == "" {
		b.WriteString("The settings were not refused.\n")
	}
	if c.Result.CutShort() && (c.Result.Limited() || len(c.Result.Incomplete.Unfinished) > 0) {
		b.WriteString(markup.Hang("", c.shortfall()))
	}
	for _, sentence := range report.Doubts(c.Result) {
		b.WriteString(markup.Hang("", markup.Plain(sentence)))
	}
	found := c.found()
	if c.Expect.Availability == nil && found.Availability != nil {
		b.WriteString("No write is ever acknowledged, so \"holds\" says nothing. If that is meant, the spec must say so.\n")
	}
	if withTrace {
		b.WriteString(c.traceText(palette))
	}
	if c.Pipeline != nil {
		b.WriteString("For the traces: " + shellescape.QuoteCommand([]string{"mc", "pipeline", c.Spec, "--name", c.Case, "--verbose"}) + "\n")
	} else if len(c.Expect.Properties) > 0 && !c.Result.Unchecked {
		b.WriteString("To search this case alone: " + c.command() + "\n")
	}
	return b.String()
}

// policyText says how the result falls short of the policy.
func (c *Check) policyText() string {
	text, p, got := "", c.Expect.Policy, c.Result.Availability
	if property, set, broken := c.regression(); broken {
		text += markup.Hang("", fmt.Sprintf("It is not %s: %s is broken by %s, which the standard setup survives.", p, property, set))
	}
	switch {
	case !got.Writable:
		text += fmt.Sprintf("It is not %s: no write is ever acknowledged.\n", p)
	case got.BrokersDown < p.BrokersDown():
		text += fmt.Sprintf("It is not %s: writes stop with one broker down.\n", p)
	case c.Doubt != "":
		text += markup.Hang("", markup.Plain("The policy is undecided: "+c.Doubt+"."))
	}
	return text
}

// traceText is the first run that goes against the expectation.
func (c *Check) traceText(palette markup.Palette) string {
	style := traces.Style{Color: palette.Color, Explain: true, Fold: true}
	if property, _, broken := c.regression(); broken && c.trace != nil {
		return "\n" + c.trace.StyledText(property.String(), style)
	}
	found := c.found()
	for _, property := range c.Expect.PropertyList() {
		if got := c.Result.Properties[property]; got.Steps() > 0 && !c.Expect.Properties[property].Equal(found.Properties[property]) {
			return "\n" + got.View(property).Text(style)
		}
	}
	return ""
}

// diff shows the expectation as the spec spells it, and what would have to change in it.
func (c *Check) diff(palette markup.Palette) string {
	found := c.found()
	for property, outcome := range c.Result.Properties {
		if _, expected := found.Properties[property]; expected && outcome.Verdict == check.Unknown && c.Result.CutShort() && c.undecided(property) {
			found.Properties[property] = spec.Outcome{Verdict: check.Unknown, DependsOn: c.Result.UnknownFor(property)}
		}
	}
	want, got := c.Expect.Text(), found.Text()
	wholeText := strings.Count(want+got, "\n")
	var b strings.Builder
	for line := range strings.Lines(text.Diff("expected", "found", want, got, wholeText)) {
		line = markup.Plain(strings.TrimSuffix(line, "\n"))
		switch {
		case strings.HasPrefix(line, "@@"):
			continue
		case strings.HasPrefix(line, "-"):
			line = palette.Bad(line)
		case strings.HasPrefix(line, "+"):
			line = palette.Good(line)
		}
		b.WriteString(line + "\n")
	}
	return b.String()
}

func (c *Check) shortfall() string {
	incomplete := c.Result.Incomplete
	sentence := fmt.Sprintf("The search was cut short (%s)", incomplete.Reason)
	if c.Pipeline != nil {
		return sentence + "."
	} else if len(incomplete.Unfinished) == 0 {
		return sentence + " after the fault sets of these very settings."
	}
	if c.Result.Bounds.Any != 0 {
		return fmt.Sprintf("%s. The first fault set left is %s.", sentence, incomplete.Unfinished[0])
	}
	return fmt.Sprintf("%s. It finished %d of %s; the first one left is %s.", sentence, len(incomplete.Finished),
		markup.Count(len(incomplete.Finished)+len(incomplete.Unfinished), "fault set"), incomplete.Unfinished[0])
}

// command asks the same question without the spec and its files.
func (c *Check) command() string {
	r := c.Result
	words := c.settingWords()
	words = append(words, fmt.Sprint("--records=", r.Bounds.Records), fmt.Sprint("--max-faults=", r.Bounds.MaxFaults))
	if kinds := r.Bounds.FaultWords(":"); kinds != nil {
		words = append(words, "--faults="+strings.Join(kinds, ","))
	}
	if r.Bounds.Timing != model.AnyTiming {
		words = append(words, "--timing="+r.Bounds.Timing.String())
	}
	return shellescape.QuoteCommand(append(words, "--property="+markup.Join(c.Expect.PropertyList(), ",")))
}

// settingWords are the command with the flags for its settings.
func (c *Check) settingWords() []string {
	r := c.Result
	if r.Setup != nil {
		words := []string{"mc", r.Setup.Protocol().Name}
		for _, s := range r.Setup.Settings() {
			if r.Origins[settings.Key(s.Key).JSON()] == check.Given {
				words = append(words, "--"+s.Key+"="+s.Value)
			}
		}
		return words
	}
	words, pinned := []string{"mc", "check"}, c.violatingValues()
	for _, key := range settings.Keys() {
		if value, open := pinned[key]; open {
			words = append(words, fmt.Sprintf("--%s=%s", key, value))
		} else if origin := r.Origins[key.JSON()]; origin != "" && !isImplied(origin, key, r) {
			words = append(words, fmt.Sprintf("--%s=%s", key, r.Settings.Text(key)))
		}
	}
	return words
}

// violatingValues are values of open facts that break a property. Flags leave no fact open, so a command must choose.
func (c *Check) violatingValues() map[settings.Key]string {
	for _, property := range c.Expect.PropertyList() {
		outcome := c.Result.Properties[property]
		for _, d := range outcome.DependsOn {
			if outcome.Withheld != "" && len(d.Violated) > 0 {
				values := map[settings.Key]string{d.Setting: d.Violated[0]}
				maps.Copy(values, d.Given)
				return values
			}
		}
	}
	return nil
}

// isImplied reports whether a setting gets its value without a flag. A broker's file can change
// the default replication factor, and a platform those of Kafka.
func isImplied(origin string, key settings.Key, r check.Result) bool {
	defaults := []string{settings.KafkaDefault, "default of " + r.Settings.Client.String()}
	return key == settings.Without && r.Settings.Without == 0 || origin == settings.Assumed ||
		key != settings.RF && slices.ContainsFunc(defaults, func(d string) bool { return strings.HasPrefix(origin, d) })
}
