package tui

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/config"
	"muster/tui/paint"
)

// A session begins at the size of the preview, so that all of it shows, but no
// smaller than programs expect.
const minSessionCols, minSessionRows = 60, 24

// sessionForm starts a session. There is one, so it keeps the last choices.
type sessionForm struct {
	form
	task, agent, dir, name, model, worktree, base, plan *formField
	// lag says that the base of the worktree being started is behind its upstream.
	lag string
}

func newSessionForm(dir string, memory memory) *sessionForm {
	f := &sessionForm{
		task: textField("Task", "", 3), agent: choiceField("Agent", memory.Agent), dir: dirField(dir),
		name: lineField("Name", "taken from the task"), model: lineField("Model", "the agent's own default"),
		worktree: choiceField("Worktree", no, no, yes), plan: choiceField("Plan first", no, no, yes),
		base: lineField("Base", "that of "+board.RepoConfigFile+", or the branch that is checked out"),
	}
	f.fields = []*formField{f.task, f.agent, f.dir, f.name, f.model, f.plan, f.worktree}
	f.task.set(memory.Task)
	f.agent.advice, f.agent.edited = "← → choose", f.recallModel
	f.worktree.advice = "← → a branch and worktree of its own, to merge later"
	f.worktree.edited, f.base.advice = f.showBase, "the branch to begin from, such as main or origin/main"
	f.plan.advice = "← → read-only until you approve its plan"
	return f
}

// showBase has the field there only for a worktree.
func (f *sessionForm) showBase(*model) {
	f.fields = slices.DeleteFunc(f.fields, func(e *formField) bool { return e == f.base })
	if f.worktree.chosen == yes {
		f.fields = append(f.fields, f.base)
	}
}

func (m *model) openSessionForm() {
	f := m.sessionForm
	f.focus, m = 0, f.chosenMachine(m)
	f.offerMachines(m, f, f.agent, f.moved)
	m.open(f)
	f.listAgents(m)
}

// moved takes up the choices that were last made on another machine.
func (f *sessionForm) moved(m *model) {
	m.suggestDir(f.dir)
	f.agent.options, f.agent.chosen = nil, m.memory.Agent
	f.model.set("")
	f.listAgents(m)
}

func (f *sessionForm) listAgents(m *model) {
	last, blank := f.agent.chosen, f.task.value() == ""
	m.start(func() tea.Msg {
		agents, err := m.machine.Agents(m.ctx)
		return outcome(func(m *model) {
			if f.chosenMachine(m) != m {
				return
			}
			first := f.agent.options == nil
			if len(agents) == 0 { // the machine did not answer
				m.complain("%v", err)
				return
			}
			f.agent.options = agents
			passedOver := blank && f.agent.chosen == last && m.state.LoggedOut(last)
			if passedOver || !slices.Contains(agents, f.agent.chosen) {
				if f.agent.chosen = agents[0]; agents[0] != m.defaultAgent {
					f.agent.chosen = m.state.DefaultAgent(agents)
				}
			}
			if passedOver || first && f.model.value() == "" {
				f.recallModel(m)
			}
			if err != nil {
				m.complain("%v", err)
			}
		})
	})
}

// recallModel gives the chosen agent the model that it last had, and completes its others.
func (f *sessionForm) recallModel(m *model) {
	models := m.memory.Models[f.agent.chosen]
	f.model.set("")
	f.model.advice = ""
	if len(models) > 0 {
		f.model.set(models[0])
		f.model.line.Suggest(models)
	}
	if names := board.Plain(strings.Join(models, " ")); names != "" {
		f.model.advice = "→ completes: " + names
	}
}

func (*sessionForm) scopes() []scope { return []scope{scopeNewSession, scopeForm, scopeText} }

func (f *sessionForm) changed(m *model) {
	m.memory.setTask(f.task.value())
	f.arrive(m, f)
}

func (f *sessionForm) closed(m *model) {
	f.form.closed(m)
	m.memory.setTask(f.task.value())
}

func (m *model) sessionSize() board.Size {
	pane := m.sideRoom().Inside()
	return board.Size{Cols: clamp(pane.Width, minSessionCols, board.MaxCols), Rows: clamp(pane.Height, minSessionRows, board.MaxRows)}
}

func (f *sessionForm) submit(m *model) {
	start := api.Start{
		Choice: config.Choice{Agent: f.agent.chosen, Model: f.model.value()},
		Name:   f.name.value(), Dir: f.dir.value(), Size: m.sessionSize(), Worktree: f.worktree.chosen == yes,
		Plan: f.plan.chosen == yes,
	}
	if start.Prompt, start.Attach = m.attachments(f.task.value()); strings.TrimSpace(start.Prompt) == "" {
		start.Prompt = ""
	}
	if !start.Worktree {
		f.start(m, start)
		return
	}
	f.sent, start.Base = true, f.base.value()
	m.await(func() tea.Msg {
		found, _ := m.machine.Survey(m.ctx, start.Dir, start.Base) // the start will say what is wrong with it
		return outcome(func(m *model) {
			f.lag = api.LagWarning(found.Lag, found.Place.Base)
			if len(found.RepoConfig.Setup) == 0 || m.state.Controls().Accepts(found.RepoConfig, found.Place) {
				f.start(m, start)
				return
			}
			f.sent, m.typedAhead = false, nil // no key that was typed ahead may answer the question
			m.withAcceptedRepoConfig(found.RepoConfig, found.Place, func() { f.start(m, start) })
		})
	})
}

func (f *sessionForm) start(m *model, start api.Start) {
	f.sent = true
	m.ask(func() (board.Result, error) { return m.machine.Start(m.ctx, start) }, func(result board.Result, err error) {
		f.answered(m, f, result.View, err)
		if err != nil {
			m.complain("not started: %v", err)
			return
		}
		m.tell("started; %s attaches, and %s brings you back", m.keys.first(scopeSession, "attach"), m.keys.first(scopeAttached, "detach"))
		if start.Worktree && f.lag != "" {
			m.tell("started, but %s", f.lag)
		}
		f.task.box.setAside(m)
		m.discardFiles(f.task.value())
		f.task.set("")
		f.name.set("")
		f.plan.set(no)
		m.memory.addText(start.Prompt)
		m.memory.setTask("")
		m.memory.useDir(start.Dir)
		m.memory.useAgent(start.Agent, start.Model)
		f.recallModel(m)
		m.keepMemory(true)
	})
}

func (f *sessionForm) float(m *model, room paint.Rect) block {
	f.task.placeholder = "What should it do? (optional)"
	if f.agent.chosen == board.AgentShell {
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
