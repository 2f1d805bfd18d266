package faults

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"muster/board"
	"muster/host/journal"
	"muster/internal/home"
	"muster/internal/testing/rig"
	"muster/internal/testing/rig/script"
)

var fixtureName = flag.String("fixture", "", "write this build's database and journal to testdata/`NAME`")

// fixture is a folder with a database and a journal, and what the build that
// wrote them read back.
type fixture string

func (f fixture) database() string { return filepath.Join(string(f), "muster.db") }
func (f fixture) journal() string  { return filepath.Join(string(f), "journal") }
func (f fixture) answers() string  { return filepath.Join(string(f), "answers.json") }

// answers are what commands printed, by their arguments, and a journal's records.
type answers struct {
	Commands map[string][]any `json:"commands"`
	Records  any              `json:"records"`
}

func (f fixture) records(r *rig.Rig) (records any) {
	read, err := journal.Read(f.journal())
	r.Check(err)
	data, err := json.Marshal(read)
	r.Check(err)
	r.Check(json.Unmarshal(data, &records))
	return records
}

// liveALittle leaves views in several states, messages at several stages and a
// merged WorkItem. It returns the commands that show them, and a full journal.
func liveALittle(r *rig.Rig) (commands []string, journal string) {
	r.InitRepository()
	r.Staff(rig.Claude)
	r.Script(script.Turn{Match: "slow", Hold: "never"}, script.Turn{
		Role: board.RoleImplement, Run: "echo hello > greeting", Report: `{"outcome": "success", "summary": "It greets."}`,
	})
	item := r.Must("work", "add", "Greet", "--criterion", "It says hello", "--check", "cat greeting", "--attach", "README",
		"--risk", "low", "--workflow", "oneshot", "--approve", "--merge")
	r.AwaitPhase(item, board.PhaseDone)
	draft := r.Must("work", "add", "A draft", "--after", item)

	done := r.Idle(rig.Claude, "--name", "日本語 and 'quotes'")
	converse(r, done, "hello\nin two lines")
	r.Must("pin", done)
	r.Must("done", done)
	cut := r.Idle(rig.Claude)
	r.Must("send", cut, "slow", "--wait", "confirmed")
	r.Must("send", cut, "paused", "--id", "a key")
	r.Must("queue", "drop", r.Must("send", cut, "dropped"))
	journal = r.Home.Session(r.View(cut).SessionID()).Journal()
	r.Must("shutdown", "--sessions")

	commands = []string{"events", "work show " + item, "work show " + draft, "work brief " + r.Item(item).Runs[0].ID.String()}
	for _, v := range r.Views() {
		commands = append(commands, "show "+v.ID.String(), "queue --all "+v.ID.String())
	}
	return commands, journal
}

func TestWriteFixture(t *testing.T) {
	if *fixtureName == "" {
		t.Skip("it writes one only with -fixture NAME")
	}
	r, f := rig.New(t), fixture(filepath.Join("testdata", *fixtureName))
	commands, journal := liveALittle(r)
	r.Check(os.MkdirAll(string(f), 0o755))
	r.Check(os.WriteFile(f.journal(), contents(r, journal), 0o644))
	a := answers{Commands: map[string][]any{}, Records: f.records(r)}
	for _, command := range commands {
		a.Commands[command] = rig.JSON[any](r, strings.Fields(command)...)
	}
	r.Must("shutdown")
	r.Check(os.WriteFile(f.database(), contents(r, r.Home.Database()), 0o644))
	data, err := json.Marshal(a)
	r.Check(err)
	r.Check(os.WriteFile(f.answers(), append(data, '\n'), 0o644))
}

// expectWhole wants all that was there before. A later release may add fields
// and events, and word a summary differently.
func expectWhole(t *testing.T, path string, got, was any) {
	t.Helper()
	switch was := was.(type) {
	case map[string]any:
		fields, _ := got.(map[string]any)
		for name, value := range was {
			if name != "summary" {
				expectWhole(t, path+"."+name, fields[name], value)
			}
		}
	case []any:
		list, _ := got.([]any)
		if len(list) < len(was) {
			t.Fatalf("%s has %d entries, and had %d", path, len(list), len(was))
		}
		for i, value := range was {
			expectWhole(t, fmt.Sprintf("%s[%d]", path, i), list[i], value)
		}
	default:
		if got != was {
			t.Errorf("%s is %#v, and was %#v", path, got, was)
		}
	}
}

func TestWhatEarlierReleasesWroteOpensWhole(t *testing.T) {
	t.Parallel()
	found, err := filepath.Glob(fixture("testdata/*").answers())
	expect(t, "there are fixtures", err == nil && len(found) > 0, true)
	for _, path := range found {
		f := fixture(filepath.Dir(path))
		t.Run(filepath.Base(string(f)), func(t *testing.T) {
			r := parallelRig(t)
			var was answers
			r.Check(json.Unmarshal(contents(r, f.answers()), &was))
			r.Check(os.WriteFile(r.Home.Database(), contents(r, f.database()), home.FileMode))

			expectWhole(t, "the journal", f.records(r), was.Records)
			for command, answer := range was.Commands {
				expectWhole(t, command, rig.JSON[any](r, strings.Fields(command)...), answer)
			}
			expectIn(t, "a search", r.Must("search", "greet"), "w1 Greet  goal")
			converse(r, r.Idle(rig.Claude), "it can be added to")

			r.Must("shutdown")
			if format := formatOf(contents(r, f.database())); format != formatOf(contents(r, r.Home.Database())) {
				backup := fmt.Sprintf("%s.v%d.backup", r.Home.Database(), format)
				expect(t, "the backup's format", formatOf(contents(r, backup)), format)
			}
		})
	}
}
