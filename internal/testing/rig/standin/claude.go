package main

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"muster/board"
	"muster/internal/testing/rig/script"
)

// claude is Claude Code's conversation and hooks. A nil one does nothing.
type claude struct {
	id       string
	projects string
	settings struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
}

// hook is what a command hook is told.
type hook struct {
	Event      string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Prompt     string `json:"prompt,omitempty"`
	Reply      string `json:"last_assistant_message,omitempty"`
	Tool       string `json:"tool_name,omitempty"`
	Input      struct {
		Command string `json:"command"`
	} `json:"tool_input,omitzero"`
}

func toolHook(event, command string) hook {
	h := hook{Event: event, Tool: "Bash"}
	h.Input.Command = command
	return h
}

func newClaude(settings, resume, fresh string, hooks bool) (*claude, error) {
	project := strings.ReplaceAll(must(os.Getwd()), "/", "-")
	c := &claude{id: resume, projects: filepath.Join(os.Getenv("HOME"), ".claude", "projects", project)}
	if resume == "" {
		c.id = fresh
	} else if found := must(filepath.Glob(filepath.Join(c.projects, "..", "*", resume+".jsonl"))); len(found) > 0 {
		c.projects = filepath.Dir(found[0]) // it may have begun in another worktree
	} else {
		return nil, fmt.Errorf("no conversation found: %s", resume)
	}
	if !hooks {
		return c, nil
	}
	return c, json.Unmarshal(must(os.ReadFile(settings)), &c.settings)
}

func (c *claude) transcript() string { return filepath.Join(c.projects, c.id+".jsonl") }

func (c *claude) fork(id string) {
	said := must(os.ReadFile(c.transcript()))
	c.id = id
	check(os.WriteFile(c.transcript(), said, 0o600))
}

func (c *claude) hook(h hook) {
	if c == nil {
		return
	}
	h.Session, h.Transcript = c.id, c.transcript()
	for _, group := range c.settings.Hooks[h.Event] {
		for _, configured := range group.Hooks {
			cmd := exec.Command("/bin/sh", "-c", configured.Command)
			cmd.Stdin = bytes.NewReader(must(json.Marshal(h)))
			_ = cmd.Run() // a hook that fails does not stop the agent
		}
	}
}

// store adds a line to the transcript, which does not exist before the first prompt.
func (c *claude) store(role, text string, lag time.Duration) {
	if c == nil {
		return
	}
	type message struct {
		Role    string `json:"role"`
		Content string `json:"content"`
		Stop    string `json:"stop_reason,omitempty"`
	}
	stop := ""
	if role == "assistant" {
		stop = "end_turn"
	}
	path, line := c.transcript(), must(json.Marshal(struct {
		Type    string  `json:"type"`
		Cwd     string  `json:"cwd"`
		Message message `json:"message"`
	}{role, must(os.Getwd()), message{role, text, stop}}))
	if lag > 0 {
		time.AfterFunc(lag, func() { appendLine(path, line) })
	} else {
		appendLine(path, line)
	}
}

// spend records a response, in two lines as one with two blocks has.
func (c *claude) spend(u board.Usage) {
	if c == nil || u == (board.Usage{}) {
		return
	}
	id, at := rand.Text(), time.Now().Format(time.RFC3339Nano)
	for _, output := range []int64{0, u.Output} {
		appendLine(c.transcript(), fmt.Appendf(nil, `{"type":"assistant","timestamp":%q,"message":{"id":%q,"usage":`+
			`{"input_tokens":%d,"cache_read_input_tokens":%d,"output_tokens":%d}}}`, at, id, u.Input, u.Cached, output))
	}
}

func appendLine(path string, line []byte) {
	check(os.MkdirAll(filepath.Dir(path), 0o700))
	file := must(os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600))
	defer file.Close()
	must(file.Write(append(line, '\n')))
}

var claudeCommand = regexp.MustCompile(`^(\s*/[^\s/]*(\s|$)|!)`)

// command runs a text that Claude Code would not send to the model. None gives a receipt.
func (a *agent) command(text string) bool {
	if !claudeCommand.MatchString(text) {
		return false
	}
	text = strings.TrimSpace(text)
	a.log(script.Entry{Kind: script.Command, Text: text})
	switch text {
	case "/exit":
		a.exit(0)
	case "/clear":
		a.screen.report("working", "")
		a.screen.said, a.claude.id = nil, rand.Text()
		a.claude.hook(hook{Event: "SessionStart"})
		a.screen.report("idle", "")
	case "/model": // a menu that shows only on the screen
		if a.choose("Select a model", "Small", "Large") >= 0 {
			a.log(script.Entry{Kind: script.Approved, Text: "model"})
		}
	}
	return true
}
