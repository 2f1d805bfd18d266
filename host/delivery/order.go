package delivery

import (
	"time"

	"muster/board"
	"muster/host/agent"
	"muster/internal/crash"
)

// Order carries out an order from the coordinator. Any may come twice, or late.
func (m *Machine) Order(now time.Time, order board.Order) {
	defer m.step(now)()
	switch order.Kind {
	case board.OrderOffer, board.OrderQuery:
		m.answer(order)
	case board.OrderInterrupt:
		m.askToInterrupt(order)
	case board.OrderRelease:
		m.release(order)
	case board.OrderPark, board.OrderDismiss:
		m.look()
		if m.inputState() == board.InputOpen && !m.attached && m.observed.background == "" && !m.port.Background() {
			m.stop(board.EndParked)
		} else if order.Kind == board.OrderDismiss {
			m.record(board.Record{Kind: board.RecordSpared})
		}
	case board.OrderStop:
		m.stop(board.EndStopped)
	}
}

func (m *Machine) stop(ending board.Ending) {
	if !m.closing {
		m.closing = true
		m.port.Stop(ending)
	}
}

// answer gives each serial one answer, which is in the journal from then on.
func (m *Machine) answer(order board.Order) {
	ticket := order.Ticket
	if ticket.Serial <= m.serial {
		return
	}
	m.serial = ticket.Serial
	if f := m.flight; f != nil && f.ticket.Message == ticket.Message && f.ticket.Attempt == ticket.Attempt {
		f.ticket = ticket
		m.settle(f.outcome)
		return
	}
	if !m.draft.stale {
		m.look()
	}
	if order.Kind == board.OrderQuery || m.inputState() != board.InputOpen {
		m.publish() // first, or the same offer would be made again at once
		m.record(board.Record{Kind: board.RecordDeclined, Ticket: ticket})
		return
	}
	if err := m.accept(ticket, agent.Input{Text: agent.Clean(order.Text), Command: order.Command, Images: order.Images}); err != nil {
		m.record(board.Record{Kind: board.RecordRejected, Ticket: ticket, Text: err.Error()})
	}
}

// accept writes nothing to the program before the journal says that it may have.
func (m *Machine) accept(ticket board.Ticket, input agent.Input) error {
	if err := m.port.Fits(input.Text); err != nil {
		return err
	}
	accepted := board.Record{Kind: board.RecordAccepted, At: m.now, Ticket: ticket, Mark: m.port.Mark(m.Conversation)}
	crash.At(crash.BeforeAccept)
	if err := m.port.Commit(accepted); err != nil {
		return err
	}
	crash.At(crash.AfterAccept)
	followsDoubt := m.flight.doubted() && !m.flight.turnOver && m.flight.ticket.Message != ticket.Message
	m.flight = &flight{ticket: ticket, input: input, mark: accepted.Mark, sent: m.now, outcome: accepted, followsDoubt: followsDoubt}
	m.draft.submitted, m.draft.overruled = time.Time{}, false
	if m.mayBeStarting() {
		m.typedEarly = append(m.typedEarly, m.flight)
	} else {
		m.typedEarly = nil
	}
	m.port.Submit(input)
	return nil
}
