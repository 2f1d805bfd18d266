package rig

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"muster/host/agent"
)

// programs holds what this process's tests run: bin has muster and the
// stand-in, and tools has the system's programs.
var programs string

// root is the module's directory.
var root string

var otherBinary = flag.String("muster", "", "test this binary in place of a build of the working tree")

// Main runs a package's tests. Call it from TestMain.
func Main(m *testing.M) {
	var err error
	if programs, err = os.MkdirTemp("", "muster-rig-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(programs)
	m.Run()
}

// RaiseParallelism lets more tests run at once than there are cores, for a
// package whose tests mostly wait. Call it before [Main]; -parallel overrides it.
func RaiseParallelism() {
	const testsPerCore = 3
	if err := flag.Set("test.parallel", strconv.Itoa(testsPerCore*runtime.GOMAXPROCS(0))); err != nil {
		panic(err)
	}
}

// Binary returns the path of the muster that tests run. It has crash points.
func Binary() string { return filepath.Join(programs, "bin", "muster") }

// Standin returns the path of the stand-in agent.
func Standin() string { return filepath.Join(programs, "bin", "standin") }

// Race reports whether the tests, and so the programs, have the race detector.
func Race() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// prepare runs inside the first test rather than in [Main], because only then
// does go test note which files a cached result depends on.
var prepare = sync.OnceValue(func() error {
	if programs == "" {
		return errors.New("the package's TestMain must call rig.Main")
	}
	module, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return fmt.Errorf("go env: %w", err)
	}
	root = filepath.Dir(strings.TrimSpace(string(module)))
	err = errors.Join(dependOn(root), build(root, filepath.Dir(Binary()), nil, "muster", "muster/internal/testing/rig/standin"), linkTools())
	if err == nil && *otherBinary != "" {
		return copyProgram(*otherBinary, Binary())
	}
	return err
})

// dependOn lists the module's directories, so that any edit runs the tests again.
func dependOn(root string) error {
	return filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != root && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		return nil
	})
}

// build keeps the binaries in a cache, where go build links them only after a
// change. It does touch them each time, and muster tells builds apart by their
// times, so tests run copies.
func build(module, into string, flags []string, packages ...string) error {
	flags = append([]string{"build", "-buildvcs=false", "-tags=crashpoints"}, flags...)
	if Race() {
		flags = append(flags, "-race")
	}
	cache := cacheFor(module, flags)
	lock := flock.New(filepath.Join(cache, "lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	cmd := exec.Command("go", slices.Concat(flags, []string{"-o", cache + "/"}, packages)...)
	cmd.Dir = module
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, output)
	}
	for _, pkg := range packages {
		name := filepath.Base(pkg)
		if err := copyProgram(filepath.Join(cache, name), filepath.Join(into, name)); err != nil {
			return err
		}
	}
	return nil
}

// cacheFor returns a directory that outlasts the tests, if the user has a cache.
func cacheFor(key ...any) string {
	cache, err := os.UserCacheDir()
	cache = filepath.Join(cache, "muster-rig", fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, key...))))
	if err != nil || os.MkdirAll(cache, 0o700) != nil {
		return programs
	}
	return cache
}

// linkTools gathers the system's programs, and leaves out any real agent.
func linkTools() error {
	tools := filepath.Join(programs, "tools")
	if err := os.Mkdir(tools, 0o700); err != nil {
		return err
	}
	paths, _ := filepath.Glob("/usr/bin/*") // these patterns are well formed
	more, _ := filepath.Glob("/bin/*")
	for _, name := range []string{"git", "git-crypt", "tmux", "bwrap", "socat"} {
		if path, err := exec.LookPath(name); err == nil {
			more = append(more, path)
		}
	}
	for _, path := range append(paths, more...) {
		if _, isAgent := agent.Find(filepath.Base(path)); isAgent {
			continue
		}
		if err := os.Symlink(path, filepath.Join(tools, filepath.Base(path))); err != nil && !os.IsExist(err) {
			return err
		}
	}
	return nil
}

// NewerBinary returns a copy of muster that counts as a later build.
func (r *Rig) NewerBinary() string {
	r.T.Helper()
	path := filepath.Join(r.Root, "newer", "muster")
	r.Check(copyProgram(Binary(), path))
	return path
}

// ReleaseBinary builds muster as a release with that version, and returns its path.
func (r *Rig) ReleaseBinary(version string) string {
	r.T.Helper()
	dir := filepath.Join(r.Root, version)
	r.Check(build(root, dir, []string{"-ldflags=-s -X muster/internal/build.version=" + version}, "muster"))
	return filepath.Join(dir, "muster")
}

// EarlierBinary builds muster as it was at a commit, and returns its path. It
// skips the test if the module's history does not have that commit.
func (r *Rig) EarlierBinary(commit string) string {
	r.T.Helper()
	if exec.Command("git", "-C", root, "cat-file", "-e", commit+"^{commit}").Run() != nil {
		r.T.Skipf("the git history does not have %s", commit)
	}
	source, err := sourceAt(commit)
	r.Check(err)
	path := filepath.Join(r.Root, commit, "muster")
	r.Check(build(source, filepath.Dir(path), nil, "muster"))
	r.Check(os.Chtimes(path, time.Time{}, time.Unix(1e9, 0))) // which makes it the older build
	return path
}

// sourceAt returns a directory with a commit's files.
func sourceAt(commit string) (string, error) {
	cache := cacheFor(commit)
	lock := flock.New(filepath.Join(cache, "lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	source, partial := filepath.Join(cache, commit), filepath.Join(cache, "partial")
	if _, err := os.Stat(source); err == nil {
		return source, nil
	}
	archive, err := exec.Command("git", "-C", root, "archive", "--format=zip", commit).Output()
	if err != nil {
		return "", fmt.Errorf("git archive: %w", err)
	}
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return "", err
	}
	if err := errors.Join(os.RemoveAll(partial), os.CopyFS(partial, files)); err != nil {
		return "", err
	}
	return source, os.Rename(partial, source)
}
