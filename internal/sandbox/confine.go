package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"muster/internal/home"
)

// Confiner runs commands that can write only where they are told to, in the caches and
// in a /tmp of their own. They see no other process, and none of muster's sockets or secrets.
type Confiner struct {
	bwrap string
	// shown stays readable though it is under /tmp.
	shown, writable, hidden []string
}

// NewConfiner returns one for a person's environment, or says why there can be none.
// Granted are further paths that may be written to.
func NewConfiner(h home.Home, env, granted []string) (*Confiner, error) {
	bwrap, err := Bubblewrap(env)
	if err != nil {
		return nil, err
	}
	env = slices.Concat(env, []string{home.EnvHome + "=" + h.Dir})
	return &Confiner{
		bwrap:    bwrap,
		shown:    append(filepath.SplitList(home.Getenv(env, "PATH")), home.Getenv(env, "HOME"), h.Dir),
		writable: append(Caches(env), slices.DeleteFunc(slices.Clone(granted), func(path string) bool { return !MayOpen(resolved(path), env) })...),
		// The last has the sockets of services that would run any command for it.
		hidden: []string{h.Run, h.Environments(), h.Sessions(), home.Getenv(env, "XDG_RUNTIME_DIR")},
	}, nil
}

// Bounds are one command's own.
type Bounds struct {
	// Dir is where it starts.
	Dir      string
	Writable []string
	// Readable are other paths that it needs. They are read-only even inside the writable ones.
	Readable []string
}

// Command returns the argv that runs another within bounds. A nil Confiner confines nothing.
func (c *Confiner) Command(b Bounds, argv ...string) []string {
	if c == nil {
		return argv
	}
	args := []string{
		c.bwrap, "--unshare-user", "--unshare-pid", "--unshare-ipc", "--cap-drop", "ALL",
		"--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp", "--setenv", "TMPDIR", "/tmp",
	}
	bind := func(how string, paths []string) {
		for _, path := range paths {
			args = append(args, how, resolved(path), resolved(path))
		}
	}
	bind("--ro-bind-try", foldersOfTmp(slices.Concat(c.shown, b.Readable)))
	bind("--bind-try", slices.Concat(c.writable, b.Writable))
	bind("--ro-bind-try", slices.DeleteFunc(slices.Clone(b.Readable), func(path string) bool {
		return slices.ContainsFunc(b.Writable, func(inner string) bool { return Within(inner, path) })
	}))
	for _, path := range c.hidden {
		if info, err := os.Stat(path); err == nil && info.IsDir() && !Within(b.Dir, path) {
			args = append(args, "--tmpfs", resolved(path))
		}
	}
	return slices.Concat(args, []string{"--chdir", b.Dir, "--"}, argv)
}

// foldersOfTmp lists the entries of /tmp that hold any of the paths.
func foldersOfTmp(paths []string) (folders []string) {
	for _, path := range paths {
		rest, under := strings.CutPrefix(resolved(path), "/tmp/")
		if name, _, _ := strings.Cut(rest, "/"); under && !slices.Contains(folders, "/tmp/"+name) {
			folders = append(folders, "/tmp/"+name)
		}
	}
	return folders
}

// resolved follows links, on which bubblewrap cannot mount.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}
