package sources

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"kafkamc/internal/sources/containers"
	"kafkamc/internal/sources/flat"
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
	roots, err := yamltree.Parse(text.Body)
	if mistake, ok := errors.AsType[*yamltree.Error](err); ok {
		if helmTemplate.MatchString(text.Body) {
			return found, helmError(text, "a Helm template")
		}
		return found, fmt.Errorf("%s: %s", text.Place(mistake.Line), mistake.Cause)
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
	}
	return found, nil
}

func readDocument(doc source.Document, root *yamltree.Node, isApplication bool, env source.Env) (source.Findings, error) {
	switch {
	case containers.IsManifest(root):
		return containers.ReadManifest(doc, root, env, containers.Embedded{
			YAML:       func(text source.Passage) (source.Findings, error) { return readYAML(text, env) },
			Properties: func(text source.Passage) source.Findings { return readProperties(text, env) },
		})
	case isApplication:
		return source.Findings{Fragments: []source.Fragment{{Text: doc.Passage, Pairs: doc.Flatten(root), Slot: spring.Slot(doc, root)}}}, nil
	case containers.IsCompose(root):
		return containers.ReadCompose(doc, root, env), nil
	case doc.Owner == "" && isHelmValues(doc, root):
		return source.Findings{}, helmError(doc.Passage, "a Helm values file")
	}
	return flat.Read(doc.Passage, doc.Flatten(root), flat.DocumentSlot(doc, root), env), nil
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

func helmError(text source.Passage, what string) error {
	return fmt.Errorf("%s looks like %s, whose meaning only Helm knows; "+
		"pass what it renders: helm template CHART -f VALUES | mc check -", text.File.Name, what)
}
