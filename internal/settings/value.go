package settings

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Override is a setting given directly: by a flag, or inline in a spec. It outranks every file.
type Override struct {
	// Key is one of KeyNames.
	Key, Value string
	// Origin is such as "--acks" or "spec.yaml:4".
	Origin string
}

// Cluster is what a live cluster reports.
type Cluster struct {
	Origin string
	// ELR is nil if the cluster does not say.
	ELR *bool
	// TransactionVersion is 0 if the cluster does not say.
	TransactionVersion int
	// Releases are those of the brokers, oldest first. It is empty if one does not say.
	Releases  []string
	ZooKeeper bool
	Topics    []ClusterTopic
	// Racks has each broker that the cluster lists, by id. One without broker.rack has an empty one.
	Racks map[int]string
	// Voters are the controllers' ids, or nil if the cluster does not say.
	Voters []int
	// Brokers has the timers, the roles and the settings for Kafka's own topics of each broker that tells them, by Kafka's names.
	Brokers []map[string]string
}

// ClusterTopic is a topic of a live cluster.
type ClusterTopic struct {
	Name       string
	RF         int
	Partitions []Partition
	// Configs holds the effective topic configs, by Kafka's names.
	Configs map[string]string
	// Disputed has every value of each config that the topic inherits, and in which the brokers disagree.
	Disputed map[string][]string
	// Health is nil if every partition has its whole ISR.
	Health *Health
	// Doubt says why the topic's settings are not certain, if they are not.
	Doubt string
}

// PlacementWarning starts a warning about where replicas are. That is a finding about the cluster and not
// unresolved input, so Resolved.Strict lets it pass.
const PlacementWarning = "placement: "

// Partition is a replica list. During a reassignment it includes those being added and removed.
type Partition struct {
	Number                     int
	Replicas, Adding, Removing []int
}

// RF is the smaller number of replicas, before or after any reassignment that is under way.
func (p Partition) RF() int { return len(p.Replicas) - max(len(p.Adding), len(p.Removing)) }

// Lists returns the replica list. During a reassignment it returns the old and the new one, since that may
// still be cancelled.
func (p Partition) Lists() [][]int {
	if len(p.Adding)+len(p.Removing) == 0 {
		return [][]int{p.Replicas}
	}
	without := func(ids []int) []int {
		return slices.DeleteFunc(slices.Clone(p.Replicas), func(id int) bool { return slices.Contains(ids, id) })
	}
	return [][]int{without(p.Adding), without(p.Removing)}
}

// Health is the partition of a topic with the smallest ISR, among those that are short of a replica.
type Health struct {
	InSync, Replicas int
}

// With returns the worse of h, which may be nil, and another partition.
func (h *Health) With(inSync, replicas int) *Health {
	if inSync < replicas && (h == nil || inSync < h.InSync) {
		return &Health{inSync, replicas}
	}
	return h
}

// Rank orders the places where a setting can be made. The highest counts.
type Rank uint8

// The ranks, lowest first. From RankFile to RankTopic they are Kafka's own.
const (
	// RankImplied is what a file implies without setting it.
	RankImplied Rank = iota
	// RankPlatform is a default of a managed service. It overrides Kafka's own default.
	RankPlatform
	// RankFile is a producer's configuration or a broker's static one.
	RankFile
	RankClusterDefault
	RankBroker
	RankTopic
	RankOverride
)

// Value is one setting as made in one place.
type Value struct {
	Key Key
	// Text is the value as the key's flag takes it.
	Text   string
	Rank   Rank
	Origin string
	// Name is the key as its file spells it.
	Name string
	// Err says why the value could not be read. It counts only if nothing outranks the value.
	Err error
}

// Values turns overrides into values of the highest rank.
func Values(overrides []Override) ([]Value, error) {
	values := make([]Value, len(overrides))
	for i, o := range overrides {
		origin := cmp.Or(o.Origin, "--"+o.Key)
		key, err := parseKey(o.Key)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", origin, err)
		}
		values[i] = Value{Key: key, Text: o.Value, Rank: RankOverride, Origin: origin}
	}
	return values, nil
}

func (v Value) name() string { return cmp.Or(v.Name, string(v.Key)) }

// canonical returns the value in its usual spelling.
func (v Value) canonical() (string, error) {
	if v.Err != nil {
		return "", fmt.Errorf("%s: %s: %w", v.Origin, v.name(), v.Err)
	}
	text, err := v.Key.Canonical(v.Text)
	switch {
	case errors.Is(err, errMustBe):
		return "", fmt.Errorf("%s: %s %w, %s", v.Origin, v.name(), err, instead(v.Text))
	case err != nil:
		return "", fmt.Errorf("%s: %w", v.Origin, err)
	}
	return text, nil
}

// A longer value is not quoted in errors. It may have swallowed the next setting, which may be a password.
var printable = regexp.MustCompile(`^["']?[\w.,+-]{1,12}["']?[;,]?$`)

func instead(text string) string {
	switch {
	case text == "":
		return "but is empty"
	case printable.MatchString(text) && strings.ContainsAny(text, `"'`):
		return fmt.Sprintf("not %s: here the quotes are part of the value", text)
	case printable.MatchString(text):
		return fmt.Sprintf("not %q", text)
	}
	return "but is other text"
}

// highest returns those values of the keys that nothing outranks.
func highest(values []Value, keys ...Key) (top []Value) {
	for _, v := range values {
		switch {
		case !slices.Contains(keys, v.Key):
		case len(top) == 0 || v.Rank > top[0].Rank:
			top = append(top[:0], v)
		case v.Rank == top[0].Rank:
			top = append(top, v)
		}
	}
	return top
}

// winner returns the value of key that counts, in its usual spelling.
func winner(values []Value, key Key) (best Value, found bool, err error) {
	top := highest(values, key)
	for i, v := range top {
		if v.Text, err = v.canonical(); err != nil {
			return v, false, err
		}
		if i == 0 {
			best = v
		} else if v.Text != best.Text {
			return v, false, fmt.Errorf("%s and %s disagree: %s is %s in one and %s in the other; pass only one, or set --%s",
				best.Origin, v.Origin, key, best.Text, v.Text, key)
		}
	}
	return best, len(top) > 0, nil
}
