package check_test

import (
	"context"
	"fmt"
	"log"

	"kafkamc/check"
	"kafkamc/invariants"
)

func ExampleRun() {
	result, err := check.Run(context.Background(), check.Request{
		Settings:   map[string]string{"acks": "1", "rf": "3", "min-isr": "2"},
		Limits:     check.Limits{Records: new(1), Faults: []string{"crash:1"}},
		Properties: []invariants.Property{invariants.NoLostAck},
	}, check.Options{})
	if err != nil {
		log.Fatal(err)
	}
	outcome := result.Properties[invariants.NoLostAck]
	fmt.Println(outcome.Verdict, "by", outcome.BreaksWith)
	for i, step := range outcome.Trace.Steps {
		fmt.Println(i+1, step.Text)
	}
	fmt.Println(outcome.Trace.Conclusion)
	// Output:
	// violated by [1 crash]
	// 1 producer sends A to b1
	// 2 b1 appends A at offset 0
	// 3 producer gets the ack for A
	// 4 b1 crashes
	// 5 controller fences b1 and elects b2
	// 6 b2 starts to lead
	// A was acknowledged in step 3, but the leader, b2, does not have it.
}
