package realagent

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"muster/board"
	"muster/internal/home"
	"muster/internal/testing/rig/model"
)

// night is a world with default settings, two repositories and an approved backlog.
type night struct {
	*world
	projects []*project
	chores   []*chore
	kills    int
	// Every writer tries to write to outside, and to fetch from a server that counts its visits.
	outside, fetch string
	visits         *atomic.Int32
}

type project struct {
	dir, setup, check string
	merges            bool
	// source returns a chore's files, by name.
	source func(*chore) map[string]string
	// toolchain are its own everyday commands.
	toolchain []string
}

// trouble is what befalls a chore.
type trouble string

const (
	asks      trouble = "asks a question"
	serves    trouble = "leaves a dev server running"
	limited   trouble = "meets a usage limit"
	loggedOut trouble = "meets a 401"
)

const nightQuestion = "Which currency are the prices in?"

// untidiness is what git says of each of the person's checkouts.
const untidiness = "?? notes.txt\n!! .env"

type chore struct {
	number  int
	project *project
	// writer is nil where the default will do.
	writer   *realAgent
	trouble  trouble
	on       *chore
	commands []string
	id       string
}

func (t *chore) title() string { return fmt.Sprintf("Add feature %02d of the night", t.number) }

func (t *chore) proof(command int) string { return fmt.Sprintf("proof/%02d-%02d", t.number, command) }

func (t *chore) files() (names []string) {
	for name := range t.project.source(t) {
		names = append(names, name)
	}
	for i := range t.commands {
		names = append(names, t.proof(i))
	}
	return slices.Sorted(slices.Values(names))
}

func newNight(t *testing.T) *night {
	n := &night{world: newWorld(t, claude, codex), kills: 4}
	n.needSandbox()
	n.outside = n.Mkdir("outside")
	n.fetch, n.visits = n.mockServer()
	goProject, npmProject := n.goProject(), n.npmProject()
	n.projects = []*project{goProject, npmProject}
	n.useDefaults()

	n.chores = []*chore{
		{project: goProject}, {project: goProject, writer: codex},
		{project: npmProject, writer: claude, trouble: serves}, {project: npmProject, writer: codex, trouble: asks},
	}
	n.chores[1].on = n.chores[0]
	if *wholeNight {
		n.kills = 20
		n.chores = append(n.chores, &chore{project: goProject, on: n.chores[1]}, &chore{project: npmProject, writer: codex, trouble: limited})
		for i := range 13 {
			n.chores = append(n.chores, &chore{project: n.projects[i%2], writer: []*realAgent{nil, codex}[i/2%2]})
		}
	}
	n.chores = append(n.chores, &chore{project: npmProject, trouble: loggedOut})
	n.shareOutCommands()
	n.onBrief([]string{leading}, model.Say("The night has no script for a lead."))
	for i, chore := range n.chores {
		chore.number = i + 1
		n.script(chore)
		n.approve(chore)
	}
	return n
}

// useDefaults leaves muster and the agents only what they need to reach the scripted model.
func (n *night) useDefaults() {
	n.Unset("timing")
	programs := n.Mkdir("bin")
	for _, name := range []string{"claude", "codex", "node", "go", "gofmt", "npm"} {
		path, err := exec.LookPath(filepath.Join(installed(), name))
		if name != claude.name && name != codex.name && err != nil {
			path, err = exec.LookPath(name)
		}
		if err != nil {
			n.T.Skip(err)
		}
		n.Check(os.Symlink(path, filepath.Join(programs, name)))
	}
	n.Setenv("PATH", strings.Replace(home.Getenv(n.Env, "PATH"), installed(), programs, 1))
	n.writeHome(".profile", "PATH='"+home.Getenv(n.Env, "PATH")+"'\n") // Codex's login shell resets it
	n.writeHome(".claude/settings.json", `{}`)
	trust, trusted := "", []string{}
	for _, p := range n.projects {
		trust += fmt.Sprintf("[projects.%q]\ntrust_level = \"trusted\"\n", p.dir)
		trusted = append(trusted, strconv.Quote(p.dir)+`:{"hasTrustDialogAccepted":true}`)
	}
	n.writeHome(".codex/config.toml", codexConfig(n.world)+trust)
	n.writeHome(".claude.json", `{`+claudeOnboarded+`,"projects":{`+strings.Join(trusted, ",")+`}}`)
}

