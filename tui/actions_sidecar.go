package tui

import (
	tea "charm.land/bubbletea/v2"

	"muster/board"
)

// selectedOwner names the selected row to the coordinator, which finds out whose sidecars are meant.
func (m *model) selectedOwner() (row board.Owner, ok bool) {
	if v := m.selectedView(); v != nil {
		return board.Owner{View: v.ID}, true
	}
	if it := m.selectedItem(); it != nil {
		return board.Owner{Item: it.ID}, true
	}
	m.complain("there is no row here, and so no directory")
	return row, false
}

// openShell attaches to the row's shell, which is started if there is none.
func (m *model) openShell() {
	row, ok := m.selectedOwner()
	if !ok {
		return
	}
	size := board.Size{Cols: min(m.size.Cols, board.MaxCols), Rows: min(m.size.Rows, board.MaxRows)}
	a := m.openAttaching(0)
	a.shell = true
	a.await(m, func() (session board.SessionID, err error) {
		opened, err := m.machine.Do(a.ctx, board.OpenSidecar{Owner: row, Sidecar: board.SidecarShell, Size: size})
		if err != nil {
			return session, err
		}
		return m.machine.Wake(a.ctx, opened.View)
	})
}

// selectedPorts are those of the selected row, whose repo config may have changed since it was made.
func (m *model) selectedPorts() (ports board.Ports, runnable bool) {
	if it := m.selectedItem(); it != nil {
		return it.Ports, it.RepoConfig.Run != "" && it.Head != "" && !it.Phase.Over()
	}
	if v := m.selectedView(); v != nil {
		return v.Ports, !v.Archived && (v.RepoConfig.Run != "" || v.Sidecar.Kind == board.SidecarServer)
	}
	return ports, false
}

func (m *model) serves() bool { ports, _ := m.selectedPorts(); return ports.Served }
func (m *model) mayServe() bool {
	ports, runnable := m.selectedPorts()
	return runnable || ports.Served
}

// toggleServer starts the row's project, or stops it.
func (m *model) toggleServer() {
	row, ok := m.selectedOwner()
	if !ok {
		return
	}
	if site, err := m.state.SiteOf(row); err == nil {
		if server := m.state.ServerOf(site.Owner); server != nil {
			m.do(board.Stop{View: server.ID}, "stopped "+m.nameOf(server.ID))
			return
		}
	}
	start := board.OpenSidecar{Owner: row, Sidecar: board.SidecarServer, Size: m.sessionSize()}
	m.await(func() tea.Msg {
		found, err := m.machine.RunCommand(m.ctx, row)
		return outcome(func(m *model) {
			command := found.RepoConfig.ToRun()
			_, typing := m.top().(typist)
			switch {
			case err != nil:
				m.complain("%v", err)
			case typing && !m.state.Controls().Accepts(command, found.Place):
				m.complain("not started: its run command has yet to be accepted") // no typed letter may answer the question
			default:
				m.withAcceptedRepoConfig(command, found.Place, func() { m.do(start, "started "+verbatim(found.RepoConfig.Run)) })
			}
		})
	})
}
