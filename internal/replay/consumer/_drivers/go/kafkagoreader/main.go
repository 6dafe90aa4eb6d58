// Drives kafka-go's Reader, and a Writer that waits for all replicas.
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/segmentio/kafka-go"
)

var (
	reader *kafka.Reader
	writer = &kafka.Writer{Addr: kafka.TCP(os.Getenv("BOOTSTRAP")), Topic: os.Getenv("OUTPUT"), RequiredAcks: kafka.RequireAll, BatchSize: 1}
	// reading is the call of the Reader that has not returned yet, if any. ReadMessage cannot be cancelled without losing its record.
	reading chan fetched
)

type fetched struct {
	kafka.Message
	err error
}

func main() {
	fmt.Println("= ok")
	for input := bufio.NewScanner(os.Stdin); input.Scan(); {
		words := strings.Fields(input.Text())
		if result, err := call(words[0], words[1:]); err == nil {
			fmt.Println("= ok", result)
		} else {
			log.Print(err)
			fmt.Println("= error", strings.ReplaceAll(err.Error(), " ", "_"))
		}
	}
}

func call(verb string, args []string) (string, error) {
	switch verb {
	case "subscribe":
		reader = kafka.NewReader(config())
		return "", nil
	case "poll":
		return poll()
	case "write":
		return "", writer.WriteMessages(context.Background(), kafka.Message{Value: []byte(args[0])})
	case "commit":
		return "", commit(args)
	case "close":
		return "", reader.Close()
	}
	return "", errors.ErrUnsupported
}

func config() kafka.ReaderConfig {
	millis := func(name string) time.Duration {
		d, _ := time.ParseDuration(os.Getenv(name) + "ms") // Zero is the default.
		return d
	}
	return kafka.ReaderConfig{
		Brokers: []string{os.Getenv("BOOTSTRAP")}, GroupID: os.Getenv("GROUP"), Topic: os.Getenv("INPUT"),
		Dialer:         &kafka.Dialer{ClientID: os.Getenv("CLIENT_ID")},
		StartOffset:    map[string]int64{"earliest": kafka.FirstOffset, "latest": kafka.LastOffset}[os.Getenv("RESET")],
		IsolationLevel: map[string]kafka.IsolationLevel{"read_committed": kafka.ReadCommitted}[os.Getenv("ISOLATION")],
		SessionTimeout: millis("SESSION_MS"), RebalanceTimeout: millis("SESSION_MS"), HeartbeatInterval: millis("TIMER_MS"),
		JoinGroupBackoff: millis("TIMER_MS"), MaxWait: 100 * time.Millisecond, ErrorLogger: log.Default(),
	}
}

func poll() (string, error) {
	if reading == nil {
		next, done := reader.FetchMessage, make(chan fetched, 1)
		if reading = done; os.Getenv("COMMIT") == "auto" {
			next = reader.ReadMessage
		}
		go func() {
			m, err := next(context.Background())
			done <- fetched{m, err}
		}()
	}
	select {
	case m := <-reading:
		reading = nil
		return fmt.Sprintf("%d:%d:%s", m.Partition, m.Offset, m.Value), m.err
	case <-time.After(20 * time.Millisecond):
		return "", nil
	}
}

// commit takes messages, and commits the offset after each.
func commit(args []string) error {
	messages := make([]kafka.Message, len(args))
	for i, arg := range args {
		if _, err := fmt.Sscanf(arg, "%d:%d", &messages[i].Partition, &messages[i].Offset); err != nil {
			return err
		}
		messages[i].Topic = os.Getenv("INPUT")
		messages[i].Offset--
	}
	return reader.CommitMessages(context.Background(), messages...)
}
