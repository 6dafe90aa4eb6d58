package containers

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"kafkamc/internal/sources/source"
	"kafkamc/internal/text"
	"kafkamc/internal/text/yamltree"
)

// services also takes the first Compose format, which had them at the top.
func services(root *yamltree.Node) []yamltree.Field {
	if root.Get("services").Is(yamltree.Mapping) {
		return root.Get("services").Fields
	}
	return slices.DeleteFunc(slices.Clone(root.AllFields()), func(f yamltree.Field) bool {
		return f.Value.Get("environment") == nil || !f.Value.Get("image").Is(yamltree.Scalar)
	})
}

// IsCompose reports whether root describes services.
func IsCompose(root *yamltree.Node) bool {
	return slices.ContainsFunc(services(root), func(f yamltree.Field) bool {
		return f.Value.Get("image") != nil || f.Value.Get("build") != nil || f.Value.Get("environment") != nil
	})
}

// ReadCompose reads the services of a Compose file.
func ReadCompose(doc source.Document, root *yamltree.Node, env source.Env) (found source.Findings) {
	dotEnv, err := readDotEnv(doc.File)
	if err != nil { // the library's error would quote the file
		found.Warn("the .env beside %s cannot be read, so its variables are not used", doc.File.Name)
	}
	// Compose looks in the environment first.
	placeholders := source.Env(func(name string) (string, bool) {
		value, ok := env(name)
		if !ok {
			value, ok = dotEnv[name]
		}
		return value, ok
	}).Placeholders()
	var containers []container
	for _, f := range services(root) {
		service := f.Value
		c := container{text: doc.Passage, name: f.Name, placeholders: placeholders}
		c.ownCommand = service.Get("command") != nil || service.Get("entrypoint") != nil
		if image := service.Field("image"); image.Value != nil {
			c.image = doc.Pair("image", image)
		}
		c.env, c.slot = composeEnvironment(doc, service.Get("environment"), placeholders)
		containers = append(containers, c)
		for _, key := range []string{"env_file", "extends"} {
			if more := service.Field(key); more.Value != nil && kafkaLike.MatchString(c.name+c.image.Raw) {
				found.Warn("%s: %s is not followed; pass the file that it names as well", doc.Place(more.Line), key)
			}
		}
	}
	found.Join(readContainers(containers))
	found.Seen = append(found.Seen, overridden(doc, root, containers)...)
	return found
}

// composeEnvironment reads the list form and the map form.
func composeEnvironment(doc source.Document, env *yamltree.Node, p *source.Placeholders) (all source.Pairs, slot source.Slot) {
	add := func(variable source.Pair, hasValue bool) {
		if _, _, set := p.Env(variable.Name); !hasValue && !set {
			return
		}
		if !hasValue { // Compose hands on its own variable of that name
			variable.Raw = "${" + variable.Name + "}"
		}
		all = append(all, variable)
	}
	for _, f := range env.AllFields() {
		add(doc.Pair(f.Name, f), !f.Value.Is(yamltree.Null))
	}
	for _, item := range env.AllItems() {
		name, value, hasValue := strings.Cut(item.Text, "=")
		add(source.Pair{Name: strings.TrimSpace(name), Raw: value, Place: doc.Place(item.Line)}, hasValue)
	}
	if items := env.AllItems(); len(items) > 0 && !env.Flow {
		return all, source.Slot{Place: doc.Place(items[0].Line), Before: "- ", Between: "="}
	}
	if slot = doc.Slot(env, ""); slot.After == "" {
		// Older Compose refuses a bare true.
		slot.Between, slot.After = `: "`, `"`
	}
	return all, slot
}

// overridden finds the variables in anchors that services override.
func overridden(doc source.Document, root *yamltree.Node, containers []container) (places []source.Place) {
	for _, p := range doc.Flatten(root) {
		name := p.Name[strings.LastIndex(p.Name, ".")+1:]
		if strings.HasPrefix(p.Name, "x-") && slices.ContainsFunc(containers, func(c container) bool { return c.env.Has(name) }) {
			places = append(places, p.Place)
		}
	}
	return places
}

// readDotEnv reads the .env beside a file, if there is one.
func readDotEnv(beside *text.File) (map[string]string, error) {
	path := filepath.Join(filepath.Dir(beside.Path), ".env")
	if _, err := os.Stat(path); beside.Path == "" || errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	file, err := text.Open(".env", path, source.MaxConfigBytes)
	if err != nil {
		return nil, err
	}
	variables, err := godotenv.Unmarshal(source.Whole(file).Body)
	if err != nil {
		return nil, err
	}
	return variables, nil
}
