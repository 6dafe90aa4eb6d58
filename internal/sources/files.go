package sources

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/bmatcuk/doublestar/v4"

	"kafkamc/internal/sources/builds"
	"kafkamc/internal/sources/code"
	"kafkamc/internal/sources/inventory"
	"kafkamc/internal/sources/source"
	"kafkamc/internal/text"
)

// An arrival is how a file has come to be among the input.
type arrival uint8

const (
	named arrival = iota
	// incidental: a folder or a glob has brought it, so it need not be about Kafka.
	incidental
	// ignored: it is incidental, and a spec accepts it unread.
	ignored
	// referenced: another file refers to it.
	referenced
)

// A fileSet has each file once, however many paths lead to it.
type fileSet struct {
	Files    []*text.File
	arrivals map[*text.File]arrival
	byID     map[string]*text.File
	// unopened are the incidental files that may be about Kafka, and could not be opened.
	unopened []source.Doubt
	// unrelated counts the incidental files that were not kept.
	unrelated int
	// codeFolders have source code, whether or not it was kept.
	codeFolders map[string]bool
}

func newFileSet() *fileSet {
	return &fileSet{arrivals: map[*text.File]arrival{}, byID: map[string]*text.File{}, codeFolders: map[string]bool{}}
}

// add keeps the first of several ways to a file, unless a later one names it.
func (set *fileSet) add(file *text.File, how arrival) *text.File {
	id := ""
	if file.Path != "" {
		id = text.Identity(file.Path)
	}
	if known := set.byID[id]; known != nil {
		set.arrivals[known] = min(set.arrivals[known], how)
		return known
	}
	set.Files, set.arrivals[file], set.byID[id] = append(set.Files, file), how, file
	return file
}

// open is the source.Opener of the set.
func (set *fileSet) open(beside *text.File, path string) (*text.File, error) {
	if beside.Path == "" {
		return nil, fmt.Errorf("%s: %w", path, os.ErrNotExist)
	}
	folder := filepath.Dir(beside.Path)
	if relative, err := filepath.Rel(text.Identity(folder), path); err == nil { // The path was absolute.
		path, folder = relative, text.Identity(folder)
	}
	if known := set.byID[text.Identity(filepath.Join(folder, path))]; known != nil {
		return known, nil
	}
	file, err := text.OpenRegular(filepath.Join(filepath.Dir(beside.Name), path), filepath.Join(folder, path), source.MaxConfigBytes)
	if err != nil {
		return nil, err
	}
	return set.add(file, referenced), nil
}

// whole is all of one of the files.
func (set *fileSet) whole(file *text.File) source.Passage {
	whole := source.Whole(file)
	whole.Incidental = set.arrivals[file] != named
	return whole
}

func (in Input) locate(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(in.Dir, name)
}

// Expand lists the files that a path stands for, and reports whether it names just one.
func (in Input) Expand(name string) (listing inventory.Listing, single bool, err error) {
	root := in.locate(name)
	switch info, err := os.Stat(root); {
	case name == "-", err == nil && !info.IsDir(), err != nil && !strings.ContainsAny(name, "*?[{"):
		return inventory.Listing{Paths: []string{name}}, true, nil
	case err == nil:
		listing.Add(root, "")
	default:
		matches, _ := doublestar.FilepathGlob(root) // A malformed glob matches nothing.
		if matches == nil {
			return listing, false, fmt.Errorf("%s: no file matches", name)
		}
		start, _ := doublestar.SplitPattern(filepath.ToSlash(root))
		for _, match := range matches {
			below, _ := filepath.Rel(start, match) // It is below.
			listing.Add(match, below)
		}
	}
	for i, found := range listing.Paths {
		if relative, err := filepath.Rel(in.locate("."), found); err == nil && !filepath.IsAbs(name) {
			listing.Paths[i] = relative
		}
	}
	return listing, false, nil
}

// files opens each file that is named, and of the others those that may matter.
func (in Input) files() (*fileSet, error) {
	set := newFileSet()
	var passed []string
	for _, path := range in.Paths {
		listing, single, err := in.Expand(path)
		if single {
			err = in.addNamed(set, path)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read %w", err)
		}
		set.unrelated += listing.Unrelated
		if !single {
			passed = append(passed, in.addIncidental(set, listing.Paths, in.mayMatterOrIsPinned)...)
		}
	}
	// A file without a word of Kafka may give the value of a placeholder in a setting.
	if variables := settingVariables(set.Files); variables != nil {
		passed = in.addIncidental(set, passed, definesAny(variables))
	}
	set.unrelated += len(passed)
	return set, nil
}

func (in Input) addNamed(set *fileSet, name string) (err error) {
	var file *text.File
	switch {
	case name != "-":
		file, err = text.Open(name, in.locate(name), maxBytes)
	case in.Stdin == nil:
		err = errors.New("stdin: there is none here")
	case set.byID[""] != nil:
		return nil
	default:
		file, err = text.Read("stdin", in.Stdin, maxBytes)
	}
	if err != nil {
		return err
	}
	// The command that was to fill it has probably failed.
	if strings.TrimSpace(file.Text) == "" {
		return fmt.Errorf("%s: it is empty", file.Name)
	}
	set.add(file, named)
	return nil
}

// maxOpen bounds the memory that large files take at one time.
const maxOpen = 4

// inParallel keeps the order of the items.
func inParallel[T, R any](items []T, work func(T) R) []R {
	results := make([]R, len(items))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxOpen) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(items)); i = next.Add(1) - 1 {
				results[i] = work(items[i])
			}
		})
	}
	workers.Wait()
	return results
}

// addIncidental returns the names of the files that it has passed over.
func (in Input) addIncidental(set *fileSet, names []string, wanted filter) (passed []string) {
	type opened struct {
		file *text.File
		err  error
	}
	all := inParallel(names, func(name string) (o opened) {
		o.file, o.err = openIfWanted(name, in.locate(name), wanted)
		return o
	})
	for i, name := range names {
		if code.HasName(name) && !builds.HasName(filepath.Base(name)) {
			set.codeFolders[filepath.Dir(name)] = true
		}
		switch file, err := all[i].file, all[i].err; {
		case err != nil:
			_, cause, _ := strings.Cut(err.Error(), name+": ")
			place := source.Place{File: &text.File{Name: name, Path: in.locate(name)}}
			set.unopened = append(set.unopened, source.Doubt{Place: place, Keys: source.AnySetting, Cause: cmp.Or(cause, err.Error())})
		case file == nil:
			passed = append(passed, name)
		default:
			set.add(file, in.arrival(name, incidental))
		}
	}
	return passed
}

// arrival is how, unless that is incidental and the input ignores the file.
func (in Input) arrival(name string, how arrival) arrival {
	if how == incidental && slices.ContainsFunc(in.Ignore, func(entry string) bool { return matchesPath(entry, name) }) {
		return ignored
	}
	return how
}

// mayMatterOrIsPinned keeps more of what is ignored: a patch may set replicas without a word of Kafka.
func (in Input) mayMatterOrIsPinned(name, text, lower string) bool {
	return mayMatter(name, text, lower) || showsConsumer(name, lower) || in.arrival(name, incidental) == ignored && containsAny(lower, pinnedWords)
}
