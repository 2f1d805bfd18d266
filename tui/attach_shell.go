package tui

import (
	"cmp"
	"fmt"

	"muster/board"
	"muster/coordinator/api"
	"muster/internal/config"
)

// openShell falls back on the person's own directory where a worktree is gone, or yet to be made.
func (m *model) openShell() {
	var dirs []string
	if v := m.selectedView(); v != nil {
		dirs = append(dirs, v.Dir)
	}
	if it := m.selectedItem(); it != nil {
		dirs = append(dirs, it.Place.Workspace().Dir)
	}
	if dirs == nil {
		m.complain("there is no row here, and so no directory")
		return
	}
	dirs = append(dirs, m.list.selected.dir)
	if m.isFar() {
		m.openFarShell(dirs)
		return
	}
	m.stepAside(func() error {
		dir, err := m.firstDirectory(dirs)
		if err != nil {
			return err
		}
		return m.terminal.Shell(dir)
	})
}

// firstDirectory can block.
func (m *model) firstDirectory(dirs []string) (string, error) {
	dir, err := m.machine.FirstDirectory(m.ctx, dirs...)
	if dir == "" {
		return "", cmp.Or(err, fmt.Errorf("the directory %s is gone", dirs[0]))
	}
	return dir, nil
}

// openFarShell makes it a session, which outlives a break and can only draw on this terminal.
func (m *model) openFarShell(dirs []string) {
	a, size := m.openAttaching(0), m.size
	a.passing = true
	a.await(m, func() (session board.SessionID, err error) {
		dir, err := m.firstDirectory(dirs)
		if err != nil {
			return session, err
		}
		size = board.Size{Cols: min(size.Cols, board.MaxCols), Rows: min(size.Rows, board.MaxRows)}
		made, err := m.machine.Start(a.ctx, api.Start{Choice: config.Choice{Agent: board.AgentShell}, Dir: dir, Size: size})
		if err != nil {
			return session, err
		}
		return m.machine.Wake(a.ctx, made.View)
	})
}
