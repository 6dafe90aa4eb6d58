package soak

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"kafkamc/internal/replay/cluster"
	"kafkamc/internal/settings/release"
	"kafkamc/invariants"
	"kafkamc/model"
)

// standard is the partition of the standard setup on b1, b2 and b3.
func standard(t *testing.T, kafka release.Version) *partition {
	t.Helper()
	all, err := everyPartition(kafka, 3)
	if err != nil || len(all) != 264 {
		t.Fatalf("%d partitions, %v", len(all), err)
	}
	return all[slices.IndexFunc(all, func(p *partition) bool { return p.topic == "idempotent.rf3.min2.unclean-false" })]
}

// story writes a controller's log for one partition.
type story struct {
	*ledger
	state
}

func newStory(p *partition) *story {
	s := &story{newLedger(p), state{Controller: model.Controller{Leader: 1, ISR: p.places(1, 2, 3)}}}
	s.write(nil)
	return s
}

func (s *story) write(lease *model.ControllerEvent) {
	s.entries = append(s.entries, entry{int64(len(s.entries)), lease, s.state})
}

func (s *story) fence(b model.BrokerID, isr, elr model.BrokerSet) {
	s.ISR, s.ELR = isr, elr
	s.write(nil)
	s.Fenced |= 1 << b
	s.write(&model.ControllerEvent{Action: model.Fence, Broker: b})
}

// This is what a real 4.2 controller writes when b3 returns on a new disk while b2 is in the ELR.
func TestAuditKnowsWhichReleaseEmptiesTheELR(t *testing.T) {
	for kafka, wantAccount := range map[release.Version]string{
		release.Line(4, 2): "",
		release.Line(4, 3): "!      6 change         leader b1 in epoch 0, ISR b1, ELR none",
	} {
		s := newStory(standard(t, kafka))
		s.fence(3, s.places(1, 2), 0)
		s.fence(2, s.places(1), s.places(2))
		s.Unassigned = s.places(3)
		s.write(&model.ControllerEvent{Action: model.Register, Broker: 3, NewDisk: true})
		s.Unassigned, s.ELR = 0, 0
		s.write(nil)
		if _, account := s.check(); (account == "") != (wantAccount == "") || !strings.Contains(account, wantAccount) {
			t.Errorf("on %s the account is\n%s", kafka, account)
		}
	}
}

func TestAuditRefusesWhatTheModelCannotDo(t *testing.T) {
	for name, write := range map[string]func(*story){
		"a fenced broker stays in the ISR": func(s *story) {
			s.Fenced = s.places(3)
			s.write(&model.ControllerEvent{Action: model.Fence, Broker: 3})
		},
		"a fenced broker joins the ISR": func(s *story) {
			s.fence(3, s.places(1, 2), 0)
			s.ISR = s.places(1, 2, 3)
			s.write(nil)
		},
		"the ELR fills above min.isr": func(s *story) { s.fence(3, s.places(1, 2), s.places(3)) },
		"the leader changes in its epoch": func(s *story) {
			s.Leader = 2
			s.write(nil)
		},
	} {
		s := newStory(standard(t, release.Newest))
		write(s)
		if _, account := s.check(); account == "" {
			t.Errorf("it passed that %s", name)
		}
	}
}

func TestHarmsAreFoundOnce(t *testing.T) {
	p := standard(t, release.Newest)
	log, told := []tick{1, 3, 2, 3, 6}, outcomes{acked: []tick{1, 2, 3, 4}, failed: []tick{5}}
	got := map[invariants.Property][]tick{}
	for _, harm := range p.harms(log, told) {
		got[harm.Property] = harm.Records
	}
	want := map[invariants.Property][]tick{invariants.NoLostAck: {4}, invariants.NoDuplicate: {3}, invariants.InOrder: {2}}
	if diff := cmp.Diff(want, got); diff != "" || !p.met.expired {
		t.Errorf("expired is %t (-want +got):\n%s", p.met.expired, diff)
	}
	if again := p.harms(log, told); again != nil || p.met.expired {
		t.Errorf("the next round has %+v, and expired is %t", again, p.met.expired)
	}
}

func TestAPartitionMeetsOnlyItsOwnFaultsAndTimeouts(t *testing.T) {
	p := &partition{producer: "all", replicas: []cluster.Node{3, 1}}
	p.met.fenced = [...]int{1: 1, 2: 1, model.MaxRF: 0}
	r := &round{[]fault{{kind: Kill, broker: 3}, {kind: Wipe, broker: 2}}}
	got := p.faultsMet(r, map[connection]bool{{"all", 3}: true, {"all", 2}: true, {"acks1", 1}: true})
	if want := (model.FaultSet{model.Crash: 1, model.Partition: 1, model.Drop: 1}); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestALossNeedsFaultsThatCanCauseIt(t *testing.T) {
	faults := model.FaultSet{model.Partition: 1, model.DiskLoss: 1}
	for kafka, explained := range map[release.Version]bool{release.Line(4, 2): true, release.Line(4, 3): false} {
		harm := Harm{Settings: standard(t, kafka).settings, Property: invariants.NoLostAck, Faults: faults}
		if got, err := new(Explainer).Explain(t.Context(), harm); (err == nil) != explained || explained && got != faults {
			t.Errorf("on %s: %s, %v", kafka, got, err)
		}
	}
}

func TestASeedGivesOneScheduleWithEveryKind(t *testing.T) {
	schedule := func() (text string) {
		random := rand.New(rand.NewPCG(1, 0))
		for range 20 {
			text += newRound(random, []cluster.Node{1, 2, 3}).String()
		}
		return text
	}
	first := schedule()
	for _, kind := range Kinds {
		if !strings.Contains(first, string(kind)) || first != schedule() {
			t.Errorf("%s is missing from, or the seed does not decide, %s", kind, first)
		}
	}
}
