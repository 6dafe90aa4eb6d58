package markup

import "testing"

func TestEscaping(t *testing.T) {
	for _, test := range []struct {
		name     string
		escape   func(string) string
		in, want string
	}{
		{"terminal codes", Plain, "a\x1b[2J\nb\u202ec", `a\x1b[2J\nb\u202ec`},
		{"other scripts", Plain, `C:\tópicos 主题`, `C:\tópicos 主题`},
		{"inline Markdown", Markdown, "<b>*x*|[y](z)`", "\\<b\\>\\*x\\*\\|\\[y\\](z)\\`"},
		{"underscores", Markdown, "NOT_ENOUGH __consumer_offsets", `NOT_ENOUGH \_\_consumer_offsets`},
		{"numbered list", Markdown, "1. x", `1\. x`},
		{"bullet", Markdown, "  - x", `\- x`},
		{"rule", Markdown, "---", `\---`},
		{"flag", Markdown, "--acks", "--acks"},
		{"code cell", CodeCell, "*[A|]", "`*[A\\|]`"},
		{"code cell with a backtick", CodeCell, "`<i>", "\\`\\<i\\>"},
		{"Mermaid", Mermaid, "a;b#<i>%%\n", "a#59;b#35;#60;i#62;#37;#37;#92;n"},
	} {
		if got := test.escape(test.in); got != test.want {
			t.Errorf("%s: got %s, want %s", test.name, got, test.want)
		}
	}
}

func TestFencedOutlastsItsBody(t *testing.T) {
	if got, want := Fenced("sh", "```\n"), "````sh\n```\n````\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWrapKeepsUnbrokenTextTogether(t *testing.T) {
	if got, want := Join(Wrap("by "+Unbroken("1 crash"), 8), "/"), "by/1 crash"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestColorTakesNoRoomInATable(t *testing.T) {
	table := Table{{Palette{Color: true}.Bad("a"), "b"}, {"ccc", "d"}}
	if got, want := table.Text(""), "\x1b[1;31ma\x1b[0m    b\nccc  d\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
