package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"muster/coordinator/api"
	"muster/host"
	"muster/internal/home"
)

// keeper runs sessions on PTYs.
type keeper interface {
	start(session string, argv []string)
	// server is the process that reads a session's output.
	server(session string) int
	close()
}

// rival is muster or tmux, with a home or a server of its own.
type rival interface {
	keeper
	attach(session string) *exec.Cmd
	send(session, text string) *exec.Cmd
	list() *exec.Cmd
	stop(session string)
}

// rivals are muster and then tmux.
type rivals [2]rival

func (l *lab) rivals() rivals { return rivals{l.muster(), l.tmux()} }

func (r rivals) close() {
	defer r[1].close()
	r[0].close()
}

// program runs with none of the person's settings.
type program struct {
	argv []string
	dir  string
	env  []string
}

func newProgram(dir string, argv ...string) program {
	return program{argv, dir, []string{"HOME=" + dir, "PATH=/usr/bin:/bin", "SHELL=/bin/sh", "TERM=xterm-256color", "LANG=C.UTF-8"}}
}

func (p program) command(args ...string) *exec.Cmd {
	cmd := exec.Command(p.argv[0], p.argv[1:]...)
	cmd.Args, cmd.Dir, cmd.Env = append(cmd.Args, args...), p.dir, p.env
	return cmd
}

type muster struct {
	program
	home home.Home
}

func (l *lab) muster() muster {
	dir := l.directory()
	m := muster{newProgram(dir, l.binary), home.At(filepath.Join(dir, "home"))}
	m.env = append(m.env, home.EnvHome+"="+m.home.Dir)
	return m
}

func (m muster) start(session string, argv []string) {
	output(m.command(append([]string{"new", "--name", session, "--"}, argv...)...))
}

func (m muster) server(session string) int {
	var view api.View
	check(json.Unmarshal([]byte(output(m.command("show", session, "--json"))), &view))
	return view.HostPID
}

// coordinator starts one if there is none.
func (m muster) coordinator() int {
	var status api.Status
	check(json.Unmarshal([]byte(output(m.command("status", "--json"))), &status))
	return status.CoordinatorPID
}

func (m muster) attach(session string) *exec.Cmd     { return m.command("attach", session) }
func (m muster) send(session, text string) *exec.Cmd { return m.command("send", session, text) }
func (m muster) stop(session string)                 { output(m.command("stop", session)) }
func (m muster) list() *exec.Cmd                     { return m.command("ls") }
func (m muster) close()                              { output(m.command("shutdown", "--sessions")) }

type tmux struct{ program }

func (l *lab) tmux() tmux {
	dir := l.directory()
	settings := filepath.Join(dir, "tmux.conf")
	check(os.WriteFile(settings, fmt.Appendf(nil, "set -g history-limit %d\nset -g status off\nset -s exit-empty off\n", host.HistoryLines), 0o600))
	t := tmux{newProgram(dir, "tmux", "-S", filepath.Join(dir, "socket"), "-f", settings)}
	output(t.command("start-server"))
	return t
}

func (t tmux) start(session string, argv []string) {
	output(t.command(append([]string{"new-session", "-d", "-s", session, "-x", strconv.Itoa(cols), "-y", strconv.Itoa(rows)}, argv...)...))
}

func (t tmux) server(string) int {
	return must(strconv.Atoi(output(t.command("display-message", "-p", "#{pid}"))))
}

func (t tmux) attach(session string) *exec.Cmd { return t.command("attach", "-t", session) }
func (t tmux) stop(session string)             { output(t.command("kill-session", "-t", session)) }
func (t tmux) list() *exec.Cmd                 { return t.command("ls") }
func (t tmux) close()                          { output(t.command("kill-server")) }

func (t tmux) send(session, text string) *exec.Cmd {
	return t.command("send-keys", "-t", session, text, "Enter")
}
