package cli

import (
	"muster/board"
	"muster/coordinator/api"
	"muster/internal/textutil"
)

// warnOfLogins adds to the finding of each installed agent that its last login failed, if it did.
func warnOfLogins(findings []api.Finding, failures []board.LoginFailure) {
	for _, failure := range failures {
		for i := range findings {
			f := &findings[i]
			if f.Check != failure.Agent || f.Status != api.Healthy && f.Status != api.Warning {
				continue
			}
			f.Status = api.Warning
			f.Detail += "; its last login failed, so it is passed over as a default"
			f.Remedy = "log in to it, then let it finish one turn: " + textutil.CommandLine([]string{"muster", "new", "--agent", failure.Agent, "hello"})
		}
	}
}
