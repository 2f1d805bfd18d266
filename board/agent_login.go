package board

import "slices"

// LoginFailure says that the last turn to tell anything of an agent's login
// failed for it. Only a turn that succeeds takes it back: nothing is probed.
type LoginFailure struct {
	Agent   string `json:"agent"`
	Message string `json:"message,omitempty"`
}

// LoggedOut reports whether an agent's last login is known to have failed.
func (s *State) LoggedOut(agent string) bool {
	return slices.ContainsFunc(s.controls.LoggedOut, func(f LoginFailure) bool { return f.Agent == agent })
}

// DefaultAgent chooses among the installed agents, which come best first. It
// passes over those that are logged out, but not for a shell.
func (s *State) DefaultAgent(installed []string) string {
	usable := slices.IndexFunc(installed, func(agent string) bool { return agent != AgentShell && !s.LoggedOut(agent) })
	return installed[max(usable, 0)]
}

// noteLogin learns what it can of an agent's login from the turn that has just ended.
func (tx *tx) noteLogin(v *View) {
	agent, failed := v.Program.Agent, v.Failure.Kind == FailureAuth
	recovered := v.Failure.Kind == "" && !v.Session.Interrupted && tx.state.LoggedOut(agent)
	if v.Program.Plain() || !failed && !recovered {
		return
	}
	tx.changeControls(func(d *WorkControls) {
		var known []LoginFailure
		for _, f := range d.LoggedOut {
			if f.Agent != agent {
				known = append(known, f)
			}
		}
		if failed {
			known = append(known, LoginFailure{Agent: agent, Message: v.Failure.Message})
		}
		d.LoggedOut = known
	})
}
