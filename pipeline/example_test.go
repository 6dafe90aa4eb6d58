package pipeline_test

import (
	"context"
	"fmt"
	"log"

	"kafkamc/check"
	"kafkamc/pipeline"
)

// This example uses every name of this package that docs/library.md shows.
func ExampleRun() {
	request := check.Request{Settings: map[string]string{"client": "librdkafka", "new-group": "false"}}
	result, err := pipeline.Run(context.Background(), request, check.Options{})
	if err != nil {
		log.Fatal(err)
	}
	outcome := result.Properties[pipeline.AtLeastOnce]
	fmt.Println(outcome.Verdict, "by", outcome.BreaksWith, "in", outcome.SetupTrace.Len(), "steps")

	request.Settings["commit"] = "marked"
	question, err := pipeline.Protocol.Question(request)
	if err != nil {
		log.Fatal(err)
	}
	results, err := new(check.Checker).Answer(context.Background(), question)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(results[0].Properties[pipeline.AtLeastOnce].Verdict)
	// Output:
	// violated by [1 app-crash] in 6 steps
	// holds
}
