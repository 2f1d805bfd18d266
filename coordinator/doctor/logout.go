package doctor

import (
	"context"
	"os"
	"time"

	"muster/board"
	"muster/coordinator/api"
	"muster/host/journal"
	"muster/internal/home"
	"muster/internal/login"
	"muster/internal/proc"
)

const logindTimeout = 5 * time.Second

// whereabouts is where one of muster's processes runs.
type whereabouts struct {
	who   string
	place login.Place
	unit  string
}

// checkLogout says nothing where systemd does not run the login.
func checkLogout(ctx context.Context, h home.Home) []api.Finding {
	here, unit := login.Locate(os.Getpid())
	if here == login.Elsewhere {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, logindTimeout)
	defer cancel()
	policy, err := login.ReadPolicy(ctx)
	if err != nil {
		return []api.Finding{{Check: "logout", Status: api.Warning, Detail: "cannot tell whether sessions outlive a logout: " + err.Error(), Remedy: linger}}
	}
	all := running(h)
	if all == nil {
		if login.HasManager() && (here != login.Session || policy.LeavesSession()) {
			here = login.Own
		}
		all = []whereabouts{{"a new session", here, unit}}
	}
	return []api.Finding{judgeLogout(policy, all)}
}

func running(h home.Home) (all []whereabouts) {
	add := func(who string, p board.Process) {
		if place, unit := login.Locate(p.PID); proc.Alive(p) {
			all = append(all, whereabouts{who, place, unit})
		}
	}
	owner, _ := api.Owner(h)
	add("the coordinator", owner)
	folders, _ := os.ReadDir(h.Sessions()) // checkFiles says if it cannot be read
	for _, folder := range folders {
		if id, err := board.ParseSessionID(folder.Name()); err == nil {
			started, _ := journal.Started(h.Session(id))
			add(id.View.String(), started.Host)
		}
	}
	return all
}

const linger = "loginctl enable-linger"

func judgeLogout(policy login.Policy, all []whereabouts) api.Finding {
	finding := api.Sound("logout", "sessions outlive this terminal and a logout")
	for _, w := range all {
		switch {
		case w.place == login.Borrowed, w.place == login.Session && policy.Kills:
			finding.Status, finding.Detail = api.Warning, w.who+" ends when systemd stops "+w.unit
			finding.Remedy = "run muster shutdown, and stop and resume each session; muster needs busctl and the user's D-Bus (dbus-user-session) to leave that unit"
			if !policy.Lingers {
				finding.Remedy = "run " + linger + "; then " + finding.Remedy
			}
			return finding
		case w.place == login.Own && !policy.Lingers:
			finding.Status, finding.Detail, finding.Remedy = api.Warning, "sessions outlive this terminal, but end after your last logout", linger
		}
	}
	return finding
}

// checkKeychain is about macOS, where agents keep their logins in a keychain that is locked to an SSH login.
func checkKeychain(h home.Home) []api.Finding {
	owner, _ := api.Owner(h)
	if !proc.Alive(owner) {
		owner = proc.Self()
	}
	if !proc.LacksKeychain(owner) {
		return nil
	}
	return []api.Finding{{
		Check: "keychain", Status: api.Warning, Detail: "sessions start from an SSH login, so agents may not find their logins in the keychain",
		Remedy: "start or resume a session from a terminal on the Mac's own screen; or run security unlock-keychain here, and then muster shutdown",
	}}
}
