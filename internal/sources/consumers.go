package sources

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"kafkamc/internal/settings"
	"kafkamc/internal/sources/source"
)

// A Consumer is one of an application's, with what the other files add.
type Consumer struct {
	*source.Section
	// App is the name of its service's folder, or else its own. Title tells it from the application's other consumers.
	App, Title string
	// Doubts are all that may concern it, but for those that the input accepts.
	Doubts []source.Doubt
	// Accepted: the input ignores it by its title, or ignores the place that is all that shows it.
	Accepted bool
	// folder is that of its service, if it is in one.
	folder string
}

// Is reports whether a name or a glob stands for the consumer.
func (c Consumer) Is(pattern string) bool {
	return slices.ContainsFunc([]string{c.App, c.Brief(), c.Title, c.Section.App, c.folder, c.File.Name}, func(name string) bool { return name != "" && Matches(pattern, name) })
}

// Reads has the topics that its files name, or nil.
func (c Consumer) Reads() []string {
	e, _ := c.Last(source.Topics)
	return source.TopicNames(strings.Split(e.Text, ","))
}

// beside reports whether a section is of the same application, as far as the files show.
func (c Consumer) beside(s *source.Section) bool {
	switch {
	case s.File == nil:
		return s.Name == c.App // A spec describes it.
	case s.File == c.File:
		return s.Profile == c.Profile
	case c.folder != "":
		return matchesPath(c.folder, s.File.Name)
	}
	return c.Product == "" && s.Profile == "" && filepath.Dir(s.File.Name) == filepath.Dir(c.File.Name)
}

// HasPipelines reports whether the files show a consumer or a transaction.
func (r *Reading) HasPipelines() bool {
	return len(r.found.Consumers) > 0 || slices.ContainsFunc(r.found.Sections, func(s *source.Section) bool { return s.TransactionalID != nil })
}

// PipelineCommand checks those. Without a consumer, it can only ask about transactions in general.
func (r *Reading) PipelineCommand(args []string) string {
	if len(r.found.Consumers) == 0 {
		return "mc pipeline --commit transaction"
	}
	return shellescape.QuoteCommand(append([]string{"mc", "pipeline"}, args...))
}

// Consumers lists them. A line that may set something of a consumer, and is near none, stands for one too.
func (r *Reading) Consumers(in Input) (all []Consumer) {
	for _, s := range r.found.Consumers {
		all = append(all, r.consumer(s))
	}
	known := len(all)
	for _, d := range r.found.PipelineDoubts {
		if d.Keys[0] == source.AboutLogs {
			continue
		}
		near, found := r.nearest(d, all)
		for i := range all {
			if near(all[i]) || !found && i < known {
				all[i].Doubts = append(all[i].Doubts, d)
			}
		}
		if !found && !strings.HasPrefix(d.Cause, "transaction") {
			d.Keys = append(slices.Clip(source.ConsumerSettings), settings.Client)
			all = append(all, r.consumer(&source.Section{Role: source.Consumer, File: d.Place.File, Marker: d.Place, Unread: true, Doubts: []source.Doubt{d}}))
		}
	}
	accepted, titles := r.accept(in), map[string]int{}
	for i := range all {
		all[i].Doubts = slices.DeleteFunc(all[i].Doubts, func(d source.Doubt) bool { return Input{Ignore: accepted.ignore}.Ignores(d.Place) })
		titles[all[i].Title+all[i].Environment]++
	}
	for i, c := range all {
		if titles[c.Title+c.Environment] > 1 {
			all[i].Title += " at " + c.Marker.String()
		}
		all[i].Accepted = c.Unread && Input{Ignore: accepted.ignore}.Ignores(c.Marker) || matchesAny(in.Ignore, "consumer "+all[i].Title) || matchesAny(in.Ignore, "consumer "+c.Brief())
	}
	return all
}

func (r *Reading) consumer(s *source.Section) Consumer {
	c := Consumer{Section: s, App: cmp.Or(s.App, map[bool]string{true: s.Name}[s.Product == "quarkus"], s.File.Name), Doubts: slices.Clone(s.Doubts)}
	if c.folder = r.folderOf(s.File.Name); s.Product == "connect" || s.Live {
		c.folder = ""
	} else if base := filepath.Base(c.folder); base != "." && base != ".." {
		c.App = base
	}
	c.Title = strings.TrimSpace(c.Brief() + " " + strings.TrimPrefix(s.Profile, cmp.Or(s.App, s.Scope)+" "))
	return c
}

// folderOf is that of the service or the module that has a file, or empty.
func (r *Reading) folderOf(name string) string {
	folder, _, isModule := strings.Cut("./"+filepath.ToSlash(name), "/src/main/")
	if home := r.services.of(name); home != nil && (!isModule || len(home.folder) >= len(filepath.Clean(folder))) {
		return home.folder
	} else if !isModule {
		return ""
	}
	return filepath.Clean(strings.TrimPrefix(folder, "./"))
}

// Brief is its title without any profile or place.
func (c Consumer) Brief() string {
	return strings.Join(slices.Compact(strings.Fields(c.App+" "+c.Name)), " ")
}

// nearest picks the consumers of a doubt's file, or else those of its service.
func (r *Reading) nearest(d source.Doubt, all []Consumer) (near func(Consumer) bool, found bool) {
	folder := r.folderOf(d.Place.File.Name)
	for _, near = range []func(Consumer) bool{
		func(c Consumer) bool { return c.File == d.Place.File },
		func(c Consumer) bool { return folder != "" && c.folder == folder },
	} {
		if slices.ContainsFunc(all, near) {
			return near, true
		}
	}
	return near, false
}

// PipelineDoubts are all that concern a consumer or Kafka's own topics, and that the input does not accept.
func (r *Reading) PipelineDoubts(in Input) (doubts []source.Doubt) {
	for _, c := range r.Consumers(in) {
		doubts = append(doubts, c.Doubts...)
	}
	accepted := r.accept(in)
	for _, d := range r.found.PipelineDoubts {
		if d.Keys[0] == source.AboutLogs && len(r.found.Consumers) > 0 && !accepted.accepts(d) {
			doubts = append(doubts, d)
		}
	}
	return doubts
}
