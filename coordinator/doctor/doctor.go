// Package doctor checks a machine's programs and muster's files, and gives each
// fault its remedy. It needs no coordinator, and changes nothing except in [SetUp].
package doctor

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"muster/coordinator/api"
	"muster/internal/config"
	"muster/internal/home"
	"muster/internal/textutil"
	"muster/store"
)

// Examine checks a home, and the programs that an environment would run.
func Examine(ctx context.Context, h home.Home, env []string) []api.Finding {
	if err := h.CheckSandbox(); err != nil { // from inside one, sound files would look broken
		return []api.Finding{api.Fault("sandbox", err, "run muster doctor in a terminal of your own")}
	}
	settings, err := config.Load(h.Config)
	programs := append(slices.Concat(checkAgents(ctx, h, settings, env), checkContainment(ctx, h, settings, env)), checkGit(ctx, env), checkConfig(h, err))
	return append(slices.Concat(programs, checkFiles(h), checkDisk(h), checkLogout(ctx, h), checkKeychain(h)), checkDatabase(h))
}

func checkDatabase(h home.Home) api.Finding {
	if !(api.Local{Home: h}).Used() {
		return api.Finding{Check: api.CheckDatabase, Status: api.Absent, Detail: "the first session will make it"}
	}
	if err := store.Check(h.Database()); err != nil {
		// A new database beside the old sessions and worktrees would give out their ids again.
		return api.Fault(api.CheckDatabase, err, fmt.Sprintf("to start afresh, run muster shutdown, delete %s to end the sessions, and move all of %s away",
			home.Abbreviate(h.Sessions()), home.Abbreviate(h.Dir)))
	}
	return api.Sound(api.CheckDatabase, home.Abbreviate(h.Database())+" passes its integrity check")
}

func checkConfig(h home.Home, mistake error) api.Finding {
	path := home.Abbreviate(h.Config)
	if mistake != nil {
		return api.Fault(api.CheckConfiguration, mistake, "correct the file; until then only doctor and shutdown work")
	}
	if _, err := os.Stat(h.Config); err != nil {
		return api.Finding{Check: api.CheckConfiguration, Status: api.Absent, Detail: "the defaults apply; the file would be " + path}
	}
	return api.Sound(api.CheckConfiguration, path)
}

// checkFiles lets others see into the home itself, since all that is in it is private.
func checkFiles(h home.Home) (findings []api.Finding) {
	const othersWrite, othersUse fs.FileMode = 0o022, 0o077
	for _, path := range []string{h.Dir, h.Database(), h.Environments(), h.Sessions(), h.Run} {
		forbidden, letters := othersUse, "go="
		if path == h.Dir {
			forbidden, letters = othersWrite, "go-w"
		}
		switch info, err := os.Stat(path); {
		case os.IsNotExist(err):
		case err != nil:
			return []api.Finding{api.Fault("files", err, "set "+home.EnvHome+" to a directory of your own")}
		case info.Mode()&forbidden != 0:
			findings = append(findings, api.Fault("files", fmt.Errorf("%s is open to other users", path), textutil.CommandLine([]string{"chmod", letters, path})))
		}
	}
	if err := h.CheckRun(); err != nil && !os.IsNotExist(err) {
		findings = append(findings, api.Fault("files", err, textutil.CommandLine([]string{"rm", h.Run})))
	}
	if findings == nil {
		return []api.Finding{api.Sound("files", "state in "+home.Abbreviate(h.Dir)+", sockets in "+home.Abbreviate(h.Run))}
	}
	return findings
}
