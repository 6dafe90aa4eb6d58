package sources

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"kafkamc/internal/sources/builds"
	"kafkamc/internal/sources/code"
	"kafkamc/internal/sources/containers"
	"kafkamc/internal/sources/kustomize"
	"kafkamc/internal/sources/source"
	"kafkamc/internal/sources/spring"
	"kafkamc/internal/sources/terraform"
	"kafkamc/internal/text"
)

// A reader hands each file to the family of its form. Those apply the form's own rules, such as
// Spring's profiles, and none of Kafka's. What they leave unread becomes doubt.
type reader struct {
	*fileSet
	env   source.Env
	found source.Findings
	// texts are the configuration files and the rendered overlays. Any line of them that looks like a setting must be explained.
	texts        []readText
	builds, code []*text.File
	modules      []source.Passage
}

// A readText has what it says by itself, which does not count if it turns out to be a part of another.
type readText struct {
	source.Passage
	source.Findings
	refused, isBuild, isCode bool
}

func read(set *fileSet, profile string, env source.Env) (source.Findings, services, error) {
	r := reader{fileSet: set, env: env}
	if err := r.readEach(); err != nil {
		return r.found, nil, err
	}
	if err := r.readTogether(profile); err != nil {
		return r.found, nil, err
	}
	if err := r.doubtRefusals(); err != nil {
		return r.found, nil, err
	}
	r.doubtUnexplained()
	r.doubtForPipelines()
	r.doubtEmbedded()
	all := newServices(builds.Read(r.builds), r.code, r.codeFolders)
	all.apply(&r.found)
	r.found.Warnings = unique(append(r.found.Warnings, r.idle()...))
	return r.found, all, nil
}

func (r *reader) readEach() error {
	var kustomizations, others []*text.File
	for _, file := range r.Files {
		switch name, how := filepath.Base(file.Name), r.arrivals[file]; {
		case how == referenced:
		case builds.HasName(name):
			r.builds = append(r.builds, file)
			if how != ignored { // A plugin may run a broker, or a command.
				r.texts = append(r.texts, readText{Passage: r.whole(file), isBuild: true})
			}
		case how != named && code.HasName(name):
			r.code = append(r.code, file)
		case how == ignored:
		case kustomize.HasName(name):
			kustomizations = append(kustomizations, file)
		default:
			others = append(others, file)
		}
	}
	rendered, found := kustomize.Read(kustomizations, r.open, showsKafka)
	r.found.Join(found)
	parts := setOf(found.Parts)
	others = r.withoutCharts(slices.DeleteFunc(others, func(f *text.File) bool { return parts[f] }))
	for _, one := range inParallel(others, func(file *text.File) (p parsed) {
		p.whole, p.found, p.err = readFile(r.whole(file), r.env)
		return p
	}) {
		if err := r.take(one.whole, one.found, one.err); err != nil {
			return err
		}
	}
	for _, passage := range rendered {
		passage.Incidental = r.arrivals[passage.File] != named
		found, err := readYAML(passage, r.env)
		found.From(passage.File)
		for _, s := range found.All() {
			s.Scope, s.Environment = passage.Environment, passage.Environment
		}
		r.keep(passage, found, err)
	}
	return nil
}

func setOf(files []*text.File) map[*text.File]bool {
	set := map[*text.File]bool{}
	for _, file := range files {
		set[file] = true
	}
	return set
}

// parsed is what readFile returns.
type parsed struct {
	whole source.Passage
	found source.Findings
	err   error
}

func (r *reader) take(whole source.Passage, found source.Findings, err error) error {
	file := whole.File
	switch {
	case whole.Incidental && errors.Is(err, errCode):
		r.code = append(r.code, file)
		return nil
	case err != nil:
	case terraform.Is(whole) && len(found.Sections) == 0:
		r.modules, found.Known = append(r.modules, whole), true
	case !found.Known && !whole.Incidental:
		err = fmt.Errorf("%s is in no form that mc knows; %s", file.Name, useFlags)
	}
	if err != nil && !whole.Incidental {
		return err
	}
	// Anything may have a key named "retries".
	if whole.Incidental && len(found.Sections) > 0 && !showsKafka(file) && !kafkaFile.MatchString(whole.Name) {
		found = source.Findings{Known: true}
	}
	found.From(file)
	r.keep(whole, found, err)
	return nil
}

func (r *reader) keep(whole source.Passage, found source.Findings, err error) {
	if err != nil {
		found = source.Findings{Refusals: []source.Refusal{{Files: []*text.File{whole.File}, Err: err, Opaque: whole.Origins != nil}}}
	}
	r.texts = append(r.texts, readText{Passage: whole, Findings: found, refused: err != nil})
}

// readTogether is for the forms whose files refer to each other.
func (r *reader) readTogether(profile string) error {
	// gather leaves out the texts that are, by now, known to be parts of others.
	gather := func() (all source.Findings) {
		parts := setOf(r.found.Parts)
		for _, t := range r.texts {
			if !parts[t.File] || t.Origins != nil {
				all.Join(t.Findings)
			}
		}
		return all
	}
	rendered := setOf(r.found.Parts)
	compose := containers.ReadCompose(gather().Services, r.env, r.open)
	r.found.Join(compose)
	fragments := gather().Fragments
	applications, err := spring.Read(append(fragments, compose.Fragments...), profile, r.env, r.loadImport)
	r.found.Join(applications)
	families := r.found
	r.found = gather()
	r.found.Join(families)
	r.found.Join(terraform.Read(r.modules, r.env, r.open))
	used := r.found.Sets()
	for _, file := range r.Files {
		if r.arrivals[file] == referenced && !rendered[file] && (used[file] || slices.Contains(r.found.Parts, file)) {
			r.texts = append(r.texts, readText{Passage: r.whole(file), Findings: source.Findings{Known: true}})
		}
	}
	return err
}

// loadImport is a spring.Loader.
func (r *reader) loadImport(beside *text.File, path, resource string) ([]source.Fragment, error) {
	file, err := r.open(beside, path)
	if err != nil && resource != "" {
		others := slices.DeleteFunc(slices.Clone(r.Files), func(f *text.File) bool { return !strings.HasSuffix(filepath.ToSlash(f.Name), resource) })
		if len(others) > 1 {
			return nil, errors.ErrUnsupported
		} else if len(others) == 1 {
			file, err = others[0], nil
		}
	}
	if err != nil {
		return nil, err
	}
	return asFragments(r.whole(file))
}

// idle warns of each file that was named, and has added nothing.
func (r *reader) idle() (warnings []string) {
	used := usedFiles(r.found)
	for _, t := range r.texts {
		if !used[t.File] && !t.Incidental && !t.isBuild && !slices.ContainsFunc(r.found.InDoubt, func(s *source.Section) bool { return s.File == t.File }) {
			warnings = append(warnings, t.File.Name+" sets none of the settings that mc checks, so for its part the verdict is about defaults")
		}
	}
	return warnings
}

// usedFiles are those that have given something.
func usedFiles(found source.Findings) map[*text.File]bool {
	used := found.Sets()
	for _, s := range found.All() {
		used[s.File] = used[s.File] || !s.Unread
	}
	return used
}
