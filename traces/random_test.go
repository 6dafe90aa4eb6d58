package traces_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"kafkamc/check"
	"kafkamc/fault"
	"kafkamc/internal/settings/settingstest"
	"kafkamc/invariants"
	"kafkamc/model"
	"kafkamc/traces"
	"kafkamc/traces/view"
)

// A search gives shortest runs, in which every step matters. A reader of "mc explore" takes any steps at all.
var randomSettings = []string{
	"acks=1", "acks=1 rf=2 kafka=3.8", "acks=0", "rf=1", "rf=2", "rf=2 min-isr=2", "rf=2 unclean-election=true", "rf=2 idempotence=false",
	"rf=2 kafka=3.6 fsync=true", "rf=2 fresh-producer=true", "min-isr=2 kafka=3.9", "rf=2 acks=1 retries=0", "rf=2 kafka=2.1 without=kip-101,kip-279",
	"rf=2 client=librdkafka idempotence=true", "rf=1 client=kafkajs idempotence=true", "rf=2 client=logstash", "rf=2 max-in-flight=1",
}

// randomWalks visits each prefix of some random runs. Faults are rare, so that records get far enough to be harmed.
func randomWalks(t *testing.T, runs int, visit func(t *testing.T, w check.Walk)) {
	t.Helper()
	bounds, err := check.Limits{
		Faults:    strings.Fields("rebalance restart drop expire producer-restart crash partition power-loss disk-loss torn-roll"),
		MaxFaults: new(3),
	}.Bounds()
	if err != nil {
		t.Fatal(err)
	}
	for seed, words := range randomSettings {
		t.Run(words, func(t *testing.T) {
			start, err := check.NewWalk(check.Question{Resolved: settingstest.Resolve(t, words), Bounds: bounds, Properties: invariants.All()})
			if err != nil {
				t.Fatal(err)
			}
			random := rand.New(rand.NewPCG(uint64(seed), 25))
			for range runs {
				for w := start; len(w.Steps) < 45 && !w.Now().Overflowed() && !t.Failed(); {
					visit(t, w)
					next := w.Next()
					wantFault := random.IntN(7) == 0
					if some := slices.DeleteFunc(slices.Clone(next), func(s model.Step) bool { _, is := s.Spends(); return is != wantFault }); len(some) > 0 {
						next = some
					} else if len(next) == 0 {
						break
					}
					w, _ = w.Take(next[random.IntN(len(next))])
				}
			}
		})
	}
}

// A run is a trace, for a test that asks about its states. Steps are numbered from 1.
type run struct{ *traces.Trace }

func (r run) holders(record string, step int) (names []string) {
	state := r.Initial
	if step > 0 {
		state = r.Steps[step-1].State
	}
	for _, b := range state.Brokers {
		if slices.Contains(b.Log, record) {
			names = append(names, fmt.Sprint("b", b.ID))
		}
	}
	return names
}

func (r run) has(broker, record string, step int) bool {
	return slices.Contains(r.holders(record, step), broker)
}

// written reports whether some broker has had the record by this step.
func (r run) written(record string, step int) bool {
	return step > 0 && (r.holders(record, step) != nil || r.written(record, step-1))
}

// begun reports whether the producer has had the record by this step. Some clients let one expire unsent.
func (r run) begun(record string, step int) bool {
	return slices.ContainsFunc(r.Steps[:step], func(s traces.Step) bool { return s.Args.Record == record })
}

func (r run) elected(step int) string { return fmt.Sprint("b", r.Steps[step-1].Args.Elected) }

func number(text string) int {
	n, _ := strconv.Atoi(text) // The pattern has matched digits.
	return n
}

