package proc

import (
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"muster/board"
)

func TestACommandSaysHowItEnded(t *testing.T) {
	t.Parallel()
	marker := "MUSTER_TEST_RUN=" + t.TempDir()
	defer End(marker, board.Process{}, 0)
	var printed strings.Builder
	run := func(script string, timeout time.Duration) error {
		env := []string{marker, "PATH=" + os.Getenv("PATH")}
		return Command{Name: "it", Path: "/bin/sh", Args: []string{"-c", script}, Env: env, Stdin: "asked", Stdout: &printed, Timeout: timeout}.Run(t.Context())
	}

	f, failed := errors.AsType[*Failure](run("cat; yes | head -c 100000 >&2; echo last >&2; exit 4", time.Minute))
	if !failed || f.Exit != 4 || len(f.Complaint) > MaxComplaintBytes || !strings.HasSuffix(f.Complaint, "last") || printed.String() != "asked" {
		t.Errorf("a failure gave %v, and printed %q", f, &printed)
	}
	if err := run("sleep 600 & wait", 100*time.Millisecond); err == nil || err.Error() != "it did not finish in 100ms" {
		t.Errorf("a hang gave %v", err)
	}
	if !AwaitExit(time.Minute, Family(marker, board.Process{})...) {
		t.Error("the child of a command that hung is still running")
	}
	if err := run("sleep 600 &", time.Minute); err != nil || len(Family(marker, board.Process{})) != 1 {
		t.Errorf("a success that left a server gave %v, and left %v", err, Family(marker, board.Process{}))
	}
}
