package daily

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"

	"muster/board"
	"muster/cli"
	"muster/coordinator/workspace"
	"muster/internal/config"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
	"muster/tui"
)

// sample is a piece of code in the docs. The help's examples are among them,
// since docs/commands.md is generated from it.
type sample struct {
	// place is the page and the line, and heading the last one before it.
	place, heading string
	text           string
}

// inline stands for the language of code within a sentence.
const inline = "inline"

const moduleRoot = "../../../.."

func pages() []string {
	docs, _ := filepath.Glob(moduleRoot + "/docs/*.md") // the pattern is well formed
	return append(docs, moduleRoot+"/README.md")
}

// samples returns the README's and the docs' code in one language, if it matches a pattern.
func samples(t *testing.T, language, pattern string) (found []sample) {
	for _, path := range pages() {
		page, err := os.ReadFile(path)
		rig.Expect(t, "reading "+path, err, nil)
		var heading string
		add := func(is string, start int, code []byte) {
			if is == language && regexp.MustCompile(pattern).Match(code) {
				line := 1 + strings.Count(string(page[:start]), "\n")
				found = append(found, sample{fmt.Sprintf("%s:%d", filepath.Base(path), line), heading, string(code)})
			}
		}
		_ = ast.Walk(parser.New().Parse(page), func(node ast.Node, entering bool) (ast.WalkStatus, error) { // this returns no error
			if !entering {
				return ast.WalkContinue, nil
			}
			switch node := node.(type) {
			case *ast.Heading:
				heading = string(node.Source()[0].Bytes(page))
				return ast.WalkSkipChildren, nil
			case *ast.CodeBlock:
				add(node.Info.Str(page), node.Value.Segments()[0].Start, node.Value.Bytes(page))
			case *ast.CodeSpan:
				add(inline, node.Value.Index().Start, node.Value.Bytes(page))
			}
			return ast.WalkContinue, nil
		})
	}
	if len(found) == 0 {
		t.Fatalf("the docs have no %s code that matches %s", language, pattern)
	}
	return found
}

func TestCommandsThatTheDocsMentionExist(t *testing.T) {
	for _, s := range samples(t, inline, `^muster\s`) {
		cmd, rest, err := cli.Tree().Find(strings.Fields(s.text)[1:])
		cmd.InitDefaultHelpFlag()
		if err == nil {
			err = cmd.ParseFlags(rest)
		}
		if args := cmd.Flags().Args(); err == nil && len(args) > 0 { // a mention may leave them all out
			err = cmd.ValidateArgs(args)
		}
		if err != nil {
			t.Errorf("%s: %s: %v", s.place, s.text, err)
		}
	}
}

func TestSettingsInTheDocsLoad(t *testing.T) {
	for _, s := range samples(t, "toml", "") {
		dir := t.TempDir()
		path := filepath.Join(dir, board.RepoConfigFile)
		rig.Expect(t, "writing it", os.WriteFile(path, []byte(s.text), 0o600), nil)
		var err error
		if strings.Contains(s.heading, board.RepoConfigFile) || strings.HasPrefix(s.text, "# "+board.RepoConfigFile) {
			_, err = workspace.ReadRepoConfig(board.Place{Dir: dir})
		} else if _, err = config.Load(path); err == nil {
			err = tui.CheckKeys(path)
		}
		if err != nil {
			t.Errorf("%s: %v", s.place, err)
		}
	}
}

// prelude ends an example at any failure, even one of muster's that bash would overlook.
const prelude = `set -eo pipefail
muster() { command muster "$@" || kill $$; }
fpath=("" "$HOME")
mkdir -p ~/api ~/.config/fish/completions
`

func TestExamplesInTheDocsRun(t *testing.T) {
	t.Parallel()
	for _, s := range samples(t, "sh", `(?m)^([^#]*[ (])?muster `) {
		t.Run(s.place, func(t *testing.T) {
			w := inRepository(t)
			w.Need("bash")
			if strings.Contains(s.text, "| jq") {
				w.Need("jq")
			}
			w.installWhatExamplesRun()
			if strings.Contains(s.text, "muster report") {
				w.Script(script.Turn{Role: board.RoleImplement, Run: "touch work; " + s.text})
				w.AwaitPhase(w.Must("work", "add", "Report", "--approve", "--risk", "low", "--workflow", "oneshot"), board.PhaseAccepted)
				return
			}
			w.makeTeamFor(s.text)
			w.makeViewsFor(s.text)
			w.makeItemsFor(s.text)
			w.Write("README", "A change for git diff to show.\n")
			for _, file := range regexp.MustCompile(`--file (\w\S+)`).FindAllStringSubmatch(s.text, -1) {
				w.Write(file[1], picture)
			}

			terminal := w.TerminalFor(w.Program("bash", "-c", prelude+s.text), 100, 40)
			if strings.Contains(s.text, "--attach") {
				terminal.AwaitText(otherProgram)
				terminal.Press("C-q")
			}
			expect(w, "exit", terminal.Exit(), 0)
			t.Logf("\n%s\n%s", s.text, strings.TrimSpace(terminal.Text()))
		})
	}
}