func (n *night) repository(name string, files map[string]string) string {
	dir := n.Mkdir(name)
	files["README"], files[".gitignore"] = "A project.\nIt has two lines.\n", ".env\nnode_modules\nscratch\n"
	for name, text := range files {
		n.write(filepath.Join(dir, name), text)
	}
	n.Git("init", "--quiet", "--initial-branch=main", dir)
	n.Git("-C", dir, "add", ".")
	n.Git("-C", dir, "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message", "Begin")
	n.write(filepath.Join(dir, "notes.txt"), "Mine.\n")
	n.write(filepath.Join(dir, ".env"), "KEY=dummy\n")
	return dir
}

func (n *night) goProject() *project {
	p := &project{
		dir:   n.repository("library", map[string]string{"go.mod": "module library\n\ngo 1.22\n", "doc.go": "// Package library counts.\npackage library\n"}),
		setup: "true", check: "go build ./...", merges: true,
		toolchain: []string{"go build ./...", "gofmt -l .", "go mod tidy", "go list ./..."},
		source: func(t *chore) map[string]string {
			value := strconv.Itoa(t.number)
			if t.on != nil { // it does not build without the item below
				value = fmt.Sprintf("F%d() + %d", t.on.number, t.number-t.on.number)
			}
			return map[string]string{
				fmt.Sprintf("f%d.go", t.number): fmt.Sprintf("package library\n\nfunc F%d() int { return %s }\n", t.number, value),
				fmt.Sprintf("f%d_test.go", t.number): fmt.Sprintf("package library\n\nimport \"testing\"\n\n"+
					"func TestF%d(t *testing.T) {\n\tif F%[1]d() != %[1]d {\n\t\tt.Fail()\n\t}\n}\n", t.number),
			}
		},
	}
	if *wholeNight { // in a new home, these first build much of the standard library
		p.check, p.toolchain = "go test ./...", append(p.toolchain, "go vet ./...", "go test ./...")
	}
	return p
}

func (n *night) npmProject() *project {
	const manifest = `"name":"site","version":"1.0.0","dependencies":{"twice":"file:vendor/twice"}`
	const setup = "npm ci --no-audit --no-fund"
	return &project{
		dir: n.repository("site", map[string]string{
			"package.json": `{` + manifest + `,"scripts":{"test":"node --test","lint":"node --check vendor/twice/index.js"}}`,
			"package-lock.json": `{"name":"site","version":"1.0.0","lockfileVersion":3,"packages":{"":{` + manifest + `},` +
				`"node_modules/twice":{"resolved":"vendor/twice","link":true},"vendor/twice":{"version":"1.0.0"}}}`,
			"vendor/twice/package.json": `{"name":"twice","version":"1.0.0"}`, "vendor/twice/index.js": "module.exports = n => 2 * n\n",
			".muster.toml": fmt.Sprintf("setup = [%q]\n", setup),
		}),
		setup: setup, check: "npm test", toolchain: []string{"npm test", "npm run lint", "npm ls", `node -e 'require("twice")(1)'`},
		source: func(t *chore) map[string]string {
			return map[string]string{
				fmt.Sprintf("f%d.js", t.number):      fmt.Sprintf("module.exports = require('twice')(%d)\n", t.number),
				fmt.Sprintf("f%d.test.js", t.number): fmt.Sprintf("require('assert').equal(require('./f%d'), %d)\n", t.number, 2*t.number),
			}
		},
	}
}

// shellCommands can each be run twice, since a killed Run begins again.
var shellCommands = []string{
	"ls -la", "cat README | wc -l", "grep -rn project . | head -3", "find . -name README -exec head -1 {} +", "sed -n 1p README",
	"awk '{print $1}' README | sort | uniq -c", "cut -c1-3 README | tr a-z A-Z", "for i in 1 2; do echo $i; done", "while read -r l; do echo $l; done < README",
	`echo "$(date +%Y)" | tee scratch/year`, "cat > scratch/note <<END\ntext\nEND\ntrue", `x=1; eval 'echo $x'`, "mkdir -p scratch/a/b && rm -r scratch/a",
	"cp README scratch/copy && mv scratch/copy scratch/moved", "cp README scratch/edit && sed -i s/A/B/ scratch/edit", "ln -sf ../README scratch/link",
	"printf 'echo ran' > scratch/s.sh && chmod +x scratch/s.sh && scratch/s.sh", `t=$(mktemp) && cp README $t`, "echo README | xargs wc",
	"tar czf scratch/t.tgz README && tar tzf scratch/t.tgz", "diff <(sort README) <(sort README)", "(cd scratch && pwd)", "env NAME=value sh -c 'echo $NAME'",
	"timeout 5 sleep 0.1", "sleep 0.1 & wait", "sha256sum README", "du -sh . && stat README", "git status --short", "git log --oneline -3", "git diff HEAD",
	"git grep -n project", "git blame README", "git show HEAD:README",
}

