package forms

import (
	"slices"

	"kafkamc/internal/sources/source"
)

// Property is one key of a Java properties file.
type Property struct {
	Name, Value string
	Place       source.Place
	// Err says why the value could not be read. It never quotes the value.
	Err error
}

// Properties lists the keys of a Java properties file in order, whatever they configure.
func Properties(file *source.File) []Property {
	var list []Property
	for _, p := range slices.Concat(parseProperties(passage{file: file, body: file.Text, firstLine: 1})...) {
		list = append(list, Property{Name: p.spelled, Value: p.raw, Place: p.place, Err: p.err})
	}
	return list
}
