package walk

import (
	"strings"
	"testing"

	"kafkamc/check"
	"kafkamc/internal/saved"
	"kafkamc/pipeline"
)

func TestAPipelineIsWalked(t *testing.T) {
	walks, err := pipeline.NewWalks(check.Request{Settings: map[string]string{"client": "librdkafka"}, Limits: check.Limits{Faults: []string{"app-crash:1"}}})
	if err != nil {
		t.Fatal(err)
	}
	const skips = "run=poll.auto-commit.crash.start.assign.fetch-offsets.poll.handle"
	h := PipelineHandler(walks, ample)
	expect(t, h, get("/"), 200, "c1 polls A")
	expect(t, h, post("/search?property=at-least-once"), 200, "at-least-once can break in 6 more steps, with 1 app-crash.")
	expect(t, h, get("/?"+skips), 200, "at-least-once is broken.")
	expect(t, h, get("/?commit=marked&"+skips), 400, `Step 2 of this address, "auto-commit", is not possible`)

	d, err := saved.Load("-", strings.NewReader(expect(t, h, get("/run.json?"+skips), 200, `"pipeline"`)))
	if err != nil || d.Results[0].Properties[pipeline.AtLeastOnce].Steps() != 8 {
		t.Errorf("the saved run opens as %+v, %v", d, err)
	}
}
