package live

import (
	"slices"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"
	"github.com/twmb/franz-go/pkg/kversion"
)

func TestReleaseAndELROfKRaftClusters(t *testing.T) {
	for release, elr := range map[string]bool{"3.3": false, "3.6": false, "3.7": false, "3.9": false, "4.0": false, "4.1": true, "4.2": true} {
		_, addr := startFake(t, kfake.MaxVersions(kversion.FromString(release)))
		cluster := expect(t, Options{BootstrapServer: addr}, "")
		if !slices.Equal(cluster.Releases, []string{release}) || cluster.ZooKeeper || cluster.ELR == nil || *cluster.ELR != elr {
			t.Errorf("Kafka %s read as %+v", release, *cluster)
		}
	}
}

func zooKeeperBroker(versions *kversion.Versions) *kmsg.ApiVersionsResponse {
	answer := kmsg.NewPtrApiVersionsResponse()
	versions.EachMaxKeyVersion(func(key, version int16) {
		answer.ApiKeys = append(answer.ApiKeys, kmsg.ApiVersionsResponseApiKey{ApiKey: key, MaxVersion: version})
	})
	return answer
}

func kraftBroker(supported, finalized int16) *kmsg.ApiVersionsResponse {
	return &kmsg.ApiVersionsResponse{
		SupportedFeatures: []kmsg.ApiVersionsResponseSupportedFeature{{Name: metadataVersion, MinVersion: 1, MaxVersion: supported}},
		FinalizedFeatures: []kmsg.ApiVersionsResponseFinalizedFeature{{Name: metadataVersion, MaxVersionLevel: finalized}},
	}
}

func TestReleases(t *testing.T) {
	type answers = []*kmsg.ApiVersionsResponse
	unusual := kversion.V2_6_0()
	unusual.SetMaxKeyVersion(kmsg.Produce.Int16(), 3)
	for name, c := range map[string]struct {
		brokers answers
		want    string
	}{
		"upgraded, not finalized": {answers{kraftBroker(21, 14)}, "3.9"},
		"in a rolling upgrade":    {answers{kraftBroker(21, 14), kraftBroker(14, 14)}, "3.6 3.9"},
		"ZooKeeper":               {answers{zooKeeperBroker(kversion.V2_6_0())}, "2.6"},
		"like no release":         {answers{zooKeeperBroker(unusual)}, ""},
	} {
		if got := strings.Join(releases(c.brokers), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestZooKeeperBrokerSaysNothingOfELR(t *testing.T) {
	broker := zooKeeperBroker(kversion.V2_6_0())
	if elr := elrEnabled([]*kmsg.ApiVersionsResponse{broker}); !usesZooKeeper(broker) || elr != nil {
		t.Errorf("ZooKeeper is %v and ELR is %v", usesZooKeeper(broker), elr)
	}
}
