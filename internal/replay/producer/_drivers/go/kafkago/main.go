// Drives kafka-go.
package main

import (
	"context"
	"log"
	"net"

	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"

	"driver/lines"
)

// heldTransport makes each attempt to produce wait until the driver is told to let it go.
type heldTransport struct{ kafka.Transport }

func (t *heldTransport) RoundTrip(ctx context.Context, addr net.Addr, request kafka.Request) (kafka.Response, error) {
	if request.ApiKey() == protocol.Produce {
		lines.AwaitRetry()
	}
	return t.Transport.RoundTrip(ctx, addr, request)
}

func main() {
	writer := &kafka.Writer{
		Addr: kafka.TCP(lines.Bootstrap), RequiredAcks: kafka.RequiredAcks(lines.Acks), MaxAttempts: lines.Retries + 1,
		WriteTimeout: lines.RequestTimeout, WriteBackoffMin: lines.Pause, WriteBackoffMax: lines.Pause, BatchSize: 1, Async: true,
		// A request for metadata also has to be answered within this time.
		Transport: &heldTransport{kafka.Transport{MetadataTTL: 10 * lines.Pause}},
		Balancer:  kafka.BalancerFunc(func(m kafka.Message, _ ...int) int { return m.Partition }),
		Completion: func(batch []kafka.Message, err error) {
			for _, m := range batch {
				m.WriterData.(lines.Message).Report(m.Offset, err)
			}
		},
	}
	// The transport starts to ask for metadata with its first request.
	client := kafka.Client{Addr: writer.Addr, Transport: writer.Transport}
	if _, err := client.Metadata(context.Background(), &kafka.MetadataRequest{}); err != nil {
		log.Print(err)
	}
	lines.Serve(func(m lines.Message) {
		message := kafka.Message{Topic: m.Topic, Partition: int(m.Partition), Value: []byte(m.Record), WriterData: m}
		if err := writer.WriteMessages(context.Background(), message); err != nil {
			m.Report(-1, err)
		}
	})
}
