package saved

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"kafkamc/check"
	"kafkamc/fault"
	"kafkamc/internal/chain"
	"kafkamc/internal/settings"
	"kafkamc/internal/settings/release"
	"kafkamc/internal/text/markup"
	"kafkamc/invariants"
	"kafkamc/traces"
)

// flawError is a value in a document that mc would never write.
type flawError struct {
	at    jsontext.Pointer
	cause string
}

func (e *flawError) Error() string { return e.cause }

func flawf(at jsontext.Pointer, format string, args ...any) error {
	return &flawError{at, fmt.Sprintf(format, args...)}
}

// under prefixes the path of a flaw with the path of the part of the document in which it was found.
func under(err error, format string, args ...any) error {
	if flaw, ok := errors.AsType[*flawError](err); ok {
		flaw.at = jsontext.Pointer(fmt.Sprintf(format, args...)) + flaw.at
	}
	return err
}

// requireKeys refuses a result without a value that would otherwise be read as 0 or false.
func requireKeys(data []byte) error {
	type object map[string]jsontext.Value
	var d struct {
		Results []struct {
			Protocol     string `json:"protocol"`
			Settings     object `json:"settings"`
			Bounds       object `json:"bounds"`
			Availability object `json:"availability"`
		} `json:"results"`
	}
	if err := json.Unmarshal(data, &d); err != nil {
		return err
	}
	for i, r := range d.Results {
		for _, part := range []struct {
			name   string
			values object
			keys   string
		}{
			{"settings", r.Settings, "acks rf min_isr idempotence retries max_in_flight unclean_election fsync kafka elr client"},
			{"bounds", r.Bounds, "records max_faults faults"},
			{"availability", r.Availability, "writable brokers_down"},
		} {
			if r.Protocol != "" && part.name != "bounds" {
				continue
			} else if part.values == nil {
				return under(flawf("", "the result has no %q", part.name), "/results/%d", i)
			}
			for key := range strings.FieldsSeq(part.keys) {
				if value, ok := part.values[key]; !ok || value.Kind() == 'n' {
					return under(flawf("", "%q has no %q", part.name, key), "/results/%d/%s", i, part.name)
				}
			}
		}
	}
	return nil
}

func (d Document) validate() error {
	if d.Shard != nil && (d.Shard.Index < 1 || d.Shard.Index > d.Shard.Count) {
		return flawf("/shard", "there is no shard %s", d.Shard)
	}
	// Specs that only expect refusals search nothing.
	if len(d.Results) == 0 && d.Expectations == nil {
		return flawf("/results", "there are no results")
	}
	for i, r := range d.Results {
		if r.Setup != nil {
			continue // It was validated as it was read.
		}
		if err := validateResult(r); err != nil {
			return under(err, "/results/%d", i)
		}
	}
	for i, v := range d.Pipelines {
		if len(v.Stages) == 0 || slices.ContainsFunc(v.Stages, func(s chain.Stage) bool { return s.Result < 0 || s.Result >= len(d.Results) }) {
			return under(flawf("", "each stage of a pipeline needs one of the results"), "/pipelines/%d", i)
		}
		d.Pipelines[i].Conclude(d.Results) // The results are validated, and its own verdicts are not.
	}
	return nil
}

var reasons = []check.Reason{
	check.Timeout, check.Memory, check.Interrupted, check.Capacity, check.Client, check.Input, check.Unproved,
	check.Assumed, check.Records, check.Metadata, check.OtherShards, check.Walked,
}

func validateResult(r check.Result) error {
	if err := r.Settings.Validate(); err != nil {
		return flawf("/settings", "%v", err)
	}
	if err := r.ValidateTimers(); err != nil {
		return flawf("/timers", "%v", err)
	}
	if down := r.Availability.BrokersDown; down < 0 || down > r.Settings.RF {
		return flawf("/availability/brokers_down", "%d of %d brokers cannot be down", down, r.Settings.RF)
	}
	config := r.Settings.Model(1)
	brokers := config.Brokers()
	if err := validateVerdicts(r, brokers); err != nil {
		return err
	}
	if err := validateRecovery(r.Availability, brokers); err != nil {
		return under(err, "/availability")
	}
	if r.Run != nil {
		return under(validateTrace(r.Run, brokers, true), "/run")
	}
	return nil
}

// validateVerdicts has what a result of any protocol must meet.
func validateVerdicts(r check.Result, brokers int) error {
	if err := r.Bounds.Validate(); err != nil {
		return flawf("/bounds", "%v", err)
	}
	if r.Incomplete != nil && !slices.Contains(reasons, r.Incomplete.Reason) {
		return flawf("/incomplete", "unknown reason %q", r.Incomplete.Reason)
	}
	if len(r.Properties) == 0 {
		return flawf("", "the result has no properties")
	}
	for _, property := range slices.Sorted(maps.Keys(r.Properties)) {
		if err := validateOutcome(r.Bounds, brokers, r.Properties[property]); err != nil {
			return under(err, "/properties/%s", property)
		}
	}
	return nil
}

