package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kafkamc/internal/settings/release"
	"kafkamc/internal/text/names"
	"kafkamc/pipeline/model"
)

// A Key is one setting of a pipeline. A flag and a spec spell it alike.
type Key struct {
	Name string
	// Usage is its line in the help. A switch has no `placeholder` there.
	Usage string
	// Values are nil if they are no fixed list. Where the model has a type for the setting, they are in its order.
	Values []string
	// Transactional: it exists only with commit=transaction.
	Transactional bool
	// fallback is the default, from the settings before it. Nil stands for the first value.
	fallback func(*binding) string
	// apply puts the value into the model, or refuses it. i is its index among Values.
	apply func(b *binding, value string, i int) error
}

// A binding is the settings so far, with what follows from them.
type binding struct {
	Setup
	consumer
	brokers
}

var (
	switchValues = []string{"false", "true"}
	commitValues = []string{"auto", "marked", "before", "after", "transaction"}
	errorValues  = []string{"retry", "skip", "close", "crash"}
	rewindValues = []string{"committed", "batch", "none"}
	protocols    = []string{"eager", "cooperative", "consumer"}
)

// Keys are in the order in which their defaults follow from each other.
var Keys = [keyCount]Key{
	{
		Name: "client", Usage: "the consumer's library or framework, as `NAME[:RELEASE]`: " + strings.Join(Clients(), ", ") + " (default java)",
		fallback: func(*binding) string { return "java" }, apply: (*binding).setClient,
	},
	{
		Name: "kafka", Usage: fmt.Sprintf("the Kafka release `X.Y` (default %s)", release.Newest),
		fallback: func(*binding) string { return release.Newest.String() }, apply: (*binding).setKafka,
	},
	{
		Name: "commit", Values: commitValues, apply: (*binding).setCommit,
		Usage: "`WHEN` offsets are committed: auto (the client's own rule, the default), marked (automatically, once the " +
			"application has marked a handled record), before or after the handling, or transaction",
	},
	{
		Name: "auto-commit", Values: switchValues, fallback: func(*binding) string { return "" }, apply: (*binding).setAutoCommit,
		Usage: "enable.auto.commit is on, in a framework that has it off, or beside the application's own commits or transactions",
	},
	{
		Name: "effect", Values: []string{"topic", "external"}, Usage: "`WHERE` a record has its effect: in a topic (the default), or external to Kafka",
		apply: func(b *binding, _ string, i int) error { b.config.External = i == 1; return nil },
	},
	{
		Name: "async", Values: switchValues, Usage: "the application hands records to another thread",
		apply: func(b *binding, _ string, i int) error {
			b.config.Async = i == 1
			return refuseIf(i == 1 && b.config.Transactional(), "async is not modelled in a transaction, whose commit must wait for every record")
		},
	},
	{
		Name: "on-error", Values: errorValues,
		Usage:    "the `POLICY` when the handler throws: retry, skip, close the consumer, or crash (default: retry, or the framework's)",
		fallback: func(b *binding) string { return errorValues[b.onError] },
		apply: func(b *binding, _ string, i int) error {
			b.config.OnError, b.config.RetriesFirst = model.OnError(i), b.onError == model.Skip
			return nil
		},
	},
	{
		Name: "offset-reset", Values: []string{"latest", "earliest"}, Usage: "auto.offset.reset, the `END` latest or earliest (default: the client's)",
		fallback: func(b *binding) string { return map[bool]string{false: "latest", true: "earliest"}[b.earliest] },
		apply:    func(b *binding, _ string, i int) error { b.config.ResetToLatest = i == 0; return nil },
	},
	{
		Name: "new-group", Values: switchValues, Usage: "only a group that has committed nothing, or =false for only one that has (default: both)",
		fallback: func(*binding) string { return "" },
		apply:    func(b *binding, _ string, i int) error { b.onlyNew, b.onlyEstablished = i == 1, i == 0; return nil },
	},
	{
		Name: "group-protocol", Values: protocols, Usage: "the `PROTOCOL` of a rebalance: eager, cooperative or consumer (default: the client's)",
		fallback: func(b *binding) string { return protocols[min(b.protocol, b.newest)] }, apply: (*binding).setProtocol,
	},
	{
		Name: "partitions", Values: []string{"1", "2"}, Usage: "the input has `N` partitions, 1 (the default) or 2",
		apply: func(b *binding, _ string, i int) error { b.config.Partitions = i + 1; return nil },
	},
	{
		Name: "background-rebalance", Values: switchValues, Usage: "a rebalance goes on while records are handled (default: the client's)",
		fallback: func(b *binding) string { return strconv.FormatBool(b.background) },
		apply: func(b *binding, _ string, i int) error {
			b.config.Background = i == 1
			return refuseIf(i == 1 && !b.background, "%s never rebalances while a record is handled", b.Client)
		},
	},
	{
		Name: "leader-epochs", Values: switchValues, Usage: "the consumer notices that its input was truncated (default: if the client can)",
		fallback: func(b *binding) string { return strconv.FormatBool(b.epochs) },
		apply: func(b *binding, _ string, i int) error {
			b.config.LeaderEpochs = i == 1
			return refuseIf(i == 1 && !b.epochs, "%s does not check leader epochs", b.Client)
		},
	},
	{
		Name: "transactional-id", Values: []string{"instance", "random", "partition"}, Transactional: true,
		Usage: "transactional.id is one for each `OWNER`: instance (the default), random at each start, or partition",
		apply: func(b *binding, _ string, i int) error {
			b.config.IDs = model.TransactionalIDs(i)
			return cmp.Or(
				refuseIf(b.config.IDs == model.PerPartition && b.config.Partitions > 1, "with transactional-id=partition the partitions share nothing, so check one"),
				refuseIf(b.config.IDs == model.PerPartition && b.config.Background, "transactional-id=partition needs a rebalance callback, so set background-rebalance=false"))
		},
	},
	{
		Name: "rewind", Values: rewindValues, Transactional: true,
		Usage:    "after an abort the consumer seeks to this `PLACE`: committed, batch (its start) or none (default: committed, or the framework's)",
		fallback: func(b *binding) string { return rewindValues[b.rewind] },
		apply:    func(b *binding, _ string, i int) error { b.config.Rewind = model.Rewind(i); return nil },
	},
	{
		Name: "reader", Values: []string{"read_committed", "read_uncommitted"}, Transactional: true,
		Usage: "the isolation `LEVEL` of whoever reads the output: read_committed (the default) or read_uncommitted",
		apply: func(b *binding, _ string, i int) error {
			b.config.ReadUncommitted = i == 1
			return refuseIf(i == 1 && b.config.External, "an external effect has no reader with an isolation level")
		},
	},
	{
		Name: "transaction-version", Values: []string{"1", "2"}, Transactional: true,
		Usage: "transaction version `N`, 1 or 2 (default: 2 if a new cluster and the client both have it)",
		fallback: func(b *binding) string {
			return map[bool]string{false: "1", true: "2"}[b.consumer.version2 && b.brokers.version2]
		},
		apply: func(b *binding, _ string, i int) error {
			b.config.Version2 = i == 1
			return cmp.Or(refuseIf(i == 1 && !b.brokers.version2, "transaction version 2 needs Kafka 4.0, not %s", b.Kafka),
				refuseIf(i == 1 && !b.consumer.version2, "%s has only transaction version 1, on any broker", b.Client))
		},
	},
	{
		Name: "verification", Values: switchValues, Transactional: true,
		Usage:    "transaction.partition.verification.enable (default: on from Kafka 3.6)",
		fallback: func(b *binding) string { return strconv.FormatBool(b.verifiesRecords) },
		apply: func(b *binding, _ string, i int) error {
			b.config.VerifiesRecords, b.config.VerifiesOffsets = i == 1, i == 1 && b.verifiesOffsets
			return cmp.Or(refuseIf(i == 1 && !b.verifiesRecords, "verification needs Kafka 3.6, not %s", b.Kafka),
				refuseIf(i == 0 && b.config.Version2, "transaction version 2 cannot do without verification; set transaction-version=1"))
		},
	},
	{
		Name: "group-metadata", Values: switchValues, Transactional: true,
		Usage:    "offsets are sent with the consumer's group metadata (default: the client's, from Kafka 2.5)",
		fallback: func(b *binding) string { return strconv.FormatBool(b.kip447 && b.metadata == usually) },
		apply: func(b *binding, _ string, i int) error {
			b.config.GroupMetadata = i == 1
			return b.needsKIP447(i == 1, b.metadata, "group metadata")
		},
	},
	{
		Name: "stable-offsets", Values: switchValues, Transactional: true,
		Usage:    "a consumer waits for pending offsets before it starts (default: the client's, from Kafka 2.5)",
		fallback: func(b *binding) string { return strconv.FormatBool(b.kip447 && b.stableOffsets == usually) },
		apply: func(b *binding, _ string, i int) error {
			b.config.StableOffsets = i == 1
			return b.needsKIP447(i == 1, b.stableOffsets, "stable offsets")
		},
	},
}

