package tui

import (
	"fmt"
	"strings"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/textutil"
	"muster/tui/field"
)

func (m *model) listens(v *board.View) bool { return m.state.TakesInput(v) == nil }

// runEnded complains if a view is that of a Run that takes no more input.
func (m *model) runEnded(v *board.View) bool {
	if v.Item == 0 || m.listens(v) {
		return false
	}
	m.complain("%s has ended; %s scrolls back through it, and %s on %s talks to the lead",
		v.Run, m.keys.first(scopeSession, "history"), m.keys.first(scopeItem, "talk"), v.Item)
	return true
}

// onStuckStep reports whether the selected row is an Action that waits to be retried.
func (m *model) onStuckStep() bool {
	step, ok := m.selectedID().(stepID)
	return ok && step.action != "" && m.selectedItem().Action(step.action).Stuck()
}

// followUp writes to the selected session. What is written to a stuck Action retries it, and
// one that has not started gets it as a note.
func (m *model) followUp() {
	switch {
	case m.onStuckStep():
		m.retry(m.selectedItem())
	case m.onPendingStep():
		m.addNote(m.selectedID().(stepID))
	default:
		onView((*model).compose)(m)
	}
}

func (m *model) answer() {
	if m.onStuckStep() {
		m.retry(m.selectedItem())
	} else {
		onView((*model).typeInto)(m)
	}
}

func (m *model) archivedNotice(name string) string {
	return "archived " + name + "; " + m.keys.first(scopeList, "archived") + " shows the archive"
}

func (m *model) toggleDone(v *board.View) {
	m.toggleVerdict(v, board.VerdictDone, board.Done{View: v.ID})
}
func (m *model) toggleHold(v *board.View) {
	m.toggleVerdict(v, board.VerdictHeld, board.Hold{View: v.ID})
}

func (m *model) toggleVerdict(v *board.View, verdict board.Verdict, give board.Command) {
	if v.Verdict == verdict {
		m.do(board.Reopen{View: v.ID}, "reopened "+v.Name)
		return
	}
	m.do(give, fmt.Sprintf("marked %s %s%s", v.Name, verdict, m.pauseNotice(v)))
}

// pauseNotice is the end of a sentence about an act that pauses a view's queue.
func (m *model) pauseNotice(v *board.View) string {
	if row := m.state.Row(v); row.Queued > row.Paused {
		return "; its follow-ups are paused until you release them"
	}
	return ""
}

func (m *model) togglePin(v *board.View) {
	if v.Pinned {
		m.do(board.Unpin{View: v.ID}, "")
	} else {
		m.do(board.Pin{View: v.ID}, "")
	}
}

func (m *model) interrupt(v *board.View) {
	if m.state.Row(v).AtRest && !v.Session.Busy() {
		m.complain("%s has no turn to interrupt", v.Name)
		return
	}
	m.do(board.Interrupt{View: v.ID}, "interrupted "+v.Name+m.pauseNotice(v))
}

// releasable reports whether a release would be taken, and let a follow-up through.
func (m *model) releasable(v *board.View) bool { return m.heldUp(v) && v.Verdict == "" && !v.Archived }

// heldUp reports whether a release would let a follow-up through.
func (m *model) heldUp(v *board.View) bool {
	row := m.state.Row(v)
	return row.Paused > 0 || row.Queued > 0 && v.Session.HasDraft()
}

func (m *model) release(v *board.View) {
	release := func() { m.do(board.Release{View: v.ID}, "released the queue of "+v.Name) }
	switch {
	case v.Session.HasDraft():
		m.confirm("Release the queue of "+v.Name+"?", "If there is a draft in its input box, the next follow-up is typed after it.", release)
	case m.heldUp(v):
		release()
	default:
		m.complain("%s has no paused follow-ups", v.Name)
	}
}

func (m *model) resume(v *board.View) {
	if v.Session.Running() {
		m.complain("%s is already running", v.Name)
		return
	}
	command := board.Resume{View: v.ID, Fresh: v.ConversationGone()}
	resume := func() {
		m.ask(func() (board.Result, error) { return m.machine.Resume(m.ctx, command) }, m.report("resuming "+v.Name))
	}
	if command.Fresh {
		m.confirm("Begin a new conversation in "+v.Name+"?",
			"The agent will know nothing of the one that is gone, and follow-ups stay paused. If you have restored that one, attach instead.", resume)
		return
	}
	if v.Program.Agent == board.AgentCommand {
		m.confirm("Run "+v.Name+" again?", "Its command starts afresh: "+strings.Join(v.Program.Argv, " "), resume)
		return
	}
	resume()
}

