package workspace

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// lockfiles are patterns for the names of the files that pin dependencies.
var lockfiles = []string{
	"*.lock", "*.lockb", "*.lockfile", "*.lock.*", "*-lock.json", "*-lock.yaml", "*-lock.yml", "npm-shrinkwrap.json",
	"go.mod", "go.sum", "go.work.sum", "requirements*.txt", "pylock*.toml", "Package.resolved",
}

func isLockfile(file string) bool {
	return slices.ContainsFunc(lockfiles, func(pattern string) bool {
		matched, _ := path.Match(pattern, path.Base(file)) // the patterns are well formed
		return matched
	})
}

// setUp follows the recipe, as far as that has not been done.
func (t *worktree) setUp(ctx context.Context) error {
	if err := t.copyIn(ctx); err != nil || len(t.Recipe.Setup) == 0 {
		return err
	}
	done, err := t.notes.setUp().read()
	if err != nil {
		return err
	}
	fingerprint, err := t.setupFingerprint(ctx)
	if err != nil || slices.Contains(done, fingerprint) {
		return err
	}
	if err := t.notes.setUp().remove(); err != nil {
		return err
	}
	if err := t.generating(ctx, func() error { return t.runSetup(ctx) }); err != nil {
		return err
	}
	if fingerprint, err = t.setupFingerprint(ctx); err != nil { // setup may have rewritten a lockfile
		return err
	}
	return t.notes.setUp().write(fingerprint)
}

func (t *worktree) runSetup(ctx context.Context) error {
	for _, command := range t.Recipe.Setup {
		result, err := t.shell.run(ctx, t.Path, command)
		if err != nil {
			return err
		}
		if result.Passed() {
			continue
		}
		how := fmt.Sprintf("failed with exit status %d", result.Exit)
		if result.TimedOut {
			how = fmt.Sprintf("did not finish in %s", t.shell.timeout)
		}
		return errors.New(strings.TrimSpace(fmt.Sprintf("the setup command `%s` %s\n%s", command, how, result.Output)))
	}
	return nil
}

func (t *worktree) setupFingerprint(ctx context.Context) (string, error) {
	tracked, err := t.git.Tracked(ctx)
	if err != nil {
		return "", err
	}
	untracked, err := t.git.Untracked(ctx)
	if err != nil {
		return "", err
	}
	files := slices.DeleteFunc(append(tracked, untracked...), not(isLockfile))
	slices.Sort(files)
	sum := sha256.New()
	fmt.Fprintf(sum, "%q", t.Recipe.Setup)
	for _, file := range files {
		if data, err := os.ReadFile(filepath.Join(t.Path, file)); err == nil { // else as good as absent
			fmt.Fprintf(sum, "%q %x", file, sha256.Sum256(data))
		}
	}
	return hex.EncodeToString(sum.Sum(nil)), nil
}
