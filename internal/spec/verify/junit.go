package verify

import (
	"cmp"
	"encoding/xml"
	"fmt"

	"kafkamc/internal/text/markup"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr"`
	Line    int           `xml:"line,attr"`
	Time    string        `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Details string `xml:",chardata"`
}

// JUnit reports a suite for each spec, in the XML that CI systems read. An unknown result is an
// error there and not a skip, so that it never shows as a pass.
func JUnit(checks []*Check) (string, error) {
	report := junitReport{junitCounts: countForJUnit(checks)}
	traced := map[*Check]bool{}
	for _, p := range problems(checks) {
		traced[p.Check] = p.showsTrace
	}
	for _, group := range bySpec(checks) {
		suite := junitSuite{Name: group[0].Spec, junitCounts: countForJUnit(group)}
		for _, c := range group {
			suite.Cases = append(suite.Cases, c.junit(traced[c]))
		}
		report.Suites = append(report.Suites, suite)
	}
	text, err := xml.MarshalIndent(report, "", "  ")
	return xml.Header + string(text) + "\n", err
}

func countForJUnit(checks []*Check) junitCounts {
	counts := map[Status]int{}
	for _, c := range checks {
		counts[c.Status()]++
	}
	return junitCounts{Tests: len(checks), Failures: counts[Failed], Errors: counts[Unknown], Skipped: counts[Shared]}
}

func (c *Check) junit(withTrace bool) junitCase {
	lead := c.lead()
	test := junitCase{
		Name: cmp.Or(c.Name(), c.Title, c.Spec), Class: c.Spec, File: lead.Path, Line: lead.Line,
		Time: fmt.Sprintf("%.3f", c.Result.Stats.Seconds),
	}
	switch c.Status() {
	case Failed:
		test.Failure = &junitProblem{lead.String(), c.explain(markup.Palette{}, withTrace)}
	case Unknown:
		test.Error = &junitProblem{lead.String(), c.explain(markup.Palette{}, withTrace)}
	case Shared:
		test.Skipped = &junitProblem{Message: "other shards have the rest of the answer"}
	case Passed:
	}
	return test
}