// keyCount is len(Keys), which cannot be used in a type that Keys refers to.
const keyCount = 20

// places has the index of each key. Keys refers to the functions that need it, so init fills it.
var places = map[string]int{}

// IsSwitch reports that the setting is true or false.
func (k Key) IsSwitch() bool { return slices.Equal(k.Values, switchValues) }

// Clients are the values of the setting client.
func Clients() (all []string) {
	for _, c := range consumers {
		all = append(all, c.name)
	}
	return all
}

func refuseIf(wrong bool, format string, args ...any) error {
	if wrong {
		return fmt.Errorf(format, args...)
	}
	return nil
}

// bind gives each missing setting its default, and refuses what cannot go together.
func bind(given map[string]string) (Setup, error) {
	var b binding
	for i, key := range Keys {
		value, isGiven := given[key.Name]
		if key.Transactional && !b.config.Transactional() {
			if isGiven {
				return Setup{}, fmt.Errorf("%s is about transactions, so it needs commit=transaction", key.Name)
			}
			continue
		}
		var fallback string
		if key.fallback != nil {
			fallback = key.fallback(&b)
		} else {
			fallback = key.Values[0]
		}
		if !isGiven {
			value = fallback
		}
		index := -1
		if key.Values != nil && (isGiven || value != "") {
			var err error
			if index, err = names.Index("value of "+key.Name, value, key.Values); err != nil {
				return Setup{}, err
			}
			value = key.Values[index]
		}
		b.values[i], b.unusual[i] = value, value != fallback
		if err := key.apply(&b, value, index); err != nil {
			return Setup{}, err
		}
	}
	return b.Setup, nil
}

