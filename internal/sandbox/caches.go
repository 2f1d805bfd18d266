package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"muster/internal/home"
	"muster/internal/proc"
)

// cache is a folder in which a toolchain keeps what it has fetched or built.
type cache struct {
	program string
	// variable moves the folder. In the default, ~ is the person's home and $CACHE their folder for caches.
	variable, folder string
	// parts are the caches inside a folder that also holds programs or settings.
	parts []string
}

var caches = []cache{
	{"go", "GOCACHE", "$CACHE/go-build", nil},
	{"go", "GOMODCACHE", "", nil},
	{"go", "GOPATH", "~/go", []string{"pkg"}},
	{"golangci-lint", "GOLANGCI_LINT_CACHE", "$CACHE/golangci-lint", nil},
	{"staticcheck", "STATICCHECK_CACHE", "$CACHE/staticcheck", nil},
	{"npm", "npm_config_cache", "~/.npm", nil},
	{"npm", "NPM_CONFIG_CACHE", "", nil},
	{"npm", "npm_config_devdir", "$CACHE/node-gyp", nil},
	{"corepack", "COREPACK_HOME", "~/.cache/node/corepack", nil},
	{"yarn", "YARN_CACHE_FOLDER", "$CACHE/yarn", nil},
	{"yarn", "YARN_GLOBAL_FOLDER", "~/.yarn/berry", nil},
	{"pnpm", "", "$CACHE/pnpm", nil},
	{"pnpm", "PNPM_HOME", "~/.local/share/pnpm", []string{"store"}},
	{"bun", "BUN_INSTALL_CACHE_DIR", "~/.bun/install/cache", nil},
	{"deno", "DENO_DIR", "$CACHE/deno", nil},
	{"python3", "PIP_CACHE_DIR", "$CACHE/pip", nil},
	{"uv", "UV_CACHE_DIR", "~/.cache/uv", nil},
	{"poetry", "POETRY_CACHE_DIR", "$CACHE/pypoetry", nil},
	{"pre-commit", "PRE_COMMIT_HOME", "~/.cache/pre-commit", nil},
	{"cargo", "CARGO_HOME", "~/.cargo", []string{"registry", "git"}},
	{"cargo", "CARGO_TARGET_DIR", "", nil},
	{"sccache", "SCCACHE_DIR", "$CACHE/sccache", nil},
	{"ccache", "CCACHE_DIR", "$CACHE/ccache", nil},
	{"zig", "ZIG_GLOBAL_CACHE_DIR", "~/.cache/zig", nil},
	{"java", "", "~/.m2", []string{"repository", "wrapper"}},
	{"java", "GRADLE_USER_HOME", "~/.gradle", []string{"caches", "daemon", "native", "wrapper", ".tmp"}},
	{"dotnet", "NUGET_PACKAGES", "~/.nuget/packages", nil},
	{"bundle", "BUNDLE_USER_CACHE", "~/.bundle/cache", nil},
	{"composer", "COMPOSER_CACHE_DIR", "$CACHE/composer", nil},
	{"mix", "HEX_HOME", "~/.hex", []string{"packages"}},
	{"dart", "PUB_CACHE", "~/.pub-cache", []string{"hosted", "git"}},
}

// Caches lists the toolchains' caches. A sandbox can open only a folder that exists,
// so those of the installed toolchains are made.
func Caches(env []string) (dirs []string) {
	env = append(goSettings(env), env...)
	for _, c := range caches {
		_, missing := proc.LookPath(c.program, "/", home.Getenv(env, "PATH"))
		for _, dir := range c.dirs(env) {
			if !MayOpen(dir, env) {
				continue
			}
			if missing == nil || home.Getenv(env, c.variable) != "" {
				_ = os.MkdirAll(dir, 0o755) // the toolchain could not have made it either
			}
			if dir, err := filepath.EvalSymlinks(dir); err == nil && MayOpen(dir, env) && !slices.Contains(dirs, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

func (c cache) dirs(env []string) (dirs []string) {
	user := home.Getenv(env, "HOME")
	base := cmp.Or(home.Getenv(env, "XDG_CACHE_HOME"), user+"/.cache")
	folder := strings.NewReplacer("~/.cache", base, "~", user).Replace(c.folder)
	if runtime.GOOS == "darwin" {
		base = user + "/Library/Caches"
	}
	moved, _, _ := strings.Cut(home.Getenv(env, c.variable), string(os.PathListSeparator))
	folder = cmp.Or(moved, strings.Replace(folder, "$CACHE", base, 1))
	if c.parts == nil {
		return []string{filepath.Clean(folder)}
	}
	for _, part := range c.parts {
		dirs = append(dirs, filepath.Join(folder, part))
	}
	return dirs
}

// goSettings are those that `go env -w` has stored.
func goSettings(env []string) []string {
	user := home.Getenv(env, "HOME")
	config := cmp.Or(home.Getenv(env, "XDG_CONFIG_HOME"), user+"/.config")
	if runtime.GOOS == "darwin" {
		config = user + "/Library/Application Support"
	}
	data, _ := os.ReadFile(cmp.Or(home.Getenv(env, "GOENV"), config+"/go/env")) // most people have none
	return strings.Split(string(data), "\n")
}

// MayOpen reports whether a sandbox may let a path be written to. It may not if that
// would open the person's whole home, or muster's files.
func MayOpen(path string, env []string) bool {
	muster := home.Getenv(env, home.EnvHome)
	return filepath.IsAbs(path) && !Within(home.Getenv(env, "HOME"), path) && !Within(muster, path) && (muster == "" || !Within(path, muster))
}

// Within reports whether a path is a folder, or is inside it.
func Within(path, folder string) bool {
	return strings.HasPrefix(filepath.Clean(path)+"/", strings.TrimSuffix(filepath.Clean(folder), "/")+"/")
}
