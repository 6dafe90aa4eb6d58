package chain

import (
	"cmp"
	"maps"
	"slices"

	"kafkamc/check"
	"kafkamc/fault"
	"kafkamc/internal/settings"
	"kafkamc/invariants"
	"kafkamc/pipeline"
)

// A Verdict is that of a whole chain. A saved document has its JSON form under "pipelines".
type Verdict struct {
	Name       string                          `json:"name"`
	Properties map[invariants.Property]Outcome `json:"properties"`
	Stages     []Stage                         `json:"stages"`
	// Works, Unread, Unchecked and Limit sum up the results of the stages. Limit is what has cut one short.
	Works     bool              `json:"works"`
	Unread    []settings.Unread `json:"unread,omitempty"`
	Unchecked bool              `json:"unchecked,omitzero"`
	Limit     check.Reason      `json:"limit,omitempty"`
}

// An Outcome names the stage that decides it, unless it holds.
type Outcome struct {
	check.Outcome
	Hop string `json:"hop,omitempty"`
}

// A Stage is one search of a chain. In and Out are topics, and empty if nothing names them.
type Stage struct {
	Name string `json:"name"`
	Role Role   `json:"role"`
	In   string `json:"in,omitempty"`
	Out  string `json:"out,omitempty"`
	// Result is the index of its result.
	Result int `json:"result"`
	// Properties are its part in the chain's, with the brokers' faults in place of the loss of a log.
	Properties map[invariants.Property]check.Outcome `json:"properties"`
}

// External is the Out of a hop whose effect is outside Kafka.
const External = "(external)"

// A Role is what a stage is about.
type Role string

// The roles. A writer is a transactional producer of the first topic, of which only its aborts matter.
const (
	OfProducer Role = "producer"
	OfHop      Role = "hop"
	OfWriter   Role = "writer"
)

// ofProducer has the properties of a producer on which each of a chain rests. The first decides it.
var ofProducer = map[invariants.Property][]invariants.Property{
	pipeline.AtLeastOnce: {invariants.NoLostAck},
	pipeline.AtMostOnce:  {invariants.NoDuplicate, invariants.NoLostRead},
}

// Conclude gives the stages and the chain their verdicts. A chain breaks with just the faults that break one of its stages.
func (v *Verdict) Conclude(results []check.Result) {
	*v = Verdict{Name: v.Name, Stages: v.Stages, Properties: map[invariants.Property]Outcome{}, Works: true}
	for i := range v.Stages {
		stage, r := &v.Stages[i], results[v.Stages[i].Result]
		stage.Properties, v.Works, v.Unchecked = partOf(r), v.Works && r.Availability.Writable, v.Unchecked || r.Unchecked
		if v.Unread = append(v.Unread, slices.DeleteFunc(slices.Clone(r.Unread), func(u settings.Unread) bool { return slices.Contains(v.Unread, u) })...); r.Limited() {
			v.Limit = r.Incomplete.Reason
		}
		for p, o := range stage.Properties {
			v.Properties[p] = v.Properties[p].and(o, stage.Name)
		}
	}
}

func partOf(r check.Result) map[invariants.Property]check.Outcome {
	part := map[invariants.Property]check.Outcome{}
	brief := func(o check.Outcome) check.Outcome {
		return check.Outcome{Verdict: o.Verdict, BreaksWith: AsBrokerFaults(r, o.BreaksWith), Withheld: o.Withheld, DependsOn: o.DependsOn}
	}
	if r.Setup != nil {
		for p, o := range r.Properties {
			part[p] = brief(o)
		}
		return part
	}
	for p, own := range ofProducer {
		if o, asked := r.Properties[own[0]]; asked {
			part[p] = brief(o)
		}
	}
	if part[pipeline.AtMostOnce].Verdict == check.Holds && r.Properties[invariants.NoLostRead].Verdict != check.Holds && r.Settings.Retries > 0 {
		part[pipeline.AtMostOnce] = check.Outcome{Verdict: check.Unknown, Withheld: check.Reread}
	}
	return part
}

// and blames the stage that the fewest and mildest faults break, or else the first that is unknown.
func (o Outcome) and(stage check.Outcome, name string) Outcome {
	before := o
	o.Verdict, o.BreaksWith = cmp.Or(o.Verdict, check.Holds).And(stage.Verdict), minimal(slices.Concat(o.BreaksWith, stage.BreaksWith))
	switch o.Verdict {
	case check.Violated:
		if o.Withheld, o.DependsOn = "", nil; before.BreaksWith == nil || before.BreaksWith[0] != o.BreaksWith[0] {
			o.Hop = name
		}
	case check.Unknown:
		if o.DependsOn = merged(slices.Concat(o.DependsOn, stage.DependsOn)); stage.Verdict == check.Unknown && (o.Hop == "" || o.Withheld == check.Assumed && stage.Withheld != check.Assumed) {
			o.Hop, o.Withheld = name, stage.Withheld
		}
	default:
	}
	return o
}

// Result is the verdict in the form that a spec is compared with. It has no settings and no traces.
func (v Verdict) Result() check.Result {
	whole := check.Result{Properties: map[invariants.Property]check.Outcome{}, Availability: check.Availability{Writable: v.Works}}
	if whole.Name, whole.Unread, whole.Unchecked = v.Name, v.Unread, v.Unchecked; v.Limit != "" {
		whole.Incomplete = &check.Incomplete{Reason: v.Limit, Unfinished: []fault.Set{{}}}
	}
	for _, p := range slices.Sorted(maps.Keys(v.Properties)) {
		if whole.Properties[p] = v.Properties[p].Outcome; v.Properties[p].Verdict == check.Unknown && whole.Incomplete == nil {
			whole.Incomplete = &check.Incomplete{Reason: v.Properties[p].Withheld}
		}
	}
	return whole
}

// Hops counts the stages that are.
func (v Verdict) Hops() (n int) {
	for _, stage := range v.Stages {
		if stage.Role == OfHop {
			n++
		}
	}
	return n
}

// Guarantee names what two verdicts come to. It is empty if neither was asked for.
func Guarantee(atLeastOnce, atMostOnce check.Verdict) string {
	switch {
	case atLeastOnce == check.Holds && atMostOnce == check.Holds:
		return "exactly once"
	case atLeastOnce == check.Holds:
		return "at least once"
	case atMostOnce == check.Holds:
		return "at most once"
	case atLeastOnce == check.Violated && atMostOnce == check.Violated:
		return "may skip and repeat"
	case atLeastOnce == check.Violated:
		return "may skip"
	case atMostOnce == check.Violated:
		return "may repeat"
	}
	return string(cmp.Or(atLeastOnce, atMostOnce))
}
