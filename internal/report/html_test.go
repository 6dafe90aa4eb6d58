package report

import (
	"context"
	"errors"
	"html"
	"regexp"
	"strings"
	"testing"

	"kafkamc/check"
	"kafkamc/internal/saved"
	"kafkamc/invariants"
)

func answered(t *testing.T, faults string, settings map[string]string) check.Result {
	t.Helper()
	r, err := check.Run(t.Context(), check.Request{Settings: settings, Limits: check.Limits{Records: new(1), Faults: strings.Split(faults, ",")}}, check.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func htmlOf(t *testing.T, command string, results ...check.Result) string {
	t.Helper()
	var b strings.Builder
	d := saved.Document{Command: command, Results: results}
	supplements, err := Supplement(t.Context(), d, check.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if err := HTML(&b, d, supplements); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestEachLinkOfAPageHasOneTarget(t *testing.T) {
	safe := answered(t, "crash:1", map[string]string{"rf": "2"})
	lossy := answered(t, "crash:1", map[string]string{"rf": "2", "acks": "1"})
	for want, page := range map[string]string{
		`<a href="#no-lost-ack"><span>violated`:                         htmlOf(t, "check", lossy),
		`<a href="#row-2-no-lost-ack"><span>violated`:                   htmlOf(t, "check", safe, lossy),
		`<a href="#row-2-no-lost-ack" data-brief="1"><span>!!! 1 crash`: htmlOf(t, "matrix", safe, lossy, lossy),
	} {
		wantAll(t, page, want, "idempotence is off")
		for _, link := range regexp.MustCompile(`href="#([^"/]*)`).FindAllStringSubmatch(page, -1) {
			if n := strings.Count(page, ` id="`+link[1]+`"`); n != 1 && link[1] != "top" {
				t.Errorf("#%s has %d targets", link[1], n)
			}
		}
	}
}

func TestUsersTextStaysTextInAPage(t *testing.T) {
	const hostile = `</script><img/src="x">'`
	r := answered(t, "zone-crash:1", map[string]string{"acks": "1", "zones": hostile + ",b"})
	r.Name, r.Warnings = "topic "+hostile, []string{"see " + hostile}
	for _, command := range []string{"check", "matrix"} {
		page := htmlOf(t, command, r)
		wantAll(t, html.UnescapeString(page), "zone "+hostile, "topic "+hostile, "see "+hostile)
		if strings.Contains(page, "<img") {
			t.Errorf("the page of %s has a user's markup", command)
		}
	}
}

func TestAPageHasARunForEachFaultSetAndARemedyInKafkasKeys(t *testing.T) {
	r := answered(t, "crash:1,disk-loss:1", map[string]string{"acks": "1"})
	page, sets := html.UnescapeString(htmlOf(t, "check", r)), r.Properties[invariants.NoLostAck].BreaksWith
	if len(sets) != 2 {
		t.Fatalf("got the sets %v", sets)
	}
	for _, set := range sets {
		wantAll(t, page, "<h2>no-lost-ack: broken by "+set.String()+", in ")
	}
	_, remedy, _ := strings.Cut(page, `<div class="remedy">`)
	remedy, _, _ = strings.Cut(remedy, "</div>")
	if wantAll(t, remedy, "In the producer, set acks to all.", "Then no-lost-ack holds", "Price: "); strings.Contains(remedy, "--acks") {
		t.Errorf("the remedy has a flag of mc: %s", remedy)
	}
}

func TestAPageSaysWhatItsSearchesDidNotFindInTime(t *testing.T) {
	d := saved.Document{Results: []check.Result{answered(t, "crash:1,disk-loss:1", map[string]string{"acks": "1"})}}
	late, cancel := context.WithCancel(t.Context())
	cancel()
	supplements, err := Supplement(late, d, check.Options{})
	var page strings.Builder
	if err := errors.Join(err, HTML(&page, d, supplements)); err != nil {
		t.Fatal(err)
	}
	wantAll(t, page.String(), "no-lost-ack: broken by 1 crash", "Without a run here: 1 disk-loss.", "The search for one gave no answer.")
}
