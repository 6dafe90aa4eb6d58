// Package output reads what Kafka's tools and clients print.
package output

import "kafkamc/internal/sources/source"

// Read finds no sections if text is no such output. One paste may hold several kinds.
func Read(text source.Passage) (source.Findings, error) {
	found := readDumps(text)
	described, err := readDescriptions(text)
	found.Join(described)
	found.Join(readConsumerDumps(text))
	for _, s := range found.Sections {
		s.Scope = text.Name // Each paste may be from another cluster.
	}
	return found, err
}
