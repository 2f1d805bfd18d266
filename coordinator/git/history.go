package git

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
)

const heads, remotes = "refs/heads/", "refs/remotes/"

// Branch returns the branch that is checked out, or "" if none is.
func (r Repo) Branch(ctx context.Context) string {
	ref, _ := r.ask(ctx, "symbolic-ref", "--quiet", "HEAD") // fails outside a repository too
	return strings.TrimPrefix(ref, heads)
}

// Tip returns a branch's commit, or "" if there is no such branch.
func (r Repo) Tip(ctx context.Context, branch string) (string, error) {
	return r.RefTip(ctx, heads+branch)
}

// RefTip is [Repo.Tip] for the full name of any ref.
func (r Repo) RefTip(ctx context.Context, ref string) (string, error) {
	// Unlike rev-parse, this does not take "main~1" for a branch.
	answer, err := r.ask(ctx, "for-each-ref", "--format=%(objectname) %(refname)", "--", ref)
	for line := range strings.SplitSeq(answer, "\n") {
		if commit, name, _ := strings.Cut(line, " "); name == ref {
			return commit, nil
		}
	}
	return "", err
}

// Branches lists the branches whose names are under a prefix such as "muster/", here and on the remotes as last fetched.
func (r Repo) Branches(ctx context.Context, prefix string) (names []string, err error) {
	refs, err := r.ask(ctx, "for-each-ref", "--format=%(refname)", "--", heads+prefix, remotes+"**/"+prefix+"**")
	for ref := range strings.FieldsSeq(refs) {
		name, local := strings.CutPrefix(ref, heads)
		if !local {
			name = ref[strings.LastIndex(ref, "/"+prefix)+1:] // a remote may have the prefix's name
		}
		names = append(names, name)
	}
	return names, err
}

// Head returns the commit that is checked out.
func (r Repo) Head(ctx context.Context) (string, error) { return r.Resolve(ctx, "HEAD") }

// HeadOrEmpty names what uncommitted changes are compared with, also before the first commit.
func (r Repo) HeadOrEmpty(ctx context.Context) (string, error) {
	head, err := r.ask(ctx, "rev-parse", "--quiet", "--verify", "HEAD")
	if answeredNo(err) {
		return r.EmptyTree(ctx)
	}
	return head, err
}

// Resolve returns the commit that a revision names.
func (r Repo) Resolve(ctx context.Context, rev string) (string, error) {
	return r.peel(ctx, rev, "commit")
}

// Tree returns a commit's tree.
func (r Repo) Tree(ctx context.Context, commit string) (string, error) {
	return r.peel(ctx, commit, "tree")
}

func (r Repo) peel(ctx context.Context, rev, kind string) (string, error) {
	id, err := r.ask(ctx, "rev-parse", "--quiet", "--verify", endOfOptions, rev+"^{"+kind+"}")
	if answeredNo(err) {
		return "", fmt.Errorf("there is no commit %s in %s", rev, r.Dir)
	}
	return id, err
}

// File returns a file's content in a commit.
func (r Repo) File(ctx context.Context, commit, path string) (string, error) {
	return r.ask(ctx, "cat-file", "blob", endOfOptions, commit+":"+path)
}

// FilesIn lists what a commit has in some folders, without what is below those. The top is ".".
func (r Repo) FilesIn(ctx context.Context, commit string, folders ...string) ([]string, error) {
	return r.list(ctx, append([]string{"ls-tree", "-z", "--name-only", "--full-tree", endOfOptions, commit}, folders...)...)
}

// Message returns a commit's message.
func (r Repo) Message(ctx context.Context, commit string) (string, error) {
	message, err := r.ask(ctx, "log", "--max-count=1", "--no-show-signature", "--format=%s%n%n%b", endOfOptions, commit, "--")
	return strings.TrimSpace(message), err
}

// Contains reports whether a commit is in another's history, or is that one.
func (r Repo) Contains(ctx context.Context, history, commit string) (bool, error) {
	err := r.do(ctx, "merge-base", "--is-ancestor", endOfOptions, commit, history)
	if answeredNo(err) {
		return false, nil
	}
	return err == nil, err
}

// MergeBase returns the last commit that base shares with a merge of the others.
func (r Repo) MergeBase(ctx context.Context, base string, others ...string) (string, error) {
	commit, err := r.ask(ctx, append([]string{"merge-base", endOfOptions, base}, others...)...)
	if answeredNo(err) {
		return "", fmt.Errorf("%s and %s have no history in common", base, others[0])
	}
	return commit, err
}

// Touching lists, oldest first, the commits after from and up to to that change
// any of some paths. Past the limit it leaves out the oldest.
func (r Repo) Touching(ctx context.Context, from, to string, paths []string, limit int) ([]string, error) {
	args := []string{"rev-list", "--reverse", "--max-count=" + strconv.Itoa(limit), endOfOptions, from + ".." + to, "--"}
	answer, err := r.ask(ctx, append(args, literal(paths)...)...)
	return strings.Fields(answer), err
}

