package sources

import (
	"fmt"
	"slices"
	"strings"

	"kafkamc/internal/settings"
	"kafkamc/internal/settings/clients"
	"kafkamc/internal/sources/source"
	"kafkamc/model"
)

// leftOpen is what the input does not say of a producer or a cluster that it describes. A side that it does not
// describe is a what-if, with the defaults of the flags.
func (c Configuration) leftOpen(r settings.Resolved, values []settings.Value, more []settings.Fact) *settings.Open {
	var facts []settings.Fact
	for _, s := range c.Sections {
		more = append(more, s.Open...)
	}
	for _, fact := range slices.Concat(c.clusterFacts(r), c.clientFacts(r), more) {
		// A client that a flag names may still lack its release.
		if fact.Key == settings.Client || topRank(values, fact.Key) < settings.RankOverride {
			facts = append(facts, fact)
		}
	}
	// Thousands of topics share a few values, and so the search of their alternatives.
	key := fmt.Append(nil, facts, c.nodes())
	for _, v := range values {
		key = append(append(append(key, v.Key...), v.Text...), byte(v.Rank))
	}
	if c.opens[string(key)] == nil {
		c.opens[string(key)] = settings.NewOpen(r, facts, func(changes ...settings.Value) (settings.Resolved, error) {
			other, _, err := c.resolveValues(settings.Replacing(values, changes))
			return other, err
		})
	}
	return c.opens[string(key)]
}

func (c Configuration) describes(role source.Role) bool {
	return slices.ContainsFunc(c.Sections, func(s *source.Section) bool { return s.Role == role })
}

// Describes reports whether a file or a live cluster describes the producer, and the topic or its cluster.
func (c Configuration) Describes() (producer, cluster bool) {
	return c.describes(source.Producer), c.describes(source.Broker) || c.describes(source.Topic)
}

func (c Configuration) clusterFacts(r settings.Resolved) []settings.Fact {
	if _, described := c.Describes(); !described {
		return nil
	}
	// Raising the release does not switch ELR on, so an upgraded cluster has none.
	facts := []settings.Fact{settings.AnyRelease(), settings.OnOrOff(settings.ZooKeeper), settings.OnOrOff(settings.ELR)}
	// A topic as Kafka's tools list it shows what it inherits. A topic as it is to be created does not.
	listed := slices.ContainsFunc(c.Sections, func(s *source.Section) bool { return s.Live && s.Has(settings.RF) })
	if !listed && !c.describes(source.Broker) {
		facts = append(facts, settings.OnOrOff(settings.UncleanElection), settings.UpTo(settings.MinISR, r.Settings.RF))
	}
	if r.Origins[settings.RF.JSON()] == settings.Assumed {
		facts = append(facts, settings.UpTo(settings.RF, model.MaxRF))
	}
	return slices.DeleteFunc(facts, func(f settings.Fact) bool {
		origin := r.Origins[f.Key.JSON()]
		return origin != settings.Assumed && !strings.HasPrefix(origin, settings.KafkaDefault)
	})
}

func (c Configuration) clientFacts(r settings.Resolved) []settings.Fact {
	client := r.Settings.Client
	if described, _ := c.Describes(); !described || !client.Version.IsZero() {
		return nil
	}
	candidates := client.Releases()
	if r.Origins[settings.Client.JSON()] == settings.Assumed {
		// It reads the same keys as Java, from the same kind of file.
		candidates = append(candidates, clients.Client{Library: clients.Librdkafka}.Releases()...)
	}
	fact := settings.Fact{Key: settings.Client}
	for _, candidate := range candidates {
		fact.Values = append(fact.Values, candidate.String())
	}
	return []settings.Fact{fact}
}
