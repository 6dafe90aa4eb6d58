package chain

import (
	"regexp"

	"kafkamc/internal/settings"
	"kafkamc/internal/sources/source"
)

// This file says what the keys in a consumer's files mean, in the settings of a hop. A setting is written as
// KEY=VALUE. With further values after "|", only the code can say which it is, and the first is the likeliest. An
// empty value is the client's default.

const (
	// habits are those of an application that has a handler of its own.
	habits = "async=false|true on-error=|retry|skip|close|crash "
	// ownLoop are those of one that also makes the client's calls itself.
	ownLoop = habits + "rewind=committed|batch|none"
)

// products has what each leaves open, or fixes, before any key is read.
var products = map[string]string{
	"":                    ownLoop,
	"spring-kafka":        habits,
	"spring-cloud-stream": habits + "offset-reset=earliest",
	"quarkus":             "async=false|true",
	"kafka-streams":       "",
	"connect":             "effect=external",
}

// A meaning applies if its key has a value that matches. A value that no meaning of its key matches is a mistake.
type meaning struct {
	// product is "*" for all.
	product string
	key     settings.Key
	value   *regexp.Regexp
	sets    string
}

func is(pattern string) *regexp.Regexp { return regexp.MustCompile(`(?i)^(?:` + pattern + `)$`) }

// meanings apply in this order, and a later one outranks an earlier one.
var meanings = []meaning{
	{"", settings.Client, is(`java(:[23]\..*)?`), "group-metadata=|false"},
	{"*", settings.Client, is(`(librdkafka|dotnet).*`), "isolation=read_committed"},
	{"*", settings.Client, is(`.*`), ""},

	// With none, the consumer stops rather than skip a record.
	{"*", source.OffsetReset, is(`earliest|smallest|beginning|none|error`), "offset-reset=earliest"},
	{"*", source.OffsetReset, is(`latest|largest|end|by_duration:.+`), "offset-reset=latest"},
	{"*", source.Isolation, is(`read[_-]?committed`), "isolation=read_committed"},
	{"*", source.Isolation, is(`read[_-]?uncommitted`), "isolation=read_uncommitted"},
	// A group takes the first assignor that all members have, and only a cooperative one that stands alone changes the protocol.
	{"*", source.Assignors, is(`.+`), "group-protocol=eager"},
	{"*", source.Assignors, is(`\[?(class )?[\w.]*cooperative-?sticky\w*\]?`), "group-protocol=cooperative"},
	{"kafka-streams", source.Assignors, is(`.+`), "group-protocol="},
	{"*", source.GroupProtocol, is(`classic`), ""},
	{"*", source.GroupProtocol, is(`consumer`), "group-protocol=consumer"},

	{"*", source.AutoStore, is(`true`), ""},
	{"*", source.AutoStore, is(`false`), "commit=marked|before"},
	{"*", source.AutoCommit, is(`true|false`), ""},
	{"", source.AutoCommit, is(`false`), "commit=after|before"},
	{"spring-kafka", source.AutoCommit, is(`true`), "auto-commit=true"},
	{"spring-cloud-stream", source.AutoCommit, is(`true`), "auto-commit=true"},
	{"connect", source.AutoCommit, is(`true`), "auto-commit=true async=true"}, // A sink may buffer records until it is asked to flush.
	{"quarkus", source.AutoCommit, is(`true`), "auto-commit=true"},

	{"*", source.AckMode, is(`record|batch|time|count|count[_-]?time`), ""},
	{"*", source.AckMode, is(`manual([_-]?immediate)?`), "commit=after|before"},
	{"quarkus", source.CommitStrategy, is(`throttled|latest`), ""},
	{"quarkus", source.CommitStrategy, is(`ignore`), "commit=|transaction"},
	{"quarkus", source.FailureStrategy, is(`fail`), ""},
	// A record that ends in a dead letter topic has not had its effect.
	{"quarkus", source.FailureStrategy, is(`ignore|dead-letter-queue|delayed-retry-topic`), "on-error=skip"},
	{"connect", source.ErrorTolerance, is(`none`), ""},
	{"connect", source.ErrorTolerance, is(`all`), "on-error=skip"},

	// The client may use its transactions for the offsets, or only for what it writes.
	{"", source.TransactionalID, is(`.+`), "commit=transaction|after|before"},
	{"spring-kafka", source.TransactionalID, is(`.+`), "commit=transaction"},
	{"spring-cloud-stream", source.TransactionalID, is(`.+`), "commit=transaction"},
	{"*", source.TransactionalID, is(`.*`), ""},

	// From StreamsConfig, which overrides the isolation level under exactly-once.
	{"kafka-streams", source.Guarantee, is(`at_least_once`), ""},
	{"kafka-streams", source.Guarantee, is(`exactly_once(_v2|_beta)?`), "commit=transaction isolation=read_committed"},
	{"kafka-streams", source.Guarantee, is(`exactly_once`), "transactional-id=partition group-metadata=false"},
}

func init() {
	for _, key := range []settings.Key{source.ReadHandler, source.ProcessHandler, source.WriteHandler} {
		meanings = append(meanings, meaning{"*", key, is(`.*(LogAndFail\w*|DefaultProduction)ExceptionHandler`), ""},
			meaning{"*", key, is(`.*Continue.*|.*Dlq.*|.*Recovering.*`), "on-error=skip"})
	}
}

// anonymous is a binding of Spring Cloud Stream without a group. Each start makes a new one, at the end of the topic.
const anonymous = "offset-reset=latest new-group=true auto-commit=true"
