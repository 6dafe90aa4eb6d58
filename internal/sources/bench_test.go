package sources

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func BenchmarkTenThousandTopics(b *testing.B) {
	var topics, producers strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&topics, "Topic: t%d\tPartitionCount: 1\tReplicationFactor: 3\tConfigs: min.insync.replicas=2\n", i)
		fmt.Fprintf(&topics, "\tTopic: t%d\tPartition: 0\tLeader: 1\tReplicas: 1,2,3\tIsr: 1,2,3\n", i)
	}
	for i := range 5 {
		fmt.Fprintf(&producers, "kafka.p%d.producer.acks=all\n", i)
	}
	path := filepath.Join(b.TempDir(), "producers.properties")
	if err := os.WriteFile(path, []byte(producers.String()), 0o600); err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if all, err := Load(Input{Paths: []string{"-", path}, Stdin: strings.NewReader(topics.String())}); err != nil || len(all) != 50_000 {
			b.Fatal(len(all), err)
		}
	}
}
