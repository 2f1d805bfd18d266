package git

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"muster/internal/textutil"
)

var plainDiff = []string{
	"diff", "--patch", "--no-color", "--no-ext-diff", "--no-textconv", "--find-renames",
	"--submodule=short", "--src-prefix=a/", "--dst-prefix=b/",
}

// Diff returns at most limit bytes of the changes between two commits.
func (r Repo) Diff(ctx context.Context, from, to string, limit int) (string, error) {
	return r.diff(ctx, limit, endOfOptions, from, to, "--")
}

// asPattern escapes a path. A pattern has no way to spell a line break.
var asPattern = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "#", `\#`, "\n", "?")

// WriteDiff writes all the changes between two commits behind their summary, with
// some files first. No attribute of a worktree can pass text off as binary.
func (r Repo) WriteDiff(ctx context.Context, out io.Writer, common Dir, from, to string, first []string) error {
	r, done, err := r.onScratchIndex()
	if err != nil {
		return err
	}
	defer done()
	r.Dir = filepath.Dir(r.index)
	var order strings.Builder
	for _, path := range first {
		order.WriteString(asPattern.Replace(path) + "\n")
	}
	if err := os.WriteFile(filepath.Join(r.Dir, "order"), []byte(order.String()), 0o600); err != nil {
		return err
	}
	return r.stream(ctx, "", out, slices.Concat([]string{"--git-dir=" + string(common), "--work-tree=."}, plainDiff,
		[]string{"--stat=120", "--stat-count=200", "--ignore-submodules=none", "-Oorder", endOfOptions, from, to, "--"})...)
}

// Generated returns those of some paths that the attributes mark as generated, vendored or not to be diffed.
func (r Repo) Generated(ctx context.Context, paths []string) (generated []string, err error) {
	answer, err := r.feed(ctx, strings.Join(paths, "\x00"), "check-attr", "-z", "--stdin", "linguist-generated", "linguist-vendored", "diff")
	for fact := range slices.Chunk(strings.Split(answer, "\x00"), 3) { // a path, an attribute and its value
		if len(fact) == 3 && (fact[1] == "diff" && fact[2] == "unset" || fact[1] != "diff" && (fact[2] == "set" || fact[2] == "true")) {
			generated = append(generated, fact[0])
		}
	}
	return generated, err
}

// DiffFiles returns at most limit bytes of the changes from a commit or a tree to the worktree's
// files, tracked or not, less the untracked ones that hidden picks.
func (r Repo) DiffFiles(ctx context.Context, own Dir, from string, hidden func(string) bool, limit int) (string, error) {
	// A file that could use up the limit alone counts as binary, and so does not hide the rest.
	r, done, err := r.with("core.bigFileThreshold="+strconv.Itoa(limit)).onIndexOfFiles(ctx, own, hidden)
	if err != nil {
		return "", err
	}
	defer done()
	return r.diff(ctx, limit, endOfOptions, from, "--")
}

// onIndexOfFiles returns the same git with a copy of the index in own, which names the untracked files too, until done.
func (r Repo) onIndexOfFiles(ctx context.Context, own Dir, hidden func(string) bool) (_ Repo, _ func(), err error) {
	r, done, err := r.onScratchIndex()
	if err != nil {
		return r, nil, err
	}
	defer func() {
		if err != nil {
			done()
		}
	}()
	if err := copyIndex(filepath.Join(string(own), "index"), r.index); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return r, nil, err
	}
	untracked, err := r.Untracked(ctx)
	if err != nil {
		return r, nil, err
	}
	// A path that cannot be added, such as an empty repository, must not hide the rest.
	if err := r.do(ctx, "add", "--all", "--intent-to-add", "--ignore-errors"); err != nil && !answeredNo(err) {
		return r, nil, err
	}
	var unwanted []string
	for _, path := range untracked {
		if hidden(path) {
			unwanted = append(unwanted, strings.TrimSuffix(path, "/"))
		}
	}
	return r, done, r.Untrack(ctx, unwanted)
}

// TreeOfFiles returns the tree of what [Repo.DiffFiles] looks at, less any nested repository. The index stays as it is.
func (r Repo) TreeOfFiles(ctx context.Context, own Dir, hidden func(string) bool) (string, error) {
	r, done, err := r.onScratchIndex()
	if err != nil {
		return "", err
	}
	defer done()
	if err := copyIndex(filepath.Join(string(own), "index"), r.index); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	untracked, err := r.Untracked(ctx)
	if err != nil {
		return "", err
	}
	untracked = slices.DeleteFunc(untracked, func(path string) bool { return hidden(path) || strings.HasSuffix(path, "/") })
	if err := errors.Join(r.StageTracked(ctx), r.Track(ctx, untracked)); err != nil {
		return "", err
	}
	return r.WriteTree(ctx)
}

func (r Repo) diff(ctx context.Context, limit int, args ...string) (string, error) {
	out := textutil.ClipStart(limit)
	if err := r.stream(ctx, "", out, slices.Concat(plainDiff, args)...); err != nil {
		return "", err
	}
	return out.String(), nil
}

// Patch returns the changes from the index to the tracked files, for [Repo.Apply].
func (r Repo) Patch(ctx context.Context) (string, error) {
	patch, err := r.ask(ctx, slices.Concat(plainDiff, []string{"--binary", "--unified=3", "--ignore-submodules=all"})...)
	if patch == "" {
		return "", err
	}
	return patch + "\n", err
}

// Apply applies a patch to the files, wholly or not at all.
func (r Repo) Apply(ctx context.Context, patch string) error {
	return r.stream(ctx, patch, io.Discard, "apply", "--whitespace=nowarn")
}
