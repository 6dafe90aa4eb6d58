package output

import (
	"strings"

	"kafkamc/internal/settings"
	"kafkamc/internal/sources/source"
)

// consumerKeys start with those that every release logs.
var consumerKeys = []settings.Key{source.GroupID, source.AutoCommit, source.OffsetReset, source.Isolation, source.Assignors, source.GroupProtocol}

const alwaysLogged = 5

// readConsumerDumps leaves out a consumer without a group, which commits nothing.
func readConsumerDumps(text source.Passage) (found source.Findings) {
	if !strings.Contains(text.Body, ConsumerDumpHeader) {
		return found
	}
	seen := map[string]bool{}
	for _, d := range findDumps(text, ConsumerDumpHeader) {
		s := &source.Section{Role: source.Consumer, App: d.value(string(source.GroupID)), Live: true, Marker: d.header}
		signature := "java"
		if d.client != nil {
			signature += ":" + d.client.version.String()
		}
		s.Add(settings.Client, signature, settings.RankFile, d.header.String())
		for i, key := range consumerKeys {
			if p, ok := d.pairs.Last(string(key)); ok {
				s.Entries, signature = append(s.Entries, source.Dialect{Rank: settings.RankFile}.TakeForPipeline(s, key, p)), signature+" "+p.Raw
			} else if i < alwaysLogged && s.Doubts == nil {
				s.Doubts = []source.Doubt{{Place: d.header, Keys: source.ConsumerSettings, Cause: "the dump is cut short: it lacks " + string(key)}}
			}
		}
		if found.Known, found.Kafka = true, true; !seen[signature] && s.App != "null" {
			found.AddConsumer(s)
		}
		seen[signature] = true
	}
	return found
}
