package agent

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"time"

	"muster/board"
	"muster/host/vt"
)

// pi is the pi coding agent. Its state comes from OSC 7501 and the rest from an
// extension, which also takes messages without their being typed.
type pi struct {
	Base
	hooks  hookReader
	socket string
	// key goes before each message, so that no other session can use the socket.
	key string
	// pi reports idle before it takes input, so that report is kept in early
	// until the extension has started.
	started bool
	early   []Signal
}

func (a *pi) Start(l Launch) (Command, error) {
	if err := piPrompts.forkable(l); err != nil {
		return Command{}, err
	}
	a.socket, a.key = l.Socket, rand.Text()
	argv := l.Program.Argv
	if piPrompts.stored(l.Conversation.Transcript) {
		argv = withoutSwitches(withoutFlags(argv, "--session", "--session-id", "--fork"), "--continue", "-c", "--resume", "-r")
		flag := "--session"
		if l.Fork { // which pi stores at once
			flag = "--fork"
		}
		argv = append(argv, flag, l.Conversation.Transcript)
	}
	if l.Left.Model != "" { // which names its provider
		argv = withoutFlags(argv, "--provider", "--model", "--thinking")
	}
	extension, err := writeScript(l, "pi.mjs")
	argv = slices.Concat(argv, option("--model", l.Program.Model), option("--thinking", l.Program.Effort), option("--extension", extension))
	return Command{Argv: piAccess(argv, l), Env: []string{"PI_PROGRAM_STATUS=1", "MUSTER_PI_KEY=" + a.key}}, err
}

func (*pi) Traits() Traits { return Traits{Source: board.FromStatus, Hooks: true, Boxed: true} }

func (a *pi) Status(r Report) []Signal {
	signals := a.Base.Status(r)
	a.early = nil
	if !a.started && r.State == ReportedIdle {
		a.early = signals
		return nil
	}
	return signals
}

func (a *pi) Hook(payload []byte) []Signal {
	p := decode[hookPayload](payload)
	signals := a.hooks.read(p)
	if p.Event == hookSessionStart {
		signals, a.started, a.early = append(signals, a.early...), true, nil
	}
	return signals
}

func (a *pi) Left(*vt.Terminal) board.Left { return a.hooks.chosen }

// Box looks for the editor's own cursor between two rules. Menus have one too,
// but they begin with a blank row.
func (*pi) Box(t *vt.Terminal) Box {
	first, last, ok := framed(t)
	switch cursor := t.Cursor(); {
	case ok && first == last:
		return boxIf(t.Line(first) == "")
	case ok && (t.Line(first) != "" || cursor.Y == first):
		return BoxText
	}
	return BoxHidden
}

// piChannelTimeout bounds the handing over of one message to the extension.
const piChannelTimeout = 10 * time.Second

// Submit types only commands, and text that the extension is not there to take.
func (a *pi) Submit(k Keyboard, in Input) error {
	if in.Command {
		return k.Type(paste(withTrailingSpace(in.Text)) + enter)
	}
	channel, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: a.socket})
	if err != nil {
		return k.Type(paste(withTrailingSpace(labelled(in.Text, slashCommand, shellEscape))) + enter)
	}
	defer channel.Close()
	if err := handOver(channel, a.key, piContent(in)); err != nil {
		return fmt.Errorf("pi's extension: %w", err)
	}
	return nil
}

// handOver sends the extension a message. It answers only with an error.
func handOver(channel *net.UnixConn, key string, content []byte) error {
	if err := channel.SetDeadline(time.Now().Add(piChannelTimeout)); err != nil {
		return err
	}
	if _, err := channel.Write(append([]byte(key), content...)); err != nil {
		return err
	}
	if err := channel.CloseWrite(); err != nil {
		return err
	}
	refusal, err := io.ReadAll(io.LimitReader(channel, maxClassifiedBytes))
	if len(refusal) > 0 {
		return errors.New(oneLine(string(refusal), maxFailureRunes))
	}
	return err
}

func (*pi) Holds(transcript string, offset int64, text string) (bool, error) {
	return piPrompts.holds(transcript, offset, text)
}

var piPrompts promptReader = func(line []byte) string {
	record := decode[struct {
		Message struct {
			Role    string
			Content content
		}
	}](line)
	if record.Message.Role != "user" {
		return ""
	}
	return string(record.Message.Content)
}