// Commits lists, oldest first, the commits of a history that none of some others
// has, merges aside. Past the limit it leaves out the oldest.
func (r Repo) Commits(ctx context.Context, head string, without []string, limit int) ([]string, error) {
	args := []string{"rev-list", "--reverse", "--topo-order", "--no-merges", "--max-count=" + strconv.Itoa(limit), head, "--not"}
	answer, err := r.ask(ctx, append(append(args, without...), "--")...)
	return strings.Fields(answer), err
}

// Subjects lists those of a commit's latest ancestors, merges aside.
func (r Repo) Subjects(ctx context.Context, commit string, limit int) ([]string, error) {
	return r.list(ctx, "log", "-z", "--no-merges", "--no-show-signature", "--format=%s", "--max-count="+strconv.Itoa(limit), endOfOptions, commit, "--")
}

// FirstParent returns a commit's first parent, if it has one, and its own subject.
func (r Repo) FirstParent(ctx context.Context, commit string) (parent, subject string, err error) {
	answer, err := r.ask(ctx, "log", "--max-count=1", "--no-show-signature", "--format=%P%n%s", endOfOptions, commit, "--")
	parents, subject, _ := strings.Cut(answer, "\n")
	parent, _, _ = strings.Cut(parents, " ")
	return parent, subject, err
}

// TipWhen returns where a branch was moved for a reason, if its log still says so.
func (r Repo) TipWhen(ctx context.Context, branch, reason string) string {
	log, _ := r.ask(ctx, "log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", heads+branch, "--") // a log need not be kept
	for line := range strings.SplitSeq(log, "\n") {
		if commit, why, _ := strings.Cut(line, " "); why == reason {
			return commit
		}
	}
	return ""
}

// LastMadeOn returns the commit at which a history last took in a branch, if the branch's
// log says that it was made there, and so is not the history's own. The branch may have dropped it since.
// All that a remote-tracking branch has had counts as made there.
func (r Repo) LastMadeOn(ctx context.Context, ref, history string) string {
	commit, _ := r.ask(ctx, "merge-base", "--fork-point", ref, history) // a log need not be kept
	if commit == "" || strings.HasPrefix(ref, remotes) {
		return commit
	}
	made, _ := r.ask(ctx, "log", "--walk-reflogs", "--no-show-signature", "--format=%H", "--basic-regexp",
		"--grep-reflog=^commit", "--grep-reflog=^cherry-pick", "--grep-reflog=^revert", ref, "--")
	if !strings.Contains(made, commit) {
		return ""
	}
	return commit
}

// Sizes returns the size of each of some entries, in bytes. A submodule has none.
func (r Repo) Sizes(ctx context.Context, entries []Entry) ([]int64, error) {
	var ids strings.Builder
	for _, e := range entries {
		ids.WriteString(e.ID + "\n")
	}
	answer, err := r.feed(ctx, ids.String(), "cat-file", "--batch-check=%(objectsize)")
	sizes := make([]int64, len(entries))
	for i, line := range strings.Split(answer, "\n") {
		if size, missing := strconv.ParseInt(line, 10, 64); missing == nil {
			sizes[i] = size
		}
	}
	return sizes, err
}

// WriteFile writes a file's content in a commit, as a checkout would have it.
func (r Repo) WriteFile(ctx context.Context, out io.Writer, commit, path string) error {
	return r.stream(ctx, "", out, "cat-file", "--filters", commit+":"+path)
}

func literal(paths []string) []string {
	specs := make([]string, len(paths))
	for i, path := range paths {
		specs[i] = ":(literal)" + path
	}
	return specs
}

// MergedTree returns the tree that merging two commits would give, or "" if
// they conflict or git, before 2.38, cannot tell.
func (r Repo) MergedTree(ctx context.Context, ours, theirs string) string {
	tree, _ := r.ask(ctx, "merge-tree", "--write-tree", endOfOptions, ours, theirs) // both cases are errors
	return tree
}

// CheckBranchName refuses what cannot be a branch's name.
func (r Repo) CheckBranchName(ctx context.Context, branch string) error {
	err := r.do(ctx, "check-ref-format", heads+branch)
	if answeredNo(err) || strings.HasPrefix(branch, "-") {
		return fmt.Errorf("%q cannot be the name of a branch", branch)
	}
	return err
}

// MoveBranch moves a branch only if it is at from, where "" is no branch.
func (r Repo) MoveBranch(ctx context.Context, branch, from, to, reason string) error {
	return r.do(ctx, "update-ref", "-m", reason, "--", heads+branch, to, from)
}

// DeleteBranch deletes a branch only if it is at a commit.
func (r Repo) DeleteBranch(ctx context.Context, branch, at string) error {
	return r.do(ctx, "update-ref", "-d", "--", heads+branch, at)
}

// DeleteRef deletes a ref that is no branch, and that may be gone already, or be "".
func (r Repo) DeleteRef(ctx context.Context, ref string) error {
	if ref == "" {
		return nil
	}
	return r.do(ctx, "update-ref", "-d", "--", ref)
}

// Attach points HEAD at a branch, and changes no file.
func (r Repo) Attach(ctx context.Context, branch string) error {
	return r.do(ctx, "symbolic-ref", "HEAD", heads+branch)
}
