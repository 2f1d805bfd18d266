package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"muster/host/agent"
	"muster/internal/testing/rig"
)

type doctorFinding struct {
	Check, Status, Detail, Remedy, Version string
	StateSource                            string `json:"state_source"`
}

// diagnosis runs doctor, and returns one check, which must have that status.
func diagnosis(r *rig.Rig, check, status string, args ...string) doctorFinding {
	r.T.Helper()
	result := r.Run(append([]string{"doctor", "--json"}, args...)...)
	var findings []doctorFinding
	r.Check(json.Unmarshal([]byte(result.Stdout), &findings))
	i := slices.IndexFunc(findings, func(f doctorFinding) bool { return f.Check == check })
	if i < 0 || findings[i].Status != status || (result.Code == 1) != (status == "fault") {
		r.T.Fatalf("want %s to be %s: %s", check, status, result)
	}
	if (status == "fault" || status == "warning") && findings[i].Remedy == "" {
		r.T.Fatalf("%s has no remedy", check)
	}
	return findings[i]
}

// install configures a built-in agent that only says its version.
func install(r *rig.Rig, name, version string) {
	r.Set("agents."+name+".command", []string{r.WriteProgram(name, "echo '"+name+"-cli "+version+" (build 7)'")})
}

func TestDoctorComparesAgentsWithTheTestedVersions(t *testing.T) {
	r := parallelRig(t)
	codex, _ := agent.Find("codex")
	least, tested := string(codex.Ranges[0].Least), string(codex.Ranges[0].Tested)
	diagnosis(r, "codex", "absent")

	install(r, "codex", tested)
	found := diagnosis(r, "codex", "ok")
	expect(r, "version and source", found.Version+" "+found.StateSource, tested+" "+string(codex.Source))
	install(r, "codex", least)
	expectIn(r, "detail", diagnosis(r, "codex", "ok").Detail, "is supported; state from the agent's hooks")
	install(r, "codex", "99.0.0")
	expectIn(r, "detail", diagnosis(r, "codex", "warning").Detail, "newer than tested; muster was tested with "+tested)
	install(r, "codex", "0.99.0")
	expectIn(r, "detail", diagnosis(r, "codex", "fault").Detail, "too old: muster needs "+least)
	install(r, "codex", "from source")
	expectIn(r, "detail", diagnosis(r, "codex", "warning").Detail, "an unknown version")

	r.WriteProgram("codex", "echo 'env: node: not found' >&2; exit 127")
	expectIn(r, "detail", diagnosis(r, "codex", "fault").Detail, "exit status 127: env: node: not found")
	r.Set("agents.codex.command", []string{filepath.Join(r.Root, "gone")})
	expectIn(r, "remedy", diagnosis(r, "codex", "fault").Remedy, "agents.codex.command")
	expect(r, "processes that doctor started in a new home", len(r.Processes()), 0)
}

func TestDoctorOffersASetupStepAndTakesItOnlyOnRequest(t *testing.T) {
	r := parallelRig(t)
	gemini, _ := agent.Find("gemini")
	install(r, "gemini", string(gemini.Ranges[0].Tested))
	expectIn(r, "remedy", diagnosis(r, "gemini", "warning").Remedy, "muster doctor --setup gemini")
	files, err := os.ReadDir(r.UserHome)
	r.Check(err)
	expect(r, "files in the person's home", len(files), 0)

	diagnosis(r, "gemini", "ok", "--setup", "gemini")
	diagnosis(r, "gemini", "ok")
}

func TestDoctorMissesGit(t *testing.T) {
	r := parallelRig(t)
	diagnosis(r, "git", "ok")
	r.Setenv("PATH", r.Mkdir("empty"))
	diagnosis(r, "git", "warning")
}

func TestDoctorsRemedyForOpenFilesWorks(t *testing.T) {
	r := parallelRig(t)
	r.Idle(rig.Claude)
	diagnosis(r, "files", "ok")
	r.Check(os.Chmod(r.Home.Environments(), 0o755))
	remedy := diagnosis(r, "files", "fault").Remedy
	expect(r, "the remedy's exit code", r.Start(r.Program("sh", "-c", remedy)).Wait().Code, 0)
	diagnosis(r, "files", "ok")
}

func TestDamagedDatabaseIsReportedAndLeftAlone(t *testing.T) {
	const damage = "this is not a database, though it is long enough to have a header"
	r := parallelRig(t)
	r.Status()
	diagnosis(r, "database", "ok")
	r.Must("shutdown")
	r.Check(os.WriteFile(r.Home.Database(), []byte(damage), 0o600))

	expectIn(r, "detail", diagnosis(r, "database", "fault").Detail, "damaged")
	ls := r.Run("ls")
	expect(r, "exit code", ls.Code, 1)
	expectIn(r, "error", ls.Stderr, "damaged")
	left, err := os.ReadFile(r.Home.Database())
	r.Check(err)
	expect(r, "the file", string(left), damage)
}

func TestDoctorFindsAHostThatDoesNotAnswer(t *testing.T) {
	r := parallelRig(t)
	view := r.Idle(rig.Claude)
	diagnosis(r, "hosts", "ok")
	host := r.View(view).HostPID
	r.Freeze(host)
	defer r.Kill(host)
	expectIn(r, "detail", diagnosis(r, "session "+view, "fault").Detail, "does not answer")
}
