package proc

import (
	"os"
	"runtime"
	"slices"
	"strings"

	"muster/board"
)

// EnvSSH is set in an SSH login.
const EnvSSH = "SSH_CONNECTION"

// LacksKeychain reports whether a process comes from an SSH login to a Mac. The login keychain is
// locked there, and stays so for all that the process starts, whatever their environment.
func LacksKeychain(p board.Process) bool {
	return runtime.GOOS == "darwin" && Alive(p) && sets(environment(p.PID), EnvSSH)
}

// WouldGiveKeychain reports whether this process has the keychain that another lacks.
func WouldGiveKeychain(p board.Process) bool { return LacksKeychain(p) && onScreen(os.Environ()) }

// onScreen reports whether an environment is that of a terminal on the machine's own screen. A session's never is.
func onScreen(env []string) bool {
	return !sets(env, EnvSSH) && (sets(env, "TERM_PROGRAM") || sets(env, "__CFBundleIdentifier"))
}

func sets(env []string, name string) bool {
	return slices.ContainsFunc(env, func(entry string) bool { return strings.HasPrefix(entry, name+"=") })
}
