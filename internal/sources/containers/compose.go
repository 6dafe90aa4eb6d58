package containers

import (
	"cmp"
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

// ReadCompose reads each project. A file named like compose.override.yaml amends the others in its
// folder. Any other file that only amends services makes a project of its own with each of them.
func ReadCompose(files []source.Services, env source.Env) (found source.Findings) {
	amends := func(f source.Services) bool {
		return strings.Contains(f.Name, ".override.") || !slices.ContainsFunc(services(f.Root), func(s yamltree.Field) bool {
			return s.Value.Get("image") != nil || s.Value.Get("build") != nil
		})
	}
	var projects [][]source.Services
	used := map[*text.File]bool{}
	for _, base := range slices.DeleteFunc(slices.Clone(files), amends) {
		project, variants := []source.Services{base}, [][]source.Services{}
		for _, f := range files {
			if !amends(f) || filepath.Dir(f.File.Name) != filepath.Dir(base.File.Name) {
				continue
			}
			if used[f.File] = true; strings.Contains(f.Name, ".override.") {
				project = append(project, f)
			} else {
				variants = append(variants, []source.Services{base, f})
			}
		}
		projects, used[base.File] = append(append(projects, project), variants...), true
	}
	for _, f := range files {
		if !used[f.File] {
			projects = append(projects, []source.Services{f})
		}
	}
	for _, project := range projects {
		more, last := readProject(project, env), project[len(project)-1]
		for _, s := range more.Sections {
			if len(projects) > 1 {
				s.Scope = last.Name
			}
		}
		more.From(project[0].File)
		found.Join(more)
	}
	return found
}

func readProject(files []source.Services, env source.Env) (found source.Findings) {
	base := files[0]
	dotEnv, err := readDotEnv(base.File)
	if err != nil { // the library's error would quote the file
		found.Doubts = []source.Doubt{{Place: base.Place(1), Keys: source.AnySetting, Cause: "the .env beside it cannot be read"}}
	}
	if stem, _, _ := strings.Cut(base.Name, "."); (stem == "compose" || stem == "docker-compose") && strings.Count(base.Name, ".") == 1 {
		for _, ending := range []string{".override.yaml", ".override.yml"} {
			found.Companions = append(found.Companions, source.Companion{Of: base.File, Path: stem + ending, Tool: "Compose"})
		}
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
	for _, file := range files {
		for _, f := range services(file.Root) {
			i := slices.IndexFunc(containers, func(c container) bool { return c.name == f.Name })
			if i < 0 {
				i, containers = len(containers), append(containers, container{text: file.Passage, name: f.Name, placeholders: placeholders})
			}
			found.Join(containers[i].amend(file.Document, f.Value))
		}
	}
	found.Join(readContainers(containers))
	for _, p := range overridden(base.Document, base.Root, containers) {
		found.Outrank(p)
	}
	return found
}

// amend adds what one file says of a service.
func (c *container) amend(doc source.Document, service *yamltree.Node) (found source.Findings) {
	c.ownCommand = c.ownCommand || service.Get("command") != nil || service.Get("entrypoint") != nil
	if image := service.Field("image"); image.Value != nil {
		c.image = doc.Pair("image", image)
	}
	if variables, slot := composeEnvironment(doc, service.Get("environment"), c.placeholders); variables != nil {
		c.env, c.slot = append(c.env, variables...), slot
	}
	for _, more := range []*yamltree.Node{service.Get("env_file"), service.Get("extends", "file")} {
		source.Scalars(yamltree.Field{Value: more}, func(f yamltree.Field) {
			found.Companions = append(found.Companions, source.Companion{Of: doc.File, Path: f.Value.Text, Tool: "Compose"})
		})
	}
	for _, volume := range service.Get("volumes").AllItems() {
		host, target, _ := strings.Cut(volume.Text, ":")
		if strings.Contains(target+volume.Scalar("target"), "server.properties") {
			c.mounted = &source.Doubt{
				Place: doc.Place(volume.Line), Keys: source.TopicSettings, Cause: "the broker reads this server.properties, so pass it as well",
				Unless: text.Identity(filepath.Join(filepath.Dir(doc.File.Path), cmp.Or(host, volume.Scalar("source")))),
			}
		}
	}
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
func overridden(doc source.Document, root *yamltree.Node, containers []container) (pairs source.Pairs) {
	for _, p := range doc.Flatten(root) {
		name := p.Name[strings.LastIndex(p.Name, ".")+1:]
		if strings.HasPrefix(p.Name, "x-") && slices.ContainsFunc(containers, func(c container) bool { return c.env.Has(name) }) {
			pairs = append(pairs, p)
		}
	}
	return pairs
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
