package main

import (
	"cmp"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"muster/internal/testing/rig/script"
)

// barrierRecheck is the pause between looks at a closed barrier.
const barrierRecheck = 10 * time.Millisecond

func (a *agent) submit(text string) {
	if a.claude != nil {
		if a.command(text) {
			return
		}
		text = strings.TrimRight(strings.ReplaceAll(text, "\t", "    "), " \n")
	}
	a.turn = a.turnFor(text)
	a.log(script.Entry{Kind: script.Prompt, Text: text, Match: a.turn.Match})
	a.screen.say("> " + text)
	if a.play(text, a.turn) {
		return
	}
	a.log(script.Entry{Kind: script.Interrupted})
	a.screen.say("Interrupted.")
	a.screen.report("idle", "")
}

// turnFor counts plays in the log, so that they last across sessions.
func (a *agent) turnFor(prompt string) script.Turn {
	for n, turn := range must(a.dir.Load()).Turns {
		fits := strings.Contains(prompt, turn.Match) && (turn.Role == "" || string(turn.Role) == os.Getenv("MUSTER_ROLE"))
		if fits && (turn.Times == 0 || a.plays(turn) < turn.Times) && (!turn.Once || a.dir.Claim(n, turn)) {
			return turn
		}
	}
	return script.Turn{}
}

func (a *agent) plays(turn script.Turn) (n int) {
	for _, e := range must(a.dir.Log(a.view)) {
		if e.Kind == script.Prompt && e.Match == turn.Match {
			n++
		}
	}
	return n
}

// play reports false if the turn was interrupted.
func (a *agent) play(prompt string, turn script.Turn) bool {
	if !a.work(after(turn.Lag)) || !a.work(a.barrier(turn.HoldReceipt)) {
		return false
	}
	if turn.NoReceipt {
		a.claude.store("user", prompt, turn.StoreLag)
		a.log(script.Entry{Kind: script.Ended})
		return true
	}
	a.claude.hook(hook{Event: "UserPromptSubmit", Prompt: prompt})
	a.screen.report("working", "")
	if !a.work(a.barrier(turn.HoldStore)) {
		return false
	}
	a.claude.store("user", prompt, turn.StoreLag)
	a.claude.spend(turn.Tokens)
	if !a.ask(turn.Permission) || !a.run(turn.Run) || !a.work(after(turn.Delay)) || !a.work(a.barrier(turn.Hold)) {
		return false
	}
	if turn.Report != "" {
		turn.Reply += a.handIn(turn.Report)
	}
	if turn.Exit {
		a.exit(0)
	}
	a.end(turn)
	return true
}

// handIn gives a report in the dialect's way, and returns the end of the reply.
func (a *agent) handIn(report string) string {
	if a.claude != nil {
		return "\n```json\n" + report + "\n```"
	}
	tool := exec.Command("muster", "report")
	tool.Stdin = strings.NewReader(report)
	output, _ := tool.CombinedOutput() // which says why, if it was refused
	a.log(script.Entry{Kind: script.Ran, Text: string(output)})
	return ""
}

func (a *agent) end(turn script.Turn) {
	text := cmp.Or(turn.Fail, turn.Reply, script.DefaultReply)
	a.screen.say(text)
	a.claude.store("assistant", text, turn.StoreLag)
	switch turn.Fail {
	case "":
		a.claude.hook(hook{Event: "Stop", Reply: text})
		a.screen.report("done", "")
	case script.Unauthorized:
		a.claude.hook(hook{Event: "StopFailure", Reply: text})
		a.screen.report("blocked:kind=auth", text)
	default:
		a.claude.hook(hook{Event: "StopFailure", Reply: text})
		a.screen.report("error", text)
	}
	a.log(script.Entry{Kind: script.Ended, Text: text})
}

// work waits for done with the input box open, and reports false at an interrupt.
func (a *agent) work(done <-chan struct{}) bool {
	for {
		select {
		case <-done:
			return true
		default:
		}
		k := a.keys.next(done)
		if k.name == escape && !a.turn.DeafToEscape || k.name == ctrlC {
			return false
		}
		if text, submitted := a.edit(k); submitted {
			a.log(script.Entry{Kind: script.Steered, Text: text})
		}
	}
}

// barrier returns a channel that is closed once the test has opened the barrier.
func (a *agent) barrier(barrier script.Barrier) <-chan struct{} {
	if a.dir.IsOpen(barrier) {
		return after(0)
	}
	a.log(script.Entry{Kind: script.Held, Text: string(barrier)})
	return when(func() {
		for !a.dir.IsOpen(barrier) {
			time.Sleep(barrierRecheck)
		}
	})
}

func after(d time.Duration) <-chan struct{} {
	if d > 0 {
		return when(func() { time.Sleep(d) })
	}
	done := make(chan struct{})
	close(done)
	return done
}

// when returns a channel that is closed once wait has returned.
func when(wait func()) <-chan struct{} {
	done := make(chan struct{})
	go func() { defer close(done); wait() }()
	return done
}

func (a *agent) ask(command string) (approved bool) {
	if command == "" {
		return true
	}
	a.claude.hook(toolHook("PermissionRequest", command))
	a.screen.report("blocked:kind=permission", "approve Bash: "+command)
	if a.choose("Do you want to run "+command+"?", "Yes", "No") != 0 {
		return false
	}
	a.log(script.Entry{Kind: script.Approved, Text: command})
	a.screen.report("working", "")
	return true
}

func (a *agent) run(command string) (finished bool) {
	if command == "" {
		return true
	}
	a.claude.hook(toolHook("PreToolUse", command))
	output := must(os.CreateTemp(string(a.dir), "output-*"))
	defer output.Close()
	tool := exec.Command("/bin/sh", "-c", command)
	tool.Stdout, tool.Stderr, tool.SysProcAttr = output, output, &syscall.SysProcAttr{Setsid: true}
	check(tool.Start())
	if !a.work(when(func() { _ = tool.Wait() })) { // a test that wants the status prints it
		_ = syscall.Kill(-tool.Process.Pid, syscall.SIGKILL) // it may just have ended
		return false
	}
	a.log(script.Entry{Kind: script.Ran, Text: string(must(os.ReadFile(output.Name())))})
	a.claude.hook(toolHook("PostToolUse", command))
	return true
}
