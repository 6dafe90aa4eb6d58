// Package lines has the settings and the lines that all drivers share.
package lines

import (
	"bufio"
	"fmt"
	"log"
	"os"
	"strconv"
	"strings"
	"time"
)

// The settings.
var (
	Bootstrap       = os.Getenv("BOOTSTRAP")
	Acks            = number("ACKS")
	Idempotence     = os.Getenv("IDEMPOTENCE") == "true"
	Retries         = number("RETRIES")
	MaxInFlight     = number("MAX_IN_FLIGHT")
	RequestTimeout  = millis("REQUEST_TIMEOUT_MS")
	DeliveryTimeout = millis("DELIVERY_TIMEOUT_MS")
	Pause           = millis("PAUSE_MS")
)

func number(name string) int {
	n, err := strconv.Atoi(os.Getenv(name))
	if err != nil {
		log.Fatal(err)
	}
	return n
}

func millis(name string) time.Duration { return time.Duration(number(name)) * time.Millisecond }

// Message is a record with its place.
type Message struct {
	Topic     string
	Partition int32
	Record    string
}

// Report tells the outcome.
func (m Message) Report(offset int64, err error) {
	if err != nil {
		fmt.Println("failed", m.Topic, m.Partition, m.Record, strings.Join(strings.Fields(err.Error()), "_"))
		return
	}
	if Acks == 0 {
		offset = -1
	}
	fmt.Println("acked", m.Topic, m.Partition, m.Record, offset)
}

var retries = make(chan struct{})

// AwaitRetry holds back an attempt until the driver is told to let one go.
func AwaitRetry() { <-retries }

// Refresh is set by a driver whose client does not ask for metadata all the time.
var Refresh = func() {}

// Serve hands over each record, until the input ends.
func Serve(send func(Message)) {
	fmt.Println("ready")
	for input := bufio.NewScanner(os.Stdin); input.Scan(); {
		var (
			verb string
			m    Message
		)
		if _, err := fmt.Sscan(input.Text(), &verb, &m.Topic, &m.Partition, &m.Record); err != nil {
			log.Fatal(err)
		}
		switch verb {
		case "send":
			send(m)
		case "refresh":
			Refresh()
		case "retry":
			select {
			case retries <- struct{}{}:
			default:
			}
		}
	}
}
