package chain

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"kafkamc/fault"
	"kafkamc/internal/settings"
	"kafkamc/internal/settings/release"
	"kafkamc/internal/sources"
	"kafkamc/internal/sources/source"
	"kafkamc/invariants"
	"kafkamc/model"
	"kafkamc/pipeline"
	pipelinemodel "kafkamc/pipeline/model"
)

// A Fix is one change that may help a chain.
type Fix struct {
	Site Site         `json:"site"`
	Key  settings.Key `json:"setting"`
	To   string       `json:"to"`
	// Of is the application, the topic or the producer to change. It is empty for the cluster.
	Of string `json:"of,omitempty"`
	// Code says what the application's code must do for it, if anything.
	Code  string `json:"code,omitempty"`
	Price string `json:"price"`

	// Hop is an index for a fix in a consumer or its code, and Configuration is set for one in a log.
	Hop           int                   `json:"-"`
	Configuration sources.Configuration `json:"-"`
}

// String reads as "auto.offset.reset=earliest for payments".
func (f Fix) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%s=%s for %s", f.Key, f.To, f.Of), " for ")
}

// A Site is where a change is made.
type Site string

// The sites.
const (
	InConsumer Site = "consumer"
	InLog      Site = "log"
	InCode     Site = "code"
	InCluster  Site = "cluster"
)

const (
	priceOfStopping     = "a record that always fails holds up its partition until someone acts"
	priceOfTransactions = "readers must use read_committed, and get each record only once its transaction ends"
	priceOfRepeats      = "after a crash, the records since the last commit are handled again"
)

// hopFixes are the cheapest first.
var hopFixes = []Fix{
	{Site: InConsumer, Key: source.Isolation, To: readCommitted, Price: "the consumer waits for open transactions"},
	{Site: InConsumer, Key: source.OffsetReset, To: "earliest", Price: "a group without offsets reads the topic from its start"},
	{Site: InConsumer, Key: source.GroupID, Price: "the instances share the records, where each got all of them"},
	{Site: InConsumer, Key: source.AutoStore, To: "false", Code: "Store each offset once its record is handled.", Price: priceOfRepeats},
	{Site: InConsumer, Key: source.AutoCommit, To: "false", Price: priceOfRepeats},
	{Site: InConsumer, Key: source.CommitStrategy, To: "throttled", Price: priceOfRepeats},
	{Site: InConsumer, Key: source.FailureStrategy, To: "fail", Price: priceOfStopping},
	{Site: InConsumer, Key: source.ErrorTolerance, To: "none", Price: priceOfStopping},
	{Site: InConsumer, Key: source.ReadHandler, To: "org.apache.kafka.streams.errors.LogAndFailExceptionHandler", Price: priceOfStopping},
	{Site: InConsumer, Key: source.ProcessHandler, To: "org.apache.kafka.streams.errors.LogAndFailProcessingExceptionHandler", Price: priceOfStopping},
	{Site: InConsumer, Key: source.WriteHandler, To: "org.apache.kafka.streams.errors.DefaultProductionExceptionHandler", Price: priceOfStopping},
	{Site: InConsumer, Key: source.Guarantee, To: "exactly_once_v2", Price: priceOfTransactions},
	{Site: InConsumer, Key: source.TransactionalID, Code: "Give each instance a prefix of its own.", Price: priceOfTransactions},
	{Site: InCode, Key: "on-error", To: "retry", Code: "When the handler throws, try the record again for as long as it takes, or let the process die without a commit.", Price: priceOfStopping},
	{Site: InCode, Key: "async", To: "false", Code: "Finish each record, and wait for its sends, before the handler returns.", Price: "fewer records are handled at a time"},
	{Site: InCode, Key: "commit", To: "after", Code: "Commit an offset only once its record is handled.", Price: priceOfRepeats},
	{Site: InCode, Key: "rewind", To: "committed", Code: "After any failed transaction, even a fenced one, seek to the committed offsets or stop the process.", Price: "none"},
	{Site: InCode, Key: "background-rebalance", To: "false", Code: "Hold up a rebalance until the batch is committed or aborted.", Price: "rebalances take longer"},
	{Site: InCode, Key: "group-metadata", To: "true", Code: "Send the offsets with the consumer's group metadata.", Price: "none"},
	{Site: InCode, Key: "stable-offsets", To: "true", Code: "Let the consumer read with read_committed, so that it waits for stable offsets.", Price: "none"},
	{Site: InCode, Key: "commit", To: "transaction", Code: "Write the output and the offsets in one transaction.", Price: priceOfTransactions},
	{Site: InCode, Key: settings.Client, Price: "an upgrade of the application"},
}

// logFixes are the ways up to the standard setup.
var logFixes = []struct {
	Fix
	helps func(settings.Settings) bool
}{
	{Fix{Key: settings.Acks, To: "all", Price: "each write waits for the followers"}, func(s settings.Settings) bool { return s.Acks != model.AcksAll }},
	{Fix{Key: settings.UncleanElection, To: "false", Price: "a partition stays offline until a replica in sync returns"}, func(s settings.Settings) bool { return s.UncleanElection }},
	{Fix{Key: settings.RF, To: "3", Price: "three copies on disk, and three brokers"}, func(s settings.Settings) bool { return s.RF < 3 }},
	{Fix{Key: settings.MinISR, To: "2", Price: "writes stop with two brokers down"}, func(s settings.Settings) bool { return s.MinISR < 2 }},
	{Fix{Key: settings.Ephemeral, To: "false", Price: "persistent volumes"}, func(s settings.Settings) bool { return s.Ephemeral }},
}

