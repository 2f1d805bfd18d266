package workspace

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"muster/board"
	"muster/internal/home"
)

// FindRunCommand reads the repo config that says how a row's project is started: that of the person's
// checkout or, if that names no command, the worktree's own. It returns the place with its repository.
func FindRunCommand(ctx context.Context, place board.Place, env []string) (_ board.Place, config board.RepoConfig, err error) {
	if place.Worktree == "" {
		place, err = findCheckout(ctx, place.Dir, env)
	} else if FirstDirectory([]string{place.Worktree}) == "" {
		err = board.Refuse(board.Invalid, "there is nothing to run: its worktree has not been made, or has been removed")
	}
	if err == nil {
		config, err = ReadRepoConfig(place)
	}
	if err == nil && config.Run == "" && place.Worktree != "" {
		config, err = ReadRepoConfig(board.Place{Dir: place.Worktree})
	}
	if err == nil && config.Run == "" {
		err = board.Refuse(board.Invalid, `%s has no run command; add one such as run = "npm run dev"`, board.RepoConfigFile)
	}
	return place, config, err
}

// withPort gives a job its worktree's ports. Checks get the spare ones while a server has those, and so do not fail for it.
func withPort(env []string, job board.Job) []string {
	env, port := home.Unsetenv(env, home.EnvPort), job.Port
	if port == 0 {
		return env
	}
	switch job.Task.(type) {
	case board.Verify, board.StageMerge:
		if listenedOn(port) {
			port = board.SparePort(port)
		}
	}
	return append(env, home.EnvPort+"="+strconv.Itoa(port))
}

// listenedOn binds the port and lets go, so nothing is connected to, and nothing could connect.
func listenedOn(port int) bool {
	inUse := func(family int, address syscall.Sockaddr) bool {
		syscall.ForkLock.RLock() // no child may inherit the socket
		defer syscall.ForkLock.RUnlock()
		socket, err := syscall.Socket(family, syscall.SOCK_STREAM, 0)
		if err != nil {
			return false
		}
		defer syscall.Close(socket)
		_ = syscall.SetsockoptInt(socket, syscall.SOL_SOCKET, syscall.SO_REUSEADDR, 1) // without it, a closed connection would count
		return errors.Is(syscall.Bind(socket, address), syscall.EADDRINUSE)
	}
	return inUse(syscall.AF_INET, &syscall.SockaddrInet4{Port: port}) ||
		inUse(syscall.AF_INET, &syscall.SockaddrInet4{Port: port, Addr: [4]byte{127, 0, 0, 1}}) ||
		inUse(syscall.AF_INET6, &syscall.SockaddrInet6{Port: port}) ||
		inUse(syscall.AF_INET6, &syscall.SockaddrInet6{Port: port, Addr: [16]byte{15: 1}})
}

// setupNamesPort reports whether setup may have put the port into what it made.
func (t *worktree) setupNamesPort(scripts []string) bool {
	return strings.Contains(strings.Join(t.RepoConfig.Setup, " "), home.EnvPort) || slices.ContainsFunc(scripts, func(script string) bool {
		path := filepath.Join(t.Path, script)
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxHashedBytes {
			return false
		}
		text, _ := os.ReadFile(path) // then setup fails
		return bytes.Contains(text, []byte(home.EnvPort))
	})
}
