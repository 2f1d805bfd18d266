// Package sshd runs Debian's OpenSSH, as .ci/run unpacks it, for tests and benchmarks.
//
// A [Server] listens on loopback, and starts `sshd -i` for each connection. It stands between
// the two, so it can slow the line, stall it and cut it. Each sshd has a user namespace
// with one made-up account in it, so it needs no root and reads nobody's own files.
// Call rig.IsolateNetwork first.
package sshd

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// OpenSSH is the unpacked packages.
type OpenSSH struct{ prefix string }

// Find returns them, or the reason why they cannot be used here.
func Find() (OpenSSH, error) {
	cache := filepath.Join(cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(os.Getenv("HOME"), ".cache")), "muster-ci")
	o := OpenSSH{filepath.Join(cmp.Or(os.Getenv("MUSTER_CI_CACHE"), cache), "openssh")}
	if _, err := os.Stat(o.path("usr/sbin/sshd")); err != nil {
		return o, errors.New("OpenSSH has not been unpacked; .ci/run does that")
	}
	if said, err := exec.Command("unshare", "--map-root-user", "--mount", "unshare", "--map-user=1000", "true").CombinedOutput(); err != nil {
		return o, fmt.Errorf("sshd needs user and mount namespaces: %w: %s", err, said)
	}
	return o, nil
}

func (o OpenSSH) path(name string) string { return filepath.Join(o.prefix, name) }

// MakeKey writes a new private key, and returns the public one.
func (o OpenSSH) MakeKey(path, passphrase string) (string, error) {
	os.Remove(path)
	if said, err := exec.Command(o.path("usr/bin/ssh-keygen"), "-q", "-t", "ed25519", "-a", "1", "-N", passphrase, "-C", "test", "-f", path).CombinedOutput(); err != nil {
		return "", fmt.Errorf("ssh-keygen: %w: %s", err, said)
	}
	public, err := os.ReadFile(path + ".pub")
	return string(public), err
}

// WriteClient puts into a directory an `ssh` that reads only the file "config" there.
func (o OpenSSH) WriteClient(dir string) error {
	script := fmt.Sprintf("#!/bin/sh\nexec '%s' -F '%s/config' \"$@\"\n", o.path("usr/bin/ssh"), dir)
	if err := os.WriteFile(filepath.Join(dir, "ssh.txt"), []byte(script), 0o600); err != nil {
		return err
	}
	// Another goroutine's child could hold a program open for writing, if this process wrote it.
	return exec.Command("install", "-m", "700", filepath.Join(dir, "ssh.txt"), filepath.Join(dir, "ssh")).Run()
}

// Account is the one login of a server.
type Account struct {
	Home, Shell string
	// Settings are further lines of sshd_config.
	Settings []string
}

// Server is one machine's sshd. Its directory has "key", the account's private key, and "known_hosts".
type Server struct {
	line
	Dir      string
	listener net.Listener
	command  []string
}

// Serve makes keys and a configuration in a directory, and listens.
func (o OpenSSH) Serve(dir string, account Account) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s := &Server{Dir: dir, listener: listener}
	in := func(name string) string { return filepath.Join(dir, name) }
	hostKey, err := o.MakeKey(in("host_key"), "")
	_, failed := o.MakeKey(in("key"), "")
	settings := append(slices.Clone(account.Settings), "HostKey "+in("host_key"), "AuthorizedKeysFile "+in("key.pub"), "StrictModes no", "UsePAM no",
		"PasswordAuthentication no", "KbdInteractiveAuthentication no", "PrintMotd no", "PrintLastLog no", "MaxSessions 100")
	// Later versions are several programs.
	for key, program := range map[string]string{"SshdSessionPath": "sshd-session", "SshdAuthPath": "sshd-auth"} {
		if _, err := os.Stat(o.path("usr/lib/openssh/" + program)); err == nil {
			settings = append(settings, key+" "+o.path("usr/lib/openssh/"+program))
		}
	}
	for name, text := range map[string]string{
		"sshd_config": strings.Join(settings, "\n") + "\n",
		"known_hosts": "far " + hostKey,
		"passwd":      fmt.Sprintf("far:*:1000:1000::%s:%s\n", account.Home, cmp.Or(account.Shell, "/bin/sh")),
		"group":       "far:*:1000:\n",
	} {
		failed = errors.Join(failed, os.WriteFile(in(name), []byte(text), 0o600))
	}
	if err := errors.Join(err, failed); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	libraries, _ := filepath.Glob(o.path("usr/lib/*-linux-gnu*")) // the pattern is well formed
	s.command = []string{
		"unshare", "--map-root-user", "--mount", "/bin/sh", "-ec", `mount --bind "$1/passwd" /etc/passwd; mount --bind "$1/group" /etc/group
LD_LIBRARY_PATH=$2 exec unshare --map-user=1000 --map-group=1000 "$3" -i -f "$1/sshd_config" -E "$1/log"`,
		"sh", dir, strings.Join(libraries, ":"), o.path("usr/sbin/sshd"),
	}
	s.serving.Go(s.accept)
	return s, nil
}

// Host returns the part of a client's configuration that calls the server by a name.
func (s *Server) Host(name string) string {
	return fmt.Sprintf(`Host %s
	HostName 127.0.0.1
	Port %d
	User far
	HostKeyAlias far
	IdentityFile %[3]s/key
	IdentitiesOnly yes
	IdentityAgent none
	UserKnownHostsFile %[3]s/known_hosts
	GlobalKnownHostsFile none
	KexAlgorithms curve25519-sha256
`, name, s.listener.Addr().(*net.TCPAddr).Port, s.Dir)
}

// Close cuts every connection, and waits for each sshd to end.
func (s *Server) Close() {
	s.listener.Close()
	s.Refuse()
	s.serving.Wait()
}

func (s *Server) accept() {
	for conn, err := s.listener.Accept(); err == nil; conn, err = s.listener.Accept() {
		s.serving.Go(func() { s.carry(conn, s.command) })
	}
}
