package text

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// edited saves content, and reads it back with its second line replaced by "x" and "y".
func edited(t *testing.T, content string) *File {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(path, []byte(content), 0o640))
	f, err := Open(path, path, 100)
	must(t, err)
	f, err = f.Apply([]Edit{{From: 1, To: 2, Lines: []string{"x", "y"}}})
	must(t, err)
	return f
}

func onDisk(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func TestOtherBytesSurvive(t *testing.T) {
	for before, after := range map[string]string{
		"a\nb\nc":                  "a\nx\ny\nc",
		"\ufeffa\r\nb\r\nc\r\n":    "\ufeffa\r\nx\r\ny\r\nc\r\n",
		"a\rb\rc\r":                "a\rx\ry\rc\r",
		"a\r\nb\nc \t\n\r\n":       "a\r\nx\ny\nc \t\n\r\n",
		"caf\xe9\nb\n":             "caf\xe9\nx\ny\n",
		"\xff\xfea\x00\n\x00b\x00": "\xff\xfea\x00\n\x00x\x00\n\x00y\x00",
		"\xfe\xff\x00a\x00\n\x00b": "\xfe\xff\x00a\x00\n\x00x\x00\n\x00y",
	} {
		f := edited(t, before)
		must(t, f.Save())
		if got := onDisk(t, f.Path); got != after {
			t.Errorf("%q became %q, want %q", before, got, after)
		}
	}
}

func TestSaveKeepsLinkAndMode(t *testing.T) {
	f := edited(t, "a\nb\n")
	target := f.Path
	f.Path += ".link"
	must(t, os.Symlink(target, f.Path))
	before, err := os.Stat(target)
	must(t, err)
	must(t, f.Save())
	after, err := os.Stat(target)
	must(t, err)
	if got := onDisk(t, target); got != "a\nx\ny\n" || after.Mode() != before.Mode() {
		t.Errorf("the link's target is %q with mode %s, which was %s", got, after.Mode(), before.Mode())
	}
}

func TestSaveKeepsAnEditMadeMeanwhile(t *testing.T) {
	f := edited(t, "a\nb\n")
	must(t, os.WriteFile(f.Path, []byte("a\nB\n"), 0o600))
	if err := f.Save(); err == nil || !strings.Contains(err.Error(), "changed") || onDisk(t, f.Path) != "a\nB\n" {
		t.Errorf("got %v and %q", err, onDisk(t, f.Path))
	}
}

func TestPatchShowsOnlyTheEdits(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(path, []byte("\ufeffa\r\nsecret\r\nb\r\nsecret\r\nc"), 0o600))
	f, err := Open("my file", path, 100)
	must(t, err)
	got, err := f.Patch([]Edit{{0, 1, []string{"A"}}, {3, 3, []string{"x", "y"}}, {4, 5, []string{"C"}}})
	must(t, err)
	const unended = "\n\\ No newline at end of file\n"
	want := "--- \"my file\"\n+++ \"my file\"\n@@ -1 +1 @@\n-\ufeffa\r\n+\ufeffA\r\n@@ -3,0 +4,2 @@\n+x\r\n+y\r\n" +
		"@@ -5 +7 @@\n-c" + unended + "+C" + unended
	if got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
