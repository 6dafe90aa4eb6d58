package segment

import (
	"os"
	"slices"
	"testing"

	"kafkamc/internal/replay/segment/segmenttest"
)

func written(t *testing.T, values ...string) Log {
	t.Helper()
	log := Log{DataDir: t.TempDir(), Topic: "t"}
	if err := os.Mkdir(log.dir(), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(log.path(0), segmenttest.Log(values...), 0o644); err != nil {
		t.Fatal(err)
	}
	return log
}

func TestTearLeavesAHole(t *testing.T) {
	for _, c := range []struct {
		from, roll, end int
		want            []string
	}{
		{1, 2, 3, []string{"A", "_", "C"}},
		{1, 2, 2, []string{"A", "_"}},
		{0, 3, 3, []string{"_", "_", "_"}},
	} {
		log := written(t, "A", "B", "C")
		if err := log.Tear(c.from, c.roll, c.end); err != nil {
			t.Fatal(err)
		}
		if got, err := log.Values(); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v, %v", c, got, err)
		}
	}
}

func TestCutKeepsWholeBatches(t *testing.T) {
	values := []string{"earlier", "A", "B"}
	for keep := range len(values) + 2 {
		log := written(t, values...)
		if err := log.Cut(keep); err != nil {
			t.Fatal(err)
		}
		got, err := log.Read()
		if want := segmenttest.Log(values[:min(keep, len(values))]...); err != nil || !slices.Equal(got, want) {
			t.Errorf("keeping %d batches left %d bytes, %v; want %d", keep, len(got), err, len(want))
		}
	}
}

func TestABatchBeingWrittenIsNotRead(t *testing.T) {
	data, first := segmenttest.Log("A", "B"), len(segmenttest.Log("A"))
	for size := first; size < len(data); size++ {
		if got, err := Values(data[:size]); err != nil || !slices.Equal(got, []string{"A"}) {
			t.Fatalf("with %d of %d bytes: %v, %v; want [A]", size, len(data), got, err)
		}
	}
}

func TestADamagedRecordIsAnError(t *testing.T) {
	data := segmenttest.Log("A")
	data[headerSize] = 0x7e // the record's length, now past the batch's end
	if got, err := Values(data); err == nil {
		t.Errorf("got %v, want an error", got)
	}
}

func TestAMissingLogIsEmpty(t *testing.T) {
	log := Log{DataDir: t.TempDir(), Topic: "t"}
	if got, err := log.Values(); err != nil || len(got) != 0 {
		t.Errorf("got %v, %v; want nothing", got, err)
	}
	if err := log.Cut(0); err != nil {
		t.Error(err)
	}
}
