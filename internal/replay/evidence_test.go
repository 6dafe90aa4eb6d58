package replay

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"kafkamc/internal/replay/producer"
	"kafkamc/internal/settings/release"
	"kafkamc/invariants"
	"kafkamc/traces"
)

func TestViolationChecks(t *testing.T) {
	reports := []producer.Report{{Record: "A", Offset: 1}, {Record: "B", Exception: "NetworkException"}}
	for _, c := range []struct {
		property           invariants.Property
		along, final, want string
	}{
		{invariants.NoLostAck, "", "earlier A", ""},
		{invariants.NoLostAck, "earlier A", "earlier B", "A was acknowledged at offset 1, and no replica has it now"},
		{invariants.NoLostRead, "earlier A", "A", ""},
		{invariants.NoLostRead, "earlier B", "earlier A", "a consumer read B from b1 at offset 1, and no replica has it now"},
		{invariants.NoDuplicate, "A B", "A B", ""},
		{invariants.NoDuplicate, "", "A B A", "a consumer reads A twice, at offsets 0 and 2"},
		{invariants.NoDuplicate, "A A", "A", "before the cluster healed, b1 served A twice, at offsets 0 and 1"},
		{invariants.InOrder, "", "earlier A B A", ""},
		{invariants.InOrder, "", "earlier B A B", "a consumer reads B at offset 1 and A, which was sent before it, at offset 2"},
		{invariants.FailedMeansAbsent, "", "A", ""},
		{invariants.FailedMeansAbsent, "", "A B", "a consumer reads B at offset 1, although B failed with NetworkException"},
	} {
		e := Evidence{Reports: reports, Along: []Read{{1, strings.Fields(c.along)}}, Final: Read{2, strings.Fields(c.final)}}
		if got := e.violation(c.property); got != c.want {
			t.Errorf("%s, with [%s] and then [%s]:\n got %q\nwant %q", c.property, c.along, c.final, got, c.want)
		}
	}
}

func TestARecordThatIsStillRetriedCanBeOvertaken(t *testing.T) {
	for final, overtaken := range map[string]bool{"earlier": false, "A": false, "B C": false, "A C": true} {
		e := Evidence{Open: []string{"B"}, Final: Read{1, strings.Fields(final)}}
		if got := e.violation(invariants.InOrder); (got != "") != overtaken {
			t.Errorf("with [%s] read and B open: %q", final, got)
		}
	}
}

func TestADivergenceShowsBothStates(t *testing.T) {
	controller := traces.Controller{Leader: 1, ISR: []int{1, 2}}
	leader := traces.Broker{ID: 1, Up: true, Leads: true, Log: []string{"A"}}
	down := traces.Broker{ID: 2, EarlierBatch: true}
	observed := traces.State{Controller: controller, Brokers: []traces.Broker{leader, down}}
	leader.HighWatermark = 1
	modelled := traces.State{Controller: controller, Brokers: []traces.Broker{leader, down}, Acked: []string{"A"}}
	outcome := Outcome{
		Verdict: Diverged, Kafka: release.V(4, 2, 2), Divergence: &Divergence{3, modelled, observed},
		Reason: strings.Join(differences(modelled, observed), ", "),
	}
	const want = `                        model                Kafka
  leader                b1                   b1
  leader epoch          0                    0
  ISR                   b1,b2                b1,b2
  ELR                   none                 none
  last known leader     none                 none
  fenced                none                 none
  new disk unreported   none                 none
! b1                    [A], committed [A]   [A], committed []
  b2                    [earlier], down      [earlier], down
! acknowledged          [A]                  []
  failed                []                   []
diverged at step 3 on Kafka 4.2.2: b1, acknowledged
`
	if diff := cmp.Diff(want, outcome.String()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAGapNeedsAFailedRecordThatIsMissing(t *testing.T) {
	for log, want := range map[string]string{
		"earlier B":   "a consumer reads B at offset 1 without A, which was sent before it and failed with NetworkException",
		"earlier B A": "",
		"earlier":     "",
	} {
		e := Evidence{Reports: []producer.Report{{Record: "A", Exception: "NetworkException"}}, Final: Read{Values: strings.Fields(log)}}
		if got := e.violation(invariants.NoGap); got != want {
			t.Errorf("%s: got %q, want %q", log, got, want)
		}
	}
}
