package model

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Step is one answer of the model.
type Step struct {
	text        string
	tool, input string
	status      int
	// detail, if set, is the error in the place of one made from text.
	detail  string
	compute func(Request) Step
	// also are further calls in the same answer.
	also []Step

	after, until *Barrier
}

// Say replies with text, which ends the turn.
func Say(text string) Step { return Step{text: text} }

// Call calls a tool by the agent's own name for it. The input is a JSON object. Codex's
// may be in a namespace, as in "multi_agent_v1.spawn_agent".
func Call(tool, input string) Step { return Step{tool: tool, input: input} }

// Fail answers with an HTTP error every time. See also [Rule.FailFirst].
func Fail(status int, message string) Step { return Step{status: status, text: message} }

// FailWith is [Fail] with the API's own error, which is a JSON object.
func FailWith(status int, detail string) Step { return Step{status: status, detail: detail} }

// Compute leaves the step to be chosen when the request comes.
func Compute(choose func(Request) Step) Step { return Step{compute: choose} }

// Together makes several calls in one answer, to Claude Code or Codex. A rule needs a step for each result.
func Together(calls ...Step) Step {
	return Compute(func(r Request) Step {
		first := calls[0].resolve(r)
		for _, call := range calls[1:] {
			first.also = append(first.also, call.resolve(r))
		}
		return first
	})
}

// After holds the whole answer back until the barrier is released.
func (s Step) After(g *Barrier) Step {
	s.after = g
	return s
}

// Until sends the answer but keeps its stream open until the barrier is released.
func (s Step) Until(g *Barrier) Step {
	s.until = g
	return s
}

func (s Step) resolve(r Request) Step {
	if s.compute == nil {
		return s
	}
	chosen := s.compute(r).resolve(r)
	if s.after != nil {
		chosen.after = s.after
	}
	if s.until != nil {
		chosen.until = s.until
	}
	return chosen
}

// Shell runs a command with the agent's shell tool.
func Shell(command string) Step {
	return Compute(func(r Request) Step {
		if r.offers("exec_command") {
			return Call("exec_command", object("cmd", command))
		}
		return r.callAny(object("command", command, "description", "Run a scripted command"), "Bash", "bash", "shell", "run_shell_command")
	})
}

// Escalate is [Shell], but asks to leave the sandbox of an agent that has one,
// so that the agent asks the person.
func Escalate(command string) Step {
	return Compute(func(r Request) Step {
		if r.offers("exec_command") {
			return Call("exec_command", object("cmd", command, "sandbox_permissions", "require_escalated", "justification", "May I?"))
		}
		return Shell(command)
	})
}

// Write writes a file with the agent's own tool. A relative path is taken from
// the agent's directory. Claude Code overwrites only a file that it has [Read].
func Write(path, text string) Step {
	return Compute(func(r Request) Step {
		if r.offers("exec_command") {
			return Shell(fmt.Sprintf("mkdir -p %s && printf %%s %s > %s", shellQuote(filepath.Dir(path)), shellQuote(text), shellQuote(path)))
		}
		return r.callAny(object(r.pathField(), r.absolute(path), "content", text), "Write", "write", "write_file")
	})
}

// Read reads a file with the agent's own tool.
func Read(path string) Step {
	return Compute(func(r Request) Step {
		if r.offers("exec_command") {
			return Shell("cat " + shellQuote(path))
		}
		return r.callAny(object(r.pathField(), r.absolute(path)), "Read", "read", "read_file")
	})
}

// Ask puts a question to the person in a dialog, with the choices Yes and No.
func Ask(question string) Step {
	return Compute(func(r Request) Step {
		extra := `"multiSelect":false`
		if r.offers("request_user_input") {
			extra = `"id":"scripted"`
		} else if r.offers("ask_user") {
			extra = `"type":"choice"`
		}
		input := fmt.Sprintf(`{"questions":[{"question":%s,"header":"Question",%s,"options":`+
			`[{"label":"Yes","description":"Go on"},{"label":"No","description":"Stop"}]}]}`, quote(question), extra)
		return r.callAny(input, "AskUserQuestion", "request_user_input", "ask_user", "question")
	})
}

func (r Request) offers(tool string) bool { return slices.Contains(r.Tools, tool) }

// callAny calls the first of the tools that is on offer.
func (r Request) callAny(input string, tools ...string) Step {
	if i := slices.IndexFunc(tools, r.offers); i >= 0 {
		return Call(tools[i], input)
	}
	return Say("The agent offers none of these tools: " + strings.Join(tools, ", "))
}

func (r Request) pathField() string {
	switch {
	case r.chat && !bytes.Contains(r.Body, []byte(`"required":["path"`)): // which opencode 2 has
		return "filePath"
	case r.offers("read"):
		return "path"
	}
	return "file_path"
}

func (r Request) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.Dir(), path)
}

// Barrier holds answers back until the test releases them.
type Barrier struct {
	reached, released chan struct{}
	reach, release    sync.Once
}

// NewBarrier returns a closed barrier.
func NewBarrier() *Barrier {
	return &Barrier{reached: make(chan struct{}), released: make(chan struct{})}
}

// Reached is closed once a request has come to the barrier.
func (g *Barrier) Reached() <-chan struct{} { return g.reached }

// Release opens the barrier for good.
func (g *Barrier) Release() { g.release.Do(func() { close(g.released) }) }

// wait reports whether the answer should go on. A nil barrier is open.
func (g *Barrier) wait(gone, closing <-chan struct{}) bool {
	if g == nil {
		return true
	}
	g.reach.Do(func() { close(g.reached) })
	select {
	case <-g.released:
		return true
	case <-gone:
	case <-closing:
	}
	return false
}

// object is a JSON object of alternating names and string values.
func object(fields ...string) string {
	var pairs []string
	for pair := range slices.Chunk(fields, 2) {
		pairs = append(pairs, quote(pair[0])+":"+quote(pair[1]))
	}
	return "{" + strings.Join(pairs, ",") + "}"
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}

func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
