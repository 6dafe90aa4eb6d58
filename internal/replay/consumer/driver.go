// Package consumer runs the consumer and the producer of a real client library in a process of their own, one
// call at a time. _drivers/README.md has the calls.
package consumer

import (
	"context"
	"embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"kafkamc/internal/replay/install"
	"kafkamc/internal/replay/producer"
	"kafkamc/internal/settings/clients"
	"kafkamc/internal/settings/release"
)

//go:embed _drivers/java/*.java _drivers/python/*.py _drivers/go/*/*.go
var sources embed.FS

// drivers have the folder of each library's driver, its file, and the name by which the language runs it.
var drivers = map[clients.Library]struct{ folder, file, main string }{
	clients.Java:       {"java", "Pipeline.java", "Pipeline.java"},
	clients.Librdkafka: {"python", "pipeline_librdkafka.py", "pipeline_librdkafka.py"},
	clients.KafkaGo:    {"go", "kafkagoreader/main.go", "kafkagoreader"},
}

// HasDriver reports whether the library's consumer can be run.
func HasDriver(l clients.Library) bool { return drivers[l].file != "" }

// Driver is a client library that is ready to run.
type Driver struct {
	// Client has the release that runs.
	Client  clients.Client
	command func() *exec.Cmd
}

// Install gets a library, unless the cache has it. For Java it puts the driver's source in dir, and takes the brokers' own client.
func Install(ctx context.Context, l clients.Library, v release.Version, kafka install.Kafka, dir string, notify func(string)) (Driver, error) {
	d := drivers[l]
	source, err := sources.ReadFile("_drivers/" + d.folder + "/" + d.file)
	if err != nil {
		return Driver{}, err
	}
	if l == clients.Java {
		path := filepath.Join(dir, d.main)
		return Driver{clients.Client{Version: kafka.Version}, func() *exec.Cmd { return kafka.Command(path) }}, os.WriteFile(path, source, 0o644)
	}
	program := producer.Package(l, v)
	program.Sources, program.Main = map[string]string{d.file: string(source)}, d.main
	command, err := program.Install(ctx, notify)
	return Driver{clients.Client{Library: l, Version: program.Version}, command}, err
}

// Config has the settings that every driver takes.
type Config struct {
	Bootstrap, ClientID, Group, Input, Output string
	// Commit is auto, marked or manual. Protocol is eager, cooperative or consumer.
	Commit, Protocol string
	// Reset and Isolation are auto.offset.reset and isolation.level.
	Reset, Isolation string
	// GroupMetadata is sent with the offsets of a transaction.
	GroupMetadata bool
	// Timer is the interval of heartbeats and automatic commits. Call limits each call of the producer.
	Timer, Session, Transaction, Call time.Duration
	// Log is the file that takes the client's log.
	Log string
}

func (c Config) environment() []string {
	return strings.Fields(fmt.Sprintf("BOOTSTRAP=%s CLIENT_ID=%s GROUP=%s INPUT=%s OUTPUT=%s COMMIT=%s PROTOCOL=%s RESET=%s ISOLATION=%s "+
		"GROUP_METADATA=%t TIMER_MS=%d SESSION_MS=%d TRANSACTION_MS=%d CALL_MS=%d",
		c.Bootstrap, c.ClientID, c.Group, c.Input, c.Output, c.Commit, c.Protocol, c.Reset, c.Isolation,
		c.GroupMetadata, c.Timer.Milliseconds(), c.Session.Milliseconds(), c.Transaction.Milliseconds(), c.Call.Milliseconds()))
}
