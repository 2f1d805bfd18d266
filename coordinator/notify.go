package coordinator

import (
	"context"
	"log/slog"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"muster/board"
	"muster/internal/home"
	"muster/internal/proc"
)

const (
	// maxNotices bounds the notifications on their way. Further ones are dropped:
	// the board still shows them.
	maxNotices    = 64
	noticeTimeout = 30 * time.Second
)

// notify runs the desktop's notifier and the configured command, in the
// environment of the person who started the view: that is where their desktop is.
func (c *coordinator) notify(n board.Notice) {
	settings := c.settings.config.Notify
	if !settings.Desktop && settings.Argv() == nil {
		return
	}
	select {
	case c.notices <- struct{}{}:
	default:
		slog.Warn("cannot notify", "subject", n.Subject, "error", "too many notifications are on their way")
		return
	}
	c.work(func() {
		defer func() { <-c.notices }()
		env, err := c.home.LoadEnvironment(n.Environment)
		if err != nil {
			return // it has been archived meanwhile
		}
		env = append(home.Unsetenv(env, home.EnvView, home.EnvInstance, home.EnvSocket, home.EnvRole),
			home.EnvHome+"="+c.home.Dir, "MUSTER_SUBJECT="+n.Subject, "MUSTER_NAME="+n.Name,
			"MUSTER_OCCASION="+string(n.Occasion), "MUSTER_TEXT="+n.Text)
		var running sync.WaitGroup // side by side, so that one that hangs does not hold up the other
		run := func(argv []string) {
			running.Go(func() {
				if err := c.runNotifier(argv, env); err != nil {
					slog.Warn("cannot notify", "program", argv[0], "error", err)
				}
			})
		}
		if argv := settings.Argv(); argv != nil {
			run(argv)
		}
		if argv := desktopNotifier(n, env); settings.Desktop && argv != nil {
			run(argv)
		}
		running.Wait()
	})
}

// desktopNotifier returns the first that is installed. Text stays text in both.
func desktopNotifier(n board.Notice, env []string) []string {
	title, markup := "muster: "+n.Name, strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `\`, `\\`)
	notifiers := [][]string{
		{"notify-send", "--app-name=muster", "--", title, markup.Replace(n.Text)},
		{"osascript", "-e", "on run argv", "-e", "display notification (item 2 of argv) with title (item 1 of argv)", "-e", "end run", title, n.Text},
	}
	installed := slices.IndexFunc(notifiers, func(argv []string) bool {
		_, err := proc.LookPath(argv[0], "/", home.Getenv(env, "PATH"))
		return err == nil
	})
	if installed < 0 {
		return nil
	}
	return notifiers[installed]
}

func (c *coordinator) runNotifier(argv, env []string) error {
	program, err := proc.LookPath(argv[0], "/", home.Getenv(env, "PATH"))
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(c.life, noticeTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, argv[1:]...)
	cmd.Env, cmd.SysProcAttr = env, &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd.Run()
}
