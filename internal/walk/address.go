package walk

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"kafkamc/check"
	"kafkamc/internal/driver"
)

// An address reads as "?setup=1a2b3c4d&run=send.append.crash2". Each token of the run is an action and,
// unless it is the first, which of the steps with that action is meant.
//
// A setting that the reader has changed is a parameter too: "acks=all". Then "was" holds the address of the run to
// compare with. Such an address needs no run of its own: it stands for those steps that are still possible.

// maxSteps is several times the longest trace of any spec, and keeps a page quick.
const maxSteps = 200

func digest(identity string) string {
	sum := sha256.Sum256([]byte(identity))
	return fmt.Sprintf("%x", sum[:4])
}

// A visit is what an address names: a run under some settings.
type visit[S any, T driver.Step] struct {
	protocol Protocol[S, T]
	question check.Question
	walk     driver.Walk[S, T]
	// query is the address without "run" and "was". Its "setup" is a digest of the server's settings and bounds, so
	// that a link for others is noticed.
	query url.Values
	// was is the run to compare with, if any. carried reports that walk has no steps but those kept from it.
	was     *visit[S, T]
	carried bool
}

// homeOf is what the empty address names.
func homeOf[S any, T driver.Step](protocol Protocol[S, T], q check.Question, start driver.Walk[S, T]) visit[S, T] {
	return visit[S, T]{protocol: protocol, question: q, walk: start, query: url.Values{"setup": {digest(protocol.Identity())}}}
}

// address names another run with the same settings and the same run to compare with.
func (v visit[S, T]) address(run []string) string {
	return addressOf(v.query, v.was) + "&run=" + strings.Join(run, ".")
}

func addressOf[S any, T driver.Step](query url.Values, was *visit[S, T]) string {
	if was == nil {
		return "?" + query.Encode()
	}
	return "?" + query.Encode() + "&was=" + url.QueryEscape(was.comparedWith(nil)[1:])
}

func (v visit[S, T]) here() string { return v.address(v.tokens(v.walk)) }

// comparedWith is the address of v beside another run, or by itself.
func (v visit[S, T]) comparedWith(other *visit[S, T]) string {
	v.was = other
	return v.here()
}

// tokensOf names the steps that are possible in one state.
func (v visit[S, T]) tokensOf(next []T) []string {
	seen := map[string]int{}
	names := make([]string, len(next))
	for i, step := range next {
		action := v.protocol.Action(step)
		seen[action]++
		names[i] = action
		if seen[action] > 1 {
			names[i] += strconv.Itoa(seen[action])
		}
	}
	return names
}

// tokens names the steps of a walk.
func (v visit[S, T]) tokens(w driver.Walk[S, T]) []string {
	run := make([]string, len(w.Steps))
	for i, step := range w.Steps {
		next := w.Upto(i).Next()
		run[i] = v.tokensOf(next)[slices.Index(next, step)]
	}
	return run
}

func (v visit[S, T]) refuse(format string, args ...any) error {
	return &refusalError{http.StatusBadRequest, fmt.Sprintf(format, args...), v.here()}
}

// open goes from the server's start to an address. One that was typed need not have a setup.
func (v visit[S, T]) open(address string) (visit[S, T], error) {
	query, err := url.ParseQuery(address)
	if err != nil {
		return v, v.refuse("This address is damaged: %v.", err)
	}
	if query.Has("setup") && query.Get("setup") != v.query.Get("setup") {
		return v, v.refuse("This address was made with other settings or bounds, or by another release of mc. Start mc explore as it was then.")
	}
	if query.Has("was") {
		if strings.Contains(query.Get("was"), "was=") {
			return v, v.refuse("This address is damaged: it compares more than two runs.")
		}
		was, err := v.open(query.Get("was"))
		if err != nil {
			return v, err
		}
		v.was = &was
	}
	if v, err = v.adjusted(query); err != nil {
		return v, err
	}
	if v.was != nil && !query.Has("run") {
		return v.carry()
	}
	return v.take(strings.FieldsFunc(query.Get("run"), func(r rune) bool { return r == '.' }))
}

func (v visit[S, T]) take(run []string) (visit[S, T], error) {
	if len(run) > maxSteps {
		return v, v.refuse("This run has %d steps, and the most is %d.", len(run), maxSteps)
	}
	for i, token := range run {
		next := v.walk.Next()
		choice := slices.Index(v.tokensOf(next), token)
		if choice < 0 {
			return v, v.refuse("Step %d of this address, %.40q, is not possible after the steps before it.", i+1, token)
		}
		v.walk, _ = v.walk.Take(next[choice])
	}
	return v, nil
}
