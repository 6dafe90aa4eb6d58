// Package segment reads Kafka's record batches, and does to a replica's files what a crash does.
package segment

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/twmb/franz-go/pkg/kbin"
	"github.com/twmb/franz-go/pkg/kmsg"

	"kafkamc/traces"
)

// Batch is one whole record batch, as it is on disk and in requests.
type Batch []byte

// Positions in a batch of message format 2.
const (
	lengthAt = 8
	// lengthFrom is the first byte that the length counts.
	lengthFrom  = 12
	headerSize  = 61
	controlFlag = 0x20
)

// Split returns the batches in data. It stops at one that is not whole, as a log being written has.
func Split(data []byte) []Batch {
	var batches []Batch
	for len(data) >= headerSize {
		size := lengthFrom + int64(binary.BigEndian.Uint32(data[lengthAt:]))
		if size < headerSize || size > int64(len(data)) {
			break
		}
		batches, data = append(batches, data[:size]), data[size:]
	}
	return batches
}

// Prefix returns the bytes of the first n batches in data, or of all if there are fewer.
func Prefix(data []byte, n int) []byte {
	batches, size := Split(data), 0
	for _, batch := range batches[:min(n, len(batches))] {
		size += len(batch)
	}
	return data[:size]
}

// Offset is the offset of the batch's first record.
func (b Batch) Offset() int64 { return int64(binary.BigEndian.Uint64(b)) }

// Decode returns the values of an uncompressed batch, and the offset after it. A control batch
// has no values.
func (b Batch) Decode() (values [][]byte, end int64, err error) {
	var batch kmsg.RecordBatch
	if err := batch.ReadFrom(b); err != nil {
		return nil, 0, fmt.Errorf("the batch at offset %d: %w", b.Offset(), err)
	}
	end = batch.FirstOffset + int64(batch.LastOffsetDelta) + 1
	if batch.Attributes&controlFlag != 0 {
		return nil, end, nil
	}
	for rest := batch.Records; len(rest) > 0; {
		var record kmsg.Record
		r := kbin.Reader{Src: rest}
		r.VarintBytes()
		if err := errors.Join(r.Complete(), record.ReadFrom(rest)); err != nil {
			return nil, 0, fmt.Errorf("a record of the batch at offset %d: %w", b.Offset(), err)
		}
		values, rest = append(values, record.Value), r.Src
	}
	return values, end, nil
}

// Values lists the values of all records in data, as text.
func Values(data []byte) ([]string, error) {
	texts, err := AppendValues([]string{}, data)
	return slices.DeleteFunc(texts, func(text string) bool { return text == traces.Hole }), err
}

// Pad fills the offsets up to end with holes.
func Pad(texts []string, end int) []string {
	return append(texts, slices.Repeat([]string{traces.Hole}, max(end-len(texts), 0))...)
}

// AppendValues adds the values of the records in data to those before them, each at its offset.
func AppendValues(texts []string, data []byte) ([]string, error) {
	for _, batch := range Split(data) {
		texts = Pad(texts, int(batch.Offset()))
		values, _, err := batch.Decode()
		if err != nil {
			return nil, err
		}
		for _, value := range values {
			texts = append(texts, string(value))
		}
	}
	return texts, nil
}
