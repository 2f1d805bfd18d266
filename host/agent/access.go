package agent

import (
	"slices"
	"strings"

	"muster/board"
)

// What the adapters share in turning a [board.Access] into flags and settings.

// simpleCommand is words, quoted or not, with no other shell syntax.
var simpleCommand = newPattern(`(?:'[^']*'|"[^"\\$\x60]*"|[^'"\\\x60()#&;|\n])+`)

// simpleCommands is what a writer may run without asking. Agents judge each
// part of "a && b" by itself, so those are listed too.
func simpleCommands(p board.Program) []string {
	if p.Access != board.AccessWrite {
		return nil
	}
	commands := slices.Clone(p.Allowed)
	for _, line := range p.Allowed {
		if parts := simpleCommand().FindAllString(line, -1); len(parts) > 1 && strings.Join(parts, "&&") == line {
			for _, part := range parts {
				commands = append(commands, strings.TrimSpace(part))
			}
		}
	}
	return slices.DeleteFunc(commands, func(command string) bool { return command == "" }) // which is a prefix of any
}

// ownMode reads the last mode of a transcript that was not a reader's, and whether
// the conversation is a reader's now. For a line that names no mode, of gives the
// zero value.
//
// Claude Code, Codex and pi resume a conversation in the mode that it was last in.
// So for [board.AccessOwn] a reader's has to be undone, in favour of the mode from
// before it, or else that of the person's settings.
func ownMode[M comparable](l Launch, reader M, of func(line []byte) M) (own M, reading bool) {
	var none M
	_ = readLines(l.Conversation.Transcript, 0, func(line []byte) bool { // the agent will report an unreadable file
		if mode := of(line); mode != none {
			reading = mode == reader
			if !reading {
				own = mode
			}
		}
		return true
	})
	return own, reading
}
