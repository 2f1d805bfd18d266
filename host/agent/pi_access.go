package agent

import (
	"cmp"
	"slices"
	"strings"

	"muster/board"
)

var (
	piReaderTools  = []string{"read", "grep", "find", "ls"}
	piDefaultTools = []string{"read", "bash", "edit", "write"}
)

// piAccess adds the tools. pi asks before none, so a writer needs nothing more.
func piAccess(argv []string, l Launch) []string {
	switch l.Program.Access {
	case board.AccessRead:
		return append(argv, "--tools", strings.Join(piReaderTools, ","))
	case board.AccessOwn:
		if !hasFlag(argv, "--tools", "-t", "--no-tools", "-nt", "--no-builtin-tools", "-nbt") {
			return append(argv, piOwnMode(l)...)
		}
	default:
	}
	return argv
}

// piOwnMode is the flag that gives back the tools that a reader lost. pi's
// transcript has each change to the set.
func piOwnMode(l Launch) []string {
	const readerTools = "only those of a reader"
	beyondReading := func(tool string) bool {
		return !slices.Contains(piReaderTools, tool) && !strings.HasPrefix(tool, "mcp__")
	}
	var active []string
	own, reading := ownMode(l, readerTools, func(line []byte) string {
		change := decode[struct {
			Message struct{ ToolsAdded, ToolsRemoved []struct{ Name string } }
		}](line).Message
		for _, tool := range change.ToolsRemoved {
			active = slices.DeleteFunc(active, func(name string) bool { return name == tool.Name })
		}
		for _, tool := range change.ToolsAdded {
			active = append(active, tool.Name)
		}
		switch {
		case len(active) == 0:
			return ""
		case slices.ContainsFunc(active, beyondReading):
			return strings.Join(active, ",+")
		}
		return readerTools
	})
	if !reading {
		return nil
	}
	return []string{"--tools", "+" + cmp.Or(own, strings.Join(piDefaultTools, ",+"))}
}
