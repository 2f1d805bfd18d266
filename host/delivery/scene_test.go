package delivery

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"muster/board"
	"muster/host/agent"
	"muster/host/keys"
)

// A scene is a program and a script. Each line of the script has events, which
// [stage.act] lists, and after "=>" all that the machine does about them, in
// order. A input in brackets is the input changing.
type scene struct {
	name    string
	program program
	script  string
}

// program is a kind of program, and the events that come before the script.
type program struct {
	traits  agent.Traits
	plain   bool
	opening string
}

var (
	// hooked has everything: status reports, receipts and a known input box.
	hooked = program{
		traits:  agent.Traits{Source: board.FromStatus, Hooks: true, Boxed: true},
		opening: "hook; status ready; box empty; wait 1s",
	}
	// showing also has a screen that shows a turn, and a transcript.
	showing = program{
		traits:  agent.Traits{Source: board.FromStatus, Hooks: true, Boxed: true, ShowsWork: true},
		opening: "hook; status ready; box empty; wait 1s",
	}
	// wary has dialogs that only its screen shows, and may miss an Enter.
	wary = program{
		traits:  agent.Traits{Source: board.FromTitle, Boxed: true, NeedsBox: true, EnterRepeats: 3},
		opening: "title ready; box empty; wait 2s",
	}
	// reporter has status reports and nothing else.
	reporter = program{traits: agent.Traits{Source: board.FromStatus}, opening: "status ready; line >; wait 1s"}
	shell    = program{traits: agent.Traits{Source: board.FromOutput}, plain: true, opening: "line $; wait 1s"}
)

func (p program) starting() program { p.opening = ""; return p }

func (p program) after(events string) program { p.opening += "; " + events; return p }

var timing = Timing{
	ReceiptTimeout: 45 * time.Second, StartGrace: 4 * time.Second,
	Quiet: 600 * time.Millisecond, Settle: 500 * time.Millisecond, StallAfter: 10 * time.Minute,
}

func play(t *testing.T, scenes []scene) {
	for _, scene := range scenes {
		t.Run(scene.name, func(t *testing.T) {
			s := &stage{t: t, now: time.Unix(0, 0), input: board.InputStarting, facts: map[fact]bool{}}
			s.machine = New(s.now, s, Setup{Traits: scene.program.traits, Plain: scene.program.plain, Timing: timing})
			s.run(scene.program.opening)
			for line := range strings.Lines(scene.script) {
				events, want, _ := strings.Cut(line, "=>")
				if got := s.run(events); got != strings.TrimSpace(want) {
					t.Fatalf("%s\ngot => %s", strings.TrimSpace(line), got)
				}
			}
		})
	}
}

// fact is something about the session that a script can set and unset.
type fact string

const (
	job        fact = "job"        // a child of the program has the terminal
	background fact = "background" // the agent has work running
	stored     fact = "stored"     // the transcript has the message
	diskFull   fact = "disk-full"
	tooLong    fact = "too-long"
	suspended  fact = "suspended"
)

var (
	phases  = map[string]agent.Phase{"ready": agent.Ready, "working": agent.Working, "blocked": agent.Blocked, "done": agent.Done, "failed": agent.Failed}
	sources = map[string]board.StateSource{"status": board.FromStatus, "hooks": board.FromHooks, "title": board.FromTitle}
	signs   = map[string]agent.Signs{"working": {Working: true}, "starting": {Starting: true}, "rested": {Rested: true}, "server": {Background: "server"}}
	boxes   = map[string]agent.Box{"empty": agent.BoxEmpty, "text": agent.BoxText, "hidden": agent.BoxHidden}
)

// stage is a machine's [Port], and its clock.
type stage struct {
	t       *testing.T
	machine *Machine
	now     time.Time
	screen  Look
	account agent.Account
	// dialog is the one on the screen, and ids are those that have been recorded.
	dialog agent.Dialog
	ids    []string
	facts  map[fact]bool
	input  board.InputState
	did    []string

	texts  []string // a message's id is its place here
	serial int
	order  board.Order
}

