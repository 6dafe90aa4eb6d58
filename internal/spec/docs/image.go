package docs

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"kafkamc/internal/report"
	"kafkamc/internal/text"
	"kafkamc/internal/text/markup"
)

// image is the file that an mc:svg marker keeps.
type image struct {
	// folder is the page's, and name is the file's path from there.
	folder, name string
	// page is the page's path from the image. The file records it, so that no other page takes the file over.
	page string
}

// signature is the second line of an image. An editor that saves the file moves or drops it.
const signature = "<!-- mc docs draws this for %s -->"

var signed = regexp.MustCompile(`^<svg [^\n]*\n` + fmt.Sprintf(signature, `(\S+)`) + `\n`)

func checkImageName(name string) error {
	switch {
	case name == "":
		return errors.New("mc:svg needs a file to write, as in file=trace.svg")
	case !strings.EqualFold(filepath.Ext(name), ".svg"):
		return fmt.Errorf("the file %q must end in .svg", name)
	case strings.ContainsAny(name, `\:`) || !filepath.IsLocal(name):
		return fmt.Errorf("the file %q must be in the page's folder or below it, with / between folders", name)
	}
	return nil
}

// claimImages gives each mc:svg marker its file, unless that is someone else's.
func claimImages(pages []*Page) error {
	claims := map[string]string{}
	for _, p := range pages {
		for _, b := range p.blocks {
			if b.rendering != asSVG {
				continue
			}
			name := filepath.Clean(b.file)
			up := strings.Repeat("../", strings.Count(filepath.ToSlash(name), "/"))
			b.image = &image{folder: filepath.Dir(p.Path()), name: name, page: up + filepath.Base(p.Path())}
			// Many file systems ignore case.
			id := strings.ToLower(resolved(b.image.path()))
			if claims[id] != "" {
				return p.errorAt(b.line, fmt.Errorf("the marker at %s writes %s too; choose another file", claims[id], b.image.path()))
			}
			claims[id] = fmt.Sprintf("%s:%d", p.Path(), b.line+1)
			if _, err := b.image.read(); err != nil {
				return p.errorAt(b.line, err)
			}
		}
	}
	return nil
}

// resolved is text.Identity for a path whose end may not exist yet.
func resolved(path string) string {
	if _, err := os.Stat(path); err == nil || filepath.Dir(path) == path {
		return text.Identity(path)
	}
	return filepath.Join(resolved(filepath.Dir(path)), filepath.Base(path))
}

func (i *image) path() string { return filepath.Join(i.folder, i.name) }

// read returns what the file holds, which is empty if it is missing. It refuses one that this page may not replace.
func (i *image) read() (string, error) {
	root, err := os.OpenRoot(i.folder)
	if err != nil {
		return "", err
	}
	defer root.Close() //nolint:errcheck // It is only read.
	switch info, err := root.Stat(i.name); {
	case errors.Is(err, fs.ErrNotExist):
		return "", nil
	case err != nil:
		return "", fmt.Errorf("cannot keep %s in the page's folder: %w", i.name, errors.Unwrap(err))
	case !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is not a plain file", i.path())
	}
	file, err := text.Open(i.path(), i.path(), maxBytes)
	if err != nil {
		return "", err
	}
	switch owner := signed.FindStringSubmatch(file.Text); {
	case file.Text == "":
	case owner == nil:
		return "", fmt.Errorf("mc docs did not draw %s; delete it, or choose another file", i.path())
	case owner[1] != escapePath(i.page):
		return "", fmt.Errorf("%s was drawn for %s; delete it, or choose another file", i.path(), owner[1])
	}
	return file.Text, nil
}

// drawing is an image as it is, and as it should be.
type drawing struct{ path, before, after string }

func (b *block) draw() (drawing, error) {
	before, err := b.image.read()
	first, rest, _ := strings.Cut(report.TraceSVG(b.checks[0].Result, b.trace()), "\n")
	return drawing{b.image.path(), before, first + "\n" + fmt.Sprintf(signature, escapePath(b.image.page)) + "\n" + rest}, err
}

func (d drawing) staleness() string {
	if d.before == "" {
		return d.path + " is missing"
	}
	return d.path + " is out of date"
}

func (d drawing) save() error {
	if err := os.MkdirAll(filepath.Dir(d.path), 0o777); err != nil {
		return fmt.Errorf("cannot write %s: %w", d.path, err)
	}
	return text.Write(d.path, d.after)
}

func imageLink(description, file string) string {
	return "![" + markup.Markdown(description) + "](" + escapePath(file) + ")\n"
}

// escapePath makes a path fit for a Markdown link, in which & starts an entity, and for an XML comment, which -- ends.
func escapePath(path string) string {
	return strings.NewReplacer("%2F", "/", "&", "%26", "--", "-%2D").Replace(url.PathEscape(path))
}
