package sources

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"kafkamc/internal/sources/containers"
	"kafkamc/internal/sources/flat"
	"kafkamc/internal/sources/platforms"
	"kafkamc/internal/sources/products"
	"kafkamc/internal/sources/script"
	"kafkamc/internal/sources/source"
	"kafkamc/internal/sources/spring"
	"kafkamc/internal/text/yamltree"
)

var (
	opensJSON   = regexp.MustCompile(`^(\s*//.*\n)*\s*(\{|\[\s*\{)`)
	jsonComment = regexp.MustCompile(`(?m)^[ \t]*//.*`)
	// A key with an indented block below it is not something that people write in properties.
	opensBlock   = regexp.MustCompile(`(?m)^ *[\w.-]+:[ \t]*(&\S+|\|-?)?[ \t]*(#.*)?\n(\s*#.*\n)*\s*(-|[ \t]+["\w.\[\]<-]+:)`)
	helmTemplate = regexp.MustCompile(`\{\{-? *(\.Values|\.Release|include |template |if |range )`)
)

func isYAML(text source.Passage) bool {
	return text.HasExtension(".yml", ".yaml", ".json") || opensJSON.MatchString(text.Body) || opensBlock.MatchString(text.Body)
}

func readYAML(text source.Passage, env source.Env) (found source.Findings, err error) {
	if opensJSON.MatchString(text.Body) {
		text.Body = jsonComment.ReplaceAllString(text.Body, "")
	}
	roots, err := parseDocuments(text.Body)
	if mistake, ok := errors.AsType[*yamltree.Error](err); ok {
		if helmTemplate.MatchString(text.Body) {
			return found, helmError(text, "a Helm template")
		}
		return found, text.Place(mistake.Line).Errorf("%s", mistake.Cause)
	}
	if len(roots) == 1 && roots[0].Is(yamltree.Scalar) {
		return readProperties(text, env), nil
	}
	doc := source.NewDocument(text)
	isApplication := slices.ContainsFunc(roots, func(root *yamltree.Node) bool {
		return slices.ContainsFunc(root.AllFields(), func(f yamltree.Field) bool { return spring.Owns(f.Name + ".") })
	})
	for _, root := range roots {
		more, err := readDocument(doc, root, isApplication, env)
		if err != nil {
			return found, err
		}
		found.Join(more)
		found.Join(readScripts(doc, root, env))
	}
	return found, nil
}

func parseDocuments(body string) ([]*yamltree.Node, error) {
	if yamltree.IsJSON(body) {
		root, err := yamltree.ParseJSON(body)
		return []*yamltree.Node{root}, err
	}
	return yamltree.Parse(body)
}

// readScripts reads the commands that a container or a job runs.
func readScripts(doc source.Document, root *yamltree.Node, env source.Env) (found source.Findings) {
	source.Scalars(yamltree.Field{Value: root}, func(f yamltree.Field) {
		if script.Has(f.Value.Text) {
			text := doc.Embedded(f, "")
			text.Body = strings.ReplaceAll(text.Body, "$$", "$") // as Compose escapes it
			more := script.Read(text, env)
			// The lines of a folded text are not known, but its values are.
			for line := range strings.Count(f.Value.Text, "--") + 1 {
				more.Evaluate(doc.Place(f.Value.Line + line))
			}
			found.Join(more)
		}
	})
	found.Join(readArguments(doc, root, env))
	return found
}

// readArguments reads the commands that are lists of words, below n.
func readArguments(doc source.Document, n *yamltree.Node, env source.Env) (found source.Findings) {
	text, words := doc.Passage, []string{}
	text.FirstLine, text.Folded, text.Origins = 1, false, nil
	for _, item := range slices.Concat(n.Get("entrypoint").AllItems(), n.Get("command").AllItems(), n.Get("args").AllItems()) {
		if !strings.ContainsAny(item.Text, " \n") { // Any other is a script of its own.
			words, text.Origins = append(words, `"`+item.Text+`"`), append(text.Origins, doc.Place(item.Line))
		}
	}
	text.Body = strings.Join(words, " \\\n")
	if script.Has(text.Body) {
		found = script.Read(text, env)
	}
	for _, f := range n.AllFields() {
		found.Join(readArguments(doc, f.Value, env))
	}
	for _, item := range n.AllItems() {
		found.Join(readArguments(doc, item, env))
	}
	return found
}

