package demo

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"muster/board"
	"muster/host/agent"
)

// What a turn tells the screen.
type (
	doing string
	shown []string
	ended struct {
		reply string
		err   error
	}
	dialog struct {
		command string
		answer  chan<- bool
		onNo    bool
	}
)

// maxLines is how much of the conversation the screen remembers.
const maxLines = 500

// session is a scripted agent: a conversation, an input box, and OSC 7501 reports.
type session struct {
	pace          time.Duration
	send          func(tea.Msg)
	width, height int

	lines []string
	input string
	// These are set during a turn.
	interrupt context.CancelCauseFunc
	doing     doing
	dialog    *dialog
}

func runAgent(pace string) (err error) {
	s := &session{}
	if s.pace, err = time.ParseDuration(pace); err != nil {
		return err
	}
	program := tea.NewProgram(s)
	s.send = program.Send
	_, err = program.Run()
	return err
}

func report(state agent.ReportedState, message string) tea.Cmd {
	kind := ""
	if state == agent.ReportedBlocked {
		kind = ":kind=permission"
	}
	return tea.Raw(fmt.Sprintf("\x1b]%d;state=%s%s:msg=%s\x1b\\", agent.StatusOSC, state, kind, base64.StdEncoding.EncodeToString([]byte(message))))
}

func (*session) Init() tea.Cmd { return report(agent.ReportedIdle, "") }

func (s *session) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		s.width, s.height = msg.Width, msg.Height
	case tea.PasteMsg:
		if s.dialog == nil {
			s.input += board.Printable(strings.ReplaceAll(msg.Content, "\r", "\n"))
		}
	case tea.KeyPressMsg:
		if s.dialog != nil {
			return s, s.choose(msg.String())
		}
		return s, s.press(msg)
	case shown:
		s.show(msg...)
	case doing:
		s.doing = msg
		return s, report(agent.ReportedWorking, string(msg))
	case *dialog:
		s.dialog = msg
		return s, report(agent.ReportedBlocked, "approve: "+msg.command)
	case ended:
		return s, s.end(msg)
	}
	return s, nil
}

func (s *session) show(parts ...string) {
	s.lines = append(s.lines, strings.Split(strings.Join(parts, "\n")+"\n", "\n")...)
	s.lines = s.lines[max(len(s.lines)-maxLines, 0):]
}

func (s *session) press(key tea.KeyPressMsg) tea.Cmd {
	switch key.String() {
	case "enter":
		return s.submit()
	case "esc", "ctrl+c":
		s.input = ""
		if s.interrupt != nil {
			s.interrupt(nil)
		}
	case "ctrl+d":
		return tea.Quit
	case "ctrl+j":
		s.input += "\n"
	case "backspace":
		runes := []rune(s.input)
		s.input = string(runes[:max(len(runes)-1, 0)])
	default:
		s.input += key.Text
	}
	return nil
}

func (s *session) submit() tea.Cmd {
	prompt := strings.TrimSpace(s.input)
	if prompt == "" || s.interrupt != nil {
		return nil
	}
	s.show(request(prompt))
	ctx, cancel := context.WithCancelCause(context.Background())
	t := &turn{ctx: ctx, fail: cancel, pace: s.pace, send: s.send}
	s.input, s.interrupt, s.doing = "", cancel, "thinking"
	return tea.Sequence(report(agent.ReportedWorking, ""), func() tea.Msg { return t.play(prompt) })
}

func (s *session) choose(key string) tea.Cmd {
	d := s.dialog
	switch key {
	case "up", "down", "tab":
		d.onNo = !d.onNo
	case "esc", "ctrl+c":
		s.interrupt(nil)
	case "enter", "1", "y", "2", "n":
		s.dialog = nil
		yes := key == "1" || key == "y" || key == "enter" && !d.onNo
		return tea.Sequence(report(agent.ReportedWorking, ""), func() tea.Msg { d.answer <- yes; return nil })
	}
	return nil
}

func (s *session) end(e ended) tea.Cmd {
	s.interrupt, s.doing, s.dialog = nil, "", nil
	switch {
	case errors.Is(e.err, context.Canceled):
		s.show(output("Interrupted."))
		return report(agent.ReportedIdle, "")
	case e.err != nil:
		s.show(output(e.err.Error()))
		return report(agent.ReportedError, e.err.Error())
	}
	s.show(speech(e.reply))
	return report(agent.ReportedDone, e.reply)
}
