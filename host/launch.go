package host

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"time"

	"muster/board"
	"muster/host/agent"
	"muster/host/delivery"
	"muster/internal/config"
	"muster/internal/home"
	"muster/internal/proc"
)

const sshAgentVariable = "SSH_AUTH_SOCK"

// start runs the program on a new PTY, and journals that it has.
func (s *session) start() (*exec.Cmd, error) {
	s.adapter = agent.New(s.launch.Program.Agent)
	cmd, err := s.command()
	if err != nil {
		return nil, err
	}
	name := cmd.Args[0]
	if err = proc.Limit(cmd); err == nil {
		s.pty, err = startOnPTY(cmd, s.launch.Size)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot run %s: %w", name, err)
	}
	now := time.Now()
	s.input = newInput(s.pty.stream)
	s.program, _ = proc.Identify(cmd.Process.Pid) // one that has already gone has no family to lead
	s.program.PID = cmd.Process.Pid
	s.control.changed = newWake()
	s.resetScreen(s.launch.Size)
	s.Append(board.Record{Kind: board.RecordStarted, At: now, Host: proc.Self(), Agent: s.program})

	settings, _ := config.Load(s.home.Config) // a mistake in it leaves the defaults
	s.stopGrace = settings.Timing.StopGrace.Duration
	s.machine = delivery.New(now, s, delivery.Setup{
		Session: s.id, Traits: s.adapter.Traits(), Timing: timing(settings),
		Plain: s.launch.Program.Plain(), Conversation: s.launch.Conversation,
	})
	s.do(s.machine.Tick)
	return cmd, nil
}

func (s *session) command() (*exec.Cmd, error) {
	launch := s.launch
	if _, err := os.Stat(launch.Dir); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("the directory %s no longer exists", launch.Dir)
	}
	env, err := s.environment()
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(s.paths.Scratch(), home.DirMode); err != nil {
		return nil, err
	}
	installed, err := s.identify(env)
	if err != nil {
		return nil, err
	}
	asked := agent.Launch{
		Program: launch.Program, Installed: installed, Dir: launch.Dir, Env: env,
		Again: launch.Again, Fork: launch.Fork, Conversation: launch.Conversation, Left: launch.Left,
		Scratch: s.paths.Scratch(), Files: s.home.Files(), Socket: s.paths.SideChannel(), Hook: []string{s.home.Binary(), "hook"},
	}
	s.denials = agent.NewDenials(asked)
	command, err := agent.Resume(s.adapter, asked)
	if err != nil {
		return nil, err
	}
	env = slices.Concat(home.Unsetenv(env, command.Unset...), command.Env)
	path, err := proc.LookPath(command.Argv[0], launch.Dir, home.Getenv(env, "PATH"))
	return &exec.Cmd{Path: path, Args: command.Argv, Dir: launch.Dir, Env: env}, err
}

// environment is that of the command that asked for the session, made true of
// this terminal. Of two entries with one name the later counts.
func (s *session) environment() ([]string, error) {
	env, err := s.home.LoadEnvironment(s.launch.Environment)
	if err != nil {
		return nil, fmt.Errorf("its stored environment cannot be read; resume it from a terminal: %w", err)
	}
	path := s.home.Bin()
	if rest := home.Getenv(env, "PATH"); rest != "" {
		path += string(os.PathListSeparator) + rest
	}
	env = append(home.Unsetenv(inOwnTerminal(env), home.EnvRole, home.EnvPort),
		"PWD="+s.launch.Dir, "PATH="+path,
		home.EnvHome+"="+s.home.Dir, home.EnvView+"="+s.id.View.String(),
		home.EnvSocket+"="+s.paths.Socket, s.home.Marker(s.id),
	)
	if s.pointSSHAgent(home.Getenv(env, sshAgentVariable)) {
		env = append(env, sshAgentVariable+"="+s.paths.SSHAgent())
	}
	if s.launch.Port != 0 {
		env = append(env, home.EnvPort+"="+strconv.Itoa(s.launch.Port))
	}
	if s.launch.Role != "" {
		env = append(env, home.EnvRole+"="+string(s.launch.Role))
	}
	return env, nil
}

// pointSSHAgent aims the session's link at an SSH agent's socket, which changes
// with every login.
func (s *session) pointSSHAgent(socket string) bool {
	link := s.paths.SSHAgent()
	if socket == "" || socket == link {
		return false
	}
	staged := link + ".new"
	os.Remove(staged)
	return os.Symlink(socket, staged) == nil && os.Rename(staged, link) == nil
}

func timing(c config.Config) delivery.Timing {
	t := c.Timing
	return delivery.Timing{
		ReceiptTimeout: t.ReceiptTimeout.Duration, StartGrace: t.StartGrace.Duration,
		Quiet: t.Quiet.Duration, Settle: t.Settle.Duration, StallAfter: t.StallAfter.Duration,
	}
}