// otherProgram is on the screen of a program that an example starts in a session.
const otherProgram = "Only here for the example."

func (w world) installWhatExamplesRun() {
	w.install("go", "")
	w.install("npm", "exec cat")
	w.install("codex", "echo "+otherProgram+"; exec cat")
}

// lastID returns the highest number of the ids with a prefix in an example, or zero.
func lastID(prefix, example string) (last int) {
	for _, id := range regexp.MustCompile(` `+prefix+`(\d+)\b`).FindAllStringSubmatch(example, -1) {
		n, _ := strconv.Atoi(id[1]) // it is digits
		last = max(last, n)
	}
	return last
}

// makeTeamFor gives an example its origin and its trackers. The package teams has the real gh and bd.
func (w world) makeTeamFor(example string) {
	w.T.Helper()
	switch {
	case strings.Contains(example, "work import"):
		w.install("gh", `case $2 in
view) for n; do :; done; echo '{"number": '$n', "title": "An issue", "url": "https://git.invalid/acme/shop/issues/'$n'"}' ;;
*) echo '[]' ;;
esac`)
		w.install("bd", "echo '[]'")
		w.Write("issues.jsonl", `{"key": "SHOP-7", "title": "Add rate limits"}`)
	case strings.Contains(example, "origin/main"), strings.Contains(example, " pr "):
		w.withRemote()
		w.Git("push", "--quiet", "origin", "main")
	}
}

// makeViewsFor starts the agents that an example talks to, and fills the ids between them.
func (w world) makeViewsFor(example string) {
	w.T.Helper()
	for n := range lastID("v", example) {
		switch {
		case strings.Contains(example, fmt.Sprintf("answer v%d", n+1)):
			w.Script(script.Turn{Match: "migrate", Permission: "make migrate"})
			w.AwaitDialog(w.Must("new", "--agent", rig.Claude, "migrate"), "make migrate")
		case strings.Contains(example, fmt.Sprintf(" v%d", n+1)):
			w.Idle(rig.Claude, "look around")
		default:
			w.Must("new", "--", "true")
		}
	}
	if regexp.MustCompile(`(update|pr) fix-login`).MatchString(example) {
		view := w.Idle(rig.Claude, "--worktree", "--name", "fix-login")
		w.Check(os.WriteFile(filepath.Join(w.View(view).Dir, "login.txt"), nil, 0o600))
	} else if strings.Contains(example, " fix-login") {
		w.Idle(rig.Claude, "--name", "fix-login", "look around")
	}
}

// makeItemsFor scripts the roles, and adds the item that an example names unless it adds that itself.
func (w world) makeItemsFor(example string) {
	w.T.Helper()
	turns, phase := []script.Turn{
		{Role: board.RoleImplement, Run: "echo 100 > limit.txt", Report: `{"outcome":"success","summary":"Wrote the limiter."}`},
		{Role: board.RoleReview, Report: `{"summary":"It meets the criteria.","findings":[]}`},
		{Role: board.RoleLead, Report: `{"reply":"I will.","decision":{"kind":"answer"}}`},
	}, board.PhaseAccepted
	workflow := "reviewed"
	if strings.Contains(example, "work note") { // its Action waits for one that has a question
		workflow, turns = "planned", append(turns, rig.Reports(board.RolePlan, `{"summary":"Two parts.","actions":[
			{"id":"api","kind":"implement","objective":"The API"},{"id":"cli","kind":"implement","objective":"The flag","depends_on":["api"]}]}`))
	}
	if strings.Contains(example, "work retry") || workflow == "planned" {
		turns[0].Report, phase = `{"outcome":"blocked","summary":"There are two APIs.","question":"Which one?"}`, board.PhaseEscalated
	}
	if strings.Contains(example, "work overrule") {
		turns[0].Run += "; head -c 21000000 /dev/zero > large"
	}
	w.Script(turns...)
	last := lastID("w", example)
	for range last - 1 {
		w.Must("work", "add", "An earlier one")
	}
	if last > 0 && !strings.Contains(example, "work add") && !strings.Contains(example, "work import") {
		w.AwaitPhase(w.Must("work", "add", "Add rate limits", "--workflow", workflow, "--approve"), phase)
	}
}