func validateRecovery(a check.Availability, brokers int) error {
	switch stops := a.AfterEvents == invariants.SometimesResumes || a.AfterEvents == invariants.NeverResumes; {
	case !stops && a.AfterEvents != "" && a.AfterEvents != invariants.AlwaysResumes:
		return flawf("/after_events", "it must be always, sometimes or never, not %q", a.AfterEvents)
	case (a.ZonesDown == nil) != (a.ZoneOutage == nil):
		return flawf("", `"zones_down" and "zone_outage" go together`)
	case stops != (a.Stuck != nil):
		return flawf("", `"stuck" goes with an "after_events" of sometimes or never`)
	case stops:
		return under(validateStates(a.Stuck, brokers), "/stuck")
	}
	return nil
}

func validateOutcome(bounds check.Bounds, rf int, o check.Outcome) error {
	switch {
	case !slices.Contains([]check.Verdict{check.Holds, check.Violated, check.Unknown}, o.Verdict):
		return flawf("", "the verdict must be holds, violated or unknown, not %q", o.Verdict)
	case o.Verdict == check.Violated && len(o.BreaksWith) == 0:
		return flawf("/verdict", `the verdict is violated, but "breaks_with" names no faults`)
	case o.Verdict != check.Violated && (len(o.BreaksWith) > 0 || o.Trace != nil):
		return flawf("/verdict", "the verdict is %s, but faults or a trace show a violation", o.Verdict)
	}
	for i, set := range o.BreaksWith {
		if !bounds.Allow(set) {
			return under(flawf("", "%s is outside the bounds", set), "/breaks_with/%d", i)
		}
	}
	if o.Withheld != "" && (o.Verdict != check.Unknown || !slices.Contains(reasons, o.Withheld)) {
		return flawf("/withheld", "only an unknown verdict is withheld, and not for the reason %q", o.Withheld)
	}
	for i, d := range o.DependsOn {
		if !slices.Contains(settings.Keys(), d.Setting) || len(d.Violated)+len(d.Unknown) == 0 {
			return under(flawf("", `a dependence needs a setting, and values under "violated" or "unknown"`), "/depends_on/%d", i)
		}
	}
	for key, subset := range o.Subsets() {
		sets := *subset
		if i := slices.IndexFunc(sets, func(set fault.Set) bool { return !slices.Contains(o.BreaksWith, set) }); i >= 0 {
			return under(flawf("", `%s is not in "breaks_with"`, sets[i]), "/%s/%d", key, i)
		}
	}
	for i, older := range o.OnOlderReleases {
		if _, err := release.Parse(older.Kafka); err != nil || len(older.BreaksWith) == 0 {
			return under(flawf("", `an older release needs a number such as 3.9, and faults under "breaks_with"`), "/on_older_releases/%d", i)
		}
	}
	if o.Trace == nil {
		return nil
	}
	if !slices.Contains(o.BreaksWith, o.Trace.Faults) {
		return flawf("/trace", `the trace has %s, which "breaks_with" does not list`, o.Trace.Faults)
	}
	return under(validateTrace(o.Trace, rf, false), "/trace")
}

func validateTrace(t *traces.Trace, rf int, harmless bool) error {
	switch {
	case len(t.Steps) == 0:
		return flawf("", "the trace has no steps")
	case t.Harmless != harmless:
		return flawf("", `"harmless" goes with "run"`)
	}
	return validateStates(t, rf)
}

func validateStates(t *traces.Trace, rf int) error {
	if err := validateState(t.Initial, rf); err != nil {
		return err
	}
	for i, step := range t.Steps {
		err := validateState(step.State, rf)
		for _, id := range []int{step.Args.Broker, step.Args.Peer, step.Args.Elected} {
			if id < 0 || id > rf {
				err = flawf("/args", "there is no broker %d", id)
			}
		}
		if err != nil {
			return under(err, "/steps/%d", i)
		}
	}
	return nil
}

func validateState(s traces.State, rf int) error {
	if len(s.Brokers) != rf {
		return flawf("", "a state lists %s, but rf is %d", markup.Count(len(s.Brokers), "broker"), rf)
	}
	for i, broker := range s.Brokers {
		if broker.ID != i+1 {
			return flawf("", "a state lists broker %d in place %d", broker.ID, i+1)
		}
	}
	return nil
}