// readPlain reads YAML or JSON that belongs to no framework, and any properties in its blocks of text.
func readPlain(doc source.Document, root *yamltree.Node, env source.Env) source.Findings {
	all := doc.Flatten(root)
	found := products.Read(products.Input{Pairs: all, Placeholders: env.Placeholders(), Slot: doc.Slots(root)})
	if found.Known {
		return own(doc.Passage, found)
	}
	found = flat.Read(doc.Passage, all, flat.DocumentSlot(doc, root), doc.Slots(root), env)
	source.Scalars(yamltree.Field{Value: root}, func(f yamltree.Field) {
		if text := doc.Embedded(f, cmp.Or(doc.Owner, doc.Name)); f.Value.Literal && source.HasMention(text) && !script.Has(text.Body) {
			found.Join(readProperties(text, env))
		}
	})
	return found
}

func readDocument(doc source.Document, root *yamltree.Node, isApplication bool, env source.Env) (source.Findings, error) {
	switch {
	case containers.IsManifest(root):
		return containers.ReadManifest(doc, root, env, containers.Embedded{
			YAML:       func(text source.Passage) (source.Findings, error) { return readYAML(text, env) },
			Properties: func(text source.Passage) source.Findings { return readProperties(text, env) },
		})
	case isApplication:
		return source.Findings{Fragments: []source.Fragment{{Text: doc.Passage, Pairs: doc.Flatten(root), Slot: doc.Slots(root)}}, Known: true, Kafka: true}, nil
	case containers.IsCompose(doc, root):
		return source.Findings{Services: []source.Services{{Document: doc, Root: root}}, Known: true}, nil
	case platforms.IsCloudFormation(root):
		return platforms.ReadCloudFormation(doc, root), nil
	case doc.Owner == "" && isHelmValues(doc, root):
		return source.Findings{}, helmError(doc.Passage, "a Helm values file")
	}
	return readPlain(doc, root, env), nil
}

func isHelmValues(doc source.Document, root *yamltree.Node) bool {
	typical := []string{
		"replicaCount", "nameOverride", "fullnameOverride", "image", "imagePullSecrets", "persistence",
		"extraConfig", "extraEnvVars", "overrideConfiguration", "configurationOverrides", "provisioning", "kraft",
	}
	hasTypical := func(f yamltree.Field) bool { return slices.Contains(typical, f.Name) }
	return strings.Contains(doc.Name, "values") || slices.ContainsFunc(root.AllFields(), func(f yamltree.Field) bool {
		return hasTypical(f) || slices.ContainsFunc(f.Value.Fields, hasTypical)
	})
}

var errHelm = errors.New("whose meaning only Helm knows; pass what it renders: helm template CHART -f VALUES | mc check -")

func helmError(text source.Passage, what string) error {
	return fmt.Errorf("%s looks like %s, %w", text.File.Name, what, errHelm)
}

// asFragments reads a file that Spring imports, whatever its keys.
func asFragments(text source.Passage) (fragments []source.Fragment, _ error) {
	if !isYAML(text) {
		for _, ps := range source.ParseProperties(text) {
			fragments = append(fragments, source.Fragment{Text: text, Pairs: ps, Slot: source.PropertiesSlots(ps)})
		}
		return fragments, nil
	}
	roots, err := parseDocuments(text.Body)
	doc := source.NewDocument(text)
	for _, root := range roots {
		fragments = append(fragments, source.Fragment{Text: doc.Passage, Pairs: doc.Flatten(root), Slot: doc.Slots(root)})
	}
	return fragments, err
}
