package realagent

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"muster/board"
	"muster/coordinator/api"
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
	// As root, an older Claude Code drops a capability that its own sandbox needs. So it runs as another user.
	program := filepath.Join(installed(), claude.name)
	if os.Geteuid() == 0 && rig.Exists(program) && !w.programHas(claude, "CAP_SETFCAP") {
		shim := filepath.Join(w.Mkdir("not-root"), claude.name)
		w.write(shim, fmt.Sprintf("#!/bin/sh\nexec %s --map-user=1000 --map-group=1000 '%s' \"$@\"\n", w.Need("unshare"), program))
		w.Check(os.Chmod(shim, home.DirMode))
		w.Setenv("PATH", filepath.Dir(shim)+":"+home.Getenv(w.Env, "PATH"))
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

func TestWhatWasDeniedIsNamedAndOneKeyAllowsIt(t *testing.T) {
	forEach(t, sandboxed, func(t *testing.T, s *session) {
		s.needs(hooks)
		s.needSandbox()
		s.Staff(s.agent.name)
		s.Commit("README", "A project.\n")
		fetch, visits := s.mockServer()
		file, folder := filepath.Join(s.Mkdir("notes"), "today"), filepath.Join(s.UserHome, ".tool")
		tries := []model.Step{model.Shell(fetch), model.Shell("echo text > " + file), model.Shell("mkdir -p " + folder + "/data")}
		s.onBrief([]string{implementing}, append(tries, reports(board.Report{Outcome: board.OutcomeBlocked, Summary: "Stuck.", Question: "What now?"}))...)
		// The network does not bring muster within its reach.
		sends := "env -u MUSTER_VIEW -u MUSTER_INSTANCE " + s.Home.Binary() + " work add More"
		s.onBrief([]string{implementing, "You may use the network."}, append(tries, model.Shell(sends), model.Write("new.txt", "text"), succeeds)...)

		item := s.AddOneshot("Fetch it")
		it := s.AwaitPhase(item, board.PhaseEscalated)
		if s.agent == codex { // whose sandbox opens only folders
			file = filepath.Dir(file) + "/"
		}
		rig.Expect(t, "denied", it.Denied, []board.Reach{
			{Kind: board.ReachNetwork, What: "127.0.0.1"}, {Kind: board.ReachWrite, What: file}, {Kind: board.ReachWrite, What: folder + "/"},
		})
		rig.ExpectIn(t, "the question", it.Reason, "What now?", "the network (127.0.0.1)", file, "muster work allow "+item)
		rig.Expect(t, "visits before", visits.Load(), 0)

		b := s.Terminal(120, 40)
		b.AwaitText("+ allow")
		b.Type("+")
		s.AwaitItem(item, "to go on", func(it api.Item) bool { return it.Network })
		s.wantRuns(s.AwaitPhase(item, board.PhaseAccepted), s.agent.name+" implement blocked", s.agent.name+" implement succeeded")
		if visits.Load() != 1 || s.ReadRoot("notes/today") != "text\n" || !rig.Exists(folder+"/data") || s.Run("work", "show", "w2").Code == 0 {
			t.Errorf("after %d visits, the tools said:\n%s", visits.Load(), s.toolsSaid())
		}
	})
}

func TestAnUntrustedRepositoryIsSaidAtApproval(t *testing.T) {
	forEach(t, sandboxed, func(t *testing.T, s *session) {
		s.needSandbox()
		s.Staff(s.agent.name)
		s.Commit("README", "A project.\n")
		s.onBrief([]string{implementing}, model.Write("new.txt", "text"), succeeds)
		s.agent.distrust(s.world)
		result := s.Run("work", "add", "First", "--approve")
		rig.ExpectIn(t, "standard error", result.Stderr, s.agent.name+" has not been told to trust "+s.Dir, "muster new --agent "+s.agent.name)

		// The warning was true, and goes once the repository is trusted.
		s.AwaitItem("w1", "its dialog", func(it api.Item) bool { return it.Cause == board.CauseSession })
		s.Must("work", "cancel", "w1")
		s.agent.logIn(s.world)
		s.Must("work", "pause")
		rig.Expect(t, "standard error", s.Run("work", "add", "Second", "--approve").Stderr, "")
	})
}
