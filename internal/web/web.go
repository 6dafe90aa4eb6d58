// Package web is the page that steps through traces: its frame, its picture of the lanes, and its assets.
//
// Go writes every state of a trace as markup, and the script only chooses which one shows. So the
// page has no second copy of the model, and still reads where scripts are blocked.
package web

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"

	"kafkamc/internal/text/markup"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
	//go:embed player.js
	playerJS string

	templates = Templates(pageHTML)
)

// Templates parses a file of definitions. Their "plain" spells out characters that would not show.
func Templates(text string) *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{"plain": plain}).Parse(text))
}

// plain also lets a narrow page break lines where a terminal must not.
func plain(text string) string { return markup.OrdinarySpaces(markup.Plain(text)) }

// Fill runs one definition. Only a mistake in it can make that fail.
func Fill[T any](t *template.Template, name string, data T) template.HTML {
	var b strings.Builder
	if err := t.ExecuteTemplate(&b, name, data); err != nil {
		panic(err)
	}
	return template.HTML(b.String())
}

// Page is one self-contained document.
type Page struct {
	Title string
	Body  template.HTML
	// Script runs after the player's, and may ask the page's own server. Without one the page can ask nobody.
	Script string
}

func (p Page) Write(w io.Writer) error {
	// A browser hashes what it has parsed, in which lines end in \n alone.
	style, script := strings.ReplaceAll(pageCSS, "\r", ""), strings.ReplaceAll(playerJS+p.Script, "\r", "")
	policy := fmt.Sprintf("default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src %s; script-src %s",
		hash(style), hash(script))
	if p.Script != "" {
		policy += "; connect-src 'self'"
	}
	return templates.ExecuteTemplate(w, "page", struct {
		Page
		Policy string
		CSS    template.CSS
		JS     template.JS
	}{p, policy, template.CSS(style), template.JS(script)})
}

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
