package coordinator

import (
	"log/slog"
	"os"
	"os/exec"

	"muster/internal/proc"
)

// sleepInhibitors each keep the machine from idle sleep for as long as the
// command that follows them runs.
var sleepInhibitors = [][]string{
	{"systemd-inhibit", "--what=idle", "--who=muster", "--why=WorkItems are running"},
	{"caffeinate", "-i"},
}

// inhibitor keeps the machine awake, where the system offers that. Its command
// reads a pipe, so it ends with the coordinator however that ends.
type inhibitor struct {
	held bool
	pipe *os.File
}

func (i *inhibitor) hold(wanted bool) {
	if i.held == wanted {
		return
	}
	i.held = wanted
	if !wanted {
		i.pipe.Close()
		return
	}
	for _, argv := range sleepInhibitors {
		if cmd := exec.Command(argv[0], append(argv[1:], "cat")...); cmd.Err == nil {
			if err := i.start(cmd); err != nil {
				slog.Warn("cannot keep the machine awake", "error", err)
			}
			return
		}
	}
}

func (i *inhibitor) start(cmd *exec.Cmd) error {
	end, pipe, err := os.Pipe()
	if err != nil {
		return err
	}
	defer end.Close()
	i.pipe, cmd.Stdin = pipe, end
	return proc.Detach(cmd)
}
