package kafkatest

import (
	"testing"

	"kafkamc/check"
	"kafkamc/internal/spec"
	"kafkamc/internal/spec/verify"
)

// SearchSpecs returns the checks of some specs that take a search, each with its traces.
func SearchSpecs(t *testing.T, paths ...string) []*verify.Check {
	t.Helper()
	all, err := spec.LoadAll(paths)
	if err != nil {
		t.Fatal(err)
	}
	checks, err := verify.Plan(all...)
	for _, c := range checks {
		c.Traced = true
	}
	if err == nil {
		err = verify.Run(t.Context(), checks, check.Options{})
	}
	if err != nil {
		t.Fatal(err)
	}
	return verify.Searched(checks)
}
