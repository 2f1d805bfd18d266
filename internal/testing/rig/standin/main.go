// Command standin behaves like a full-screen coding agent, plays the script of
// package script, and logs all that it receives.
//
// By itself it reports its state with OSC 7501 and takes every text literally.
// Given Claude Code's --settings flag it also has that program's hooks,
// transcript, commands and traps.
package main

import (
	"crypto/rand"
	"flag"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"muster/internal/testing/rig/script"
)

// agent runs on one goroutine. Whatever waits goes on reading keys.
type agent struct {
	dir    script.Dir
	view   string
	keys   *keyboard
	screen screen
	// turn is the one that is being played, or was last.
	turn script.Turn
	// claude is nil in the generic dialect.
	claude *claude
}

func main() {
	version := flag.Bool("version", false, "print the version")
	settings := flag.String("settings", "", "Claude Code's settings `file`")
	resume := flag.String("resume", "", "the `conversation` to carry on")
	fresh := flag.String("session-id", rand.Text(), "the name of a new `conversation`")
	fork := flag.Bool("fork-session", false, "go on in a copy of the conversation")
	flag.Bool("continue", false, "the generic dialect's resume")
	flag.String("model", "", "only logged")
	flag.String("effort", "", "only logged")
	flag.String("permission-mode", "", "only logged")
	flag.String("tools", "", "only logged")
	flag.Bool("strict-mcp-config", false, "only logged")
	flag.Parse()
	if *version {
		fmt.Println("0.0.0 (stand-in)")
		return
	}

	a := &agent{dir: script.Dir(os.Getenv(script.EnvDir)), view: os.Getenv("MUSTER_VIEW")}
	opening := must(a.dir.Load()).Opening
	if *settings != "" {
		a.claude = must(newClaude(*settings, *resume, *fresh, !opening.NoHooks))
		if *fork {
			a.claude.fork(*fresh)
		}
	}
	a.log(script.Entry{Kind: script.Started, Text: strings.Join(os.Args[1:], " ")})
	if opening.Die != "" {
		die(opening.Die)
	}
	must(term.MakeRaw(int(os.Stdin.Fd())))
	a.keys = newKeyboard(func(raw []byte) { a.log(script.Entry{Kind: script.Input, Raw: raw}) }, a.screen.draw)
	a.open(opening)
	for {
		if text, submitted := a.edit(a.keys.next(nil)); submitted {
			a.submit(text)
		}
	}
}

func (a *agent) open(opening script.Opening) {
	a.screen.enter()
	if a.claude != nil {
		a.screen.greetLikeClaude(a.keys)
	}
	for opened := a.barrier(opening.Hold); ; {
		k := a.keys.next(opened)
		if k == (key{}) {
			break
		}
		a.discard(k)
	}
	if opening.Trust {
		a.screen.report("blocked:kind=permission", "trust this folder")
		if choice := a.choose("Trust this folder?", "No, exit", "Yes, I trust it"); choice != 1 {
			a.exit(1)
		}
		a.log(script.Entry{Kind: script.Approved, Text: "trust"})
	}
	a.claude.hook(hook{Event: "SessionStart"})
	a.screen.say("The stand-in is ready.")
	a.screen.report("idle", "")
	a.log(script.Entry{Kind: script.Ready})
}

// edit applies a key to the input box, and returns what Enter took out of it.
func (a *agent) edit(k key) (text string, submitted bool) {
	box := &a.screen.box
	switch k.name {
	case "":
		*box += k.text
	case shiftEnter:
		*box += "\n"
	case backspace:
		runes := []rune(*box)
		*box = string(runes[:max(len(runes)-1, 0)])
	case ctrlC, ctrlU:
		*box = ""
	case ctrlD:
		a.exit(0)
	case shiftTab:
		a.screen.planning = !a.screen.planning
	case enter:
		if continued, ok := strings.CutSuffix(*box, `\`); ok && a.claude != nil {
			*box = continued + "\n"
			break
		}
		text, *box = *box, ""
	default:
	}
	return text, strings.TrimSpace(text) != ""
}

// choose shows a dialog in place of the input box, and returns the choice that
// Enter took, or -1 after Escape. It throws text away, as real dialogs do.
func (a *agent) choose(question string, choices ...string) int {
	d := &dialog{question: question, choices: choices}
	a.screen.dialog = d
	defer func() { a.screen.dialog = nil }()
	for {
		switch k := a.keys.next(nil); k.name {
		case enter:
			return d.selected
		case escape, ctrlC:
			return -1
		case down:
			d.selected = min(d.selected+1, len(choices)-1)
		default:
			a.discard(k)
		}
	}
}

func (a *agent) discard(k key) {
	if k.name != report {
		a.log(script.Entry{Kind: script.Discarded, Text: k.text + string(k.name)})
	}
}

func (a *agent) log(e script.Entry) {
	e.View, e.PID = a.view, os.Getpid()
	if a.claude != nil {
		e.Conversation = a.claude.id
	}
	check(a.dir.Append(e))
}

func (a *agent) exit(status int) {
	a.screen.leave()
	os.Exit(status)
}

func die(why any) {
	fmt.Fprintln(os.Stderr, why)
	os.Exit(1)
}

func check(err error) {
	if err != nil {
		die(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
