package text

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Find lists the files that paths name, each once. A folder stands for the files below it that
// have one of the extensions, in order of name, hidden ones aside.
func Find(paths []string, extensions ...string) ([]string, error) {
	var found []string
	seen := map[string]bool{}
	for _, path := range paths {
		files, err := expand(path, extensions)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			if id := Identity(file); !seen[id] {
				found, seen[id] = append(found, file), true
			}
		}
	}
	return found, nil
}

// Identity is the same for every path of one file. A path that leads nowhere is its own identity.
func Identity(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return path
}

func expand(root string, extensions []string) ([]string, error) {
	info, err := os.Stat(root)
	if err != nil {
		return nil, named(root, err)
	}
	if !info.IsDir() {
		return []string{filepath.Clean(root)}, nil
	}
	var files []string
	err = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		hidden := name != "." && strings.HasPrefix(filepath.Base(name), ".")
		switch path := filepath.Join(root, name); {
		case err != nil:
			return named(path, err)
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !entry.IsDir() && slices.Contains(extensions, strings.ToLower(filepath.Ext(name))):
			files = append(files, path)
		}
		return nil
	})
	if err == nil && files == nil {
		err = fmt.Errorf("%s: the folder holds no %s file", root, strings.Join(extensions, " or "))
	}
	return files, err
}
