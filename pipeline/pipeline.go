// Package pipeline answers one question: with this consumer, which faults make it skip a record or handle one twice?
//
// A pipeline is one hop: a consumer group reads a topic, handles each record, and commits, with or without
// transactions. [Run] takes its settings by name, and returns a result of the same form as package check does.
package pipeline

import (
	"context"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"

	"kafkamc/check"
	"kafkamc/fault"
	"kafkamc/internal/settings/clients"
	"kafkamc/internal/settings/release"
	"kafkamc/invariants"
	"kafkamc/pipeline/model"
	"kafkamc/pipeline/trace"
)

// The properties. The last three are about transactions.
var (
	AtLeastOnce          = model.AtLeastOnce
	AtMostOnce           = model.AtMostOnce
	NoAbortedRead        = model.NoAbortedRead
	Atomic               = model.Atomic
	NoHangingTransaction = model.NoHangingTransaction
)

// Protocol plugs pipelines into a [check.Checker], specs and saved results.
var Protocol = &check.Protocol{
	Name: "pipeline", Faults: model.Kinds(), RareFaults: rareFaults,
	Properties: []invariants.Property{AtLeastOnce, AtMostOnce, NoAbortedRead, Atomic, NoHangingTransaction},
	Bind:       func(given map[string]string) (check.Setup, error) { return bind(given) },
}

const rareFaults fault.Kinds = 1<<fault.OffsetsExpire | 1<<fault.LoseInput | 1<<fault.LoseOutput | 1<<fault.LoseOffsets | 1<<fault.LoseState

func init() {
	for i, key := range Keys {
		Protocol.Settings, places[key.Name] = append(Protocol.Settings, key.Name), i
	}
}

// Run answers a request, whose settings are named and written as the flags of "mc pipeline" are.
func Run(ctx context.Context, request check.Request, options check.Options) (check.Result, error) {
	q, err := Protocol.Question(request)
	if err != nil {
		return check.Result{}, err
	}
	return (&check.Checker{Options: options}).AnswerOne(ctx, q)
}

// Client is a consumer's library or framework.
type Client struct {
	Name    string
	Library clients.Library
	// Version is the library's, or zero for the current release.
	Version release.Version
}

func (c Client) String() string {
	if c.Version.IsZero() {
		return c.Name
	}
	return c.Name + ":" + c.Version.String()
}

// Setup is a pipeline with every setting in place. It implements check.Setup.
type Setup struct {
	Client Client
	Kafka  release.Version

	// values are in the order of Keys. One is empty if the pipeline does not have the setting.
	values [keyCount]string
	// unusual marks the values that are not the default.
	unusual                  [keyCount]bool
	config                   model.Config
	onlyNew, onlyEstablished bool
}

// Protocol is that of pipelines.
func (Setup) Protocol() *check.Protocol { return Protocol }

// String reads as "commit=auto async=true, Kafka 4.4, Java client". Of the settings after commit, it has those that are not the default.
func (s Setup) String() string {
	var words []string
	for i, key := range Keys {
		if key.Name == "commit" || s.unusual[i] && key.Values != nil {
			words = append(words, key.Name+"="+s.values[i])
		}
	}
	client := strings.NewReplacer(":", " ", "java", "Java").Replace(s.Client.String())
	return fmt.Sprintf("%s, Kafka %s, %s client", strings.Join(words, " "), s.Kafka, client)
}

// Value is that of one of Keys. It is empty if the pipeline does not have the setting.
func (s Setup) Value(key string) string { return s.values[places[key]] }

// Settings lists those that the pipeline has.
func (s Setup) Settings() (all []check.Setting) {
	for i, key := range Keys {
		if s.values[i] != "" {
			all = append(all, check.Setting{Key: key.Name, Value: s.values[i], Literal: key.IsSwitch() || key.Values != nil && key.Values[0] == "1"})
		}
	}
	return all
}

// Can returns the faults that can strike this pipeline, and the properties that it can break.
func (s Setup) Can() (kinds fault.Kinds, _ []invariants.Property) {
	for _, kind := range model.Kinds().List() {
		if s.config.CanHave(kind) {
			kinds = kinds.With(kind)
		}
	}
	return kinds, s.config.Properties()
}

// Model is the configuration for so many records.
func (s Setup) Model(records int) model.Config {
	s.config.Records = records
	return s.config
}

// RunsOn reports whether a release of Kafka has the same rules for pipelines as the one that was checked.
func (s Setup) RunsOn(v release.Version) bool { return brokersOf(v) == brokersOf(s.Kafka) }

// Restore reads a saved trace, and takes its steps on the model. p is nil for a run that breaks nothing.
func (s Setup) Restore(data []byte, bounds check.Bounds, p *invariants.Property) (check.SetupTrace, error) {
	var saved trace.Trace
	if err := json.Unmarshal(data, &saved); err != nil {
		return nil, fmt.Errorf("it is not the trace of a pipeline: %w", err)
	}
	if saved.NewGroup && s.onlyEstablished || !saved.NewGroup && s.onlyNew {
		return nil, fmt.Errorf("the trace has new_group=%t, and the settings say otherwise", saved.NewGroup)
	}
	run, err := trace.Restore(s.Model(bounds.Records), &saved)
	if err != nil || p == nil {
		return run.Harmless(), err
	}
	t, err := run.Violation(*p)
	if err == nil {
		t.ShorterMayExist = saved.ShorterMayExist
	}
	return t, err
}
