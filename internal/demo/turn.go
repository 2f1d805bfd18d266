package demo

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/internal/home"
)

// lingerSteps is how many steps' time a slow step takes.
const lingerSteps = 12

// turn is what a script can do. Its edits and commands are real. Once it has
// been interrupted, or a step has failed, the remaining steps do nothing.
type turn struct {
	ctx  context.Context
	fail context.CancelCauseFunc
	pace time.Duration
	send func(tea.Msg)
}

// play answers a prompt or, in a Run, hands in a report.
func (t *turn) play(prompt string) tea.Msg {
	defer t.fail(nil)
	role := board.Role(os.Getenv(home.EnvRole))
	if role == "" {
		reply := t.answer(prompt)
		return ended{reply, context.Cause(t.ctx)}
	}
	report := t.work(role, prompt)
	t.handIn(report)
	return ended{report.Summary + report.Reply, context.Cause(t.ctx)}
}

// step shows what is being done for a step's time, and reports whether to go on.
func (t *turn) step(what string) bool {
	if t.ctx.Err() == nil {
		t.send(doing(what))
	}
	select {
	case <-time.After(t.pace):
	case <-t.ctx.Done():
	}
	return t.ctx.Err() == nil
}

func (t *turn) check(err error) {
	if err != nil {
		t.fail(err)
	}
}

func (t *turn) think(thought string) {
	if t.step("thinking") {
		t.send(shown{speech(thought)})
	}
}

func (t *turn) linger(whats ...string) {
	for _, what := range whats {
		for range lingerSteps {
			t.step(what)
		}
	}
}

func (t *turn) read(file string) {
	if t.step("reading " + file) {
		data, err := os.ReadFile(file)
		t.check(err)
		t.send(shown{tool("Read", file), output(fmt.Sprint(bytes.Count(data, []byte("\n")), " lines"))})
	}
}

// add appends lines to a file, which need not exist.
func (t *turn) add(file, lines string) {
	t.edit(file, "", lines, func(text string) string { return text + lines + "\n" })
}

func (t *turn) replace(file, before, after string) {
	t.edit(file, before, after, func(text string) string { return strings.Replace(text, before, after, 1) })
}

func (t *turn) edit(file, before, after string, change func(string) string) {
	if t.step("editing " + file) {
		data, _ := os.ReadFile(file) // it may be new
		t.check(os.WriteFile(file, []byte(change(string(data))), home.FileMode))
		t.send(shown{tool("Edit", file), difference(before, after)})
	}
}

func (t *turn) run(command string) {
	if t.step("running " + command) {
		said, _ := exec.CommandContext(t.ctx, "sh", "-c", command).CombinedOutput() // a failure shows in what it says
		t.send(shown{tool("Run", command), output(string(said))})
	}
}

// permitted opens a dialog, and waits for the person.
func (t *turn) permitted(command string) bool {
	if t.ctx.Err() != nil {
		return false
	}
	answer := make(chan bool, 1)
	t.send(&dialog{command: command, answer: answer})
	select {
	case yes := <-answer:
		return yes
	case <-t.ctx.Done():
		return false
	}
}

func (t *turn) handIn(report board.Report) {
	if !t.step("reporting") {
		return
	}
	data, err := json.Marshal(report)
	t.check(err)
	cmd := exec.CommandContext(t.ctx, "muster", "report")
	cmd.Stdin = bytes.NewReader(data)
	said, err := cmd.CombinedOutput()
	t.send(shown{tool("Run", "muster report"), output(string(said))})
	t.check(err)
}