func (s *stage) run(events string) string {
	s.did = nil
	for event := range strings.SplitSeq(events, ";") {
		if verb, rest, _ := strings.Cut(strings.TrimSpace(event), " "); verb != "" {
			s.pass(time.Millisecond)
			s.act(verb, rest)
		}
	}
	return strings.Join(s.did, ", ")
}

func (s *stage) act(verb, rest string) {
	switch m := s.machine; verb {
	case "status", "hooks", "title": // a phase, by that source
		m.Signal(s.now, agent.State{Source: sources[verb], Phase: phases[rest]})
	case "hook":
		m.Signal(s.now, agent.Conversation{ID: rest})
	case "receipt":
		m.Signal(s.now, agent.Receipt{Text: rest})
	case "step":
		m.Signal(s.now, agent.Progress{Detail: rest})
	case "reply":
		m.Signal(s.now, agent.Reply{Text: rest})
	case "exits":
		m.Closing(s.now)
	case "asks":
		m.WillReport()
	case "clears":
		m.Cleared(s.now)
	case "box":
		s.screen.Box, s.screen.Signs, s.dialog = boxes[rest], agent.Signs{Background: s.screen.Background}, agent.Dialog{}
		m.Output(s.now)
	case "sign": // beside the box, until that is next drawn
		s.screen.Signs = signs[rest]
		m.Output(s.now)
	case "dialog":
		s.screen.Box, s.screen.Signs = agent.BoxHidden, agent.Signs{Dialog: agent.State{Source: board.FromScreen, Phase: agent.Blocked, Dialog: board.ReasonQuestion}}
		m.Output(s.now)
	case "menu": // its text, and then the option that has the pointer
		s.screen.Box, s.dialog = agent.BoxHidden, menuOf(rest)
		m.Output(s.now)
	case "answer": // the number of a dialog, that of an option, and a text
		s.answer(rest)
	case "takes":
		s.note(strconv.FormatBool(m.Takes(s.now, s.dialogID(rest))))
	case "transcript": // the phase of its last turn
		s.account = agent.Account{Began: rest != "", Refused: rest == "refused", Reply: "hello"}
		if phase := phases[rest]; phase != 0 && phase != agent.Working {
			s.account.End = agent.State{Source: board.FromTranscript, Phase: phase}
		}
	case "refusal":
		m.Signal(s.now, agent.Refusal{})
	case "line": // the cursor's
		s.screen.Prompt = Prompt{Line: rest, Column: len(rest)}
		m.Output(s.now)
	case "output":
		m.Output(s.now)
	case "keys":
		m.Keys(s.now, board.SourceUser, pieces(rest))
	case "agent-keys":
		m.Keys(s.now, board.SourceAgent, pieces(rest))
	case "resize":
		m.Resized(s.now)
	case "attach", "detach":
		m.Attached(s.now, verb == "attach")
	case "written":
		m.Written(s.now, nil)
	case "write-fails":
		m.Written(s.now, errors.New("broken"))
	case "set", "unset":
		s.facts[fact(rest)] = verb == "set"
	case "wait":
		d, err := time.ParseDuration(rest)
		if err != nil {
			s.t.Fatal(err)
		}
		s.pass(d)
	case "show":
		s.show()
	case "delay": // an order that does not arrive until "again"
		verb, rest, _ = strings.Cut(rest, " ")
		s.order = s.newOrder(verb, rest)
	case "again":
		m.Order(s.now, s.order)
	default:
		order := s.newOrder(verb, rest)
		if order.Kind != board.OrderQuery && s.order.Kind == "" {
			s.order = order
		}
		m.Order(s.now, order)
	}
}

// newOrder makes what the coordinator would. "again" repeats a scene's delayed
// order, or else its first.
func (s *stage) newOrder(verb, rest string) board.Order {
	order := board.Order{Kind: board.OrderKind(verb), At: s.now, Force: rest == "forced", Ticket: board.Ticket{Serial: s.serial}}
	switch verb {
	case "interrupt", "release", "park", "stop":
		return order
	case "offer", "command", "resend":
		s.serial++
		order.Kind = board.OrderOffer
	case "query":
	default:
		s.t.Fatalf("there is no event %q", verb)
	}
	if !slices.Contains(s.texts, rest) {
		s.texts = append(s.texts, rest)
	}
	order.Text, order.Command = rest, verb == "command"
	order.Ticket = board.Ticket{Message: board.MessageID(slices.Index(s.texts, rest) + 1), Attempt: 1, Serial: s.serial}
	if verb == "resend" {
		order.Ticket.Attempt++
	}
	return order
}

