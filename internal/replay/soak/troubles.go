package soak

import (
	"os"
	"regexp"
	"strconv"

	"kafkamc/internal/replay/cluster"
	"kafkamc/internal/settings/clients"
)

// connection is a producer's to a broker.
type connection struct {
	producer string
	broker   cluster.Node
}

// disconnections find in a library's log the broker of a connection that has ended, and then any words for a timeout. A soak
// can run these libraries.
var disconnections = map[clients.Library]*regexp.Regexp{
	clients.Java:       regexp.MustCompile(`\] (?:Disconnecting from node|Cancelled in-flight PRODUCE .* due to node|Node) (\d+) (?:(due to request)|being dis|dis)`),
	clients.Librdkafka: regexp.MustCompile(`\|(?:FAIL|REQTMOUT)\|.*:\d+/(\d+): (?:(Timed out)|Disconnected)`),
	clients.FranzGo:    regexp.MustCompile(`a request to broker (\d+) has failed: (.*timeout)?`),
}

// trouble is how a connection ended. Of several, the greatest counts.
type trouble uint8

const (
	closed trouble = iota + 1
	timedOut
)

// troubles finds the connections that have failed or timed out since the last call.
func (l *load) troubles() (map[connection]trouble, error) {
	failed := map[connection]trouble{}
	for name, a := range l.producers {
		log, err := os.ReadFile(a.config.Log)
		if err != nil {
			return nil, err
		}
		for _, match := range disconnections[l.driver.Client.Library].FindAllSubmatch(log[a.logRead:], -1) {
			b, _ := strconv.Atoi(string(match[1])) // it is digits
			c, how := connection{name, cluster.Node(b)}, closed
			if match[2] != nil {
				how = timedOut
			}
			failed[c] = max(failed[c], how)
		}
		a.logRead = len(log)
	}
	return failed, nil
}
