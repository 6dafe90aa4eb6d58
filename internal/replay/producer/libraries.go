package producer

import (
	"cmp"
	"context"
	"embed"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"kafkamc/internal/replay/install"
	"kafkamc/internal/settings/clients"
	"kafkamc/internal/settings/release"
)

// The underscore keeps the drivers' imports out of this module.
//
//go:embed _drivers/java/*.java _drivers/python/*.py _drivers/js/*.cjs _drivers/go/*/*.go
var sources embed.FS

// Hold is how a client is kept from sending a retry before its time.
type Hold uint8

// The ways to hold a client.
const (
	// NoLeader shows the client metadata without a leader.
	NoLeader Hold = iota
	// DeadLeader shows it a leader that cannot be reached. Such a client also waits for its requests in
	// flight whenever the leader changes, so it is held only when an attempt is about to fail.
	DeadLeader
	// InDriver makes the driver wait for Retry. Without a leader, this client would use up its retries.
	InDriver
)

type library struct {
	registry install.Registry
	name     string
	// current is the release to run if the client names none.
	current      release.Version
	folder, main string
	hold         Hold
}

var kafkaGo = library{install.GoModules, "github.com/segmentio/kafka-go", release.V(0, 4, 51), "go", "kafkago", InDriver}

// libraries lacks the Java client, which comes with the brokers.
var libraries = map[clients.Library]library{
	clients.Librdkafka:       {install.PyPI, "confluent-kafka", release.V(2, 16, 2), "python", "drive_librdkafka.py", DeadLeader},
	clients.KafkaPython:      {install.PyPI, "kafka-python", release.V(3, 0, 13), "python", "drive_kafka_python.py", NoLeader},
	clients.AIOKafka:         {install.PyPI, "aiokafka", release.V(0, 15, 0), "python", "drive_aiokafka.py", NoLeader},
	clients.KafkaJS:          {install.NPM, "kafkajs", release.V(2, 2, 4), "js", "kafkajs.cjs", InDriver},
	clients.FranzGo:          {install.GoModules, "github.com/twmb/franz-go", release.V(1, 22, 4), "go", "franzgo", DeadLeader},
	clients.Sarama:           {install.GoModules, "github.com/IBM/sarama", release.V(1, 62, 0), "go", "sarama", InDriver},
	clients.KafkaGo:          kafkaGo,
	clients.KafkaGoNewWriter: kafkaGo,
}

// Expires reports whether the library can be given a delivery timeout.
func Expires(l clients.Library) bool { return libraries[l].hold != InDriver }

// Driver is a client library that is ready to run.
type Driver struct {
	// Client has the release that runs.
	Client  clients.Client
	Hold    Hold
	command func() *exec.Cmd
}

// Package is where a library comes from, as a program without sources. The zero version is the current one.
func Package(library clients.Library, v release.Version) install.Program {
	l := libraries[library]
	return install.Program{Registry: l.registry, Library: l.name, Version: cmp.Or(v, l.current)}
}

// Install gets the client's library, unless the cache has it. For Java it puts the driver's source in dir.
func Install(ctx context.Context, client clients.Client, kafka install.Kafka, dir string, notify func(string)) (Driver, error) {
	if client.Library == clients.Java {
		source := filepath.Join(dir, "Producer.java")
		driver := Driver{Client: clients.Client{Version: kafka.Version}, command: func() *exec.Cmd { return kafka.Command(source) }}
		return driver, os.WriteFile(source, []byte(read("java")["Producer.java"]), 0o644)
	}
	l := libraries[client.Library]
	program := Package(client.Library, client.Version)
	program.Sources, program.Main = read(l.folder), l.main
	if client.Product == "filebeat" && !program.Version.Before(release.V(1, 48, 0)) {
		program.Version = release.V(1, 47, 0) // the last that pipelines as Elastic's fork does
	}
	if client.Library == clients.Sarama && program.Version.Before(release.V(1, 40, 0)) {
		const main = "sarama/main.go"
		program.Library = "github.com/Shopify/sarama"
		program.Sources[main] = strings.Replace(program.Sources[main], l.name, program.Library, 1)
	}
	command, err := program.Install(ctx, notify)
	return Driver{clients.Client{Library: client.Library, Version: program.Version}, l.hold, command}, err
}

// read returns the files of a language by their paths. What is embedded can always be read.
func read(folder string) map[string]string {
	files := map[string]string{}
	language, _ := fs.Sub(sources, "_drivers/"+folder)
	_ = fs.WalkDir(language, ".", func(path string, entry fs.DirEntry, _ error) error {
		if text, _ := fs.ReadFile(language, path); !entry.IsDir() {
			files[path] = string(text)
		}
		return nil
	})
	return files
}
