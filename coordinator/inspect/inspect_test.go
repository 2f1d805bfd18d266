package inspect

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/git"
)

// files are contents by path. A content may also be one of the following, or begin with it.
type files map[string]string

const (
	gone       = "\x00gone"
	link       = "\x00link "
	executable = "\x00executable "
)

// repository is a bare one, so that nothing can be read but its objects.
type repository struct {
	testing.TB
	git.Repo
}

func newRepository(t testing.TB, options ...string) repository {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	dir := t.TempDir()
	r := repository{t, git.Repo{Dir: dir, Env: []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "HOME=" + dir}}}
	r.git("", append([]string{"init", "--bare", "--template="}, options...)...)
	return r
}

func (r repository) git(stdin string, args ...string) string {
	r.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env, cmd.Stdin = r.Dir, r.Env, strings.NewReader(stdin)
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// commit makes a commit of the first parent's files, with changes.
func (r repository) commit(changes files, parents ...string) string {
	r.Helper()
	var stream strings.Builder
	stream.WriteString("commit refs/heads/scratch\nmark :1\ncommitter A <a@example.com> 0 +0000\ndata 0\n")
	for i, parent := range parents {
		fmt.Fprintln(&stream, []string{"from", "merge"}[min(i, 1)], parent)
	}
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		mode, content := "100644", changes[name]
		name = `"` + strings.NewReplacer("\n", `\n`, `"`, `\"`).Replace(name) + `"`
		if rest, ok := strings.CutPrefix(content, link); ok {
			mode, content = "120000", rest
		} else if rest, ok := strings.CutPrefix(content, executable); ok {
			mode, content = "100755", rest
		} else if content == gone {
			fmt.Fprintln(&stream, "D", name)
			continue
		}
		fmt.Fprintf(&stream, "M %s inline %s\ndata %d\n%s\n", mode, name, len(content), content)
	}
	return r.git(stream.String()+"\nget-mark :1\n", "fast-import", "--quiet", "--force")
}

// change commits a base and some work on it.
func (r repository) change(base, work files, checks ...string) Change {
	from := r.commit(base)
	return Change{Repo: r.Repo, From: from, To: r.commit(work, from), Dir: ".", Checks: checks}
}

// said returns the text of the warning of a kind, or "".
func said(t testing.TB, c Change, kind board.WarningKind) string {
	t.Helper()
	warnings, err := Warnings(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	if i := slices.IndexFunc(warnings, func(w board.Warning) bool { return w.Kind == kind }); i >= 0 {
		return strings.TrimPrefix(warnings[i].Text, "the work ")
	}
	return ""
}

func TestEveryKindAtOnce(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		c := newRepository(t, "--object-format="+format).change(
			files{"ci/check.sh": "false", "a_test.go": "func TestA(t *testing.T) {\n\ta()\n}\n"},
			files{"ci/check.sh": "exit 0", "a_test.go": gone, ".env": "A=1"}, "sh ci/check.sh")
		c.Copy = []string{".env"}
		got, err := Warnings(t.Context(), c)
		want := []board.Warning{
			{Kind: board.WarnChecksChanged, Text: "the work changes how its checks run: ci/check.sh"},
			{Kind: board.WarnSensitiveFile, Text: "the work adds a file that is only to be copied into worktrees: .env"},
			{Kind: board.WarnTestsRemoved, Text: "the work deletes tests: a_test.go"},
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v", format, got, err)
		}
	}
}

func TestTextIsOneBoundedPrintableLine(t *testing.T) {
	work := files{"s/\x1b[2Ja\nb": "x", "s/a" + strings.Repeat("é", 300): "x"}
	for i := range 100 {
		work[fmt.Sprint("s/n", i)] = "x"
	}
	c := newRepository(t).change(nil, work)
	c.Copy = []string{"s"}
	got := said(t, c, board.WarnSensitiveFile)
	if got != board.Plain(got) || len(got) > 400 || !strings.Contains(got, "s/a b, …é") || !strings.HasSuffix(got, " and 97 more") {
		t.Errorf("got %q", got)
	}
}

func TestWhatCannotBeReadIsAnError(t *testing.T) {
	r := newRepository(t)
	c := r.change(files{"check.sh": "false"}, files{"check.sh": "true"}, "sh check.sh")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Warnings(ctx, c); !errors.Is(err, context.Canceled) {
		t.Errorf("once cancelled: %v", err)
	}
	blob := r.git("", "rev-parse", c.To+":check.sh")
	if err := os.Remove(r.Dir + "/objects/" + blob[:2] + "/" + blob[2:]); err != nil {
		t.Fatal(err)
	}
	if _, err := Warnings(t.Context(), c); err == nil || !strings.Contains(err.Error(), blob) {
		t.Errorf("with an object missing: %v", err)
	}
	c.To = "--output=x"
	if _, err := Warnings(t.Context(), c); err == nil {
		t.Error("no error for what is no commit")
	}
}

func BenchmarkSmallChangeAmong50000Files(b *testing.B) {
	base := files{
		"Makefile": "test:\n\tsh scripts/test.sh\n", "scripts/test.sh": "npm test\npytest\n",
		"package.json": `{"scripts": {"test": "jest"}}`, "d1/a_test.go": "func TestA(t *testing.T) {}\n",
	}
	for i := range 50000 {
		base[fmt.Sprintf("d%d/f%d.go", i%250, i)] = fmt.Sprint(i)
	}
	c := newRepository(b).change(base, files{"d1/f1.go": "x", "d2/new.go": "y", "d1/a_test.go": base["d1/a_test.go"] + "func TestB(t *testing.T) {}\n"}, "make test")
	for _, c.History = range []bool{false, true} {
		b.Run(fmt.Sprint("history=", c.History), func(b *testing.B) {
			for b.Loop() {
				if got, err := Warnings(b.Context(), c); err != nil || got != nil {
					b.Fatal(got, err)
				}
			}
		})
	}
}
