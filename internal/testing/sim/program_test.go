package sim

import (
	"time"

	"muster/board"
	"muster/host/agent"
	"muster/host/delivery"
	"muster/host/keys"
)

// program is an agent with the habits that were measured on real ones: early
// input is thrown away, Enter approves a dialog, a paste joins a draft, Escape
// may put the prompt back, and a prompt is stored only after its receipt.
type program struct {
	*host
	hooked bool

	ready, working, dialog bool
	box, prompt            string
	// turn rises whenever a turn ends, which cancels what it had planned.
	turn int
	// unreported is when a turn began that it has said nothing of yet.
	unreported time.Time
}

// hidingTurn reports whether it has kept a turn to itself for longer than
// muster waits, after which nothing can show that one is running.
func (p *program) hidingTurn() bool {
	return !p.unreported.IsZero() && p.now.Sub(p.unreported) > timing.ReceiptTimeout-time.Second
}

func (p *program) look() delivery.Look {
	look := delivery.Look{Prompt: delivery.Prompt{Line: "> " + p.box, Column: len(p.box)}}
	switch {
	case !p.hooked:
	case p.box == "":
		look.Box = agent.BoxEmpty
	default:
		look.Box = agent.BoxText
	}
	return look
}

func (p *program) report(state agent.State) {
	state.Source, p.unreported = board.FromStatus, time.Time{}
	p.machine.Signal(p.now, state)
	p.machine.Output(p.now)
}

func (p *program) hook(signal agent.Signal) {
	if p.hooked {
		p.machine.Signal(p.now, signal)
	}
}

func (p *program) becomeReady() {
	p.ready = true
	p.hook(agent.Conversation{ID: p.id.View.String()})
	p.report(agent.State{Phase: agent.Ready})
}

func (p *program) key(kind keys.Kind, text string) {
	switch {
	case !p.ready:
		return
	case kind == keys.Escape && p.working:
		if p.chance(50) {
			p.box += p.prompt
		}
		p.endTurn(agent.State{Phase: agent.Ready})
	case p.dialog && kind == keys.Enter:
		p.dialog = false
		p.work()
	case p.dialog:
	case kind == keys.CtrlU:
		p.box = ""
	case kind == keys.Enter && p.box != "" && !p.working:
		p.take()
	default:
		p.box += text
	}
	p.machine.Output(p.now)
}

// take begins a turn with what is in the box. Saying so may take long.
func (p *program) take() {
	prompt := p.box
	p.prompt, p.box, p.working, p.unreported = prompt, "", true, p.now
	p.judge.submitted(p.host, prompt)
	delay := p.upTo(50 * time.Millisecond)
	if p.faults.hosts && p.chance(5) {
		// Without hooks, work that shows after the deadline could be anyone's.
		delay = p.upTo(timing.ReceiptTimeout / 2)
		if p.hooked {
			delay *= 4
		}
	}
	p.inTurn(delay, func() {
		p.hook(agent.Receipt{Text: prompt})
		p.later(p.upTo(300*time.Millisecond), func() { p.transcripts[p.id.View] = append(p.transcripts[p.id.View], prompt) })
		p.work()
	})
}

func (p *program) inTurn(d time.Duration, do func()) {
	turn := p.turn
	p.later(d, func() {
		if p.turn == turn {
			do()
		}
	})
}

func (p *program) work() {
	p.report(agent.State{Phase: agent.Working})
	p.inTurn(300*time.Millisecond+p.upTo(12*time.Second), func() {
		switch {
		case p.suffersOutage():
		case p.chance(15):
			p.dialog = true
			p.report(agent.State{Phase: agent.Blocked, Dialog: board.ReasonPermission})
		case p.faults.network && p.chance(10):
			p.endTurn(agent.State{Phase: agent.Failed, Failure: board.Failure{Kind: board.FailureTransient}})
		default:
			p.hook(agent.Reply{Text: p.finishWork()})
			p.endTurn(agent.State{Phase: agent.Done})
		}
	})
}

func (p *program) endTurn(state agent.State) {
	p.turn++
	p.working, p.dialog = false, false
	p.report(state)
}
