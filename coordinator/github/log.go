package github

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"muster/board"
)

// allowColours is a flag that a recent gh asks for, and an older one does not know.
const allowColours = "--allow-escape-sequences"

// Logs gives each failed job the useful part of its log. A log that has expired, or is not shown to this login, is left out.
func (g GH) Logs(ctx context.Context, task board.ReadLogs) ([]board.RemoteCheck, error) {
	repo, _, err := Locate(task.URL)
	if err != nil {
		return nil, err
	}
	failed := slices.Clone(task.Failed)
	for i, c := range failed {
		if c.Job == 0 {
			continue
		}
		path := repo.path(fmt.Sprintf("actions/jobs/%d/logs", c.Job))
		status, log, err := g.api(ctx, repo.Host, "", path)
		if err != nil && strings.Contains(err.Error(), allowColours) {
			status, log, err = g.api(ctx, repo.Host, "", path, allowColours)
		}
		if err != nil {
			return nil, err
		}
		if status == statusOK {
			failed[i].Output = usefulPart(log, board.MaxJobLogBytes)
		}
	}
	return failed, nil
}

var (
	timestamp = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\x{FEFF}?\d{4}-\d\d-\d\dT[\d:.]+Z ?`) })
	alarming  = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(errors?|fail(s|ed|ures?)?|panic|fatal|not ok)\b|\w(Error|Exception)\b`)
	})
)

// usefulPart is the output of the step that failed. If that is too long, it is the command,
// the first lines that tell of a failure with those around them, and the end.
func usefulPart(log string, room int) string {
	const lineBytes, around = 400, 3
	lines := failedStep(log)
	kept := make([]bool, len(lines))
	for i, line := range lines {
		if len(line) > lineBytes {
			lines[i] = strings.ToValidUTF8(line[:lineBytes], "") + "…"
		}
	}
	const gap = "[…]\n"
	keep := func(i, spare int) bool {
		if i >= 0 && i < len(lines) && !kept[i] {
			cost := len(lines[i]) + len("\n"+gap)
			if room-cost < spare {
				return false
			}
			kept[i], room = true, room-cost
		}
		return true
	}
	keep(0, 0)
	for i, spare := 0, room/2; i < len(lines) && room > spare+lineBytes; i++ {
		if alarming().MatchString(lines[i]) {
			for near := i - around; near <= i+around; near++ {
				keep(near, spare)
			}
		}
	}
	for i := len(lines) - 1; i >= 0 && keep(i, 0); {
		i--
	}
	var text strings.Builder
	for i, line := range lines {
		if kept[i] {
			text.WriteString(line + "\n")
		} else if i > 0 && kept[i-1] {
			text.WriteString(gap)
		}
	}
	return strings.TrimSpace(text.String())
}

// failedStep returns the lines of the first step with an error, from its command to its last error.
func failedStep(log string) (lines []string) {
	end := 0
	for line := range strings.Lines(log) {
		line = ansi.Strip(timestamp().ReplaceAllString(strings.TrimRight(line, "\r\n"), ""))
		if strings.HasPrefix(line, "##[group]Run ") || line == "Post job cleanup." {
			if end > 0 {
				break
			} else if line != "Post job cleanup." {
				lines = nil
			}
		}
		if line != "##[endgroup]" {
			lines = append(lines, strings.TrimPrefix(line, "##[group]"))
		}
		if strings.HasPrefix(line, "##[error]") {
			end = len(lines)
		}
	}
	if end > 0 {
		return lines[:end]
	}
	return lines
}
