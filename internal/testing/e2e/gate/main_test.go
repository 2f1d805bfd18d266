package gate

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/home"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

func TestMain(m *testing.M) {
	rig.Isolate()
	rig.RaiseParallelism()
	rig.Main(m)
}

// world is a rig with a repository, a person whom git knows, and one agent in every role.
type world struct{ *rig.Rig }

func outsideGit(t *testing.T) world {
	w := world{rig.Parallel(t)}
	w.Need("git")
	w.Staff(rig.Generic)
	w.Check(os.WriteFile(filepath.Join(w.UserHome, ".gitconfig"), []byte("[user]\nname = Pat\nemail = pat@example.com\n"), 0o600))
	return w
}

func inRepository(t *testing.T) world {
	w := outsideGit(t)
	w.InitRepository()
	return w
}

// each runs a test for each case, side by side and each in a repository of its own.
func each[C any](t *testing.T, cases map[string]C, test func(w world, c C)) {
	t.Parallel()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) { test(inRepository(t), c) })
	}
}

func expect[T any](w world, what string, got, want T) {
	w.T.Helper()
	rig.Expect(w.T, what, got, want)
}

func (w world) expectIn(what, got string, parts ...string) {
	w.T.Helper()
	rig.ExpectIn(w.T, what, got, parts...)
}

func (w world) expectNotIn(what, got string, parts ...string) {
	w.T.Helper()
	rig.ExpectNotIn(w.T, what, got, parts...)
}

// try runs a shell command in a directory, as the person.
func (w world) try(dir, command string) rig.Result {
	w.T.Helper()
	cmd := w.Program("sh", "-c", command)
	cmd.Dir = dir
	return w.Start(cmd).Wait()
}

// shell is [world.try] for commands that must all succeed.
func (w world) shell(dir, commands string) {
	w.T.Helper()
	if result := w.try(dir, "set -e; "+commands); result.Code != 0 {
		w.T.Fatalf("%s: %s", commands, result)
	}
}

// commit runs commands in the person's checkout, and commits what they leave.
func (w world) commit(commands string) {
	w.T.Helper()
	w.shell(w.Dir, commands+"\ngit add -A; git commit -qm 'By the person'")
}

// repoConfig is a .muster.toml.
type repoConfig struct{ setup, copy, keep, checks []string }

// commitRepoConfig commits a .muster.toml, and a .gitignore with the patterns.
func (w world) commitRepoConfig(r repoConfig, ignored ...string) {
	w.T.Helper()
	var text string
	add := func(key string, values []string) {
		if list, _ := json.Marshal(values); len(values) > 0 { // for strings, JSON is TOML
			text += key + " = " + string(list) + "\n"
		}
	}
	add("setup", r.setup)
	add("copy", r.copy)
	add("keep", r.keep)
	add("checks", r.checks)
	w.Write(".muster.toml", text)
	w.Write(".gitignore", strings.Join(ignored, "\n")+"\n")
	w.commit("")
}

// addSubmodule commits a submodule at lib whose lib.txt says "recorded". Its
// own repository, at the scratch path "library", has moved on since.
func (w world) addSubmodule() {
	w.T.Helper()
	library := w.Mkdir("library")
	w.Git("config", "--global", "protocol.file.allow", "always")
	w.shell(library, "git init -q -b main; echo recorded >lib.txt; echo '*.log' >.gitignore; git add .; git commit -qm First")
	w.commit("git submodule -q add " + library + " lib")
	w.shell(library, "echo later >lib.txt; git commit -qam Second")
}

// install puts a shell script on the PATH.
func (w world) install(name, body string) {
	w.T.Helper()
	w.Setenv("PATH", filepath.Dir(w.WriteProgram("programs/"+name, body))+":"+home.Getenv(w.Env, "PATH"))
}

// writes scripts one command for each writer's Run, the last for all that
// follow, and reviews that find nothing.
func (w world) writes(commands ...string) {
	w.T.Helper()
	turns := []script.Turn{rig.Reviews()}
	for i, command := range commands {
		turn := rig.Implements(command)
		turn.Once = i < len(commands)-1
		turns = append(turns, turn)
	}
	w.Script(turns...)
}

// automatic adds an item that needs no review and merges by itself.
func (w world) automatic(flags ...string) string {
	w.T.Helper()
	return w.AddOneshot("Write", append(flags, "--merge", "--accept")...)
}

// awaitRest waits until an item has merged or escalated.
func (w world) awaitRest(item string) api.Item {
	w.T.Helper()
	return w.AwaitItem(item, "done or escalated", func(it api.Item) bool {
		return it.Phase == board.PhaseDone || it.Phase == board.PhaseEscalated
	})
}

// worked returns an idle view that has run a command in a worktree of its own.
func (w world) worked(command string) api.View {
	w.T.Helper()
	w.Script(script.Turn{Run: command, Reply: "Wrote it."})
	return w.View(w.Idle(rig.Generic, "--worktree", "--accept", "work"))
}

func (w world) base() string {
	w.T.Helper()
	return w.Git("rev-parse", "main")
}

// files lists what the base has.
func (w world) files() []string {
	w.T.Helper()
	return strings.Split(w.Git("ls-tree", "-r", "--name-only", "main"), "\n")
}

// freshClone clones the base as a colleague would, and returns the directory.
func (w world) freshClone() string {
	w.T.Helper()
	dir := w.Scratch("clone")
	w.Git("clone", "--quiet", "--recurse-submodules", "--branch=main", w.Dir, dir)
	return dir
}

// noting is a shell command that adds a word to a scratch file, for [world.noted].
func (w world) noting(name, word string) string { return "echo " + word + " >>" + w.Scratch(name) }

func (w world) noted(name string) []string { return strings.Fields(w.ReadRoot(name)) }

// read returns a file's text. One that is not there is empty.
func read(path ...string) string {
	data, _ := os.ReadFile(filepath.Join(path...))
	return string(data)
}

// expectWarning wants the item to have just one warning, of a kind and with the words, and returns its text.
func (w world) expectWarning(item string, kind board.WarningKind, words ...string) string {
	w.T.Helper()
	warnings := w.Item(item).Warnings
	if len(warnings) != 1 || warnings[0].Kind != kind {
		w.T.Fatalf("want one warning of the kind %s, got %v", kind, warnings)
	}
	w.expectIn("the warning", warnings[0].Text, words...)
	return warnings[0].Text
}
