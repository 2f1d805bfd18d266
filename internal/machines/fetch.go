package machines

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"muster/board"
	"muster/internal/relay"
	"muster/internal/textutil"
)

// fetchTimeout bounds a fetch.
const fetchTimeout = 30 * time.Minute

// Fetched is a far branch, as the repository here now has it.
type Fetched struct {
	// Ref is the remote-tracking branch, such as "box/muster/w4-limits".
	Ref string `json:"ref"`
	// Branch is the branch of its own name, or "" if that name means something else here.
	Branch string `json:"branch"`
	Commit string `json:"commit"`
}

// Fetch brings a branch of a repository there into the one that holds the working directory. The far side
// chooses the name, so a branch here is only made, or moved on from where the last fetch left it.
func (m *Machine) Fetch(ctx context.Context, repo, branch string) (f Fetched, err error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	if _, err := git(ctx, nil, "rev-parse", "--git-dir"); err != nil {
		return f, board.Refuse(board.Invalid, "there is no repository here to fetch into: %s", err)
	}
	head, tracking := "refs/heads/"+branch, "refs/remotes/"+m.Name+"/"+branch
	if _, err := git(ctx, nil, "check-ref-format", head); err != nil || strings.HasPrefix(branch, "-") {
		return f, fmt.Errorf("%q is not the name of a branch", words(branch))
	}
	before := commitOf(ctx, tracking)
	if err := m.fetch(ctx, repo, "+"+head+":"+tracking); err != nil {
		return f, err
	}
	f = Fetched{Ref: m.Name + "/" + branch, Commit: commitOf(ctx, tracking)}
	if own := commitOf(ctx, head); own == f.Commit {
		f.Branch = branch
	} else if commitOf(ctx, branch) == "" || own != "" && own == before && mayMove(ctx, branch, own, f.Commit) {
		if _, err := git(ctx, nil, "branch", "--force", "--no-track", "--", branch, f.Commit); err == nil { // it may be checked out
			f.Branch = branch
		}
	}
	return f, nil
}

// mayMove lets only muster's own branches be rewritten. The commits that any other would lose may have been made here.
func mayMove(ctx context.Context, branch, from, to string) bool {
	_, err := git(ctx, nil, "merge-base", "--is-ancestor", from, to)
	return err == nil || strings.HasPrefix(branch, board.BranchPrefix)
}

// fetch joins git to the far side's upload-pack by a pair of sockets.
func (m *Machine) fetch(ctx context.Context, repo, refspec string) error {
	stream, err := over(ctx, m, func(l *relay.Link) (net.Conn, error) { return l.Repository(ctx, repo) })
	if err != nil {
		return err
	}
	defer stream.Close()
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err != nil {
		return err
	}
	unix.CloseOnExec(pair[0])
	unix.CloseOnExec(pair[1])
	ours, theirs := os.NewFile(uintptr(pair[0]), "ours"), os.NewFile(uintptr(pair[1]), "git's")
	defer ours.Close()
	defer theirs.Close()
	go func() { _, _ = io.Copy(stream, ours) }() // git says how it went
	go func() { _, _ = io.Copy(ours, stream); _ = unix.Shutdown(pair[0], unix.SHUT_WR) }()
	_, err = git(ctx, theirs, "-c", "protocol.fd.allow=always", "fetch", "--quiet", "--no-tags", "--no-recurse-submodules",
		"--no-write-fetch-head", "--no-auto-gc", "--", "fd::3", refspec)
	if l, status, _ := m.current(); err != nil && l == nil {
		return board.Refuse(board.Unreachable, "%s", status.Describe(m.Name))
	}
	return err
}

func commitOf(ctx context.Context, name string) string {
	commit, _ := git(ctx, nil, "rev-parse", "--quiet", "--verify", name+"^{commit}") // empty if there is none
	return commit
}

// git runs in the working directory, with an extra file as descriptor 3.
func git(ctx context.Context, extra *os.File, args ...string) (string, error) {
	cmd, stderr := exec.CommandContext(ctx, "git", args...), textutil.ClipEnds(maxComplaint)
	cmd.Stderr, cmd.ExtraFiles, cmd.WaitDelay = stderr, []*os.File{extra}, exitPatience
	said, err := cmd.Output()
	if complaint := words(stderr.String()); err != nil && complaint != "" {
		err = errors.New("git says: " + complaint)
	}
	return strings.TrimSpace(string(said)), err
}