func (m *model) stop(v *board.View) {
	if !v.Session.Running() && m.state.Row(v).AtRest {
		m.complain("%s is not running", v.Name)
		return
	}
	m.confirm("Stop "+v.Name+"?", m.viewStakes(v), func() { m.do(board.Stop{View: v.ID}, "stopped "+v.Name) })
}

func (m *model) toggleArchive(v *board.View) {
	archive := func() {
		notice := m.archivedNotice(v.Name)
		if v.Pull.State == board.PullOpen {
			notice = "archived " + v.Name + "; its pull request stays open" + v.Pull.HowToClose()
		}
		m.do(board.Archive{View: v.ID}, notice)
	}
	switch stakes := m.viewStakes(v); {
	case v.Archived:
		m.do(board.Unarchive{View: v.ID}, v.Name+" is back on the board")
	case stakes == "":
		archive()
	default:
		m.confirm("Archive "+v.Name+"?", stakes, archive)
	}
}

// viewStakes says what ending a view's session would cost, if anything.
func (m *model) viewStakes(v *board.View) string {
	var costs []string
	switch {
	case !v.Session.Running():
	case v.Item != 0:
		costs = append(costs, "This counts as a failed attempt, and "+v.Item.String()+" may try again. Its files are kept.")
	case !v.Program.Resumes:
		costs = append(costs, "Its program and whatever it started will end, and cannot carry on later.")
	case v.Session.Busy():
		costs = append(costs, "The running turn will be cut off. The conversation is kept.")
	default:
		costs = append(costs, "The agent and whatever it started will end. The conversation is kept.")
	}
	if row := m.state.Row(v); row.Queued > 0 {
		costs = append(costs, textutil.Count(row.Queued, "follow-up")+" will be left unsent in its queue.")
	}
	return strings.Join(costs, " ")
}

// rename opens its prompt again, with the text, if the name is refused.
func (m *model) rename(v *board.View) {
	m.open(&prompt{title: "Rename " + board.Plain(v.Name), line: field.NewLine(v.Name), accept: func(p *prompt) {
		m.close(p)
		m.send(board.Rename{View: v.ID, Name: p.line.Value()}, func(_ board.Result, err error) {
			if err == nil {
				return
			}
			m.complain("not renamed: %v", err)
			if m.top() == nil {
				m.open(p)
			}
		})
	}})
}

func (m *model) askApproach(v *board.View) {
	if v.Program.Plain() {
		m.complain("%s runs no agent, so it cannot plan", v.Name)
		return
	}
	about := v.ID.String() + " plan"
	m.openMessageBox(&messageBox{
		about: about, title: "Plan first with " + m.theme.Strong.Paint(m.nameOf(v.ID)), placeholder: "What should it plan?",
		effect: func() string {
			if now := m.state.View(v.ID); now != nil && now.Session.InTurn() {
				return "waits for this turn; then read-only until you approve"
			}
			return "read-only until you approve the plan"
		},
		send: func(d draft) {
			m.submit(about, d, board.AskApproach{View: v.ID, Task: d.Text}, "asked "+v.Name+" for a plan")
		},
	})
}

func (m *model) approveApproach(v *board.View) {
	if v.Approach != board.ApproachProposed {
		m.complain("%s has no plan to approve; %s asks for one", v.Name, m.keys.first(scopeView, "plan"))
		return
	}
	m.doToViewAsShown(v, board.ApproveApproach{View: v.ID}, v.Name+" is carrying out its plan")()
}

func (m *model) fork(v *board.View) {
	if v.Conversation.ID == "" {
		m.complain("%s has no conversation to fork", v.Name)
		return
	}
	about := v.ID.String() + " fork"
	m.openMessageBox(&messageBox{
		about: about, title: "Fork " + m.theme.Strong.Paint(m.nameOf(v.ID)), placeholder: "What should the copy do? (optional)", optional: true,
		effect: func() string { return "the copy works in the same directory" },
		send: func(d draft) {
			m.startView(api.Start{Fork: v.ID, Prompt: d.Text}, "forked "+v.Name, func() { m.restoreDraft(about, d) })
		},
	})
}

// startView makes a view, and goes to its row.
func (m *model) startView(start api.Start, did string, failed func()) {
	start.Size = m.sessionSize()
	m.ask(func() (board.Result, error) { return m.machine.Start(m.ctx, start) }, func(result board.Result, err error) {
		m.report(did)(result, err)
		if err != nil {
			failed()
		} else {
			m.expected = result.View
		}
	})
}
