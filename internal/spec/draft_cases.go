package spec

import (
	"cmp"
	"regexp"
	"slices"

	"kafkamc/internal/sources"
	"kafkamc/internal/spec/policy"
)

// A draftCase has nil for a key that it need not name.
type draftCase struct {
	environments, topics, producers []string
	policy                          policy.Policy
}

// A pairing is a producer with a topic in an environment.
type pairing struct{ environment, topic, producer string }

// byStrength has no policy for settings that acknowledge no write.
var byStrength = []policy.Policy{"", policy.BestEffort, policy.Durable, policy.Idempotent}

// A grading has the weakest policy that each pairing meets, in the order in which they came.
type grading struct {
	order []pairing
	met   map[pairing]policy.Policy
}

func (g *grading) add(p pairing, met policy.Policy) {
	before, again := g.met[p]
	if !again {
		g.order = append(g.order, p)
	}
	if !again || slices.Index(byStrength, met) < slices.Index(byStrength, before) {
		g.met[p] = met
	}
}

// names lists one member of the pairings that are wanted, each once.
func (g *grading) names(member func(pairing) string, wanted func(pairing) bool) (names []string) {
	seen := map[string]bool{}
	for _, p := range g.order {
		if wanted(p) && !seen[member(p)] {
			names, seen[member(p)] = append(names, member(p)), true
		}
	}
	return names
}

func environmentOf(p pairing) string { return p.environment }
func topicOf(p pairing) string       { return p.topic }
func producerOf(p pairing) string    { return p.producer }

// cases holds each topic to what all its producers meet, whoever may write to it later. A producer that
// does better is held to that as well.
func (d *Draft) cases() (cases []draftCase) {
	pairs, topics := grading{met: map[pairing]policy.Policy{}}, grading{met: map[pairing]policy.Policy{}}
	for i, c := range d.configurations {
		pairs.add(pairing{c.Environment, c.Topic, c.Producer}, d.met[i])
		topics.add(pairing{c.Environment, c.Topic, ""}, d.met[i])
	}
	environments := pairs.names(environmentOf, func(pairing) bool { return true })
	for _, environment := range environments {
		here := func(p pairing) bool { return p.environment == environment }
		all := topics.names(topicOf, here)
		add := func(c draftCase, some []string) {
			if len(some) < len(all) || d.input.Topics != nil {
				c.topics = globs(some, slices.Concat(all, d.input.Topics))
			}
			if some != nil {
				cases = addCase(cases, c, environment)
			}
		}
		for _, met := range slices.Backward(byStrength) {
			if met != "" {
				add(draftCase{policy: met}, topics.names(topicOf, func(p pairing) bool { return here(p) && topics.met[p] == met }))
			}
			// A topic that takes no write from one producer may take them from another.
			for _, producer := range pairs.names(producerOf, here) {
				add(draftCase{policy: met, producers: globs([]string{producer}, nil)}, pairs.names(topicOf, func(p pairing) bool {
					return here(p) && p.producer == producer && pairs.met[p] == met && (met == "" || topics.met[pairing{p.environment, p.topic, ""}] != met)
				}))
			}
		}
	}
	return joinProducers(cases, len(environments))
}

// addCase joins a case to one that differs only in its environments.
func addCase(cases []draftCase, c draftCase, environment string) []draftCase {
	i := slices.IndexFunc(cases, func(o draftCase) bool {
		return o.policy == c.policy && slices.Equal(o.topics, c.topics) && slices.Equal(o.producers, c.producers)
	})
	if i < 0 {
		i, cases = len(cases), append(cases, c)
	}
	cases[i].environments = append(cases[i].environments, escapeGlob(cmp.Or(environment, sources.Unnamed)))
	return cases
}

// joinProducers joins the cases that differ only in them, and puts the strongest first.
func joinProducers(all []draftCase, environments int) (cases []draftCase) {
	for _, c := range all {
		if len(c.environments) == environments {
			c.environments = nil
		}
		i := slices.IndexFunc(cases, func(o draftCase) bool {
			return o.policy == c.policy && slices.Equal(o.topics, c.topics) && slices.Equal(o.environments, c.environments) && o.producers != nil && c.producers != nil
		})
		if i < 0 {
			cases = append(cases, c)
		} else {
			cases[i].producers = append(cases[i].producers, c.producers...)
		}
	}
	slices.SortStableFunc(cases, func(a, b draftCase) int {
		return slices.Index(byStrength, b.policy) - slices.Index(byStrength, a.policy)
	})
	return cases
}

var (
	family      = regexp.MustCompile(`^[\w]+?[._-]`)
	globSpecial = regexp.MustCompile(`[*?[\\]`)
)

// globs names some of all. A family such as "orders.*" stands for its members if it has several and
// none is left out, so that a new one is held to the same.
func globs(some, all []string) (patterns []string) {
	members := map[string]int{}
	for _, name := range all {
		members[family.FindString(name)]++
	}
	picked := map[string]int{}
	for _, name := range some {
		picked[family.FindString(name)]++
	}
	for _, name := range some {
		pattern := escapeGlob(name)
		if prefix := family.FindString(name); prefix != "" && picked[prefix] > 1 && picked[prefix] == members[prefix] {
			pattern = prefix + "*"
		}
		if !slices.Contains(patterns, cmp.Or(pattern, sources.Unnamed)) {
			patterns = append(patterns, cmp.Or(pattern, sources.Unnamed))
		}
	}
	return patterns
}
