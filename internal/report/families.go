package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"kafkamc/check"
	"kafkamc/fault"
	"kafkamc/internal/text/markup"
	"kafkamc/traces"
)

// A condition is what some of an outcome's fault sets need besides their faults.
type condition struct {
	// words follow the faults in a sentence, and mark follows them in a matrix.
	words, mark, legend string
	sets                func(check.Outcome) []fault.Set
}

var conditions = []condition{
	{" and a stalled producer", "*", "A set marked * also needs a stall, and one of the producer is enough.", func(o check.Outcome) []fault.Set {
		return slices.DeleteFunc(slices.Clone(o.NeedsStall), func(set fault.Set) bool { return slices.Contains(o.NeedsBrokerStall, set) })
	}},
	{" and a stalled broker", "^", "A set marked ^ does harm only if a broker also stalls.", func(o check.Outcome) []fault.Set { return o.NeedsBrokerStall }},
	{" and perhaps a stall", "?", "For a set marked ?, it is not settled whether it also needs a stall.", func(o check.Outcome) []fault.Set { return o.StallUnknown }},
	{" for a new producer", " (new)", "A set marked (new) harms only a producer that is new to the partition.", func(o check.Outcome) []fault.Set { return o.OnlyFresh }},
	{" for an established producer", " (est.)", "A set marked (est.) harms only an established producer.", func(o check.Outcome) []fault.Set { return o.OnlyEstablished }},
	{" for a new group", " (new)", "A set marked (new) harms only a group that has committed nothing yet.", func(o check.Outcome) []fault.Set { return o.OnlyNewGroup }},
}

// conditionsOf joins the words and the marks of all the conditions of a set.
func conditionsOf(o check.Outcome, set fault.Set) (joined condition) {
	for _, c := range conditions {
		if slices.Contains(c.sets(o), set) {
			joined.words, joined.mark = joined.words+c.words, joined.mark+c.mark
		}
	}
	return joined
}

// A family is minimal fault sets that break a property under the same conditions.
type family struct {
	fault.Family
	condition
	// own are its members that no earlier family has, as indexes of BreaksWith. So the most ordinary is first.
	own []int
}

// familiesOf covers exactly the sets of an outcome, in the order of their most ordinary members.
func familiesOf(o check.Outcome) (families []family) {
	alike := map[string][]fault.Set{}
	for _, set := range o.BreaksWith {
		mark := conditionsOf(o, set).mark
		alike[mark] = append(alike[mark], set)
	}
	for _, sets := range alike {
		left := slices.Clone(sets)
		for _, grouped := range fault.Families(sets) {
			f, members := family{Family: grouped, condition: conditionsOf(o, sets[0])}, grouped.Sets()
			left = slices.DeleteFunc(left, func(set fault.Set) bool {
				if slices.Contains(members, set) {
					f.own = append(f.own, slices.Index(o.BreaksWith, set))
				}
				return slices.Contains(members, set)
			})
			families = append(families, f)
		}
	}
	slices.SortFunc(families, func(a, b family) int { return cmp.Compare(a.own[0], b.own[0]) })
	return families
}

// A kindGroup is a name for the kinds of fault that have one effect in common.
type kindGroup struct {
	name, plural string
	kinds        fault.Kinds
}

const (
	stopKinds fault.Kinds = 1<<fault.Restart | 1<<fault.Crash | 1<<fault.PowerLoss | 1<<fault.TornRoll | 1<<fault.ZoneCrash | 1<<fault.ZonePowerLoss
	moveKinds             = stopKinds | 1<<fault.Rebalance | 1<<fault.Partition | 1<<fault.DiskLoss | 1<<fault.ZonePartition | 1<<fault.ZoneSplit | 1<<fault.ZoneLoss
)

// leastNamed is the fewest kinds for which a name is shorter than their list.
const leastNamed = 3

// A vocabulary words families. It has the groups of kinds within some bounds, so that a name means all of those. The
// zero value names none.
type vocabulary []kindGroup

func vocabularyOf(b check.Bounds) vocabulary {
	return slices.DeleteFunc(vocabulary{
		{"stop of a broker", "stops of brokers", stopKinds & b.Kinds()},
		{"change of leader", "changes of leader", moveKinds & b.Kinds()},
	}, func(g kindGroup) bool { return len(g.kinds.List()) < leastNamed })
}

func (v vocabulary) index(kinds fault.Kinds) int {
	return slices.IndexFunc(v, func(g kindGroup) bool { return g.kinds == kinds })
}

// faults reads as "1 drop + any change of leader", "any 2 of (crash, partition)" or "1 drop or 1 crash".
func (v vocabulary) faults(f fault.Family) string {
	var parts []string
	for _, c := range f {
		switch named, kinds := v.index(c.Kinds), c.Kinds.List(); {
		case len(kinds) == 1:
			parts = append(parts, markup.Unbroken(fault.Family{c}.Sets()[0].String()))
		case named >= 0 && c.Count == 1:
			parts = append(parts, "any "+v[named].name)
		case named >= 0:
			parts = append(parts, fmt.Sprintf("any %d %s", c.Count, v[named].plural))
		case c.Count > 1:
			parts = append(parts, fmt.Sprintf("any %d of (%s)", c.Count, markup.Join(kinds, ", ")))
		case len(f) > 1:
			parts = append(parts, "any of ("+markup.Join(kinds, ", ")+")")
		default:
			parts = append(parts, orSeries(f.Sets()))
		}
	}
	return strings.Join(parts, " + ")
}

func orSeries[T fmt.Stringer](values []T) string {
	names := make([]string, len(values))
	for i, value := range values {
		names[i] = markup.Unbroken(value.String())
	}
	return english.WordSeries(names, "or")
}

// legend says what the names stand for that the results' families use.
func (v vocabulary) legend(results ...check.Result) (sentences []string) {
	used := map[int]bool{}
	for _, r := range results {
		for _, outcome := range r.Properties {
			for _, f := range familiesOf(outcome) {
				for _, c := range f.Family {
					used[v.index(c.Kinds)] = true
				}
			}
		}
	}
	for i, g := range v {
		if used[i] {
			sentences = append(sentences, fmt.Sprintf("A %s is a %s.", g.name, orSeries(g.kinds.List())))
		}
	}
	return sentences
}

// term is faults, in brackets if it has an "or", so that what stands beside it applies to all of it.
func (v vocabulary) term(f fault.Family) string {
	faults := v.faults(f)
	if strings.Contains(faults, " or ") {
		return "(" + faults + ")"
	}
	return faults
}

// by reads as "by the events + any change of leader for a new producer".
func by(r check.Result, f family) string {
	switch words, events := vocabularyOf(r.Bounds), r.Settings.Events != ""; {
	case len(f.Family) == 0:
		return traces.By(fault.Set{}, events) + f.words
	case events:
		return "by the events + " + words.term(f.Family) + f.words
	default:
		return "by " + words.faults(f.Family) + f.words
	}
}
