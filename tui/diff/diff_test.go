package diff

import (
	"fmt"
	"strings"
	"testing"
)

const sample = `diff --git a/a b/c.go b/a b/c.go
index 1..2 100644
--- a/a b/c.go
+++ b/a b/c.go
@@ -7,3 +9,3 @@ func f() {
 same
--- a comment
+++ a comment
\ No newline at end of file
diff --git "a/\346\227\245\033[2J" "b/\346\227\245\033[2J"
new file mode 100644
Binary files /dev/null and "b/\346\227\245" differ
diff --git a/old b/a new name
rename from old
rename to a new name
diff --git a/gone b/gone
deleted file mode 100644
@@ -1 +0,0 @@
-only
[99 bytes left out]
`

func TestParse(t *testing.T) {
	d := Parse(sample)
	var got strings.Builder
	for _, f := range d.Files {
		fmt.Fprintf(&got, "%s %q %q %v +%d -%d", f.Status, f.Path, f.From, f.Binary, f.Added, f.Removed)
		for _, l := range f.Lines {
			fmt.Fprintf(&got, " %c%d", l.Kind, l.Number)
		}
		got.WriteString("\n")
	}
	const want = `M "a b/c.go" "" false +1 -1 @9  9 -8 +10 \11
A "日" "" true +0 -0
R "a new name" "old" false +0 -0
D "gone" "" false +0 -1 @0 -1
`
	if got.String() != want || !d.Cut || d.Files[0].Lines[3].Counterpart != "-- a comment" {
		t.Errorf("got (cut: %v)\n%s", d.Cut, &got)
	}
	for end := range len(sample) {
		if cut := Parse(sample[:end]); len(cut.Files) != strings.Count(sample[:end], "diff --git ") {
			t.Fatalf("the first %d bytes have %d files", end, len(cut.Files))
		}
	}
}

func TestParts(t *testing.T) {
	long := strings.Repeat("a ", maxWords)
	for _, c := range [][3]string{
		{"return limit(a, 20)", "return limit(a, 10)", "return limit(a, [20])"},
		{"one 2 three 4 five", "one two three four five", "one [2] three [4] five"},
		{"日本語の文書", "日本語の文章", "日本語の文[書]"},
		{"nothing alike", "quite different", "nothing alike"},
		{"new", "", "new"},
		{long + "b", long + "c", long + "b"},
	} {
		var got strings.Builder
		for _, part := range (Line{Text: c[0], Counterpart: c[1]}).Parts() {
			if part.Changed {
				part.Text = "[" + part.Text + "]"
			}
			got.WriteString(part.Text)
		}
		if got.String() != c[2] {
			t.Errorf("got %q, want %q", &got, c[2])
		}
	}
}

func TestABlankLineWithoutItsSpaceIsCounted(t *testing.T) {
	lines := Parse("diff --git a/f b/f\n@@ -1,3 +1,3 @@\n a\n\n-b\n+B\n").Files[0].Lines
	if len(lines) != 5 || lines[2].Kind != Same || lines[4].Number != 3 {
		t.Errorf("got %+v", lines)
	}
}

func TestACutAfterAWholeLineAddsNoLine(t *testing.T) {
	if d := Parse("diff --git a/f b/f\n@@ -1,3 +1,3 @@\n a\n\n[9 bytes left out]\n"); !d.Cut || len(d.Files[0].Lines) != 2 {
		t.Errorf("got %+v, cut: %v", d.Files[0].Lines, d.Cut)
	}
}