func (b *binding) setClient(value string, _ int) error {
	name, number, versioned := strings.Cut(value, ":")
	i, err := names.Index("consumer", name, Clients())
	if err != nil {
		return err
	}
	b.Client.Name = consumers[i].name
	if versioned {
		if b.Client.Version, err = release.Parse(number); err != nil {
			return err
		}
	}
	for n, c := range consumers[i].changes {
		if !versioned || !b.Client.Version.Before(c.since) {
			c.apply(&b.consumer)
		} else if n == 0 {
			return fmt.Errorf("the consumer of %s is modelled from release %s, not %s", b.Client.Name, c.since.Line(), b.Client.Version)
		}
	}
	b.Client.Library, b.values[0] = b.library, b.Client.String()
	return nil
}

func (b *binding) setKafka(value string, _ int) (err error) {
	if b.Kafka, err = release.Parse(value); err != nil {
		return err
	}
	b.brokers, b.values[1] = brokersOf(b.Kafka), b.Kafka.String()
	return refuseIf(b.Kafka.Before(release.Oldest) || release.Newest.Before(b.Kafka),
		"Kafka %s to %s is modelled, not %s", release.Oldest.Line(), release.Newest, b.Kafka)
}

func (b *binding) setCommit(value string, i int) error {
	c := &b.config
	c.Commit = [...]model.Commit{b.auto, model.Marked, model.Before, model.After, model.InTransaction}[i]
	c.CommitsOnRevoke = c.Commit.Automatic() && !b.quitsUncommitted
	c.CommitsStart, c.OneAtATime, c.WaitsPastEnd, c.FailsOnDrop = b.commitsStart, b.oneAtATime && i == 0, b.waitsPastEnd, b.failsOnDrop
	switch {
	case value == "marked" && !b.marks:
		return fmt.Errorf("%s has no way to mark a record for an automatic commit; use commit=after", b.Client)
	case !c.Transactional():
		return nil
	case !b.transactions:
		return fmt.Errorf("%s has no transactional producer", b.Client)
	}
	c.AbortsUnverified, c.StopsIfFenced, c.GoesOnIfFenced = b.consumer.abortable && b.brokers.abortable, b.stopsIfFenced, b.goesOnIfFenced
	if c.AbortsOnRevoke, c.AfterFailedSend = b.abortsOnRevoke, b.afterFailedSend; !b.kip447 && c.AfterFailedSend == model.BumpEpoch {
		c.AfterFailedSend = model.Stop
	}
	return nil
}

func (b *binding) setAutoCommit(_ string, i int) error {
	c := &b.config
	switch {
	case i != 1:
		return nil
	case b.timer >= model.Marked:
		return fmt.Errorf("%s has no automatic commit but that of commit=auto", b.Client)
	case b.Value("commit") == "auto":
		c.Commit = b.timer
	case c.Commit == model.Marked:
		return errors.New("commit=marked is an automatic commit already")
	default:
		c.AutoCommit, c.Timer = true, b.timer
	}
	c.CommitsOnRevoke, c.CommitsStart = true, false
	return nil
}

func (b *binding) setProtocol(value string, i int) error {
	b.config.Protocol = model.GroupProtocol(i)
	switch {
	case b.config.Protocol > b.newest:
		return fmt.Errorf("%s does not have the group protocol %s", b.Client, value)
	case b.config.Protocol != model.Incremental:
		return nil
	case !b.consumerProtocol:
		return fmt.Errorf("the group protocol consumer needs Kafka 4.0, not %s", b.Kafka)
	}
	b.config.AssignmentEpochs = b.assignmentEpochs
	return nil
}

func (b *binding) needsKIP447(wanted bool, has support, what string) error {
	switch {
	case wanted && !b.kip447:
		return errors.New("Kafka " + b.Kafka.String() + " has no " + what + "; that came with 2.5")
	case wanted && has == never:
		return fmt.Errorf("%s cannot ask for %s", b.Client, what)
	}
	return nil
}
