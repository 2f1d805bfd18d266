package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// These keep versions of files outside a repository, and compare with them.

func (o Object) MarshalText() ([]byte, error) { return []byte(o.mode + " " + o.ID), nil }

func (o *Object) UnmarshalText(text []byte) error {
	o.mode, o.ID, _ = strings.Cut(string(text), " ")
	return nil
}

// WritingTo returns the same git, which adds no object to its repository but puts them in a
// new folder. It also reads those of another folder, such as [Repo.Keep] fills.
func (r Repo) WritingTo(ctx context.Context, scratch, kept string) (Repo, error) {
	own, err := r.ask(ctx, "rev-parse", "--git-path", "objects")
	if err != nil {
		return r, err
	}
	if err := errors.Join(os.MkdirAll(filepath.Join(scratch, "info"), 0o700), os.MkdirAll(filepath.Join(kept, "pack"), 0o700)); err != nil {
		return r, err
	}
	r.objects = scratch
	return r, os.WriteFile(filepath.Join(scratch, "info", "alternates"), []byte(absolute(r.Dir, own)+"\n"+kept+"\n"), 0o600)
}

// Keep copies the contents of files to a folder, where nothing that is done to the repository can reach them.
func (r Repo) Keep(ctx context.Context, kept string, files []Object) error {
	var ids strings.Builder
	for _, o := range files {
		if o.IsFile() || o.IsLink() {
			ids.WriteString(o.ID + "\n")
		}
	}
	if ids.Len() == 0 {
		return nil
	}
	_, err := r.feed(ctx, ids.String(), "pack-objects", "--quiet", "--window=0", filepath.Join(kept, "pack", "pack"))
	return err
}

// EditsOfFiles lists the changes that [Repo.DiffFiles] shows. The new contents become objects only if they are to be stored.
func (r Repo) EditsOfFiles(ctx context.Context, own Dir, from string, hidden func(string) bool, store bool) ([]Edit, error) {
	r, done, err := r.onIndexOfFiles(ctx, own, hidden)
	if err != nil {
		return nil, err
	}
	defer done()
	paths, err := r.list(ctx, "diff-files", "-z", "--name-only", "--ignore-submodules=dirty")
	if err != nil {
		return nil, err
	}
	update := []string{"update-index", "--add", "--replace", "--remove"}
	if !store {
		update = append(update, "--info-only")
	}
	if err := r.withPaths(ctx, slices.Compact(paths), append(update, "-z", "--stdin")...); err != nil {
		return nil, err
	}
	return r.edits(ctx, "", "diff-index", "--cached", endOfOptions, from, "--")
}

// FilesAt returns what a commit has at some paths, unless that is a directory.
func (r Repo) FilesAt(ctx context.Context, commit string, paths []string) (map[string]Object, error) {
	const atOnce = 200 // paths on a command line
	files := map[string]Object{}
	for some := range slices.Chunk(paths, atOnce) {
		lines, err := r.list(ctx, append([]string{"ls-tree", "-z", "--full-tree", commit, "--"}, literal(some)...)...)
		if err != nil {
			return nil, err
		}
		for _, line := range lines { // such as "100644 blob <id>\t<path>"
			facts, path, _ := strings.Cut(line, "\t")
			if fields := strings.Fields(facts); fields[1] != "tree" {
				files[path] = Object{fields[0], fields[2]}
			}
		}
	}
	return files, nil
}

// TreeWith returns a commit's tree with some paths replaced. An object that does not exist removes its path.
func (r Repo) TreeWith(ctx context.Context, commit string, files map[string]Object) (string, error) {
	r, done, err := r.onScratchIndex()
	if err != nil {
		return "", err
	}
	defer done()
	r = r.with("core.sparseCheckout=false")
	var gone, lines []string
	for path, o := range files {
		if o.Exists() {
			lines = append(lines, o.mode+" "+o.ID+"\t"+path)
		} else {
			gone = append(gone, path)
		}
	}
	if err := r.do(ctx, "read-tree", commit); err != nil {
		return "", err
	}
	if err := errors.Join(r.Untrack(ctx, gone), r.withPaths(ctx, lines, "update-index", "-z", "--index-info")); err != nil {
		return "", err
	}
	return r.ask(ctx, "write-tree", "--missing-ok") // a partial clone lacks some
}

// EmptyTree returns the tree without files, which every repository has.
func (r Repo) EmptyTree(ctx context.Context) (string, error) {
	return r.ask(ctx, "hash-object", "-t", "tree", os.DevNull)
}

// Renames returns the paths that git takes some files to have been moved to, among some others.
func (r Repo) Renames(ctx context.Context, left, arrived map[string]Object) (map[string]string, error) {
	if len(left) == 0 || len(arrived) == 0 {
		return nil, nil
	}
	empty, err := r.EmptyTree(ctx)
	if err != nil {
		return nil, err
	}
	from, err := r.TreeWith(ctx, empty, left)
	if err != nil {
		return nil, err
	}
	to, err := r.TreeWith(ctx, empty, arrived)
	if err != nil {
		return nil, err
	}
	fields, err := r.list(ctx, "diff-tree", "-z", "-r", "--name-status", "--find-renames", "--diff-filter=R", from, to)
	moves := map[string]string{}
	for move := range slices.Chunk(fields, 3) { // a status, and the two paths
		moves[move[1]] = move[2]
	}
	return moves, err
}

// Rebased returns a file as it would be if its change had been made to another version. Wherever the
// two collide, and in all that cannot be merged line by line, that other version stays as it is.
func (r Repo) Rebased(ctx context.Context, change Edit, onto Object) Object {
	old, changed := change.Old, change.New
	switch {
	case old == onto:
		return changed
	case changed.ID == onto.ID && old.mode == changed.mode, !old.Exists() || !changed.IsFile() || !onto.IsFile() || !old.IsFile():
		return onto
	}
	merged := onto
	if old.mode != changed.mode {
		merged.mode = changed.mode
	}
	if old.ID == onto.ID {
		merged.ID = changed.ID
	} else if id, err := r.mergeFile(ctx, changed, old, onto); err == nil {
		merged.ID = id
	}
	return merged
}

// mergeFile takes ours, the ancestor and theirs.
func (r Repo) mergeFile(ctx context.Context, versions ...Object) (string, error) {
	dir, err := os.MkdirTemp("", "muster-merge-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	var paths []string
	for _, o := range versions {
		file, err := os.CreateTemp(dir, "")
		if err != nil {
			return "", err
		}
		if err := errors.Join(r.stream(ctx, "", file, "cat-file", "blob", o.ID), file.Close()); err != nil {
			return "", err
		}
		paths = append(paths, file.Name())
	}
	if err := r.do(ctx, append([]string{"merge-file", "--theirs"}, paths...)...); err != nil {
		return "", err
	}
	return r.ask(ctx, "hash-object", "-w", "--no-filters", "--", paths[0])
}
