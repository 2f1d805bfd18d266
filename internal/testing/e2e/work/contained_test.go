package work

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/home"
	"muster/internal/sandbox"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

// withSandbox is a repository on a machine on which Claude's stand-in counts as contained, and checks can be confined.
func withSandbox(t *testing.T) world {
	w := inRepository(t, rig.Claude)
	w.Need("socat")
	if _, err := sandbox.Bubblewrap(w.Env); err != nil {
		t.Skip(err)
	}
	return w
}

// breakSandbox puts first on the PATH a bwrap that fails as it does without user namespaces.
func (w world) breakSandbox() {
	w.T.Helper()
	dir := w.Mkdir("broken")
	w.Check(os.WriteFile(filepath.Join(dir, "bwrap"), []byte("#!/bin/sh\necho no namespaces >&2; exit 1\n"), 0o700))
	w.Setenv("PATH", dir+":"+home.Getenv(w.Env, "PATH"))
}

func TestAContainedRunCanOnlyReadAndReport(t *testing.T) {
	w := withSandbox(t)
	other := w.Idle(rig.Generic)
	const bare = "env -u MUSTER_VIEW -u MUSTER_INSTANCE -u MUSTER_ROLE -u MUSTER_SOCKET setsid -w muster "
	var commands []string
	refused := []string{"new -- true", "send " + other + " hello", "keys " + other + " x", "work add More", "work edit w1 --network", "stop " + other, "shutdown"}
	for _, args := range append(refused, "ls", "peek "+other, "work diff w1") {
		commands = append(commands, bare+args+" >/dev/null 2>>"+w.Scratch("said")+"; echo $? >>"+w.Scratch("codes"))
	}
	commands = append(commands, "touch code; echo '"+success+"' | "+bare+"report")
	w.Script(script.Turn{Role: board.RoleImplement, Run: strings.Join(commands, "\n")})

	it := w.AwaitPhase(w.AddOneshot("Limits"), board.PhaseAccepted)
	expect(w, "containment", it.Runs[0].Containment, board.Contained)
	expect(w, "exit codes", w.ReadRoot("codes"), strings.Repeat("3\n", len(refused))+"0\n0\n0\n")
	expect(w, "refusals", strings.Count(w.ReadRoot("said"), "a contained Run can only read and report"), len(refused))
	expect(w, "what the other session got", w.Received(other), "")
}

func TestWithoutASandboxAWriterAsksAndApprovalSaysSo(t *testing.T) {
	w := inRepository(t, rig.Claude)
	w.breakSandbox()
	w.Script(implements("touch code"))
	first, second := w.Must("work", "add", "One", "--risk", "low", "--workflow", "oneshot"), w.Must("work", "add", "Two")
	w.Must("work", "cancel", second)
	result := w.Run("work", "approve", first, first, "--json")
	expect(w, "warnings", strings.Count(result.Stderr, "warning: claude has no sandbox"), 1)
	w.expectIn("the warning", result.Stderr, "install bubblewrap")
	run := w.AwaitPhase(first, board.PhaseAccepted).Runs[0]
	expect(w, "containment", run.Containment, board.Asks)
	w.expectNotIn("the brief", w.Brief(run), "sandbox")
	w.expectIn("doctor", w.Run("doctor").Stdout, "claude writer", "it has no sandbox", "--sandbox is refused")

	w.expectIn("the refusal", w.expectRefusal(board.Invalid, "work", "add", "Three", "--sandbox"), "cannot be confined")
	w.Set("work.sandbox", true)
	w.expectRefusal(board.Invalid, "work", "add", "Three")
	w.expectRefusal(board.Invalid, "work", "edit", w.Must("work", "add", "Three", "--sandbox=false"), "--sandbox")
}

func TestApprovalIsSilentWhenAllIsWellAndWarnsOfALogin(t *testing.T) {
	w := withSandbox(t)
	w.Must("work", "pause")
	expect(w, "standard error", w.Run("work", "add", "One", "--approve").Stderr, "")
	w.Script(script.Turn{Fail: script.Unauthorized})
	w.Must("new", "--agent", rig.Claude, "hello")
	w.Await("the login to fail", func() bool { return len(w.Status().LoggedOut) > 0 })
	w.expectIn("the warning", w.Run("work", "add", "Two", "--approve").Stderr, "claude is logged out", "log in")

	w.Must("work", "add", "Three", "--network", "--sandbox")
	b := w.Terminal(160, 40)
	b.AwaitText("Three")
	b.Type("/Three\r")
	b.AwaitText("Permissions", "claude is logged out", "with the network", "confined, and setup too")
	b.Type("a")
	b.AwaitText("approved", "checks are confined")
}

func TestAnItemApprovedToAskKeepsAsking(t *testing.T) {
	w := withSandbox(t)
	w.Script(implements("touch code"))
	w.Must("work", "pause")
	w.Set("work.permissions", board.PermitAsk)
	earlier := w.AddOneshot("Earlier")
	w.Unset("work.permissions")
	w.Set("work.network", true)
	later, closed := w.AddOneshot("Later"), w.AddOneshot("Closed", "--network=false")
	w.Must("work", "resume")
	expect(w, "the earlier", w.AwaitPhase(earlier, board.PhaseAccepted).Runs[0].Containment, board.Asks)
	w.expectIn("the later's brief", w.Brief(w.AwaitPhase(later, board.PhaseAccepted).Runs[0]), "You may use the network.", "muster commits", `report "blocked"`)
	w.expectIn("the last's brief", w.Brief(w.AwaitPhase(closed, board.PhaseAccepted).Runs[0]), "The network is closed.")
}

