package release

import (
	"testing"

	"kafkamc/model"
)

func mustParse(t *testing.T, text string) Version {
	t.Helper()
	v, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestVersionsAreOrdered(t *testing.T) {
	ordered := []string{"0.11", "2.9", "2.10", "3.0.0", "3.0.1", "3.0", "3.1.0", "10.0"}
	for i, a := range ordered {
		if got := mustParse(t, a).String(); got != a {
			t.Errorf("%s prints as %s", a, got)
		}
		for j, b := range ordered {
			if got := mustParse(t, a).Before(mustParse(t, b)); got != (i < j) {
				t.Errorf("%s before %s = %t", a, b, got)
			}
		}
	}
}

func TestParseRefusesOtherText(t *testing.T) {
	for _, text := range []string{"", "4", "4.", "4.x", "latest", "-4.1", "4.1.0.0", "4.70000"} {
		if v, err := Parse(text); err == nil {
			t.Errorf("Parse(%q) = %s, want an error", text, v)
		}
	}
}

func TestEachChangeStartsAtItsRelease(t *testing.T) {
	const kraft, zooKeeper = false, true
	for _, tc := range []struct {
		name         string
		zooKeeper    bool
		before, from string
		has          func(Behaviour) bool
	}{
		{"KIP-360", zooKeeper, "2.4", "2.5.0", func(b Behaviour) bool { return b.AnyFirstSequence }},
		{"KIP-497", zooKeeper, "2.6", "2.7.0", func(b Behaviour) bool { return b.AlterPartition && b.MaximalISR }},
		{"KIP-841", zooKeeper, "3.2", "3.3.0", func(b Behaviour) bool { return b.RefuseFenced }},
		{"KIP-903", kraft, "3.4", "3.5.0", func(b Behaviour) bool { return b.BrokerEpochCheck }},
		{"KAFKA-15021", kraft, "3.5", "3.6.0", func(b Behaviour) bool { return b.FenceKeepsEpoch && b.ShrinkKeepsEpoch }},
		{"KAFKA-15583", zooKeeper, "3.6", "3.7.0", func(b Behaviour) bool { return b.CapsMinISR && b.MinISRGatesWatermark }},
		{"KAFKA-12670", kraft, "3.8", "3.9.0", func(b Behaviour) bool { return b.HonoursUncleanElection }},
		{"KIP-966", kraft, "3.9", "4.0.0", func(b Behaviour) bool { return b.HasELR }},
		{"KAFKA-19522", kraft, "4.0.1", "4.1.0", func(b Behaviour) bool { return b.LastKnownLeaderUnfenced && b.ELRByDefault }},
		{"KIP-858", kraft, "3.6", "3.7.0", func(b Behaviour) bool { return b.DirectoryAssignment }},
		{"the ELR after a new disk", kraft, "4.2", "4.3.0", func(b Behaviour) bool { return b.AssignmentKeepsELR }},
	} {
		if tc.has(Of(mustParse(t, tc.before), tc.zooKeeper)) || !tc.has(Of(mustParse(t, tc.from), tc.zooKeeper)) {
			t.Errorf("%s should be absent from %s and present in %s", tc.name, tc.before, tc.from)
		}
	}
}

func TestLastChangeBehavesAsTheNewest(t *testing.T) {
	if v := LastChange(); Of(v, false) != Of(Newest, false) || v != Line(4, 3) {
		t.Errorf("the last change is in %s", v)
	}
}

func TestZooKeeperKeepsItsOwnRules(t *testing.T) {
	for _, v := range []Version{Oldest, LastZooKeeper} {
		if b := Of(v, true); b.BrokerEpochCheck || b.FenceKeepsEpoch || !b.ShrinkKeepsEpoch || !b.HonoursUncleanElection {
			t.Errorf("Kafka %s with ZooKeeper: %+v", v, b)
		}
	}
}

func TestEachGuardClearsOneFlag(t *testing.T) {
	newest := Of(Newest, false).Protocol
	for name, flag := range map[string]func(*model.Protocol) *bool{
		"kip-101":    func(p *model.Protocol) *bool { return &p.EpochTruncation },
		"kip-279":    func(p *model.Protocol) *bool { return &p.EpochInTruncationReply },
		"kip-320":    func(p *model.Protocol) *bool { return &p.FencedFetch },
		"kafka-7128": func(p *model.Protocol) *bool { return &p.JoinAtEpochStart },
		"kip-497":    func(p *model.Protocol) *bool { return &p.MaximalISR },
		"KIP-903":    func(p *model.Protocol) *bool { return &p.BrokerEpochCheck },
	} {
		guard, err := ParseGuards(name)
		want := newest
		*flag(&want) = false
		if got := guard.RemoveFrom(newest); err != nil || got != want || got == newest {
			t.Errorf("without %s: %+v, %v", name, got, err)
		}
	}
}
