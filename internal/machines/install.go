package machines

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"runtime"
	"strings"
	"time"

	"muster/board"
	"muster/internal/build"
)

// installTimeout bounds the copying of the binary.
const installTimeout = 10 * time.Minute

// The install script's own lines.
const (
	markReady     = "muster-ready"
	markInstalled = "muster-installed"
	markFailed    = "muster-failed " // then why
)

// installScript takes a binary from its input, and puts it in place only if it is whole and runs. The file's
// time is the build's, by which muster tells the newer of two. Any command of a newer muster replaces the coordinator.
func installScript(program string, binary []byte) string {
	return inLogin(fmt.Sprintf(`program=%s
case $program in */*) ;; *) program=$(command -v "$program") || program=$HOME/.local/bin/%s ;; esac
new=$program.new$$
trap 'rm -f "$new"' EXIT; trap exit HUP PIPE TERM
fail() { printf '\n%s%%s\n' "$1"; exit; }
mkdir -p "${program%%/*}/" && true >"$new" && [ ! -d "$program" ] || fail "$program cannot be written"
printf '\n%s\n'
head -c %d >"$new" || fail "there is no room for $program"
sum=$(sha256sum <"$new" || shasum -a 256 <"$new") || fail "it has neither sha256sum nor shasum to check the copy with"
[ "${sum%%%% *}" = %x ] || fail "the copy arrived damaged"
chmod 755 "$new" && TZ=UTC0 touch -t %s "$new" || fail "$program cannot be written"
said=$("$new" --version 2>&1) || fail "this binary does not run there; build one there from the source: $(echo $said)"
mv -f "$new" "$program" || fail "$program cannot be replaced"
said=$("$program" status --machine local 2>&1) || fail "it is in place, but does not start: $(echo $said)"
printf '\n%s\n'
`, farPath(cmp.Or(program, defaultProgram)), quote(program), markFailed, markReady, len(binary), sha256.Sum256(binary),
		build.Running().Time.UTC().Format("200601021504.05"), markInstalled))
}

// Install copies this binary to the machine, and has it take over from an older coordinator. Sessions go on.
func (m *Machine) Install(ctx context.Context) error {
	status, err := m.Reach(ctx)
	here := runtime.GOOS + "/" + runtime.GOARCH
	switch {
	case err != nil && status.State != NotInstalled && status.State != UpgradeThere:
		return err
	case status.Platform != here && status.Platform != "": // without uname, the script finds out whether it runs
		system, processor, _ := strings.Cut(status.Platform, "/")
		return board.Refuse(board.Invalid, "%s is %s, and this muster is built for %s; put the release for %[2]s at %[4]s there, or build one there from the source (GOOS=%s GOARCH=%s, with cgo)",
			m.Name, status.Platform, here, cmp.Or(m.entry.Program, defaultProgram), system, processor)
	}
	if l, _, _ := m.current(); l != nil {
		defer l.Close() // the next call reaches the new binary
		if l.Newer() {
			return board.Refuse(board.Invalid, "%s has muster %s, which is newer than this one, %s; upgrade this one", m.Name, status.Version, build.Version())
		}
	}
	binary, err := os.ReadFile(build.Executable())
	if err != nil {
		return err
	}
	return m.copy(ctx, binary)
}

func (m *Machine) copy(ctx context.Context, binary []byte) error {
	ctx, cancel := context.WithTimeout(ctx, installTimeout)
	defer cancel()
	p, err := m.start(ctx, installScript(m.entry.Program, binary))
	if err != nil {
		return err
	}
	defer p.Close()
	defer context.AfterFunc(ctx, func() { p.Close() })()
	var status Status
	mark, why := p.awaitMark(&status, markReady, markFailed)
	if mark == markReady {
		_, _ = p.Write(binary) // the script says why it took no more
		p.stdin.Close()
		mark, why = p.awaitMark(&status, markInstalled, markFailed)
	}
	switch mark {
	case markInstalled:
		return nil
	case markFailed:
		return fmt.Errorf("cannot install muster on %s: %s", m.Name, words(why))
	}
	return board.Refuse(board.Unreachable, "%s", status.Describe(m.Name))
}
