package spec

import (
	"fmt"
	"strconv"
	"strings"

	"kafkamc/internal/text/names"
	"kafkamc/internal/text/yamltree"
)

// field is a key of a spec with its value, or an item of a list under the list's key.
type field = yamltree.Field

// mistakef is an error at a field's line. parse puts the file's name before it.
func mistakef(f field, format string, args ...any) error {
	return &yamltree.Error{Line: f.Line, Cause: fmt.Sprintf(format, args...)}
}

// at places err, which may be nil, at a field's line.
func at(f field, err error) error {
	if err == nil {
		return nil
	}
	return mistakef(f, "%v", err)
}

// keyName forgives letter case, and the underscores that the same keys have in JSON results.
func keyName(f field) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(f.Name)), "_", "-")
}

func isBlank(f field) bool { return f.Value == nil || f.Value.Is(yamltree.Null) }

// eachKey calls read for the keys of a mapping, which must be known and must not repeat.
func eachKey(parent field, known []string, read func(field) error) error {
	if !isBlank(parent) && !parent.Value.Is(yamltree.Mapping) {
		return mistakef(parent, "%s must hold keys with values, such as \"%s: ...\"", parent.Name, known[0])
	}
	lines := map[string]int{}
	for _, f := range parent.Value.AllFields() {
		i, err := names.Index("key", keyName(f), known)
		if err != nil {
			return at(f, err)
		}
		f.Name = known[i]
		if first, repeated := lines[f.Name]; repeated {
			return mistakef(f, "%s is given twice, here and in line %d", f.Name, first)
		}
		lines[f.Name] = f.Line
		if err := read(f); err != nil {
			return err
		}
	}
	return nil
}

// items returns the items of a list. A value that is no list stands for a list of one.
func items(f field) []field {
	if !f.Value.Is(yamltree.Sequence) {
		return []field{f}
	}
	list := make([]field, len(f.Value.Items))
	for i, item := range f.Value.Items {
		list[i] = field{Name: f.Name, Line: item.Line, Value: item}
	}
	return list
}

func single(f field) (string, error) {
	if !isBlank(f) && !f.Value.Is(yamltree.Scalar) {
		return "", mistakef(f, "%s must be a single value; put text with a colon or brackets in quotes", f.Name)
	}
	value := strings.TrimSpace(f.Value.Scalar())
	if value == "" {
		return "", mistakef(f, "%s is empty", f.Name)
	}
	return value, nil
}

func singles(f field) ([]string, error) {
	var list []string
	for _, item := range items(f) {
		value, err := single(item)
		if err != nil {
			return nil, err
		}
		list = append(list, value)
	}
	return list, nil
}

func whole(f field, least, most int) (int, error) {
	value, err := single(f)
	if err != nil {
		return 0, err
	}
	n, err := strconv.Atoi(value)
	if err != nil || n < least || n > most {
		return 0, mistakef(f, "%s must be a whole number from %d to %d, not %q", f.Name, least, most, value)
	}
	return n, nil
}

// choice returns which of known the value is.
func choice(f field, known ...string) (string, error) {
	value, err := single(f)
	if err != nil {
		return "", err
	}
	i, err := names.Index(f.Name, value, known)
	return known[i], at(f, err)
}

func yesOrNo(f field) (bool, error) {
	word, err := choice(f, "true", "false")
	return word == "true", err
}
