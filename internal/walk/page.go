package walk

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"maps"
	"net/http"
	"slices"
	"strings"

	"kafkamc/check"
	"kafkamc/fault"
	"kafkamc/internal/report"
	"kafkamc/internal/saved"
	"kafkamc/internal/web"
	"kafkamc/invariants"
	"kafkamc/traces/view"
)

var (
	//go:embed walk.html
	walkHTML string
	//go:embed walk.js
	walkJS string

	templates = web.Templates(walkHTML)
)

// A Position is the end of a walk, as its protocol tells it.
type Position struct {
	// Trace is the run so far, with the cause if a property is broken.
	Trace *view.Trace
	// Broken has a sentence, which may be empty, for each property that the last state breaks.
	Broken map[invariants.Property]string
	// Waiting says why steps that the reader may expect are not possible.
	Waiting []string
	// Caveat warns that the run may not be a real one. DeadEnd says why the page must offer no further step.
	Caveat, DeadEnd string
	// Result is the run as it is saved, unless Unsaved says why it cannot be.
	Result  check.Result
	Unsaved error
}

// CannotSave is Unsaved as a sentence.
func (p Position) CannotSave() string { return fmt.Sprintf("This run cannot be saved: %v.", p.Unsaved) }

func (p Position) broken() []invariants.Property { return slices.Sorted(maps.Keys(p.Broken)) }

// panel is what stands beside the picture of a walk's last state.
type panel struct {
	Position
	Question check.Question
	Faults   fault.Set
	// Address names the run, and Restart the start with the same settings.
	Address, Restart string
	Groups           []group
}

func (v visit[S, T]) panel() (p panel, err error) {
	p = panel{Question: v.question, Faults: v.walk.Faults, Address: v.here(), Restart: addressOf[S, T](v.query, nil)}
	if p.Position, err = v.protocol.Describe(v.walk); err != nil {
		return p, err
	}
	if len(v.walk.Steps) == maxSteps {
		p.DeadEnd = cmp.Or(p.DeadEnd, "A run can be no longer than this.")
	}
	p.Groups, err = v.groups()
	return p, err
}

// showNext is the panel alone, for a page that has gone back to an earlier step.
func (v visit[S, T]) showNext(w http.ResponseWriter, _ *http.Request) error {
	p, err := v.panel()
	if err != nil {
		return err
	}
	return templates.ExecuteTemplate(w, "panel", p)
}

func (v visit[S, T]) show(w http.ResponseWriter, _ *http.Request) error {
	p, err := v.panel()
	if err != nil {
		return err
	}
	var endings []string
	for _, property := range p.broken() {
		endings = append(endings, fmt.Sprintf("%s is broken. %s", property, p.Broken[property]))
	}
	p.Trace.Headline, p.Trace.Ending = "", strings.Join(endings, " ")
	var c *comparison
	if v.was != nil {
		if c, err = v.compare(); err != nil {
			return err
		}
	}
	player := web.Player{ID: "run", Trace: p.Trace, Beside: web.Fill(templates, "panel", p)}
	body := web.Fill(templates, "walk", struct {
		panel
		Controls            []control
		Comparison          *comparison
		Assumptions, Player template.HTML
	}{p, v.controls(), c, report.AssumptionsHTML(v.question), player.HTML()})
	return web.Page{Title: "mc explore: " + v.question.Name, Body: body, Script: walkJS}.Write(w)
}

func (v visit[S, T]) save(w http.ResponseWriter, _ *http.Request) error {
	at, err := v.protocol.Describe(v.walk)
	if err != nil {
		return err
	}
	if at.Unsaved != nil {
		return v.refuse("%s", at.CannotSave())
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Disposition", `attachment; filename="run.json"`)
	return saved.Document{Command: "explore", Results: []check.Result{at.Result}}.Write(w)
}