// pieces reads keys as tmux names them, and "Focus" and "Click" as a terminal's reports.
func pieces(names string) (all []keys.Piece) {
	for name := range strings.FieldsSeq(strings.NewReplacer("Focus", "\x1b[I", "Click", "\x1b[<0;5;5M").Replace(names)) {
		var splitter keys.Splitter
		all = slices.Concat(all, splitter.Split([]byte(keys.Encode(name, keys.Modes{}))), splitter.Flush())
	}
	return all
}

// pass ticks only at the machine's own deadlines, as a host does.
func (s *stage) pass(d time.Duration) {
	s.now = s.now.Add(d)
	for at := s.machine.Deadline(); !at.IsZero() && !at.After(s.now); at = s.machine.Deadline() {
		s.machine.Tick(at)
	}
}

func (s *stage) show() {
	status := s.machine.Status()
	s.note(strings.TrimSuffix(fmt.Sprintf("%s by %s", status.Activity, status.Source), " by "))
	if status.Stalled {
		s.note("stalled")
	}
	if status.Dialog != "" && status.Activity == board.ActivityIdle {
		s.note("asks")
	}
	if status.Background != "" {
		s.note("runs " + status.Background)
	}
	if status.Unclear != "" {
		s.note("unclear " + string(status.Unclear))
	}
	if status.Degraded != "" {
		s.note(strconv.Quote(strings.Join(strings.Fields(status.Degraded)[:4], " ")))
	}
	if s.machine.Deadline().IsZero() {
		s.note("no timer")
	}
}

func (s *stage) note(what string) { s.did = append(s.did, what) }

func (s *stage) Append(r board.Record) {
	switch {
	case r.Kind == board.RecordTyped: // it decides nothing about delivery
	case r.Kind == board.RecordDialog:
		if len(r.Dialog.Options) > 0 {
			s.ids = append(s.ids, r.Dialog.ID)
			s.note(fmt.Sprintf("#%d %s", len(s.ids), r.Dialog.Text))
		}
	case r.Kind == board.RecordAnswered:
		s.note(strings.TrimSpace("answered " + r.Text))
	case r.Kind == board.RecordStatus:
		if r.Status.Input != s.input {
			s.input = r.Status.Input
			s.note("[" + string(s.input) + "]")
		}
	case r.Final:
		s.note(string(r.Kind) + " for good")
	default:
		s.note(string(r.Kind))
	}
}

func (s *stage) Commit(r board.Record) error {
	if s.facts[diskFull] {
		return errors.New("no space")
	}
	s.note(string(r.Kind) + " durably")
	return nil
}

func (s *stage) Fits(string) error {
	if s.facts[tooLong] {
		return errors.New("too long")
	}
	return nil
}

func (s *stage) Suspended() bool                                              { return s.facts[suspended] }
func (s *stage) Continue()                                                    { s.note("CONTINUE") }
func (s *stage) Recount(agent.Inquiry) agent.Account                          { return s.account }
func (s *stage) Look() Look                                                   { return s.screen }
func (s *stage) JobRunning() bool                                             { return s.facts[job] }
func (s *stage) Background() bool                                             { return s.facts[background] }
func (s *stage) Mark(board.Conversation) board.TranscriptMark                 { return board.TranscriptMark{} }
func (s *stage) Stored(board.TranscriptMark, board.Conversation, string) bool { return s.facts[stored] }
func (s *stage) Submit(in agent.Input)                                        { s.note("TYPE " + in.Text) }
func (s *stage) PressEnter()                                                  { s.note("ENTER") }
func (s *stage) Interrupt()                                                   { s.note("INTERRUPT") }
func (s *stage) Stop(ending board.Ending)                                     { s.note("STOP " + string(ending)) }
