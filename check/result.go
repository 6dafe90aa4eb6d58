package check

import (
	"slices"

	"kafkamc/fault"
	"kafkamc/internal/settings"
	"kafkamc/invariants"
	"kafkamc/model"
	"kafkamc/traces"
)

// Result is everything found about one configuration. Its JSON form is what "mc check --format json"
// lists under "results".
type Result struct {
	Resolved
	// Setup is that of the question. With one, Settings say nothing, and Availability has only Writable.
	Setup Setup `json:"-"`
	// Model is the revision of the model that was searched. The first is 0.
	Model        int                             `json:"model,omitempty"`
	Bounds       Bounds                          `json:"bounds"`
	Availability Availability                    `json:"availability"`
	Properties   map[invariants.Property]Outcome `json:"properties"`
	// Logs are those of a pipeline that its files describe.
	Logs []Log `json:"logs,omitempty"`
	// Run is that of a [Walk] which breaks nothing.
	Run *traces.Trace `json:"run,omitempty"`
	// SetupRun stands for Run in the result of a Setup.
	SetupRun SetupTrace `json:"-"`
	// Incomplete is set when some fault set was not searched to the end.
	Incomplete *Incomplete `json:"incomplete,omitempty"`
	// Coverage counts how often each action and error fired, by name, when asked for.
	Coverage map[string]int64 `json:"coverage,omitempty"`
	Stats    Stats            `json:"stats"`
}

// A Log is a topic on which a pipeline rests, as the model of replication has judged it.
type Log struct {
	// Fault is the pipeline's name for the loss of its tail.
	Fault fault.Kind `json:"fault"`
	Topic string     `json:"topic"`
	// Assumed: nothing names the topic, and this is the safest that it may be.
	Assumed bool `json:"assumed,omitzero"`
	// Settings reads as "acks=all rf=1 min.isr=1".
	Settings string `json:"settings"`
	// BreaksWith are the minimal sets of the brokers' faults that cause it. It is empty if the log loses nothing.
	BreaksWith []fault.Set `json:"breaks_with,omitempty"`
	// Change is the first setting that falls short of the standard setup, such as "kafka.yaml:15: offsets.topic.replication.factor=1".
	Change string `json:"change,omitempty"`
}

// ConfigOf is the configuration of which t, one of the result's traces, is a run.
func (r Result) ConfigOf(t *traces.Trace) model.Config {
	config := r.Bounds.model(r.Settings)
	if r.Settings.FreshProducer == settings.FreshOrEstablished {
		config.Producer.Fresh = t.FreshProducer
	}
	return config
}

// Warn adds the warnings that the result does not have yet.
func (r *Result) Warn(warnings ...string) {
	for _, warning := range warnings {
		if !slices.Contains(r.Warnings, warning) {
			r.Warnings = append(slices.Clip(r.Warnings), warning)
		}
	}
}

// Availability is what can be down while writes are still acknowledged.
type Availability struct {
	// Writable is false when not even a healthy cluster acknowledges a write.
	Writable    bool `json:"writable"`
	BrokersDown int  `json:"brokers_down"`
	// Error is what the producer gets with one more broker down.
	Error string `json:"error,omitempty"`
	// NoQuorum: with one more broker down, writes stop only because the controller has lost its quorum.
	NoQuorum bool `json:"no_quorum,omitempty"`
	// AssumesQuorum: nothing says where the controllers are, and with so much down they may have no quorum.
	AssumesQuorum bool `json:"assumes_quorum,omitempty"`
	// ZonesDown is how many zones, whichever they are, can be down. ZoneOutage is an outage of one more
	// zone that stops writes. Both are nil without zones.
	ZonesDown  *int               `json:"zones_down,omitempty"`
	ZoneOutage *invariants.Outage `json:"zone_outage,omitempty"`
	// AfterEvents is empty without events. Unless writes always resume, Stuck is a run after which no write is acknowledged.
	AfterEvents invariants.Resumption `json:"after_events,omitempty"`
	Stuck       *traces.Trace         `json:"stuck,omitempty"`
}

// Works reports whether a healthy cluster acknowledges a write. Verdict.Vacuous asks that.
func (a Availability) Works() bool { return a.Writable }
