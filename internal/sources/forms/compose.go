package forms

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/joho/godotenv"

	"kafkamc/internal/sources/source"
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

func isCompose(root *yamltree.Node) bool {
	return slices.ContainsFunc(services(root), func(f yamltree.Field) bool {
		return f.Value.Get("image") != nil || f.Value.Get("build") != nil || f.Value.Get("environment") != nil
	})
}

func (r *reader) readCompose(doc document, root *yamltree.Node) {
	placeholders := r.composePlaceholders(doc.file)
	var containers []container
	for _, f := range services(root) {
		service := f.Value
		c := container{text: doc.passage, name: f.Name, placeholders: placeholders}
		c.ownCommand = service.Get("command") != nil || service.Get("entrypoint") != nil
		if image := service.Field("image"); image.Value != nil {
			c.image = doc.pair("image", image)
		}
		c.env, c.slot = composeEnvironment(doc, service.Get("environment"), placeholders)
		containers = append(containers, c)
		for _, key := range []string{"env_file", "extends"} {
			if more := service.Field(key); more.Value != nil && kafkaLike.MatchString(c.name+c.image.raw) {
				r.warn("%s: %s is not followed; pass the file that it names as well", doc.place(more.Line), key)
			}
		}
	}
	r.readContainers(containers)
	r.seeOverridden(doc, root, containers)
}

// composeEnvironment reads the list form and the map form.
func composeEnvironment(doc document, env *yamltree.Node, p *placeholders) (all pairs, slot source.Slot) {
	add := func(variable pair, hasValue bool) {
		if _, _, set := p.env(variable.name); !hasValue && !set {
			return
		}
		if !hasValue { // Compose hands on its own variable of that name
			variable.raw = "${" + variable.name + "}"
		}
		all = append(all, variable)
	}
	for _, f := range env.AllFields() {
		add(doc.pair(f.Name, f), !f.Value.Is(yamltree.Null))
	}
	for _, item := range env.AllItems() {
		name, value, hasValue := strings.Cut(item.Text, "=")
		add(pair{name: strings.TrimSpace(name), raw: value, place: doc.place(item.Line)}, hasValue)
	}
	if items := env.AllItems(); len(items) > 0 && !env.Flow {
		return all, source.Slot{Place: doc.place(items[0].Line), Before: "- ", Between: "="}
	}
	if slot = doc.slot(env, ""); slot.After == "" {
		// Older Compose refuses a bare true.
		slot.Between, slot.After = `: "`, `"`
	}
	return all, slot
}

// seeOverridden accounts for the variables in anchors that services override.
func (r *reader) seeOverridden(doc document, root *yamltree.Node, containers []container) {
	for _, p := range doc.flatten(root) {
		name := p.name[strings.LastIndex(p.name, ".")+1:]
		if strings.HasPrefix(p.name, "x-") && slices.ContainsFunc(containers, func(c container) bool { return c.env.has(name) }) {
			r.seen[p.place] = true
		}
	}
}

// composePlaceholders looks in the environment and then, as Compose does, in the .env beside the file.
func (r *reader) composePlaceholders(file *source.File) *placeholders {
	var dotEnv map[string]string
	if file.Path != "" {
		dotEnv = r.readVariables(filepath.Join(filepath.Dir(file.Path), ".env"), file)
	}
	return &placeholders{syntax: shellSyntax, env: func(name string) (string, string, bool) {
		value, ok := r.LookupEnv(name)
		if !ok {
			value, ok = dotEnv[name]
		}
		return value, name, ok
	}}
}

func (r *reader) readVariables(path string, beside *source.File) map[string]string {
	file, err := source.Open(".env", path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var variables map[string]string
	if err == nil {
		variables, err = godotenv.Unmarshal(file.Text)
	}
	if err != nil { // the library's error would quote the file
		r.warn("the .env beside %s cannot be read, so its variables are not used", beside.Name)
		return nil
	}
	return variables
}
