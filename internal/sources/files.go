package sources

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"kafkamc/internal/text"
)

// A folder stands for its files with these endings, but not for those that a build or a test brings.
var (
	extensions = []string{".properties", ".yml", ".yaml", ".json", ".tf", ".tfvars", ".tofu", ".conf", ".toml", ".env", ".sh", ".txt"}
	derived    = regexp.MustCompile(`(^|/)(node_modules|vendor|target|build|src/test|testdata)/`)
)

// Unnamed is the pattern for a producer without a name, and for the defaults of a cluster without topics.
const Unnamed = "(unnamed)"

// IsGlob reports whether a pattern may stand for more than one topic or producer.
func IsGlob(pattern string) bool { return strings.ContainsAny(pattern, "*?[") }

// Matches reports whether a topic or a producer has a name, or fits a glob. There "*" also stands for "/".
func Matches(pattern, name string) bool {
	if pattern == Unnamed {
		return name == ""
	}
	if pattern == name || !IsGlob(pattern) {
		return pattern == name
	}
	matched, _ := path.Match(strings.ReplaceAll(pattern, "/", "\x00"), strings.ReplaceAll(name, "/", "\x00"))
	return matched
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return Matches(pattern, name) })
}

func matchesPath(pattern, name string) bool {
	matched, _ := doublestar.PathMatch(pattern, name)
	return matched || pattern == name || strings.HasPrefix(name, pattern+string(filepath.Separator))
}

func (in Input) locate(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(in.Dir, name)
}

// Expand lists the files that a path stands for, and reports whether it names just one.
func (in Input) Expand(name string) (names []string, single bool, err error) {
	root := in.locate(name)
	roots := []string{root}
	switch info, err := os.Stat(root); {
	case name == "-", err == nil && !info.IsDir(), err != nil && !strings.ContainsAny(name, "*?[{"):
		return []string{name}, true, nil
	case err != nil:
		if roots, _ = doublestar.FilepathGlob(root); roots == nil {
			return nil, false, fmt.Errorf("%s: no file matches", name)
		}
		root, _ = doublestar.SplitPattern(filepath.ToSlash(root))
	}
	paths, err := text.Find(roots, extensions...)
	for _, found := range paths {
		if below, _ := filepath.Rel(root, found); derived.MatchString(filepath.ToSlash(below)) {
			continue
		}
		if relative, err := filepath.Rel(in.locate("."), found); err == nil && !filepath.IsAbs(name) {
			found = relative
		}
		if !slices.ContainsFunc(in.Ignore, func(entry string) bool { return matchesPath(filepath.Clean(entry), found) }) {
			names = append(names, found)
		}
	}
	return names, false, err
}

// files reads each file once, and says which of them nobody has named.
func (in Input) files() (files []*text.File, incidental map[*text.File]bool, err error) {
	incidental = map[*text.File]bool{}
	opened := map[string]bool{}
	for _, path := range in.Paths {
		names, single, err := in.Expand(path)
		if err != nil {
			return nil, nil, fmt.Errorf("cannot read %w", err)
		}
		for _, name := range names {
			id := text.Identity(in.locate(name))
			if opened[id] {
				continue
			}
			file, err := in.open(name)
			// The command that was to fill it has probably failed.
			if err == nil && single && strings.TrimSpace(file.Text) == "" {
				err = fmt.Errorf("%s: it is empty", file.Name)
			}
			if err != nil {
				return nil, nil, fmt.Errorf("cannot read %w", err)
			}
			files, opened[id], incidental[file] = append(files, file), true, !single
		}
	}
	return files, incidental, nil
}

func (in Input) open(name string) (*text.File, error) {
	if name != "-" {
		return text.Open(name, in.locate(name), maxBytes)
	}
	if in.Stdin == nil {
		return nil, errors.New("stdin: there is none here")
	}
	return text.Read("stdin", in.Stdin, maxBytes)
}
