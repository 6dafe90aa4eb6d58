package report

import (
	"slices"
	"strings"

	"kafkamc/check"
	"kafkamc/internal/text/markup"
)

// A grade is how easily a property breaks. It counts the fewest faults, and a stall as one more.
type grade struct {
	sign, meaning string
	tone          tone
}

var grades = []grade{
	{"!!!", "one fault is enough", bad},
	{"!!", "it takes two faults, or one and a stall", lessBad},
	{"!", "it takes more", leastBad},
}

// gradeOf is for a violated property. Its first set is the smallest, and needs a stall only if all of that size do.
func gradeOf(o check.Outcome) grade {
	steps := o.BreaksWith[0].Total()
	if slices.Contains(o.NeedsStall, o.BreaksWith[0]) {
		steps++
	}
	return grades[min(max(steps, 1), len(grades))-1]
}

func gradeLegend() string {
	var clauses []string
	for _, g := range grades {
		clauses = append(clauses, markup.Unbroken(g.sign+" "+g.meaning))
	}
	return "How easily a property breaks: " + strings.Join(clauses, "; ") + "."
}
