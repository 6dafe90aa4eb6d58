package report

import (
	"fmt"
	"strings"
	"testing"

	"kafkamc/check"
	"kafkamc/fault"
	"kafkamc/internal/saved"
	"kafkamc/internal/settings"
	"kafkamc/internal/text/markup"
	"kafkamc/invariants"
	"kafkamc/model"
)

// violated is a made-up result in which a drop with a power loss breaks every property.
func violated(t *testing.T, label string) check.Result {
	t.Helper()
	resolved, err := settings.FromOverrides()
	if err != nil {
		t.Fatal(err)
	}
	bounds, err := check.Limits{}.Bounds()
	if err != nil {
		t.Fatal(err)
	}
	resolved.Name = label + ": " + resolved.Name
	r := check.Result{Resolved: resolved, Bounds: bounds, Availability: check.Availability{Writable: true}}
	r.Properties = map[invariants.Property]check.Outcome{}
	for _, p := range invariants.All() {
		r.Properties[p] = check.Outcome{Verdict: check.Violated, BreaksWith: []fault.Set{{fault.Drop: 1, fault.PowerLoss: 1}}}
	}
	return r
}

func document(results ...check.Result) saved.Document { return saved.Document{Results: results} }

func wantAll(t *testing.T, report string, parts ...string) {
	t.Helper()
	unwrapped := strings.Join(strings.Fields(report), " ")
	for _, part := range parts {
		if !strings.Contains(unwrapped, part) {
			t.Errorf("no %q in:\n%s", part, report)
		}
	}
}

func TestAThousandEqualTopicsFitAScreen(t *testing.T) {
	var d saved.Document
	for i := range 1000 {
		d.Results = append(d.Results, violated(t, fmt.Sprintf("topic-%d", i)))
	}
	text := Text(d, markup.Palette{}, Brief)
	wantAll(t, text, "topic-0 and 999 more: acks=all", "topic-39 and 960 more")
	if lines := strings.Count(text, "\n"); lines > 50 {
		t.Errorf("%d lines:\n%s", lines, text)
	}
}

func TestAViolationSaysWhenItsListMayBeIncomplete(t *testing.T) {
	const caveat = "perhaps by an unfinished fault set"
	r := violated(t, "orders")
	r.Incomplete = &check.Incomplete{
		Reason: check.Memory, Finished: []fault.Set{{}}, Unfinished: []fault.Set{{fault.DiskLoss: 2}},
	}
	wantAll(t, Text(document(r), markup.Palette{}, Brief), caveat, "Raise --memory", "finished: no faults.", "Not finished: 2 disk-losses.")

	r.Incomplete.Unfinished = nil
	text := Text(document(r), markup.Palette{}, Brief)
	wantAll(t, text, "The verdicts are complete, but the search for a shortest trace ran out of memory.")
	if strings.Contains(text, caveat) {
		t.Errorf("needless caveat:\n%s", text)
	}
}

func TestAWideMatrixIsSplit(t *testing.T) {
	text := MatrixText(document(violated(t, "orders")), markup.Palette{}, Brief)
	for line := range strings.SplitSeq(text, "\n") {
		if markup.Width(line) > markup.Columns {
			t.Errorf("too long: %s", line)
		}
	}
	for _, p := range invariants.All() {
		wantAll(t, text, p.String())
	}
}

func TestAMatrixHasAColumnForWhateverVaries(t *testing.T) {
	a, b := violated(t, "a"), violated(t, "b")
	b.Settings.Fsync, b.Bounds.Records = true, 1
	wantAll(t, MatrixReport(document(a, b), Brief), "| idem. | fsync | bounds |", "| on | on | 1 record and up to 2 faults")
}

func TestUsersTextStaysText(t *testing.T) {
	const hostile = "\x1b[2J<img>\n# x"
	r := violated(t, hostile)
	r.Origins["acks"], r.Availability.Error = hostile, hostile
	other := violated(t, hostile)
	other.Settings.Fsync = true
	d := document(r, r, other)
	d.Command, d.Arguments = "check", []string{"\x1b[2J\n```\n# x"}
	for report, forbidden := range map[string][]string{
		Text(d, markup.Palette{}, Brief): {"\x1b", "\n# x"},
		Markdown(d, Verbose):             {"\x1b", "\n# x", "<img>"},
		Mermaid(d, Verbose)[0]:           {"\x1b", "\n# x", "<img>"},
	} {
		for _, text := range forbidden {
			if strings.Contains(report, text) {
				t.Errorf("%q got through:\n%s", text, report)
			}
		}
	}
}

func TestFaultSetsAreGroupedByTheirNeedForAStall(t *testing.T) {
	drop, crash, partition := fault.Set{fault.Drop: 1}, fault.Set{fault.Crash: 1}, fault.Set{fault.Partition: 1}
	r := violated(t, "orders")
	outcome := check.Outcome{Verdict: check.Violated, BreaksWith: []fault.Set{drop, crash, partition}}
	r.Properties = map[invariants.Property]check.Outcome{invariants.NoDuplicate: outcome}
	plain := Text(document(r), markup.Palette{}, Brief)
	wantAll(t, plain, "violated by 1 drop, 1 crash or 1 partition")
	if strings.Contains(plain, "stall") {
		t.Errorf("nothing is known of stalls:\n%s", plain)
	}

	outcome.NeedsStall, outcome.StallUnknown = []fault.Set{crash}, []fault.Set{partition}
	r.Properties[invariants.NoDuplicate] = outcome
	wantAll(t, Text(document(r), markup.Palette{}, Brief), "violated by 1 drop by 1 crash and a stalled producer by 1 partition and perhaps a stall")
	wantAll(t, MatrixReport(document(r), Brief), `1 drop; 1 crash\*; 1 partition?`, "For a set marked ?")
}

func TestHoldsSaysThatItAssumesAPromptProducer(t *testing.T) {
	r, other := violated(t, "orders"), violated(t, "audit")
	r.Bounds.Timing = model.Prompt
	r.Properties = map[invariants.Property]check.Outcome{invariants.NoDuplicate: {Verdict: check.Holds}}
	wantAll(t, Text(document(r), markup.Palette{}, Brief), "up to 2 faults, no stall)", "assumes that the producer never stalls")
	wantAll(t, MatrixReport(document(r, other), Brief), "if the producer never stalls")
}
