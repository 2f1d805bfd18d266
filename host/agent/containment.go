package agent

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"muster/board"
	"muster/internal/sandbox"
)

// Footing is what a writer really gets from its agent, the machine and the person's settings.
type Footing struct {
	Containment board.Containment
	// NoSandbox says why an agent that has a sandbox cannot start it here.
	NoSandbox error
	// Beyond is what the person's own settings allow outside the sandbox.
	Beyond []string
}

// WriterFooting assesses a program that would write in dir. It may try the sandbox.
func WriterFooting(p board.Program, dir string, env []string, want board.Permissions) Footing {
	l := Launch{Program: p, Dir: dir, Env: env}
	var own Footing
	var startable func(env []string) error
	switch p.Agent {
	case "claude":
		own, startable = readClaudeSetup(l).footing(), claudeSandboxStarts
	case "codex":
		own, startable = readCodexSetup(l).footing(), codexSandboxStarts
	case "pi":
		return Footing{Containment: board.Uncontained}
	case "gemini":
		if hasFlag(p.Argv, "--yolo", "-y") || slices.Contains(flagValues(p.Argv, "--approval-mode"), "yolo") {
			return Footing{Containment: board.Uncontained}
		}
		return Footing{Containment: board.Asks}
	case "opencode": // which runs any command unless it is told otherwise
		return Footing{Containment: board.OwnMode}
	default:
		return Footing{}
	}
	if own.Containment != board.Contained {
		return own
	}
	if want != board.PermitContained {
		return Footing{Containment: board.Asks}
	}
	if err := startable(env); err != nil {
		return Footing{Containment: board.Asks, NoSandbox: err}
	}
	return own
}

// containment is the program's. A contained writer is assessed again, because a
// sandbox that has gone since the approval must leave the agent asking.
func (l Launch) containment() board.Containment {
	if l.Program.Access != board.AccessWrite || l.Program.Containment != board.Contained {
		return l.Program.Containment
	}
	return WriterFooting(l.Program, l.Dir, l.Env, board.PermitContained).Containment
}

func (l Launch) granted(kind board.ReachKind) (whats []string) {
	for _, reach := range l.Program.Granted {
		if reach.Kind == kind {
			whats = append(whats, reach.What)
		}
	}
	return whats
}

func (l Launch) hasNetwork() bool { return l.granted(board.ReachNetwork) != nil }

// ownFiles is what a contained writer may edit besides its directory: the rest of
// its worktree, and what it has been granted. A sandbox can open only what exists.
func (l Launch) ownFiles() (paths []string) {
	if c := checkoutOf(l.Dir); c.linked && c.top != l.Dir {
		paths = append(paths, c.top)
	}
	for _, path := range l.granted(board.ReachWrite) {
		if !sandbox.MayOpen(path, l.Env) {
			continue
		}
		if strings.HasSuffix(path, "/") {
			_ = os.MkdirAll(path, 0o755) // if it cannot be made, the writer is denied it again
		} else if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o644); err == nil {
			file.Close()
		}
		if path, err := filepath.EvalSymlinks(path); err == nil && sandbox.MayOpen(path, l.Env) {
			paths = append(paths, path)
		}
	}
	return paths
}

// checkout is where a directory lies in git. The zero value is outside it.
type checkout struct {
	// top is that of the directory's worktree, and git the folder that all worktrees share.
	top, git string
	linked   bool
}

func checkoutOf(dir string) checkout {
	for top := dir; top != filepath.Dir(top); top = filepath.Dir(top) {
		own := filepath.Join(top, ".git")
		link, err := os.ReadFile(own)
		if os.IsNotExist(err) {
			continue
		}
		if target, ok := strings.CutPrefix(strings.TrimSpace(string(link)), "gitdir: "); ok {
			own = from(top, target)
		}
		common, err := os.ReadFile(filepath.Join(own, "commondir"))
		return checkout{top: top, git: from(own, strings.TrimSpace(string(common))), linked: err == nil}
	}
	return checkout{}
}

// main is the repository's first checkout, under which agents keep its trust and settings.
func (c checkout) main() string {
	if !c.linked {
		return c.top
	}
	return strings.TrimSuffix(c.git, "/.git")
}

func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// flagValues lists what follows each of the flags, up to the next flag.
func flagValues(argv []string, flags ...string) (values []string) {
	taking := false
	for _, arg := range argv[1:] {
		switch _, value, joined := strings.Cut(arg, "="); {
		case isFlag(arg, flags) && joined:
			values, taking = append(values, value), false
		case strings.HasPrefix(arg, "-"):
			taking = isFlag(arg, flags)
		case taking:
			values = append(values, arg)
		}
	}
	return values
}

// lastValue is the value that counts, of a flag that takes one.
func lastValue(argv []string, flags ...string) string {
	if values := flagValues(argv, flags...); values != nil {
		return values[len(values)-1]
	}
	return ""
}
