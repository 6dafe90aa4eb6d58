package segment

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Log is a partition in a node's log directory. It is too short for Kafka to roll it, so it has
// several segments only after a Tear.
type Log struct {
	DataDir, Topic string
	Partition      int
}

func (l Log) dir() string {
	return filepath.Join(l.DataDir, fmt.Sprintf("%s-%d", l.Topic, l.Partition))
}

func (l Log) path(base int) string { return filepath.Join(l.dir(), fmt.Sprintf("%020d.log", base)) }

// file is a segment.
type file struct {
	base int
	data []byte
}

// files are none if the node does not have the log. A running broker may remove one at any time.
func (l Log) files() ([]file, error) {
	entries, err := os.ReadDir(l.dir())
	var files []file
	for _, entry := range entries {
		name, isSegment := strings.CutSuffix(entry.Name(), ".log")
		if base, notNumber := strconv.Atoi(name); isSegment && notNumber == nil && err == nil {
			var data []byte
			data, err = os.ReadFile(l.path(base))
			files = append(files, file{base, data})
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return files, err
}

// Read returns the log's bytes.
func (l Log) Read() ([]byte, error) {
	files, err := l.files()
	var data []byte
	for _, f := range files {
		data = append(data, f.data...)
	}
	return data, err
}

// Values lists the values of the log's records by offset, up to where the next would be written.
func (l Log) Values() ([]string, error) {
	files, err := l.files()
	values := []string{}
	for i := 0; i < len(files) && err == nil; i++ {
		values, err = AppendValues(Pad(values, files[i].base), files[i].data)
	}
	return values, err
}

// Cut ends the log at an offset, as if the rest had never left the page cache. Indexes and
// snapshots that point past the cut are left for Kafka's recovery to deal with.
func (l Log) Cut(end int) error {
	files, err := l.files()
	for _, f := range files {
		if f.base > end {
			err = errors.Join(err, os.Remove(l.path(f.base)))
		} else {
			err = errors.Join(err, os.Truncate(l.path(f.base), int64(len(below(f.data, end)))))
		}
	}
	return err
}

// Tear leaves the files of a log that rolled at an offset and then lost power: the old segment ends
// at from, and the new one at end.
func (l Log) Tear(from, roll, end int) error {
	data, err := l.Read()
	if err != nil {
		return err
	}
	rolled := below(data, end)[len(below(data, roll)):]
	return errors.Join(l.Cut(from), os.WriteFile(l.path(roll), rolled, 0o644))
}

// below is the batches of data that start before an offset.
func below(data []byte, offset int) []byte {
	if n := slices.IndexFunc(Split(data), func(b Batch) bool { return b.Offset() >= int64(offset) }); n >= 0 {
		return Prefix(data, n)
	}
	return data
}

// Checkpoint writes the file from which a starting broker takes the high watermark of its only log.
func (l Log) Checkpoint(highWatermark int) error {
	const versionAndCount = "0\n1\n"
	text := fmt.Appendf(nil, "%s%s %d %d\n", versionAndCount, l.Topic, l.Partition, highWatermark)
	return os.WriteFile(filepath.Join(l.DataDir, "replication-offset-checkpoint"), text, 0o644)
}
