package forms

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"kafkamc/internal/sources/source"
	"kafkamc/internal/text/yamltree"
)

var (
	opensJSON   = regexp.MustCompile(`^(\s*//.*\n)*\s*(\{|\[\s*\{)`)
	jsonComment = regexp.MustCompile(`(?m)^[ \t]*//.*`)
	// A key with an indented block below it is not something that people write in properties.
	opensBlock   = regexp.MustCompile(`(?m)^ *[\w.-]+:[ \t]*(&\S+|\|-?)?[ \t]*(#.*)?\n(\s*#.*\n)*\s*(-|[ \t]+["\w.\[\]<-]+:)`)
	helmTemplate = regexp.MustCompile(`\{\{-? *(\.Values|\.Release|include |template |if |range )`)
)

func isYAML(text passage) bool {
	return text.hasExtension(".yml", ".yaml", ".json") || opensJSON.MatchString(text.body) || opensBlock.MatchString(text.body)
}

func (r *reader) readYAML(text passage) error {
	if opensJSON.MatchString(text.body) {
		text.body = jsonComment.ReplaceAllString(text.body, "")
	}
	roots, err := yamltree.Parse(text.body)
	if mistake, ok := errors.AsType[*yamltree.Error](err); ok {
		if helmTemplate.MatchString(text.body) {
			return helmError(text, "a Helm template")
		}
		return fmt.Errorf("%s: %s", text.place(mistake.Line), mistake.Cause)
	}
	if len(roots) == 1 && roots[0].Is(yamltree.Scalar) {
		return r.readProperties(text)
	}
	lines := strings.Split(text.body, "\n")
	isApplication := slices.ContainsFunc(roots, func(root *yamltree.Node) bool {
		return slices.ContainsFunc(root.AllFields(), func(f yamltree.Field) bool { return isSpring(pair{name: f.Name + "."}) })
	})
	for _, root := range roots {
		if err := r.readDocument(document{text, lines}, root, isApplication); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) readDocument(doc document, root *yamltree.Node, isApplication bool) error {
	switch {
	case root.Scalar("kind") != "" && root.Scalar("apiVersion") != "" || root.Get("spec") != nil && root.Get("kind") != nil:
		return r.readKubernetes(doc, root)
	case isApplication:
		r.addSpring(doc.passage, doc.flatten(root), doc.slot(root, springProperties))
	case isCompose(root):
		r.readCompose(doc, root)
	case doc.owner == "" && isHelmValues(doc, root):
		return helmError(doc.passage, "a Helm values file")
	default:
		all := doc.flatten(root)
		r.readFlat(doc.passage, all, func(ps pairs) source.Slot {
			return doc.slot(root, strings.TrimSuffix(outermostPrefix(ps), "."))
		})
	}
	return nil
}

func isHelmValues(doc document, root *yamltree.Node) bool {
	typical := []string{
		"replicaCount", "nameOverride", "fullnameOverride", "image", "imagePullSecrets", "persistence",
		"extraConfig", "extraEnvVars", "overrideConfiguration", "configurationOverrides", "provisioning", "kraft",
	}
	hasTypical := func(f yamltree.Field) bool { return slices.Contains(typical, f.Name) }
	return strings.Contains(doc.name, "values") || slices.ContainsFunc(root.AllFields(), func(f yamltree.Field) bool {
		return hasTypical(f) || slices.ContainsFunc(f.Value.Fields, hasTypical)
	})
}

func helmError(text passage, what string) error {
	return fmt.Errorf("%s looks like %s, whose meaning only Helm knows; "+
		"pass what it renders: helm template CHART -f VALUES | mc check -", text.file.Name, what)
}

// A document is parsed YAML or JSON.
type document struct {
	passage
	lines []string
}

// pair turns a field into a pair. Spring, Compose and Kubernetes all read YAML 1.1's booleans.
func (d document) pair(name string, f yamltree.Field) pair {
	p := pair{name: name, raw: f.Value.Text, place: d.place(f.Line)}
	if f.Value.Plain {
		p.raw = cmp.Or(yamlBooleans[strings.ToLower(p.raw)], p.raw)
	}
	if f.Value.Is(yamltree.Mapping) || f.Value.Is(yamltree.Sequence) {
		p.err = errors.New("the value must be a single word or number")
	}
	return p
}

var yamlBooleans = map[string]string{"yes": "true", "on": "true", "no": "false", "off": "false"}

// flatten lists the scalars under a node by their dotted paths.
func (d document) flatten(root *yamltree.Node) pairs {
	var all pairs
	var walk func(path string, f yamltree.Field)
	walk = func(path string, f yamltree.Field) {
		for _, child := range f.Value.Fields {
			walk(path+"."+child.Name, child)
		}
		for i, item := range f.Value.Items {
			walk(path+"."+strconv.Itoa(i), yamltree.Field{Line: item.Line, Value: item})
		}
		// Null leaves a key unset. A setting that holds a collection is kept, to be refused.
		if _, isSetting := recognisable.key(f.Name); path != "" && (f.Value.Is(yamltree.Scalar) || isSetting && !f.Value.Is(yamltree.Null)) {
			all = append(all, d.pair(path[1:], f))
		}
	}
	if root != nil {
		walk("", yamltree.Field{Value: root})
	}
	return all
}

// embedded is the text of a scalar that holds a file of its own.
func (d document) embedded(f yamltree.Field, owner string) passage {
	text := passage{file: d.file, name: f.Name, owner: owner, body: f.Value.Text, folded: d.folded || !f.Value.Literal}
	if text.firstLine = d.place(f.Value.Line).Line; !text.folded {
		text.firstLine++
	}
	return text
}

// slot says how to add a key to the mapping at a dotted path, opening the mappings that are missing.
func (d document) slot(n *yamltree.Node, path string) source.Slot {
	for _, f := range n.AllFields() {
		if rest, ok := strings.CutPrefix(path+".", f.Name+"."); ok {
			return d.slot(f.Value, strings.TrimSuffix(rest, "."))
		}
	}
	if len(n.AllFields()) == 0 || d.folded {
		return source.Slot{}
	}
	first := n.Fields[0]
	if first.Line > len(d.lines) || !strings.HasPrefix(strings.TrimLeft(d.lines[first.Line-1], " \t\"'"), first.Name) {
		return source.Slot{}
	}
	slot := source.Slot{Place: d.place(first.Line), Between: ": "}
	if n.Flow {
		if path != "" {
			return source.Slot{}
		}
		slot.Before, slot.Between, slot.After = `"`, `": "`, `",`
	}
	slot.Below = !n.Flow && first.Value.Plain && strings.HasSuffix(d.lines[first.Line-1], ": "+first.Value.Text)
	for name := range strings.FieldsFuncSeq(path, func(c rune) bool { return c == '.' }) {
		slot.Header += slot.Before + name + ":\n"
		slot.Before += "  "
	}
	return slot
}
