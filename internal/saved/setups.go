package saved

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"kafkamc/check"
	"kafkamc/internal/settings"
	"kafkamc/invariants"
	"kafkamc/pipeline"
)

// setupResult is the JSON form of a result with a Setup. Its fields replace those of the same names.
type setupResult struct {
	Protocol string `json:"protocol"`
	check.Result
	Settings     map[string]jsontext.Value `json:"settings"`
	Availability struct {
		Writable *bool `json:"writable"`
	} `json:"availability"`
	Properties map[invariants.Property]setupOutcome `json:"properties"`
	Run        jsontext.Value                       `json:"run,omitzero"`
}

type setupOutcome struct {
	check.Outcome
	Trace jsontext.Value `json:"trace,omitzero"`
}

// plainResult has no marshaler of its own.
type plainResult check.Result

func writeResult(e *jsontext.Encoder, r check.Result) (err error) {
	if r.Setup == nil {
		return json.MarshalEncode(e, plainResult(r))
	}
	out := setupResult{
		Protocol: r.Setup.Protocol().Name, Result: r, Settings: map[string]jsontext.Value{}, Properties: map[invariants.Property]setupOutcome{},
	}
	out.Availability.Writable = &r.Availability.Writable
	for _, s := range r.Setup.Settings() {
		if !s.Literal {
			s.Value = strconv.Quote(s.Value)
		}
		out.Settings[settings.Key(s.Key).JSON()] = jsontext.Value(s.Value)
	}
	traceOf := func(t check.SetupTrace) (data jsontext.Value) {
		if t != nil && err == nil {
			data, err = json.Marshal(t, e.Options())
		}
		return data
	}
	for p, outcome := range r.Properties {
		out.Properties[p] = setupOutcome{outcome, traceOf(outcome.SetupTrace)}
	}
	if out.Run = traceOf(r.SetupRun); err != nil {
		return err
	}
	return json.MarshalEncode(e, out)
}

// readResult reads one result, in the form that its protocol has.
func readResult(d *jsontext.Decoder, r *check.Result) error {
	var header struct {
		Protocol *string `json:"protocol"`
	}
	data, err := d.ReadValue()
	if err != nil {
		return err
	}
	if err = json.Unmarshal(data, &header); err == nil && header.Protocol != nil {
		*r, err = readSetupResult(data)
	} else {
		err = json.Unmarshal(data, r)
	}
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		err = &flawError{semantic.JSONPointer, semanticCause(semantic)}
	}
	return under(err, "%s", d.StackPointer())
}

// readSetupResult also takes each trace through the model, since only that can turn it into one again.
func readSetupResult(data jsontext.Value) (check.Result, error) {
	var in setupResult
	if err := json.Unmarshal(data, &in); err != nil {
		return check.Result{}, err
	}
	r := in.Result
	if in.Protocol != pipeline.Protocol.Name {
		return r, flawf("/protocol", "there is no protocol %q", in.Protocol)
	} else if in.Availability.Writable == nil {
		return r, flawf("", `the result has no "availability" with "writable"`)
	}
	r.Availability.Writable, r.Properties = *in.Availability.Writable, map[invariants.Property]check.Outcome{}
	for p, outcome := range in.Properties {
		r.Properties[p] = outcome.Outcome
	}
	var err error
	if r.Setup, err = bind(in.Settings); err != nil {
		return r, flawf("/settings", "%v", err)
	}
	if err := validateVerdicts(r, 0); err != nil {
		return r, err
	}
	if err := (check.Question{Resolved: r.Resolved, Setup: r.Setup, Bounds: r.Bounds, Properties: slices.Collect(maps.Keys(r.Properties))}).Validate(); err != nil {
		return r, flawf("", "%v", err)
	}
	return r, restoreTraces(&r, in)
}

// bind refuses settings that leave one out, which would otherwise get today's default.
func bind(saved map[string]jsontext.Value) (check.Setup, error) {
	given := map[string]string{}
	for key, value := range saved {
		if name := strings.ReplaceAll(key, "_", "-"); slices.Contains(pipeline.Protocol.Settings, name) {
			given[name] = strings.Trim(string(value), `"`)
		}
	}
	setup, err := pipeline.Protocol.Bind(given)
	if err != nil {
		return nil, err
	}
	for _, s := range setup.Settings() {
		if _, has := given[s.Key]; !has {
			return nil, fmt.Errorf(`"settings" has no %q`, settings.Key(s.Key).JSON())
		}
	}
	return setup, nil
}

func restoreTraces(r *check.Result, in setupResult) (err error) {
	if in.Run != nil {
		if r.SetupRun, err = r.Setup.Restore(in.Run, r.Bounds, nil); err != nil {
			return flawf("/run", "the run: %v", err)
		}
	}
	for _, p := range slices.Sorted(maps.Keys(in.Properties)) {
		outcome, at := r.Properties[p], jsontext.Pointer(fmt.Sprintf("/properties/%s/trace", p))
		if in.Properties[p].Trace == nil {
			continue
		}
		if outcome.SetupTrace, err = r.Setup.Restore(in.Properties[p].Trace, r.Bounds, &p); err != nil {
			return flawf(at, "the trace of %s: %v", p, err)
		}
		if faults := outcome.SetupTrace.FaultSet(); !slices.Contains(outcome.BreaksWith, faults) {
			return flawf(at, `the trace has %s, which "breaks_with" does not list`, faults)
		}
		r.Properties[p] = outcome
	}
	return nil
}
