// Package notify tells the person of an alert through programs: their desktop's
// notifier, and the command that they have configured.
package notify

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"muster/board"
	"muster/internal/config"
	"muster/internal/home"
	"muster/internal/proc"
)

const (
	// MaxPending bounds the notifications on their way. Further ones are dropped:
	// the board still shows them.
	MaxPending = 64
	timeout    = 30 * time.Second
)

// Wanted reports whether the settings have a program to run.
func Wanted(settings config.Notify) bool { return settings.Desktop || settings.Argv() != nil }

// Run runs the programs side by side, so that one that hangs does not hold up the other.
func Run(ctx context.Context, h home.Home, settings config.Notify, n board.Notice, env []string) error {
	env = append(home.Unsetenv(env, home.EnvView, home.EnvInstance, home.EnvSocket, home.EnvRole),
		home.EnvHome+"="+h.Dir, "MUSTER_SUBJECT="+n.Subject, "MUSTER_NAME="+n.Name,
		"MUSTER_OCCASION="+string(n.Occasion), "MUSTER_TEXT="+n.Text,
		"MUSTER_DIALOG="+n.Dialog.ID, "MUSTER_DIALOG_VIEW="+n.Asker, "MUSTER_DIALOG_KIND="+string(n.Dialog.Kind),
		"MUSTER_DIALOG_TEXT="+n.Dialog.Text, "MUSTER_DIALOG_OPTIONS="+strings.Join(n.Dialog.Labels(), "\n"))
	programs := [][]string{settings.Argv()}
	if settings.Desktop {
		programs = append(programs, desktopNotifier(n, env))
	}
	var running sync.WaitGroup
	failures := make([]error, len(programs))
	for i, argv := range programs {
		if argv != nil {
			running.Go(func() {
				if err := run(ctx, argv, env); err != nil {
					failures[i] = fmt.Errorf("%s: %w", argv[0], err)
				}
			})
		}
	}
	running.Wait()
	return errors.Join(failures...)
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

func run(ctx context.Context, argv, env []string) error {
	program, err := proc.LookPath(argv[0], "/", home.Getenv(env, "PATH"))
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, argv[1:]...)
	cmd.Env, cmd.SysProcAttr = env, &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd.Run()
}
