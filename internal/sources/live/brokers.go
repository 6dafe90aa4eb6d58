package live

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kmsg"
	"github.com/twmb/franz-go/pkg/kversion"

	"kafkamc/internal/settings"
	"kafkamc/internal/settings/release"
	"kafkamc/internal/sources/source"
)

const (
	metadataVersion = "metadata.version"
	elrFeature      = "eligible.leader.replicas.version"
)

// describeBrokers fills in what holds for the whole cluster. One broker that answers is enough.
func describeBrokers(ctx context.Context, admin *kadm.Client, cluster *settings.Cluster) error {
	brokers, err := admin.ApiVersions(ctx)
	if err != nil {
		return err
	}
	var answers []*kmsg.ApiVersionsResponse
	err = errors.New("the cluster lists no brokers")
	for _, broker := range brokers.Sorted() {
		if broker.Err != nil {
			err = advertisedError{broker.NodeID, broker.Err}
			continue
		}
		answers = append(answers, broker.Raw())
	}
	if len(answers) == 0 {
		return err
	}
	cluster.ZooKeeper = slices.ContainsFunc(answers, usesZooKeeper)
	cluster.Releases = releases(answers)
	cluster.ELR = elrEnabled(answers)
	if level, known := finalized(answers, string(source.TransactionVersion)); known {
		cluster.TransactionVersion = max(level, 1) // Version 0 has the same rules.
	}
	return nil
}

// describeTimers leaves out the brokers that do not tell, as to a user who may not describe the cluster's configs.
func describeTimers(ctx context.Context, admin *kadm.Client, brokers kadm.BrokerDetails) (all []map[string]string) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	described, _ := admin.DescribeBrokerConfigs(ctx, brokers.NodeIDs()...) // What they do not tell stays open.
	for _, broker := range described {
		configs := map[string]string{}
		for _, config := range broker.Configs {
			if key := settings.Key(config.Key); config.Value != nil && (key.IsTimer() || key == "process.roles" || slices.Contains(source.InternalKeys, key)) {
				configs[config.Key] = *config.Value
			}
		}
		all = append(all, configs)
	}
	return all
}

// Only a ZooKeeper controller sends LeaderAndIsr, so only its brokers offer that request.
func usesZooKeeper(answer *kmsg.ApiVersionsResponse) bool {
	return kversion.FromApiVersionsResponse(answer).HasKey(kmsg.LeaderAndISR.Int16())
}

// releases are several during a rolling upgrade. There are none if any broker's release is unknown.
func releases(answers []*kmsg.ApiVersionsResponse) (names []string) {
	var seen []release.Version
	for _, answer := range answers {
		v, known := releaseOf(kversion.FromApiVersionsResponse(answer))
		if !known {
			return nil
		}
		seen = append(seen, v)
	}
	slices.SortFunc(seen, release.Version.Compare)
	for _, v := range slices.Compact(seen) {
		names = append(names, v.String())
	}
	return names
}

// releaseOf names a broker's software. The highest metadata.version that it supports tells, not the
// finalized one: the rules on min.insync.replicas and unclean election change with the software.
func releaseOf(broker *kversion.Versions) (release.Version, bool) {
	if level := highestMetadataVersion(broker); level > 0 {
		return releaseSupporting(level), true
	}
	// An inexact guess reads "at least v3.4" or the like, and does not parse.
	v, err := release.Parse(broker.VersionGuess())
	return v, err == nil
}

// releaseSupporting returns the first release with that metadata.version, or else the newest known.
func releaseSupporting(level int16) release.Version {
	var first, newest release.Version
	for _, name := range kversion.VersionStrings() {
		v, err := release.Parse(name)
		if err != nil {
			continue
		}
		if newest.Before(v) {
			newest = v
		}
		if highestMetadataVersion(kversion.FromString(name)) >= level && (first.IsZero() || v.Before(first)) {
			first = v
		}
	}
	if first.IsZero() {
		return newest
	}
	return first
}

func highestMetadataVersion(versions *kversion.Versions) (level int16) {
	versions.EachSupportedFeature(func(name string, _, highest int16) {
		if name == metadataVersion {
			level = highest
		}
	})
	return level
}

func elrEnabled(answers []*kmsg.ApiVersionsResponse) *bool {
	if level, known := finalized(answers, elrFeature); known {
		return new(level > 0)
	}
	return nil
}

// finalized reads the newest finalized features. A feature that is off is not listed among them.
func finalized(answers []*kmsg.ApiVersionsResponse, feature string) (level int, known bool) {
	newest := slices.MaxFunc(answers, func(a, b *kmsg.ApiVersionsResponse) int {
		return cmp.Compare(a.FinalizedFeaturesEpoch, b.FinalizedFeaturesEpoch)
	})
	for _, f := range newest.FinalizedFeatures {
		if f.Name == feature {
			level = int(f.MaxVersionLevel)
		}
	}
	return level, len(newest.FinalizedFeatures) > 0
}
