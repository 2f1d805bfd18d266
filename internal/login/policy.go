package login

import (
	"context"
	"os"
	"slices"
	"strconv"
)

// Policy is what systemd-logind does with this user's processes at logout.
type Policy struct {
	// Lingers is set if the user's service manager outlives their last login.
	Lingers bool
	// Kills is set if what is left in a login's scope is ended with that login.
	Kills bool
}

// LeavesSession reports whether a process lives longer under the user's manager than in a login's
// scope. Where nothing is killed and nobody lingers, that scope is the one that lasts.
func (p Policy) LeavesSession() bool { return p.Lingers || p.Kills }

// ReadPolicy asks systemd-logind.
func ReadPolicy(ctx context.Context) (p Policy, err error) {
	var name string
	var only, excluded []string
	err = properties(ctx, "/user/_"+strconv.Itoa(os.Getuid()), "User", []string{"Linger", "Name"}, &p.Lingers, &name)
	if err == nil {
		err = properties(ctx, "", "Manager", []string{"KillUserProcesses", "KillOnlyUsers", "KillExcludeUsers"}, &p.Kills, &only, &excluded)
	}
	switch {
	case slices.Contains(excluded, name), name == "root" && len(excluded) == 0:
		p.Kills = false
	case len(only) > 0:
		p.Kills = slices.Contains(only, name)
	}
	return p, err
}

func properties(ctx context.Context, object, kind string, names []string, into ...any) error {
	const service = "org.freedesktop.login1"
	values, err := busctl(ctx, append([]string{"get-property", service, "/org/freedesktop/login1" + object, service + "." + kind}, names...)...)
	for i := 0; err == nil && i < len(into); i++ {
		err = values.Decode(&struct{ Data any }{into[i]})
	}
	return err
}
