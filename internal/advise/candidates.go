package advise

import (
	"cmp"
	"slices"
	"strconv"

	"kafkamc/internal/settings"
	"kafkamc/internal/settings/clients"
	"kafkamc/internal/settings/release"
	"kafkamc/internal/sources"
	"kafkamc/model"
)

// A candidate is a set of changes, with the settings that the client and the brokers make of it.
type candidate struct {
	settings.Resolved
	changes []Change
}

// candidates lists the combinations of changes that behave differently, fewest and cheapest first.
func candidates(c sources.Configuration, current settings.Settings, maxRF int) []candidate {
	var all []candidate
	for _, changes := range combinations(current, maxRF) {
		// A combination that the client or the release refuses is no candidate.
		resolved, err := c.Resolve(overrides(changes)...)
		if s := resolved.Settings; err == nil && (s.MinISR <= s.RF || s.MinISR == current.MinISR) {
			all = append(all, candidate{resolved, changes})
		}
	}
	slices.SortStableFunc(all, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(len(a.changes), len(b.changes)), slices.Compare(a.cost(), b.cost()))
	})
	type behaviour struct {
		model.Config
		bugs int
	}
	seen := map[behaviour]bool{{current.Model(1), len(current.Bugs())}: true}
	return slices.DeleteFunc(all, func(c candidate) bool {
		b := behaviour{c.Settings.Model(1), len(c.Settings.Bugs())}
		repeated := seen[b]
		seen[b] = true
		return repeated
	})
}

// cost orders the search: no upgrade of Kafka, then the least need for live brokers, for disks and for speed.
func (c candidate) cost() []int {
	s, count := c.Settings, map[bool]int{true: 1}
	upgrade := slices.ContainsFunc(c.changes, func(change Change) bool { return change.Key == settings.Kafka })
	return []int{count[upgrade], s.MinISR - s.RF, s.RF, count[s.Fsync], -s.MaxInFlight}
}

func combinations(current settings.Settings, maxRF int) [][]Change {
	all := [][]Change{nil}
	for _, key := range settings.Keys() {
		from, without := current.Text(key), all
		for _, to := range alternatives(key, current, maxRF) {
			if to == from {
				continue
			}
			for _, changes := range without {
				all = append(all, append(slices.Clip(changes), Change{key, from, to}))
			}
		}
	}
	return all[1:]
}

// alternatives lists the values of a setting that may be safer than its current one.
func alternatives(key settings.Key, s settings.Settings, maxRF int) []string {
	switch key {
	case settings.Acks:
		if s.Acks == model.Acks0 {
			return []string{"1", "all"}
		}
		return []string{"all"}
	case settings.Idempotence, settings.Fsync, settings.ELR:
		return []string{"true"}
	case settings.UncleanElection:
		return []string{"false"}
	case settings.Retries: // idempotence needs some
		if s.Retries == 0 {
			return []string{strconv.Itoa(clients.Unlimited)}
		}
	case settings.MaxInFlight:
		if limit := s.Client.Profile().Needs.MaxInFlight; limit > 1 && s.MaxInFlight > limit {
			return []string{strconv.Itoa(limit), "1"}
		}
		return []string{"1"}
	case settings.Kafka:
		if release.Of(s.Kafka, s.ZooKeeper) != release.Of(release.Newest, false) {
			return []string{release.LastChange().String()}
		}
	case settings.Client:
		var fixed []string
		for _, bug := range s.Client.Bugs() {
			if !bug.FixedIn.IsZero() {
				fixed = append(fixed, clients.Client{Library: bug.Library, Product: s.Client.Product, Version: bug.FixedIn}.String())
			}
		}
		return fixed
	case settings.RF:
		return numbers(s.RF+1, maxRF)
	case settings.MinISR:
		if s.MinISR > s.RF { // lowering it may be what lets a write through
			return numbers(1, max(s.RF, maxRF))
		}
		return numbers(s.MinISR+1, max(s.RF, maxRF))
	case settings.FreshProducer, settings.ZooKeeper, settings.Without: // they describe the question, and are no choice
	}
	return nil
}

func numbers(from, to int) []string {
	var list []string
	for n := from; n <= to; n++ {
		list = append(list, strconv.Itoa(n))
	}
	return list
}

func overrides(changes []Change) []settings.Value {
	values := make([]settings.Value, len(changes))
	for i, c := range changes {
		values[i] = settings.Value{Key: c.Key, Text: c.To, Rank: settings.RankOverride, Origin: "as advised"}
	}
	return values
}
