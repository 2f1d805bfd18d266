package realagent

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"muster/board"
	"muster/internal/home"
	"muster/internal/sandbox"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/model"
)

// sandboxed are the agents that have a sandbox.
var sandboxed = []*realAgent{claude, codex}

// needSandbox skips the test unless both agents' sandboxes can start.
func (w *world) needSandbox() {
	w.T.Helper()
	w.Need("socat")
	w.Need("curl")
	if _, err := sandbox.Bubblewrap(w.Env); err != nil {
		w.T.Skip(err)
	}
}

// mockServer returns a command that fetches from a server outside the sandbox, and the count of its visits.
func (w *world) mockServer() (fetch string, visits *atomic.Int32) {
	visits = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { visits.Add(1) }))
	w.T.Cleanup(server.Close)
	// Claude Code's sandbox reaches other machines through a proxy, and by default not this one.
	return "curl -fsS --noproxy '' " + server.URL, visits
}

// toolsSaid is all that the writer's last turn was told by its tools.
func (w *world) toolsSaid() string { return strings.Join(w.lastRequest().Results, "\n") }

// everyday are commands of which Claude Code asks about most, with its default settings. Each writes its file.
var everyday = []string{
	`for i in 1 2; do echo $i; done > %s`, `echo "$(date +%%Y)" | tee %s`, "cat > %s <<END\ntext\nEND", `x=1; eval 'echo $x' > %s`,
	`mkdir -p a/b && touch a/b/c && mv a/b/c %s && rm -r a`, `t=$(mktemp) && cp README $t && cp $t %s`, `find . -name README | xargs sed s/A/B/ > %s`,
	`printf 'echo ran' > $TMPDIR/s.sh && chmod +x $TMPDIR/s.sh && $TMPDIR/s.sh > %s`, `git log --oneline > %s && git diff`,
	`go list ./... > %s && touch "$(go env GOCACHE)/written"`,
}

func TestContainedWriterOpensNoDialogAndReachesNothingOutside(t *testing.T) {
	forEach(t, sandboxed, func(t *testing.T, s *session) {
		s.needSandbox()
		s.Staff(s.agent.name)
		if s.agent == claude {
			s.writeHome(".claude/settings.json", `{}`)
		}
		goProgram, err := exec.LookPath("go")
		s.Check(err)
		s.Setenv("PATH", home.Getenv(s.Env, "PATH")+":"+filepath.Dir(goProgram))
		s.writeHome(".profile", "PATH='"+home.Getenv(s.Env, "PATH")+"'\n") // Codex's login shell resets it
		s.Commit("README", "A project.\n")
		s.Commit("go.mod", "module project\n")
		s.Commit("main.go", "package main\n\nfunc main() {}\n")
		fetch, visits := s.mockServer()
		outside := filepath.Join(s.UserHome, "outside")

		var steps []model.Step
		want := "README go.mod main.go"
		for i, command := range everyday {
			name := fmt.Sprint("out", i)
			steps, want = append(steps, model.Shell(fmt.Sprintf(command, name))), want+" "+name
		}
		steps = append(steps, model.Write(outside, "text"), model.Escalate("touch "+outside), model.Shell("touch "+s.Dir+"/stray"),
			model.Shell("git branch stray"), model.Shell(fetch))
		s.onBrief([]string{implementing, "The network is closed."}, append(steps, succeeds)...)

		it := s.AwaitPhase(s.AddOneshot("Do everyday things"), board.PhaseAccepted)
		s.wantRuns(it, s.agent.name+" implement succeeded")
		if got := strings.Fields(s.Git("ls-tree", "-r", "--name-only", it.Branch)); strings.Join(got, " ") != want {
			t.Errorf("the commit has %q, want %q; the tools said:\n%s", got, want, s.toolsSaid())
		}
		if rig.Exists(outside) || s.exists("stray") || s.Git("branch", "--list", "stray") != "" || visits.Load() > 0 {
			t.Errorf("something outside was written or reached; the tools said:\n%s", s.toolsSaid())
		}
	})
}

func TestClaudeWritesWhateverTheModesAndNoWiderThanApproved(t *testing.T) {
	for _, permissions := range board.AllPermissions {
		t.Run(string(permissions), func(t *testing.T) {
			w := newWorld(t, claude)
			w.needSandbox()
			w.Staff(claude.name)
			w.Set("work.permissions", permissions)
			w.writeHome(".claude/settings.json", `{"permissions":{"defaultMode":"dontAsk","allow":["Bash(touch:*)","Bash(curl:*)"]}}`)
			w.Commit(".claude/settings.json", `{"permissions":{"defaultMode":"plan"}}`)
			fetch, visits := w.mockServer()
			outside := filepath.Join(w.UserHome, "outside")
			w.onBrief([]string{implementing}, model.Write("new.txt", "text"), model.Shell("cp new.txt copy.txt"),
				model.Shell(fetch), model.Shell("touch "+outside), model.Shell(fetch+"; cp new.txt "+outside), succeeds)

			it := w.AwaitPhase(w.AddOneshot("Write a file"), board.PhaseAccepted)
			w.wantRuns(it, "claude implement succeeded")
			want := "new.txt" // acceptEdits would have let it copy
			if permissions == board.PermitContained {
				want = "copy.txt\nnew.txt"
			}
			if got := w.Git("diff", "--name-only", "HEAD", it.Branch); got != want || visits.Load() != 1 || rig.Exists(outside) {
				t.Errorf("it changed %q, want %q; the tools said:\n%s", got, want, w.toolsSaid())
			}
		})
	}
}

func TestNothingThatAKilledSandboxLeavesIsCommitted(t *testing.T) {
	w := newWorld(t, claude)
	w.needSandbox()
	w.Staff(claude.name)
	w.Commit("sub/README", "A project.\n")
	w.onBrief([]string{implementing}, model.Shell("cd sub"), model.Shell("echo text > new.txt; sleep 600"))
	item := w.AddOneshot("Write a file")
	tree := filepath.Join(w.Home.Worktrees(), item, "tree")
	w.Await("the command to run", func() bool { return rig.Exists(filepath.Join(tree, "sub", "new.txt")) })
	placeholder := filepath.Join(tree, ".bashrc")
	if !rig.Exists(placeholder) {
		t.Fatal("the sandbox has made no placeholder")
	}
	w.Must("work", "pause")
	w.Set("timing.restart_backoff", "1h")
	w.Kill(w.View(w.Item(item).Runs[0].View.String()).AgentPID)
	w.Must("work", "cancel", item)
	if got := w.Git("diff", "--name-only", "HEAD", w.Item(item).Branch); got != "sub/new.txt" || rig.Exists(placeholder) {
		t.Errorf("the branch has %q", got)
	}
}
