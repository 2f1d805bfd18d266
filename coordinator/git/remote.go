package git

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strconv"
	"strings"

	"muster/internal/home"
)

// Remotes lists the repository's remotes.
func (r Repo) Remotes(ctx context.Context) ([]string, error) {
	names, err := r.ask(ctx, "remote")
	return strings.Fields(names), err
}

// Tracking takes a name such as origin/main for a remote-tracking branch, which need not have been fetched
// yet. It returns no remote if the name cannot be one. A remote's HEAD, or its name alone, is its default branch.
func (r Repo) Tracking(ctx context.Context, name string) (remote, tracking string, err error) {
	name = strings.TrimPrefix(strings.TrimPrefix(name, remotes), "remotes/") // as git branch --all has it
	all, err := r.Remotes(ctx)
	for _, candidate := range all {
		if strings.HasPrefix(name+"/", candidate+"/") && len(candidate) > len(remote) {
			remote = candidate
		}
	}
	if remote != "" && (name == remote || name == remote+"/HEAD") {
		ref, _ := r.ask(ctx, "symbolic-ref", "--quiet", remotes+remote+"/HEAD") // only a clone has it
		name = strings.TrimPrefix(ref, remotes)
	}
	if branch, ok := strings.CutPrefix(name, remote+"/"); !ok || remote == "" || r.CheckBranchName(ctx, branch) != nil {
		return "", "", err
	}
	return remote, name, err
}

// BehindUpstream returns a branch's upstream, and how many of its commits the branch lacks.
func (r Repo) BehindUpstream(ctx context.Context, branch string) (upstream string, commits int) {
	answer, _ := r.ask(ctx, "for-each-ref", "--format=%(upstream) %(upstream:short)", "--", heads+branch) // in doubt, nothing is said
	ref, upstream, _ := strings.Cut(answer, " ")
	if ref != "" {
		commits, _ = r.Lacks(ctx, heads+branch, ref) // the upstream may be gone
	}
	return upstream, commits
}

// Lacks counts the commits of another history that one does not have.
func (r Repo) Lacks(ctx context.Context, history, other string) (int, error) {
	count, err := r.ask(ctx, "rev-list", "--count", endOfOptions, history+".."+other, "--")
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(count)
}

// PushRemote returns the remote to which git would push a branch. Where git would find
// none, it is the only remote, or else the one that a base branch follows, or else "".
func (r Repo) PushRemote(ctx context.Context, branch, base string) (string, error) {
	for _, key := range []string{"branch." + branch + ".pushRemote", "remote.pushDefault", "branch." + branch + ".remote"} {
		if remote, err := r.Setting(ctx, key); err != nil || remote != "" && remote != "." { // "." is the repository itself
			return remote, err
		}
	}
	all, err := r.Remotes(ctx)
	switch {
	case slices.Contains(all, "origin"):
		return "origin", nil
	case len(all) == 1:
		return all[0], nil
	}
	if remote, _ := r.Setting(ctx, "branch."+base+".remote"); slices.Contains(all, remote) { // the same file has just been read
		return remote, nil
	}
	return "", err
}

// ForkOwner returns the owner of the repository that a remote pushes to, if a pull request
// may be opened in somebody else's: that of another remote, or of GH_REPO. Otherwise it is "".
func (r Repo) ForkOwner(ctx context.Context, remote string) string {
	address := func(remote, key string) string {
		value, _ := r.Setting(ctx, "remote."+remote+"."+key) // the push says what is wrong
		return value
	}
	owner := ownerIn(cmp.Or(address(remote, "pushurl"), address(remote, "url"), remote))
	all, _ := r.Remotes(ctx) // as above
	others := []string{path.Base(path.Dir(cmp.Or(home.Getenv(r.Env, "GH_REPO"), owner+"/")))}
	for _, name := range all {
		others = append(others, ownerIn(address(name, "url")))
	}
	if slices.ContainsFunc(others, func(other string) bool { return other != "" && !strings.EqualFold(other, owner) }) {
		return owner
	}
	return ""
}

// ownerIn returns the owner in an address such as git@host:owner/name or https://host/owner/name. A path has none.
func ownerIn(address string) string {
	if host, _, far := strings.Cut(address, ":"); !far || host == "file" || strings.Contains(host, "/") {
		return ""
	}
	parts := strings.FieldsFunc(address, func(r rune) bool { return r == '/' || r == ':' })
	if len(parts) < 3 {
		return ""
	}
	return parts[len(parts)-2]
}

// DefaultBranch returns origin's default branch, as it was last heard of, or "".
func (r Repo) DefaultBranch(ctx context.Context) string {
	const origin = "refs/remotes/origin/"
	ref, _ := r.ask(ctx, "symbolic-ref", "--quiet", origin+"HEAD") // only a clone has it
	return strings.TrimPrefix(ref, origin)
}

// Push moves a remote's branch of the same name forward, and never anywhere else.
func (r Repo) Push(ctx context.Context, remote, branch string) error {
	return r.do(ctx, "push", "--quiet", "--no-follow-tags", "--", remote, heads+branch+":"+heads+branch)
}