func TestADialogHoldsThatAgentsRunsInThatRepository(t *testing.T) {
	w := inRepository(t, rig.Generic)
	asks := once(implements("touch code"))
	asks.Permission = "make"
	w.Script(asks, implements("touch code"))
	first := w.AddOneshot("First")
	run := w.AwaitItem(first, "a dialog", func(it api.Item) bool { return it.Cause == board.CauseSession }).Runs[0]

	second := w.AddOneshot("Second")
	w.AwaitPhase(w.AddOneshot("By another agent", "--agent", rig.Claude), board.PhaseAccepted)
	w.AwaitPhase(w.AddOneshot("Elsewhere", "--dir", w.Mkdir("notes")), board.PhaseAccepted)
	expect(w, "why the second waits", w.Item(second).Cause, board.CauseDialog)
	w.ExpectRuns(w.Item(second))

	w.Must("keys", run.View.String(), "Enter")
	w.AwaitPhase(second, board.PhaseAccepted)
}

func TestSandboxConfinesSetupChecksAndHooks(t *testing.T) {
	w := withSandbox(t)
	outside, cache := filepath.Join(w.UserHome, "outside"), w.Mkdir("cache")
	w.Setenv("GOCACHE", cache)
	// It passes only if what is open works, and what is closed does not.
	probe := `touch built "$(mktemp)" "$GOCACHE/$1" && git status >/dev/null && ! touch ` + outside + ` && ! git branch stray && ! echo >>.git &&
		test -z "$(ls ` + w.Home.Environments() + `)" && ! test -e ` + w.Home.Socket() + "\n"
	w.Commit("probe.sh", probe)
	w.Commit(".gitignore", "built\n")
	w.Commit(".muster.toml", `setup = ["sh probe.sh setup"]`+"\n")
	w.Mkdir("project/.git/hooks")
	w.Check(os.WriteFile(filepath.Join(w.Dir, ".git", "hooks", "pre-commit"), []byte("#!/bin/sh\nsh probe.sh hook && touch staged && git add staged\n"), 0o700))
	w.Check(os.WriteFile(filepath.Join(w.Dir, ".git", "hooks", "commit-msg"), []byte("#!/bin/sh\nprintf '\\nVetted: yes\\n' >>\"$1\"\n"), 0o700))
	w.Check(os.WriteFile(filepath.Join(w.Dir, ".git", "hooks", "post-index-change"), []byte("#!/bin/sh\ntest ! -e code || test -d .git || touch "+outside+"\n"), 0o700))
	w.Script(implements("touch code"))

	w.AwaitPhase(w.AddOneshot("Limits", "--sandbox", "--accept", "--merge", "--check", "sh probe.sh check"), board.PhaseDone)
	for _, name := range []string{"setup", "hook", "check"} {
		expect(w, name+" has run", exists(filepath.Join(cache, name)), true)
	}
	expect(w, "a file outside", exists(outside), false)
	w.expectIn("the commit", w.Git("show", "--stat"), "Vetted: yes", "staged")
}

const deniedTheNetwork = `echo '{"hook_event_name":"PostToolUseFailure","tool_name":"Bash","error":"Could not resolve host: api.invalid"}' | muster hook`

func TestWorkThatKeepsFailingForADenialAsksThePersonAndNotTheLead(t *testing.T) {
	w := withSandbox(t)
	fails := givesUp("I cannot fetch it.")
	fails.Run = deniedTheNetwork
	w.Script(when("You may use the network.", implements("touch code")), fails)
	item := w.AddOneshot("Fetch it")
	it := w.AwaitPhase(item, board.PhaseEscalated)
	w.ExpectRuns(it, "implement failed", "implement failed")
	w.expectIn("the question", it.Reason, "I cannot fetch it.", "It was denied the network (api.invalid)")
	w.expectIn("work show", w.Must("work", "show", item), "denied", "api.invalid")

	w.Must("work", "allow", item)
	expect(w, "network", w.AwaitPhase(item, board.PhaseAccepted).Network, true)
	w.expectRefusal(board.Invalid, "work", "allow", item)
}

func TestAllowingADenialLeavesAnotherActionsQuestion(t *testing.T) {
	w := withSandbox(t)
	denied := asks(board.RoleImplement, "Where is the schema?")
	denied.Run = deniedTheNetwork
	w.Script(
		plans(part("api"), part("cli")), as("api", asks(board.RoleImplement, "Which port?")),
		when("You may use the network.", implements("touch code")), denied,
	)
	item := w.AddItem("Write", "--workflow", "planned")
	w.AwaitPhase(item, board.PhaseEscalated)
	w.expectIn("the digest", w.Must("digest"), "api asks: Which port?", "cli asks: Where is the schema?")

	w.Must("work", "allow", item)
	it := w.AwaitPhase(item, board.PhaseEscalated)
	expect(w, "the question", it.Reason, "api asks: Which port?")
	expect(w, "Runs of each", []int{len(rig.RunsOf(it, "api")), len(rig.RunsOf(it, "cli"))}, []int{1, 2})
}

func TestClosingTheNetworkReplacesAWriterThatHasIt(t *testing.T) {
	w := withSandbox(t)
	w.Script(when("You may use the network.", held(never, implements("touch a"))), implements("touch b"))
	item := w.AddOneshot("Write", "--network", "--check", "test -f a -a -f b")
	w.AwaitHeld(item, "implement", 1)
	w.Must("work", "edit", item, "--network=false")
	w.ExpectRuns(w.AwaitPhase(item, board.PhaseAccepted), "implement replaced", "implement succeeded")
}
