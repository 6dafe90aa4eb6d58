package producer

import (
	"slices"
	"strings"
	"testing"
)

func TestReportsAreFoundAmongLogLines(t *testing.T) {
	const printed = "ready\r\nacked t 0 A 1\r\nINFO Kafka started\nacked t 0 B soon\nfailed t 0 B NetworkException\nacked t 0 C -1\nacked t 1 D 4\n"
	var (
		a   Application
		got []Report
	)
	a.read(strings.NewReader(printed), func(at Partition, r Report) {
		if at == (Partition{Topic: "t"}) {
			got = append(got, r)
		}
	})
	want := []Report{{Record: "A", Offset: 1}, {Record: "B", Exception: "NetworkException"}, {Record: "C", Offset: -1}}
	if !a.Ready() || !slices.Equal(got, want) {
		t.Errorf("got %v, want %v; ready: %t", got, want, a.Ready())
	}
}
