package driver_test

import (
	"context"
	"go/build"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"kafkamc/check"
	"kafkamc/fault"
	"kafkamc/internal/driver"
	"kafkamc/internal/report"
	"kafkamc/internal/saved"
	"kafkamc/internal/spec"
	"kafkamc/internal/spec/verify"
	"kafkamc/internal/text/markup"
	"kafkamc/internal/walk"
	"kafkamc/invariants"
)

// Both managers vote and are counted, one crashes and aborts, and the transaction manager and the other commit.
const headline = "agreement: broken by 1 crash, in 8 steps"

var kafkaWords = regexp.MustCompile(`(?i)kafka|producer|broker|controller|replica|acks|\bISR\b|writes`)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func ask(t *testing.T, logged string) check.Question {
	t.Helper()
	return must(commitProtocol.Question(check.Request{Settings: map[string]string{"logged": logged}, Limits: check.Limits{Records: new(1)}}))(t)
}

func answer(t *testing.T, options check.Options, questions ...check.Question) []check.Result {
	t.Helper()
	return must((&check.Checker{Options: options}).Answer(t.Context(), questions...))(t)
}

// wantOnly fails unless the output has each text, and no word of Kafka's outside its style and script.
func wantOnly(t *testing.T, output string, texts ...string) {
	t.Helper()
	output = html.UnescapeString(regexp.MustCompile(`(?s)<style.*?</style>|<script.*?</script>`).ReplaceAllString(output, ""))
	for _, text := range texts {
		if !strings.Contains(output, text) {
			t.Errorf("%q is missing from:\n%s", text, output)
		}
	}
	if word := kafkaWords.FindString(output); word != "" {
		t.Errorf("%q is in:\n%s", word, output)
	}
}

func TestTheSeamKnowsNoProtocol(t *testing.T) {
	if slices.Contains(must(build.ImportDir(".", 0))(t).XTestImports, "kafkamc/model") {
		t.Error("the test of two-phase commit imports the model of Kafka")
	}
	neutral := []string{"internal/driver", "fault", "explore", "traces/view", "internal/web", "internal/text/markup", "internal/text/names"}
	for _, dir := range neutral {
		for _, path := range must(build.ImportDir(filepath.Join("..", "..", dir), 0))(t).Imports {
			if own, ok := strings.CutPrefix(path, "kafkamc/"); ok && !slices.Contains(neutral, own) {
				t.Errorf("%s imports %s", dir, own)
			}
		}
	}
}

func TestCheck(t *testing.T) {
	results := answer(t, check.Options{Workers: 2}, ask(t, "false"), ask(t, "true"), ask(t, "false"))
	if got := results[0].Properties[agreement]; got.Verdict != check.Violated || !slices.Equal(got.BreaksWith, []fault.Set{{fault.Crash: 1}}) {
		t.Errorf("without a log: %s by %v", got.Verdict, got.BreaksWith)
	}
	if results[1].Verdict() != check.Holds || results[1].Warnings != nil {
		t.Errorf("with a log: %s, with the warnings %q", results[1].Verdict(), results[1].Warnings)
	}
	if results[0].Stats.States == 0 || results[2].Stats.States != 0 {
		t.Errorf("the same question took %d and then %d states", results[0].Stats.States, results[2].Stats.States)
	}
	d := saved.Document{Command: "commit", Results: results[:2]}
	wantOnly(t, report.Text(d, markup.Palette{}, report.Brief), "managers=2 logged=true", "no manager commits while another aborts", headline)
	var page strings.Builder
	if err := report.HTML(&page, d, must(report.Supplement(t.Context(), d, check.Options{}))(t)); err != nil {
		t.Fatal(err)
	}
	wantOnly(t, page.String(), headline, `href="#row-1-agreement"`, `id="row-1-agreement"`, `data-label="vote"`, "Bounds: 1 record and up to 2 faults (drop, crash).")
}

func TestASearchThatIsCutShortDoesNotHold(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	r := must(new(check.Checker).Answer(ended, ask(t, "true")))(t)[0]
	if r.Verdict() != check.Unknown || r.Incomplete.Reason != check.Interrupted {
		t.Errorf("got %s, %+v", r.Verdict(), r.Incomplete)
	}
}

func TestShardsMergeToTheWhole(t *testing.T) {
	for _, q := range []check.Question{ask(t, "false"), ask(t, "true")} {
		var shards []check.Result
		for index := range 3 {
			shards = append(shards, answer(t, check.Options{Shard: check.Shard{Index: index + 1, Count: 3}}, q)...)
		}
		whole, merged := answer(t, check.Options{}, q)[0], must(check.Merge(shards...))(t)
		whole.Stats, merged.Stats = check.Stats{}, check.Stats{}
		if !reflect.DeepEqual(whole, merged) {
			t.Errorf("the whole is %+v, and the merged shards %+v", whole, merged)
		}
	}
}

