package walk

import (
	"math/rand/v2"
	"net/url"
	"slices"
	"testing"

	"kafkamc/model"
)

// switched is the address that a control offers for one of its values.
func switched(t *testing.T, v visit[model.State, model.Step], key, value string) string {
	t.Helper()
	for _, c := range v.controls() {
		if i := slices.Index(c.Values, value); c.Key == key && i >= 0 {
			return c.Addresses[i]
		}
	}
	t.Fatalf("no control sets %s to %s", key, value)
	return ""
}

func TestTheCrashOfTheAcks1LossDoesNoHarmWithAcksAll(t *testing.T) {
	w := start(t, "acks=1", "crash:1")
	h, address := ProduceHandler(w, ample), switched(t, open(t, w, loss), "acks", "all")
	for _, text := range []string{
		"The runs part at step 3.</b> No ack for A yet: b2 and b3 lack A.",
		`acks=1, enable.idempotence=false <em class="bad">breaks no-lost-ack`, `acks=all, enable.idempotence=true <em class="good">breaks nothing so far`,
		"<b>3</b> producer gets the ack for A</td><td><i>not possible</i>", "<b>4</b> b1 crashes</td><td><b>3</b> b1 crashes",
	} {
		expect(t, h, get("/"+address), 200, text)
	}
	safe := open(t, w, address)
	if got, want := safe.tokens(safe.walk), []string{"send", "append", "crash", "fence", "lead"}; !slices.Equal(got, want) {
		t.Errorf("the steps are %q, want %q", got, want)
	}
	expect(t, h, get("/run.json"+safe.here()), 200, `"acks": "all"`)
	// The step that acks=all dropped is not lost for good.
	expect(t, h, get("/"+switched(t, safe, "acks", "1")), 200, "no-lost-ack is broken.")
}

func TestSettingsThatCannotBeAreRefused(t *testing.T) {
	h := ProduceHandler(start(t, "acks=1", "crash:1"), ample)
	for address, text := range map[string]string{
		"idempotence=true": "These settings are not possible: ",
		"acks=2":           "These settings are not possible: ",
		"was=run%3Dreply":  "Step 1 of this address",
		"was=" + url.QueryEscape("was=run%3Dsend"): "it compares more than two runs",
	} {
		expect(t, h, get("/?"+address), 400, text)
	}
}

func TestARunKeepsEveryStepUnderTheSameSettingsAndSomeUnderOthers(t *testing.T) {
	first := start(t, "acks=all idempotence=false", "drop:1", "crash:1", "partition:1")
	for seed := range uint64(8) {
		random, v := rand.New(rand.NewPCG(seed, 0)), open(t, first, "")
		for len(v.walk.Steps) < 12 && len(v.walk.Next()) > 0 {
			next := v.walk.Next()
			v.walk, _ = v.walk.Take(next[min(random.IntN(len(next)), random.IntN(len(next)))])
		}
		if same := open(t, first, switched(t, v, "acks", "all")); !slices.Equal(same.walk.Steps, v.walk.Steps) {
			t.Errorf("%s became %s", v.here(), same.here())
		}
		for key, value := range map[string]string{"acks": "0", "min-isr": "3", "idempotence": "true"} {
			other := open(t, first, switched(t, v, key, value))
			rows, err := other.align()
			kept := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.Impossible })
			if err != nil || len(rows) != len(v.walk.Steps) || len(kept) != len(other.walk.Steps) {
				t.Errorf("%s with %s=%s has the rows %+v: %v", v.here(), key, value, rows, err)
			}
		}
	}
}
