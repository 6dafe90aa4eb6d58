package pipeline_test

import (
	"strings"
	"testing"

	"kafkamc/check"
	"kafkamc/pipeline"
)

// request reads "commit=transaction kafka=3.9".
func request(settings string, faults ...string) check.Request {
	r := check.Request{Settings: map[string]string{}, Limits: check.Limits{Faults: faults}}
	for word := range strings.FieldsSeq(settings) {
		key, value, _ := strings.Cut(word, "=")
		r.Settings[key] = value
	}
	return r
}

func benchmark(b *testing.B, name string, r check.Request) {
	b.Run(name, func(b *testing.B) {
		for b.Loop() {
			result, err := pipeline.Run(b.Context(), r, check.Options{Workers: 2, Memory: 1 << 30})
			if err != nil || result.Incomplete != nil {
				b.Fatal(err, result.Incomplete)
			}
			b.ReportMetric(float64(result.Stats.States), "states")
		}
	})
}

// BenchmarkDefaults asks the default question of each client, without and with transactions.
func BenchmarkDefaults(b *testing.B) {
	for _, client := range pipeline.Clients() {
		benchmark(b, client+"/auto", request("client="+client))
		if client != "kafka-go" {
			benchmark(b, client+"/transaction", request("commit=transaction client="+client))
		}
	}
}

func BenchmarkThreeFaults(b *testing.B) {
	for _, kafka := range []string{"4.4", "3.9"} {
		r := request("commit=transaction kafka=" + kafka)
		r.Limits.MaxFaults = new(3)
		benchmark(b, kafka, r)
	}
}
