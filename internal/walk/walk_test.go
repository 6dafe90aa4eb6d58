package walk

import (
	"context"
	"html"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"kafkamc/check"
	"kafkamc/internal/saved"
	"kafkamc/internal/settings/settingstest"
	"kafkamc/invariants"
	"kafkamc/model"
)

const (
	home = "http://127.0.0.1:8080"
	loss = "run=send.append.reply.crash.fence.lead"
)

var ample = Limits{Options: check.Options{Workers: 1}, States: 1 << 30, Time: time.Hour}

func start(t *testing.T, words string, faults ...string) check.Walk {
	t.Helper()
	bounds, err := check.Limits{Faults: faults}.Bounds()
	if err != nil {
		t.Fatal(err)
	}
	w, err := check.NewWalk(check.Question{Resolved: settingstest.Resolve(t, words), Bounds: bounds})
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// open is the visit that an address names on a server that starts with w.
func open(t *testing.T, w check.Walk, address string) visit[model.State, model.Step] {
	t.Helper()
	v, err := homeOf(produce{w}, w.Question, w.Walk).open(strings.TrimPrefix(address, "?"))
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func get(target string) *http.Request  { return httptest.NewRequest(http.MethodGet, home+target, nil) }
func post(target string) *http.Request { return httptest.NewRequest(http.MethodPost, home+target, nil) }

func with(r *http.Request, change func(*http.Request)) *http.Request {
	change(r)
	return r
}

// expect returns the body.
func expect(t *testing.T, h http.Handler, r *http.Request, status int, text string) string {
	t.Helper()
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	if body := html.UnescapeString(w.Body.String()); w.Code != status || !strings.Contains(body, text) {
		_, main, _ := strings.Cut(body, "<main>")
		t.Errorf("%s %.80s: want %d with %q, got %d with %.600s%.300s", r.Method, r.URL, status, text, w.Code, main, body)
	}
	return w.Body.String()
}

func TestRequests(t *testing.T) {
	h := ProduceHandler(start(t, "acks=1", "crash:1"), ample)
	host := func(name string) func(*http.Request) { return func(r *http.Request) { r.Host = name } }
	origin := func(name string) func(*http.Request) { return func(r *http.Request) { r.Header.Set("Origin", name) } }
	for _, c := range []struct {
		request *http.Request
		status  int
		text    string
	}{
		{get("/"), 200, "producer sends A to b1"},
		{get("/?" + loss), 200, "no-lost-ack is broken."},
		{get("/next?run=send"), 200, "After step 1"},
		{get("/?run=send"), 200, "Save this run"},
		{get("/next?acks=all&run=send.append.fetch"), 200, "No ack for A yet: b3 lacks A; b2 has A, but b1 learns that only from the next fetch."},
		{with(get("/"), host("localhost:9000")), 200, "producer sends A to b1"},
		{with(get("/"), host("example.test:8080")), 403, "only as 127.0.0.1"},
		{with(get("/"), host("127.0.0.1.example.test")), 403, "only as 127.0.0.1"},
		{with(get("/"), origin("http://example.test")), 403, "only its own pages"},
		{with(post("/search"), origin("http://127.0.0.1:9000")), 403, "only its own pages"},
		{with(post("/search"), origin("null")), 403, "only its own pages"},
		{httptest.NewRequest(http.MethodPost, home+"/search", strings.NewReader("x")), 413, "no request with a body"},
		{get("/search"), 405, ""},
		{get("/walk.js"), 404, ""},
		{get("/?run=send.reply"), 400, `Step 2 of this address, "reply", is not possible`},
		{get("/?run=crash.crash"), 400, "Step 2 of this address"},
		{get("/?run=%zz"), 400, "This address is damaged"},
		{get("/?setup=" + digest(produce{start(t, "acks=0", "crash:1")}.Identity()) + "&run=send"), 400, "other settings or bounds"},
		{get("/?run=" + strings.Repeat("send.", maxSteps+1)), 400, "This run has 201 steps"},
		{get("/run.json"), 400, "it has no steps yet"},
		{post("/search?property=no-gap"), 400, "The properties are no-lost-ack, no-duplicate, in-order."},
		{with(post("/search?run=send.append.reply"), origin(home)), 200, "no-lost-ack can break in 3 more steps, with 1 crash."},
		{post("/search?" + loss), 200, "This state breaks no-lost-ack already."},
		{post("/search?run=crash3&property=no-lost-ack"), 200, "None within the bounds."},
	} {
		expect(t, h, c.request, c.status, c.text)
	}
}

func TestASearchThatIsCutShortGivesUp(t *testing.T) {
	w, few, brief := start(t, "acks=1", "crash:1"), ample, ample
	few.States, brief.Time = 1, 0
	gone, cancel := context.WithCancel(t.Context())
	cancel()
	expect(t, ProduceHandler(w, few), post("/search"), 200, "the search reached its limit of states. A run from here may still break")
	expect(t, ProduceHandler(w, brief), post("/search"), 200, "the search ran out of time")
	expect(t, ProduceHandler(w, ample), post("/search").WithContext(gone), 200, "the search was interrupted")
}

// stuckWriter holds up a handler at its first write.
type stuckWriter struct {
	http.ResponseWriter
	wait func()
}

func (w stuckWriter) Write(p []byte) (int, error) {
	w.wait()
	return len(p), nil
}

func TestOneSearchRunsAtATime(t *testing.T) {
	t.Parallel()
	h, entered, release := ProduceHandler(start(t, "acks=1", "crash:1"), ample), make(chan bool), make(chan bool)
	var first sync.WaitGroup
	first.Go(func() {
		h.ServeHTTP(stuckWriter{httptest.NewRecorder(), sync.OnceFunc(func() { close(entered); <-release })}, post("/search?"+loss))
	})
	<-entered
	expect(t, h, post("/search?"+loss), 429, "Another search is running")
	close(release)
	first.Wait()
	expect(t, h, post("/search?"+loss), 200, "Found.")
}

func TestASavedRunIsTrueAndClaimsNoMore(t *testing.T) {
	body := expect(t, ProduceHandler(start(t, "acks=1"), ample), get("/run.json?run=crash3.send.append.reply.crash.fence.lead"), 200, `"walked"`)
	d, err := saved.Load("-", strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	r := d.Results[0]
	if _, err := saved.Validate(r); err != nil {
		t.Error(err)
	}
	if o := r.Properties[invariants.NoLostAck]; len(r.Properties) != 1 || r.Settled(invariants.NoLostAck) || !o.Trace.ShorterMayExist || len(o.StallUnknown) != 1 {
		t.Errorf("it claims too much: %+v", r)
	}
}

func TestAHarmlessRunIsSavedWithoutAVerdict(t *testing.T) {
	body := expect(t, ProduceHandler(start(t, "acks=1"), ample), get("/run.json?run=send.append.crash3"), 200, `"harmless"`)
	d, err := saved.Load("-", strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	r := d.Results[0]
	if _, err := saved.Validate(r); err != nil || r.Verdict() != check.Unknown || r.Run.Headline("run") != "run: 3 steps, with 1 crash" {
		t.Errorf("got %+v and %v", r, err)
	}
	r.Run.Steps = r.Run.Steps[1:]
	if _, err := saved.Validate(r); err == nil {
		t.Error("an append without a send passed")
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const hostile = `</script><img/src="x">'`
	w := start(t, "acks=1 zones="+hostile+",b", "zone-crash:1")
	w.Question.Name, w.Question.Warnings = hostile, []string{hostile}
	h := ProduceHandler(w, ample)
	for _, c := range []struct {
		request *http.Request
		status  int
	}{{get("/?run=zone-crash"), 200}, {get("/next"), 200}, {post("/search?property=no-lost-ack"), 200}, {get("/?run=" + hostile), 400}} {
		if body := expect(t, h, c.request, c.status, "</script><img/src="); strings.Contains(body, "<img") {
			t.Errorf("%s has a user's markup", c.request.URL)
		}
	}
}

var choiceLink = regexp.MustCompile(`<a href="(\?setup[^"]*)">(.*?)</a>`)

func TestEveryStepIsListedOnceAndReadsDifferently(t *testing.T) {
	for seed, first := range []check.Walk{
		start(t, "acks=0", "drop:2", "producer-restart:1", "crash:1", "torn-roll:1"),
		start(t, "rf=2 fsync=true", "drop:1", "crash:2", "power-loss:1", "partition:1"),
		start(t, "zones=a,b,c controllers=a,b,c", "zone-split:2", "zone-power-loss:1"),
	} {
		random, h := rand.New(rand.NewPCG(uint64(seed), 0)), ProduceHandler(first, ample)
		w := first.Walk
		for address := "?"; len(w.Steps) < 15 && len(w.Next()) > 0; {
			links := choiceLink.FindAllStringSubmatch(expect(t, h, get("/next"+address), 200, ""), -1)
			var texts []string
			for _, link := range links {
				texts = append(texts, link[2])
			}
			slices.Sort(texts)
			if len(slices.Compact(slices.Clone(texts))) != len(w.Next()) || len(texts) != len(w.Next()) {
				t.Fatalf("%s: the model has %d steps, and the page %q", address, len(w.Next()), texts)
			}
			address = html.UnescapeString(links[min(random.IntN(len(links)), random.IntN(len(links)))][1])
			w = open(t, first, address).walk
		}
	}
}
