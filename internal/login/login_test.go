package login

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLocate(t *testing.T) {
	const user = "/user.slice/user-1000.slice/"
	for groups, want := range map[string]Place{
		"0::" + user + "session-3.scope\n": Session,
		"4:memory:" + user + "user@1000.service\n1:name=systemd:" + user + "session-c2.scope\n0::/\n": Session,
		"0::" + user + "user@1000.service/app.slice/vte-spawn-1f.scope\n":                             Borrowed,
		"0::" + user + "user@1000.service/app.slice/muster-v7.2-41.scope\n":                           Own,
		"0::/system.slice/cron.service\n":                                                             Elsewhere, "0::/\n": Elsewhere, "": Elsewhere,
	} {
		if got, _ := locate(groups); got != want {
			t.Errorf("%q: got %d, want %d", groups, got, want)
		}
	}
}

// logind is the settings for which a scripted busctl answers.
type logind struct {
	lingers, kills bool
	only, excluded string
}

// install puts that busctl on the PATH, and returns the file in which it notes a call to the manager.
func (l logind) install(t *testing.T, manager string) (called string) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	called = filepath.Join(dir, "called")
	script := fmt.Sprintf(`#!/bin/sh
case "$*" in
*"User Linger Name") printf '%%s\n' '{"type":"b","data":%t}' '{"type":"s","data":"ada"}';;
*"Manager KillUser"*) printf '%%s\n' '{"type":"b","data":%t}' '{"type":"as","data":[%s]}' '{"type":"as","data":[%s]}';;
*StartTransientUnit*) echo "$*" >'%s'; %s;;
esac`, l.lingers, l.kills, l.only, l.excluded, called, manager)
	if err := os.WriteFile(filepath.Join(dir, "busctl"), []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	return called
}

func TestAProcessMovesOnlyWhereItLivesLonger(t *testing.T) {
	scope := fmt.Sprintf("muster-v7.2-%d.scope", os.Getpid())
	for _, c := range []struct {
		from  Place
		under logind
		moves bool
	}{
		{Borrowed, logind{}, true}, {Own, logind{}, true}, {Elsewhere, logind{lingers: true}, false},
		{Session, logind{}, false}, {Session, logind{lingers: true}, true}, {Session, logind{kills: true}, true},
		{Session, logind{kills: true, excluded: `"ada"`}, false},
		{Session, logind{kills: true, only: `"bob"`}, false}, {Session, logind{only: `"ada"`}, true},
	} {
		called, looks := c.under.install(t, ":"), 0
		err := leave(t.Context(), "v7.2", func() (Place, string) {
			if looks++; looks < 3 {
				return c.from, "other.scope"
			}
			return Own, scope
		})
		call, _ := os.ReadFile(called)
		if asked := strings.Contains(string(call), fmt.Sprintf("%s fail 3 PIDs au 1 %d ", scope, os.Getpid())); err != nil || asked != c.moves || (looks == 3) != c.moves {
			t.Errorf("%+v: asked %q, and looked %d times: %v", c, call, looks, err)
		}
	}
}

func TestAManagerThatRefusesOrDoesNothingIsGivenUpOn(t *testing.T) {
	stuck := func() (Place, string) { return Borrowed, "other.scope" }
	logind{}.install(t, "echo no bus >&2; exit 1")
	if err := leave(t.Context(), "coordinator", stuck); err == nil || !strings.Contains(err.Error(), "no bus") {
		t.Errorf("got %v", err)
	}
	logind{}.install(t, ":")
	ctx, cancel := context.WithTimeout(t.Context(), 50*moveRecheck)
	defer cancel()
	if err := leave(ctx, "coordinator", stuck); err == nil {
		t.Error("it was taken to have moved")
	}
}
