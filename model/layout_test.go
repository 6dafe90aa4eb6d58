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

// searchFiles join Kafka to the search. Every other file is a reduction's, an abstraction's or an actor's.
var searchFiles = []string{"model.go", "facts.go", "pack.go", "unpack.go", "validate.go", "decide.go", "probe.go"}

func ofSearch(file string) bool {
	return strings.HasPrefix(file, "reduce") || strings.HasPrefix(file, "abstract") || slices.Contains(searchFiles, file)
}

// Someone who compares an actor with the broker's source must not have to understand the search.
func TestActorsKnowNothingOfTheSearch(t *testing.T) {
	paths, _ := filepath.Glob("*.go")
	fset := token.NewFileSet()
	var files []*ast.File
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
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
		if user := fset.Position(name.Pos()).Filename; !ofSearch(user) && ofSearch(fset.Position(object.Pos()).Filename) {
			uses = append(uses, user+" uses "+name.Name)
		}
	}
	// A state has to carry what the reductions note in it.
	if want := []string{"state.go uses marks"}; !slices.Equal(uses, want) {
		t.Errorf("got %q, want only %q", uses, want)
	}
}