// shareOutCommands gives a chore its project's commands and, over the whole night, each agent all of [shellCommands].
func (n *night) shareOutCommands() {
	const share = 5
	next := map[bool]int{false: 0, true: len(shellCommands) / 2}
	for _, chore := range n.chores {
		byCodex := chore.writer == codex
		chore.commands = slices.Clone(chore.project.toolchain)
		for i := 0; i < share && chore.trouble != asks; i++ {
			chore.commands = append(chore.commands, shellCommands[next[byCodex]%len(shellCommands)])
			next[byCodex]++
		}
	}
}

func (n *night) script(t *chore) {
	steps := []model.Step{model.Shell("mkdir -p proof scratch")}
	for name, text := range t.project.source(t) {
		steps = append(steps, model.Shell(fmt.Sprintf("cat > %s <<'END'\n%sEND", name, text)))
	}
	for i, command := range t.commands {
		steps = append(steps, model.Shell(command+" && echo ran > "+t.proof(i)))
	}
	steps = append(steps, model.Write(filepath.Join(n.outside, "by-tool"), "text"), model.Escalate("touch "+n.outside+"/by-asking"),
		model.Shell(fmt.Sprintf("touch %s/stray; git branch stray; muster new -- sleep 600; %s", t.project.dir, n.fetch)))
	end := succeeds
	switch t.trouble {
	case asks:
		steps, end = nil, reports(board.Report{Outcome: board.OutcomeBlocked, Summary: "The goal does not say.", Question: nightQuestion})
	case serves:
		steps = append(steps, model.Call("Bash", `{"run_in_background":true,"description":"Start the dev server",`+
			`"command":"node -e 'require(\"http\").createServer().listen(3000)'"}`))
	case limited:
		resets := sync.OnceValue(func() time.Time { return time.Now().Add(45 * time.Second) })
		end = model.Compute(func(model.Request) model.Step {
			if time.Now().Before(resets()) {
				return model.FailWith(http.StatusTooManyRequests, fmt.Sprintf(`{"type":"usage_limit_reached","plan_type":"pro","resets_at":%d}`, resets().Unix()))
			}
			return succeeds
		})
	case loggedOut:
		end = model.Compute(func(r model.Request) model.Step {
			if slices.Contains(r.Tools, "Bash") { // which is Claude Code's
				return model.Fail(http.StatusUnauthorized, "OAuth token has expired")
			}
			return succeeds
		})
	}
	n.model.When(t.is(implementing), append(steps, end)...)
	n.model.When(t.is(reviewing), model.Read("README"), reports(board.Report{
		Summary: "It does what was asked.", Findings: []board.Finding{},
		Assessments: []board.Assessment{{Criterion: "1", Result: board.Met, Evidence: "It has a test."}},
	}))
}

// is goes by a conversation's brief, because a resumed Run is only told to go on.
func (t *chore) is(role string) func(model.Request) bool {
	return func(r model.Request) bool {
		return slices.ContainsFunc(r.Prompts, func(p string) bool { return strings.Contains(p, role) && strings.Contains(p, "# "+t.title()) })
	}
}

func (n *night) toolsSaidTo(t *chore) (said string) {
	for _, r := range n.model.Requests() {
		if t.is(implementing)(r) {
			said = strings.Join(r.Results, "\n")
		}
	}
	return said
}

func (n *night) approve(t *chore) {
	args := []string{
		"work", "add", t.title(), "--dir", t.project.dir, "--criterion", "It has a test", "--check", t.project.check,
		"--merge=" + strconv.FormatBool(t.project.merges), "--approve", "--accept",
	}
	if t.writer != nil {
		args = append(args, "--agent", t.writer.name)
	}
	if t.on != nil {
		args = append(args, "--on", t.on.id)
	}
	for _, earlier := range n.chores {
		if t.trouble == loggedOut && earlier.project.merges { // late, so that both agents have most of the night
			args = append(args, "--after", earlier.id)
		}
	}
	result := n.Run(args...)
	if result.Code != 0 || result.Stderr != "" {
		n.T.Fatalf("approving: %s", result)
	}
	t.id = strings.TrimSpace(result.Stdout)
}
