package model

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// searchFiles connect the protocol to the search, and have no prefix.
var searchFiles = []string{"doc.go", "model.go", "facts.go", "validate.go", "decide.go", "inspect.go"}

func inGroup(file string, prefixes ...string) bool {
	prefix, _, _ := strings.Cut(strings.TrimSuffix(file, ".go"), "_")
	return slices.Contains(prefixes, prefix)
}

func ofProtocol(file string) bool { return inGroup(file, "kafka", "events") }

func ofSearch(file string) bool {
	return inGroup(file, "reduce", "abstract", "guide", "pack") || slices.Contains(searchFiles, file)
}

// Someone who compares a protocol file with Kafka's source must not have to understand the search.
func TestActorsKnowNothingOfTheSearch(t *testing.T) {
	paths, _ := filepath.Glob("*.go")
	fset := token.NewFileSet()
	var files []*ast.File
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		if !ofProtocol(path) && !ofSearch(path) {
			t.Errorf("%s is in none of the groups that doc.go lists", path)
		}
		file, err := parser.ParseFile(fset, path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	// Only the package's own names matter, so its imports may stay unresolved.
	info := types.Info{Uses: map[*ast.Ident]types.Object{}}
	_, _ = (&types.Config{Error: func(error) {}}).Check("model", fset, files, &info)
	var uses []string
	for name, object := range info.Uses {
		if user := fset.Position(name.Pos()).Filename; ofProtocol(user) && ofSearch(fset.Position(object.Pos()).Filename) {
			uses = append(uses, user+" uses "+name.Name)
		}
	}
	want := []string{
		// These embed what the search keeps in the protocol and in a state.
		"kafka.go uses abstractionSwitches",
		"kafka_state.go uses searchState",
		"kafka_state.go uses marks",
		// Each of these makes a step differ in an abstraction, and so needs its own soundness argument.
		"events_waits.go uses backgroundWrites",
		"kafka_follower.go uses backgroundWrites",
		"kafka_leader.go uses backgroundWrites",
		"kafka_leader.go uses proposesFenced",
		"kafka_metadata.go uses backgroundWrites",
	}
	slices.Sort(uses)
	slices.Sort(want)
	if !slices.Equal(uses, want) {
		t.Errorf("got %q, want only %q", uses, want)
	}
}
