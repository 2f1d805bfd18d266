package workspace

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"muster/coordinator/inspect"
	"muster/internal/home"
)

// The files that pin dependencies, and those that declare them, by name and by ending.
var (
	lockfiles       = []string{"npm-shrinkwrap.json", "go.sum", "go.work.sum", "Package.resolved", "pylock.toml"}
	lockfileEndings = []string{".lock", ".lockb", ".lockfile", ".lock.json", ".lock.hcl", ".locked", "-lock.json", "-lock.yaml", "-lock.yml"}
	manifests       = []string{
		"package.json", "pnpm-workspace.yaml", ".npmrc", ".yarnrc.yml", "deno.json", "go.mod", "go.work", "Cargo.toml",
		"pyproject.toml", "setup.py", "setup.cfg", "Pipfile", "environment.yml", "pixi.toml", "Gemfile", "mix.exs", "composer.json",
		"pom.xml", "Package.swift", "Podfile", "pubspec.yaml", "vcpkg.json", "conanfile.txt", "conanfile.py", "deps.edn",
		".tool-versions", "mise.toml",
	}
	manifestEndings = []string{".gemspec", ".gradle", ".gradle.kts", ".csproj", ".cabal"}
)

func named(file string, names, endings []string) bool {
	name := path.Base(file)
	return slices.Contains(names, name) || slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

func isLockfile(file string) bool { return named(file, lockfiles, lockfileEndings) }

func isManifest(file string) bool {
	return named(file, manifests, manifestEndings) || strings.Contains(file, "requirements") && strings.HasSuffix(file, ".txt")
}

// setupInputs identifies the setup commands, the scripts that they run, and the lockfiles and manifests.
func (t *worktree) setupInputs(in *inventory) hash.Hash {
	sum := sha256.New()
	if len(t.RepoConfig.Setup) > 0 {
		fmt.Fprintf(sum, "%q", t.RepoConfig.Setup)
		scripts := inspect.Scripts(t.RepoConfig.Setup, ".")
		hashFiles(sum, t.Path, in.matching(func(file string) bool { return isLockfile(file) || isManifest(file) || slices.Contains(scripts, file) }))
		if t.setupNamesPort(scripts) {
			fmt.Fprint(sum, home.Getenv(t.shell.env, home.EnvPort))
		}
	}
	return sum
}

// maxHashedBytes is the size past which a file's stamp stands for its content.
const maxHashedBytes = 16 << 20

// hashFiles takes a file that cannot be read for absent.
func hashFiles(sum io.Writer, top string, files []string) {
	for _, file := range files {
		switch info, err := os.Stat(filepath.Join(top, file)); {
		case err != nil:
		case info.Size() > maxHashedBytes || !info.Mode().IsRegular():
			fmt.Fprintf(sum, "%q %s", file, stampOf(info))
		default:
			data, _ := os.ReadFile(filepath.Join(top, file))
			fmt.Fprintf(sum, "%q %t %x", file, info.Mode()&0o100 != 0, sha256.Sum256(data))
		}
	}
}

func digest(sum hash.Hash) string { return hex.EncodeToString(sum.Sum(nil)) }

// setUp follows the repo config in a writer's worktree, as far as that has not been done.
func (t *worktree) setUp(ctx context.Context) error {
	if err := t.copyOnce(ctx); err != nil || len(t.RepoConfig.Setup) == 0 {
		return err
	}
	done, err := t.notes.setUp().read()
	if err != nil {
		return err
	}
	in, err := t.inventory(ctx)
	if err != nil {
		return err
	}
	inputs := digest(t.setupInputs(in))
	if slices.Contains(done, inputs) {
		return nil
	}
	if err := errors.Join(t.notes.setUp().remove(), t.saveEdits(in)); err != nil {
		return err
	}
	if err := t.making(ctx, func() error { return t.runSetup(ctx) }); err != nil {
		return err
	}
	return t.notes.setUp().write(inputs)
}

// copyOnce leaves a writer the copies that it has, even if it has deleted one.
func (t *worktree) copyOnce(ctx context.Context) error {
	done, err := t.notes.copied().read()
	if err != nil || slices.Equal(done, t.RepoConfig.Copy) {
		return err
	}
	files, err := t.filesToCopy(ctx)
	if err != nil {
		return err
	}
	if err := t.making(ctx, func() error { return t.copyIn(files) }); err != nil {
		return err
	}
	return t.notes.copied().write(t.RepoConfig.Copy...)
}

func (t *worktree) runSetup(ctx context.Context) error {
	for _, command := range t.RepoConfig.Setup {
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
