// Package advise finds the fewest changes of settings that make the properties hold, and words them
// as edits of the user's own files.
package advise

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"kafkamc/check"
	"kafkamc/internal/settings"
	"kafkamc/internal/sources"
	"kafkamc/invariants"
	"kafkamc/model"
)

// maxOptions limits the alternatives offered, since each costs a full search.
const maxOptions = 3

// DefaultMaxRF keeps advice quick: a full search of four replicas takes many times that of three.
const DefaultMaxRF = 3

// Adviser answers one question for any number of configurations, and searches none twice.
type Adviser struct {
	Bounds     check.Bounds
	Properties []invariants.Property
	// MaxRF is the highest replication factor to suggest.
	MaxRF   int
	Checker *check.Checker
	// Trying, unless nil, is told the number of each candidate before its search, and how many there are. It gets
	// zeros when a list of candidates is done.
	Trying func(number, of int)

	// refutingBounds are the bounds of small searches that have refuted a candidate, the most recently useful first.
	refutingBounds []check.Bounds
	// survivesZoneDown caches whether writes go on with a zone down.
	survivesZoneDown map[model.Config]bool
}

// Advice is the answer for one configuration.
type Advice struct {
	settings.Resolved
	Current Judgement `json:"current"`
	// Options all have the same number of changes. Each holds within the full bounds.
	Options []Option `json:"options"`
	// Refuted and Undecided count the other candidates tried.
	Refuted   int `json:"refuted"`
	Undecided int `json:"undecided"`
	// Impossible counts those under which the events cannot happen.
	Impossible int `json:"impossible,omitempty"`
	// LeftToEvents are the settings that no candidate changes, because an event does.
	LeftToEvents []settings.Key `json:"left_to_events,omitempty"`
	// Obstacle is set if there is no option.
	Obstacle *Obstacle `json:"obstacle,omitempty"`

	// ZoneOption also lets writes go on with any one zone down. It is sought if zones can fail and no option
	// above achieves that. NoZoneOption is set if no candidate does.
	ZoneOption   *Option  `json:"zone_option,omitempty"`
	NoZoneOption bool     `json:"no_zone_option,omitempty"`
	Dilemma      *Dilemma `json:"two_zones,omitempty"`
	// ZonesUndecided is set if ZoneOption or Dilemma is missing because a search gave no answer.
	ZonesUndecided bool `json:"zones_undecided,omitempty"`
}

// Obstacle is what still breaks after the most changes tried.
type Obstacle struct {
	Changes []Change `json:"changes"`
	Violation
}

// Option is one way to make the properties hold.
type Option struct {
	Changes      []Change           `json:"changes"`
	Settings     settings.Settings  `json:"settings"`
	Availability check.Availability `json:"availability"`
	Remedy       Remedy             `json:"remedy"`
	// Doubted and OnOlderReleases are as in Judgement.
	Doubted         map[invariants.Property]check.Outcome `json:"doubted,omitempty"`
	OnOlderReleases []check.OlderRelease                  `json:"on_older_releases,omitempty"`
	// CanStop is set if the changes make the producer stop for good on some sequence errors, which it did not before.
	CanStop bool `json:"producer_can_stop,omitempty"`
	// NewZones have neither a broker nor a voter yet.
	NewZones []string `json:"new_zones,omitempty"`
	// OneZoneSuffices: zones can fail, and one has enough replicas to acknowledge a write by itself.
	OneZoneSuffices bool `json:"one_zone_suffices,omitempty"`
	// Warnings are those that the changes bring.
	Warnings []string `json:"warnings,omitempty"`
}

// Change is a new value for one setting.
type Change struct {
	Key  settings.Key `json:"setting"`
	From string       `json:"from"`
	To   string       `json:"to"`
}

func (c Change) String() string { return fmt.Sprintf("%s from %s to %s", c.Key, c.From, c.To) }

// Advise tries candidates with one change, then two, and so on, until some hold.
func (a *Adviser) Advise(ctx context.Context, c sources.Configuration, current settings.Resolved) (advice Advice, err error) {
	advice = Advice{Resolved: current, Options: []Option{}, LeftToEvents: leftToEvents(current.Settings)}
	advice.Current, err = a.judgeCurrent(ctx, current)
	if a.zonesFail(current.Settings) {
		advice.Warnings = distinct(slices.Concat(advice.Warnings, advice.Current.warnings))
	}
	advice.Current.Bug = a.knownBug(current.Settings)
	if err != nil || !advice.Current.needsChange() {
		return advice, err
	}
	err = a.try(ctx, &advice, candidates(c, a.searchSpace(c, current.Settings)), maxOptions)
	return advice, err
}

