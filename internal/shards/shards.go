// Package shards joins the saved results of the shards of one run.
package shards

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"kafkamc/internal/check"
	"kafkamc/internal/markup"
	"kafkamc/internal/result"
	"kafkamc/internal/settings"
)

// maxMissing is how many missing shards an error names.
const maxMissing = 10

// File is a shard's document, with the name by which errors refer to it.
type File struct {
	Name string
	result.Document
}

// Merge returns what one run would have given. It needs each shard once, in any order.
func Merge(files []File) (result.Document, error) {
	for _, f := range files {
		if f.Shard == nil {
			return result.Document{}, fmt.Errorf(`%s: not a shard, but a whole run; "mc trace" shows it`, f.Name)
		}
		if err := sameRun(files[0], f); err != nil {
			return result.Document{}, fmt.Errorf("%s and %s are not shards of one run: %w", files[0].Name, f.Name, err)
		}
	}
	files = slices.Clone(files)
	slices.SortStableFunc(files, func(a, b File) int { return a.Shard.Index - b.Shard.Index })
	if err := eachOnce(files); err != nil {
		return result.Document{}, err
	}
	merged := files[0].Document
	merged.Shard, merged.Results = nil, nil
	for i := range files[0].Results {
		parts := make([]result.Result, len(files))
		for j, f := range files {
			parts[j] = f.Results[i]
		}
		whole := check.Merge(parts)
		if whole.Incomplete != nil && whole.Incomplete.Reason == result.OtherShards {
			return result.Document{}, fmt.Errorf("no shard searched %s for %s; were they all made by the same mc?",
				whole.Incomplete.Unfinished[0], whole.Name)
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
	var missing []result.Shard
	for index := 1; index <= count && len(missing) < maxMissing; index++ {
		if _, ok := names[index]; !ok {
			missing = append(missing, result.Shard{Index: index, Count: count})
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

// sameRun compares the questions, but not the origins: shards may run in different folders.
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
		if err := sameQuestion(a.Results[i], b.Results[i]); err != nil {
			return err
		}
	}
	if !bytes.Equal(canonical(a.Expectations), canonical(b.Expectations)) {
		return errors.New("they expect different verdicts")
	}
	return nil
}

func sameQuestion(a, b result.Result) error {
	for _, key := range settings.Keys() {
		if x, y := a.Settings.Text(key), b.Settings.Text(key); x != y {
			return fmt.Errorf("%s is %q in one and %q in the other", key, x, y)
		}
	}
	switch {
	case a.Name != b.Name:
		return fmt.Errorf("one has %q where the other has %q", a.Name, b.Name)
	case a.Model != b.Model:
		return errors.New("they were made by releases of mc whose models differ")
	case a.Bounds != b.Bounds:
		return fmt.Errorf("the bounds of %s differ", a.Name)
	case !slices.Equal(slices.Sorted(maps.Keys(a.Properties)), slices.Sorted(maps.Keys(b.Properties))):
		return fmt.Errorf("the properties checked for %s differ", a.Name)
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
