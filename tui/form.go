package tui

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/config"
	"muster/internal/home"
	"muster/tui/paint"
)

// A session begins at the size of the preview, so that all of it shows, but no
// smaller than programs expect.
const minSessionCols, minSessionRows = 60, 24

// form starts a session. There is one, so it keeps the last choices.
type form struct {
	sheet
	task, agent, dir, name, model, worktree *entry
}

func newForm(dir string, memory *notes) *form {
	f := &form{
		task: textEntry("Task", "", 3), agent: choiceEntry("Agent", memory.Agent), dir: dirEntry(dir),
		name: lineEntry("Name", "taken from the task"), model: lineEntry("Model", "the agent's own default"),
		worktree: choiceEntry("Worktree", no, no, yes),
	}
	f.entries = []*entry{f.task, f.agent, f.dir, f.name, f.model, f.worktree}
	f.task.set(memory.Task)
	f.agent.advice, f.agent.edited = "← → choose", f.recallModel
	f.worktree.advice = "← → a branch and worktree of its own, to merge later"
	return f
}

// dirEntry completes the directories of rows and of earlier sessions, and then those on disk.
func dirEntry(dir string) *entry {
	e := lineEntry("Directory", "where the board was opened")
	e.set(dir)
	e.advice = "→ completes"
	e.edited = func(m *model) {
		line, typed := e.line, e.line.Value()
		recent, listed := m.memory.Dirs, slices.Collect(maps.Keys(m.list.dirs))
		m.start(func() tea.Msg {
			for i, dir := range listed {
				listed[i] = board.Plain(home.Abbreviate(dir))
			}
			slices.Sort(listed)
			paths := slices.Concat(recent, listed, slices.Sorted(slices.Values(m.world.Directories(typed))))
			return outcome(func(*model) {
				if line.Value() == typed {
					line.Suggest(paths)
				}
			})
		})
	}
	return e
}

func (m *model) openForm() {
	f := m.form
	f.focus = 0
	m.open(f)
	m.start(func() tea.Msg {
		agents, err := m.world.Agents()
		return outcome(func(m *model) {
			first := f.agent.options == nil
			if f.agent.options = agents; !slices.Contains(agents, f.agent.chosen) {
				f.agent.chosen = agents[0]
			}
			if first && f.model.value() == "" {
				f.recallModel(m)
			}
			if err != nil {
				m.complain("%v", err)
			}
		})
	})
}

// recallModel gives the chosen agent the model that it last had, and completes its others.
func (f *form) recallModel(m *model) {
	models := m.memory.Models[f.agent.chosen]
	f.model.set("")
	if f.model.advice = ""; len(models) > 0 {
		f.model.set(models[0])
		f.model.line.Suggest(models)
		f.model.advice = board.Plain(strings.Join(models, " "))
	}
	if f.model.advice != "" {
		f.model.advice = "→ completes: " + f.model.advice
	}
}

func (*form) scopes() []scope { return []scope{scopeForm, scopeFields, scopeText} }

func (f *form) changed(m *model) {
	m.memory.setTask(f.task.value())
	f.arrive(m, f)
}

func (f *form) closed(m *model) {
	f.sheet.closed(m)
	m.memory.setTask(f.task.value())
}

func (m *model) sessionSize() board.Size {
	pane := m.sideRoom().Inside()
	return board.Size{Cols: clamp(pane.Width, minSessionCols, board.MaxCols), Rows: clamp(pane.Height, minSessionRows, board.MaxRows)}
}

func (f *form) submit(m *model) {
	start := api.Start{
		Choice: config.Choice{Agent: f.agent.chosen, Model: f.model.value()},
		Name:   f.name.value(), Dir: f.dir.value(), Prompt: f.task.value(), Size: m.sessionSize(), Worktree: f.worktree.chosen == yes,
	}
	if strings.TrimSpace(start.Prompt) == "" {
		start.Prompt = ""
	}
	if !start.Worktree {
		f.start(m, start)
		return
	}
	f.sent = true
	m.await(func() tea.Msg {
		site, _ := m.world.Survey(m.ctx, start.Dir) // the start will say what is wrong with it
		return outcome(func(m *model) {
			if len(site.recipe.Setup) == 0 || m.state.Desk().Accepts(site.recipe, site.place) {
				f.start(m, start)
				return
			}
			f.sent, m.held = false, nil // no key that was typed ahead may answer the question
			m.accepting(site.recipe, site.place, func() { f.start(m, start) })
		})
	})
}

func (f *form) start(m *model, start api.Start) {
	f.sent = true
	m.ask(func() (board.Result, error) { return m.world.Start(m.ctx, start) }, func(result board.Result, err error) {
		if f.answered(m, f, result.View, err); err != nil {
			m.complain("not started: %v", err)
			return
		}
		m.tell("started; %s attaches, and %s brings you back", m.keys.first(scopeRow, "attach"), m.keys.first(scopeSession, "back to the board"))
		f.task.text.setAside(m)
		f.task.set("")
		f.name.set("")
		m.memory.addText(start.Prompt)
		m.memory.setTask("")
		m.memory.useDir(start.Dir)
		m.memory.useAgent(start.Agent, start.Model)
		f.recallModel(m)
		m.keepMemory(true)
	})
}

func (f *form) float(m *model, room paint.Rect) block {
	if f.task.placeholder = "What should it do? (optional)"; f.agent.chosen == board.AgentShell {
		f.task.placeholder = "A command to run (optional)"
	}
	status := f.focused().advice
	switch {
	case f.sent:
		status = "starting " + board.Plain(cmp.Or(f.agent.chosen, "the session")) + "…"
	case len(f.agent.options) == 1 && (status == "" || f.focused() == f.agent):
		status = "no agent is installed, so this starts your shell"
	}
	return f.frame(m, room, "New session", status, nil)
}
