package verify

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"kafkamc/internal/saved"
)

// Document stores the checks with their results, so that shards can be compared with their specs
// once merged, on a machine that does not have the specs.
func Document(checks []*Check) (saved.Document, error) {
	expectations, err := json.Marshal(checks, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	return saved.Document{Results: Results(checks), Expectations: expectations}, err
}

// FromDocument reads back what Document stored.
func FromDocument(d saved.Document) ([]*Check, error) {
	var stored []Check
	if err := json.Unmarshal(d.Expectations, &stored); err != nil {
		return nil, errors.New(`the saved "expectations" are missing or damaged`)
	}
	checks := make([]*Check, len(stored))
	for i := range stored {
		if checks[i] = &stored[i]; stored[i].Pipeline != nil {
			stored[i].Result = stored[i].Pipeline.Result()
		}
	}
	searched := withQuestion(checks)
	if len(searched) != len(d.Results) {
		return nil, fmt.Errorf("the saved expectations are for %d results, not %d", len(searched), len(d.Results))
	}
	for i, c := range searched {
		c.Result = d.Results[i]
	}
	return checks, nil
}
