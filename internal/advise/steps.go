package advise

import (
	"cmp"
	"fmt"

	"al.essio.dev/pkg/shellescape"

	"kafkamc/internal/settings"
	"kafkamc/internal/settings/clients"
	"kafkamc/internal/sources/source"
)

const bootstrap = `--bootstrap-server "$BOOTSTRAP_SERVER"`

// flag is the change as mc takes it.
func (c Change) flag() string {
	switch c.To {
	case "true":
		return "--" + string(c.Key)
	case "false":
		return "--" + string(c.Key) + "=false"
	}
	return "--" + string(c.Key) + " " + shellescape.Quote(c.To)
}

// inKafka is the new value as a configuration file takes it.
func (c Change) inKafka() string {
	if c.Key == settings.Fsync {
		return "1" // flush.messages
	}
	return c.To
}

// step words a change that the patch cannot make at this site.
func (s site) step(change Change) Step {
	name, value := s.Slots[change.Key].Name, change.inKafka()
	switch {
	case s.entry != nil && s.entry.Variable != "":
		return Step{Text: fmt.Sprintf("Set the environment variable %s to %s.", s.entry.Variable, value)}
	case s.Live && s.Role == source.Producer:
		return Step{Text: fmt.Sprintf("Set %s=%s in the configuration of producer %s.", name, value, s.Name)}
	case s.Live && s.Role == source.Topic && change.Key == settings.RF:
		return Step{Text: fmt.Sprintf("Give each partition of %s %s replicas, with kafka-reassign-partitions.sh.", s.Name, value)}
	case s.Live && s.Role == source.Topic:
		return Step{"Change topic " + s.Name + ":", alterConfig("topics --entity-name "+shellescape.Quote(s.Name), name, value)}
	case s.Live && change.Key != settings.RF && (s.entry == nil || s.entry.Rank == settings.RankClusterDefault):
		return Step{"Change the cluster's default:", alterConfig("brokers --entity-default", name, value)}
	case s.entry != nil:
		return Step{Text: fmt.Sprintf("Set %s to %s at %s.", cmp.Or(s.entry.Name, name), value, s.entry.Origin)}
	}
	where := [...]string{source.Producer: "the producer", source.Broker: "the brokers", source.Topic: "topic " + s.Name}[s.Role]
	return Step{Text: fmt.Sprintf("Add %s=%s to the configuration of %s.", name, value, where)}
}

func alterConfig(entity, name, value string) string {
	return fmt.Sprintf("kafka-configs.sh %s --alter --entity-type %s --add-config %s=%s", bootstrap, entity, name, value)
}

var topicNames = map[settings.Key]string{
	settings.RF:              "the replication factor",
	settings.MinISR:          "min.insync.replicas",
	settings.UncleanElection: "unclean.leader.election.enable",
	settings.Fsync:           "flush.messages",
}

// stepWithoutFile words a change in the terms of Kafka or the client.
func (g goal) stepWithoutFile(change Change) Step {
	const upgrade = "kafka-features.sh " + bootstrap + " upgrade "
	switch change.Key {
	case settings.ELR:
		return Step{"Switch on eligible leader replicas:", upgrade + "--feature eligible.leader.replicas.version=1"}
	case settings.Kafka:
		return Step{
			fmt.Sprintf("Upgrade the controllers and brokers to Kafka %s or later, and then finalise that, which switches on ELR:", change.To),
			upgrade + "--release-version " + change.To,
		}
	case settings.Client:
		fixed := g.option.Settings.Client
		return Step{Text: fmt.Sprintf("Upgrade %s to %s or later.", fixed.Library, fixed.Version)}
	case settings.Zones:
		return Step{Text: fmt.Sprintf("Put the replicas of %s in zones %s, with kafka-reassign-partitions.sh. Add brokers where a zone has too few.",
			g.Partitions(), change.To)}
	case settings.Controllers:
		return Step{Text: fmt.Sprintf("Run the controller quorum on dedicated nodes, with one voter in each of the zones %s.", change.To)}
	default:
	}
	if name, ok := topicNames[change.Key]; ok {
		return Step{Text: fmt.Sprintf("On the topic, set %s to %s.", name, change.inKafka())}
	}
	client := g.option.Settings.Client
	if client.Library == clients.FranzGo && change.Key == settings.Idempotence {
		return Step{Text: "In the producer, remove DisableIdempotentWrite."}
	}
	options := client.Profile().Options
	name := map[settings.Key]string{
		settings.Acks: options.Acks, settings.Retries: options.Retries,
		settings.Idempotence: options.Idempotence, settings.MaxInFlight: options.MaxInFlight,
	}[change.Key]
	return Step{Text: fmt.Sprintf("In the producer, set %s to %s.", name, change.To)}
}
