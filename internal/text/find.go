package text

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Find lists the files that paths name, each once. A folder stands for the files below it that
// have one of the extensions, in order of name, hidden ones aside. Links to folders are followed.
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
	files, err := below(root, extensions, map[string]bool{})
	if err == nil && files == nil {
		err = fmt.Errorf("%s: the folder holds no %s file", root, strings.Join(extensions, " or "))
	}
	return files, err
}

func below(folder string, extensions []string, visited map[string]bool) (files []string, err error) {
	if visited[Identity(folder)] {
		return nil, nil
	}
	visited[Identity(folder)] = true
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, named(folder, err)
	}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		switch info, err := os.Stat(path); {
		case strings.HasPrefix(entry.Name(), "."):
		case err == nil && info.IsDir():
			more, err := below(path, extensions, visited)
			if err != nil {
				return nil, err
			}
			files = append(files, more...)
		case slices.Contains(extensions, strings.ToLower(filepath.Ext(path))):
			files = append(files, path)
		}
	}
	return files, nil
}
