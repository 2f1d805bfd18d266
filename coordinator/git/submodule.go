package git

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Submodule is one that .gitmodules names, at the commit that the index records: in a conflict, ours.
type Submodule struct{ Name, Path, Commit string }

// Submodules lists those of the worktree whose top the directory is.
func (r Repo) Submodules(ctx context.Context) (all []Submodule, err error) {
	if _, err := os.Stat(filepath.Join(r.Dir, ".gitmodules")); err != nil {
		return nil, nil
	}
	// A file that git cannot read, as in a conflict, names none.
	settings, _ := r.list(ctx, "config", "-z", "--file", ".gitmodules", "--get-regexp", `^submodule\..*\.path$`)
	names := map[string]string{}
	for _, setting := range settings {
		if key, path, _ := strings.Cut(setting, "\n"); filepath.IsLocal(path) {
			names[filepath.Clean(path)] = strings.TrimSuffix(strings.TrimPrefix(key, "submodule."), ".path")
		}
	}
	if len(names) == 0 {
		return nil, nil
	}
	entries, err := r.Index(ctx, slices.Collect(maps.Keys(names))...)
	for _, e := range entries {
		if name := names[e.Path]; name != "" && e.Mode == ModeSubmodule && !e.Ancestor {
			all = append(all, Submodule{Name: name, Path: e.Path, Commit: e.ID})
			delete(names, e.Path)
		}
	}
	return all, err
}

// CloneSubmodule gets a submodule from its remote, as the person's own git would.
func (r Repo) CloneSubmodule(ctx context.Context, path string) error {
	return r.do(ctx, "submodule", "--quiet", "update", "--init", "--", ":(literal)"+path)
}

// InitLike makes the directory a repository with another's origin, tags and
// remote branches. It has none of that one's own branches, and no files yet.
func (r Repo) InitLike(ctx context.Context, other string) error {
	url, err := r.At(other).Setting(ctx, "remote.origin.url")
	if err != nil {
		return err
	}
	if err := r.do(ctx, "init", "--quiet"); err != nil {
		return err
	}
	if url != "" {
		if err := r.Set(ctx, "remote.origin.url", url); err != nil {
			return err
		}
		if err := r.Set(ctx, "remote.origin.fetch", "+refs/heads/*:refs/remotes/origin/*"); err != nil {
			return err
		}
	}
	return r.FetchLocal(ctx, other, "+refs/remotes/origin/*:refs/remotes/origin/*", "+refs/tags/*:refs/tags/*")
}

// FetchLocal fetches from a repository of the person's own, which git trusts less in a submodule.
func (r Repo) FetchLocal(ctx context.Context, dir string, what ...string) error {
	return r.with("protocol.file.allow=always").Fetch(ctx, dir, what...)
}

// Fetch fetches refs or commits or, with none, a remote's usual branches.
func (r Repo) Fetch(ctx context.Context, remote string, what ...string) error {
	args := []string{"fetch", "--quiet", "--no-tags", "--update-shallow", "--no-recurse-submodules", "--", remote}
	return r.with("protocol.version=2").do(ctx, append(args, what...)...)
}

// Detach checks out a commit, unless that would overwrite a change or an ignored file.
func (r Repo) Detach(ctx context.Context, commit string) error {
	return r.do(ctx, "checkout", "--quiet", "--detach", "--no-overwrite-ignore", commit, "--")
}

// SetRef points a ref at a commit.
func (r Repo) SetRef(ctx context.Context, ref, commit string) error {
	return r.do(ctx, "update-ref", "--", ref, commit)
}

// HasUnpushed reports whether HEAD, a branch or a stash has, or once had, a commit that no
// remote branch has, nor any ref under a prefix. The directory is a git directory.
func (r Repo) HasUnpushed(ctx context.Context, safe string) (bool, error) {
	commit, err := r.ask(ctx, "--git-dir=.", "--work-tree=.", // its own worktree may be gone
		"rev-list", "--max-count=1", "--exclude=refs/tags/*", "--exclude=refs/muster/*", "--all", "--reflog", "--not", "--remotes", "--glob="+safe+"*")
	return commit != "", err
}

// SubmoduleURLs returns, by name, where a commit, or with "" the index, says that its submodules are to be had.
func (r Repo) SubmoduleURLs(ctx context.Context, commit string) map[string]string {
	settings, _ := r.list(ctx, "config", "-z", "--blob", commit+":.gitmodules", "--get-regexp", `^submodule\..*\.url$`) // it may have none
	urls := map[string]string{}
	for _, setting := range settings {
		key, url, _ := strings.Cut(setting, "\n")
		urls[strings.TrimSuffix(strings.TrimPrefix(key, "submodule."), ".url")] = url
	}
	return urls
}

// FetchUntrusted fetches from a URL that a repository names, by the protocols that git allows a submodule.
func (r Repo) FetchUntrusted(ctx context.Context, url string, what ...string) error {
	r.Env = slices.Concat(r.Env, []string{"GIT_PROTOCOL_FROM_USER=0"})
	return r.Fetch(ctx, url, what...)
}

// Offers fails unless a clone could get a submodule's commit from a URL.
func (r Repo) Offers(ctx context.Context, url, commit string) error {
	dir, err := os.MkdirTemp("", "muster-fetch-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := r.At(dir).do(ctx, "init", "--quiet"); err != nil {
		return err
	}
	return r.At(dir).FetchUntrusted(ctx, url, commit)
}