// claims are what a cause may say, each with its test against the states. m has the pattern's groups.
var claims = map[string]func(r run, m []string) bool{
	`step (\d+)`:           func(r run, m []string) bool { return number(m[1]) >= 1 && number(m[1]) <= len(r.Steps) },
	`b0|  | [.,;]|: \.`:    func(run, []string) bool { return false },
	`the harm is done`:     func(run, []string) bool { return false },
	`never fetched ([AB])`: func(r run, m []string) bool { return r.written(m[1], r.CauseStep) },
	`it lost ([AB]) in step (\d+)`: func(r run, m []string) bool {
		return len(r.holders(m[1], number(m[2]))) < len(r.holders(m[1], number(m[2])-1))
	},
	`(b\d) is elected without it in step (\d+)`: func(r run, m []string) bool {
		n := number(m[2])
		return r.elected(n) == m[1] && !r.has(m[1], r.Records[0], n) && r.written(r.Records[0], n)
	},
	`([AB]) is acknowledged while only (.*?) ha(?:s|ve) it`: func(r run, m []string) bool {
		return strings.Join(r.holders(m[1], r.CauseStep), " and ") == m[2]
	},
	`(b\d) joins the ISR without ([AB])`: func(r run, m []string) bool { return !r.has(m[1], m[2], r.CauseStep) && r.written(m[2], r.CauseStep) },
	`the last copy of ([AB])`: func(r run, m []string) bool {
		return r.holders(m[1], r.CauseStep) == nil && r.holders(m[1], r.CauseStep-1) != nil
	},
	`(b\d) commits ([AB]) with no other copy`: func(r run, m []string) bool { return slices.Equal(r.holders(m[2], r.CauseStep), m[1:2]) },
	`(b\d) appends ([AB]) a second time`:      func(r run, m []string) bool { return r.has(m[1], m[2], r.CauseStep-1) },
	`(b\d) appends ([AB]) ahead of ([AB])`: func(r run, m []string) bool {
		return r.has(m[1], m[2], r.CauseStep) && !r.has(m[1], m[3], r.CauseStep)
	},
	`(b\d) loses it`: func(r run, m []string) bool {
		return slices.ContainsFunc(r.Steps, func(s traces.Step) bool {
			return slices.Contains(s.State.Brokers[number(m[1][1:])-1].Log, r.Records[0])
		}) || len(r.Records) > 1
	},
	`(b\d) (?:appends|commits) .* deposed in step (\d+)`: func(r run, m []string) bool {
		leader := func(step int) string { return fmt.Sprint("b", r.Steps[step-1].State.Controller.Leader) }
		return leader(number(m[2])) != m[1] && leader(r.CauseStep) != m[1] && r.has(m[1], r.Records[0], r.CauseStep)
	},
	`(b\d) leads without it`:   func(r run, m []string) bool { return !r.has(m[1], r.Records[0], len(r.Steps)) },
	`the append of step (\d+)`: func(r run, m []string) bool { return r.written(r.Records[0], number(m[1])) },
	`\b([AB])\b`:               func(r run, m []string) bool { return m[1] != r.Records[0] || r.begun(m[1], r.CauseStep) },
}

func (r run) falseClaims(patterns map[string]*regexp.Regexp) (found []string) {
	for claim, holds := range claims {
		for _, m := range patterns[claim].FindAllStringSubmatch(r.Cause, -1) {
			if !holds(r, m) {
				found = append(found, m[0])
			}
		}
	}
	return found
}

func TestCausesAreTrueOfRandomRuns(t *testing.T) {
	t.Parallel()
	patterns, seen := compiled(claims), map[invariants.Property]int{}
	randomWalks(t, 150, func(t *testing.T, w check.Walk) {
		for _, p := range w.Broken() {
			if slices.Contains(w.Upto(len(w.Steps)-1).Broken(), p) {
				continue
			}
			trace, err := traces.Build(w.Config, p, w.Steps)
			if err != nil {
				continue // It has a step that prepares for a fault which has yet to come.
			}
			seen[p]++
			for _, claim := range (run{trace}).falseClaims(patterns) {
				t.Errorf("%q is not true:\n%s", claim, trace.StyledText(p.String(), traces.Style{Explain: true}))
			}
			steps := trace.View(p.String()).Steps
			if !slices.ContainsFunc(steps[len(steps)-1].Lanes[1:], func(l view.Lane) bool { return l.Harm != "" }) && p != invariants.ProducerSurvives &&
				(run{trace}).written(trace.Records[0], len(steps)) {
				t.Errorf("the picture marks no broker:\n%s", trace.Text(p.String(), false))
			}
		}
	})
	for _, p := range invariants.All() {
		if seen[p] == 0 {
			t.Errorf("no run broke %s", p)
		}
	}
}

