package invariants

import (
	"testing"

	"kafkamc/model"
)

// AddRow adds a property for one test, and declares nothing about it.
func AddRow(t *testing.T, name string, broken func(*model.State) (Violation, bool)) Property {
	t.Helper()
	before := properties
	t.Cleanup(func() { properties = before })
	properties = append(properties, property{name: name, broken: broken})
	return Property(len(before))
}
