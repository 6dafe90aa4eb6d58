package saved

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"kafkamc/check"
	"kafkamc/internal/text/markup"
)

// maxMissing is how many missing shards an error names.
const maxMissing = 10

// File is a shard's document, with the name by which errors refer to it.
type File struct {
	Name string
	Document
}

// Merge returns what one run would have given. It needs each shard once, in any order.
func Merge(files []File) (Document, error) {
	for _, f := range files {
		if f.Shard == nil {
			return Document{}, fmt.Errorf(`%s: not a shard, but a whole run; "mc trace" shows it`, f.Name)
		}
		if err := sameRun(files[0], f); err != nil {
			return Document{}, fmt.Errorf("%s and %s are not shards of one run: %w", files[0].Name, f.Name, err)
		}
	}
	files = slices.Clone(files)
	slices.SortStableFunc(files, func(a, b File) int { return a.Shard.Index - b.Shard.Index })
	if err := eachOnce(files); err != nil {
		return Document{}, err
	}
	merged := files[0].Document
	merged.Shard, merged.Results = nil, nil
	for i := range files[0].Results {
		parts := make([]check.Result, len(files))
		for j, f := range files {
			parts[j] = f.Results[i]
		}
		whole, err := check.Merge(parts...)
		if err != nil {
			return Document{}, fmt.Errorf("%w; were they all made by the same mc?", err)
		}
		for _, part := range parts {
			whole.Warn(slices.DeleteFunc(slices.Clone(part.Warnings), func(w string) bool { return !strings.HasSuffix(w, again) })...)
		}
		merged.Results = append(merged.Results, whole)
	}
	return merged, nil
}

func eachOnce(files []File) error {
	names := map[int]string{}
	for _, f := range files {
		if other, ok := names[f.Shard.Index]; ok {
			return fmt.Errorf("%s and %s are both shard %s", other, f.Name, f.Shard)
		}
		names[f.Shard.Index] = f.Name
	}
	count := files[0].Shard.Count
	var missing []check.Shard
	for index := 1; index <= count && len(missing) < maxMissing; index++ {
		if _, ok := names[index]; !ok {
			missing = append(missing, check.Shard{Index: index, Count: count})
		}
	}
	switch absent := count - len(files); {
	case absent == 0:
		return nil
	case absent == 1:
		return fmt.Errorf("shard %s is missing", missing[0])
	case absent > maxMissing:
		return fmt.Errorf("shards %s and %d more are missing", markup.Join(missing, ", "), absent-maxMissing)
	default:
		return fmt.Errorf("shards %s are missing", markup.Join(missing, ", "))
	}
}

func sameRun(a, b File) error {
	switch {
	case a.Command != b.Command:
		return fmt.Errorf(`one is from "mc %s" and the other from "mc %s"`, a.Command, b.Command)
	case a.Shard.Count != b.Shard.Count:
		return fmt.Errorf("one is shard %s and the other %s", a.Shard, b.Shard)
	case len(a.Results) != len(b.Results):
		return fmt.Errorf("one has %s and the other %d", markup.Count(len(a.Results), "result"), len(b.Results))
	}
	for i := range a.Results {
		if err := check.SameQuestion(a.Results[i], b.Results[i]); err != nil {
			return err
		}
	}
	if !bytes.Equal(canonical(a.Expectations), canonical(b.Expectations)) {
		return errors.New("they expect different verdicts")
	}
	return nil
}

// canonical makes JSON comparable whatever its spacing and line ends.
func canonical(value jsontext.Value) jsontext.Value {
	compact := value.Clone()
	if compact.Canonicalize() != nil {
		return value
	}
	return compact
}
