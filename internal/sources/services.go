package sources

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"kafkamc/internal/settings"
	"kafkamc/internal/settings/clients"
	"kafkamc/internal/sources/builds"
	"kafkamc/internal/sources/code"
	"kafkamc/internal/sources/source"
	"kafkamc/internal/text"
)

// A service is a program's folder: its build, the code that shows Kafka, and the producers that its files describe.
type service struct {
	folder string
	// build is empty if there is none.
	build builds.Build
	code  []codeFile
	// consuming is further code, which shows only a framework's consumer.
	consuming []codeFile
	producers []*source.Section
	// hasCode counts code that shows no Kafka too, and hasProperties a producer that is only presumed.
	hasCode, hasProperties bool
}

type codeFile struct {
	*text.File
	code.Signs
	namesKafka bool
}

// services are by folder.
type services map[string]*service

func newServices(found builds.Builds, files []*text.File, codeFolders map[string]bool) services {
	all := services{}
	for folder, b := range found {
		if b.Clients != nil || b.Java.Place.File != nil {
			all[folder] = &service{folder: folder, build: *b}
		}
	}
	for _, file := range files {
		whole := source.Whole(file)
		home, names := all.home(file.Name, found), namesKafka(whole)
		if lower := strings.ToLower(whole.Body); names || containsAny(lower, code.Frameworks) {
			home.code = append(home.code, codeFile{file, code.Read(whole), names})
		} else if showsConsumer(file.Name, lower) {
			home.consuming = append(home.consuming, codeFile{file, code.Read(whole), names})
		}
	}
	for folder := range codeFolders {
		if home := all.of(folder); home != nil {
			home.hasCode = true
		}
	}
	return all
}

// of is the nearest service at or above a file or a folder, or nil.
func (all services) of(name string) *service { return builds.Nearest(all, name) }

// home makes a service for code that is in none, or that is in a module without a build file.
func (all services) home(name string, found builds.Builds) *service {
	folder, _, isModule := strings.Cut("./"+filepath.ToSlash(name), "/src/main/")
	folder = filepath.Clean(strings.TrimPrefix(folder, "./"))
	if !isModule {
		folder = filepath.Dir(name)
	}
	above := all.of(name)
	if above != nil && (!isModule || len(above.folder) >= len(folder)) {
		return above
	}
	if b := found.Of(name); b != nil && !isModule && b.Folder != "." {
		folder = b.Folder
	}
	if all[folder] == nil {
		all[folder] = &service{folder: folder}
	}
	if above != nil && isModule { // It inherits the dependencies of the build above.
		all[folder].build = above.build
	}
	return all[folder]
}

// standalone are the products that a service's build does not bring.
var standalone = []string{"connect", "debezium", "mirrormaker2", "filebeat", "otel-collector", "vector", "logstash", "fluent-bit"}

// impliedClient is the entry by which a section's keys show its client, or nil.
func impliedClient(s *source.Section) *source.Entry {
	for i, e := range s.Entries {
		if e.Key == settings.Client && e.Rank == settings.RankImplied {
			return &s.Entries[i]
		}
	}
	return nil
}

// apply gives producers their clients, drops those that only consume, and adds what is only in code.
func (all services) apply(found *source.Findings) {
	dropped := map[*source.Section]bool{}
	for _, s := range found.Sections {
		if e := impliedClient(s); s.Role != source.Producer || s.Live || e != nil && slices.Contains(standalone, e.Text) {
			continue
		}
		if home := all.of(s.File.Name); home != nil {
			home.producers, home.hasProperties = append(home.producers, s), true
		} else {
			dropped[s] = s.Presumed && s.Consumes
		}
	}
	ordered := slices.SortedFunc(maps.Values(all), func(a, b *service) int { return cmp.Compare(a.folder, b.folder) })
	withFactories := slices.DeleteFunc(slices.Clone(ordered), func(v *service) bool { return v.factories() == nil })
	for _, v := range ordered {
		own := v.ownProducer(all)
		v.producers = slices.DeleteFunc(v.producers, func(s *source.Section) bool {
			dropped[s] = s.Presumed && (own != nil || v.sendsNothing(s))
			return dropped[s]
		})
		for _, s := range v.producers {
			v.doubtCode(s, withFactories)
			v.takeRelease(s)
		}
		if own != nil {
			found.InDoubt = append(found.InDoubt, own)
		}
		v.doubtTopics(found)
	}
	found.Sections = slices.DeleteFunc(found.Sections, func(s *source.Section) bool { return dropped[s] })
	all.applyToConsumers(found, ordered)
}

// nameClient gives a producer the build's client, if there is only one.
func (v *service) nameClient(s *source.Section) {
	if len(v.build.Clients) != 1 || !v.build.Clients[0].Modelled {
		return
	}
	client := v.build.Clients[0]
	for _, f := range v.code {
		if f.Through != "" && client.Name == "java" {
			client.Name = f.Through
		}
	}
	s.Add(settings.Client, client.String(), settings.RankImplied, client.Place.String())
}

// takeRelease gives a producer of the files the client of the build, or its release.
func (v *service) takeRelease(s *source.Section) {
	e := impliedClient(s)
	if e == nil {
		// Only these two take their settings by Kafka's names.
		if list := v.build.Clients; len(list) == 1 && (list[0].Name == "java" || list[0].Name == "librdkafka" || v.has(func(f codeFile) bool { return f.loads(s) })) {
			v.nameClient(s)
			s.Doubts = slices.DeleteFunc(s.Doubts, func(d source.Doubt) bool { return d.Keys[0] == settings.Client && s.Has(settings.Client) })
		}
		return
	}
	if e.Text == "spring-cloud-stream" && v.build.SafeBinder {
		e.Text = "spring-cloud-stream-5.0.2"
	}
	implied, _ := clients.Parse(e.Text) // The one name that it lacks, spring-kafka, is left with Java.
	for _, c := range append([]builds.Client{v.build.Java}, v.build.Clients...) {
		if library, ok := c.Library(); ok && library == implied.Library && c.Release != "" {
			e.Text, e.Origin = e.Text+":"+c.Release, c.Place.String()
			return
		}
	}
}
