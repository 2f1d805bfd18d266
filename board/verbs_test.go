package board_test

import (
	"cmp"
	"fmt"

	"muster/board"
)

// commands are what a person or an agent can ask for.
var commands = map[string]func(l line) board.Command{
	"new": func(l line) board.Command {
		facts := worktreeOf(l)
		if facts != nil {
			l.words = nil
		}
		return board.Create{
			Name: l.options["name"], Dir: "/project", Prompt: l.text, Environment: cmp.Or(l.options["env"], "secrets"),
			Program:  lookUp(l, programs, cmp.Or(l.word(0), "claude")),
			Worktree: facts,
			Size:     board.Size{Cols: l.option("cols"), Rows: l.option("rows")},
		}
	},
	"send": func(l line) board.Command {
		return board.Send{View: l.view, Text: l.text, Key: l.options["key"], Now: l.has("now"), Command: l.has("command")}
	},
	"edit":    func(l line) board.Command { return board.Edit{Message: l.message, Text: l.text} },
	"move":    func(l line) board.Command { return board.Move{Message: l.message, Position: l.option("to")} },
	"drop":    func(l line) board.Command { return board.Drop{Message: l.message} },
	"resend":  func(l line) board.Command { return board.Resend{Message: l.message} },
	"release": func(l line) board.Command { return board.Release{View: l.view} },
	"done":    func(l line) board.Command { return board.Done{View: l.view} },
	"hold":    func(l line) board.Command { return board.Hold{View: l.view} },
	"reopen":  func(l line) board.Command { return board.Reopen{View: l.view} },
	"stop":    func(l line) board.Command { return board.Stop{View: l.view} },
	"resume": func(l line) board.Command {
		return board.Resume{View: l.view, Fresh: l.options["fresh"] != "", Environment: l.options["env"]}
	},
	"interrupt": func(l line) board.Command { return board.Interrupt{View: l.view} },
	"rename":    func(l line) board.Command { return board.Rename{View: l.view, Name: l.text} },
	"pin":       func(l line) board.Command { return board.Pin{View: l.view} },
	"unpin":     func(l line) board.Command { return board.Unpin{View: l.view} },
	"archive":   func(l line) board.Command { return board.Archive{View: l.view} },
	"unarchive": func(l line) board.Command { return board.Unarchive{View: l.view, Environment: l.options["env"]} },

	"answer":       func(l line) board.Command { return board.AnswerDialog{View: l.view} },
	"seen":         func(l line) board.Command { return board.Seen{View: l.view} },
	"record_pull":  func(l line) board.Command { return board.RecordPull{View: l.view, URL: l.text} },
	"open_pull":    func(l line) board.Command { return board.OpenPull{View: l.view, Environment: "caller"} },
	"plan":         func(l line) board.Command { return board.AskApproach{View: l.view, Task: l.text} },
	"approve_plan": func(l line) board.Command { return board.ApproveApproach{View: l.view} },
	"merge_view":   func(l line) board.Command { return board.MergeView{View: l.view} },
	"fork": func(l line) board.Command {
		return board.Create{Worktree: worktreeOf(l), Fork: &board.Fork{Of: l.view, Unrecorded: l.has("unrecorded"), InPlace: l.has("in_place")}}
	},
	"adopt": func(l line) board.Command {
		return board.Create{
			Dir: "/project", Program: lookUp(l, programs, cmp.Or(l.word(1), "claude")),
			Adopt: board.Conversation{ID: l.word(0)}, Topic: l.text,
		}
	},
}

func worktreeOf(l line) *board.DirFacts {
	if l.has("worktree") {
		return new(placeOf(l))
	}
	return nil
}

var programs = map[string]board.Program{
	"claude":  {Agent: "claude", Argv: []string{"claude"}, Resumes: true},
	"custom":  {Agent: "custom", Argv: []string{"my-agent"}},
	"shell":   {Agent: board.AgentShell, Argv: []string{"/bin/sh"}},
	"command": {Agent: board.AgentCommand, Argv: []string{"make", "deploy"}},
	"nothing": {Agent: board.AgentCommand},
}

