package agent

import (
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"muster/board"
)

// anyCommand hosts a program that muster knows nothing about.
type anyCommand struct {
	Base
	shell bool
	// inTurn is what it last reported. It is read while interrupting.
	inTurn atomic.Bool
}

var shells = []string{"sh", "bash", "zsh", "fish", "dash", "ash", "ksh", "csh", "tcsh", "nu", "elvish", "xonsh"}

func (a *anyCommand) Start(l Launch) (Command, error) {
	argv := l.Program.Argv
	if l.Again && len(l.Program.ResumeArgv) > 0 {
		argv = l.Program.ResumeArgv
	}
	hasOperand := slices.ContainsFunc(argv[1:], func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	a.shell = l.Program.Agent == board.AgentShell || slices.Contains(shells, filepath.Base(argv[0])) && !hasOperand
	return Command{Argv: argv}, nil
}

// Traits gives any program but an interactive shell time to report its status.
func (a *anyCommand) Traits() Traits {
	if a.shell {
		return Traits{Source: board.FromOutput}
	}
	return Traits{Source: board.FromStatus}
}

// Status takes the message that ends a turn for its reply, as there is no other.
func (a *anyCommand) Status(r Report) []Signal {
	signals := a.Base.Status(r)
	if r.ID == "" {
		a.inTurn.Store(r.State == ReportedWorking || r.State == ReportedBlocked)
	}
	if r.ID == "" && r.State == ReportedDone && r.Message != "" {
		return append([]Signal{Reply{r.Message}}, signals...)
	}
	return signals
}

func (*anyCommand) Submit(k Keyboard, in Input) error {
	text := strings.TrimRight(in.Text, "\n")
	if k.Pastes() {
		text = paste(text)
	}
	return k.Type(text + enter)
}

// escapePatience is how long a turn may take to end after Escape.
const escapePatience = 2 * time.Second

// Interrupt tries Escape first on a program that reports its turns, as agents
// take that, and ctrl+c would end many of them.
func (a *anyCommand) Interrupt(k Keyboard) error {
	if !a.inTurn.Load() {
		return k.Type(ctrlC)
	}
	if err := k.Type(escape); err != nil {
		return err
	}
	for waited := time.Duration(0); waited < escapePatience; waited += keyGap {
		k.Pause(keyGap)
		if !a.inTurn.Load() {
			return nil
		}
	}
	return k.Type(ctrlC)
}
