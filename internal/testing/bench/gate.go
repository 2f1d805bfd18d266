package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/home"
)

// This measures what muster adds to an item's checks in a large repository.

const (
	repositoryFiles, filesInFolder = 50_000, 100
	// gateSetup notes each of its runs, and installs 5,000 ignored files.
	gateSetup = `echo ran >>"$HOME/setups"; for p in $(seq 50); do mkdir -p node_modules/$p && (cd node_modules/$p && seq 100 | xargs touch); done`
	gateCheck = "test -e node_modules/1/1 && test -s changes.txt"
	// gateWriter changes one file. Its $0 is muster.
	gateWriter = `echo more >>changes.txt; echo '{"outcome": "success", "summary": "One more line."}' | "$0" report`
)

func gate(l *lab) []row {
	m := l.muster()
	defer m.close()
	setups := func() int { return strings.Count(string(must(os.ReadFile(filepath.Join(m.dir, "setups")))), "\n") }
	git := largeRepository(m.dir)
	check(m.home.Create())
	writer := must(json.Marshal([]string{"sh", "-c", gateWriter, l.binary})) // for a list of strings, JSON is TOML
	check(home.Write(m.home.Config, fmt.Appendf(nil, "agents.writer.command = %s\nwork.roles.implement = [\"writer\"]\n", writer)))

	item := output(m.command("work", "add", "Add a line", "--dir", git.dir, "--check", gateCheck, "--risk", "low", "--workflow", "oneshot", "--approve", "--accept"))
	first, setUp := m.awaitGate(item), setups()
	output(git.command("status")) // which settles the index of files that were new when it was written

	var added, statuses []time.Duration
	for range l.samples(15) {
		l.pause(commandGap)
		began := time.Now()
		output(git.command("status"))
		statuses = append(statuses, time.Since(began))
		output(m.command("comment", item, "changes.txt:1", "Add another."))
		added = append(added, m.awaitGate(item))
	}
	const factor = 5
	ratio, again, status := float64(median(added))/float64(median(statuses)), setups()-setUp, "status "+milliseconds(median(statuses))
	return []row{
		{measure: "50,000 files: added to the first gate's checks", muster: milliseconds(first), beside: status},
		{"50,000 files: added to a later gate's checks", milliseconds(median(added)), status, fmt.Sprintf("at most %dx: %.2fx", factor, ratio), ratio <= factor},
		{"50,000 files: runs of setup in the later gates", fmt.Sprint(again), "", "none", again == 0},
	}
}

// largeRepository makes one in a person's home, and returns git there.
func largeRepository(user string) program {
	git := newProgram(user, "git")
	git.dir = filepath.Join(user, "project")
	write := func(name, text string) {
		path := filepath.Join(git.dir, name)
		check(os.MkdirAll(filepath.Dir(path), home.DirMode))
		check(os.WriteFile(path, []byte(text), home.FileMode))
	}
	for n := range repositoryFiles {
		write(fmt.Sprintf("src/%d/%d.txt", n/filesInFolder, n), fmt.Sprintln(n, prose(4)))
	}
	write(".gitignore", "node_modules/\n")
	write("package-lock.json", "{}\n")
	write(".muster.toml", fmt.Sprintf("setup = [%q]\n", gateSetup))
	for _, args := range [][]string{
		{"init", "--initial-branch=main"}, {"config", "user.name", "Bench"}, {"config", "user.email", "bench@example.com"},
		{"config", "gc.autoDetach", "false"}, // or the commit would leave git packing beside the measure
		{"add", "."}, {"commit", "--quiet", "--message", "Begin"},
	} {
		output(git.command(args...))
	}
	return git
}

// awaitGate waits until an item is accepted, and returns the time from the last
// claim of its verify Action to the end of that, less the checks' own.
func (m muster) awaitGate(item string) time.Duration {
	var it api.Item
	check(json.Unmarshal([]byte(output(m.command("work", "wait", item, "--phase", "accepted,escalated", "--timeout", (10*patience).String(), "--json"))), &it))
	i := slices.IndexFunc(it.Actions, func(a api.Action) bool { return a.Kind == board.ActionVerify && a.Status == board.ActionSucceeded })
	if it.Phase != board.PhaseAccepted || i < 0 || len(it.Actions[i].Checks) != 1 {
		check(fmt.Errorf("%s has not passed its check: %s", item, it.Reason))
	}
	var claimed, ended time.Time
	for line := range strings.Lines(output(m.command("events", item, "--json"))) {
		var event board.Event
		check(json.Unmarshal([]byte(line), &event))
		switch {
		case event.Kind == "claim" && strings.HasPrefix(event.Detail, string(it.Actions[i].ID)+","):
			claimed = event.Time
		case event.Kind == board.Verify{}.Kind():
			ended = event.Time
		}
	}
	if claimed.IsZero() || !ended.After(claimed) {
		check(fmt.Errorf("the events of %s have no claim and end of its checks", item))
	}
	return ended.Sub(claimed) - it.Actions[i].Checks[0].Took
}