func (f Fix) concerns(c sources.Configuration) bool {
	if f.Key == settings.Acks {
		return c.Producer == f.Configuration.Producer && (c.Producer != "" || c.Topic == f.Configuration.Topic)
	}
	return c.Topic == f.Configuration.Topic
}

// With is the chain after some fixes.
func (c Chain) With(fixes []Fix) Chain {
	c.fixes = fixes
	return c
}

// Fixes are all that change something about the chain, the cheapest first. Only with transactions may one switch them on.
func (c Chain) Fixes(a Answer, transactions bool) (fixes []Fix) {
	for _, l := range a.logs {
		for _, row := range logFixes {
			row.Site, row.Configuration, row.Of = InLog, l.configuration, cmp.Or(map[bool]string{true: l.configuration.Producer}[row.Key == settings.Acks], topicOf(l.configuration))
			again := slices.ContainsFunc(fixes, func(f Fix) bool { return f.Key == row.Key && f.concerns(l.configuration) })
			if l.resolved.Name != "" && row.helps(l.resolved.Settings) && !again {
				fixes = append(fixes, row.Fix)
			}
		}
	}
	for _, f := range hopFixes {
		for f.Hop = range c.Hops {
			if own, ok := c.fit(f, fixes); ok && (transactions || own.Price != priceOfTransactions) {
				fixes = append(fixes, own)
			}
		}
	}
	if r, err := c.resolve(c.Cluster.Brokers()); err == nil && (r.Settings.Kafka.Before(release.Newest) || !r.Settings.ELR) {
		fixes = append(fixes, Fix{Site: InCluster, Key: settings.Kafka, To: release.Newest.String(), Price: "an upgrade of the cluster"})
	}
	return fixes
}

// fit completes a fix for one hop. It reports false if the hop has no such key, or if the fix changes nothing after the earlier ones.
func (c Chain) fit(f Fix, earlier []Fix) (Fix, bool) {
	h, before := c.Hops[f.Hop], c.With(earlier).describe(f.Hop)
	setup, err := before.bind(nil)
	if err != nil || before.unchecked != nil {
		return f, false
	}
	switch f.Of = h.Title; f.Key {
	case source.GroupID:
		f.To = h.Consumer.App
	case source.TransactionalID:
		f.To = h.Consumer.App + "-tx-"
	case source.AutoCommit:
		if h.Section != nil && h.Product == "" && setup.Value("commit") != "transaction" {
			f.Code = "Commit an offset once its record is handled."
		}
	case settings.Client:
		releases := pipeline.ClientReleases(setup.Client.Name)
		f.To = releases[len(releases)-1]
		f.Code = fmt.Sprintf("Upgrade its Kafka client to %s or later.", f.To[strings.Index(f.To, ":")+1:])
	default:
	}
	if f.Site == InConsumer && (h.Section == nil || h.Slots[f.Key].Name == "" && !h.Has(f.Key)) || f.Key == "commit" && f.To == "after" && setup.Model(1).Commit != pipelinemodel.Before {
		return f, false
	}
	after := c.With(append(slices.Clip(earlier), f)).describe(f.Hop)
	changed, err := after.bind(nil)
	return f, err == nil && (changed.Model(1) != setup.Model(1) || after.values[Isolation].value != before.values[Isolation].value)
}

// Fewest is a subset of the fixes with which an answer is good enough, and of which none can be left out. It drops
// the dearest first. It reports false if not even all of them will do.
func (j *Judge) Fewest(ctx context.Context, c Chain, fixes []Fix, enough func(Answer) bool) (_ []Fix, found bool, _ error) {
	try := func(fixes []Fix) (bool, error) {
		a, err := j.Answer(ctx, c.With(fixes))
		return err == nil && enough(a) && a.Limit == "", err
	}
	if found, err := try(fixes); !found {
		return nil, false, err
	}
	for i := range slices.Backward(fixes) {
		fewer := slices.Delete(slices.Clone(fixes), i, i+1)
		// Without one fix, another may be impossible.
		if found, _ := try(fewer); found {
			fixes = fewer
		}
	}
	return fixes, true, ctx.Err()
}

// Level is the fewest faults that break a property, and more than any bound if none do.
func (a Answer) Level(p invariants.Property) int {
	if sets := a.Properties[p].BreaksWith; len(sets) > 0 {
		return sets[0].Total()
	}
	return fault.AnyNumber
}

// Place is the line that a fix changes, which is then written, or else where it would be added. It has no file if there is neither.
func (c Chain) Place(f Fix) (place source.Place, name string, written bool) {
	switch f.Site {
	case InConsumer:
		h := c.Hops[f.Hop]
		if e, has := h.Last(f.Key); has && e.Place.File != nil {
			return e.Place, e.Name, true
		}
		return cmp.Or(h.Slots[f.Key].Place, h.Marker), h.Slots[f.Key].Key, false
	case InLog:
		place, written = f.Configuration.PlaceOf(f.Key)
		return place, f.Configuration.NameOf(f.Key), written
	default:
		return place, string(f.Key), false
	}
}

// Has reports whether the files already say what these fixes would.
func (c Chain) Has(fixes []Fix) bool {
	return !slices.ContainsFunc(fixes, func(f Fix) bool {
		if f.Site == InConsumer {
			return c.entries(f.Hop, nil)[f.Key].Text != f.To
		}
		r, err := c.Cluster.Again(f.Configuration).Resolve()
		return err != nil || r.Settings.Text(f.Key) != f.To
	})
}