// reports are what the coordinator's workers find.
var reports = map[string]func(w *world, l line) board.Command{
	"connected": func(w *world, l line) board.Command { return board.Connected{Session: w.session(l)} },
	"host_gone": func(w *world, l line) board.Command { return board.HostGone{Session: w.session(l), Error: l.text} },
	"swept": func(w *world, l line) board.Command {
		return board.Swept{Session: w.session(l), Doubtful: w.doubtful[w.session(l)], Search: board.Search(l.word(0))}
	},
}

// gates are those that go with each activity, unless a line names another.
var inputs = map[board.Activity]board.InputState{
	board.ActivityStarting: board.InputStarting,
	board.ActivityGreeting: board.InputDialog,
	board.ActivityIdle:     board.InputOpen,
	board.ActivityWorking:  board.InputTurn,
	board.ActivityBlocked:  board.InputDialog,
}

// host plays a line that begins with "host".
func (w *world) host(l line) {
	session := w.session(l)
	host := fmt.Sprintf("host %s %s ", session, l.message)
	switch l.word(0) {
	case "delivers":
		w.doAll(l, host+"accepted", host+"applied", host+"working", host+"confirmed")
	case "finishes", "fails":
		l.words = append([]string{"turn_ended"}, l.words[1:]...)
		ended, idle := w.record(l), w.record(parseLine(l.place, host+"idle"))
		idle.Seq++
		records := []board.Record{ended, idle}
		if ending := board.Ending(l.options["exited"]); ending != "" {
			records = append(records, board.Record{Seq: idle.Seq + 1, Kind: board.RecordExited, At: w.now, Ending: ending})
		}
		w.apply(l, board.SourceSystem, board.Observe{Session: session, Records: records})
	case "dies":
		w.doAll(l, "host_gone "+session.String(), fmt.Sprint("swept ", session, " ", l.word(1)))
	default:
		w.apply(l, board.SourceSystem, board.Observe{Session: session, Records: []board.Record{w.record(l)}})
	}
}

// record fills in every field that the line's kind of record might use.
func (w *world) record(l line) board.Record {
	r := board.Record{
		Kind: board.RecordKind(l.word(0)), At: w.now.Add(-l.duration(l.options["ago"])),
		Ticket: w.tickets[l.message], Text: l.text, Final: l.has("final"),
		Ending: board.Ending(l.word(1)), Conversation: board.Conversation{ID: l.word(1)},
		Host: board.Process{PID: 100}, Agent: board.Process{PID: 101},
	}
	if v := w.state.View(l.view); v != nil && r.Kind != board.RecordProgress {
		r.Seq = cmp.Or(int64(l.option("seq")), v.Session.Cursor+1)
	}
	r.Ticket.Attempt = cmp.Or(l.option("attempt"), r.Ticket.Attempt)
	r.Ticket.Serial = cmp.Or(l.option("serial"), r.Ticket.Serial)
	if kind := board.FailureKind(l.word(1)); r.Kind == board.RecordTurnEnded && kind != "" {
		r.Failure = board.Failure{Kind: kind, Message: l.text}
		if wait := l.duration(l.options["until"]); wait > 0 {
			r.Failure.Until = w.now.Add(wait)
		}
	}
	if r.Kind == board.RecordDialog {
		r.Dialog = board.Dialog{ID: "d1", Text: l.text}
	}
	if input, ok := inputs[board.Activity(r.Kind)]; ok {
		r.Kind, r.Status = board.RecordStatus, board.Status{
			Activity: board.Activity(r.Kind), Input: cmp.Or(board.InputState(l.options["gate"]), input),
			Dialog: board.Reason(l.options["dialog"]), Detail: l.text, Attached: l.has("attached"), Stalled: l.has("stalled"), Opening: l.has("opening"),
			Background: l.options["background"], Unclear: board.Doubt(l.options["unclear"]),
		}
	}
	return r
}
