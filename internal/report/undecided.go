package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"kafkamc/check"
	"kafkamc/internal/settings"
	"kafkamc/internal/settings/release"
	"kafkamc/internal/text/markup"
	"kafkamc/model"
)

// withheld says why a property is unknown although the search found no violation.
var withheld = map[check.Reason]string{
	check.Input:    "it would hold, but input that was not read may break it",
	check.Client:   "it would hold, but a known bug of this client can break it",
	check.Records:  fmt.Sprintf("the events take all %d records that fit the model, and one more may break it", model.MaxRecords),
	check.Reread:   "a record that was read may be lost from its topic, and then be sent again",
	check.Metadata: "it holds unless zone-loss destroys the disks of half of the controllers, which is not modelled",
}

// facts are the settings that the input can leave open.
var facts = map[settings.Key]struct {
	name string
	// flag and source would settle it.
	flag, source string
	// phrase names some of all the values tried. It is nil if "KEY=VALUE" will do.
	phrase func(some, all []string) string
}{
	settings.Kafka:           {"the Kafka release", "--kafka", "--bootstrap-server", releasePhrase},
	settings.ELR:             {"ELR", "--elr or --elr=false", "--bootstrap-server", nil},
	settings.ZooKeeper:       {"the kind of controller", "--zookeeper or --zookeeper=false", "the brokers' configuration", nil},
	settings.Client:          {"the client or its release", "--client NAME:RELEASE", "the client's log", clientPhrase},
	settings.RF:              {"the replication factor", "--rf", "the cluster's configuration", nil},
	settings.MinISR:          {"min.insync.replicas", "--min-isr", "the cluster's configuration", nil},
	settings.UncleanElection: {"unclean election", "--unclean-election=false", "the cluster's configuration", nil},
	settings.Fsync:           {"fsync", "--fsync=false", "the cluster's configuration", nil},

	// Those of a pipeline without a source are settled in a spec too.
	"commit":              {"when the code commits", "--commit", "", nil},
	"async":               {"whether the code hands records to another thread", "--async=false or --async", "", nil},
	"on-error":            {"what the code does when its handler throws", "--on-error", "", nil},
	"rewind":              {"where the code seeks to after an abort", "--rewind", "", nil},
	"effect":              {"where a record has its effect", "--effect", "", nil},
	"reader":              {"the isolation level of the output's readers", "--reader", "", nil},
	"group-metadata":      {"whether the code sends group metadata", "--group-metadata", "", nil},
	"in":                  {"which topic is read", "--in", "", nil},
	"out":                 {"which topic is written", "--out", "", nil},
	"transaction-version": {"the cluster's transaction version", "--transaction-version", "--bootstrap-server", nil},
}

func factNames(list []check.Dependence) string {
	var names []string
	for _, d := range list {
		names = append(names, cmp.Or(facts[d.Setting].name, string(d.Setting)))
	}
	return english.WordSeries(names, "and")
}

// dependenceSentences say, for each open fact that a verdict depends on, which values give what, and how to settle it.
func dependenceSentences(r check.Result) (sentences []string) {
	var details [][2]string
	about := map[[2]string][]string{}
	for _, property := range checked(r) {
		if r.Properties[property].Withheld == "" {
			continue
		}
		for _, d := range r.Properties[property].DependsOn {
			detail := dependencePhrase(d)
			about[detail] = append(about[detail], property.String())
			if len(about[detail]) == 1 {
				details = append(details, detail)
			}
		}
	}
	for _, detail := range details {
		verb := english.PluralWord(len(about[detail]), "depends", "depend")
		subject := english.PluralWord(len(about[detail]), "it", "each")
		sentences = append(sentences, fmt.Sprintf("%s %s on %s %s %s.", english.WordSeries(about[detail], "and"), verb, detail[0], subject, detail[1]))
	}
	return sentences
}

