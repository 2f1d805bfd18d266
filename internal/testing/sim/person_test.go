package sim

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"muster/board"
	"muster/host/keys"
)

// person uses muster carelessly, and in the end deals with whatever needs them.
type person struct {
	*world
	commands, texts int
}

// ask sends a command again, with the same id, until it is answered.
func (p *person) ask(command board.Command, answered func(board.Result)) {
	p.askFrom(0, command, answered)
}

func (p *person) askFrom(view board.ViewID, command board.Command, answered func(board.Result)) {
	p.commands++
	request := board.Request{ID: board.CommandID(strconv.Itoa(p.commands)), Source: board.SourceUser, From: view, Command: command}
	var try func()
	try = func() {
		if p.coordinator != nil {
			if result, ok := p.coordinator.do(request); ok {
				p.log("asked from %q: %s %s: %v", view, command.Kind(), asJSON(command), result.Err())
				if answered != nil && result.Refusal == nil {
					answered(result)
				}
				return
			}
		}
		p.after(time.Second, try)
	}
	try()
}

func (p *person) text(kind string) string {
	p.texts++
	return fmt.Sprintf("<%s %d>", kind, p.texts)
}

func (p *person) create(agent string) {
	p.ask(board.Create{Dir: "/", Program: board.Program{Agent: agent, Argv: []string{agent}, Resumes: true}}, nil)
}

func (p *person) send(from, to board.ViewID, now bool) {
	text := p.text("message")
	p.askFrom(from, board.Send{View: to, Text: text, Now: now}, func(r board.Result) { p.judge.acknowledged[r.Message] = text })
}

// act does one thing at random.
func (p *person) act() {
	if p.coordinator == nil {
		return
	}
	views := slices.DeleteFunc(p.coordinator.state.Views(), p.runIsOver)
	if len(views) == 0 {
		return
	}
	v := pick(p.world, views)
	switch roll := p.random.IntN(100); {
	case roll < 40:
		p.send(0, v.ID, roll < 3)
	case roll < 48:
		p.send(pick(p.world, views).ID, v.ID, false) // an agent's
	case roll < 66:
		p.ask(pick(p.world, []board.Command{
			board.Done{View: v.ID}, board.Done{View: v.ID}, board.Hold{View: v.ID}, board.Reopen{View: v.ID},
			board.Interrupt{View: v.ID}, board.Stop{View: v.ID}, board.Resume{View: v.ID},
		}), nil)
	case roll < 82:
		p.typeIn(v)
	default:
		p.attend(v)
	}
}

func (p *person) typeIn(v *board.View) {
	h := p.hosts[v.SessionID()]
	switch {
	case h == nil:
	case p.chance(25):
		h.press(keys.Escape, "")
	default:
		h.press(keys.Text, p.text("draft"))
		if p.chance(50) {
			p.after(p.upTo(3*time.Second), func() { h.press(keys.Enter, "") })
		}
	}
}

// attend does what a view's row asks for.
func (p *person) attend(v *board.View) {
	state, h := p.coordinator.state, p.hosts[v.SessionID()]
	queue := state.Queue(v.ID)
	switch {
	case h != nil && !h.dead && h.program.dialog:
		h.press(keys.Enter, "")
	case h != nil && !h.dead && h.program.box != "":
		h.press(keys.CtrlU, "")
	case len(queue) == 0 && v.Item != 0 && v.Session.Interrupted:
		p.send(0, v.ID, false)
	case len(queue) == 0:
	case v.Verdict != "":
		p.ask(board.Reopen{View: v.ID}, nil)
	case unknownIn(queue) != nil && p.chance(50):
		p.ask(board.Resend{Message: unknownIn(queue).ID}, nil)
	case unknownIn(queue) != nil:
		m := unknownIn(queue)
		p.judge.dropped[m.ID] = true
		p.ask(board.Drop{Message: m.ID}, nil)
	case !p.faults.any() || state.Row(v).Paused > 0 && h != nil && h.dead:
		p.ask(board.Release{View: v.ID}, nil)
	}
}

func unknownIn(queue []*board.Message) *board.Message {
	for _, m := range queue {
		if m.Stage == board.Unknown {
			return m
		}
	}
	return nil
}

func (f faults) any() bool { return f != faults{} }