// try checks the candidates in order, and adds up to most of them to the advice as options, the most available first.
func (a *Adviser) try(ctx context.Context, advice *Advice, all []candidate, most int) error {
	current := advice.Resolved
	defer a.trying(0, 0)
	for i, next := range all {
		if n := len(advice.Options); n == most || n > 0 && len(Choices(next.changes)) > len(Choices(advice.Options[0].Changes)) {
			break
		}
		// A later candidate that changes the same settings only changes them further, at a higher price.
		if slices.ContainsFunc(advice.Options, func(o Option) bool { return sameKeys(o.Changes, next.changes) }) {
			continue
		}
		// Nobody upgrades Kafka to get past a min.insync.replicas that is too high.
		if next.Settings.Kafka != current.Settings.Kafka && advice.Current.Broken == nil {
			continue
		}
		if a.knownBug(next.Settings) != "" {
			continue // another candidate has the upgrade too
		}
		a.trying(i+1, len(all))
		judgement, err := a.judge(ctx, next.Resolved)
		switch {
		case isImpossible(err):
			advice.Impossible++
		case err != nil:
			return err
		case judgement.needsChange():
			advice.Refuted++
			if len(judgement.Broken) > 0 {
				advice.Obstacle = &Obstacle{next.changes, judgement.Broken[0]}
			}
		case !judgement.holdsInModel:
			advice.Undecided++
		default:
			advice.Options = append(advice.Options, Option{
				Changes: next.changes, Settings: next.Settings, Availability: judgement.Availability,
				Doubted: judgement.Doubted, OnOlderReleases: judgement.OnOlderReleases,
				CanStop: next.Settings.CanStop() && !current.Settings.CanStop(), NewZones: next.newZones, OneZoneSuffices: next.oneZoneSuffices,
				Warnings: slices.DeleteFunc(next.Warnings, func(w string) bool {
					return slices.Contains(current.Warnings, w) || strings.HasPrefix(w, settings.PlacementWarning)
				}),
			})
		}
	}
	if len(advice.Options) > 0 {
		advice.Obstacle = nil
	}
	slices.SortStableFunc(advice.Options, func(a, b Option) int { return slices.Compare(b.merit(), a.merit()) })
	return nil
}

func (a *Adviser) trying(number, of int) {
	if a.Trying != nil {
		a.Trying(number, of)
	}
}

// merit ranks options. It prefers the fewest undecided properties, then the fewest new zones, then the one
// under which writes survive the most failures. A copy in a second zone counts for more than a spare broker.
func (o Option) merit() []int {
	a := o.Availability
	resumes := slices.Index([]invariants.Resumption{invariants.SometimesResumes, invariants.AlwaysResumes}, a.AfterEvents)
	return []int{-len(o.Doubted), -len(o.NewZones), resumes, *cmp.Or(a.ZonesDown, new(0)), -count[o.OneZoneSuffices], a.BrokersDown}
}

// knownBug describes a bug of the client that breaks one of the properties with s.
func (a *Adviser) knownBug(s settings.Settings) string {
	for _, bug := range s.Bugs() {
		reachable := check.Result{Resolved: settings.Resolved{Settings: s}, Bounds: a.Bounds}.ReachableBugs(bug.Breaks)
		if slices.Contains(a.Properties, bug.Breaks) && slices.Contains(reachable, bug) {
			return bug.String()
		}
	}
	return ""
}

func sameKeys(a, b []Change) bool {
	return slices.EqualFunc(Choices(a), Choices(b), func(x, y Change) bool { return x.Key == y.Key })
}

// Verdict is holds if the settings hold as they are or with an option, and violated if none can.
func (a Advice) Verdict() check.Verdict {
	switch {
	case slices.ContainsFunc(a.Options, func(o Option) bool { return len(o.Doubted) == 0 }):
		return check.Holds
	case len(a.Options) > 0:
		return check.Unknown
	case !a.Current.needsChange():
		return a.Current.Verdict
	case a.Undecided > 0:
		return check.Unknown
	}
	return check.Violated
}
