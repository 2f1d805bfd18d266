package agent

import (
	"cmp"
	"strings"

	"muster/board"
)

// maxDetailRunes bounds a line about a tool.
const maxDetailRunes = 120

// toolInput is the fields that say what a tool works on, in any agent.
type toolInput struct {
	Command   string `json:"command"`
	FilePath  string `json:"file_path"`
	CamelPath string `json:"filePath"`
	Path      string `json:"path"`
	Notebook  string `json:"notebook_path"`
	Pattern   string `json:"pattern"`
	URL       string `json:"url"`
	// These are what a file is to hold, and a plan.
	Content   string `json:"content"`
	Old       string `json:"old_string"`
	New       string `json:"new_string"`
	CamelOld  string `json:"oldString"`
	CamelNew  string `json:"newString"`
	Plan      string `json:"plan"`
	Questions []struct {
		Question string `json:"question"`
	} `json:"questions"`
}

// describe is a line about a call of the tool, such as "Bash: go test".
func (in toolInput) describe(tool string) string {
	if len(in.Questions) > 0 {
		return oneLine(in.Questions[0].Question, maxDetailRunes)
	}
	subject := cmp.Or(in.Command, in.Pattern, in.FilePath, in.CamelPath, in.Path, in.URL)
	return oneLine(strings.TrimSuffix(tool+": "+subject, ": "), maxDetailRunes)
}

// dialog is the state of waiting for the person's word on a call of the tool.
func (in toolInput) dialog(tool string) State {
	state := State{Source: board.FromHooks, Phase: Blocked, Dialog: board.ReasonQuestion, Detail: in.describe(tool)}
	if len(in.Questions) == 0 {
		state.Dialog, state.Detail = board.ReasonPermission, "approve "+state.Detail
	}
	return state
}

// toolKinds are the tools that run a command or change a file, in any agent.
var toolKinds = map[string]board.EntryKind{
	"Bash": board.EntryCommand, "bash": board.EntryCommand, "run_shell_command": board.EntryCommand,
	"Write": board.EntryEdit, "Edit": board.EntryEdit, "MultiEdit": board.EntryEdit, "NotebookEdit": board.EntryEdit,
	"write": board.EntryEdit, "edit": board.EntryEdit, "write_file": board.EntryEdit, "replace": board.EntryEdit,
}
