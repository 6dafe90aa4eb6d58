package settings

import (
	"strings"

	"kafkamc/internal/settings/release"
)

// OlderSettings are these settings on each older line of Kafka that can have them, newest first. There
// are none unless the release was assumed.
func (r Resolved) OlderSettings() (older []Settings) {
	if r.Origins[Kafka.JSON()] != Assumed {
		return nil
	}
	for _, line := range release.LinesBefore(r.Settings.Kafka) {
		s := r.Settings
		if s.Kafka = line; r.Origins[ZooKeeper.JSON()] == Assumed {
			s.ZooKeeper = !s.behaviour().KRaft
		}
		if strings.HasPrefix(r.Origins[ELR.JSON()], KafkaDefault) {
			s.ELR = s.behaviour().ELRByDefault
		}
		if s.ZooKeeper {
			s.Controllers = ""
		}
		_, err := s.story()
		if b := s.behaviour(); err == nil && (s.ZooKeeper || b.KRaft) && (!s.ELR || b.HasELR) {
			older = append(older, s)
		}
	}
	return older
}
