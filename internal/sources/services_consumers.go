package sources

import (
	"slices"
	"strings"

	"kafkamc/internal/settings"
	"kafkamc/internal/sources/source"
)

// This file holds a service's code against the consumers that its files describe.

// applyToConsumers gives consumers their clients, drops those that are only presumed, and adds those that are only in code.
func (all services) applyToConsumers(found *source.Findings, ordered []*service) {
	own := map[*service][]*source.Section{}
	found.Consumers = slices.DeleteFunc(slices.Clone(found.Consumers), func(s *source.Section) bool {
		home := all.of(s.File.Name)
		// Cloud Stream takes Boot's keys too.
		shadowed := s.Product == "spring-kafka" && slices.ContainsFunc(found.Consumers, func(other *source.Section) bool {
			return other.File == s.File && other.Product == "spring-cloud-stream"
		})
		if (s.Presumed || shadowed) && (home == nil || !home.has(codeFile.listens)) {
			return true
		}
		if s.Product != "connect" && !s.Live {
			own[home] = append(own[home], s)
		}
		return false
	})
	for _, v := range ordered {
		v.consuming = append(v.consuming, v.code...)
		for _, s := range own[v] {
			s.Doubts = append(s.Doubts, v.consumerDoubts(own[v])...)
			v.takeRelease(s)
		}
		if i := slices.IndexFunc(v.consuming, v.reads); i >= 0 && own[v] == nil {
			found.Consumers = append(found.Consumers, v.ownConsumer(v.consuming[i].Reads))
		}
	}
}

func (v *service) reads(f codeFile) bool {
	return f.Reads.File != nil && (f.namesKafka || v.build.Clients != nil)
}

// listens reports that the code has a listener of Spring's.
func (f codeFile) listens() bool {
	return containsAny(f.Text, []string{"@KafkaListener", "MessageListenerContainer"})
}

func (v *service) consumerDoubts(described []*source.Section) (doubts []source.Doubt) {
	for _, f := range v.consuming {
		if !v.reads(f) && !f.namesKafka {
			continue
		}
		if f.BuildsConsumer.File != nil && !slices.ContainsFunc(described, f.loads) {
			doubts = append(doubts, source.Doubt{Place: f.BuildsConsumer, Keys: source.ConsumerSettings, Cause: "the code makes a consumer without the settings of the files"})
		}
		doubts = append(doubts, f.ConsumerSettings...)
	}
	return doubts
}

// ownConsumer is one whose settings no file gives.
func (v *service) ownConsumer(place source.Place) *source.Section {
	s := &source.Section{Role: source.Consumer, File: place.File, Marker: place, Unread: true}
	d := source.Doubt{Place: place, Keys: source.ConsumerSettings, Folder: v.folder, Cause: "the code has a consumer, and no file gives its settings"}
	if v.nameClient(s); !s.Has(settings.Client) {
		d.Keys = append(slices.Clip(d.Keys), settings.Client)
	} else if e := impliedClient(s); v.has(codeFile.listens) {
		e.Text = strings.Replace(e.Text, "java", "spring-kafka", 1)
	}
	s.Doubts = []source.Doubt{d}
	return s
}