func TestADeposedLeaderIsToBlameForItsAck(t *testing.T) {
	w, err := check.NewWalk(check.Question{Resolved: settingstest.Resolve(t, "acks=1"), Bounds: check.Bounds{Records: 2}.Narrow(fault.Set{fault.Partition: 1})})
	if err != nil {
		t.Fatal(err)
	}
	for action := range strings.FieldsSeq("partition send fence lead append follow truncate reply") {
		next := w.Next()
		w, _ = w.Take(next[slices.IndexFunc(next, func(s model.Step) bool { return s.Action.String() == action })])
	}
	const want = "In step 5 b1 appends A and answers at once, although it was deposed in step 3, because acks=1 lets it acknowledge alone; b1 loses it by truncating."
	if trace, err := traces.Build(w.Config, invariants.NoLostAck, w.Steps); err != nil || trace.Cause != want {
		t.Errorf("got %+v and %v", trace, err)
	}
}

// Each reason starts with the kind of step that it is about.
var missingSteps = map[string]func(model.Step, string) bool{
	`^No ack for (.)`: func(s model.Step, record string) bool { return s.Action == model.Reply && s.Record.String() == record },
	`^No append of (.)`: func(s model.Step, record string) bool {
		return s.Action == model.Append && !s.Late && s.Record.String() == record
	},
	`^No (?:send|further record)()`: func(s model.Step, _ string) bool { return s.Action == model.Send },
	`^No fetch()`:                   func(s model.Step, _ string) bool { return s.Action == model.Fetch },
	`^No election()`:                func(s model.Step, _ string) bool { return s.Elected != 0 },
}

func TestStepsAndRefusalsAreExplainedTruly(t *testing.T) {
	t.Parallel()
	patterns, seen := compiled(missingSteps), map[string]bool{}
	tooFew, sequences := regexp.MustCompile(`the ISR has (\d) replicas?, and min.isr is (\d)`), regexp.MustCompile(`sequence (\d+), and (\d+) is due`)
	randomWalks(t, 25, func(t *testing.T, w check.Walk) {
		next := w.Next()
		for _, reason := range traces.Waiting(w.Config, w.Now(), next) {
			for kind, isMissing := range missingSteps {
				m := patterns[kind].FindStringSubmatch(reason)
				seen[kind] = seen[kind] || m != nil
				if m != nil && slices.ContainsFunc(next, func(s model.Step) bool { return isMissing(s, m[1]) }) {
					t.Errorf("%q, but that is possible after %v", reason, w.Steps)
				}
			}
		}
		if len(w.Steps) == 0 || w.Steps[len(w.Steps)-1].Error == model.NoError {
			return
		}
		last, _ := traces.DescribeLast(w.Config, w.Steps, w.States)
		few, order := tooFew.FindStringSubmatch(last.Text), sequences.FindStringSubmatch(last.Text)
		seen["few"], seen["order"] = seen["few"] || few != nil, seen["order"] || order != nil
		if few != nil && few[1] >= few[2] || order != nil && order[1] == order[2] {
			t.Errorf("the numbers are no reason: %s", last.Text)
		}
	})
	for kind, was := range seen {
		if !was {
			t.Errorf("no run had a reason of the kind %s", kind)
		}
	}
}

func compiled[T any](byPattern map[string]T) map[string]*regexp.Regexp {
	patterns := map[string]*regexp.Regexp{}
	for pattern := range byPattern {
		patterns[pattern] = regexp.MustCompile(pattern)
	}
	return patterns
}
