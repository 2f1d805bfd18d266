package workspace

import (
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// wellKnownCaches are folders that hold only what a tool can make again. Names such as
// build and dist are not among them, because people keep their own files there too.
var wellKnownCaches = []string{
	"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".tox", ".venv",
	"node_modules", ".next", ".nuxt", ".svelte-kit", ".turbo", ".parcel-cache",
	".gradle", ".dart_tool", ".zig-cache",
}

// cacheSignature begins a CACHEDIR.TAG.
const cacheSignature = "Signature: 8a477f597d28d172789f06886806bc55"

// kept reports whether the repo config's keep names a path itself.
func (t *worktree) kept(name string) bool { return matchesAny(t.RepoConfig.Keep, name) }

// caches returns a function that gives the outermost cache that a path is, or is in, or "".
func (t *worktree) caches() func(string) string {
	known := map[string]string{".": ""}
	var cacheOf func(string) string
	cacheOf = func(name string) string {
		cache, seen := known[name]
		if !seen {
			if cache = cacheOf(path.Dir(name)); cache == "" && (t.kept(name) || isCacheFolder(filepath.Join(t.Path, name))) {
				cache = name
			}
			known[name] = cache
		}
		return cache
	}
	return func(name string) string { return cacheOf(strings.TrimSuffix(name, "/")) }
}

func isCacheFolder(dir string) bool {
	if !isDir(dir) {
		return false
	}
	if slices.Contains(wellKnownCaches, filepath.Base(dir)) {
		return true
	}
	tag := filepath.Join(dir, "CACHEDIR.TAG")
	if info, err := os.Lstat(tag); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(tag)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, int64(len(cacheSignature)))) // what cannot be read is no tag
	return string(start) == cacheSignature
}