func TestEachProtocolKeepsToItsOwnFaultsAndProperties(t *testing.T) {
	_, err := commitProtocol.Question(check.Request{Limits: check.Limits{Faults: []string{"disk-loss"}}})
	wantError(t, err, "two-phase-commit has no fault kind disk-loss")
	_, err = commitProtocol.Question(check.Request{Limits: check.Limits{AnyFaults: true}})
	wantError(t, err, "needs a cap for each kind of fault")
	q := ask(t, "true")
	q.Properties = []invariants.Property{invariants.NoLostAck}
	_, err = new(check.Checker).Answer(t.Context(), q)
	wantError(t, err, "two-phase-commit has no property no-lost-ack")
	_, err = check.Run(t.Context(), check.Request{Properties: []invariants.Property{agreement}}, check.Options{})
	wantError(t, err, "has no property agreement")
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got the error %v, want %q", err, text)
	}
}

func loadSpec(t *testing.T, body string) (*spec.Spec, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "commit.yaml")
	if err := os.WriteFile(path, []byte("format: 1\nprotocol: two-phase-commit\n"+body), 0o600); err != nil {
		t.Fatal(err)
	}
	return spec.Load(path, commitProtocol)
}

func TestVerify(t *testing.T) {
	s := must(loadSpec(t, `settings: {managers: 3}
cases:
  - settings: {logged: true}
    expect: {agreement: holds}
  - settings: {managers: 2}
    expect: {agreement: {verdict: violated, breaks-with: [1 crash], max-steps: 8}}
  - name: too hopeful
    settings: {managers: 2}
    expect:
      agreement: holds
`))(t)
	checks := must(verify.Plan(s))(t)
	if err := verify.Run(t.Context(), checks, check.Options{}); err != nil {
		t.Fatal(err)
	}
	wantOnly(t, verify.Text(checks, markup.Palette{}), "3 cases: 2 as expected, 1 not as expected", "commit.yaml:9: too hopeful", "+    - 1 crash", headline)
	wantOnly(t, must(verify.JUnit(checks))(t), `tests="3" failures="1"`)
	must(verify.Update(s, checks))(t)
	wantOnly(t, string(must(os.ReadFile(s.Path))(t)), "      agreement:\n        verdict: violated\n        breaks-with:\n          - 1 crash\n")
}

func TestASpecOfAnotherProtocolRefusesKafkasKeys(t *testing.T) {
	for body, want := range map[string]string{
		"settings: {acks: 1}":          `"acks"`,
		"files: [server.properties]":   `"files"`,
		"expect: {no-lost-ack: holds}": `"no-lost-ack"`,
		"expect: {policy: durable}":    `"policy"`,
		"settings: {managers: many}":   "managers must be",
		"bounds: {faults: [restart]}":  "has no fault kind restart",
	} {
		_, err := loadSpec(t, body)
		wantError(t, err, want)
	}
}

func TestExplorer(t *testing.T) {
	q := ask(t, "false")
	s := setup{managers: 2}
	start := driver.NewWalk(s, fault.Bounds{Caps: q.Bounds.Faults, Total: q.Bounds.MaxFaults})
	handler := walk.Handler(s, q, start, walk.Limits{States: 1 << 20, Time: time.Hour})
	request := func(method, target string) string {
		w := httptest.NewRecorder()
		handler.ServeHTTP(w, httptest.NewRequest(method, "http://127.0.0.1"+target, nil))
		return w.Body.String()
	}
	wantOnly(t, request(http.MethodGet, "/"), "two-phase-commit: managers=2", "rm2 votes to commit", "rm1 crashes")
	wantOnly(t, request(http.MethodGet, "/?run=commit"), "is not possible")
	wantOnly(t, request(http.MethodPost, "/search?run=abort"), "None within the bounds.")
	way := request(http.MethodPost, "/search?run=prepare")
	wantOnly(t, way, "agreement can break in 7 more steps, with 1 crash.")
	address := regexp.MustCompile(`class="take" href="(.*?)"`).FindStringSubmatch(way)
	if address == nil {
		t.Fatal("the way has no address")
	}
	wantOnly(t, request(http.MethodGet, "/"+html.UnescapeString(address[1])), "agreement is broken.", "Faults so far: 1 crash", "another has aborted")
}