// dependencePhrase is what stands before and after the subject in "ELR: it holds with elr=true, and is violated ...".
func dependencePhrase(d check.Dependence) [2]string {
	fact, all := facts[d.Setting], slices.Concat(d.Holds, d.Violated, d.Unknown)
	var clauses []string
	for i, values := range [][]string{d.Holds, d.Violated, d.Unknown} {
		if len(values) == 0 {
			continue
		}
		phrase := string(d.Setting) + "=" + english.WordSeries(slices.Sorted(slices.Values(values)), "or")
		if fact.phrase != nil {
			phrase = fact.phrase(values, all)
		}
		clauses = append(clauses, []string{"holds", "is violated", "is unknown"}[i]+" with "+phrase)
	}
	var given strings.Builder
	for _, key := range slices.Sorted(maps.Keys(d.Given)) {
		fmt.Fprintf(&given, " given %s=%s,", key, d.Given[key])
	}
	otherwise := "pass " + fact.source
	if fact.source == "" {
		otherwise = "declare " + string(d.Setting) + " for the hop in a spec"
	}
	return [2]string{
		factNames([]check.Dependence{d}) + ":" + given.String(),
		fmt.Sprintf("%s; to settle it, give %s, or %s", strings.Join(clauses, ", and "), fact.flag, otherwise),
	}
}

// runs calls visit with the first and last index of each longest stretch of all whose values are in some.
func runs(some, all []string, visit func(first, last int)) {
	for first := 0; first < len(all); first++ {
		last := first
		for slices.Contains(some, all[first]) && last+1 < len(all) && slices.Contains(some, all[last+1]) {
			last++
		}
		if slices.Contains(some, all[first]) {
			visit(first, last)
		}
		first = last
	}
}

// releasePhrase reads as "Kafka 2.1 to 3.9 and 4.2".
func releasePhrase(some, all []string) string {
	all = slices.SortedFunc(slices.Values(all), func(a, b string) int {
		x, _ := release.Parse(a) // What does not parse sorts first.
		y, _ := release.Parse(b)
		return x.Compare(y)
	})
	var ranges []string
	runs(some, all, func(first, last int) {
		ranges = append(ranges, strings.Join(slices.Compact([]string{all[first], all[last]}), " to "))
	})
	return "Kafka " + english.WordSeries(ranges, "and")
}

// clientPhrase reads as "java before 3.0.0 and librdkafka". Each release tried stands for those up to the next.
func clientPhrase(some, all []string) string {
	byName := map[string][]string{}
	for _, value := range all {
		if name, _, versioned := strings.Cut(value, ":"); versioned {
			byName[name] = append(byName[name], value)
		}
	}
	var ranges []string
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		tried := byName[name]
		version := func(value string) release.Version {
			v, _ := release.Parse(value[len(name)+1:]) // What does not parse sorts first.
			return v
		}
		slices.SortFunc(tried, func(a, b string) int { return version(a).Compare(version(b)) })
		runs(some, tried, func(first, last int) {
			text := name
			if first > 0 {
				text += " from " + version(tried[first]).String()
			}
			if last+1 < len(tried) {
				text += " before " + version(tried[last+1]).String()
			}
			ranges = append(ranges, text)
		})
	}
	if ranges == nil {
		ranges = some
	}
	return english.WordSeries(ranges, "and")
}

// Doubts says why each property is unknown although the search found no violation. It leaves out unresolved
// input, which a report explains elsewhere, and repeats no sentence.
func Doubts(results ...check.Result) (sentences []string) {
	for _, r := range results {
		own := dependenceSentences(r)
		for _, property := range checked(r) {
			if reason := r.Properties[property].Withheld; withheld[reason] != "" && reason != check.Input {
				own = append(own, fmt.Sprintf("%s is unknown: %s.", property, withheld[reason]))
			}
		}
		sentences = append(sentences, slices.DeleteFunc(own, func(s string) bool { return slices.Contains(sentences, s) })...)
	}
	return sentences
}

// explainUndecided says why the cells of finished rows are unknown.
func (m matrix) explainUndecided(p page) {
	for _, note := range Doubts(m.rows...) {
		var rows []int
		for i, r := range m.rows {
			if slices.Contains(Doubts(r), note) {
				rows = append(rows, i+1)
			}
		}
		p.alert(fmt.Sprintf("In %s %s, %s", english.PluralWord(len(rows), "row", ""), markup.Join(rows, ", "), note))
	}
}
